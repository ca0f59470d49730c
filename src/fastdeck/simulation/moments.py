"""A running mean and variance that stay accurate over billions of rows."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastdeck._support.checks import brief
from fastdeck._support.machine import allocate
from fastdeck._support.tasks import check_stopped
from fastdeck._support.warning import warn
from fastdeck.errors import InputError
from fastdeck.simulation.column_sums import byte_sums, float_sums, products

Floats = NDArray[np.float64]
_LOST_IN_ROUNDING = 1e-12  # of the sums of squares that a smaller one is the difference of


def check_alike(
    names: tuple[str, ...],
    shape: tuple[int, ...],
    more_names: tuple[str, ...],
    more_shape: tuple[int, ...],
) -> None:
    if set(names) != set(more_names):
        raise InputError(f"the statistic gave the names {brief(names)}, then {brief(more_names)}")
    if shape != more_shape:
        raise InputError(f"the statistic gave rows of shape {shape}, then {more_shape}")


class Moments(NamedTuple):
    """Each array has the shape of one row of the statistic. Pickles hold the fields by position."""

    n: int
    origin: Floats  # some row's value; sums are taken from here, so that they stay small
    offset: Floats  # the mean, less `origin`
    squares: Floats  # the sum of squared distances from the mean
    usual: Floats  # the value that most rows have, if there is one
    usual_rows: Floats  # at least this many have it
    names: tuple[str, ...] = ()
    products: Floats = np.zeros(0)  # like `squares`, for each pair of named columns

    @property
    def mean(self) -> Floats:
        return self.origin + self.offset if self.n else self.origin * np.nan

    @property
    def stderr(self) -> Floats:
        return np.sqrt(self.squares / self.n / (self.n - 1)) if self.n > 1 else self.origin * np.nan

    def _by_column(self) -> tuple[Floats, Floats, Floats, Floats, Floats]:
        return self.origin, self.offset, self.squares, self.usual, self.usual_rows

    def select(self, names: Sequence[str]) -> "Moments":
        order = [self.names.index(name) for name in names]
        a, b, c, d, e = (field[order] for field in self._by_column())
        return Moments(self.n, a, b, c, d, e, tuple(names), self.products[np.ix_(order, order)])

    def unnamed(self) -> "Moments":
        """One named column, as if the statistic had given it alone."""
        a, b, c, d, e = (field.reshape(()) for field in self._by_column())
        return Moments(self.n, a, b, c, d, e)

    def stderr_less(self, factor: float) -> float:
        """The standard error of the first named column less `factor` times the second."""
        (first, both), (_, second) = self.products.tolist()
        squares = max(first - 2 * factor * both + factor * factor * second, 0)
        same = factor == 1 and first == both == second and self.mean[0] == self.mean[1]
        if self.n > 1 and not same and squares < _LOST_IN_ROUNDING * (first + factor**2 * second):
            a, b = self.names
            warn(
                f"{a} and {b} vary together so closely that the standard error is lost in "
                f"rounding; have the statistic give their {'gap' if factor == 1 else 'ratio'} as "
                "a column of its own",
                UserWarning,
            )
        return math.sqrt(squares / self.n / (self.n - 1)) if self.n > 1 else math.nan

    def merge(self, other: "Moments") -> "Moments":
        if not self.n or not other.n:
            return self if self.n else other
        check_alike(self.names, self.origin.shape, other.names, other.origin.shape)
        other = other if self.names == other.names else other.select(self.names)
        n = self.n + other.n
        gap = (other.origin - self.origin) + (other.offset - self.offset)
        paired = self.products
        if self.names:
            paired = paired + other.products + np.outer(gap, gap) * (self.n * other.n / n)
        return Moments(
            n,
            self.origin,
            self.offset + gap * (other.n / n),
            self.squares + other.squares + gap * gap * (self.n * other.n / n),
            np.where(self.usual_rows > other.usual_rows, self.usual, other.usual),
            np.where(
                self.usual == other.usual,
                self.usual_rows + other.usual_rows,
                np.maximum(self.usual_rows, other.usual_rows),
            ),
            self.names,
            paired,
        )


NO_ROWS = Moments(0, *np.zeros(5))


def _column(values: NDArray[Any], distances: Floats | None = None) -> tuple[float, ...]:
    """`distances`, if given, receives each value less the origin."""
    check_stopped()
    n, first_few = len(values), sorted(values[:9].tolist())
    usual = first_few[len(first_few) // 2]  # a value that nearly all rows have is their median
    if values.dtype in (np.bool_, np.uint8):
        total, squares, matches = byte_sums(values.view(np.uint8), usual)
        if distances is not None:
            np.subtract(values, float(usual), distances, dtype=np.float64)
        return usual, (total - n * usual) / n, (n * squares - total * total) / n, usual, matches
    distances = np.empty(n) if distances is None else distances
    if values.dtype != np.float64 or not values.flags.aligned:
        with np.errstate(over="ignore"):  # the caller looks for what is not finite
            distances[:] = values
        values = distances
    offset, spread, zeros = float_sums(values, float(usual), distances)
    return usual, offset, spread, usual, zeros


def moments_of(values: NDArray[Any]) -> Moments:
    """For one batch, of shape (rows,) or (rows, k)."""
    columns = _column(values) if values.ndim == 1 else list(map(_column, values.T))
    return Moments(len(values), *np.array(columns, np.float64).T)


def named_moments_of(columns: Mapping[str, NDArray[Any]], rows: int) -> Moments:
    distances = allocate((len(columns), rows), np.float64, rows)
    a, offsets, c, d, e = np.array(list(map(_column, columns.values(), distances)), np.float64).T
    paired = np.empty((len(columns), len(columns)))
    for i in range(len(columns)):
        for j in range(i + 1):
            check_stopped()
            paired[i, j] = paired[j, i] = products(
                distances[i], offsets[i], distances[j], offsets[j]
            )
    return Moments(rows, a, offsets, c, d, e, tuple(columns), paired)
