from typing import Self, final

import numpy as np
from numpy.typing import NDArray

from fastdeck._core.scorer import Scorer

@final
class WildScorer:
    def __new__(cls, plain: Scorer, wild: bytes, size: int) -> Self: ...
    def score(self, hands: NDArray[np.uint8], scores: NDArray[np.uint16]) -> bool: ...
    def value(
        self, hands: NDArray[np.uint8], board: NDArray[np.uint8], values: NDArray[np.uint16]
    ) -> bool: ...
