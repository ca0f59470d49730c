from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from fastdeck._core.picker import Picker

class Plan:
    def __init__(
        self,
        key: tuple[int, ...],
        deck: bytes,
        places: Sequence[int],
        pinned: Sequence[int] = (),
        picker: Picker | None = None,
    ) -> None: ...
    def deal(
        self, start: int, out: NDArray[np.uint8], pins: NDArray[np.uint8] | None = None
    ) -> bool: ...
