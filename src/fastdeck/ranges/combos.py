"""Every hand of two or four cards, numbered in rising order of highest card, next and so on."""

import functools
import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastdeck.cards.arrays import Cards
from fastdeck.cards.names import PACK

WHOLE = 1_000_000  # weights are kept in millionths, so that dealing needs no floating point

_CHOOSE = np.array([[math.comb(card, k) for card in range(PACK)] for k in range(5)])


class Combos(NamedTuple):
    cards: Cards  # highest first
    sets: NDArray[np.uint64]  # a bit for each card


@functools.cache
def all_combos(size: int) -> Combos:
    cards = np.arange(PACK, dtype=np.uint8)[:, None]
    for k in range(1, size):
        below = [cards[: _CHOOSE[k, top]] for top in range(PACK)]
        tops = np.repeat(np.arange(PACK, dtype=np.uint8), _CHOOSE[k])
        cards = np.column_stack([tops, np.concatenate(below)])
    return Combos(cards, (np.uint64(1) << cards.astype(np.uint64)).sum(axis=1))


def combo_numbers(hands: NDArray[Any]) -> NDArray[np.intp]:
    """For rows of different cards, in any order."""
    return np.asarray(_CHOOSE[np.arange(1, hands.shape[1] + 1), np.sort(hands)].sum(axis=1))


def combo_number(cards: list[int]) -> int:
    """Number one hand, as `combo_numbers` would."""
    return sum(map(math.comb, sorted(cards), range(1, len(cards) + 1)))


def table_of_pairs(values: NDArray[Any], otherwise: int) -> NDArray[Any]:
    """Lay out a value for each two-card hand by its codes, in either order. Any other two codes
    get `otherwise`."""
    table = np.full((256, 256), otherwise, values.dtype)
    higher, lower = all_combos(2).cards.T
    table[higher, lower] = values
    table[lower, higher] = values
    return table


def as_set(cards: bytes) -> np.uint64:
    return np.uint64(sum([1 << card for card in set(cards) if card < PACK]))
