import numpy as np
from numpy.typing import NDArray

def count_alike(
    cards: NDArray[np.uint8],
    pairs: NDArray[np.int32],
    by_pair: NDArray[np.int64],
    fours: NDArray[np.int32],
    by_four: NDArray[np.int64],
) -> None: ...
