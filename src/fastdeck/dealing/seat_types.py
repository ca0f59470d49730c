"""The forms that a seat may be given in. Dealing imports these only to check its types."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from fastdeck.cards.arrays import CardsLike
from fastdeck.holdings.holding import Holding
from fastdeck.ranges.range import Range

Seat: TypeAlias = CardsLike | Range | Holding | None
Seats: TypeAlias = Mapping[Any, Seat] | Sequence[Seat] | None
