"""The result of `histogram`."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING, Any, TypeAlias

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


class Histogram(Simulated):
    """What `histogram` found. For a statistic with columns, each count has a row for each.

    ``+`` and `sum` merge histograms with the same bins, and refuse to count a deal twice.
    """

    def __init__(
        self, cells: BinCounts, edges: Floats | None, known: Known, runs: Runs | int
    ) -> None:
        self._cells, self._edges, self._known, self._runs = cells, edges, known, runs

    @property
    def counts(self) -> NDArray[np.int64]:
        """The number of deals in each bin, as int64 or, past that, as Python's integers."""
        return self._cells[..., 1:-1].copy()

    @property
    def edges(self) -> NDArray[np.int64] | Floats:
        """One more than there are bins. For a count of bins, they are 0 to that count."""
        return np.arange(self._cells.shape[-1] - 1) if self._edges is None else self._edges.copy()

    def _outside(self, end: int) -> int | NDArray[np.int64]:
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
        for column in np.ndindex(means.shape) if self.n else ():
            counts = self._cells[column][1:-1]
            values = np.flatnonzero(counts)
            # Python's integers cannot overflow, and they divide with one rounding.
            means[column] = (
                sum(map(operator.mul, values.tolist(), counts[values].tolist())) / self.n
            )
        return means if means.ndim else float(means)

    def _quantiles(self, cells: BinCounts, ranks: Floats) -> Floats:
        so_far, cells = cells.cumsum().astype(np.float64), cells.astype(np.float64)
        cell = np.searchsorted(so_far, np.clip(ranks, 1e-9, so_far[-1]))
        edges = self.edges
        index = np.clip(cell, 1, len(edges) - 1)
        low, high = edges[index - 1], edges[index]
        if self._edges is not None:
            with np.errstate(invalid="ignore", divide="ignore"):  # outside, or in an endless bin
                inside = low + (high - low) * (1 - (so_far[cell] - ranks) / cells[cell])
            low = np.where(np.isinf(low), low, np.where(np.isinf(high), high, inside))
        return np.where(cell == 0, -np.inf, np.where(cell == len(edges), np.inf, low))

    def quantile(self, q: ArrayLike) -> float | NDArray[np.float64]:
        """The least value that a share `q` of the deals do not exceed.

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
        ranks = shares.astype(np.float64) * float(self.n)
        found = np.full(self._cells.shape[:-1] + ranks.shape, np.nan)
        for column in np.ndindex(self._cells.shape[:-1]) if self.n else ():
            found[column] = self._quantiles(self._cells[column], ranks)
        return found if found.ndim else float(found)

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
        edges = self.edges - 0.5 * (self._edges is None)  # a whole number's bar is centred on it
        shares = (np.atleast_2d(self.counts) / max(self.n, 1)).astype(np.float64)
        finite = np.flatnonzero(np.isfinite(np.diff(edges)))
        if not shares[:, finite].any():
            raise InputError("there is nothing to draw: no deal is in a bin of finite width")
        shares, edges = shares[:, finite], edges[finite[0] : finite[-1] + 2]
        hidden = 1 - shares.sum() / len(shares)
        if (step := -(-len(finite) // _MOST_STEPS)) > 1:
            shares = np.add.reduceat(shares, range(0, len(finite), step), axis=1)
            edges = np.append(edges[:-1:step], edges[-1])
        widths = np.diff(edges)
        even = step == 1 and np.allclose(widths / widths[0], 1)
        title = f"{self.n:,} deals" + (f"; {100 * hidden:.2g}% not shown" if hidden > 1e-12 else "")
        with drawing(path, ax, (7, 4)) as axes:
            for column, heights in enumerate(shares if even else shares / widths):
                axes.stairs(heights, edges, fill=len(shares) == 1, label=f"column {column}")
            if 1 < len(shares) <= _MOST_IN_LEGEND:
                axes.legend()
            axes.locator_params(axis="x", integer=self._edges is None)
            label = "share of deals" if even else "share of deals for each unit"
            axes.set(title=title, xlabel="value", ylabel=label)
        figure: Figure = axes.figure
        return figure

    def __add__(self, other: Histogram) -> Histogram:
        if not isinstance(other, Histogram):
            return NotImplemented
        alike = (self._edges is None) == (other._edges is None)
        if not (alike and np.array_equal(self.edges, other.edges)):
            raise InputError("these histograms have different bins")
        runs = self._runs_with(other)
        if self.n and other.n:
            check_alike((), self._cells.shape[:-1], (), other._cells.shape[:-1])
        return Histogram(self._cells + other._cells, self._edges, self._known, runs)

    def __repr__(self) -> str:
        edges, (*columns, cells) = self.edges, self._cells.shape
        bins = f"{cells - 2:,} bins from {edges[0]:g} to {edges[-1] - (self._edges is None):g}"
        tried = f" of {self.tried:,}" if self.tried != self.n else ""
        sides = {"below": np.sum(self.below), "above": np.sum(self.above)}
        outside = "".join(f"; {count:,} {side}" for side, count in sides.items() if count)
        each = f"{columns[0]:,} columns of " if columns else ""
        exactly = "exactly " if self.exact else ""
        return f"<Histogram of {exactly}{self.n:,}{tried} deals in {each}{bins}{outside}>"

    def _fields(self) -> dict[str, Any]:
        names = ("counts", "edges", "below", "above", "n")
        return {name: getattr(self, name) for name in names} | super()._fields()

    def _frame(self) -> Frame:
        *columns, bins = map(range, self.counts.shape)
        axes = {"column": columns[0], "bin": bins} if columns else {"bin": bins}
        return Frame(axes, {"low": self.edges[:-1], "high": self.edges[1:], "count": self.counts})

    def _state(self) -> dict[str, Any]:
        return {"cells": self._cells, "edges": self._edges, **super()._state()}

    def _restore(self, state: dict[str, Any]) -> None:
        super()._restore(state)
        self._cells, self._edges = state["cells"], state["edges"]
