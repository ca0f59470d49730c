"""Python threads over calls that release the GIL.

Threads are started for each call, because a pool that is kept would hang after a fork. Work is
cut into short tasks, and the calling thread takes its share, so Ctrl-C is seen between them.
"""

import itertools
import threading
from collections.abc import Callable

from fastdeck._support.checks import whole_number
from fastdeck._support.machine import usable_cores

MOST_THREADS = 1024
TASK_NS = 2_000_000  # short enough to share out evenly, long enough to hide the cost of a call
_WORTH_A_THREAD_NS = 500_000


def check_threads(threads: int | None) -> int | None:
    return None if threads is None else whole_number(threads, "threads", 1, MOST_THREADS)


def threads_for(threads: int | None, job_ns: float) -> int:
    if threads is not None:
        return threads
    worthwhile = int(job_ns / _WORTH_A_THREAD_NS)
    return min(usable_cores(), worthwhile) if worthwhile > 1 else 1


def run_tasks(
    task: Callable[[int], None], count: int, threads: int, stop: threading.Event | None = None
) -> None:
    """Call task(0) .. task(count - 1). Raises the error of the first task that failed.

    `stop` is set on any error, for long tasks to watch.
    """
    if min(threads, count) <= 1:
        for index in range(count):
            task(index)
        return
    stopping = stop or threading.Event()
    indexes = itertools.count()  # atomic, unlike a generator
    errors: dict[int, BaseException] = {}

    def work() -> None:
        while not stopping.is_set() and (index := next(indexes)) < count:
            try:
                task(index)
            except BaseException as error:
                errors[index if isinstance(error, Exception) else -1] = error
                stopping.set()

    helpers = []
    try:
        for _ in range(min(threads, count) - 1):
            helper = threading.Thread(target=work, name="fastdeck")
            try:
                helper.start()
            except RuntimeError:  # the system has no more threads; the result is the same
                break
            helpers.append(helper)
        work()
        for helper in helpers:
            helper.join()
    finally:
        stopping.set()
        for helper in helpers:
            helper.join()
    if errors:
        raise errors[min(errors)]


def run_rows(
    fill: Callable[[int, int], None], rows: int, row_ns: float, threads: int | None
) -> None:
    """Call fill(first, stop) over all the rows, given about what one row costs."""
    workers = threads_for(threads, rows * row_ns)
    # Long jobs get longer tasks, so that threads seldom fault in the same huge page.
    task_ns = min(max(TASK_NS, rows * row_ns / (8 * workers)), 8 * TASK_NS)
    step = max(1, min(int(task_ns / row_ns), -(-rows // workers)))
    if step > 64:
        step += -step % 64  # whole groups of lanes
    run_tasks(lambda i: fill(i * step, min((i + 1) * step, rows)), -(-rows // step), workers)
