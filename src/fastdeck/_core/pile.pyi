from collections.abc import Callable
from typing import Self

from fastdeck._core.plan import Plan

class Pile:
    def shuffle(self) -> Self: ...
    def __len__(self) -> int: ...
    def _load(
        self,
        plan: Plan | None,
        system_shuffle: Callable[[], bytes] | None,
        order: bytes,
        top: int,
        shuffles: int,
    ) -> None: ...
    def _take(self, count: int, remove: bool) -> bytes | None: ...
    def _snapshot(self) -> tuple[bytes, int, int]: ...
