"""The one way to run work: as tasks over spans of rows or deal numbers, with results in order.

Threads are started for each call, because a pool that is kept would hang after a fork. Tasks are
short, and the calling thread takes its share, so Ctrl-C is seen between them.
"""

import contextlib
import functools
import itertools
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from typing import Any, TypeAlias, TypeVar

from fastdeck._support.checks import whole_number
from fastdeck._support.executors import Executor, on_executor
from fastdeck._support.machine import usable_cores

T = TypeVar("T")
Span: TypeAlias = tuple[int, int]  # first and stop
Task: TypeAlias = Callable[[int, int], T]

MOST_THREADS = 1024
TASK_NS = 2_000_000  # short enough to share out evenly, long enough to hide the cost of a call
WORTH_A_THREAD_NS = 500_000
_GROUP = 64  # rows that fill the widest vector


def check_threads(threads: int | None) -> int | None:
    return None if threads is None else whole_number(threads, "threads", 1, MOST_THREADS)


def threads_for(threads: int | None, job_ns: float) -> int:
    if threads is not None:
        return threads
    worthwhile = int(job_ns / WORTH_A_THREAD_NS)
    return min(usable_cores(), worthwhile) if worthwhile > 1 else 1


def even_spans(n: int, step: int) -> Iterator[Span]:
    return ((first, min(first + step, n)) for first in range(0, n, step))


def growing_spans(start: int, n: int, smallest: int, largest: int) -> Iterator[Span]:
    """They start small and grow with the work done, so that a short run is shared out, a target
    is not overshot by much, and a long run makes few calls. Seeded runs stop at their ends."""
    done = 0
    while done < n:
        size = min(max(done // (16 * smallest), 1) * smallest, largest, n - done)
        yield start + done, start + done + size
        done += size


def _on_threads(
    task: Task[T], spans: Iterable[Span], threads: int, stopped: list[bool]
) -> Generator[T, None, None]:
    waiting, lock = enumerate(spans), threading.Lock()
    finished: dict[int, Any] = {}
    errors: dict[int, BaseException] = {}

    def take() -> tuple[int, Span] | None:
        with lock:
            return None if stopped or errors else next(waiting, None)

    def run(index: int, span: Span, caught: type[BaseException]) -> None:
        try:
            finished[index] = task(*span)
        except caught as error:
            errors[index] = error

    def help_with(job: tuple[int, Span] | None) -> None:
        while job:
            run(*job, BaseException)
            job = take()

    helpers: list[threading.Thread] = []
    due = 0
    try:
        own = take()
        while len(helpers) < threads - 1 and (job := take()):
            helper = threading.Thread(target=help_with, args=[job], name="fastdeck")
            try:
                helper.start()
            except RuntimeError:  # the system has no more threads; the result is the same
                run(*job, Exception)
                break
            helpers.append(helper)
        while own or helpers:
            if own:
                run(*own, Exception)
            else:
                helpers[-1].join()
                helpers.pop()
            while due in finished:
                yield finished.pop(due)
                due += 1
            own = take()
        if errors:
            raise errors[min(errors)]
    finally:
        stopped.append(True)
        for helper in helpers:
            helper.join()


def results(
    task: Task[T],
    spans: Iterable[Span],
    threads: int,
    executor: Executor | None = None,
    stopped: list[bool] | None = None,
) -> Generator[T, None, None]:
    """task(first, stop) for each span, up to the first that fails. Close it to stop early.

    `stopped` gets an entry once no more results are wanted, for long tasks to watch.
    """
    stopped = [] if stopped is None else stopped
    if executor is not None:
        try:
            yield from on_executor(task, spans, executor)
        finally:
            stopped.append(True)
    elif threads > 1:
        yield from _on_threads(task, spans, threads, stopped)
    else:
        for span in spans:  # not map, which would take a task's StopIteration for its own
            yield task(*span)


def _bundles(spans: Iterable[Span], size: int) -> Iterator[list[int]]:
    ends: list[int] = []
    for first, stop in spans:
        ends = [*(ends or [first]), stop]
        if stop - ends[0] >= size:
            yield ends
            ends = []
    if ends:
        yield ends


def _run_bundle(task: Task[T], *ends: int) -> list[T]:
    return [task(*span) for span in itertools.pairwise(ends)]


def bundled_results(
    task: Task[T], spans: Iterable[Span], executor: Executor, size: int
) -> Generator[T, None, None]:
    """As `results`, for neighbouring spans that are too short to be worth sending one by one. They
    go together until they cover `size`."""
    run, bundles = functools.partial(_run_bundle, task), map(tuple, _bundles(spans, size))
    with contextlib.closing(on_executor(run, bundles, executor)) as parts:
        for part in parts:
            yield from part


def run_rows(
    fill: Task[object],
    rows: int,
    row_ns: float,
    threads: int | None,
    advance: Callable[[int], object] | None = None,
) -> None:
    """Call fill(first, stop) over all the rows, given about what one row costs. Unless rows are
    very slow, each span begins at a multiple of 64. `advance` is told of the rows done."""
    job_ns = rows * row_ns
    if job_ns < WORTH_A_THREAD_NS and (threads or 1) == 1 and advance is None:
        if rows:
            fill(0, rows)
        return
    workers = threads_for(threads, job_ns)
    # Long jobs get longer tasks, so that threads seldom fault in the same huge page.
    most = int(min(max(TASK_NS, job_ns / (8 * workers)), 8 * TASK_NS) / row_ns)
    step = max(1, min(most, -(-rows // workers)))
    if most >= _GROUP:
        step += -step % _GROUP
    with contextlib.closing(results(fill, even_spans(rows, step), workers)) as done:
        for _, (first, stop) in zip(done, even_spans(rows, step), strict=True):
            if advance is not None:
                advance(stop - first)
