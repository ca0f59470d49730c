"""All that a deal needs but a seed."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from fastdeck._core.key import Key
from fastdeck._core.plan import Plan, Sampler
from fastdeck._support.lazy import LazyAttribute
from fastdeck._support.machine import allocate
from fastdeck._support.orders import Order
from fastdeck._support.tasks import run_rows
from fastdeck.cards.arrays import Cards
from fastdeck.dealing.known_cards import Known
from fastdeck.dealing.layout import layout_of
from fastdeck.decks.bulk import deal_ns
from fastdeck.errors import InputError
from fastdeck.holdings.combined_choice import CombinedHoldings
from fastdeck.holdings.sampler_choice import Holdings
from fastdeck.ranges.sampler_choice import range_sampler

if TYPE_CHECKING:
    from fractions import Fraction


class Setup:
    """A game, what is known of it, and how the rest is dealt. It never changes, so dealers,
    threads and tasks share it. Making one refuses a deal that cannot be."""

    def __init__(self, known: Known) -> None:
        self.known, self.unseen = known, known.unseen()
        self.layout = layout_of(known, len(self.unseen))
        self.deal_ns = deal_ns(len(self.unseen), self.layout.depth)
        self.sampler: Sampler | None = None
        self._sampled_columns: list[int] = []
        if known.ranges:
            self.sampler = range_sampler(known.ranges, self.unseen)
            self._sampled_columns = [c for k, _ in known.ranges for c in known.hand_columns(k)]
        self.holdings: Holdings | CombinedHoldings | None = None
        if known.holdings:
            names = known.game.seat_names(known.players)
            is_plain = all(held.condition is None for held in known.holdings)
            kind = Holdings if is_plain else CombinedHoldings
            self.holdings = kind(known.holdings, known.hands(), names, self.unseen)
            self.sampler, self._sampled_columns = self.holdings.sampler, self.holdings.columns
        if self.sampler is not None:
            self.deal_ns += self.sampler.deal_ns

    @property
    def probability(self) -> Fraction:
        from fractions import Fraction  # slow to import

        if not self.known.ranges:
            return Fraction(1) if self.holdings is None else self.holdings.probability()
        (_, hands), *others = self.known.ranges
        if others or hands.weights.min() < 1:
            raise InputError(
                "probability counts the hands of one range without weights: deal those seats at "
                "random, and estimate how often they fit with simulate"
            )
        live = np.isin(hands.combos, list(self.unseen)).all(axis=1)
        return Fraction(int(live.sum()), math.comb(len(self.unseen), self.known.game.hand_size))

    def _plan(self, places: list[int]) -> Plan:
        if isinstance(self.holdings, CombinedHoldings):
            self.holdings.check_sampled()
        pinned = [self.layout.places[column] for column in self._sampled_columns]
        return Plan(self.unseen, places, self.known.row, pinned, self.sampler)

    @LazyAttribute
    def plan(self) -> Plan:
        return self._plan(self.layout.places)

    def can_be_dealt(self) -> bool:
        """A seat may be too rare for that, and still have its hands listed or counted."""
        try:
            return self.plan is not None
        except InputError:
            return False

    @LazyAttribute
    def stacking_plan(self) -> Plan:
        """Its rows are every live card, in the order that gives a deal when dealt by hand."""
        return self._plan(self.layout.stacked)

    def cards(self, key: Key, start: int, n: int, threads: int | None, order: Order = "C") -> Cards:
        out, plan = allocate((n, len(self.known.row)), order=order), self.plan
        run_rows(lambda a, b: plan.deal(key, start + a, out[a:b]), n, self.deal_ns, threads)
        return out

    def __reduce__(self) -> tuple[Any, ...]:
        return Setup, (self.known,)
