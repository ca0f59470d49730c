from collections.abc import Callable
from typing import Self

from typing_extensions import disjoint_base

@disjoint_base
class HoldingTables:
    def __new__(
        cls,
        quotas: tuple[tuple[int, int, int, bool, bytes], ...],
        unseen: bytes,
        advance: Callable[[int], object],
    ) -> Self: ...
    @property
    def deals(self) -> int: ...
