from numpy.random import SeedSequence
from typing_extensions import disjoint_base

@disjoint_base
class Key:
    def __init__(self, seed: int | SeedSequence) -> None: ...
    @property
    def seed(self) -> SeedSequence: ...
    @property
    def words(self) -> tuple[int, ...]: ...
