from typing import Self

from typing_extensions import disjoint_base

@disjoint_base
class Cursor:
    position: int
    def __new__(cls, position: int) -> Self: ...
    def take(self, count: int, end: int) -> int | None: ...
    def give_back(self, start: int, stop: int) -> None: ...
