"""A statistic's sums over distinct deals, which stand where `Moments` would."""

from __future__ import annotations

import math
import operator
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from fastdeck._support.tasks import check_stopped
from fastdeck.distinct.ways import LIMB_BITS, Ways
from fastdeck.simulation.column_sums import whole_sums
from fastdeck.simulation.moments import SUMMED_EXACTLY, Floats, check_alike
from fastdeck.simulation.statistic import Name, Numbers, Values, columns_of, layout_of
from fastdeck.simulation.weighted_sums import UNIT_BITS, weighted_sums


class ExactSums(NamedTuple):
    """The sums of a statistic over some deals, with no rounding.

    Pickles hold the fields by position.
    """

    n: int
    sums: tuple[int, ...]  # for each column, in units of 2 ** -UNIT_BITS
    whole: tuple[bool, ...]  # whether the column has had only whole numbers
    shape: tuple[int, ...] = ()  # of one row of the statistic
    names: tuple[Name, ...] = ()
    squares: tuple[int, ...] = ()  # in the square of that unit; earlier releases kept none

    def fractions(self) -> list[Fraction]:
        """Return the mean of each column, with no rounding."""
        return [Fraction(total, self.n << UNIT_BITS) for total in self.sums]

    @property
    def mean(self) -> Floats:
        """The mean of each column, or NaN with no deals."""
        return np.array(self.fractions() if self.n else np.nan, np.float64).reshape(self.shape)

    @property
    def stderr(self) -> Floats:
        """Zero for each mean, or NaN with no deals."""
        return np.full(self.shape, 0.0 if self.n else np.nan)

    @property
    def std(self) -> Floats:
        """The standard deviation of each column, or NaN with no deals."""
        pairs = zip(self.sums, self.squares, strict=True)
        roots = [math.isqrt(self.n * squares - total * total) for total, squares in pairs]
        spreads = [root / (self.n << UNIT_BITS) for root in roots]
        return np.array(spreads if self.n else np.nan).reshape(self.shape)

    def select(self, names: Sequence[Name]) -> ExactSums:
        """Return the sums of these named columns, in this order."""
        order = [self.names.index(name) for name in names]
        sums = tuple(self.sums[column] for column in order)
        whole = tuple(self.whole[column] for column in order)
        squares = tuple(self.squares[column] for column in order) if self.squares else ()
        return ExactSums(self.n, sums, whole, (len(order),), tuple(names), squares)

    def unnamed(self) -> ExactSums:
        """Return the one named column as if the statistic had given it alone."""
        return self._replace(shape=(), names=())

    def merge(self, other: ExactSums) -> ExactSums:
        """Return the sums of the deals of both."""
        if not self.n or not other.n:
            return self if self.n else other
        check_alike(self.names, self.shape, other.names, other.shape)
        if self.names:
            other = other.select(self.names)
        return self._replace(
            n=self.n + other.n,
            sums=tuple(map(operator.add, self.sums, other.sums)),
            whole=tuple(map(operator.and_, self.whole, other.whole)),
            squares=tuple(map(operator.add, self.squares, other.squares)),
        )


NO_SUMS = ExactSums(0, (), ())


def _joined(limb_sums: Iterable[int]) -> int:
    """Return the number that the sums for each limb stand for. The lowest comes first."""
    return sum(int(total) << (LIMB_BITS * limb) for limb, total in enumerate(limb_sums))


def _column_sums(values: Numbers, ways: Ways) -> tuple[int, int]:
    """Return one column's sum and its sum of squares, in the units of `ExactSums`."""
    check_stopped()
    if values.dtype == np.bool_:
        values = values.view(np.uint8)
    if values.dtype in SUMMED_EXACTLY and values.flags.aligned and ways.are_all_one:
        total, squares, _ = whole_sums(values, 0)
        return total << UNIT_BITS, squares << (2 * UNIT_BITS)
    if values.dtype != np.uint8:
        values = np.require(values, f"{values.dtype.kind}8", ["A"])
    if ways.are_all_one:
        return weighted_sums(values, np.broadcast_to(np.uint64(1), len(values)))
    by_limb = [weighted_sums(values, limb) for limb in ways.limbs.T]
    limb_totals, limb_squares = zip(*by_limb, strict=True)
    return _joined(limb_totals), _joined(limb_squares)


def _is_whole(column: Numbers) -> bool:
    return column.dtype.kind != "f" or bool((column == np.floor(column)).all())


def total_ways(ways: Ways) -> int:
    """Return how many deals of the physical cards some distinct deals stand for."""
    if ways.are_all_one:
        return len(ways.limbs)
    # A single limb's sum is below 2^63, and each of several is below 2^32 in every row.
    return _joined(ways.limbs.sum(axis=0))


def exact_sums_of(values: Values, ways: Ways) -> ExactSums:
    """Return the sums of one batch of finite values."""
    columns = columns_of(values)
    shape, names = layout_of(values)
    by_column = [_column_sums(column, ways) for column in columns]
    sums, squares = zip(*by_column, strict=True)
    whole = tuple(map(_is_whole, columns))
    return ExactSums(total_ways(ways), sums, whole, shape, names, squares)
