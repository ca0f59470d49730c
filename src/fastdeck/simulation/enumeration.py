"""A statistic run over a dealer's distinct deals, for `exact=True`."""

from typing import Any, NamedTuple, TypeVar

import numpy as np

from fastdeck._support.progress import progress_bar
from fastdeck._support.tasks import check_stopped, even_spans, run_tasks
from fastdeck.dealing.dealer import Dealer, parts_of
from fastdeck.dealing.deals import ways_of
from fastdeck.dealing.every_deal import DistinctDeals
from fastdeck.dealing.known import Known
from fastdeck.simulation.batches import Job, Summary, keep_freed_memory
from fastdeck.simulation.exact_sums import total_ways
from fastdeck.simulation.order_check import OrderCheck

T = TypeVar("T")
MOST_ROWS = 10**11
# The order check takes about so many of a job's rows, and at least one in so many.
_CHECKED_ROWS, _CHECKED_ONE_IN = 8192, 128


class _Task(NamedTuple):
    summary: Summary[Any]
    check: OrderCheck
    size: int
    checked_one_in: int

    def summarise(self, first: int, stop: int, kinds: bytes) -> tuple[Any, int]:
        """With the ways of the deals that meet the holdings."""
        keep_freed_memory()
        total, tried, rng = self.summary.empty(), 0, np.random.default_rng(first)
        for batch in self.check.every.batches(first, stop, kinds, self.size):
            check_stopped()
            if not (deals := self.check.every.held(batch)):
                continue
            step = self.checked_one_in
            rows = np.arange(0, len(deals), step)
            rows += rng.integers(step, size=len(rows))
            rows = rows[rows < len(deals)]
            cards = deals.cards.take(rows, axis=0)  # before the statistic can change them
            first += len(batch)
            try:
                found = self.check.question.answers(deals)
                if found.values is not None:
                    total = self.summary.add(total, found.values, found.deals)
                if len(rows):
                    self.check.compare(cards, rows, found, self.check.shuffled(cards, first))
            except Exception as error:
                error.add_note(f"in rows {batch.numbers[0]} to {batch.numbers[-1]} of every_deal")
                raise
            tried += total_ways(ways_of(deals)) if self.check.every.known.holdings else 0
        return total, tried


def summarise_every_deal(summary: Summary[T], dealer: Dealer, job: Job) -> tuple[T, Known, int]:
    """With the number of the dealer's deals."""
    setup, _, _ = parts_of(dealer)
    every = DistinctDeals(setup.known)
    rows, check = every.count(MOST_ROWS, "exact=True"), OrderCheck(every, job.question)
    check.try_random_deals(setup, job.batch)
    size = job.batch or every.batch
    task = _Task(summary, check, size, min(max(rows // _CHECKED_ROWS, 1), _CHECKED_ONE_IN))
    # With `batch` the statistic may be slow, so each call of it is a task.
    step = size if job.batch else size * min(max(rows // (64 * size), 2), 128)
    (total, tried), _ = run_tasks(
        task.summarise,
        ((first, stop, every.kinds_of(first)) for first, stop in even_spans(rows, step)),
        job.threads,
        progress_bar(job.progress, rows, "distinct deals"),
        merge=lambda so_far, part: (summary.merge(so_far[0], part[0]), so_far[1] + part[1]),
        executor=job.executor,
    )
    return total, setup.known, tried if setup.known.holdings else every.total_ways
