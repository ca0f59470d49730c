from collections.abc import Callable
from typing import Self

from typing_extensions import disjoint_base

from fastdeck.holdings.quotas import Quota

@disjoint_base
class HoldingTables:
    def __new__(
        cls, quotas: tuple[Quota, ...], unseen: bytes, advance: Callable[[int], object]
    ) -> Self: ...
    @property
    def deals(self) -> int: ...
