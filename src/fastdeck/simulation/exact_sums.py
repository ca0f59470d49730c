"""A statistic's sums over distinct deals, which stand where `Moments` would."""

import math
import operator
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastdeck._support.tasks import check_stopped
from fastdeck.distinct.ways import LIMB_BITS, Ways
from fastdeck.simulation.column_sums import whole_sums
from fastdeck.simulation.moments import SUMMED_EXACTLY, Floats, check_alike
from fastdeck.simulation.statistic import Name, Values, columns_of, layout_of
from fastdeck.simulation.weighted_sums import UNIT_BITS, weighted_sums


class ExactSums(NamedTuple):
    """Pickles hold the fields by position."""

    n: int
    sums: tuple[int, ...]  # for each column, in units of 2 ** -UNIT_BITS
    whole: tuple[bool, ...]  # whether the column has had only whole numbers
    shape: tuple[int, ...] = ()  # of one row of the statistic
    names: tuple[Name, ...] = ()
    squares: tuple[int, ...] = ()  # in the square of that unit; earlier releases kept none

    def fractions(self) -> list[Fraction]:
        return [Fraction(total, self.n << UNIT_BITS) for total in self.sums]

    @property
    def mean(self) -> Floats:
        return np.array(self.fractions() if self.n else np.nan, np.float64).reshape(self.shape)

    @property
    def stderr(self) -> Floats:
        return np.full(self.shape, 0.0 if self.n else np.nan)

    @property
    def std(self) -> Floats:
        pairs = zip(self.sums, self.squares, strict=True)
        roots = [math.isqrt(self.n * squares - total * total) for total, squares in pairs]
        spreads = [root / (self.n << UNIT_BITS) for root in roots]
        return np.array(spreads if self.n else np.nan).reshape(self.shape)

    def select(self, names: Sequence[Name]) -> "ExactSums":
        order = [self.names.index(name) for name in names]
        sums, whole = tuple(self.sums[k] for k in order), tuple(self.whole[k] for k in order)
        squares = tuple(self.squares[k] for k in order if self.squares)
        return ExactSums(self.n, sums, whole, (len(order),), tuple(names), squares)

    def unnamed(self) -> "ExactSums":
        return self._replace(shape=(), names=())

    def merge(self, other: "ExactSums") -> "ExactSums":
        if not self.n or not other.n:
            return self if self.n else other
        check_alike(self.names, self.shape, other.names, other.shape)
        other = other.select(self.names) if self.names else other
        return self._replace(
            n=self.n + other.n,
            sums=tuple(map(operator.add, self.sums, other.sums)),
            whole=tuple(map(operator.and_, self.whole, other.whole)),
            squares=tuple(map(operator.add, self.squares, other.squares)),
        )


NO_SUMS = ExactSums(0, (), ())


def _column_sums(values: NDArray[Any], ways: Ways) -> tuple[int, int]:
    check_stopped()
    values = values.view(np.uint8) if values.dtype == np.bool_ else values
    if values.dtype in SUMMED_EXACTLY and values.flags.aligned and not ways.limbs.shape[1]:
        total, squares, _ = whole_sums(values, 0)
        return total << UNIT_BITS, squares << 2 * UNIT_BITS
    if values.dtype != np.uint8:
        values = np.require(values, f"{values.dtype.kind}8", ["A"])
    limbs = ways.limbs.T if ways.limbs.shape[1] else [np.broadcast_to(np.uint64(1), len(values))]
    parts = zip(*(weighted_sums(values, limb) for limb in limbs), strict=True)
    total, squares = (sum(n << LIMB_BITS * k for k, n in enumerate(part)) for part in parts)
    return total, squares


def total_ways(ways: Ways) -> int:
    if not ways.limbs.shape[1]:
        return len(ways.limbs)
    # A single limb's sum is below 2^63, and each of several is below 2^32 in every row.
    return sum(int(total) << LIMB_BITS * k for k, total in enumerate(ways.limbs.sum(axis=0)))


def exact_sums_of(values: Values, ways: Ways) -> ExactSums:
    """For one batch of finite values."""
    columns = columns_of(values)
    shape, names = layout_of(values)
    sums, squares = zip(*(_column_sums(column, ways) for column in columns), strict=True)
    whole = tuple(c.dtype.kind != "f" or bool((c == np.floor(c)).all()) for c in columns)
    return ExactSums(total_ways(ways), sums, whole, shape, names, squares)
