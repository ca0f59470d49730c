"""Holdings as a condition on seats; see fastdeck/conditions.py."""

from typing import NamedTuple

from fastdeck.cards.composition import Composition
from fastdeck.cards.names import name_of
from fastdeck.conditions import HandFilter, KnownSeats, ListedHands, Sampling, StoredConditions
from fastdeck.errors import InputError
from fastdeck.holdings.combined_choice import CombinedSampling
from fastdeck.holdings.conditions import SeatHolding
from fastdeck.holdings.holding import Holding, needs_bridge, seat_holding
from fastdeck.holdings.matching import HandTest, kinds_valued
from fastdeck.holdings.sampler_choice import PlainSampling
from fastdeck.holdings.shapes import shape_arguments


def read_holding(
    holding: Holding, seat: int, name: str, hand_size: int, deck: Composition, like_bridge: bool
) -> tuple[bytes, SeatHolding | None]:
    """Return a seat's known cards, and its condition unless every hand meets that."""
    if needs_bridge(holding) and not like_bridge:
        raise InputError(
            "for points, shapes, controls or losers, a Holding needs four seats and one pack, "
            "without jokers or names of its own; Holding.count and Holding.total serve any game"
        )
    try:
        cards, held = seat_holding(holding, seat, hand_size, deck, like_bridge)
        if held is not None:
            _check_valued(held, deck)
    except InputError as error:
        raise InputError(f"the Holding of {name}: {error}") from None
    return cards, held


def _check_valued(held: SeatHolding, deck: Composition) -> None:
    """Refuse a deck that has cards to which the holding gives no value."""
    highest = max(deck.cards)
    valued = kinds_valued(held.whole_condition())
    if highest >= valued:
        raise InputError(f"{name_of(highest, deck.labels)} has no value: values has {valued}")


def _description(held: SeatHolding, hand_size: int) -> dict[str, object]:
    """Return the arguments of a plain Holding, or any other as it would be typed."""
    if held.condition:
        return {"expression": held.text}
    return {"points": list(held.points), **shape_arguments(held.shapes, hand_size)}


class SeatHoldings(NamedTuple):
    """The holdings of some seats, less their known cards."""

    by_seat: tuple[SeatHolding, ...]  # rising

    def sampling(self, seats: KnownSeats, unseen: bytes) -> Sampling:
        """Set up their dealing, and refuse holdings that no deal meets."""
        if all(held.condition is None for held in self.by_seat):
            return PlainSampling(self.by_seat, seats.hands(), seats.seat_names(), unseen)
        return CombinedSampling(self.by_seat, seats.hands(), seats.seat_names(), unseen)

    def listed_hands(self, unseen: bytes) -> list[ListedHands]:
        """Return no lists, since a holding's hands can be too many to keep."""
        return []

    def hand_filters(self, hand_size: int) -> dict[int, HandFilter]:
        """Return the test of each seat's holding."""
        return {held.seat: HandTest(held.whole_condition(), hand_size) for held in self.by_seat}

    def describe(self, about: dict[str, object], hand_size: int) -> None:
        """Add an entry for each seat. A holding's known cards are already among the hands."""
        hands = about["hands"]
        assert isinstance(hands, list)
        described = {held.seat: _description(held, hand_size) for held in self.by_seat}
        about["holdings"] = [described.get(seat) for seat in range(len(hands))]

    def stored(self) -> StoredConditions:
        """Return the holdings as plain tuples."""
        return StoredConditions(holdings=tuple(map(tuple, self.by_seat)))
