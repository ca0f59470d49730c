from typing import TypeAlias, final

_Words: TypeAlias = dict[str, bytes]

@final
class Lookup:
    def __new__(
        cls, known: _Words, gaps: str, wanted: bytes = ..., names: _Words | None = ...
    ) -> Lookup: ...
    def read(self, line: str) -> bytes: ...
