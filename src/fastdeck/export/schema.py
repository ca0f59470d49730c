"""What every format needs to know about the deals that it is given."""

from collections.abc import Iterable
from typing import Any, NamedTuple, Protocol, TypeAlias

from fastdeck.cards.arrays import Cards

FORMAT_VERSION = 1


class Batch(Protocol):
    @property
    def cards(self) -> Cards: ...
    @property
    def numbers(self) -> Any: ...


Batches: TypeAlias = Iterable[Batch]


class Schema(NamedTuple):
    columns: list[str]  # one for each card in a row
    names: list[str]  # of each card, by its code
    about: dict[str, Any]  # enough to deal the same cards again; plain values
    bridge_seats: list[str] | None  # their names, if four seats share one pack
