"""The result of `histogram`."""

from __future__ import annotations

import math
import operator
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastdeck._support.checks import brief, plain_array
from fastdeck._support.pictures import drawing
from fastdeck._support.results import Frame
from fastdeck.dealing.known_cards import Known
from fastdeck.errors import InputError, InputTypeError
from fastdeck.export.files import PathLike
from fastdeck.simulation.estimate import NoFigureError
from fastdeck.simulation.moments import Floats, check_alike
from fastdeck.simulation.runs import Runs, Simulated

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

BinCounts: TypeAlias = NDArray[np.int64]  # along the last axis: below, each bin, above

_MOST_STEPS = 4096  # in a picture
_MOST_IN_LEGEND = 10
_ROUNDING = 1e-12  # a smaller share of the deals is not worth a mention
_LEAST_RANK = 1e-9  # above 0, so that the lowest quantile lies in a cell that has deals


class _Steps(NamedTuple):
    """What a picture of a histogram shows."""

    edges: Floats
    heights: Floats  # a row for each column of the statistic
    is_even: bool  # whether the heights are plain shares, and not shares for each unit of width
    hidden: float  # the share of the deals that is not shown


def _mean_of(counts: NDArray[np.int64], deals: int) -> float:
    """Return the mean of the whole numbers from 0, which have these counts."""
    values = np.flatnonzero(counts)
    # Python's integers cannot overflow, and they divide with one rounding.
    total: int = sum(map(operator.mul, values.tolist(), counts[values].tolist()))
    return total / deals


class Histogram(Simulated):
    """What `histogram` found. For a statistic with columns, each count has a row for each.

    ``+`` and `sum` merge histograms with the same bins, and refuse to count a deal twice.
    """

    def __init__(
        self, cells: BinCounts, edges: Floats | None, known: Known, runs: Runs | int
    ) -> None:
        self._cells = cells
        self._edges = edges
        self._known = known
        self._runs = runs

    @property
    def counts(self) -> NDArray[np.int64]:
        """The number of deals in each bin, as int64 or, past that, as Python's integers."""
        return self._cells[..., 1:-1].copy()

    @property
    def edges(self) -> NDArray[np.int64] | Floats:
        """The edges, one more than the bins. For a count of bins, they are 0 to that count."""
        if self._edges is None:
            return np.arange(self._cells.shape[-1] - 1)
        return self._edges.copy()

    def _outside(self, end: int) -> int | NDArray[np.int64]:
        """Return the count in the first cell or the last, for each column if there are any."""
        return int(self._cells[end]) if self._cells.ndim == 1 else self._cells[:, end].copy()

    @property
    def below(self) -> int | NDArray[np.int64]:
        """The number of deals below the first bin."""
        return self._outside(0)

    @property
    def above(self) -> int | NDArray[np.int64]:
        """The number of deals above the last bin."""
        return self._outside(-1)

    @property
    def n(self) -> int:
        """The number of deals that counted, with those outside the bins."""
        return int(np.atleast_2d(self._cells)[0].sum())

    @property
    def mean(self) -> float | Floats:
        """The statistic's mean, for a count of bins that hold every deal. NaN if none counted."""
        if self._edges is not None:
            raise NoFigureError("bins with edges do not keep the values: use simulate for a mean")
        if self._cells[..., [0, -1]].any():
            raise NoFigureError(
                "some deals lie outside the bins, so their values were not kept: use simulate for "
                "a mean"
            )
        means = np.full(self._cells.shape[:-1], np.nan)
        deals = self.n
        if deals:
            for column in np.ndindex(means.shape):
                means[column] = _mean_of(self._cells[column][1:-1], deals)
        return means if means.ndim else float(means)

    def _quantiles(self, cells: BinCounts, ranks: Floats) -> Floats:
        """Return the value that each of the `ranks` has among the deals in one column's cells."""
        so_far = cells.cumsum().astype(np.float64)
        cell = np.searchsorted(so_far, np.clip(ranks, _LEAST_RANK, so_far[-1]))
        edges = self.edges
        upper_edge = np.clip(cell, 1, len(edges) - 1)
        low = edges[upper_edge - 1]
        high = edges[upper_edge]
        if self._edges is None:
            values = low
        else:
            with np.errstate(invalid="ignore", divide="ignore"):  # outside, or in an endless bin
                share_above = (so_far[cell] - ranks) / cells.astype(np.float64)[cell]
                values = low + (high - low) * (1 - share_above)
            values = np.where(np.isinf(high), high, values)
            values = np.where(np.isinf(low), low, values)
        is_below = cell == 0
        is_above = cell == len(edges)
        return np.where(is_below, -np.inf, np.where(is_above, np.inf, values))

    def quantile(self, q: ArrayLike) -> float | NDArray[np.float64]:
        """Return the least value that a share `q` of the deals do not exceed.

        Parameters
        ----------
        q : float or array of floats
            From 0 to 1; 0.5 gives the median.

        Returns
        -------
        float or ndarray
            Exact for a count of bins; between edges, it takes a bin's deals as evenly spread. It is
            -inf or inf if it lies outside the bins, and NaN if no deal counted.
        """
        shares = plain_array(q, "q")
        if shares.dtype.kind not in "iuf":
            raise InputTypeError(f"q must be a number or an array of them, not {brief(q)}")
        if not ((shares >= 0) & (shares <= 1)).all():
            raise InputError(f"q must be from 0 to 1, not {brief(q)}")
        deals = self.n
        ranks = shares.astype(np.float64) * float(deals)
        # 0.28 * 25 is just above 7, and would give the eighth deal's value.
        ranks = np.where(np.isclose(ranks, ranks.round(), 4e-16, 0), ranks.round(), ranks)
        columns = self._cells.shape[:-1]
        quantiles = np.full(columns + ranks.shape, np.nan)
        if deals:
            for column in np.ndindex(columns):
                quantiles[column] = self._quantiles(self._cells[column], ranks)
        return quantiles if quantiles.ndim else float(quantiles)

    def _steps(self) -> _Steps:
        """Return the bins of finite width as steps, joining neighbours if they are too many."""
        edges = self.edges.astype(np.float64)
        if self._edges is None:
            edges -= 0.5  # a whole number's bar is centred on it
        shares = (np.atleast_2d(self.counts) / max(self.n, 1)).astype(np.float64)
        finite = np.flatnonzero(np.isfinite(np.diff(edges)))
        shares = shares[:, finite]
        if not shares.any():
            raise InputError("there is nothing to draw: no deal is in a bin of finite width")
        edges = edges[finite[0] : finite[-1] + 2]
        hidden = 1 - shares.sum() / len(shares)
        bins_in_a_step = math.ceil(len(finite) / _MOST_STEPS)
        if bins_in_a_step > 1:
            shares = np.add.reduceat(shares, range(0, len(finite), bins_in_a_step), axis=1)
            edges = np.append(edges[:-1:bins_in_a_step], edges[-1])
        widths = np.diff(edges)
        is_even = bins_in_a_step == 1 and np.allclose(widths / widths[0], 1)
        heights = shares if is_even else shares / widths
        return _Steps(edges, heights, is_even, hidden)

    def plot(self, path: PathLike | None = None, ax: Axes | None = None) -> Figure:
        """Draw the share of the deals in each bin; where bins differ in width, for each unit of it.

        Parameters
        ----------
        path : str or path, optional
            A .png, .svg or .pdf file to write.
        ax : matplotlib Axes, optional
            Where to draw; by default in a new figure.

        Returns
        -------
        matplotlib Figure
        """
        steps = self._steps()
        columns = len(steps.heights)
        title = f"{self.n:,} deals"
        if steps.hidden > _ROUNDING:
            title += f"; {100 * steps.hidden:.2g}% not shown"
        with drawing(path, ax, (7, 4)) as axes:
            for column, heights in enumerate(steps.heights):
                axes.stairs(heights, steps.edges, fill=columns == 1, label=f"column {column}")
            if 1 < columns <= _MOST_IN_LEGEND:
                axes.legend()
            axes.locator_params(axis="x", integer=self._edges is None)
            label = "share of deals" if steps.is_even else "share of deals for each unit"
            axes.set(title=title, xlabel="value", ylabel=label)
        figure: Figure = axes.figure
        return figure

    def __add__(self, other: Histogram) -> Histogram:
        if not isinstance(other, Histogram):
            return NotImplemented
        are_same_kind = (self._edges is None) == (other._edges is None)
        if not (are_same_kind and np.array_equal(self.edges, other.edges)):
            raise InputError("these histograms have different bins")
        runs = self._runs_with(other)
        if self.n and other.n:
            check_alike((), self._cells.shape[:-1], (), other._cells.shape[:-1])
        return Histogram(self._cells + other._cells, self._edges, self._known, runs)

    def _bins_text(self) -> str:
        """Write how many bins there are, in how many columns, and what values they hold."""
        edges = self.edges
        highest = edges[-1] - 1 if self._edges is None else edges[-1]
        bins = f"{len(edges) - 1:,} bins from {edges[0]:g} to {highest:g}"
        if self._cells.ndim == 1:
            return bins
        return f"{len(self._cells):,} columns of {bins}"

    def __repr__(self) -> str:
        exactly = "exactly " if self.exact else ""
        tried = f" of {self.tried:,}" if self.tried != self.n else ""
        sides = {"below": np.sum(self.below), "above": np.sum(self.above)}
        outside = "".join(f"; {count:,} {side}" for side, count in sides.items() if count)
        return f"<Histogram of {exactly}{self.n:,}{tried} deals in {self._bins_text()}{outside}>"

    def _fields(self) -> dict[str, object]:
        names = ("counts", "edges", "below", "above", "n")
        return {name: getattr(self, name) for name in names} | super()._fields()

    def _frame(self) -> Frame:
        counts = self.counts
        edges = self.edges
        axes = {}
        if counts.ndim > 1:
            axes["column"] = range(len(counts))
        axes["bin"] = range(counts.shape[-1])
        return Frame(axes, {"low": edges[:-1], "high": edges[1:], "count": counts})

    def _state(self) -> dict[str, object]:
        return {"cells": self._cells, "edges": self._edges, **super()._state()}

    def _restore(self, state: dict[str, Any]) -> None:
        super()._restore(state)
        self._cells = state["cells"]
        self._edges = state["edges"]
