from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

@disjoint_base
class LineWriter:
    def __new__(cls, names: Sequence[str | None], gap: str) -> Self: ...
    def write(self, rows: NDArray[np.uint8]) -> str | None: ...
