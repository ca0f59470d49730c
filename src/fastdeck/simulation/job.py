"""The arguments that `simulate` and `histogram` share."""

from typing import NamedTuple

import numpy as np

from fastdeck._support.checks import brief, check_callable, deal_count
from fastdeck._support.executors import Executor, check_executor
from fastdeck._support.orders import Order, checked_order
from fastdeck._support.progress import Progress, check_progress
from fastdeck._support.tasks import check_threads
from fastdeck.errors import InputError, InputTypeError
from fastdeck.export.files import PathLike, check_path
from fastdeck.simulation.statistic import Question

LARGEST_BATCH = 1 << 24


class Job(NamedTuple):
    """The checked arguments of one call. `n` is 0 for an exact job."""

    question: Question
    n: int
    start: object
    batch: int | None
    threads: int | None
    executor: Executor | None
    checkpoint: PathLike | None
    progress: Progress
    order: Order

    @property
    def is_exact(self) -> bool:
        """Whether the job goes through every distinct deal, in place of a sample."""
        return not self.n


def _checked_batch(batch: object, deals: int) -> int | None:
    """Read `batch`. It may be over the limit if a sample's `deals` are within it."""
    if batch is None:
        return None
    size = deal_count(batch, "batch", 1)
    used = min(size, deals) if deals else size
    if used > LARGEST_BATCH:
        raise InputError(f"batch must be at most {LARGEST_BATCH:,}, not {size:,}")
    return size


def read_job(
    question: Question,
    *,
    n: object,
    exact: object,
    start: object,
    batch: object,
    threads: int | None,
    executor: Executor | None,
    checkpoint: PathLike | None,
    progress: Progress,
    order: Order,
) -> Job:
    """Check the arguments, and return them as a job."""
    for name, function in question._asdict().items():
        if function is not None or name == "statistic":
            check_callable(function, name)
    if not isinstance(exact, bool | np.bool_):
        raise InputTypeError(f"exact must be True or False, not {brief(exact)}")
    if exact and not (n is None and start is None):
        raise InputError("exact=True goes through every distinct deal, so it takes no n or start")
    if not exact and n is None:
        raise InputTypeError("give n, the number of deals to sample, or exact=True")
    count = 0 if exact else deal_count(n, least=1)
    size = _checked_batch(batch, count)
    if checkpoint is not None:
        check_path(checkpoint)
    check_executor(executor)
    check_progress(progress)
    return Job(
        question=question,
        n=count,
        start=start,
        batch=size,
        threads=check_threads(threads),
        executor=executor,
        checkpoint=checkpoint,
        progress=progress,
        order=checked_order(order),
    )
