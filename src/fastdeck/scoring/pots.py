"""How a pot is settled. The kernels follow this in _core/simd/pots.h.

A pot has an equal part for each ranking in which some contender has a hand, and each part is
shared equally by the contenders with the best one. What a seat gets is its *outcome*:

    high + (seats + 1) * low

`high` is how many share the first ranking's part, or 0 if the seat is not among them. `low` is 0
if there is no second part; otherwise it is 1, plus the same count for that part. Outcomes are
counted in whole numbers, and become fractions only here.

Stakes make a pot for each different stake of a seat that has not folded. It takes what every seat
put in between the stake below and this one, and its contenders are the seats that put in this much
and have not folded. The last pot also takes whatever folded seats put in above it.
"""

import functools
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastdeck._support.checks import plain_array
from fastdeck.cards.arrays import first_where
from fastdeck.errors import InputError, InputTypeError


class NoStakesError(InputError, AttributeError):  # so that hasattr and debuggers work
    def __init__(self, message: str = "winnings need stakes=, which is what each seat put in"):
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


def _typed(values: ArrayLike, name: str) -> NDArray[Any]:
    """A frame with nullable or mixed columns gives an array of objects."""
    array = plain_array(values, name)
    return plain_array(array.tolist(), name) if array.dtype == object else array


def _by_seat(array: NDArray[Any], name: str, seats: int) -> NDArray[Any]:
    if array.shape[-1:] != (seats,):
        raise InputError(f"{name} needs a value for each of {seats} seats, not shape {array.shape}")
    return array


def read_folded(folded: ArrayLike | None, seats: int) -> NDArray[np.bool_]:
    if folded is None:
        return np.zeros(seats, bool)
    array = _typed(folded, "folded")
    if array.dtype != np.bool_:  # 0 and 1 could also be seat numbers
        raise InputTypeError(f"folded must be True or False for each seat, not {array.dtype}")
    nobody = np.asarray(_by_seat(array, "folded", seats).all(axis=-1, keepdims=True))
    if nobody.any():
        raise InputError(f"every seat has folded{first_where(nobody)[1]}")
    return array


def read_stakes(stakes: ArrayLike, seats: int) -> NDArray[np.float64]:
    array = _typed(stakes, "stakes")
    if array.dtype.kind not in "iuf":
        raise InputTypeError(f"stakes must be numbers, not {array.dtype}")
    wrong = ~((_by_seat(array, "stakes", seats) >= 0) & (array <= np.float64(1e300)))
    if wrong.any():
        index, where = first_where(wrong)
        raise InputError(f"a stake must be finite and at least 0, not {array[index]}{where}")
    return array.astype(np.float64)
