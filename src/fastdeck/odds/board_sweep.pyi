import numpy as np
from numpy.typing import NDArray

from fastdeck._core.scorer import Scorer

def sweep_boards(
    scorer: Scorer,
    known: bytes,
    unseen: bytes,
    first: int,
    stop: int,
    exchanges: bytes,
    hands: NDArray[np.uint32],
    against: NDArray[np.uint32],
    by_hand: NDArray[np.uint64],
    by_card: NDArray[np.float64],
    histogram: NDArray[np.int64],
) -> None: ...
