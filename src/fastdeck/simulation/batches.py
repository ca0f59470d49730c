"""A statistic run over sampled or distinct deals, in batches, for `simulate` and `histogram`."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, Protocol, TypeAlias, TypeVar

import numpy as np

from fastdeck._core.key import Key
from fastdeck._support.checks import brief, check_callable, deal_count, first_deal
from fastdeck._support.executors import Executor, check_executor
from fastdeck._support.machine import keep_freed_memory
from fastdeck._support.orders import Order, checked_order
from fastdeck._support.progress import Progress, check_progress, progress_bar
from fastdeck._support.repeats import Seeds, add_seed
from fastdeck._support.seeds import seed_text
from fastdeck._support.tasks import Span, check_stopped, check_threads, growing_spans, run_tasks
from fastdeck.dealing.dealer import Dealer, parts_of
from fastdeck.dealing.deals import Deals, deals_from, ways_of
from fastdeck.dealing.every_deal import DistinctDeals
from fastdeck.dealing.frozen_counts import batch_size, simulation_spans
from fastdeck.dealing.known import Known
from fastdeck.dealing.reservations import Reservation
from fastdeck.dealing.search import Condition
from fastdeck.dealing.setup import Setup
from fastdeck.errors import InputError, InputTypeError
from fastdeck.export.files import PathLike, check_path
from fastdeck.simulation.checkpoint import Checkpoint, Fingerprint
from fastdeck.simulation.exact_sums import total_ways
from fastdeck.simulation.order_check import OrderCheck
from fastdeck.simulation.runs import Runs
from fastdeck.simulation.statistic import Question, Statistic, Values

T = TypeVar("T")

LARGEST_BATCH = 1 << 24
MOST_ROWS = 10**11  # of an exact job


class Summary(Protocol[T]):
    """What is kept of a statistic. `add` and `merge` may change the total that they are given.
    A checkpoint holds the `call`, which is the arguments that decide what is kept, and a total's
    `state` in plain values."""

    def call(self) -> dict[str, Any]: ...
    def state(self, total: T) -> Any: ...
    def restored(self, state: Any) -> T: ...
    def empty(self) -> T: ...
    def add(self, total: T, values: Values, deals: Deals) -> T: ...
    def merge(self, total: T, part: T) -> T: ...
    def is_enough(self, total: T) -> bool: ...


class Job:
    """The checked arguments of `simulate`."""

    def __init__(
        self,
        statistic: Statistic,
        n: object,
        exact: object,
        start: object,
        where: Condition | None,
        batch: object,
        threads: int | None,
        executor: Executor | None,
        checkpoint: PathLike | None,
        progress: Progress,
        order: Order,
    ) -> None:
        check_callable(statistic, "statistic")
        if not isinstance(exact, bool | np.bool_):
            raise InputTypeError(f"exact must be True or False, not {brief(exact)}")
        if exact and not (n is None and start is None):
            raise InputError(
                "exact=True goes through every distinct deal, so it takes no n or start"
            )
        if not exact and n is None:
            raise InputTypeError("give n, the number of deals to sample, or exact=True")
        if where is not None:
            check_callable(where, "where")
        self.question, self.start = Question(statistic, where), start
        self.n = 0 if exact else deal_count(n, least=1)
        self.batch = None if batch is None else deal_count(batch, "batch", 1)
        if self.batch and min(self.batch, self.n or self.batch) > LARGEST_BATCH:
            raise InputError(f"batch must be at most {LARGEST_BATCH:,}, not {self.batch:,}")
        if checkpoint is not None:
            check_path(checkpoint)
        check_executor(executor)
        check_progress(progress)
        self.threads, self.executor = check_threads(threads), executor
        self.checkpoint, self.progress, self.order = checkpoint, progress, checked_order(order)


class Totals(NamedTuple):
    total: Any  # the summary's
    tried: int  # of an exact job with holdings: the deals that meet them
    stop: int  # the first deal or row that is not in them
    seeds: Seeds | None = None  # that a task's calls of the user's functions dealt from


TaskAndSpans: TypeAlias = tuple[Callable[..., Totals], Iterable[Span]]
# From a summary, the size of a batch, and the first row that is not done.
Tasks: TypeAlias = Callable[[Any, int, int], TaskAndSpans]


class _SampledTask(NamedTuple):
    summary: Summary[Any] | Fingerprint
    question: Question
    setup: Setup
    key: Key
    size: int
    dealing_threads: int | None
    order: Order

    def summarise(self, first: int, stop: int) -> Totals:
        keep_freed_memory()
        summary, question, setup, key, size, threads, order = self
        total = summary.empty()
        seeds: Seeds = {}
        for start in range(first, stop, size):
            check_stopped()
            count = min(size, stop - start)
            try:
                deals = deals_from(setup, key, start, count, threads, order)
                _, deals, values = question.answers(deals, seeds, start)
                total = total if values is None else summary.add(total, values, deals)
            except Exception as error:
                error.add_note(
                    f"in deals {start} to {start + count - 1} of seed {seed_text(key.seed)}: "
                    f"dealer[{start}:{start + count}] gives them again"
                )
                raise
            del deals, values  # so that the next batch takes their memory, which is in the cache
        return Totals(total, 0, stop, seeds)


class _ExactTask(NamedTuple):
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


def _fingerprint(
    job: Job, setup: Setup, key: Key | None, first: int, size: int, tasks: Tasks
) -> Any:
    spans: Iterable[Span] = [(first, first + min(size, job.n or size))]
    # The first distinct deals are much alike, so an exact job is known by random ones if it can be.
    task: Callable[..., Totals] = _SampledTask(
        Fingerprint(), job.question, setup, key or Key(0), size, 1, job.order
    ).summarise
    if not setup.can_be_dealt():
        task, spans = tasks(Fingerprint(), size, first)
    found, _ = run_tasks(task, spans, 1, until=lambda part, _: part.total, executor=job.executor)
    return found.total


def run_job(
    summary: Summary[Any],
    job: Job,
    setup: Setup,
    key: Key | None,
    rows: range,
    size: int,
    tasks: Tasks,
) -> Totals:
    """Over these deals of `key`, or without one these distinct deals. `size` is the default
    batch."""
    size, file = min(job.batch, rows.stop - rows.start) if job.batch else size, None
    totals = Totals(summary.empty(), 0, rows.start)
    if job.checkpoint is not None:
        file = Checkpoint(job.checkpoint, size)
        call = {"exact": key is None, "rng": key and seed_text(key.seed), "start": rows.start}
        call, size = summary.call() | call | {"n": job.n, "batch": job.batch}, file.size
        file.belongs_to(call, setup.known, job.question)
        file.begins_with(_fingerprint(job, setup, key, rows.start, size, tasks))
        if saved := file.saved:
            totals = Totals(summary.restored(saved["total"]), saved["tried"], saved["stop"])
    if totals.stop == rows.stop or summary.is_enough(totals.total):
        return totals
    unsaved: Totals | None = None
    seeds: Seeds = {}

    def save() -> None:
        if file and unsaved:
            state = summary.state(unsaved.total)
            file.save({"total": state, "tried": unsaved.tried, "stop": unsaved.stop})

    def merge(so_far: Totals, part: Totals) -> Totals:
        nonlocal unsaved
        for seed, batch in (part.seeds or {}).items():
            add_seed(seeds, seed, batch)
        unsaved = None  # Ctrl-C here may leave a total half changed, and then the last file stands
        total = summary.merge(so_far.total, part.total)
        unsaved = Totals(total, so_far.tried + part.tried, part.stop)
        if file and file.is_due():
            save()
        return unsaved

    task, spans = tasks(summary, size, totals.stop)
    unit = "deals" if key else "distinct deals"
    with progress_bar(job.progress, rows.stop - rows.start, unit) as advance:
        if totals.stop > rows.start:
            advance(totals.stop - rows.start)
        try:
            finished: Totals = run_tasks(
                task,
                spans,
                job.threads,
                contextlib.nullcontext(advance),
                merge=merge,
                total=totals,
                until=lambda so_far, _: summary.is_enough(so_far.total),
                executor=job.executor,
            )[0]
        finally:
            save()
    return finished


def summarise_sample(summary: Summary[T], dealer: Dealer, job: Job) -> tuple[T, Known, Runs]:
    setup, key, cursor = parts_of(dealer)

    def tasks(summary: Any, size: int, done: int) -> TaskAndSpans:
        threads = 1 if job.threads else None
        task = _SampledTask(summary, job.question, setup, key, size, threads, job.order)
        if job.batch:  # the statistic may be slow, so each call of it is a task
            return task.summarise, growing_spans(done, rows.stop - done, size, size)
        spans = simulation_spans(first, job.n, size)
        return task.summarise, itertools.dropwhile(lambda span: span[0] < done, spans)

    with Reservation(cursor) as reserved:
        first = reserved.take(job.n) if job.start is None else first_deal(job.start, job.n)
        rows = range(first, first + job.n)
        total, _, stop, _ = run_job(summary, job, setup, key, rows, batch_size(setup), tasks)
        if job.start is None:
            reserved.keep_only_to(stop)
    return total, setup.known, {key.words: (key.seed, [(first, stop)])}


def summarise_every_deal(summary: Summary[T], dealer: Dealer, job: Job) -> tuple[T, Known, int]:
    """With the number of the dealer's deals."""
    setup, _, _ = parts_of(dealer)
    every = DistinctDeals(setup.known)
    rows = every.count(MOST_ROWS, "exact=True")

    def tasks(summary: Any, size: int, done: int) -> TaskAndSpans:
        check = OrderCheck(every, job.question, setup, rows, job.batch, job.order)
        # With `batch` the statistic may be slow, so each call of it is a task.
        step = size if job.batch else size * min(max(rows // (64 * size), 2), 128)
        spans = ((k, min(k + step, rows), every.kinds_of(k)) for k in range(done, rows, step))
        return _ExactTask(summary, every, check, size).summarise, spans

    total, tried, *_ = run_job(summary, job, setup, None, range(rows), every.batch, tasks)
    return total, setup.known, tried if setup.known.holdings else every.total_ways
