"""The tasks of a simulation. Each runs the user's functions over a span of deals, in batches."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Generic, NamedTuple, Protocol, TypeVar

from fastdeck._core.key import Key
from fastdeck._support.freed_memory import ReusedMemory
from fastdeck._support.orders import Order
from fastdeck._support.repeats import Ledger, Use
from fastdeck._support.seeds import seed_text
from fastdeck._support.tasks import check_stopped
from fastdeck.dealing.deals import deals_from, ways_of
from fastdeck.dealing.every_deal import DistinctDeals
from fastdeck.dealing.setup import Setup
from fastdeck.simulation.exact_sums import total_ways
from fastdeck.simulation.order_check import OrderCheck
from fastdeck.simulation.statistic import Answers, Question

Total = TypeVar("Total")


class Adder(Protocol[Total]):
    """A way to add up the batches of a task."""

    def empty(self) -> Total:
        """Return the total of no deals."""

    def add(self, total: Total, answers: Answers) -> Total:
        """Add a batch in which some deal counts. It may change `total`."""


class Totals(NamedTuple, Generic[Total]):
    """What some spans of a run came to."""

    total: Total
    tried: int  # of an exact job with holdings: the deals that meet them
    stop: int  # the first deal or row that is not in them
    may_end: bool = True  # whether a target is checked at that deal
    uses: Sequence[Use] = ()  # the seeded deals that the user's functions made


class SampledTask(NamedTuple, Generic[Total]):
    """A task that puts a question to deals of one seed."""

    adder: Adder[Total]
    question: Question
    setup: Setup
    key: Key
    size: int  # of a batch
    dealing_threads: int | None
    order: Order

    def summarise(self, first: int, stop: int, may_end: bool = True) -> Totals[Total]:
        """Add up the deals from `first` to before `stop`."""
        total = self.adder.empty()
        ledger = Ledger()
        with ReusedMemory():
            for start in range(first, stop, self.size):
                check_stopped()
                end = min(start + self.size, stop)
                try:
                    total = self._add_batch(total, start, end, ledger)
                except Exception as error:
                    error.add_note(
                        f"in deals {start} to {end - 1} of seed {seed_text(self.key.seed)}: "
                        f"dealer[{start}:{end}] gives them again"
                    )
                    raise
        return Totals(total, 0, stop, may_end, ledger.uses)

    def _add_batch(self, total: Total, start: int, end: int, ledger: Ledger) -> Total:
        """Deal one batch, and add it to `total`.

        Its arrays end with this call, so that the next batch takes their memory, which is cached.
        """
        threads = self.dealing_threads
        deals = deals_from(self.setup, self.key, start, end - start, threads, self.order)
        uses: list[Use] = []
        answers = self.question.answers(deals, uses)
        if uses:
            ledger.enter(uses)
        if answers.values is None:
            return total
        return self.adder.add(total, answers)

    def first_batch(self, first: int) -> Total:
        """Return the total of the one batch that begins at `first`."""
        return self.summarise(first, first + self.size).total


class ExactTask(NamedTuple, Generic[Total]):
    """A task that puts a question to distinct deals, inside its check of the cards' order."""

    adder: Adder[Total]
    every: DistinctDeals
    check: OrderCheck
    size: int  # of a batch

    def summarise(self, first: int, stop: int, kinds: bytes) -> Totals[Total]:
        """Add up the rows from `first`, whose `kinds_of` are given, to before `stop`."""
        total = self.adder.empty()
        tried = 0
        with ReusedMemory():
            for batch in self.every.batches(first, stop, kinds, self.size):
                check_stopped()
                start = first
                first += len(batch)
                held = self.every.held(batch)
                if not held:
                    continue
                try:
                    answers = self.check.answers(held, start)
                    if answers.values is not None:
                        total = self.adder.add(total, answers)
                except Exception as error:
                    error.add_note(f"in rows {start} to {first - 1} of every_deal")
                    raise
                if self.every.is_filtered:
                    tried += total_ways(ways_of(held))
        return Totals(total, tried, stop)

    def first_batch(self, rows: int, step: int) -> Total:
        """Return the total of the first `step` of the `rows` in which any deal counts."""
        for first in range(0, rows, step):
            stop = min(first + step, rows)
            total = self.summarise(first, stop, self.every.kinds_of(first)).total
            if total:
                return total
        return self.adder.empty()
