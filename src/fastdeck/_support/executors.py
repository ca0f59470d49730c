"""Tasks on the caller's own executor: one from concurrent.futures, or a Dask Client."""

import itertools
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable
from typing import Any, Protocol, TypeVar

from fastdeck._support.checks import brief
from fastdeck._support.machine import usable_cores
from fastdeck.errors import InputError, InputTypeError

T = TypeVar("T")

_AHEAD = 4  # tasks in flight for each worker
# An adaptive Dask cluster asks for a worker for every five seconds of work that it can see.
_BACKLOG_SECONDS, _MOST_BACKLOG = 30, 4096
_RECOUNT_SECONDS = 0.5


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
    if not _is_dask_client(executor):
        return
    if getattr(executor, "status", None) in ("closing", "closed"):
        raise InputError("this Dask Client is closed; make a new one")
    if getattr(executor, "asynchronous", False):
        raise InputError("fastdeck waits for its tasks, so a Dask Client needs asynchronous=False")


def _is_dask_client(executor: object) -> bool:
    return hasattr(executor, "nthreads")


def _backlog(done: int, seconds: float) -> int:
    """How many tasks to show a cluster. It begins with none, as a short run would waste them."""
    if seconds < 1:
        return 0
    return int(min(done * min(8, _BACKLOG_SECONDS / seconds), _MOST_BACKLOG))


def on_executor(
    task: Callable[..., T],
    spans: Iterable[tuple[Any, ...]],
    executor: Executor,
    workers: int | None,
) -> Generator[T, None, None]:
    """`workers` is for an executor that does not say how many it has."""
    client: Any = executor if _is_dask_client(executor) else None
    in_flight: deque[Any] = deque()
    waiting = enumerate(spans)
    most = _AHEAD * int(getattr(executor, "_max_workers", None) or workers or usable_cores())
    began = recount = time.monotonic()

    def submit(index: int, span: tuple[Any, ...]) -> Any:
        if client is None:
            return executor.submit(task, *span)
        # Without pure=False, Dask would hash the task and might reuse an earlier run's result.
        # Results are taken in order, so the earlier tasks should run first.
        return client.submit(task, *span, pure=False, priority=-index / (index + 1))

    try:
        for done in itertools.count():
            if client is not None and (now := time.monotonic()) >= recount:  # clusters grow
                workers, recount = sum(client.nthreads().values()), now + _RECOUNT_SECONDS
                most = max(_AHEAD * max(workers, 1), _backlog(done, now - began))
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
