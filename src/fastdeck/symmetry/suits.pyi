from collections.abc import Sequence
from typing import Self, final

@final
class Suits:
    def __new__(cls, rounds: Sequence[int], ranks: int) -> Self: ...
