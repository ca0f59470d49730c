from typing import Any

import numpy as np
from numpy.typing import NDArray

UNIT_BITS: int

def weighted_sums(values: NDArray[Any], ways: NDArray[np.uint64]) -> tuple[int, int]: ...
