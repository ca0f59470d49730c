"""A different pile in every row."""

import compiled
import numba
import numpy as np
import pytest
from sorted_keys import shuffle_rows
from targets import PERMUTED, SORTED_KEYS

import fastdeck as fd

N = 1_000_000
WHOLE, MIXED, ONE = (
    "reshuffle a pile of 52",
    "reshuffle a pile of 10 to 52",
    "one pile of 26 in Numba",
)


def piles(work, n):
    cards = fd.shuffled(n, rng=1)
    if work == MIXED:
        cards[np.arange(52) >= np.random.default_rng(1).integers(10, 53, (n, 1))] = fd.UNKNOWN
    return cards


def assert_reshuffled(cards, work):
    before = piles(work, len(cards))
    assert np.array_equal(np.sort(cards), np.sort(before)) and not np.array_equal(cards, before)
    assert np.array_equal(cards == fd.UNKNOWN, before == fd.UNKNOWN)


@pytest.mark.parametrize("work", [WHOLE, MIXED])
def test_fastdeck(timed, ours, work):
    cards = piles(work, N // 8 if "portable" in ours else N)
    timed(work, ours, len(cards), lambda: fd.reshuffle(cards, rng=2, threads=1, out=cards))
    assert_reshuffled(cards[:9999], work)


def test_permuted(timed):
    cards, rng = piles(WHOLE, N // 25), np.random.default_rng(1)
    assert_reshuffled(
        timed(WHOLE, PERMUTED, len(cards), lambda: rng.permuted(cards, axis=1, out=cards)), WHOLE
    )


def test_sorted_keys(timed):
    cards = piles(WHOLE, N // 25)
    bits = np.random.SFC64(1)
    timed(WHOLE, SORTED_KEYS, len(cards), lambda: shuffle_rows(cards, bits, 6))
    assert_reshuffled(cards, WHOLE)


def test_argsort(timed):
    cards, rng = piles(MIXED, N // 50), np.random.default_rng(1)

    def run():
        keys = rng.random(cards.shape, np.float32) + (cards == fd.UNKNOWN) * np.float32(2)
        return np.take_along_axis(cards, keys.argsort(axis=1), axis=1)

    assert_reshuffled(timed(MIXED, "NumPy argsort", len(cards), run), MIXED)


def test_numba(timed):
    cards = piles(MIXED, N // 4)
    sizes = (cards != fd.UNKNOWN).sum(axis=1)
    timed(MIXED, "Numba Fisher-Yates", len(cards), lambda: compiled.shuffle_piles(cards, sizes))
    assert_reshuffled(cards, MIXED)


@numba.njit
def by_dealer(dealer, pile, n):
    for k in range(n):
        dealer.reshuffle(pile, 5, k)
    return pile


@numba.njit
def by_numba(dealer, pile, n):
    for _ in range(n):
        np.random.shuffle(pile)
    return pile


@pytest.mark.parametrize(
    ("who", "loop"), [("fastdeck", by_dealer), ("np.random.shuffle", by_numba)]
)
def test_one_pile(timed, who, loop):
    dealer, pile = fd.Dealer(rng=1), np.arange(26, dtype=np.uint8)
    found = timed(ONE, who, 100_000, lambda: loop(dealer, pile, 100_000))
    assert sorted(found) == list(range(26)) != list(found)
