from typing import Any

import numpy as np
from numpy.typing import NDArray

def pay(values: NDArray[np.uint16], table: NDArray[Any], out: NDArray[Any]) -> None: ...
