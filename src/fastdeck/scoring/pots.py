"""How a pot is settled. The kernels follow this in _core/simd/pots.h.

A pot has an equal part for each ranking in which some contender has a hand, and each part is
shared equally by the contenders with the best one. What a seat gets is its *outcome*:

    high + (seats + 1) * low

`high` is how many share the first ranking's part, or 0 if the seat is not among them. `low` is 0
if there is no second part; otherwise it is 1, plus the same count for that part. Outcomes are
counted in whole numbers, and become fractions only here.

Stakes make a pot for each different stake of a seat that has not folded. It takes what every seat
put in between the stake below and this one, and its contenders are the seats that put in this much
and have not folded. The last pot also takes whatever folded seats put in above it. Money that
belongs to no seat, such as antes, joins the first pot, which is the main one.
"""

import functools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastdeck.errors import InputError


class NoStakesError(InputError, AttributeError):  # so that hasattr and debuggers work
    def __init__(self, message: str = "winnings need stakes=, what each seat put in, or pot="):
        super().__init__(message)


class Payouts(NamedTuple):
    """Indexed by outcome."""

    share: NDArray[np.float64]  # of the whole pot
    win: NDArray[np.float64]  # 1 for all of the pot
    tie: NDArray[np.float64]  # 1 for some of it
    low: NDArray[np.float64]  # what the second ranking gives of the share


@functools.cache
def payouts(seats: int, rankings: int) -> Payouts:
    low, high = np.divmod(np.arange((seats + 1) * (seats + 2 if rankings > 1 else 1)), seats + 1)
    parts = 1 + (low > 0)
    low_share = (low > 1) / (parts * np.maximum(low - 1, 1))
    share = (high > 0) / (parts * np.maximum(high, 1)) + low_share
    return Payouts(share, 1.0 * (share == 1), 1.0 * ((share > 0) & (share < 1)), low_share)
