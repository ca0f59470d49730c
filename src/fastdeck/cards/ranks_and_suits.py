"""Each card's rank and suit, as signed numbers."""

import numpy as np
from numpy.typing import NDArray

from fastdeck._support.machine import allocate
from fastdeck._support.orders import order_of
from fastdeck.cards.arrays import CardsLike, as_cards, first_where
from fastdeck.cards.names import PACK, UNKNOWN, name_of
from fastdeck.cards.own_labels import has_labels
from fastdeck.cards.reader import plain_cards
from fastdeck.errors import InputError

_RANKS, _SUITS = np.divmod(np.arange(PACK, dtype=np.int16), 4)
_ADVICE = "for other cards, index a table from Deck.values, as in deck.values(...)[cards]"
_PADDING_ADVICE = (
    "to leave out unknown cards, pass cards[cards != UNKNOWN]; or add up each row with "
    "tally(cards, deck.values(...)), which counts them as nothing"
)


def _look_up(cards: CardsLike, table: NDArray[np.int16]) -> NDArray[np.int16] | None:
    """Look up one hand or card, for which a table is quicker. A batch or a fault gives None."""
    is_one_code = isinstance(cards, int)
    codes = plain_cards([cards] if is_one_code else cards)
    if not codes or max(codes) >= PACK:
        return None
    return table[codes[0]] if is_one_code else table.take(np.frombuffer(codes, np.uint8))


def _signed_codes(cards: CardsLike, wanted: str) -> NDArray[np.int16]:
    """Return the codes as a new int16 array. Refuse any card that has no `wanted`."""
    codes = as_cards(cards)
    signed: NDArray[np.int16] = allocate(codes.shape, np.int16, order=order_of(codes))
    if has_labels(cards):
        raise InputError(f"cards with names of their own have no {wanted}; {_ADVICE}")
    if codes.max(initial=0) >= PACK:
        index, where = first_where(codes >= PACK)
        advice = _PADDING_ADVICE if codes[index] == UNKNOWN else _ADVICE
        raise InputError(f"{name_of(int(codes[index]))}{where} has no {wanted}; {advice}")
    is_one_code = isinstance(cards, int) or getattr(cards, "ndim", None) == 0
    signed[...] = codes
    return signed.reshape(()) if is_one_code else signed


def ranks(cards: CardsLike) -> NDArray[np.int16]:
    """Return each card's rank, as the number of its `Rank`: from 0 for a two to 12 for an ace.

    Parameters
    ----------
    cards : cards of any shape
        From the standard pack. A joker or UNKNOWN is refused.

    Returns
    -------
    ndarray of int16
        In the shape and memory order of `cards`. They are signed, so they can be subtracted.

    Examples
    --------
    >>> ranks("2c Td As").tolist()
    [0, 8, 12]
    """
    looked_up = _look_up(cards, _RANKS)
    if looked_up is not None:
        return looked_up
    codes = _signed_codes(cards, "rank")
    codes >>= 2
    return codes[()]


def suits(cards: CardsLike) -> NDArray[np.int16]:
    """Return each card's suit, as the number of its `Suit`: from 0 for clubs to 3 for spades.

    Parameters
    ----------
    cards : cards of any shape
        As for `ranks`.

    Returns
    -------
    ndarray of int16
        In the shape and memory order of `cards`.

    Examples
    --------
    >>> suits("2c Td As").tolist()
    [0, 1, 3]
    """
    looked_up = _look_up(cards, _SUITS)
    if looked_up is not None:
        return looked_up
    codes = _signed_codes(cards, "suit")
    codes &= 3
    return codes[()]
