from collections.abc import Sequence
from typing import Self, final

import numpy as np
from numpy.typing import NDArray

from fastdeck._core.plan import Sampler
from fastdeck._core.scorer import Scorer

@final
class Enumeration:
    def __new__(cls, scorer: Scorer, contenders: tuple[int, ...] = ()) -> Self: ...
    def set_position(
        self, row: bytes, unseen: bytes, ranged: Sequence[int], sampler: Sampler | None
    ) -> None: ...
    def size(self) -> tuple[float, float, int]: ...
    def run(self, part: int, stopped: list[bool]) -> tuple[NDArray[np.float64], float, int]: ...
