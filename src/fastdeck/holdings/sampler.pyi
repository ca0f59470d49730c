from collections.abc import Sequence
from typing import Self

from typing_extensions import disjoint_base

from fastdeck._core.plan import Sampler
from fastdeck.holdings.quotas import Quota
from fastdeck.holdings.tables import HoldingTables

@disjoint_base
class TryingSampler(Sampler):
    def __new__(cls, quotas: tuple[Quota, ...], unseen: bytes) -> Self: ...
    def successes(self, deals: int) -> int: ...

@disjoint_base
class CountingSampler(Sampler):
    def __new__(cls, tables: HoldingTables, seats: Sequence[int], unseen: bytes) -> Self: ...
