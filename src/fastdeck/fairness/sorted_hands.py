"""Finds the stretches of rows whose hands were sorted before they were recorded, as in a PBN file.

The audit puts each such hand in a random order. If the deal was fair, every order of the row is
then equally likely again, so the other tests hold as they are.
"""

import functools
import itertools
from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastdeck.cards.arrays import Cards
from fastdeck.fairness.audited_deck import AuditedDeck
from fastdeck.fairness.scans import next_in_order

Hands: TypeAlias = tuple[tuple[int, int], ...]  # where in a row each starts and stops

_PROBE, _LEAD = 32, 12  # rows
_FEWEST_RISES = 40  # so many without a fall are not chance
_FEWEST_AT_A_PLACE = 24
_KEYS_TRIED = 4  # of those that fit a probe equally well
_SLIP = 8  # a stretch goes on past a row that is out of order if more than so many in order follow


class SortedRows(NamedTuple):
    start: int
    stop: int
    hands: Hands


@functools.cache
def _sort_keys() -> NDArray[np.int16]:
    """By number, by rank alone, or by suit and then rank; aces high or low."""
    rank, suit = np.divmod(np.arange(256), 4)
    keys = [np.arange(256)]
    for ranks in (rank, np.where(rank == 12, -1, rank)):
        orders = itertools.permutations(range(4))
        keys += [ranks, *(np.array(order)[suit] * 100 + ranks for order in orders)]
    return np.array(keys, np.int16)


@functools.cache
def _moves() -> NDArray[np.uint64]:
    """At 256 * a + b, a bit for each key by which card b is above card a, and then below it."""
    keys = np.resize(_sort_keys(), (64, 256)).T.copy()  # the first come twice, to fill a word
    above = np.array([np.packbits(keys > card, axis=1) for card in keys]).view(np.uint64)[..., 0]
    return np.stack([above.ravel(), above.T.ravel()], axis=1)


def _link(rows: Cards, at: int, steady: NDArray[np.uint64], linked: NDArray[np.bool_]) -> None:
    """Follow a probe's order to the ends of its stretch, and mark the places that keep to it."""
    bits = np.unpackbits(steady[..., None].view(np.uint8), axis=2, count=len(_sort_keys()))
    fits = bits.T.reshape(-1, len(steady))  # by key, up and then down, and by place
    places, columns = fits.sum(axis=1), rows.T.copy()
    for best in np.flatnonzero(places == places.max())[:_KEYS_TRIED].tolist():
        if not (new := fits[best] > linked[:, at]).any():
            return
        key = _sort_keys()[best // 2] * (-1 if best % 2 else 1)
        steps = np.diff(key.take(columns), axis=0)
        # A few places show the ends, and many would meet too many slips.
        slips = (steps[np.flatnonzero(new)[:4]] < 0).any(axis=0)
        score = np.concatenate([[0], np.cumsum(1 - (_SLIP + 1) * slips)])
        span = slice(score[: at + 1].argmin(), at + score[at:].argmax())
        rises, falls = (
            np.count_nonzero(s, axis=1) for s in (steps[:, span] > 0, steps[:, span] < 0)
        )
        # The ace of spades is always ahead, but not sorted.
        varies = (columns[:, span] != columns[:, at, None]).any(axis=1)
        in_order = (rises >= _FEWEST_AT_A_PLACE) & (200 * (falls - 2) <= rises)
        in_order &= varies[:-1] & varies[1:]
        if rises[in_order].sum() >= _FEWEST_RISES:
            linked[in_order, span] = True


def _in_order(rows: Cards) -> NDArray[np.bool_]:
    """By pair of neighbouring places and by row, whether it lies in a stretch that is in order."""
    linked = np.zeros((rows.shape[1] - 1, len(rows)), bool)
    steady, start = np.empty((len(linked), 2), np.uint64), 0
    while (at := next_in_order(rows, start, _PROBE, _moves(), steady)) is not None:
        # By chance one place keeps its order from before a stretch, so the later rows show more.
        at += _LEAD
        next_in_order(rows, at, _PROBE - _LEAD, _moves(), steady)
        _link(rows, at, steady, linked)
        # Go on from the end of that stretch, or a little further on if there was none.
        start = at + (int(np.append(linked[:, at:].any(axis=0), False).argmin()) or 2 * _PROBE)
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
