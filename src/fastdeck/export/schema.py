"""What every format needs to know about the deals that it is given."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastdeck.cards.arrays import Cards

FORMAT_VERSION = 1


class Batch(Protocol):
    """Some deals to be written, such as `Deals`."""

    @property
    def cards(self) -> Cards:
        """The cards, with a row for each deal."""

    @property
    def numbers(self) -> NDArray[np.uint64]:
        """Each deal's number."""


Batches: TypeAlias = Iterable[Batch]


class Schema(NamedTuple):
    """What a file says about its deals, beside their cards."""

    columns: list[str]  # one for each card in a row
    names: list[str]  # of each card, by its code
    about: Mapping[str, object]  # enough to deal the same cards again; plain values
    bridge_seats: list[str] | None  # their names, if four seats share one pack
