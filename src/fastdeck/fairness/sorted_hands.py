"""Finds the stretches of rows whose hands were sorted before they were recorded, as in a PBN file.

The audit puts each such hand in a random order. If the deal was fair, every order of the row is
then equally likely again, so the other tests hold as they are.
"""

import functools
import itertools
from collections.abc import Iterator
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastdeck.cards.arrays import Cards
from fastdeck.fairness.audited_deck import AuditedDeck
from fastdeck.fairness.scans import keeps_an_order

Hands: TypeAlias = tuple[tuple[int, int], ...]  # where in a row each starts and stops

_FEWEST_STEPS = 40  # so many rows, all rising at one place, are not chance
_PROBE, _PROBES_APART = 32, 64  # rows
_KEYS_TRIED = 4  # of those that fit a probe equally well
_SLIP = 8  # a stretch goes on past a row that is out of order if more than so many in order follow


class SortedRows(NamedTuple):
    start: int
    stop: int
    hands: Hands


@functools.cache
def _sort_keys() -> NDArray[np.int16]:
    """By number, by rank alone, or by suit and then rank; aces high or low; up or down."""
    rank, suit = np.divmod(np.arange(256), 4)
    keys = [np.arange(256)]
    for ranks in (rank, np.where(rank == 12, -1, rank)):
        orders = itertools.permutations(range(4))
        keys += [ranks, *(np.array(order)[suit] * 100 + ranks for order in orders)]
    return np.array([signed for key in keys for signed in (key, -key)], np.int16)


@functools.cache
def _rises() -> NDArray[np.uint64]:
    """At 256 * a + b, a bit for each key by which card b is above card a."""
    keys = np.resize(_sort_keys(), (128, 256)).T.copy()  # the first come twice, to fill two words
    return np.array([np.packbits(keys > card, axis=1) for card in keys]).view("u8").reshape(-1, 2)


def _ever(rows: Cards, starts: NDArray[np.intp], count: int, *, falls: bool) -> Any:
    """By start and pair of neighbouring places, the keys that rise or fall in so many rows."""
    cards = rows.take(np.arange(count)[:, None] + starts, axis=0).astype(np.uint16)
    following = np.roll(cards, -1)  # faster than slices of short rows; the last place is dropped
    pairs = 256 * following + cards if falls else 256 * cards + following
    return np.bitwise_or.reduce(_rises().take(pairs, axis=0))[:, :-1]


def _probes(rows: Cards, starts: NDArray[np.intp]) -> Iterator[tuple[int, NDArray[np.uint8]]]:
    """The starts from which a few rows are in order: by which keys, and between which places."""
    steady = ~_ever(rows, starts, _PROBE, falls=True)
    # Copies of a card never fall either, so there must also be a rise in every four rows.
    for first in range(0, _PROBE, 4):
        steady &= _ever(rows, starts + first, 4, falls=False)
    for probe in np.flatnonzero(steady.any(axis=(1, 2))):
        keys = np.unpackbits(steady[probe].view(np.uint8), axis=1, count=len(_sort_keys()))
        yield int(starts[probe]), keys.T


def _link(rows: Cards, at: int, steady: NDArray[np.uint8], linked: NDArray[np.bool_]) -> None:
    """Follow a probe's order to the ends of its stretch, and mark the places that keep to it."""
    places = steady.sum(axis=1)
    for key in np.flatnonzero(places == places.max())[:_KEYS_TRIED]:
        if not (new := steady[key] > linked[:, at]).any():
            return
        columns = rows.T.copy()
        steps = np.diff(_sort_keys()[key].take(columns), axis=0)
        # A few places show the ends, and many would meet too many slips.
        slips = (steps[np.flatnonzero(new)[:4]] < 0).any(axis=0)
        score = np.concatenate([[0], np.cumsum(1 - (_SLIP + 1) * slips)])
        span = slice(score[: at + 1].argmin(), at + score[at:].argmax())
        rises, falls = (
            np.count_nonzero(s, axis=1) for s in (steps[:, span] > 0, steps[:, span] < 0)
        )
        # The ace of spades is always ahead, but not sorted.
        varies = (columns[:, span] != columns[:, at, None]).any(axis=1)
        in_order = (rises >= _FEWEST_STEPS) & (200 * (falls - 2) <= rises)
        linked[in_order & varies[:-1] & varies[1:], span] = True


def _in_order(rows: Cards) -> NDArray[np.bool_]:
    """By pair of neighbouring places and by row, whether it lies in a stretch that is in order."""
    linked = np.zeros((rows.shape[1] - 1, len(rows)), bool)
    starts = np.array(keeps_an_order(rows, _PROBES_APART, _PROBE, _rises()), np.intp)
    for some in (starts[:1], starts[::8], starts):  # a few find any long stretch
        left = some[~linked[:, some].any(axis=0)]
        for at, steady in _probes(rows, left) if len(left) else ():
            _link(rows, at, steady, linked)
    return linked


def sorted_stretches(rows: Cards, deck: AuditedDeck) -> Iterator[SortedRows]:
    """The rows are of kinds, as `Counts` numbers them."""
    if deck.hand_ends is None:
        return
    linked, dealt = _in_order(deck.renamed(rows, deck.code_of)), deck.dealt
    changes = np.flatnonzero((linked[:, 1:] != linked[:, :-1]).any(axis=0)) + 1
    for start, stop in itertools.pairwise([0, *changes.tolist(), len(rows)]):
        ends = [at for at in range(1, dealt) if not linked[at - 1, start] or at in deck.hand_ends]
        hands = tuple((a, b) for a, b in itertools.pairwise([0, *ends, dealt]) if b - a > 1)
        # Unless it is all shared out into hands, a whole deck with sorted parts is badly shuffled.
        if hands and (not deck.whole or len(hands) == len(ends) + 1 > 1):
            yield SortedRows(start, stop, hands)


def describe(stretches: list[SortedRows], n: int) -> str:
    def listed(parts: list[str]) -> str:
        return ", ".join(parts if len(parts) <= 8 else [*parts[:8], "..."])

    hands = sorted({hand for stretch in stretches for hand in stretch.hands})
    places = listed([f"{start + 1} to {stop}" for start, stop in hands])
    deals = listed([f"{start + 1:,} to {stop:,}" for start, stop, _ in stretches])
    where = "" if stretches[0][:2] == (0, n) else f" in deals {deals}"
    return (
        f"The hands are sorted (cards {places}){where}, so they were tested without regard to "
        "order. If nothing sorted them, the shuffle is biased."
    )
