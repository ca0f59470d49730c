import numpy as np
from numpy.typing import NDArray

def copy_cards(cards: NDArray[np.uint8], out: NDArray[np.uint8]) -> None: ...
def keep_rows(
    cards: NDArray[np.uint8], kept: NDArray[np.uint8], out: NDArray[np.uint8]
) -> bool: ...
