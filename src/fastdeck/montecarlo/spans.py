"""Runs a function over spans of deal numbers, here or on an executor, and gives results in order.

Where the spans begin and end never depends on who runs them, which is what makes an answer the
same to the last bit everywhere.
"""

import contextlib
import itertools
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from typing import Any, TypeVar

from fastdeck._support.checks import brief
from fastdeck._support.machine import usable_cores
from fastdeck.errors import InputTypeError

T = TypeVar("T")
Task = Callable[[int, int], T]

_AHEAD = 4  # tasks in flight for each worker


def check_executor(executor: object) -> None:
    usable = callable(getattr(executor, "submit", None)) and not isinstance(executor, type)
    if executor is not None and not usable:
        raise InputTypeError(
            f"executor must be from concurrent.futures, or a Dask Client, not {brief(executor)}"
        )


def cut(start: int, n: int, smallest: int, largest: int) -> Iterator[tuple[int, int]]:
    """(first, stop) pairs. They start small and grow with the work done, so that a short run is
    shared out, a target is not overshot by much, and a long run makes few calls."""
    done = 0
    while done < n:
        size = min(max(done // (16 * smallest), 1) * smallest, largest, n - done)
        yield start + done, start + done + size
        done += size


def _workers(executor: Any) -> int:
    if hasattr(executor, "nthreads"):  # a Dask Client
        return max(sum(executor.nthreads().values()), 1)
    return int(getattr(executor, "_max_workers", None) or usable_cores())


def _submitted(
    task: Task[T], spans: Iterable[tuple[int, int]], executor: Any
) -> Generator[T, None, None]:
    # Without pure=False, Dask would hash the task and might reuse an earlier run's result.
    options = {"pure": False} if hasattr(executor, "nthreads") else {}
    in_flight: deque[Any] = deque()
    waiting = iter(spans)
    try:
        for done in itertools.count():
            if done % 64 == 0:  # clusters grow
                most = _AHEAD * _workers(executor)
            for span in itertools.islice(waiting, max(most - len(in_flight), 0)):
                in_flight.append(executor.submit(task, *span, **options))
            if not in_flight:
                return
            yield in_flight[0].result()
            in_flight.popleft()
    finally:
        for future in in_flight:
            future.cancel()


def results(
    task: Task[T],
    spans: Iterable[tuple[int, int]],
    threads: int,
    executor: Any,
    stopped: list[bool] | None = None,
) -> Generator[T, None, None]:
    """task(first, stop) for each span. Close the generator to stop early.

    `stopped` gets an entry once no more results are wanted, for long tasks to watch.
    """
    if executor is None and threads == 1:
        for span in spans:  # not map, which would take a task's StopIteration for its own
            yield task(*span)
        return
    with contextlib.ExitStack() as stack:
        if executor is None:
            from concurrent.futures import ThreadPoolExecutor

            executor = stack.enter_context(ThreadPoolExecutor(threads, "fastdeck"))
        if stopped is not None:
            stack.callback(stopped.append, True)
        yield from _submitted(task, spans, executor)
