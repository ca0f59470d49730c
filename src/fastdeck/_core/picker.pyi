from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

class Picker:
    def __init__(
        self,
        ranges: Sequence[Sequence[tuple[int, int, int]]],
        tracked: Sequence[int] = (),
        ways: NDArray[np.uint32] | None = None,
        scales: Sequence[int] = (),
    ) -> None: ...
    def successes(self, size: int, deals: int) -> int: ...
