from typing import Any

import numpy as np
from numpy.typing import NDArray

UNIT_BITS: int

def weighted_sum(values: NDArray[Any], ways: NDArray[np.uint64]) -> int: ...
