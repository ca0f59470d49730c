"""The distribution of a statistic over many deals."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastdeck._support.checks import brief, check_callable, plain_array, whole_number
from fastdeck._support.executors import Executor
from fastdeck._support.progress import Progress
from fastdeck.dealing.dealer import Dealer
from fastdeck.dealing.deals import Deals
from fastdeck.dealing.search import Condition
from fastdeck.errors import InputError, InputTypeError
from fastdeck.simulation.batches import checked_values, summarise
from fastdeck.simulation.binning import count_whole
from fastdeck.simulation.histogram_result import Cells, Histogram, added_cells
from fastdeck.simulation.moments import Floats

MOST_BINS = 1 << 24  # in all the columns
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


class _Counts(NamedTuple):
    """A total is None until the statistic has shown its shape."""

    statistic: Callable[[Deals], ArrayLike]
    bins: int
    edges: Floats | None

    def empty(self) -> Cells | None:
        return None

    def _count(self, values: NDArray[Any], cells: Cells) -> int:
        if self.edges is not None:
            ordered = values.astype(np.float64)
            ordered.sort()
            if np.isnan(ordered[-1]):
                return int(np.isnan(values).argmax())
            inside = ordered.searchsorted(self.edges[-1], "right")  # the last bin holds its top
            cells += np.diff([0, *ordered.searchsorted(self.edges[:-1]), inside, len(ordered)])
            return -1
        if values.dtype not in _COUNTED_AS_THEY_ARE or not values.flags.aligned:
            values = values.astype(np.uint8 if values.dtype == np.bool_ else np.float64)
        return count_whole(values, cells)

    def add(self, total: Cells | None, deals: Deals) -> Cells:
        result = self.statistic(deals)
        if isinstance(result, Mapping):
            raise InputTypeError("a histogram has no named columns: give shape (rows, k) instead")
        values = checked_values(result, len(deals))
        shape = (*values.shape[1:], self.bins + 2)
        if values[0].size * self.bins > MOST_BINS:
            raise InputError(f"a histogram has at most {MOST_BINS:,} bins in all its columns")
        total = np.zeros(shape, np.int64) if total is None else total
        if total.shape != shape:
            raise InputError(
                f"the statistic gave rows of shape {total.shape[:-1]}, then {shape[:-1]}"
            )
        for column, cells in zip(np.atleast_2d(values.T), np.atleast_2d(total), strict=True):
            if (row := self._count(column, cells)) >= 0:
                fault = "it has no bin" if np.isnan(column[row]) else "for fractions, give edges"
                raise InputError(
                    f"the statistic gave {column[row]} for deal {deals.numbers[row]}: {fault}"
                )
        return total

    def merge(self, total: Cells | None, part: Cells | None) -> Cells | None:
        return part if total is None else total if part is None else added_cells(total, part)

    def is_enough(self, total: Cells | None) -> bool:
        return False


def histogram(
    statistic: Callable[[Deals], ArrayLike],
    dealer: Dealer,
    n: SupportsIndex,
    *,
    bins: SupportsIndex | ArrayLike,
    start: SupportsIndex | None = None,
    where: Condition | None = None,
    batch: SupportsIndex | None = None,
    threads: int | None = None,
    executor: Executor | None = None,
    progress: Progress = None,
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
    start, where, batch, threads, executor, progress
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
    check_callable(statistic, "statistic")
    counts = _Counts(statistic, *_checked_bins(bins))
    cells, known, runs = summarise(
        counts, dealer, n, start, where, batch, threads, executor, progress
    )
    cells = np.zeros(counts.bins + 2, np.int64) if cells is None else cells
    return Histogram(cells, counts.edges, known, runs)
