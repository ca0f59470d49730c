"""The distribution of a statistic over many deals."""

from __future__ import annotations

from collections.abc import Callable
from typing import SupportsIndex

import numpy as np
from numpy.typing import ArrayLike

from fastdeck._support.executors import Executor
from fastdeck._support.orders import Order
from fastdeck._support.progress import Progress
from fastdeck.dealing.dealer import Dealer
from fastdeck.dealing.deals import Deals
from fastdeck.dealing.search import Condition
from fastdeck.export.files import PathLike
from fastdeck.simulation.bins import checked_bins
from fastdeck.simulation.histogram_result import Histogram
from fastdeck.simulation.job import read_job
from fastdeck.simulation.runner import summarise
from fastdeck.simulation.statistic import Question


def histogram(
    statistic: Callable[[Deals], ArrayLike],
    dealer: Dealer,
    n: SupportsIndex | None = None,
    *,
    bins: SupportsIndex | ArrayLike,
    exact: bool = False,
    start: SupportsIndex | None = None,
    where: Condition | None = None,
    batch: SupportsIndex | None = None,
    threads: int | None = None,
    executor: Executor | None = None,
    checkpoint: PathLike | None = None,
    progress: Progress = None,
    order: Order = "F",
) -> Histogram:
    """Count how often a statistic takes each value, over many deals and in constant memory.

    Parameters
    ----------
    statistic : function
        From `Deals` to numbers or booleans of shape (rows,), or (rows, k) for k histograms.
    dealer, n
        As for `simulate`.
    bins : int or array of numbers
        A count, for the whole numbers 0 to ``bins - 1``. Or rising edges: as in NumPy, a bin holds
        its lower edge, and the last its upper edge too.
    exact, start, where, batch, threads, executor, checkpoint, progress, order
        As for `simulate`.

    Returns
    -------
    Histogram

    Examples
    --------
    >>> from fastdeck import HCP, tally
    >>> def points(deals):
    ...     return tally(deals.hands[:, 0], HCP)
    >>> histogram(points, Dealer("bridge", rng=1), 100_000, bins=38).quantile(0.5)
    10.0
    """
    job = read_job(
        Question(statistic, where),
        n=n,
        exact=exact,
        start=start,
        batch=batch,
        threads=threads,
        executor=executor,
        checkpoint=checkpoint,
        progress=progress,
        order=order,
    )
    summary = checked_bins(bins)
    total, known, runs = summarise(summary, dealer, job)
    cells = np.zeros(summary.cells_in_a_column, np.int64) if total is None else total.cells()
    return Histogram(cells, summary.edges, known, runs)
