from collections.abc import Sequence
from typing import Self, final

import numpy as np
from numpy.typing import NDArray

SPARE: int

@final
class Walk:
    def __new__(
        cls,
        codes: bytes,
        copies: Sequence[int],
        groups: Sequence[Sequence[int]],
        row: bytes,
        first: bytes,
        limbs: int,
    ) -> Self: ...
    def fill(self, cards: NDArray[np.uint8], ways: NDArray[np.uint64]) -> None: ...
