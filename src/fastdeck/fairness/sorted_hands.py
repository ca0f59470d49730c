"""The search for stretches of rows whose hands were sorted before they were recorded, as in PBN.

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
from fastdeck.cards.names import RANKS
from fastdeck.fairness.audited_deck import AuditedDeck
from fastdeck.fairness.scans import next_in_order

_PROBE = 32  # rows in order, which hint at a stretch
_LEAD = 12  # the first rows of a probe, which may lie before the stretch
_FEWEST_RISES = 40  # so many without a fall are not chance
_FEWEST_AT_A_PLACE = 24
_STRAY_FALLS = 2  # a place in order may have so many falls, and one more for each so many rises
_RISES_A_FALL = 200
_KEYS_TRIED = 4  # of those that fit a probe equally well
_PLACES_FOLLOWED = 4  # a few places show a stretch's ends, and many would meet too many slips
_SLIP = 8  # a stretch goes on past a row that is out of order if more than so many in order follow
_MOST_LISTED = 8
_ACE = RANKS.index("A")


class HandPlace(NamedTuple):
    """Where in a row a hand starts and stops."""

    start: int
    stop: int

    @property
    def size(self) -> int:
        """The number of cards in the hand."""
        return self.stop - self.start


Hands: TypeAlias = tuple[HandPlace, ...]


class SortedRows(NamedTuple):
    """A stretch of rows, and the hands that are sorted in each of them."""

    start: int
    stop: int
    hands: Hands


@functools.cache
def _sort_keys() -> NDArray[np.int16]:
    """Return each card's key in each way to sort a hand.

    A hand is sorted by number, by rank alone, or by suit and then rank, with aces high or low.
    """
    cards = np.arange(256)
    aces_high, suits = np.divmod(cards, 4)
    aces_low = np.where(aces_high == _ACE, -1, aces_high)
    keys = [cards]
    for ranks in (aces_high, aces_low):
        keys.append(ranks)
        for suit_order in itertools.permutations(range(4)):
            keys.append(np.array(suit_order)[suits] * 100 + ranks)
    return np.array(keys, np.int16)


@functools.cache
def _moves() -> NDArray[np.uint64]:
    """Return, at 256 * a + b, a bit for each key by which card b is above card a, then below it."""
    by_card = np.resize(_sort_keys(), (64, 256)).T.copy()  # the first come twice, to fill a word
    bits = np.array([np.packbits(by_card > keys, axis=1) for keys in by_card])
    above = bits.view(np.uint64)[..., 0]
    return np.stack([above.ravel(), above.T.ravel()], axis=1)


def _stretch_around(at: int, slips: NDArray[np.bool_]) -> slice:
    """Return the rows about row `at` in which those in order most outweigh the `slips`."""
    worth = 1 - (_SLIP + 1) * slips
    running = np.concatenate([[0], np.cumsum(worth)])
    return slice(running[: at + 1].argmin(), at + running[at:].argmax())


def _link(rows: Cards, at: int, steady: NDArray[np.uint64], linked: NDArray[np.bool_]) -> None:
    """Follow a probe's order to the ends of its stretch, and mark the places that keep to it."""
    bits = np.unpackbits(steady[..., None].view(np.uint8), axis=2, count=len(_sort_keys()))
    fits = bits.T.reshape(-1, len(steady))  # by key, up and then down, and by place
    places_fitted = fits.sum(axis=1)
    best_orders = np.flatnonzero(places_fitted == places_fitted.max())
    columns = rows.T.copy()
    for order in best_orders[:_KEYS_TRIED].tolist():
        new_places = np.flatnonzero(fits[order] > linked[:, at])
        if not new_places.size:
            return
        key_number, is_falling = divmod(order, 2)
        key = _sort_keys()[key_number]
        if is_falling:
            key = -key
        steps = np.diff(key.take(columns), axis=0)
        slips = (steps[new_places[:_PLACES_FOLLOWED]] < 0).any(axis=0)
        stretch = _stretch_around(at, slips)

        rises = np.count_nonzero(steps[:, stretch] > 0, axis=1)
        falls = np.count_nonzero(steps[:, stretch] < 0, axis=1)
        in_order = rises >= _FEWEST_AT_A_PLACE
        in_order &= _RISES_A_FALL * (falls - _STRAY_FALLS) <= rises
        # The ace of spades is always ahead, but not sorted.
        varies = (columns[:, stretch] != columns[:, at, None]).any(axis=1)
        in_order &= varies[:-1] & varies[1:]
        if rises[in_order].sum() >= _FEWEST_RISES:
            linked[in_order, stretch] = True


def _in_order(rows: Cards) -> NDArray[np.bool_]:
    """Say, by pair of neighbouring places and by row, whether it lies in a stretch in order."""
    linked = np.zeros((rows.shape[1] - 1, len(rows)), bool)
    steady = np.empty((len(linked), 2), np.uint64)
    start = 0
    while True:
        probe = next_in_order(rows, start, _PROBE, _moves(), steady)
        if probe is None:
            return linked
        # By chance one place keeps its order from before a stretch, so the later rows show more.
        at = probe + _LEAD
        next_in_order(rows, at, _PROBE - _LEAD, _moves(), steady)
        _link(rows, at, steady, linked)
        # Go on from the end of that stretch, or a little further on if there was none.
        is_sorted = np.append(linked[:, at:].any(axis=0), False)
        rows_sorted = int(is_sorted.argmin())
        start = at + rows_sorted if rows_sorted else at + 2 * _PROBE


def sorted_stretches(rows: Cards, deck: AuditedDeck) -> Iterator[SortedRows]:
    """Yield the stretches with sorted hands, among rows of kinds as `Counts` numbers them."""
    if deck.hand_ends is None:
        return
    linked = _in_order(deck.renamed(rows, deck.code_of))
    changes = np.flatnonzero((linked[:, 1:] != linked[:, :-1]).any(axis=0)) + 1
    for start, stop in itertools.pairwise([0, *changes.tolist(), len(rows)]):
        ends = [
            place
            for place in range(1, deck.dealt)
            if not linked[place - 1, start] or place in deck.hand_ends
        ]
        runs = itertools.pairwise([0, *ends, deck.dealt])
        hands = tuple(HandPlace(first, end) for first, end in runs if end - first > 1)
        # Unless it is all shared out into hands, a whole deck with sorted parts is badly shuffled.
        is_shared_out = len(hands) > 1 and len(hands) == len(ends) + 1
        if hands and (is_shared_out or not deck.whole):
            yield SortedRows(start, stop, hands)


def _listed(parts: list[str]) -> str:
    if len(parts) > _MOST_LISTED:
        parts = [*parts[:_MOST_LISTED], "..."]
    return ", ".join(parts)


def describe(stretches: list[SortedRows], n: int) -> str:
    """Write the report's note on the stretches that were found among `n` rows."""
    hands = sorted({hand for stretch in stretches for hand in stretch.hands})
    places = _listed([f"{hand.start + 1} to {hand.stop}" for hand in hands])
    deals = _listed([f"{stretch.start + 1:,} to {stretch.stop:,}" for stretch in stretches])
    is_everywhere = stretches[0].start == 0 and stretches[0].stop == n
    where = "" if is_everywhere else f" in deals {deals}"
    return (
        f"The hands are sorted (cards {places}){where}, so they were tested without regard to "
        "order. If nothing sorted them, the shuffle is biased."
    )
