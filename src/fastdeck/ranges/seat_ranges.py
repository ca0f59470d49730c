"""Ranges as a condition on seats; see fastdeck/conditions.py."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import numpy as np

from fastdeck._core.plan import PILOT_DEALS
from fastdeck.conditions import (
    HandFilter,
    KnownSeats,
    ListedHands,
    SeatConditions,
    StoredConditions,
)
from fastdeck.errors import InputError
from fastdeck.ranges.combos import all_combos, as_set
from fastdeck.ranges.range import Range, hand_size_of, millionths_of
from fastdeck.ranges.sampler_choice import range_sampler

if TYPE_CHECKING:
    from fractions import Fraction

BySeat: TypeAlias = tuple[tuple[int, Range], ...]  # plain pairs, as pickles hold them


def _live_hands(seat: int, hands: Range, unseen: bytes) -> ListedHands:
    """List the hands of a range that the unseen cards can make, with weights in lowest terms."""
    combos = all_combos(hand_size_of(hands))
    weights = millionths_of(hands)
    is_live = (weights > 0) & ((combos.sets & ~as_set(unseen)) == 0)
    live_weights = weights[is_live]
    return ListedHands(seat, combos.cards[is_live], live_weights // np.gcd.reduce(live_weights))


class RangeSampling:
    """How some seats get hands from their ranges."""

    def __init__(self, by_seat: BySeat, seats: KnownSeats, unseen: bytes) -> None:
        self._by_seat = by_seat
        self._unseen = unseen
        self.sampler = range_sampler(by_seat, unseen)
        self.columns: list[int] = []
        for seat, _ in by_seat:
            self.columns += seats.hand_columns(seat)

    def check_sampled(self) -> None:
        """Do nothing, since ranges that cannot be dealt have been refused already."""

    def nominal_cost(self) -> float:
        """Return the cost of an attempt, times the attempts that a deal takes."""
        sampler = self.sampler
        if sampler.guided:
            attempt = sum(20 + 2 * hands for hands in sampler.sizes)
        else:
            attempt = 4 * len(sampler.sizes)
        successes = sampler.successes(len(self._unseen), PILOT_DEALS)
        return attempt * PILOT_DEALS / max(successes, 1)

    def probability(self) -> Fraction:
        """Return the share of all the hands that are in the one range."""
        from fractions import Fraction  # slow to import

        (seat, hands), *others = self._by_seat
        if others or hands.weights.min() < 1:
            raise InputError(
                "probability counts the hands of one range without weights: deal those seats at "
                "random, and estimate how often they fit with simulate"
            )
        live = _live_hands(seat, hands, self._unseen)
        return Fraction(len(live.cards), math.comb(len(self._unseen), hand_size_of(hands)))


class SeatRanges(NamedTuple):
    """The ranges of some seats."""

    by_seat: BySeat  # rising

    def sampling(self, seats: KnownSeats, unseen: bytes) -> RangeSampling:
        """Set up their dealing, and refuse ranges that cannot be dealt together."""
        return RangeSampling(self.by_seat, seats, unseen)

    def listed_hands(self, unseen: bytes) -> list[ListedHands]:
        """Return each seat's hands that the unseen cards can make."""
        return [_live_hands(seat, hands, unseen) for seat, hands in self.by_seat]

    def hand_filters(self, hand_size: int) -> dict[int, HandFilter]:
        """Return no tests, since every range is listed."""
        return {}

    def describe(self, about: dict[str, object], hand_size: int) -> None:
        """Put each range's text in the place of its seat's cards."""
        texts = about["hands"]
        assert isinstance(texts, list)
        for seat, hands in self.by_seat:
            texts[seat] = str(hands)

    def stored(self) -> StoredConditions:
        """Return the ranges as pickles hold them."""
        return StoredConditions(ranges=self.by_seat)


def ranges_in(conditions: SeatConditions | None) -> dict[int, Range]:
    """Return the range of each seat that has one."""
    return dict(conditions.by_seat) if isinstance(conditions, SeatRanges) else {}
