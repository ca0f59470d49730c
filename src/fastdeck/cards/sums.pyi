from typing import Any

import numpy as np
from numpy.typing import NDArray

def add_up(
    cards: NDArray[np.uint8], values: NDArray[Any], limit: int, out: NDArray[Any]
) -> bool: ...
