from collections.abc import Sequence
from typing import TypeAlias, final

_Words: TypeAlias = dict[str, bytes]

ANY_SIZE: int
UNREAD: int

@final
class Lookup:
    def __new__(
        cls, known: _Words, gaps: str, wanted: Sequence[int] = ..., names: _Words | None = ...
    ) -> Lookup: ...
    def read(self, line: str) -> bytes: ...
