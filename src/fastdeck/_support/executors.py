"""Tasks on the caller's own executor: one from concurrent.futures, or a Dask Client."""

import itertools
from collections import deque
from collections.abc import Callable, Generator, Iterable
from typing import Any, Protocol, TypeVar

from fastdeck._support.checks import brief
from fastdeck._support.machine import usable_cores
from fastdeck.errors import InputTypeError

T = TypeVar("T")

_AHEAD = 4  # tasks in flight for each worker


class Executor(Protocol):
    """Anything with the `submit` of concurrent.futures, such as a Dask Client."""

    def submit(self, function: Any, /, *args: Any, **options: Any) -> Any:
        """Start `function(*args)`, and return its future."""


def check_executor(executor: object) -> None:
    if executor is not None and (
        isinstance(executor, type) or not callable(getattr(executor, "submit", None))
    ):
        raise InputTypeError(
            f"executor must be from concurrent.futures, or a Dask Client, not {brief(executor)}"
        )


def _workers(executor: Any) -> int:
    if hasattr(executor, "nthreads"):  # a Dask Client
        return max(sum(executor.nthreads().values()), 1)
    return int(getattr(executor, "_max_workers", None) or usable_cores())


def on_executor(
    task: Callable[[int, int], T], spans: Iterable[tuple[int, int]], executor: Executor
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
