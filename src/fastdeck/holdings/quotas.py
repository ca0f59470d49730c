"""What the unknown places of a seat must get, once its known cards are allowed for."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from fastdeck.cards.names import UNKNOWN
from fastdeck.cards.tallies import HCP
from fastdeck.holdings.conditions import SeatHolding
from fastdeck.holdings.shapes import SHAPE_CODES, all_shapes, shape_codes

_EVERY_SHAPE = b"\1" * SHAPE_CODES
_ONLY_NO_CARDS = b"\1".ljust(SHAPE_CODES, b"\0")


class Quota(NamedTuple):
    """What some unknown places must get: one seat's, or all those without a condition."""

    size: int
    least: int = 0  # points
    most: int = 40
    any_shape: bool = True
    shape_fits: bytes = _EVERY_SHAPE  # by the code of a shape


NO_QUOTA = Quota(size=0, least=0, most=0, any_shape=False, shape_fits=_ONLY_NO_CARDS)


def points_and_lengths(cards: Iterable[int]) -> list[int]:
    """Return the points of the known cards, and then their lengths, spades first."""
    codes = [card for card in cards if card != UNKNOWN]
    suits = [3 - card % 4 for card in codes]
    return [int(HCP[codes].sum()), *map(suits.count, range(4))]


def quota_of(hand: bytes, holding: SeatHolding) -> Quota:
    """Return what a hand's unknown places must get for it to meet a plain holding."""
    known_points, *known_lengths = points_and_lengths(hand)
    size = hand.count(UNKNOWN)
    missing = np.array(holding.shapes, np.int64).reshape(-1, 4) - known_lengths
    missing = missing[(missing >= 0).all(axis=1)]
    fits = np.zeros(SHAPE_CODES, np.uint8)
    fits[shape_codes(missing)] = 1
    least, most = holding.points
    return Quota(
        size=size,
        least=max(least - known_points, 0),
        most=most - known_points,
        any_shape=len(missing) == len(all_shapes(size)),
        shape_fits=fits.tobytes(),
    )
