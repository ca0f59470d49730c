"""What the unknown places of a seat must get, once its known cards are allowed for."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from fastdeck.cards.names import UNKNOWN
from fastdeck.cards.tallies import HCP
from fastdeck.holdings.conditions import SeatHolding
from fastdeck.holdings.shapes import all_shapes

SHIFTS = np.array([12, 8, 4, 0])  # of each suit's length, spades first
_EVERY_SHAPE = b"\1" * (1 << 16)


class Quota(NamedTuple):
    """What some unknown places must get: one seat's, or all those without a condition."""

    size: int
    least: int = 0  # points
    most: int = 40
    any_shape: bool = True
    shape_fits: bytes = _EVERY_SHAPE  # by suit lengths, four bits each


NO_QUOTA = Quota(0, 0, 0, False, b"\1".ljust(1 << 16, b"\0"))


def points_and_lengths(cards: Iterable[int]) -> list[int]:
    """Their points, and then their lengths, spades first."""
    codes = [card for card in cards if card != UNKNOWN]
    suits = [3 - card % 4 for card in codes]
    return [int(HCP[codes].sum()), *map(suits.count, range(4))]


def quota_of(hand: bytes, holding: SeatHolding) -> Quota:
    (points, *lengths), size = points_and_lengths(hand), hand.count(UNKNOWN)
    missing = np.array(holding.shapes, np.int64).reshape(-1, 4) - lengths
    missing = missing[(missing >= 0).all(axis=1)]
    fits = np.zeros(1 << 16, np.uint8)
    fits[(missing << SHIFTS).sum(axis=1)] = 1
    least, most = holding.points
    any_shape = len(missing) == len(all_shapes(size))
    return Quota(size, max(least - points, 0), most - points, any_shape, fits.tobytes())
