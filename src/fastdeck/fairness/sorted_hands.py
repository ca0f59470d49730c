"""Rows whose hands were sorted before they were recorded, as in every PBN file.

The audit puts each such hand in a random order. If the deal was fair, every order of the row is
then equally likely again, so the other tests hold as they are.
"""

import functools
import itertools

import numpy as np
from numpy.typing import NDArray

from fastdeck.cards.arrays import Cards
from fastdeck.fairness.audited_deck import AuditedDeck

_FEWEST_STEPS = 40  # so many rows, all rising at one place, are not chance
_FIRST_LOOK = 32


@functools.cache
def _sort_keys() -> NDArray[np.int16]:
    """By number, by rank alone, or by suit and then rank; aces high or low; up or down."""
    rank, suit = np.divmod(np.arange(256), 4)
    keys = [np.arange(256)]
    for ranks in (rank, np.where(rank == 12, -1, rank)):
        orders = itertools.permutations(range(4))
        keys += [ranks, *(np.array(order)[suit] * 100 + ranks for order in orders)]
    return np.array([signed for key in keys for signed in (key, -key)], np.int16)


def _likely_keys(rows: Cards) -> NDArray[np.int16]:
    """Those by which some pair of neighbouring places is in order in the first rows."""
    first = _sort_keys().T[rows[:_FIRST_LOOK]]
    falls = (first[:, 1:] < first[:, :-1]).sum(axis=0, dtype=np.uint8)
    return _sort_keys().compress((falls <= 1).any(axis=0), axis=0)


def _rising(rows: Cards, key: NDArray[np.int16]) -> NDArray[np.bool_]:
    """For each pair of neighbouring places, whether it is in order, but for a rare slip."""
    steps = np.diff(key[rows])
    rises, falls = (steps > 0).sum(axis=0), (steps < 0).sum(axis=0)
    return np.asarray((rises >= _FEWEST_STEPS) & (200 * falls <= rises))


def find_sorted_hands(
    sample: list[Cards], deck: AuditedDeck, labelled_places: frozenset[int]
) -> list[slice]:
    rows = np.array([row for row in sample if len(row) == deck.dealt], np.uint8)
    if len(rows) < _FEWEST_STEPS:
        return []
    by_key = (_rising(rows, key) for key in _likely_keys(rows))
    rising = max(by_key, key=np.count_nonzero, default=np.zeros(deck.dealt - 1, bool))
    fixed = (rows == rows[0]).all(axis=0)  # the ace of spades is always ahead, but not sorted
    rising &= ~fixed[:-1] & ~fixed[1:]
    ends = [at for at in range(1, deck.dealt) if not rising[at - 1] or at in labelled_places]
    hands = [slice(a, b) for a, b in itertools.pairwise([0, *ends, deck.dealt]) if b - a > 1]
    # Unless it is all shared out into hands, a whole deck with sorted parts is badly shuffled.
    if deck.whole and (len(hands) < 2 or len(hands) <= len(ends)):
        return []
    return hands


def describe(hands: list[slice]) -> str:
    places = [f"{hand.start + 1} to {hand.stop}" for hand in hands]
    return (
        f"The hands are sorted (cards {', '.join(places[:8])}{' ...' * (len(places) > 8)}), so "
        "they were tested without regard to order. If nothing sorted them, the shuffle is biased."
    )
