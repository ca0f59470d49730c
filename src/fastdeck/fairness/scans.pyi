import numpy as np
from numpy.typing import NDArray

def count_marks(
    words: NDArray[np.uint16], blocks: NDArray[np.uint8], totals: NDArray[np.int64]
) -> None: ...
def next_in_order(
    rows: NDArray[np.uint8],
    start: int,
    count: int,
    moves: NDArray[np.uint64],
    steady: NDArray[np.uint64],
) -> int | None: ...
