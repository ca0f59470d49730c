from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from fastdeck._core.scorer import Scorer

class Enumeration:
    def __init__(
        self,
        scorer: Scorer,
        row: bytes,
        unseen: int,
        groups: Sequence[tuple[Sequence[int], int, int]],
        pairs: NDArray[np.uint8],
        pair_weights: NDArray[np.float64],
        exchanges: Sequence[Sequence[int]],
        by_class: bool,
        poll: Callable[[], None],
    ) -> None: ...
    def run(self, part: int) -> tuple[float, list[list[float]]]: ...
