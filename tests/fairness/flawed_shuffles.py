"""Shuffles with known flaws, and a fair one. Each takes a NumPy Generator and gives n decks."""

import functools
import random

import numpy as np


def in_order(n, size=52):
    return np.tile(np.arange(size, dtype=np.uint8), (n, 1))


def fair(rng, n, deck=range(52), dealt=None):
    return rng.permuted(np.tile(np.array(deck, np.uint8), (n, 1)), axis=1)[:, :dealt]


def swapped(n, steps):
    decks, rows = in_order(n), np.arange(n)
    for i, others in steps:
        decks[rows, i], decks[rows, others] = decks[rows, others], decks[rows, i]
    return decks


def random_comparator(rng, n):
    coin = random.Random(int(rng.integers(2**62))).random
    key = functools.cmp_to_key(lambda a, b: coin() - 0.5)
    return np.array([sorted(range(52), key=key) for _ in range(n)])


def sattolo(rng, n):
    return swapped(n, ((i, rng.integers(i, size=n)) for i in range(51, 0, -1)))


def any_position(rng, n):
    return swapped(n, ((i, rng.integers(52, size=n)) for i in range(52)))


def short_keys(rng, n):
    return rng.integers(256, size=(n, 52)).argsort(axis=1, kind="stable")


def seven_riffles(rng, n):
    """Undoing seven Gilbert-Shannon-Reeds riffles is a stable sort on 7-bit keys."""
    return rng.integers(128, size=(n, 52)).argsort(axis=1, kind="stable").argsort(axis=1)


def top_to_random(rng, n, moves=200):
    decks = in_order(n).tolist()
    for deck in decks:
        for place in rng.integers(52, size=moves).tolist():
            deck.insert(place, deck.pop(0))
    return np.array(decks)


def shared_draw(rng, n, lag):
    """Each deck's 21st draw comes from the word that gave the 21st draw `lag` decks before."""
    words = rng.random((51, n))
    later = np.flatnonzero(np.arange(n) // lag % 2)
    words[20, later] = words[20, later - lag]
    return swapped(n, ((i, i + (words[i] * (52 - i)).astype(int)) for i in range(51)))


def small_seed(rng, n, bits):
    """Fair Fisher-Yates, but all of a deck's draws are hashes of one short seed."""
    seeds = rng.integers(2**bits, size=n, dtype=np.uint64)

    def draw(i):
        word = (seeds * np.uint64(64) + np.uint64(i)) * np.uint64(0x9E3779B97F4A7C15)
        for factor in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB):
            word = (word ^ word >> np.uint64(31)) * np.uint64(factor)
        return (word >> np.uint64(32)).astype(np.int64) * (i + 1) >> 32

    return swapped(n, ((i, draw(i)) for i in range(51, 0, -1)))


def byte_modulo(rng, n, variant):
    order = range(51, 0, -1) if variant == "backward" else range(52)
    if variant == "forward":
        return swapped(n, ((i, i + rng.integers(256, size=n) % (52 - i)) for i in order))
    return swapped(n, ((i, rng.integers(256, size=n) % (i + 1)) for i in order))


def cut(rng, n):
    return (in_order(n) + rng.integers(52, size=(n, 1))) % 52


def nearest_free_slot(rng, n):
    from fastdeck import naive

    source = random.Random(int(rng.integers(2**62)))
    return np.array([naive.nearest_free_slot(range(52), source) for _ in range(n)])


# The shuffle, the decks that must be enough, a test that must fail, and words of the likely cause.
FLAWS = {
    "nearest free slot": (nearest_free_slot, 500, "card by position", "nearest free slot"),
    "random comparator": (random_comparator, 500, "card by position", "random comparator"),
    "Sattolo": (sattolo, 500, "cycles", "Sattolo"),
    "8-bit sort keys": (short_keys, 1000, "descents", "stable sort"),
    "seven riffles": (seven_riffles, 500, "rising sequences", "riffles"),
    "top to random, 200 moves": (top_to_random, 1000, "order of pairs", "too few moves"),
    "a cut": (cut, 500, "successions", "only cut"),
    "any position": (any_position, 2000, "card by position", "any position"),
    "16-bit seed": (functools.partial(small_seed, bits=16), 2000, "repeated decks", "2^16"),
    "32-bit seed": (functools.partial(small_seed, bits=32), 256_000, "repeated decks", "seed"),
    **{
        f"shared draw, {lag} apart": (
            functools.partial(shared_draw, lag=lag),
            500,
            "lag scan",
            "used again",
        )
        for lag in (12, 16)
    },
    **{
        f"byte modulo, {variant}": (
            functools.partial(byte_modulo, variant=variant),
            4000,
            f"{variant} draws",
            "modulo",
        )
        for variant in ("forward", "backward", "inside-out")
    },
}
