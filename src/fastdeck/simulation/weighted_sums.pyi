import numpy as np
from numpy.typing import NDArray

UNIT_BITS: int

def weighted_sums(
    values: NDArray[np.bool_ | np.integer | np.floating], ways: NDArray[np.uint64]
) -> tuple[int, int]: ...
