from typing import Self

import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

from fastdeck._core.key import Key

FAULTS: tuple[str, ...]
STREAM_WORLDS: int
SEAT_LIMIT: int
TABLE_BYTES: int

@disjoint_base
class Positions:
    def __new__(
        cls,
        unseen: NDArray[np.uint8],
        sizes: NDArray[np.int64],
        voids: NDArray[np.bool_] | None,
        allowed: NDArray[np.bool_] | None,
    ) -> Self: ...
    @property
    def width(self) -> int: ...
    @property
    def total_limbs(self) -> float: ...
    @property
    def most_limbs(self) -> float: ...
    def measure(self, first: int, stop: int) -> tuple[int, int]: ...
    def deal(
        self,
        key: Key,
        start: int,
        out: NDArray[np.uint8],
        first: int,
        stop: int,
        part: int,
        stopped: list[bool],
    ) -> tuple[int, int]: ...
