"""A statistic run over a dealer's distinct deals, for `exact=True`."""

from typing import Any, NamedTuple, TypeVar

from fastdeck._support.machine import keep_freed_memory
from fastdeck._support.tasks import check_stopped
from fastdeck.dealing.dealer import Dealer, parts_of
from fastdeck.dealing.deals import ways_of
from fastdeck.dealing.every_deal import DistinctDeals
from fastdeck.dealing.known import Known
from fastdeck.simulation.batches import Job, Summary, Tasks, Totals, run_job
from fastdeck.simulation.exact_sums import total_ways
from fastdeck.simulation.order_check import OrderCheck

T = TypeVar("T")
MOST_ROWS = 10**11


class _Task(NamedTuple):
    summary: Summary[Any]
    every: DistinctDeals
    check: OrderCheck
    size: int

    def summarise(self, first: int, stop: int, kinds: bytes) -> Totals:
        keep_freed_memory()
        total, tried = self.summary.empty(), 0
        for k, batch in enumerate(self.every.batches(first, stop, kinds, self.size)):
            check_stopped()
            if not (held := self.every.held(batch)):
                continue
            try:
                _, deals, values = self.check.answers(held, first + k * self.size)
                total = total if values is None else self.summary.add(total, values, deals)
            except Exception as error:
                error.add_note(f"in rows {batch.numbers[0]} to {batch.numbers[-1]} of every_deal")
                raise
            tried += total_ways(ways_of(held)) if self.every.known.holdings else 0
        return Totals(total, tried, stop)


def summarise_every_deal(summary: Summary[T], dealer: Dealer, job: Job) -> tuple[T, Known, int]:
    """With the number of the dealer's deals."""
    setup, _, _ = parts_of(dealer)
    every = DistinctDeals(setup.known)
    rows = every.count(MOST_ROWS, "exact=True")

    def tasks(size: int, done: int) -> Tasks:
        check = OrderCheck(every, job.question, setup, rows, job.batch, job.order)
        # With `batch` the statistic may be slow, so each call of it is a task.
        step = size if job.batch else size * min(max(rows // (64 * size), 2), 128)
        spans = ((k, min(k + step, rows), every.kinds_of(k)) for k in range(done, rows, step))
        return _Task(summary, every, check, size).summarise, spans

    total, tried, *_ = run_job(summary, job, setup, None, range(rows), every.batch, tasks)
    return total, setup.known, tried if setup.known.holdings else every.total_ways
