import numpy as np
from numpy.typing import NDArray

from fastdeck._core.plan import Plan

class Scorer:
    def __init__(
        self,
        seats: int,
        hole: int,
        board: int,
        omaha: bool,
        short_deck: bool,
        tables: tuple[NDArray[np.uint16], ...],
    ) -> None: ...
    def score(
        self, hands: NDArray[np.uint8], board: NDArray[np.uint8], scores: NDArray[np.uint16]
    ) -> bool: ...
    def play(self, plan: Plan, start: int, count: int) -> list[list[int]]: ...

def split_pots(
    scores: NDArray[np.uint16],
    winners: NDArray[np.uint8] | None,
    shares: NDArray[np.float64] | None,
) -> None: ...
