"""The distinct deals of a deck: how many they are, and any run of them."""

import math
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

import numpy as np

from fastdeck._support.checks import DEAL_NUMBERS
from fastdeck._support.machine import allocate
from fastdeck.cards.arrays import Cards
from fastdeck.distinct.counting import (
    MOST_STATES,
    DealCounter,
    TooVariedError,
    at_least,
    has_few_orders,
)
from fastdeck.distinct.walk import SPARE, Walk
from fastdeck.distinct.ways import Ways, limbs_for
from fastdeck.errors import InputError

Groups: TypeAlias = list[list[int]]  # the columns of a row that take each set of cards

_QUICK_STATES = 20_000
_MOST_DIGITS = 21  # of a count that is written in full
_ADVICE = "merge the cards that you treat alike with Deck.grouped, or sample"


class Listed(NamedTuple):
    """A run of distinct deals."""

    cards: Cards
    ways: Ways


def _size_text(rows: int) -> str:
    """Write a number of rows, roughly if it is very long."""
    exponent = int(math.log10(rows))
    if exponent < _MOST_DIGITS:
        return f"{rows:,}"
    leading = rows // 10 ** (exponent - 1) / 10
    return f"about {leading}e{exponent}"


def check_rows_listed(rows: int, most: float, job: str, advice: str = _ADVICE) -> None:
    """Refuse a `job` of more than `most` rows."""
    if rows > most:
        raise InputError(
            f"there are {_size_text(rows)} distinct deals, and {job} takes at most "
            f"{most:,.0f}; {advice}"
        )


class Listing:
    """Every way to fill the `groups` of `row` from the `unseen` cards, where copies are alike."""

    def __init__(self, unseen: bytes, groups: Groups, row: bytes) -> None:
        copies = dict(sorted(Counter(unseen).items()))
        self._codes = bytes(copies)
        self._copies = list(copies.values())
        self._groups = groups
        self._row = row
        self._sizes = [len(group) for group in groups]
        self._counter = DealCounter(self._copies, self._sizes)
        self.total_ways = 1
        most_ways = 1  # that the first cards of any deal can have
        left = len(unseen)
        for size in self._sizes:
            self.total_ways *= math.comb(left, size)
            most_ways *= math.comb(left, min(size, left // 2))
            left -= size
        most_copies = max(self._copies, default=1)
        self.limbs = 0 if most_copies == 1 else limbs_for(most_ways * most_copies)

    def _rows(self, most: float) -> int:
        """Count the rows. A long count is made only if they might be at most `most`."""
        try:
            return self._counter.total(_QUICK_STATES)
        except TooVariedError:
            fewest = at_least(self._copies, self._sizes)
        refusal = InputError(
            f"the distinct deals are too many to count: at least {_size_text(fewest)}; {_ADVICE}"
        )
        if fewest > min(most, DEAL_NUMBERS):
            raise refusal
        try:
            return self._counter.total(MOST_STATES)
        except TooVariedError:
            raise refusal from None

    def count(self, most: float = math.inf, job: str = "") -> int:
        """Return the number of rows, and refuse a `job` of more than `most`."""
        rows = self._rows(most)
        check_rows_listed(rows, most, job)
        return rows

    def has_few_orders(self, most: int) -> bool:
        """Say whether the cards can come off the deck in at most so many orders."""
        return has_few_orders(self._copies, sum(self._sizes), most)

    def kinds_of(self, number: int) -> bytes:
        """Return where a row's run begins. That may take long, so a task is handed it."""
        return self._counter.kinds_of(number)

    def runs(self, first: int, stop: int, kinds: bytes, size: int) -> Iterator[Listed]:
        """Yield the rows from `first`, whose `kinds_of` are given, `size` at a time."""
        walk = Walk(self._codes, self._copies, self._groups, self._row, kinds, self.limbs)
        for start in range(first, stop, size):
            rows = min(size, stop - start)
            cards = allocate((rows * len(self._row) + SPARE,), rows=rows)
            limbs = allocate((rows, self.limbs), np.uint64)
            walk.fill(cards, limbs)
            yield Listed(cards[:-SPARE].reshape(rows, -1), Ways(limbs, self.total_ways >= 2**63))
