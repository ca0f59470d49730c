from typing import Any

import numpy as np
from numpy.typing import NDArray

def count_whole(values: NDArray[Any], counts: NDArray[np.int64]) -> int: ...
