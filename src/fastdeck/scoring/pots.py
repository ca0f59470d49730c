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


class NoStakesError(InputError, AttributeError):
    """The error for winnings that are asked of a result without money.

    It is an AttributeError so that hasattr and debuggers work.
    """

    def __init__(self, message: str = "winnings need stakes=, what each seat put in, or pot="):
        super().__init__(message)


class Payouts(NamedTuple):
    """What a seat gets, in arrays that are indexed by its outcome."""

    share: NDArray[np.float64]  # of the whole pot
    win: NDArray[np.float64]  # 1 for all of the pot
    tie: NDArray[np.float64]  # 1 for some of it
    low: NDArray[np.float64]  # what the second ranking gives of the share


@functools.cache
def payouts(seats: int, rankings: int) -> Payouts:
    """Work out what each outcome pays, for a pot that has up to `rankings` parts."""
    high_outcomes = seats + 1
    low_outcomes = seats + 2 if rankings > 1 else 1
    low, high = np.divmod(np.arange(high_outcomes * low_outcomes), high_outcomes)
    parts = np.where(low > 0, 2, 1)

    def share_among(winners: NDArray[np.int_]) -> NDArray[np.float64]:
        return np.where(winners > 0, 1 / (parts * np.maximum(winners, 1)), 0.0)

    low_share = share_among(low - 1)
    share = share_among(high) + low_share
    return Payouts(
        share=share,
        win=(share == 1).astype(np.float64),
        tie=((share > 0) & (share < 1)).astype(np.float64),
        low=low_share,
    )
