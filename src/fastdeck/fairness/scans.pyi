import numpy as np
from numpy.typing import NDArray

def count_marks(
    words: NDArray[np.uint16], blocks: NDArray[np.uint8], totals: NDArray[np.int64]
) -> None: ...
def keeps_an_order(
    rows: NDArray[np.uint8], apart: int, count: int, rises: NDArray[np.uint64]
) -> list[int]: ...
