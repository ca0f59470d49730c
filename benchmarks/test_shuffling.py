"""Whole decks."""

import itertools
import random

import compiled
import numpy as np
import pytest
from native import scalar_shuffle
from sorted_keys import shuffle_rows
from targets import PERMUTED, SORTED_KEYS
from works import ONE_DECK

import fastdeck as fd
from fastdeck._support.machine import usable_memory

N = 2_000_000
WORK = "shuffle 52 cards"


def decks(n, cards=range(52)):
    return np.tile(np.array(cards, np.uint8), (n, 1))


def assert_shuffled(rows, cards=range(52)):
    assert sorted(rows[-1]) == sorted(cards) != list(rows[-1])


DECKS = {WORK: range(52), "shuffle 99 cards": range(99), "shuffle six packs": [*range(52)] * 6}


@pytest.mark.parametrize("work", DECKS)
class TestBulk:
    def test_fastdeck(self, timed, ours, work):
        deck = fd.Deck(DECKS[work])
        out = decks(52 * N // len(deck) // (4 if "portable" in ours else 1), deck)
        timed(
            work,
            ours,
            len(out),
            lambda: fd.shuffled(len(out), deck=deck, rng=1, threads=1, out=out),
        )
        assert_shuffled(out, DECKS[work])

    @pytest.mark.parametrize("who", [PERMUTED, SORTED_KEYS])
    def test_numpy(self, timed, work, who):
        card_bits = max(DECKS[work]).bit_length()
        bits = np.random.SFC64(1)  # the quickest that NumPy has
        out, rng = decks(52 * N // len(DECKS[work]), DECKS[work]), np.random.default_rng(1)
        count = len(out) // 50  # so that its rounds are about as short as ours
        parts = itertools.cycle(np.split(out[: 50 * count], 50))

        def run():
            part = next(parts)
            if who == SORTED_KEYS:
                return shuffle_rows(part, bits, card_bits)
            return rng.permuted(part, axis=1, out=part)

        assert_shuffled(timed(work, who, count, run), DECKS[work])

    def test_floor(self, timed, work):
        out = decks(52 * N // len(DECKS[work]), DECKS[work])
        timed(work, "only writing the output", len(out), lambda: out.fill(7), 5)
        assert out[-1, -1] == 7


@pytest.mark.parametrize("size", [60, 99, 312])
def test_seven_cards(timed, size):
    deck, out = fd.Deck([card % 104 for card in range(size)]), np.empty((N, 7), np.uint8)

    def run():
        return fd.deal(N, 7, deck=deck, rng=1, threads=1, out=out)

    assert timed(f"seven cards of {size}", "fastdeck", N, run).max() == min(size, 104) - 1


@pytest.mark.parametrize(("batch", "together"), [(5, 16), (6, 16), (6, 1)])  # the best one counts
@pytest.mark.parametrize(
    ("work", "size", "dealt"),
    [(WORK, 52, 52), ("deal 17 cards", 52, 17), ("shuffle six packs", 312, 312)],
)
def test_scalar_c(timed, tmp_path, work, size, dealt, batch, together):
    fill = scalar_shuffle(tmp_path, size, dealt, batch, together)
    out = np.empty((N // 32 // (size // 52) * 16, dealt), np.uint8)
    held = np.bincount(timed(work, "scalar C", len(out), lambda: fill(out))[-1])
    assert held.max() == size // 52 and len(held) <= 52 and out[-1].tolist() != out[-2].tolist()


def test_seventeen_cards(timed, ours):
    out = np.empty((N // (4 if "portable" in ours else 1), 17), np.uint8)
    timed("deal 17 cards", ours, len(out), lambda: fd.deal(len(out), 17, rng=1, threads=1, out=out))
    assert len(set(out[-1])) == 17


def test_two_threads(timed):
    out = decks(N)
    timed(WORK, "fastdeck, two threads", N, lambda: fd.shuffled(N, rng=1, threads=2, out=out))
    assert_shuffled(out)


@pytest.mark.parametrize(
    ("who", "n", "shuffle"),
    [
        ("Numba Fisher-Yates", 300_000, lambda out: compiled.fisher_yates(out, 52)),
        ("nearest free slot, compiled", 30_000, compiled.nearest_free_slot),
        ("top to random, compiled", 100, compiled.top_to_random),
    ],
)
def test_articles_compiled(timed, who, n, shuffle):
    out = decks(n)
    assert_shuffled(timed(WORK, who, n, lambda: shuffle(out), 15))


@pytest.mark.parametrize(
    ("who", "calls", "shuffle"),
    [
        ("random.shuffle", 2000, lambda cards, rng: rng.shuffle(cards) or cards),
        ("nearest free slot, Python", 500, fd.naive.nearest_free_slot),
        ("top to random, Python", 5, fd.naive.top_to_random),
    ],
)
def test_articles_in_python(timed, who, calls, shuffle):
    cards, rng = list(range(52)), random.Random(1)
    assert_shuffled([timed(WORK, who, 1, lambda: shuffle(cards, rng), 5, calls)])


def test_one_deck(timed):
    deck = fd.Deck(rng=1)
    assert_shuffled([timed(ONE_DECK, "fastdeck", 1, lambda: deck.shuffle().cards, 15, 20_000)])


@pytest.mark.parametrize("dtype", ["uint8", "int64"])  # NumPy has a special case for the second
def test_one_deck_numpy(timed, dtype):
    cards, shuffle = np.arange(52, dtype=dtype), np.random.default_rng(1).shuffle
    timed(ONE_DECK, f"NumPy, {dtype}", 1, lambda: shuffle(cards), 15, 5000)
    assert_shuffled([cards])


LARGE = [pytest.param(10**power, marks=pytest.mark.slow) for power in (6, 7, 8)]


@pytest.mark.parametrize("n", [1, 4, 16, 32, 100, 1000, 10**4, 10**5, *LARGE])
@pytest.mark.parametrize("who", ["fastdeck", PERMUTED, SORTED_KEYS, "only writing the output"])
def test_batch_sizes(timed, who, n):
    """fastdeck seeds itself in every call, while NumPy is handed a ready Generator."""
    if n * 52 > usable_memory() / 2:
        pytest.skip("not enough memory")
    # NumPy takes over a minute on the largest size, at the same rate as on the one before.
    if "NumPy" in who and n > 10**7:
        pytest.skip("too slow")
    out = decks(n)
    rng = np.random.default_rng(1)
    bits = np.random.SFC64(1)
    call = {
        "fastdeck": lambda: fd.shuffled(n, rng=1, threads=1, out=out),
        PERMUTED: lambda: rng.permuted(out, axis=1, out=out),
        SORTED_KEYS: lambda: shuffle_rows(out, bits, 6),
        "only writing the output": lambda: out.fill(7),
    }[who]
    rounds = 15 if n < 10**5 else 1 if "NumPy" in who else 3
    timed(f"batch of {n}", who, n, call, rounds, max(1, 1000 // max(n, 4)))
    assert out[-1].tolist() != list(range(52))
