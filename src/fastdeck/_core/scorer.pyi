from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

from fastdeck._core.key import Key
from fastdeck._core.plan import Plan

GROUP: int

@disjoint_base
class Scorer:
    def __new__(
        cls,
        seats: int,
        hole: int,
        board: int,
        own: int,
        lowest_card: int,
        flushes_only: bool,
        rankings: Sequence[tuple[int, tuple[NDArray[np.uint16], ...]]],
        table: NDArray[np.uint64] | None = None,
    ) -> Self: ...
    def score(self, hands: NDArray[np.uint8], scores: NDArray[np.uint16]) -> bool: ...
    def value(
        self, hands: NDArray[np.uint8], board: NDArray[np.uint8], values: NDArray[np.uint16]
    ) -> bool: ...
    @property
    def values_shape(self) -> tuple[int, int, int]: ...
    def play(
        self, plan: Plan, key: Key, start: int, count: int, contenders: tuple[int, ...] = ()
    ) -> NDArray[np.float64]: ...

def score_table(scorer: Scorer) -> NDArray[np.uint64]: ...
def look_up(
    scorer: Scorer | None, values: NDArray[np.uint16], ranking: int, scores: NDArray[np.uint16]
) -> None: ...
