"""Tasks on the caller's own executor: one from concurrent.futures, or a Dask Client."""

import itertools
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from typing import Any, Protocol, TypeGuard, TypeVar

from fastdeck._support.checks import brief
from fastdeck._support.machine import usable_cores
from fastdeck.errors import InputError, InputTypeError

T = TypeVar("T")
Result_co = TypeVar("Result_co", covariant=True)

_AHEAD = 4  # tasks in flight for each worker
# An adaptive Dask cluster asks for a worker for every five seconds of work that it can see.
_BACKLOG_SECONDS = 30
_MOST_BACKLOG = 4096  # tasks
_MOST_BACKLOG_PER_TASK_DONE = 8
_RECOUNT_SECONDS = 0.5


class Executor(Protocol):
    """Anything with the `submit` of concurrent.futures, such as a Dask Client."""

    def submit(self, function: Any, /, *args: Any, **options: Any) -> Any:
        """Start `function(*args)`, and return its future."""


class _Future(Protocol[Result_co]):
    """The part of a future that is used here."""

    def result(self) -> Result_co:
        """Wait for the task, and return its result."""

    def cancel(self) -> object:
        """Drop the task, if it has not begun."""


class _DaskClient(Executor, Protocol):
    """The part of a Dask Client that is used here."""

    def nthreads(self) -> Mapping[str, int]:
        """Return how many threads each worker has."""

    def cancel(self, futures: Sequence[_Future[object]]) -> object:
        """Drop these tasks."""


def check_executor(executor: object) -> None:
    """Refuse an `executor=` that is not None and cannot run tasks."""
    if executor is None:
        return
    if isinstance(executor, type) or not callable(getattr(executor, "submit", None)):
        raise InputTypeError(
            f"executor must be from concurrent.futures, or a Dask Client, not {brief(executor)}"
        )
    if not _is_dask_client(executor):
        return
    if getattr(executor, "status", None) in ("closing", "closed"):
        raise InputError("this Dask Client is closed; make a new one")
    if getattr(executor, "asynchronous", False):
        raise InputError("fastdeck waits for its tasks, so a Dask Client needs asynchronous=False")


def _is_dask_client(executor: object) -> TypeGuard[_DaskClient]:
    return hasattr(executor, "nthreads")


def workers_of(executor: Executor | None, workers: int | None) -> int:
    """Return how many tasks an executor runs at once. `workers` is for one that does not say."""
    if _is_dask_client(executor):
        return max(sum(executor.nthreads().values()), 1)
    return int(getattr(executor, "_max_workers", None) or workers or usable_cores())


def _backlog(done: int, seconds: float) -> int:
    """Return how many tasks to show a cluster. At first it is none, as a short run wastes them."""
    if seconds < 1:
        return 0
    per_task_done = min(_MOST_BACKLOG_PER_TASK_DONE, _BACKLOG_SECONDS / seconds)
    return int(min(done * per_task_done, _MOST_BACKLOG))


def on_executor(
    task: Callable[..., T],
    spans: Iterable[tuple[object, ...]],
    executor: Executor,
    workers: int | None,
) -> Generator[T, None, None]:
    """Yield task(*span) for each span in order, with more tasks in flight meanwhile.

    `workers` is for an executor that does not say how many it has.
    """
    client = executor if _is_dask_client(executor) else None
    in_flight: deque[_Future[T]] = deque()
    waiting = enumerate(spans)
    most = _AHEAD * workers_of(executor, workers)
    began = time.monotonic()
    next_recount = began

    def submit(index: int, span: tuple[object, ...]) -> _Future[T]:
        # Without pure=False, Dask would hash the task and might reuse an earlier run's result.
        # Results are taken in order, so the earlier tasks should run first.
        options = {} if client is None else {"pure": False, "priority": -index / (index + 1)}
        future: _Future[T] = executor.submit(task, *span, **options)
        return future

    try:
        for done in itertools.count():
            now = time.monotonic()
            if client is not None and now >= next_recount:  # clusters grow
                next_recount = now + _RECOUNT_SECONDS
                most = max(_AHEAD * workers_of(client, workers), _backlog(done, now - began))
            for index, span in itertools.islice(waiting, max(most - len(in_flight), 0)):
                in_flight.append(submit(index, span))
            if not in_flight:
                return
            yield in_flight[0].result()
            in_flight.popleft()
    finally:
        if client is None:
            for future in in_flight:
                future.cancel()
        elif in_flight:
            client.cancel(list(in_flight))  # one by one, each would wait for the scheduler
