"""A statistic run over a dealer's deals, a batch at a time, for `simulate` and `histogram`."""

from __future__ import annotations

import contextlib
import functools
from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np

from fastdeck._core.key import Key
from fastdeck._support.checks import brief, check_callable, deal_count, first_deal
from fastdeck._support.executors import Executor, check_executor
from fastdeck._support.progress import Progress, check_progress, progress_bar
from fastdeck._support.seeds import seed_text
from fastdeck._support.tasks import check_stopped, check_threads, growing_spans, run_tasks
from fastdeck.dealing.dealer import Dealer, parts_of
from fastdeck.dealing.deals import Deals, deals_from
from fastdeck.dealing.frozen_counts import batch_size, simulation_spans
from fastdeck.dealing.known import Known
from fastdeck.dealing.reservations import Reservation
from fastdeck.dealing.search import Condition
from fastdeck.dealing.setup import Setup
from fastdeck.errors import InputError, InputTypeError
from fastdeck.simulation.runs import Runs
from fastdeck.simulation.statistic import Question, Statistic, Values

T = TypeVar("T")

LARGEST_BATCH = 1 << 24


class Summary(Protocol[T]):
    """What is kept of a statistic. `add` and `merge` may change the total that they are given."""

    def empty(self) -> T: ...
    def add(self, total: T, values: Values, deals: Deals) -> T: ...
    def merge(self, total: T, part: T) -> T: ...
    def is_enough(self, total: T) -> bool: ...


@functools.cache
def keep_freed_memory() -> None:
    """glibc hands freed memory back to the system once there is twice as much as in the largest
    block freed so far. Without one large block, each batch would fault its arrays in afresh."""
    with contextlib.suppress(MemoryError):
        np.empty(16 << 20, np.uint8)


class Job(NamedTuple):
    """The checked arguments of `simulate`."""

    question: Question
    n: int
    start: object
    batch: int | None
    threads: int | None
    executor: Executor | None
    progress: Progress


def checked_job(
    statistic: Statistic,
    n: object,
    exact: object,
    start: object,
    where: Condition | None,
    batch: object,
    threads: int | None,
    executor: Executor | None,
    progress: Progress,
) -> Job:
    check_callable(statistic, "statistic")
    if not isinstance(exact, bool | np.bool_):
        raise InputTypeError(f"exact must be True or False, not {brief(exact)}")
    if exact and not (n is None and start is None):
        raise InputError("exact=True goes through every distinct deal, so it takes no n or start")
    if not exact and n is None:
        raise InputTypeError("give n, the number of deals to sample, or exact=True")
    if where is not None:
        check_callable(where, "where")
    count = 0 if exact else deal_count(n, least=1)
    size = None if batch is None else deal_count(batch, "batch", 1)
    if size and min(size, count or size) > LARGEST_BATCH:
        raise InputError(f"batch must be at most {LARGEST_BATCH:,}, not {size:,}")
    check_executor(executor)
    check_progress(progress)
    question = Question(statistic, where)
    return Job(question, count, start, size, check_threads(threads), executor, progress)


class _Task(NamedTuple):
    summary: Summary[Any]
    question: Question
    setup: Setup
    key: Key
    size: int
    dealing_threads: int | None

    def _add(self, total: Any, start: int, count: int) -> Any:
        check_stopped()
        dealt = deals_from(self.setup, self.key, start, count, self.dealing_threads)
        _, deals, values = self.question.answers(dealt)
        return total if values is None else self.summary.add(total, values, deals)

    def summarise(self, first: int, stop: int) -> Any:
        keep_freed_memory()
        total = self.summary.empty()
        for start in range(first, stop, self.size):
            count = min(self.size, stop - start)
            try:
                total = self._add(total, start, count)
            except Exception as error:
                error.add_note(
                    f"in deals {start} to {start + count - 1} of seed {seed_text(self.key.seed)}: "
                    f"dealer[{start}:{start + count}] gives them again"
                )
                raise
        return total


def summarise(summary: Summary[T], dealer: Dealer, job: Job) -> tuple[T, Known, Runs]:
    setup, key, cursor = parts_of(dealer)
    question, n, start, batch, threads, executor, progress = job
    size = batch_size(setup) if batch is None else min(n, batch)
    task = _Task(summary, question, setup, key, size, 1 if threads else None)
    with Reservation(cursor) as reserved:
        first = reserved.take(n) if start is None else first_deal(start, n)
        if batch is None:
            spans = simulation_spans(first, n, size)
        else:  # the statistic may be slow, so each call of it is a task
            spans = growing_spans(first, n, size, size)
        total, done = run_tasks(
            task.summarise,
            spans,
            threads,
            progress_bar(progress, n, "deals"),
            merge=summary.merge,
            total=summary.empty(),
            until=lambda total, _: summary.is_enough(total),
            executor=executor,
        )
        if start is None:
            reserved.keep_only_to(done)
    return total, setup.known, Runs.of([(key.seed, range(first, done))])
