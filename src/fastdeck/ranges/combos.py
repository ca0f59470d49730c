"""Every hand of two or four cards, numbered in rising order of highest card, next and so on."""

import functools
import math
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from fastdeck.cards.arrays import Cards
from fastdeck.cards.names import PACK

WHOLE = 1_000_000  # weights are kept in millionths, so that dealing needs no floating point

# By size and card: how many hands of that size lie wholly below the card.
_CHOOSE = np.array([[math.comb(card, size) for card in range(PACK)] for size in range(5)])

_Entry = TypeVar("_Entry", bound=np.generic)


class Combos(NamedTuple):
    """Every hand of one size, in the order of their numbers."""

    cards: Cards  # highest first
    sets: NDArray[np.uint64]  # a bit for each card


@functools.cache
def all_combos(size: int) -> Combos:
    """Return every hand of `size` cards. The arrays are shared, and must not be changed."""
    pack = np.arange(PACK, dtype=np.uint8)
    cards = pack[:, None]
    for size_so_far in range(1, size):
        hands_below = _CHOOSE[size_so_far]
        lower_cards = np.concatenate([cards[:count] for count in hands_below])
        cards = np.column_stack([np.repeat(pack, hands_below), lower_cards])
    sets = (np.uint64(1) << cards.astype(np.uint64)).sum(axis=1)
    return Combos(cards, sets)


def combo_numbers(hands: NDArray[np.integer]) -> NDArray[np.intp]:
    """Number each row of different cards, which may be in any order."""
    return np.asarray(_CHOOSE[np.arange(1, hands.shape[1] + 1), np.sort(hands)].sum(axis=1))


def combo_number(cards: list[int]) -> int:
    """Number one hand, as `combo_numbers` would."""
    return sum(map(math.comb, sorted(cards), range(1, len(cards) + 1)))


def table_of_pairs(values: NDArray[_Entry], otherwise: int) -> NDArray[_Entry]:
    """Lay out a value for each two-card hand by its codes, in either order.

    Every other pair of codes gets `otherwise`.
    """
    table = np.full((256, 256), otherwise, values.dtype)
    higher, lower = all_combos(2).cards.T
    table[higher, lower] = values
    table[lower, higher] = values
    return table


def as_set(cards: bytes) -> np.uint64:
    """Return a bit for each of the cards that belongs to the standard pack."""
    return np.uint64(sum([1 << card for card in set(cards) if card < PACK]))
