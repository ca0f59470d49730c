from enum import IntEnum
from typing import Self, final

import numpy as np
from numpy.typing import NDArray

class Step(IntEnum):
    ADD_UP = 0
    BETWEEN = 1
    SHAPE = 2
    LOSERS = 3
    TRUE = 4
    NOT = 5
    AND = 6
    OR = 7

@final
class Matcher:
    def __new__(
        cls,
        tables: NDArray[np.uint64],
        steps: NDArray[np.int64],
        shapes: NDArray[np.uint8],
        size: int,
    ) -> Self: ...
    def fill(self, hands: NDArray[np.uint8], out: NDArray[np.uint8]) -> bool: ...
