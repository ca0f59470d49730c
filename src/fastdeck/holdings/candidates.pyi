from typing import Self

import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

from fastdeck._core.plan import Sampler
from fastdeck.holdings.matcher import Matcher

@disjoint_base
class ShuffledCandidates(Sampler):
    def __new__(cls, unseen: bytes, cards: int) -> Self: ...

@disjoint_base
class CountedCandidates(Sampler):
    def __new__(
        cls, diagram: tuple[bytes, int, NDArray[np.uint64]], first: int, size: int, cards: int
    ) -> Self: ...

@disjoint_base
class FittingCandidates(Sampler):
    run: int
    tries: float
    def __new__(cls, candidates: Sampler, matchers: tuple[Matcher, ...]) -> Self: ...
    def needed(self, fitting: int, most: int, unseen: int) -> int | None: ...
