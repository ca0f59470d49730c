"""A running mean and variance that stay accurate over billions of rows."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastdeck._support.checks import brief
from fastdeck._support.machine import allocate
from fastdeck._support.tasks import check_stopped
from fastdeck.errors import InputError
from fastdeck.simulation.column_sums import all_products, float_sums, products, whole_sums
from fastdeck.simulation.statistic import Name, Numbers, Values

Floats = NDArray[np.float64]
SUMMED_EXACTLY = (np.dtype(np.uint8), np.dtype(np.int16))
PER_COLUMN = ("origin", "offset", "squares", "usual", "usual_rows")
# Below these shares of its column's squares, rounding takes some of a residual's digits, and all.
_CLOSE = 1e-6
_LOST = 1e-12
_FIRST_FEW = 9  # values whose median is taken for the usual one
NAMED_VALUES = 1 << 20  # that are paired at a time, so that they stay in the cache


def check_alike(
    names: tuple[Name, ...],
    shape: tuple[int, ...],
    more_names: tuple[Name, ...],
    more_shape: tuple[int, ...],
) -> None:
    """Refuse a statistic whose columns differ from one batch to the next."""
    if set(names) != set(more_names):
        raise InputError(f"the statistic gave the names {brief(names)}, then {brief(more_names)}")
    if shape != more_shape:
        raise InputError(f"the statistic gave rows of shape {shape}, then {more_shape}")


def _squares_of(products: Floats) -> Floats:
    """Return each column's product with itself, as a row that broadcasts with `products`."""
    return products.diagonal(axis1=-2, axis2=-1)[..., None, :]


def slopes_of(products: Floats) -> Floats:
    """Return the slope of the best line for each column against each other one."""
    squares = _squares_of(products)
    slopes: Floats = products / np.where(squares, squares, 1)
    return slopes


def rough_residuals(products: Floats) -> tuple[Floats, NDArray[np.bool_]]:
    """Return the residuals that the products give, and which of them rounding has spoiled."""
    squares = _squares_of(products).swapaxes(-1, -2)
    residuals = squares - slopes_of(products) * products
    return residuals, (residuals < _CLOSE * squares) & np.isfinite(squares)


class Moments(NamedTuple):
    """What is kept of some rows of a statistic. Pickles hold the fields by position.

    Each field of PER_COLUMN has the shape of one row. A single column has Python's numbers, which
    merge sooner, until `with_numpy_numbers`.
    """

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
        """The mean of each column."""
        return self.origin + self.offset if self.n else self.origin * np.nan

    @property
    def stderr(self) -> Floats:
        """The standard error of each mean."""
        if self.n < 2:
            return self.origin * np.nan
        return np.sqrt(self.squares / self.n / (self.n - 1))

    @property
    def std(self) -> Floats:
        """The standard deviation of each column."""
        if self.n < 2:
            return self.origin * np.nan
        return np.sqrt(self.squares / (self.n - 1))

    def _per_column(self, change: Callable[[Floats], Floats]) -> dict[str, Any]:
        """Return each field of PER_COLUMN after a `change`, by name."""
        return {name: change(getattr(self, name)) for name in PER_COLUMN}

    def with_numpy_numbers(self) -> Moments:
        """Return these moments with NumPy's numbers in place of Python's, as pickles hold them."""
        return self._replace(**self._per_column(lambda field: np.asarray(field, np.float64)[()]))

    def select(self, names: Sequence[Name]) -> Moments:
        """Return the moments of these named columns, in this order."""
        order = [self.names.index(name) for name in names]
        pairs = np.ix_(order, order)
        return self._replace(
            **self._per_column(lambda field: field[order]),
            names=tuple(names),
            products=self.products[pairs],
            residuals=self.residuals[pairs],
        )

    def unnamed(self) -> Moments:
        """Return the one named column as if the statistic had given it alone."""
        return Moments(self.n, **self._per_column(lambda field: field.reshape(())))

    def stderr_less(self, factor: float) -> float:
        """Return the standard error of the first named column less `factor` times the second."""
        (first, both), (_, second) = self.products.tolist()
        squares = first - 2 * factor * both + factor * factor * second
        if squares < _CLOSE * first:
            squares = self.residuals[0, 1] + (both / second - factor) ** 2 * second
        return math.sqrt(squares / self.n / (self.n - 1)) if self.n > 1 else math.nan

    def _merged_pairs(self, other: Moments, gap: Floats, weight: float) -> tuple[Floats, Floats]:
        """Return the products and the residuals. No term of those is negative, so none cancels."""
        first_gap = gap[..., :, None]
        second_gap = gap[..., None, :]
        pair_weight = np.expand_dims(weight, -1)
        paired = self.products + other.products + first_gap * second_gap * pair_weight
        slopes = slopes_of(paired)
        residuals = (first_gap - slopes * second_gap) ** 2 * pair_weight
        for part in (self, other):
            tilt = slopes_of(part.products) - slopes
            residuals += part.residuals + tilt * tilt * _squares_of(part.products)
        return paired, residuals

    def merge(self, other: Moments) -> Moments:
        """Return the moments of the rows of both."""
        if not self.n or not other.n:
            return self if self.n else other
        if not (isinstance(self.origin, float) and isinstance(other.origin, float)):
            check_alike(self.names, np.shape(self.origin), other.names, np.shape(other.origin))
            if self.names != other.names:
                other = other.select(self.names)
        return self.joined(other)

    def joined(self, other: Moments) -> Moments:
        """Do the arithmetic of `merge`. Every field, even `n`, may have a first axis of groups."""
        n = self.n + other.n
        gap = (other.origin - self.origin) + (other.offset - self.offset)
        weight = self.n * other.n / n
        offset = self.offset + gap * (other.n / n)
        squares = self.squares + other.squares + gap * gap * weight
        usual, usual_rows = merged_usual(self.usual, self.usual_rows, other.usual, other.usual_rows)
        if not self.names:
            return Moments(n, self.origin, offset, squares, usual, usual_rows)
        paired, residuals = self._merged_pairs(other, gap, weight)
        return Moments(
            n, self.origin, offset, squares, usual, usual_rows, self.names, paired, residuals
        )


def merged_usual(
    usual: Floats, rows: Floats, other_usual: Floats, other_rows: Floats
) -> tuple[Floats, Floats]:
    """Return the usual value of two parts together, and how many rows are known to have it."""
    if isinstance(usual, float):
        if usual == other_usual:
            return usual, rows + other_rows
        return (usual, rows) if rows > other_rows else (other_usual, other_rows)
    together = np.where(usual == other_usual, rows + other_rows, np.maximum(rows, other_rows))
    return np.where(rows > other_rows, usual, other_usual), together


def restored_moments(state: tuple[Any, ...]) -> Moments:
    """Read the moments in a pickle.

    Older ones have no residuals. Those are worked out here, and any lost in rounding become NaN.
    """
    moments = Moments(*state)
    if moments.residuals.size == moments.products.size:
        return moments
    squares = moments.products.diagonal()[:, None]
    residuals, _ = rough_residuals(moments.products)
    residuals[residuals < _LOST * squares] = np.nan
    same = (moments.products == squares) & (moments.mean[:, None] == moments.mean)
    return moments._replace(residuals=np.where(same & same.T, 0, residuals))


NO_ROWS = Moments(0, *np.zeros(len(PER_COLUMN)))


def _column_fields(values: Numbers, distances: Floats | None = None) -> tuple[Any, ...]:
    """Return the fields of PER_COLUMN. Any `distances` receives each value less the origin."""
    check_stopped()
    rows = len(values)
    first_few = sorted(values[:_FIRST_FEW].tolist())
    usual = first_few[len(first_few) // 2]  # a value that nearly all rows have is their median
    origin = float(usual)
    is_boolean = values.dtype.kind == "b"
    if is_boolean or (values.dtype in SUMMED_EXACTLY and values.flags.aligned):
        if is_boolean:
            total = int(np.count_nonzero(values))
            total_of_squares = total
            usual_rows = total if usual else rows - total
        else:
            total, total_of_squares, usual_rows = whole_sums(values, usual)
        if distances is not None:
            np.subtract(values, origin, distances, dtype=np.float64)
        offset = (total - rows * usual) / rows
        squares = (rows * total_of_squares - total * total) / rows
        return origin, offset, squares, origin, usual_rows
    if distances is None:
        distances = np.empty(rows)
    if values.dtype == np.float64 and values.flags.aligned:
        floats = values.astype(np.float64, copy=False)
    else:
        with np.errstate(over="ignore"):  # the caller looks for what is not finite
            distances[:] = values
        floats = distances
    offset, squares, zeros = float_sums(floats, origin, distances)
    return origin, offset, squares, origin, zeros


def _residuals(distances: Floats, offsets: Floats, paired: Floats) -> Floats:
    """Return the residuals of each pair, summing afresh those that rounding has spoiled."""
    squares = paired.diagonal()
    slopes = slopes_of(paired)
    residuals, is_close = rough_residuals(paired)
    for first, second in np.argwhere(np.triu(is_close | is_close.T, 1)).tolist():
        check_stopped()
        slope = slopes[first, second]
        gaps = distances[first] - slope * distances[second]
        mean = offsets[first] - slope * offsets[second]
        left = products(gaps, mean, gaps, mean)
        residuals[first, second] = left
        residuals[second, first] = left / squares[first] * squares[second]
    return residuals


def _named_moments(columns: dict[Name, Numbers], rows: slice) -> Moments:
    """Return the moments of some `rows` of named columns, with those of each pair."""
    parts = [column[rows] for column in columns.values()]
    count = len(parts[0])
    distances = allocate((len(parts), count), np.float64, count)
    by_column = np.array(list(map(_column_fields, parts, distances)), np.float64)
    moments = Moments(count, *by_column.T.copy())
    with np.errstate(all="ignore"):  # the caller looks for what is not finite
        paired = all_products(distances, moments.offset)
        residuals = _residuals(distances, moments.offset, paired)
    return moments._replace(names=tuple(columns), products=paired, residuals=residuals)


def moments_of(values: Values) -> Moments:
    """Return the moments of one batch."""
    if isinstance(values, dict):
        rows = len(next(iter(values.values())))
        step = NAMED_VALUES // len(values)
        firsts = range(0, rows, step)
        parts = (_named_moments(values, slice(first, first + step)) for first in firsts)
        with np.errstate(all="ignore"):
            return functools.reduce(Moments.merge, parts)
    if values.ndim == 1:
        return Moments(len(values), *_column_fields(values))
    by_column = np.array(list(map(_column_fields, values.T)), np.float64)
    return Moments(len(values), *by_column.T)
