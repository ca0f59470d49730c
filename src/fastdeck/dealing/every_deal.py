"""A dealer's distinct deals: how many they are, and any run of them."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator

import numpy as np

from fastdeck._support.checks import DEAL_NUMBERS
from fastdeck._support.lazy import LazyAttribute
from fastdeck._support.machine import allocate
from fastdeck.cards.names import UNKNOWN
from fastdeck.conditions import HandFilter
from fastdeck.dealing.deals import Deals
from fastdeck.dealing.known_cards import Known
from fastdeck.distinct.counting import (
    MOST_STATES,
    DealCounter,
    TooVariedError,
    at_least,
    has_few_orders,
)
from fastdeck.distinct.walk import SPARE, Walk
from fastdeck.distinct.ways import LIMB_BITS, Ways
from fastdeck.errors import InputError

_QUICK_STATES = 20_000
_ADVICE = "merge the cards that you treat alike with Deck.grouped, or sample"


def _groups(known: Known) -> list[list[int]]:
    """The unknown columns of each seat, and of the board, in each round."""
    groups, held, shown = [], 0, 0
    for stage in known.game.stages:
        seats = range(known.players if stage.hand else 0)
        groups += [known.hand_columns(seat)[held : held + stage.hand] for seat in seats]
        groups.append(known.board_columns()[shown : shown + stage.board])
        held, shown = held + stage.hand, shown + stage.board
    unknown = ([column for column in group if known.row[column] == UNKNOWN] for group in groups)
    return [group for group in unknown if group]


def _size_text(rows: int) -> str:
    digits = int(math.log10(rows))
    return f"{rows:,}" if digits < 21 else f"about {rows // 10 ** (digits - 1) / 10}e{digits}"


class DistinctDeals:
    """The cards that a seat, or the board, gets in one round are a set."""

    def __init__(self, known: Known) -> None:
        if known.conditions and known.conditions.listed_hands(known.unseen()):
            raise InputError(
                "a dealer with ranges has no list of distinct deals: equity(exact=True) enumerates "
                "ranges, or sample"
            )
        self.known, self.groups = known, _groups(known)
        copies = dict(sorted(Counter(known.unseen()).items()))
        self._codes, self._copies = bytes(copies), list(copies.values())
        self._sizes, left = list(map(len, self.groups)), sum(self._copies)
        self.total_ways = room = 1
        for size in self._sizes:
            self.total_ways *= math.comb(left, size)
            room, left = room * math.comb(left, min(size, left // 2)), left - size
        most = max(self._copies, default=1)
        bits = (room * most).bit_length()
        self._limbs = 0 if most == 1 else 1 if bits < 64 else bits // LIMB_BITS + 1
        self.batch = max(1, min(1 << 16, (1 << 20) // (len(known.row) + 8 * self._limbs)))

    def __reduce__(self) -> tuple[object, ...]:
        return DistinctDeals, (self.known,)

    @LazyAttribute
    def _counter(self) -> DealCounter:
        return DealCounter(self._copies, self._sizes)

    @LazyAttribute
    def _tests(self) -> dict[int, HandFilter]:
        conditions = self.known.conditions
        return {} if conditions is None else conditions.hand_filters(self.known.game.hand_size)

    @property
    def is_filtered(self) -> bool:
        """Whether `held` may leave out some of the deals."""
        return bool(self._tests)

    def count(self, most: float = math.inf, job: str = "") -> int:
        """Refuses a `job` of more than `most` rows."""
        try:
            rows = self._counter.total(_QUICK_STATES)
        except TooVariedError:
            fewest = at_least(self._copies, self._sizes)
            try:
                if fewest > min(most, DEAL_NUMBERS):
                    raise
                rows = self._counter.total(MOST_STATES)
            except TooVariedError:
                raise InputError(
                    f"the distinct deals are too many to count: at least {_size_text(fewest)}; "
                    f"{_ADVICE}"
                ) from None
        if rows > most:
            raise InputError(
                f"there are {_size_text(rows)} distinct deals, and {job} takes at most "
                f"{most:,.0f}; {_ADVICE}"
            )
        return rows

    def has_few_orders(self, most: int) -> bool:
        return has_few_orders(self._copies, sum(self._sizes), most)

    def kinds_of(self, number: int) -> bytes:
        return self._counter.kinds_of(number)

    def batches(self, first: int, stop: int, kinds: bytes, size: int) -> Iterator[Deals]:
        """From the deal whose `kinds_of` are given. They need not meet the holdings."""
        row, are_large = self.known.row, self.total_ways >= 2**63
        walk = Walk(self._codes, self._copies, self.groups, row, kinds, self._limbs)
        for start in range(first, stop, size):
            rows = min(size, stop - start)
            cards = allocate((rows * len(row) + SPARE,), rows=rows)
            limbs = allocate((rows, self._limbs), np.uint64)
            walk.fill(cards, limbs)
            numbers, ways = range(start, start + rows), Ways(limbs, are_large)
            yield Deals(self.known, None, cards[:-SPARE].reshape(rows, -1), numbers, None, ways)

    def held(self, deals: Deals) -> Deals:
        """Those that meet the holdings."""
        for seat, test in self._tests.items():
            deals = deals[test(deals.hands[:, seat])]
        return deals
