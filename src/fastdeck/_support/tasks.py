"""The one way to run work: as tasks over spans of rows or deal numbers, with results in order.

Threads are started for each call, because a pool that is kept would hang after a fork. Tasks are
short, and the calling thread takes its share, so Ctrl-C is seen between them.
"""

import contextlib
import functools
import itertools
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextvars import ContextVar, copy_context
from typing import Any, TypeAlias, TypeVar

import numpy as np

from fastdeck._support.checks import whole_number
from fastdeck._support.executors import Executor, on_executor
from fastdeck._support.machine import usable_cores
from fastdeck._support.progress import Advance

T = TypeVar("T")
Span: TypeAlias = tuple[Any, ...]  # first and stop, and then any further arguments of its task

MOST_THREADS = 1024
TASK_NS = 2_000_000  # short enough to share out evenly, long enough to hide the cost of a call
WORTH_A_THREAD_NS = 500_000
_GROUP = 64  # rows that fill the widest vector
_SPANS_TO_GROW = 16  # a growing span is about a sixteenth of the work done before it
_stop_signal: ContextVar[list[bool] | None] = ContextVar("stop_signal", default=None)


def stop_signal() -> list[bool]:
    """Return a list that gets an entry once the running task's result is no longer wanted.

    Only the main thread sees Ctrl-C, so a long task looks here now and then.
    """
    signal = _stop_signal.get()
    return [] if signal is None else signal


def check_stopped() -> None:
    """Raise KeyboardInterrupt if the running task's result is no longer wanted."""
    if _stop_signal.get():
        raise KeyboardInterrupt


def check_threads(threads: int | None) -> int | None:
    """Read `threads=`, where -1 stands for every core."""
    if threads is None or (type(threads) is int and 0 < threads <= MOST_THREADS):
        return threads
    if isinstance(threads, int | np.integer) and threads == -1:
        return min(usable_cores(), MOST_THREADS)
    return whole_number(threads, "threads, unless it is -1 for every core,", 1, MOST_THREADS)


def threads_for(threads: int | None, job_ns: float) -> int:
    """Return `threads`, or by default as many as the job gains from.

    That is one if the job is itself part of a task that shares the cores with others.
    """
    if threads is not None:
        return threads
    worthwhile = int(job_ns / WORTH_A_THREAD_NS)
    return min(usable_cores(), worthwhile) if worthwhile > 1 and _stop_signal.get() is None else 1


def even_spans(n: int, step: int) -> Iterator[Span]:
    """Cut `n` rows into spans of `step` rows, of which the last may be short."""
    return ((first, min(first + step, n)) for first in range(0, n, step))


def growing_spans(start: int, n: int, smallest: int, largest: int) -> Iterator[Span]:
    """Cut `n` deals into spans that start small and grow with the work done.

    So a short run is shared out, a target is not overshot by much, and a long run makes few calls.
    Seeded runs stop at the ends of these spans.
    """
    done = 0
    while done < n:
        multiple = max(done // (_SPANS_TO_GROW * smallest), 1)
        size = min(multiple * smallest, largest, n - done)
        yield start + done, start + done + size
        done += size


def _wait_for(helper: threading.Thread) -> None:
    """Wait for a thread to end. One that has not begun within a second was never launched.

    `join` cannot be trusted once Ctrl-C has cut short the thread's `start` or an earlier `join`.
    """
    deadline = time.monotonic() + 1
    while helper in threading.enumerate() and (helper.ident or time.monotonic() < deadline):
        time.sleep(0.0002)


def _on_threads(
    task: Callable[..., T], spans: Iterable[Span], threads: int, stopped: list[bool]
) -> Generator[T, None, None]:
    """Yield task(*span) for each span in order, from this thread and its helpers.

    If tasks fail, raise the error of the earliest.
    """
    waiting = enumerate(spans)
    lock = threading.Lock()
    finished: dict[int, T] = {}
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
        own_job = take()
        while len(helpers) < threads - 1:
            job = take()
            if job is None:
                break
            # In the caller's context, a helper's deals are watched as the caller's are.
            in_context = copy_context().run
            helpers.append(
                threading.Thread(target=in_context, name="fastdeck", args=[help_with, job])
            )
            try:
                helpers[-1].start()
            except RuntimeError:  # the system has no more threads; the result is the same
                helpers.pop()
                run(*job, Exception)
                break
        while own_job or helpers:
            if own_job:
                run(*own_job, Exception)  # Ctrl-C is left to end the run at once
            else:
                helpers[-1].join()
                helpers.pop()
            while due in finished:
                yield finished.pop(due)
                due += 1
            own_job = take()
        if errors:
            raise errors[min(errors)]
    finally:
        stopped.append(True)
        for helper in helpers:
            _wait_for(helper)


def _bundles(spans: Iterable[Span], size: Callable[[int], int]) -> Iterator[Span]:
    """Group neighbouring spans until they cover size(the first one's start)."""
    bundle: list[Span] = []
    for span in spans:
        bundle.append(span)
        first = bundle[0][0]
        stop = span[1]
        if stop - first >= size(first):
            yield tuple(bundle)
            bundle = []
    if bundle:
        yield tuple(bundle)


def _run_bundle(
    task: Callable[..., T], stopped: list[bool] | None, *spans: Span
) -> list[tuple[int, int, T]]:
    """Run some spans under a stop signal. Return the first, the stop and the result of each."""
    token = _stop_signal.set(stopped)
    try:
        return [(span[0], span[1], task(*span)) for span in spans]
    finally:
        _stop_signal.reset(token)


def run_tasks(
    task: Callable[..., T],
    spans: Iterable[Span],
    threads: int | None,
    bar: contextlib.AbstractContextManager[Advance | None] | None = None,
    *,
    merge: Callable[[Any, T], Any] | None = None,
    total: Any = None,
    until: Callable[[Any, int], bool] | None = None,
    executor: Executor | None = None,
    bundle: Callable[[int], int] = lambda first: 0,
) -> tuple[Any, int]:
    """Call task(*span) for each span, and `merge` the results in order into `total`.

    By default the total begins as the first result. The run ends early at an error, or once
    `until(total, stop)` is true. Neighbouring spans go to an executor together until they cover
    bundle(the first one's start).

    Return the total, and where the last span that it holds stops.
    """
    stopped: list[bool] = []
    run = functools.partial(_run_bundle, task, stopped)
    stop = 0
    if executor is not None:
        results = on_executor(run, _bundles(spans, bundle), executor, threads)
    elif threads and threads > 1:
        results = _on_threads(run, zip(spans), threads, stopped)  # each span is a bundle of one
    else:  # these tasks watch the signal of any run that this one is a task of
        results = ([(span[0], span[1], task(*span))] for span in spans)
    try:
        with bar or contextlib.nullcontext() as advance:
            for first, stop, part in itertools.chain.from_iterable(results):
                check_stopped()
                total = part if total is None or merge is None else merge(total, part)
                if advance is not None:
                    advance(stop - first)
                if until is not None and until(total, stop):
                    break
    finally:
        stopped.append(True)
        results.close()
    return total, stop


def run_rows(
    fill: Callable[[int, int], object], rows: int, row_ns: float, threads: int | None
) -> None:
    """Call fill(first, stop) over all the rows, given about what one row costs.

    Unless rows are very slow, each span begins at a multiple of 64.
    """
    job_ns = rows * row_ns
    if job_ns < WORTH_A_THREAD_NS and (threads or 1) == 1:
        if rows:
            fill(0, rows)
        return
    workers = threads_for(threads, job_ns)
    # Long jobs get longer tasks, so that threads seldom fault in the same huge page.
    task_ns = min(max(TASK_NS, job_ns / (8 * workers)), 8 * TASK_NS)
    most_rows = int(task_ns / row_ns)
    even_share = (rows + workers - 1) // workers
    step = max(1, min(most_rows, even_share))
    if most_rows >= _GROUP:
        step += -step % _GROUP  # up to the next multiple
    run_tasks(fill, even_spans(rows, step), workers)
