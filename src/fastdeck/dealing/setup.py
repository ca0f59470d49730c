"""All that a deal needs but a seed."""

from __future__ import annotations

from fastdeck._core.key import Key
from fastdeck._core.plan import Plan, Sampler
from fastdeck._support.lazy import LazyAttribute
from fastdeck._support.machine import allocate
from fastdeck._support.orders import Order
from fastdeck._support.tasks import run_rows
from fastdeck.cards.arrays import Cards
from fastdeck.conditions import Sampling
from fastdeck.dealing.known_cards import Known
from fastdeck.dealing.layout import layout_of
from fastdeck.decks.bulk import deal_ns
from fastdeck.errors import InputError


class Setup:
    """A game, what is known of it, and how the rest is dealt.

    It never changes, so dealers, threads and tasks share it. Making one refuses a deal that cannot
    be.
    """

    def __init__(self, known: Known) -> None:
        self.known = known
        self.unseen = known.unseen()
        self.layout = layout_of(known, len(self.unseen))
        self.deal_ns = deal_ns(len(self.unseen), self.layout.depth)
        self.sampling: Sampling | None = None
        self.sampler: Sampler | None = None
        if known.conditions is not None:
            self.sampling = known.conditions.sampling(known, self.unseen)
            self.sampler = self.sampling.sampler
        if self.sampler is not None:
            self.deal_ns += self.sampler.deal_ns

    def _plan(self, places: list[int]) -> Plan:
        pinned = []
        if self.sampling is not None:
            self.sampling.check_sampled()
            pinned = [self.layout.places[column] for column in self.sampling.columns]
        return Plan(self.unseen, places, self.known.row, pinned, self.sampler)

    @LazyAttribute
    def plan(self) -> Plan:
        """The plan whose rows are deals."""
        return self._plan(self.layout.places)

    @LazyAttribute
    def stacking_plan(self) -> Plan:
        """The plan whose rows are every live card, stacked to give each deal when dealt by hand."""
        return self._plan(self.layout.stacked)

    def can_be_dealt(self) -> bool:
        """Say whether it has a plan. A seat may be too rare for one, and still be counted."""
        try:
            return self.plan is not None
        except InputError:
            return False

    def cards(self, key: Key, start: int, n: int, threads: int | None, order: Order = "C") -> Cards:
        """Return the rows of `n` deals, from deal number `start`."""
        out = allocate((n, len(self.known.row)), order=order)
        self.fill(key, start, out, threads)
        return out

    def fill(self, key: Key, start: int, out: Cards, threads: int | None) -> None:
        """Write a deal into each row of `out`, from deal number `start`."""
        plan = self.plan

        def fill_rows(first: int, stop: int) -> None:
            plan.deal(key, start + first, out[first:stop])

        run_rows(fill_rows, len(out), self.deal_ns, threads)

    def __reduce__(self) -> tuple[type[Setup], tuple[Known]]:
        return Setup, (self.known,)
