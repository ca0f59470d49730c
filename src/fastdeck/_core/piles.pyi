import numpy as np
from numpy.typing import NDArray

from fastdeck._core.key import Key

def shuffle_piles(
    key: Key,
    k: NDArray[np.uint32] | None,
    start: int,
    numbers: NDArray[np.uint64] | None,
    cards: NDArray[np.uint8],
    out: NDArray[np.uint8],
) -> None: ...
def shuffle_in_place(key: Key, pile: NDArray[np.uint8], number: int, k: int | None) -> None: ...
