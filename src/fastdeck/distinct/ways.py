"""How many deals of the physical cards each distinct deal stands for."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

LIMB_BITS = 32


class Ways(NamedTuple):
    """The ways of a run of distinct deals. Pickles hold the fields by position.

    `limbs` has a row for each deal, as `Walk` writes it. With no columns, every way is 1.
    """

    limbs: NDArray[np.uint64]
    are_large: bool  # whether all the deals' ways add up to more than an int64 holds

    @property
    def are_all_one(self) -> bool:
        """Whether each deal stands for itself alone, so that no limbs are kept."""
        return not self.limbs.shape[1]

    def take(self, rows: Any) -> "Ways":
        """Return the ways of the deals that a NumPy index chooses."""
        return Ways(np.atleast_2d(self.limbs[rows]), self.are_large)

    def numbers(self) -> NDArray[np.int64]:
        """Return the ways as int64, or as Python's integers if they are large."""
        kind = object if self.are_large else np.int64
        if not self.limbs.shape[1]:
            return np.ones(len(self.limbs), kind)
        total: NDArray[np.int64] = self.limbs[:, -1].astype(kind)
        for limb in self.limbs.T[-2::-1]:
            total = (total << LIMB_BITS) | limb.astype(kind)
        return total


def limbs_for(most: int) -> int:
    """Return how many limbs hold a number of ways. One holds an int64, and several 32 bits each."""
    bits = most.bit_length()
    return 1 if bits < 64 else bits // LIMB_BITS + 1


def limbs_of(numbers: NDArray[np.int64], count: int) -> NDArray[np.uint64]:
    """Cut each number, which may be one of Python's integers, into `count` limbs."""
    if count == 1:
        return numbers.astype(np.uint64)[:, None]
    large = numbers.astype(object)
    mask = (1 << LIMB_BITS) - 1
    parts = [(large >> (LIMB_BITS * limb)) & mask for limb in range(count)]
    return np.column_stack(parts).astype(np.uint64)
