import numpy as np
from numpy.typing import NDArray

def csv_rows(
    cards: NDArray[np.uint8], numbers: NDArray[np.uint64], cells: tuple[bytes, ...]
) -> bytearray: ...
