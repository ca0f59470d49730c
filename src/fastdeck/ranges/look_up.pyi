import numpy as np
from numpy.typing import NDArray

def look_up_two(
    table: NDArray[np.bool_ | np.int16],
    hands: NDArray[np.uint8],
    out: NDArray[np.bool_ | np.int16],
) -> bool: ...
def look_up_four(
    weights: NDArray[np.uint32], hands: NDArray[np.uint8], out: NDArray[np.bool_]
) -> bool: ...
