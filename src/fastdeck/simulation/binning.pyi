import numpy as np
from numpy.typing import NDArray

def count_whole(
    values: NDArray[np.bool_ | np.integer | np.floating], counts: NDArray[np.int64]
) -> None: ...
def find_bins(
    values: NDArray[np.float64], edges: NDArray[np.float64], out: NDArray[np.int32]
) -> None: ...
