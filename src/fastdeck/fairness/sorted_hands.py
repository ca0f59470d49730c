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

Hands: TypeAlias = tuple[tuple[int, int], ...]  # where in a row each starts and stops

_FEWEST_STEPS = 40  # so many rows, all rising at one place, are not chance
_PROBE, _PROBES_APART = 32, 64  # rows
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


def _probes(rows: Cards) -> Iterator[tuple[int, NDArray[np.uint8]]]:
    """Some rows from which a few are in order: by which keys, between which neighbouring places."""
    starts = np.arange(0, len(rows) - _PROBE, _PROBES_APART)
    # Half a probe rules out nearly all, at half the cost.
    starts = starts[(~_ever(rows, starts, _PROBE // 2, falls=True)).any(axis=(1, 2))]
    steady = ~_ever(rows, starts, _PROBE, falls=True)
    if not steady.any():
        return
    # Copies of a card never fall either, so there must also be a rise in every four rows.
    for first in range(0, _PROBE, 4):
        steady &= _ever(rows, starts + first, 4, falls=False)
    for probe in np.flatnonzero(steady.any(axis=(1, 2))):
        keys = np.unpackbits(steady[probe].view(np.uint8), axis=1, count=len(_sort_keys()))
        yield int(starts[probe]), keys.T


def _rising(rows: Cards, key: NDArray[np.int16]) -> NDArray[np.bool_]:
    """For each pair of neighbouring places, whether it is in order, but for a rare slip."""
    steps = np.diff(key.take(rows.T), axis=0)
    rises, falls = (steps > 0).sum(axis=1), (steps < 0).sum(axis=1)
    fixed = (rows == rows[0]).all(axis=0)  # the ace of spades is always ahead, but not sorted
    return np.asarray(
        (rises >= _FEWEST_STEPS) & (200 * (falls - 2) <= rises) & ~fixed[:-1] & ~fixed[1:]
    )


def _in_order(rows: Cards) -> NDArray[np.bool_]:
    """By row and pair of neighbouring places, whether it lies in a stretch that is in order."""
    linked = np.zeros((len(rows), rows.shape[1] - 1), bool)
    for at, steady in _probes(rows):
        places = steady.sum(axis=1)
        best = np.flatnonzero(places == places.max())[:4]
        keys, new = _sort_keys()[best], np.flatnonzero(steady[best[0]] > linked[at])[:4]
        if not len(new):
            continue
        falls = (keys[0].take(rows.T[new]) > keys[0].take(rows.T[new + 1])).any(axis=0)
        score = np.concatenate([[0], np.cumsum(np.where(falls, -_SLIP, 1))])
        span = slice(score[: at + 1].argmin(), at + score[at:].argmax())
        linked[span] |= max((_rising(rows[span], key) for key in keys), key=np.count_nonzero)
    return linked


def sorted_stretches(rows: Cards, deck: AuditedDeck) -> Iterator[SortedRows]:
    """The rows are of kinds, as `Counts` numbers them."""
    if deck.hand_ends is None:
        return
    linked, dealt = _in_order(deck.renamed(rows, deck.code_of)), deck.dealt
    changes = np.unique(np.flatnonzero(linked[1:] != linked[:-1]) // max(dealt - 1, 1)) + 1
    for start, stop in itertools.pairwise([0, *changes.tolist(), len(rows)]):
        ends = [at for at in range(1, dealt) if not linked[start, at - 1] or at in deck.hand_ends]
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
