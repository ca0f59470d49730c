"""The distinct deals of one pack, where some seats take their hands from lists.

A *seating* gives each of those seats a hand, with no card twice. Every seating leaves as many
cards, so each is followed by the same number of rows, which differ only in what the cards are.
"""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from fastdeck._support.machine import allocate
from fastdeck._support.tasks import check_stopped
from fastdeck.cards.arrays import Cards
from fastdeck.conditions import ListedHands
from fastdeck.distinct.listing import Groups, Listed, Listing, check_rows_listed
from fastdeck.distinct.ways import Ways, limbs_for, limbs_of
from fastdeck.errors import InputError

MOST_SEATINGS = 10_000_000
_MOST_TRIED = 500 * MOST_SEATINGS  # hands beside seatings, which takes some seconds
_TRIED_AT_ONCE = 1 << 20
_ADVICE = "narrow the ranges, make more cards known, or sample"


def _too_many() -> InputError:
    return InputError(
        f"these ranges can be seated in too many ways to list, over {MOST_SEATINGS:,}: {_ADVICE}"
    )


def _seatings(seats: list[ListedHands]) -> NDArray[np.uint32]:
    """Return a row for each seating, with the place of each seat's hand in its list."""
    seatings = np.zeros((1, 0), np.uint32)
    used = np.zeros(1, np.uint64)  # a bit for each card of a seating
    for hands in seats:
        needed = (np.uint64(1) << hands.cards.astype(np.uint64)).sum(axis=1)
        if len(used) * len(needed) > _MOST_TRIED:
            raise _too_many()
        step = max(1, _TRIED_AT_ONCE // len(needed))
        longer = []
        now_used = []
        count = 0
        for first in range(0, len(used), step):
            check_stopped()
            earlier, hand = np.nonzero((used[first : first + step, None] & needed) == 0)
            earlier += first
            count += len(hand)
            if count > MOST_SEATINGS:
                raise _too_many()
            longer.append(np.column_stack([seatings[earlier], hand.astype(np.uint32)]))
            now_used.append(used[earlier] | needed[hand])
        seatings = np.concatenate(longer)
        used = np.concatenate(now_used)
    return seatings


class SeatedListing:
    """A listing like `Listing`, with the hands of some `seats` chosen first.

    A row's ways are the product of its hands' weights.
    """

    def __init__(self, seats: list[ListedHands], unseen: bytes, groups: Groups, row: bytes) -> None:
        self._seats = seats
        self._hand_size = seats[0].cards.shape[1]
        self._row = np.frombuffer(row, np.uint8)
        self._groups = groups
        self._open_columns = [column for group in groups for column in group]
        self._seatings = _seatings(seats)
        # The other cards are listed as places among those that a seating leaves.
        left = len(unseen) - len(seats) * self._hand_size
        self._rest = Listing(bytes(range(left)), groups, row)
        self._rows_each = self._rest.count()
        self._unseen = np.sort(np.frombuffer(unseen, np.uint8))
        heaviest = math.prod(int(hands.weights.max()) for hands in seats)
        self._has_large_weights = heaviest * _TRIED_AT_ONCE >= 2**63
        self.total_ways = self._total_weight() * self._rows_each
        self.limbs = 0 if heaviest == 1 else limbs_for(self.total_ways)

    def _weights(self, seatings: NDArray[np.uint32]) -> NDArray[np.int64]:
        """Return the product of the hands' weights in each seating."""
        kind = object if self._has_large_weights else np.int64
        weights: NDArray[np.int64] = np.ones(len(seatings), kind)
        for hands, chosen in zip(self._seats, seatings.T, strict=True):
            weights *= hands.weights[chosen].astype(kind)
        return weights

    def _total_weight(self) -> int:
        firsts = range(0, len(self._seatings), _TRIED_AT_ONCE)
        parts = (self._seatings[first : first + _TRIED_AT_ONCE] for first in firsts)
        return sum(int(self._weights(part).sum()) for part in parts)

    def count(self, most: float = math.inf, job: str = "") -> int:
        """Return the number of rows, and refuse a `job` of more than `most`."""
        rows = len(self._seatings) * self._rows_each
        check_rows_listed(rows, most, job, _ADVICE)
        return rows

    def has_few_orders(self, most: int) -> bool:
        """Say whether the rows, in every order of their other cards, are at most so many."""
        orders = math.prod(math.factorial(len(group)) for group in self._groups)
        return self.count() * orders <= most

    def kinds_of(self, number: int) -> bytes:
        """Return nothing, since a row of one pack is soon found by its number."""
        return b""

    def _write(self, seatings: NDArray[np.uint32], first: int, out: Cards) -> None:
        """Write the same rows, from `first`, after each seating. `out` has an axis for each."""
        rows = out.shape[1]
        (rest,) = self._rest.runs(first, first + rows, self._rest.kinds_of(first), rows)
        out[...] = self._row
        held = [hands.cards[chosen] for hands, chosen in zip(self._seats, seatings.T, strict=True)]
        for hands, cards in zip(self._seats, held, strict=True):
            column = hands.seat * self._hand_size
            out[:, :, column : column + self._hand_size] = cards[:, None]
        taken = np.sort(self._unseen.searchsorted(np.hstack(held)), axis=1).astype(np.uint8)
        for column in self._open_columns:
            places = np.tile(rest.cards[:, column], (len(seatings), 1))
            for place in taken.T:  # each taken card moves the later ones up
                places += places >= place[:, None]
            out[:, :, column] = self._unseen.take(places)

    def _run(self, first: int, stop: int) -> Listed:
        """Return the rows from `first` to before `stop`."""
        cards = allocate((stop - first, len(self._row)))
        limbs = allocate((stop - first, self.limbs), np.uint64)
        done = 0
        while done < len(cards):
            seating, row = divmod(first + done, self._rows_each)
            rows = min(self._rows_each - row, len(cards) - done)
            is_whole_seating = rows == self._rows_each  # and those are written many at once
            count = (len(cards) - done) // rows if is_whole_seating else 1
            seatings = self._seatings[seating : seating + count]
            part = slice(done, done + count * rows)
            self._write(seatings, row, cards[part].reshape(count, rows, -1))
            if self.limbs:
                limbs[part] = limbs_of(self._weights(seatings), self.limbs).repeat(rows, axis=0)
            done = part.stop
        return Listed(cards, Ways(limbs, self.total_ways >= 2**63))

    def runs(self, first: int, stop: int, kinds: bytes, size: int) -> Iterator[Listed]:
        """Yield the rows from `first`, `size` at a time."""
        for start in range(first, stop, size):
            yield self._run(start, min(start + size, stop))
