from typing import Self

from typing_extensions import disjoint_base

from fastdeck._core.plan import Sampler
from fastdeck.holdings.diagram import Diagram
from fastdeck.holdings.matcher import Matcher

@disjoint_base
class ShuffledCandidates(Sampler):
    def __new__(cls, unseen: bytes, cards: int) -> Self: ...

@disjoint_base
class CountedCandidates(Sampler):
    def __new__(cls, diagram: Diagram, first: int, size: int, cards: int) -> Self: ...

@disjoint_base
class FittingCandidates(Sampler):
    run: int
    tries: float
    def __new__(cls, candidates: Sampler, matchers: tuple[Matcher, ...]) -> Self: ...
    def needed(self, fitting: int, most: int, unseen: int) -> int | None: ...
