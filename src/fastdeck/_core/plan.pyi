from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

from fastdeck._core.key import Key

PILOT_DEALS: int

@disjoint_base
class Sampler:
    deal_ns: float
    @property
    def cards(self) -> int: ...

@disjoint_base
class Plan:
    def __new__(
        cls,
        deck: bytes,
        places: Sequence[int],
        known: bytes = b"",
        pinned: Sequence[int] = (),
        sampler: Sampler | None = None,
    ) -> Self: ...
    def deal(
        self, key: Key, start: int, out: NDArray[np.uint8], pins: NDArray[np.uint8] | None = None
    ) -> bool: ...
    def rows(self, key: Key, start: int, count: int) -> NDArray[np.uint8]: ...
    def note(self, key: Key, start: int, count: int) -> int: ...
    def row(self, key: Key, number: int) -> NDArray[np.uint8]: ...
    def deal_numbered(
        self, key: Key, numbers: NDArray[np.uint64], out: NDArray[np.uint8], gap: int
    ) -> None: ...
