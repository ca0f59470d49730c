"""A statistic's sums over distinct deals, which stand where `Moments` would."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastdeck._support.tasks import check_stopped
from fastdeck.distinct.ways import LIMB_BITS, Ways
from fastdeck.simulation.moments import Floats, check_alike
from fastdeck.simulation.weighted_sums import UNIT_BITS, weighted_sum


class ExactSums(NamedTuple):
    """Pickles hold the fields by position."""

    n: int
    sums: tuple[int, ...]  # for each column, in units of 2 ** -UNIT_BITS
    whole: tuple[bool, ...]  # whether the column has had only whole numbers
    shape: tuple[int, ...] = ()  # of one row of the statistic
    names: tuple[str, ...] = ()

    def fractions(self) -> list[Fraction]:
        return [Fraction(total, self.n << UNIT_BITS) for total in self.sums]

    @property
    def mean(self) -> Floats:
        return np.array(self.fractions() if self.n else np.nan, np.float64).reshape(self.shape)

    @property
    def stderr(self) -> Floats:
        return np.full(self.shape, 0.0 if self.n else np.nan)

    def select(self, names: Sequence[str]) -> "ExactSums":
        order = [self.names.index(name) for name in names]
        sums, whole = tuple(self.sums[k] for k in order), tuple(self.whole[k] for k in order)
        return ExactSums(self.n, sums, whole, (len(order),), tuple(names))

    def unnamed(self) -> "ExactSums":
        return self._replace(shape=(), names=())

    def merge(self, other: "ExactSums") -> "ExactSums":
        if not self.n or not other.n:
            return self if self.n else other
        check_alike(self.names, self.shape, other.names, other.shape)
        other = other.select(self.names) if self.names else other
        sums = tuple(a + b for a, b in zip(self.sums, other.sums, strict=True))
        whole = tuple(a and b for a, b in zip(self.whole, other.whole, strict=True))
        return self._replace(n=self.n + other.n, sums=sums, whole=whole)


NO_SUMS = ExactSums(0, (), ())


def _column_sum(values: NDArray[Any], ways: Ways) -> int:
    check_stopped()
    if values.dtype.kind in "biu" and values.itemsize < 8 and not ways.limbs.shape[1]:
        total = np.count_nonzero(values) if values.dtype == np.bool_ else values.sum(dtype=np.int64)
        return int(total) << UNIT_BITS
    if values.dtype in (np.bool_, np.uint8):
        values = values.view(np.uint8)
    else:
        values = np.require(values, f"{values.dtype.kind}8", ["A"])
    limbs = ways.limbs.T if ways.limbs.shape[1] else [np.broadcast_to(np.uint64(1), len(values))]
    return sum(weighted_sum(values, limb) << LIMB_BITS * k for k, limb in enumerate(limbs))


def total_ways(ways: Ways) -> int:
    if not ways.limbs.shape[1]:
        return len(ways.limbs)
    return _column_sum(np.broadcast_to(np.uint8(1), len(ways.limbs)), ways) >> UNIT_BITS


def exact_sums_of(values: NDArray[Any] | Mapping[str, NDArray[Any]], ways: Ways) -> ExactSums:
    """For one batch of finite values."""
    if isinstance(values, Mapping):
        columns, shape, names = list(values.values()), (len(values),), tuple(values)
    else:
        columns, shape, names = list(np.atleast_2d(values.T)), values.shape[1:], ()
    sums = tuple(_column_sum(column, ways) for column in columns)
    whole = tuple(c.dtype.kind != "f" or bool((c == np.floor(c)).all()) for c in columns)
    return ExactSums(total_ways(ways), sums, whole, shape, names)
