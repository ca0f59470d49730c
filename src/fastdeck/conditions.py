"""All that dealing knows of a condition on seats. Ranges and holdings each implement this."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastdeck._core.plan import Sampler
from fastdeck.cards.arrays import Cards

if TYPE_CHECKING:
    from fractions import Fraction

HandFilter: TypeAlias = Callable[[Cards], NDArray[np.bool_]]


class ListedHands(NamedTuple):
    """Every hand that one seat may get."""

    seat: int
    cards: Cards  # a row for each hand, in the order in which it is dealt
    weights: NDArray[np.uint32]  # whole numbers, with no common factor


class StoredConditions(NamedTuple):
    """The last two fields of a stored `Known`."""

    ranges: tuple[object, ...] = ()
    holdings: tuple[object, ...] = ()


class KnownSeats(Protocol):
    """What a condition may ask of the table that it belongs to."""

    def hands(self) -> list[bytes]:
        """Return each seat's cards, with UNKNOWN for those that are to be dealt."""

    def hand_columns(self, seat: int) -> range:
        """Return the columns of a row that hold one seat's cards."""

    def seat_names(self) -> list[str]:
        """Return each seat's name, for messages."""


class Sampling(Protocol):
    """How some conditions are met, once the other cards are known."""

    @property
    def sampler(self) -> Sampler | None:
        """What chooses the cards, or None if there are none to choose."""

    @property
    def columns(self) -> list[int]:
        """The columns of a row that get those cards."""

    def check_sampled(self) -> None:
        """Refuse conditions that are too rare to deal, though they can be counted or listed."""

    def nominal_cost(self) -> float:
        """Return what they add to a deal's cost. It is frozen, as frozen_counts.py says."""

    def probability(self) -> Fraction:
        """Return the share of all the deals that meet the conditions."""


class SeatConditions(Protocol):
    """What some seats must hold, beyond their known cards. It is hashable and never changes."""

    def sampling(self, seats: KnownSeats, unseen: bytes) -> Sampling:
        """Set up their dealing, and refuse conditions that no deal meets."""

    def listed_hands(self, unseen: bytes) -> list[ListedHands]:
        """Return the hands of the seats whose conditions list them."""

    def hand_filters(self, hand_size: int) -> dict[int, HandFilter]:
        """Return a test for each of the other seats that have a condition."""

    def describe(self, about: dict[str, object], hand_size: int) -> None:
        """Write the conditions into an exported file's account of its deals."""

    def stored(self) -> StoredConditions:
        """Return the conditions as pickles and checkpoints hold them."""
