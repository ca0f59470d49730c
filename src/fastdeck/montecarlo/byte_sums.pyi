import numpy as np
from numpy.typing import NDArray

def byte_sums(values: NDArray[np.uint8], usual: int) -> tuple[int, int, int]: ...
