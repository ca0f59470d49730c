from typing import Self, final

import numpy as np
from numpy.typing import NDArray

from fastdeck._core.key import Key
from fastdeck._support.broadcasting import FlatRows

FAULTS: tuple[str, ...]
STREAM_WORLDS: int
SEAT_LIMIT: int
TABLE_BYTES: int

@final
class HiddenRows:
    def __new__(
        cls,
        unseen: FlatRows,
        sizes: FlatRows,
        voids: FlatRows | None,
        allowed: FlatRows | None,
        has_rows: bool,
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
        part_size: int,
        stopped: list[bool],
    ) -> tuple[int, int]: ...
