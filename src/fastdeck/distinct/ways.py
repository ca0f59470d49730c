"""How many deals of the physical cards each distinct deal stands for."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

LIMB_BITS = 32


class Ways(NamedTuple):
    """`limbs` has a row for each deal, as `Walk` writes it. With no columns, every way is 1."""

    limbs: NDArray[np.uint64]
    are_large: bool  # whether all the deals' ways add up to more than an int64 holds

    def take(self, rows: Any) -> "Ways":
        return Ways(np.atleast_2d(self.limbs[rows]), self.are_large)

    def numbers(self) -> NDArray[Any]:
        """As int64, or as Python's integers if they are large."""
        kind = object if self.are_large else np.int64
        if not self.limbs.shape[1]:
            return np.ones(len(self.limbs), kind)
        total = self.limbs[:, -1].astype(kind)
        for limb in self.limbs.T[-2::-1]:
            total = total << LIMB_BITS | limb.astype(kind)
        return total
