from typing import Self, final

import numpy as np
from numpy.typing import NDArray

from fastdeck._core.key import Key
from fastdeck._core.scorer import Scorer

@final
class RowSolver:
    def __new__(
        cls,
        scorer: Scorer,
        deck: bytes,
        hands: NDArray[np.uint8],
        board: NDArray[np.uint8],
        dead: NDArray[np.uint8],
        folded: NDArray[np.uint8],
        stakes: NDArray[np.float64] | None,
        antes: NDArray[np.float64] | None,
    ) -> Self: ...
    def size(
        self, deals: NDArray[np.float64], played: NDArray[np.float64], keys: NDArray[np.uint32]
    ) -> int: ...
    def solve(
        self,
        key: Key,
        numbers: NDArray[np.uint64],
        exact: NDArray[np.uint8],
        trials: NDArray[np.int64],
        keys: NDArray[np.uint32],
        payouts: NDArray[np.float64],
        out: NDArray[np.float64],
        stopped: list[bool],
    ) -> None: ...
