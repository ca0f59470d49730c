"""A running mean and variance that stay accurate over billions of rows."""

import itertools
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastdeck._support.checks import brief
from fastdeck._support.machine import allocate
from fastdeck._support.tasks import check_stopped
from fastdeck.errors import InputError
from fastdeck.simulation.column_sums import float_sums, products, whole_sums
from fastdeck.simulation.statistic import Name, Values

Floats = NDArray[np.float64]
SUMMED_EXACTLY = (np.dtype(np.uint8), np.dtype(np.int16))
# Below these shares of its column's squares, rounding takes some of a residual's digits, and all.
_CLOSE, _LOST = 1e-6, 1e-12


def check_alike(
    names: tuple[Name, ...],
    shape: tuple[int, ...],
    more_names: tuple[Name, ...],
    more_shape: tuple[int, ...],
) -> None:
    if set(names) != set(more_names):
        raise InputError(f"the statistic gave the names {brief(names)}, then {brief(more_names)}")
    if shape != more_shape:
        raise InputError(f"the statistic gave rows of shape {shape}, then {more_shape}")


def _slopes(products: Floats) -> Floats:
    """Of the best line for each column against each other one."""
    squares = products.diagonal()
    slopes: Floats = products / np.where(squares, squares, 1)
    return slopes


class Moments(NamedTuple):
    """Each array has the shape of one row of the statistic. Until it is `stored`, a single column
    has Python's numbers, which merge sooner. Pickles hold the fields by position."""

    n: int
    origin: Floats  # some row's value; sums are taken from here, so that they stay small
    offset: Floats  # the mean, less `origin`
    squares: Floats  # the sum of squared distances from the mean
    usual: Floats  # the value that most rows have, if there is one
    usual_rows: Floats  # at least this many have it
    names: tuple[Name, ...] = ()
    products: Floats = np.zeros(0)  # like `squares`, for each pair of named columns
    # For each pair, the squares of the first that are left about its best line against the second.
    residuals: Floats = np.zeros(0)

    @property
    def mean(self) -> Floats:
        return self.origin + self.offset if self.n else self.origin * np.nan

    @property
    def stderr(self) -> Floats:
        return np.sqrt(self.squares / self.n / (self.n - 1)) if self.n > 1 else self.origin * np.nan

    @property
    def std(self) -> Floats:
        return np.sqrt(self.squares / (self.n - 1)) if self.n > 1 else self.origin * np.nan

    def _by_column(self) -> tuple[Floats, Floats, Floats, Floats, Floats]:
        return self.origin, self.offset, self.squares, self.usual, self.usual_rows

    def stored(self) -> "Moments":
        a, b, c, d, e = (np.asarray(field, np.float64)[()] for field in self._by_column())
        return Moments(self.n, a, b, c, d, e, *self[6:])

    def select(self, names: Sequence[Name]) -> "Moments":
        order = [self.names.index(name) for name in names]
        a, b, c, d, e = (field[order] for field in self._by_column())
        pairs = np.ix_(order, order)
        return Moments(
            self.n, a, b, c, d, e, tuple(names), self.products[pairs], self.residuals[pairs]
        )

    def unnamed(self) -> "Moments":
        """One named column, as if the statistic had given it alone."""
        a, b, c, d, e = (field.reshape(()) for field in self._by_column())
        return Moments(self.n, a, b, c, d, e)

    def stderr_less(self, factor: float) -> float:
        """The standard error of the first named column less `factor` times the second."""
        (first, both), (_, second) = self.products.tolist()
        squares = first - 2 * factor * both + factor * factor * second
        if squares < _CLOSE * first:
            squares = self.residuals[0, 1] + (both / second - factor) ** 2 * second
        return math.sqrt(squares / self.n / (self.n - 1)) if self.n > 1 else math.nan

    def merge(self, other: "Moments") -> "Moments":
        if not self.n or not other.n:
            return self if self.n else other
        n, origin, offset, squares, usual, usual_rows, names, paired, residuals = self
        if has_columns := not (isinstance(origin, float) and isinstance(other.origin, float)):
            check_alike(names, np.shape(origin), other.names, np.shape(other.origin))
            other = other if names == other.names else other.select(names)
        gap = (other.origin - origin) + (other.offset - offset)
        weight, n = n * other.n / (n + other.n), n + other.n
        if names:  # no term is negative, so nothing cancels
            paired = paired + other.products + np.outer(gap, gap) * weight
            slopes = _slopes(paired)
            residuals = (gap[:, None] - slopes * gap) ** 2 * weight
            for part in (self, other):
                tilt = _slopes(part.products) - slopes
                residuals += part.residuals + tilt * tilt * part.products.diagonal()
        if has_columns:
            rows = np.maximum(usual_rows, other.usual_rows)
            rows = np.where(usual == other.usual, usual_rows + other.usual_rows, rows)
            usual, usual_rows = np.where(usual_rows > other.usual_rows, usual, other.usual), rows
        elif usual == other.usual:
            usual_rows = usual_rows + other.usual_rows
        elif usual_rows <= other.usual_rows:
            usual, usual_rows = other.usual, other.usual_rows
        offset, squares = offset + gap * (other.n / n), squares + other.squares + gap * gap * weight
        return Moments(n, origin, offset, squares, usual, usual_rows, names, paired, residuals)


def restored_moments(state: tuple[Any, ...]) -> Moments:
    """The pickles of earlier releases have no residuals, and those lost in rounding become NaN."""
    moments = Moments(*state)
    if moments.residuals.size == moments.products.size:
        return moments
    paired, mean, squares = moments.products, moments.mean, moments.squares[:, None]
    residuals = squares - _slopes(paired) * paired
    residuals[residuals < _LOST * squares] = np.nan
    same = (paired == squares) & (mean[:, None] == mean)
    return moments._replace(residuals=np.where(same & same.T, 0, residuals))


NO_ROWS = Moments(0, *np.zeros(5))


def _column(values: NDArray[Any], distances: Floats | None = None) -> tuple[Any, ...]:
    """`distances`, if given, receives each value less the origin."""
    check_stopped()
    n, first_few = len(values), sorted(values[:9].tolist())
    usual = first_few[len(first_few) // 2]  # a value that nearly all rows have is their median
    origin, is_boolean = float(usual), values.dtype.kind == "b"
    if is_boolean or (values.dtype in SUMMED_EXACTLY and values.flags.aligned):
        if is_boolean:
            total = squares = int(np.count_nonzero(values))
            matches = total if usual else n - total
        else:
            total, squares, matches = whole_sums(values, usual)
        if distances is not None:
            np.subtract(values, origin, distances, dtype=np.float64)
        return origin, (total - n * usual) / n, (n * squares - total * total) / n, origin, matches
    distances = np.empty(n) if distances is None else distances
    if values.dtype != np.float64 or not values.flags.aligned:
        with np.errstate(over="ignore"):  # the caller looks for what is not finite
            distances[:] = values
        values = distances
    offset, spread, zeros = float_sums(values, origin, distances)
    return origin, offset, spread, origin, zeros


def moments_of(values: Values) -> Moments:
    """For one batch."""
    if isinstance(values, dict):
        return _named_moments(values, len(next(iter(values.values()))))
    if values.ndim == 1:
        return Moments(len(values), *_column(values))
    return Moments(len(values), *np.array(list(map(_column, values.T)), np.float64).T)


def _named_moments(columns: dict[Name, NDArray[Any]], rows: int) -> Moments:
    distances = allocate((len(columns), rows), np.float64, rows)
    by_column = list(map(_column, columns.values(), distances))
    _, offsets, squares, _, _ = zip(*by_column, strict=True)
    paired, residuals = np.diag(squares), np.zeros((len(columns), len(columns)))
    for i, j in itertools.combinations(range(len(columns)), 2):
        check_stopped()
        both = products(distances[i], offsets[i], distances[j], offsets[j])
        slope = both / (squares[j] or 1)
        left = squares[i] - slope * both
        if left < _CLOSE * squares[i] < math.inf:
            gaps, mean = distances[i] - slope * distances[j], offsets[i] - slope * offsets[j]
            left = products(gaps, mean, gaps, mean)
        paired[i, j] = paired[j, i] = both
        residuals[i, j] = left
        residuals[j, i] = (
            left / squares[i] * squares[j] if squares[i] and squares[j] else squares[j]
        )
    a, b, c, d, e = np.array(by_column, np.float64).T
    return Moments(rows, a, b, c, d, e, tuple(columns), paired, residuals)
