"""How a pot is settled. The kernels follow this in _core/simd/pots.h.

A pot has an equal part for each ranking in which some contender has a hand, and each part is
shared equally by the contenders with the best one. What a seat gets is its *outcome*:

    high + (seats + 1) * low

`high` is how many share the first ranking's part, or 0 if the seat is not among them. `low` is 0
if there is no second part; otherwise it is 1, plus the same count for that part. Outcomes are
counted in whole numbers, and become fractions only here.
"""

import functools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Payouts(NamedTuple):
    """Indexed by outcome."""

    share: NDArray[np.float64]  # of the whole pot
    low: NDArray[np.float64]  # what the second ranking gives of that
    win: NDArray[np.float64]  # 1 for all of the pot
    tie: NDArray[np.float64]  # 1 for some of it


@functools.cache
def payouts(seats: int, rankings: int) -> Payouts:
    low, high = np.divmod(np.arange((seats + 1) * (seats + 2 if rankings > 1 else 1)), seats + 1)
    parts = 1 + (low > 0)
    low_share = (low > 1) / (parts * np.maximum(low - 1, 1))
    share = (high > 0) / (parts * np.maximum(high, 1)) + low_share
    return Payouts(share, low_share, 1.0 * (share == 1), 1.0 * ((share > 0) & (share < 1)))
