from typing import Self, final

import numpy as np
from numpy.typing import NDArray

from fastdeck._core.scorer import Scorer

@final
class WildTable:
    def __new__(cls, plain: Scorer, wild: bytes, size: int) -> Self: ...

@final
class WildScorer:
    def __new__(cls, table: WildTable, seats: int, hole: int) -> Self: ...
    def score(self, hands: NDArray[np.uint8], scores: NDArray[np.uint16]) -> bool: ...
    def value(
        self, hands: NDArray[np.uint8], board: NDArray[np.uint8], values: NDArray[np.uint16]
    ) -> bool: ...
    def look_up(
        self, values: NDArray[np.uint16], ranking: int, scores: NDArray[np.uint16]
    ) -> None: ...
