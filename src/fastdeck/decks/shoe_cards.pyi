from typing import Self

import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

from fastdeck._core.key import Key

@disjoint_base
class ShoeCards:
    def __new__(
        cls,
        key: Key,
        deck: bytes,
        cards: NDArray[np.uint8],
        dealt: NDArray[np.uint16],
        reshuffles: NDArray[np.uint64],
        kept_out: NDArray[np.uint16],
        shifts: NDArray[np.uint64] | None,
        is_seeded: bool,
    ) -> Self: ...
    @property
    def is_seeded(self) -> bool: ...
    def part_ways(self) -> None: ...
    def fill(self, first: int, stop: int) -> None: ...
    def reshuffle(self, tables: NDArray[np.intp], in_play: NDArray[np.int64] | None) -> int: ...
    def draw(self, counts: NDArray[np.int64], out: NDArray[np.uint8]) -> int: ...
    def snapshot(self) -> tuple[bytes, bytes, bytes, bytes, NDArray[np.uint64] | None]: ...
