"""Points and suit lengths of many hands at once."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastdeck._support.checks import plain_array
from fastdeck._support.machine import allocate
from fastdeck._support.tasks import run_rows
from fastdeck.cards.arrays import Cards, CardsLike, as_cards, first_where
from fastdeck.cards.names import PACK, RED_JOKER, UNKNOWN, name_of
from fastdeck.cards.sums import add_up
from fastdeck.errors import InputError, InputTypeError

_LONGEST_HAND = 2**15 - 1

# Milton Work points for each card: 4, 3, 2 and 1 for an ace, king, queen and jack.
HCP = np.maximum(np.arange(PACK) // 4 - 8, 0)
HCP.flags.writeable = False

# Each suit counts in its own 16 bits of one sum.
_SUIT_COUNTERS = np.zeros((256, 4), np.int16)
_SUIT_COUNTERS[np.arange(PACK), np.arange(PACK) % 4] = 1


def _sums(cards: Cards, table: NDArray[Any], limit: int, fault: str) -> NDArray[Any]:
    leading = cards.shape[:-1]
    hands = cards.reshape(math.prod(leading[:1]), math.prod(leading[1:]), cards.shape[-1])
    sums = allocate(hands.shape[:2], table.dtype)

    def fill(first: int, stop: int) -> None:
        if not add_up(hands[first:stop], table, limit, sums[first:stop]):
            index, where = first_where((cards >= limit) & (cards != UNKNOWN))
            raise InputError(f"{name_of(int(cards[index]))}{where} {fault}")

    run_rows(fill, len(hands), 1 + hands[:1].size, 1)
    return sums.reshape(leading)


def tally(cards: CardsLike, values: ArrayLike) -> NDArray[np.int64 | np.float64]:
    """Add up a value for each card, hand by hand.

    Parameters
    ----------
    cards : cards of shape (..., size)
        UNKNOWN counts nothing.
    values : array of numbers
        Indexed by card, like `HCP`.

    Returns
    -------
    ndarray of shape (...)
        ``values[cards]`` summed over the last axis, as int64 or float64.

    Examples
    --------
    >>> int(tally("As Kd 7c", HCP))
    7
    """
    hands = as_cards(cards)
    given = plain_array(values, "values")
    if given.dtype.kind not in "biuf":
        raise InputTypeError("values must be a list or array of numbers, one for each card")
    if given.ndim != 1 or len(given) > 256:
        raise InputError(f"values must have one number for each card, not shape {given.shape}")
    given = given[:UNKNOWN]
    table = np.zeros(256, np.float64 if given.dtype.kind == "f" else np.int64)
    if given.size and table.dtype == np.int64:
        largest = max(int(given.max()), -int(given.min()))
        if largest * max(hands.shape[-1], 1) >= 2**63:
            raise InputError(f"values as large as {largest} could overflow an int64 sum")
    table[: len(given)] = given
    return _sums(hands, table, len(given), f"has no value: values has {len(given)} entries")[()]


def suit_lengths(cards: CardsLike) -> NDArray[np.int16]:
    """Count each hand's cards by suit.

    Parameters
    ----------
    cards : cards of shape (..., size)
        Jokers and UNKNOWN count nothing.

    Returns
    -------
    ndarray of int16, shape (..., 4)
        Clubs, diamonds, hearts and spades.

    Examples
    --------
    >>> suit_lengths("As Ks 7c").tolist()
    [1, 0, 0, 2]
    """
    hands = as_cards(cards)
    if hands.shape[-1] > _LONGEST_HAND:
        raise InputError(f"a hand may have at most {_LONGEST_HAND:,} cards")
    packed = _sums(hands, _SUIT_COUNTERS.view(np.int64).ravel(), RED_JOKER + 1, "has no suit")
    by_suit = packed.reshape(-1, 1).view(np.int16).T.copy()
    # Stored suit by suit, where NumPy reduces over the last axis ten times as fast.
    return np.moveaxis(by_suit.reshape(4, *hands.shape[:-1]), 0, -1)
