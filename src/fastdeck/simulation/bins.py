"""What `histogram` keeps of a statistic: the number of deals in each bin."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastdeck._support.checks import brief, plain_array, whole_number
from fastdeck._support.machine import allocate
from fastdeck._support.orders import Order
from fastdeck.dealing.deals import Deals, ways_of
from fastdeck.errors import InputError, InputTypeError
from fastdeck.simulation.binning import count_whole, find_bins
from fastdeck.simulation.histogram_result import BinCounts
from fastdeck.simulation.moments import Floats, check_alike
from fastdeck.simulation.statistic import Answers, Numbers

MOST_BINS = 1 << 24  # in all the columns
_OUTSIDE_CELLS = 2  # one below the bins, and one above
_FEW_CELLS = 1 << 18  # that a task may as well hold all of
_MOST_LISTS = 1024  # of hits, that wait to be counted
_COUNTED_AS_THEY_ARE = [np.dtype(code) for code in ("u1", "i2", "u2", "i4", "i8", "u8", "f8")]


class _Hits(NamedTuple):
    """The cells that one batch fell in."""

    cells: NDArray[np.int32]  # places among the cells of all the columns
    times: NDArray[np.int64] | int  # how often each is to be counted


class BinTotal:
    """A task's counts.

    Where the cells are many, it lists the cells that were hit until that takes more room, so that
    each thread does not hold, and hand back, all of them.
    """

    def __init__(
        self, shape: tuple[int, ...], are_large: bool, cells: BinCounts | None = None
    ) -> None:
        self.shape = shape
        self.size = math.prod(shape)
        self._are_large = are_large  # whether the counts need Python's integers
        self._cells = cells
        self._waiting: list[_Hits] = []

    def cells(self) -> BinCounts:
        """Return the count in every cell, after counting any hits that are waiting."""
        if self._cells is None:
            zeros = allocate(self.shape, np.int64, self.size)
            zeros.fill(0)
            self._cells = zeros.astype(object) if self._are_large else zeros
        while self._waiting:
            hits = self._waiting.pop()
            np.add.at(self._cells.reshape(-1), hits.cells, hits.times)
        return self._cells

    def check_shape(self, shape: tuple[int, ...]) -> None:
        """Refuse cells that are for another number of columns."""
        check_alike((), self.shape[:-1], (), shape[:-1])

    def add_hits(self, lists: list[_Hits]) -> None:
        """Add lists of hits. They wait until they take more room than the cells would."""
        self._waiting += lists
        listed = sum(len(hits.cells) for hits in self._waiting)
        if listed > self.size or len(self._waiting) > _MOST_LISTS:
            self.cells()

    def add(self, other: BinTotal) -> None:
        """Add the counts of another task."""
        self.check_shape(other.shape)
        self.add_hits(other._waiting)
        if other._cells is not None:
            cells = self.cells()
            cells += other._cells


class Bins(NamedTuple):
    """The `Summary` of a histogram. A total is None until the statistic has shown its shape."""

    bins: int
    edges: Floats | None  # or None, if the bins are the whole numbers from 0

    @property
    def cells_in_a_column(self) -> int:
        """The number of bins, with the cells for the deals below and above them."""
        return self.bins + _OUTSIDE_CELLS

    def call(self) -> dict[str, object]:
        """Return the arguments that decide what is kept."""
        bins = self.bins if self.edges is None else self.edges.astype("<f8").tobytes()
        return {"function": "histogram", "bins": bins}

    def state(self, total: BinTotal | None) -> BinCounts | None:
        """Return a total in plain values."""
        return None if total is None else total.cells()

    def restored(self, state: BinCounts | None) -> BinTotal | None:
        """Read what `state` gave."""
        if state is None:
            return None
        return BinTotal(state.shape, are_large=state.dtype == object, cells=state)

    def empty(self) -> BinTotal | None:
        """Return the total of no deals."""
        return None

    def _check_floats(self, values: Numbers, deals: Deals) -> None:
        """Refuse NaN, and refuse a fraction unless the bins have edges."""
        has_no_bin = values != np.floor(values) if self.edges is None else np.isnan(values)
        if has_no_bin.any():
            index = np.unravel_index(has_no_bin.argmax(), has_no_bin.shape)
            value = values[index]
            number = deals.numbers[index[0]]
            fault = "it has no bin" if np.isnan(value) else "for fractions, give edges"
            raise InputError(f"the statistic gave {value} for deal {number}: {fault}")

    def _bin_numbers(self, values: Numbers) -> Numbers:
        """Return each value's bin, in a type that `count_whole` takes. Some may lie outside."""
        if self.edges is not None:
            layout: Order = "F" if values.flags.f_contiguous else "C"
            floats = np.require(values, np.float64, ["A", layout])
            numbers = np.empty_like(floats, np.int32)
            find_bins(floats.ravel("K"), self.edges, numbers.ravel("K"))
            return numbers
        if values.dtype in _COUNTED_AS_THEY_ARE and values.flags.aligned:
            return values
        return values.astype(np.uint8 if values.dtype == np.bool_ else np.float64)

    def _hits(self, bin_numbers: Numbers, deals: Deals) -> _Hits:
        """List the cell of each bin number. Those have a row for each of the deals."""
        columns = bin_numbers.shape[1]
        first_bins = 1 + self.cells_in_a_column * np.arange(columns)
        cells = bin_numbers.astype(np.float64).clip(-1, self.bins) + first_bins
        times = 1 if ways_of(deals).are_all_one else deals.ways.repeat(columns)
        return _Hits(cells.astype(np.int32).ravel(), times)

    def add(self, total: BinTotal | None, answers: Answers) -> BinTotal:
        """Add a batch. It changes `total`."""
        deals = answers.deals
        values = answers.values
        assert values is not None
        if isinstance(values, dict):
            raise InputTypeError("a histogram has no named columns: give shape (rows, k) instead")
        if values[0].size * self.bins > MOST_BINS:
            raise InputError(f"a histogram has at most {MOST_BINS:,} bins in all its columns")
        if values.dtype.kind == "f":
            self._check_floats(values, deals)
        bin_numbers = self._bin_numbers(values).reshape(len(values), -1)
        ways = ways_of(deals)
        shape = (*values.shape[1:], self.cells_in_a_column)
        if total is None:
            total = BinTotal(shape, ways.are_large)
        total.check_shape(shape)
        if total.size <= _FEW_CELLS and ways.are_all_one:
            for column, counts in zip(bin_numbers.T, np.atleast_2d(total.cells()), strict=True):
                count_whole(column, counts)
        else:
            total.add_hits([self._hits(bin_numbers, deals)])
        return total

    def merge(self, total: BinTotal | None, part: BinTotal | None) -> BinTotal | None:
        """Add a later part. It changes `total`."""
        if total is None:
            return part
        if part is not None:
            total.add(part)
        return total

    def is_constant(self, total: BinTotal | None) -> bool:
        """Say whether every deal is known to have had the same value."""
        if total is None or self.edges is not None:  # values may vary within a bin
            return False
        cells = np.atleast_2d(total.cells())
        are_in_one_cell = (np.count_nonzero(cells, axis=1) == 1).all()
        any_outside = cells[:, [0, -1]].any()
        return bool(are_in_one_cell and not any_outside)

    def is_enough(self, total: BinTotal | None) -> bool:
        """Return False, since a histogram has no target."""
        return False


def checked_bins(bins: object) -> Bins:
    """Read `bins`, which is a count or a list of edges."""
    edges = plain_array(bins, "bins")
    if edges.ndim == 0:
        return Bins(whole_number(bins, "bins", 1, MOST_BINS), None)
    if edges.dtype.kind not in "iuf":
        raise InputTypeError(f"bins must be a count or a list of edges, not {brief(bins)}")
    if edges.ndim > 1 or not 2 <= len(edges) <= MOST_BINS + 1:
        raise InputError(f"bins must be a row of 2 to {MOST_BINS + 1:,} edges, not {edges.shape}")
    edges = edges.astype(np.float64)
    if not (edges[:-1] < edges[1:]).all():
        raise InputError(f"the edges in bins must rise, unlike {brief(edges.tolist())}")
    return Bins(len(edges) - 1, edges)
