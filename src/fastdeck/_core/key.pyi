from numpy.random import SeedSequence
from typing_extensions import disjoint_base

@disjoint_base
class Key:
    def __init__(self, seed: int | SeedSequence) -> None: ...
    seed: SeedSequence
    @property
    def words(self) -> tuple[int, ...]: ...
    def of_ranged_row(self, number: int) -> Key: ...
