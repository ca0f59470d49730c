"""The distribution of a statistic over many deals."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, NamedTuple, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastdeck._support.checks import brief, plain_array, whole_number
from fastdeck._support.executors import Executor
from fastdeck._support.machine import allocate
from fastdeck._support.orders import Order
from fastdeck._support.progress import Progress
from fastdeck.dealing.dealer import Dealer
from fastdeck.dealing.deals import Deals, ways_of
from fastdeck.dealing.search import Condition
from fastdeck.errors import InputError, InputTypeError
from fastdeck.export.files import PathLike
from fastdeck.simulation.binning import count_whole, find_bins
from fastdeck.simulation.histogram_result import BinCounts, Histogram
from fastdeck.simulation.job import read_job
from fastdeck.simulation.moments import Floats, check_alike
from fastdeck.simulation.runner import summarise
from fastdeck.simulation.statistic import Answers, Question

MOST_BINS = 1 << 24  # in all the columns
_FEW_CELLS, _MOST_LISTS = 1 << 18, 1024
_COUNTED_AS_THEY_ARE = [np.dtype(code) for code in ("u1", "i2", "u2", "i4", "i8", "u8", "f8")]


def _checked_bins(bins: Any) -> tuple[int, Floats | None]:
    edges = plain_array(bins, "bins")
    if edges.ndim == 0:
        return whole_number(bins, "bins", 1, MOST_BINS), None
    if edges.dtype.kind not in "iuf":
        raise InputTypeError(f"bins must be a count or a list of edges, not {brief(bins)}")
    if edges.ndim > 1 or not 2 <= len(edges) <= MOST_BINS + 1:
        raise InputError(f"bins must be a row of 2 to {MOST_BINS + 1:,} edges, not {edges.shape}")
    edges = edges.astype(np.float64)
    if not (edges[:-1] < edges[1:]).all():
        raise InputError(f"the edges in bins must rise, unlike {brief(edges.tolist())}")
    return len(edges) - 1, edges


class _Total:
    """A task's counts. Where the cells are many, it lists the cells that were hit until that takes
    more room, so that each thread does not hold, and hand back, all of them."""

    def __init__(
        self, shape: tuple[int, ...], are_large: bool, cells: BinCounts | None = None
    ) -> None:
        self.shape, self.size, self._are_large = shape, math.prod(shape), are_large
        self.hits: list[tuple[NDArray[np.int32], Any]] = []  # cells, and how often each
        self._cells = cells

    def cells(self) -> BinCounts:
        if self._cells is None:
            self._cells = allocate(self.shape, np.int64, self.size)
            self._cells.fill(0)
            self._cells = self._cells.astype(object) if self._are_large else self._cells
        while self.hits:
            np.add.at(self._cells.reshape(-1), *self.hits.pop())
        return self._cells

    def add(self, other: _Total) -> None:
        check_alike((), self.shape[:-1], (), other.shape[:-1])
        self.hits += other.hits
        if other._cells is not None:
            self.cells()[...] += other._cells
        elif sum(len(hit[0]) for hit in self.hits) > self.size or len(self.hits) > _MOST_LISTS:
            self.cells()


class _Bins(NamedTuple):
    """A total is None until the statistic has shown its shape."""

    bins: int
    edges: Floats | None

    def call(self) -> dict[str, Any]:
        bins = self.bins if self.edges is None else self.edges.astype("<f8").tobytes()
        return {"function": "histogram", "bins": bins}

    def state(self, total: _Total | None) -> BinCounts | None:
        return None if total is None else total.cells()

    def restored(self, state: BinCounts | None) -> _Total | None:
        return None if state is None else _Total(state.shape, state.dtype == object, state)

    def empty(self) -> _Total | None:
        return None

    def _bin_numbers(self, values: NDArray[Any], deals: Deals) -> NDArray[Any]:
        """Whole numbers, of a type that `count_whole` takes. Any may lie outside the bins."""
        if values.dtype.kind == "f":
            wrong = np.isnan(values) if self.edges is not None else values != np.floor(values)
            if wrong.any():
                index = np.unravel_index(wrong.argmax(), wrong.shape)
                fault = "it has no bin" if np.isnan(values[index]) else "for fractions, give edges"
                number = deals.numbers[index[0]]
                raise InputError(f"the statistic gave {values[index]} for deal {number}: {fault}")
        if self.edges is not None:
            floats = np.require(
                values, np.float64, ["A", "F" if values.flags.f_contiguous else "C"]
            )
            numbers = np.empty_like(floats, np.int32)
            find_bins(floats.ravel("K"), self.edges, numbers.ravel("K"))
            return numbers
        if values.dtype in _COUNTED_AS_THEY_ARE and values.flags.aligned:
            return values
        return values.astype(np.uint8 if values.dtype == np.bool_ else np.float64)

    def add(self, total: _Total | None, answers: Answers) -> _Total:
        deals = answers.deals
        values = answers.values
        assert values is not None
        if isinstance(values, dict):
            raise InputTypeError("a histogram has no named columns: give shape (rows, k) instead")
        if values[0].size * self.bins > MOST_BINS:
            raise InputError(f"a histogram has at most {MOST_BINS:,} bins in all its columns")
        columns = self._bin_numbers(values, deals).reshape(len(values), -1)
        ways = ways_of(deals)
        part = _Total((*values.shape[1:], self.bins + 2), ways.are_large)
        total = total or _Total(part.shape, ways.are_large)
        if part.size > _FEW_CELLS or ways.limbs.size:
            firsts = 1 + (self.bins + 2) * np.arange(columns.shape[1])
            cells = columns.astype(np.float64).clip(-1, self.bins) + firsts
            times = deals.ways.repeat(columns.shape[1]) if ways.limbs.size else 1
            part.hits.append((cells.astype(np.int32).ravel(), times))
        total.add(part)
        if not part.hits:
            for column, counts in zip(columns.T, np.atleast_2d(total.cells()), strict=True):
                count_whole(column, counts)
        return total

    def merge(self, total: _Total | None, part: _Total | None) -> _Total | None:
        if total and part:
            total.add(part)
        return total or part

    def is_constant(self, total: _Total | None) -> bool:
        if total is None or self.edges is not None:  # values may vary within a bin
            return False
        cells = np.atleast_2d(total.cells())
        return bool((np.count_nonzero(cells, axis=1) == 1).all() and not cells[:, [0, -1]].any())

    def is_enough(self, total: _Total | None) -> bool:
        return False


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
    counts = _Bins(*_checked_bins(bins))
    total, known, runs = summarise(counts, dealer, job)
    cells = np.zeros(counts.bins + 2, np.int64) if total is None else total.cells()
    return Histogram(cells, counts.edges, known, runs)
