"""A running mean and variance that stay accurate over billions of rows."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastdeck.errors import InputError
from fastdeck.montecarlo.byte_sums import byte_sums

Floats = NDArray[np.float64]


class Moments(NamedTuple):
    """Each array has the shape of one row of the statistic."""

    n: int
    origin: Floats  # some row's value; sums are taken from here, so that they stay small
    offset: Floats  # the mean, less `origin`
    squares: Floats  # the sum of squared distances from the mean
    usual: Floats  # the value that most rows have, if there is one
    usual_rows: Floats  # at least this many have it

    @property
    def mean(self) -> Floats:
        return self.origin + self.offset if self.n else self.origin * np.nan

    @property
    def stderr(self) -> Floats:
        return np.sqrt(self.squares / self.n / (self.n - 1)) if self.n > 1 else self.origin * np.nan

    def merge(self, other: "Moments") -> "Moments":
        if not self.n or not other.n:
            return self if self.n else other
        if self.origin.shape != other.origin.shape:
            raise InputError(
                f"the statistic gave rows of shape {self.origin.shape}, then {other.origin.shape}"
            )
        n = self.n + other.n
        gap = (other.origin - self.origin) + (other.offset - self.offset)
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
        )


NO_ROWS = Moments(0, *np.zeros(5))


def _column(values: NDArray[Any]) -> tuple[float, ...]:
    n, first_few = len(values), sorted(values[:9].tolist())
    usual = first_few[len(first_few) // 2]  # a value that nearly all rows have is their median
    if values.dtype in (np.bool_, np.uint8):
        total, squares, matches = byte_sums(values.view(np.uint8), usual)
        return usual, (total - n * usual) / n, (n * squares - total * total) / n, usual, matches
    # Only NumPy's own pairwise sums: a BLAS dot product rounds differently on each processor.
    distances = np.subtract(values, float(usual), dtype=np.float64, casting="unsafe")
    matches, offset = int(np.count_nonzero(distances == 0)), distances.sum() / n
    distances -= offset
    distances *= distances
    return usual, offset, distances.sum(), usual, matches


def moments_of(values: NDArray[Any]) -> Moments:
    """For one batch: 1 to 65,536 rows, of shape (rows,) or (rows, k)."""
    with np.errstate(invalid="ignore", over="ignore"):  # the caller looks for these
        columns = _column(values) if values.ndim == 1 else list(map(_column, values.T))
    return Moments(len(values), *np.array(columns, np.float64).T)
