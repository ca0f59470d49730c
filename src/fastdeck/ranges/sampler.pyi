from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

from fastdeck._core.plan import Sampler

@disjoint_base
class RangeSampler(Sampler):
    def __new__(
        cls,
        ranges: Sequence[tuple[bytes, bytes]],
        hand_size: int,
        unseen: bytes,
        tracked: Sequence[int] = (),
        ways: NDArray[np.uint32] | None = None,
        scales: Sequence[int] = (),
    ) -> Self: ...
    @property
    def guided(self) -> bool: ...
    @property
    def sizes(self) -> list[int]: ...
    def live_hands(self) -> tuple[tuple[tuple[int, int, int], ...], ...]: ...
    def successes(self, size: int, deals: int) -> int: ...
