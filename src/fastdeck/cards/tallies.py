"""Points, suit lengths, counts and masks of many hands at once."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from fastdeck._support.blocks import Block, blocks, index_in_whole
from fastdeck._support.checks import brief, checked_out, plain_array, whole_number
from fastdeck._support.machine import allocate
from fastdeck._support.orders import Order, order_of
from fastdeck.cards.arrays import Cards, CardsLike, as_cards, row_name
from fastdeck.cards.labels import has_labels
from fastdeck.cards.names import PACK, RED_JOKER, UNKNOWN, Labels, name_of
from fastdeck.cards.sums import add_up, count_kinds, count_suits, set_bits
from fastdeck.errors import InputError, InputTypeError

_LONGEST_HAND = 2**15 - 1
_MASK_BITS = 64
_AT_ONCE = 2**22  # cards of one hand, so that Ctrl-C is seen between the parts of a longer one

HCP = np.maximum(np.arange(PACK) // 4 - 8, 0)
"""Each card's high-card points, for `tally`: 4, 3, 2 and 1 for an ace, king, queen and jack."""
CONTROLS = np.maximum(HCP - 2, 0)
"""Each card's controls, for `tally`: 2 for an ace and 1 for a king."""
HCP.flags.writeable = CONTROLS.flags.writeable = False


def _short_hands(cards: CardsLike) -> Cards:
    hands = as_cards(cards)
    if hands.shape[-1] > _LONGEST_HAND:
        raise InputError(f"a hand may have at most {_LONGEST_HAND:,} cards")
    return hands


def _on_two_axes(hands: Cards) -> Cards:
    """As sums.pyx takes them. Two axes, so that the seats of a batch need no copy."""
    leading = hands.shape[:-1]
    return hands.reshape(math.prod(leading[:1]), math.prod(leading[1:]), hands.shape[-1])


def _order_for(hands: Cards) -> Order:
    """Past two leading axes, only a result in rows can be taken on two axes without a copy."""
    return order_of(hands) if hands.ndim <= 3 else "C"


def for_each_hand(
    hands: Cards,
    dtype: DTypeLike,
    fill: Callable[[Cards, NDArray[Any]], bool],
    refuse: Callable[[Block], InputError],
    passes: int = 1,
) -> NDArray[Any]:
    """A number for each hand, in their memory order. `fill` returns False for a bad card."""
    found = allocate(hands.shape[:-1], dtype, order=_order_for(hands))
    for block in blocks(found.shape, hands.shape[-1] * passes):
        part = _on_two_axes(hands[block])
        if not fill(part, found[block].reshape(part.shape[:2])):
            raise refuse(block)
    return found if hands.ndim <= 3 else np.asarray(found, order=order_of(hands))


def _refuse(
    hands: Cards, block: Block, wrong: Callable[[Cards], Any], fault: str, labels: Labels = None
) -> InputError:
    """Names the first card in a block of hands that is `wrong`."""
    if not (marked := wrong(hands[block])).any():
        return InputError("the cards changed while they were being read")
    index = np.unravel_index(marked.argmax(), marked.shape)
    where = f" in {row_name(index_in_whole(block, index[:-1]))}" if index[:-1] else ""
    return InputError(f"{name_of(int(hands[block][index]), labels)}{where} {fault}")


def _labels_for(kinds: int) -> Labels:
    """Other than a pack's number of kinds means a deck's own cards, which go by their codes."""
    return None if PACK <= kinds <= RED_JOKER + 1 else ()


def _beyond(limit: int) -> Callable[[Cards], Any]:
    return lambda cards: (cards >= limit) & (cards != UNKNOWN)


def _after_copies(copies: int) -> Callable[[Cards], Any]:
    """Marks each card that has so many copies before it in its hand."""

    def marked(cards: Cards) -> NDArray[np.bool_]:
        order = np.argsort(cards, axis=-1, kind="stable")
        ordered, marks = np.take_along_axis(cards, order, -1), np.zeros(cards.shape, bool)
        extra = ordered[..., copies:]
        again = (extra == ordered[..., :-copies]) & (extra != UNKNOWN)
        np.put_along_axis(marks, order[..., copies:], again, -1)
        return marks

    return marked


def checked_values(values: ArrayLike) -> NDArray[Any]:
    given = plain_array(values, "values")
    if given.dtype.kind not in "biuf":
        raise InputTypeError("values must be a list or array of numbers, one for each card")
    if given.ndim != 1 or len(given) > 256:
        raise InputError(f"values must have one number for each card, not shape {given.shape}")
    return given[:UNKNOWN]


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
    given = checked_values(values)
    table = np.zeros(256, np.float64 if given.dtype.kind == "f" else np.int64)
    if given.size and table.dtype == np.int64:
        largest = max(int(given.max()), -int(given.min()))
        if largest * max(hands.shape[-1], 1) >= 2**63:
            raise InputError(f"values as large as {largest} could overflow an int64 sum")
    if (size := hands.shape[-1]) > _AT_ONCE:
        parts = (hands[..., first : first + _AT_ONCE] for first in range(0, size, _AT_ONCE))
        return functools.reduce(np.add, (tally(part, given) for part in parts))
    table[: len(given)] = given

    def refuse(block: Block) -> InputError:
        fault = f"has no value: values has {len(given)} entries. Deck.values makes a whole table"
        return _refuse(hands, block, _beyond(len(given)), fault, _labels_for(len(given)))

    fill = functools.partial(add_up, table, len(given))
    return for_each_hand(hands, table.dtype, fill, refuse)[()]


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
    hands = _short_hands(cards)
    # Stored suit by suit, where NumPy reduces over the last axis ten times as fast.
    by_suit = allocate((4, *hands.shape[:-1]), np.int16, math.prod(hands.shape[:-1]))
    if hands.ndim == 3 and order_of(hands) == "F":
        by_suit = by_suit.reshape(4, *hands.shape[1::-1]).swapaxes(1, 2)
    for block in blocks(hands.shape[:-1], hands.shape[-1]):
        part = _on_two_axes(hands[block])
        if not count_suits(part, by_suit[:, *block].reshape(4, *part.shape[:2])):
            raise _refuse(hands, block, _beyond(RED_JOKER + 1), "has no suit")
    return by_suit.transpose(*range(1, by_suit.ndim), 0)


def _count_type(dtype: DTypeLike) -> tuple[np.dtype[Any], int]:
    """With the most copies that it can count."""
    try:
        kind = np.dtype(dtype)
    except (TypeError, ValueError):
        kind = np.dtype(object)
    if kind.kind not in "biuf":
        raise InputTypeError(f"dtype must be a type of number or bool, not {brief(dtype)}")
    if kind.kind == "f":
        return kind, 2048 if kind.itemsize == 2 else _LONGEST_HAND
    return kind, _LONGEST_HAND if kind.kind == "b" else np.iinfo(kind.name).max


def _count_block(hands: Cards, block: Block, out: NDArray[Any]) -> NDArray[Any]:
    part, kinds = _on_two_axes(hands[block]), out.shape[-1]
    if not count_kinds(part, out.reshape(*part.shape[:2], kinds)):
        fault = f"is not one of {kinds} kinds; kinds= sets that"
        raise _refuse(hands, block, _beyond(kinds), fault, _labels_for(kinds))
    return out


def counts(
    cards: CardsLike,
    *,
    kinds: SupportsIndex = PACK,
    dtype: DTypeLike | None = None,
    out: NDArray[Any] | None = None,
) -> NDArray[Any]:
    """How many copies of each card a hand holds: for one pack, its one-hot encoding.

    Parameters
    ----------
    cards : cards of shape (..., size)
        UNKNOWN counts nothing.
    kinds : int
        How many different cards there are: 54 with jokers, or ``len(deck.labels)``.
    dtype : dtype, optional
        Any type of number; by default int16, or that of `out`. With bool, the result says whether
        there is a copy at all.
    out : ndarray, optional
        Where to write the result, which may be a slice of a larger array.

    Returns
    -------
    ndarray of shape (..., kinds)

    Examples
    --------
    >>> counts([[0, 2, 2], [1, UNKNOWN, 1]], kinds=3).tolist()
    [[1, 0, 2], [0, 2, 0]]
    """
    hands, width = _short_hands(cards), whole_number(kinds, "kinds", 1, UNKNOWN)
    if dtype is None:
        dtype = out.dtype if isinstance(out, np.ndarray) else np.int16
    (kind, most), (*leading, size) = _count_type(dtype), hands.shape
    shape = (*leading, width)
    if out is None:
        result = allocate(shape, kind, order=_order_for(hands))
    else:
        result = checked_out(out, shape, kind, strided=True)
        hands = hands.copy("K") if np.may_share_memory(hands, out) else hands

    def counted_apart(block: Block) -> NDArray[Any]:
        narrow = np.uint8 if size < 256 else np.uint16
        return _count_block(hands, block, np.empty(result[block].shape, narrow))

    for block in blocks(shape[:-1], size + width):  # so that bad input leaves `out` as it was
        if size > most:
            if counted_apart(block).max(initial=0) > most:
                fault = f"has more copies than {kind} can count; choose a wider dtype="
                raise _refuse(hands, block, _after_copies(most), fault, _labels_for(width))
        elif out is not None and (hands[block] + np.uint8(1)).max(initial=0) > width:
            counted_apart(block)
    direct = (kind.kind in "iu" or kind.char in "fd") and kind.isnative
    is_packed = result.flags.c_contiguous or (result.flags.f_contiguous and result.ndim <= 3)
    direct = direct and is_packed and result.flags.aligned
    for block in blocks(shape[:-1], size + width):
        if direct:
            _count_block(hands, block, result[block].view(kind.str.replace("i", "u")))
        else:
            result[block] = counted_apart(block)
    return result


def masks(cards: CardsLike) -> NDArray[np.uint64]:
    """Each hand as a set of bits, with ``1 << card`` for each card.

    Parameters
    ----------
    cards : cards of shape (..., size)
        With codes below 64, and none twice in a hand. UNKNOWN sets no bit.

    Returns
    -------
    ndarray of uint64, shape (...)

    Examples
    --------
    >>> bin(masks("2c 2h 3c"))
    '0b10101'
    """
    return _as_sets(cards, _MASK_BITS, f"has no bit: a mask has {_MASK_BITS}")[()]


def _as_sets(cards: CardsLike, limit: int, fault: str) -> NDArray[np.uint64]:
    """Masks; or if the `limit` is a pack's, the losers that are worked out from those."""
    hands = _short_hands(cards)

    def refuse(block: Block) -> InputError:
        if (too_high := _beyond(limit))(hands[block]).any():
            return _refuse(hands, block, too_high, fault)
        twice = "is there twice" if limit == PACK else "is there twice; counts allows copies"
        return _refuse(hands, block, _after_copies(1), twice, () if has_labels([cards]) else None)

    return for_each_hand(
        hands, np.uint64, functools.partial(set_bits, losers=limit == PACK), refuse
    )


def losers(hands: CardsLike) -> NDArray[np.int64]:
    """The losing-trick count of bridge hands.

    A suit's losers are the ace, king and queen that it lacks, of as many of those as it has cards.
    So a lone king is one loser, and both Qx and Qxx are two.

    Parameters
    ----------
    hands : cards of shape (..., size)
        From one pack. UNKNOWN counts nothing.

    Returns
    -------
    ndarray of int64, shape (...)

    Examples
    --------
    >>> int(losers("AK842.K.Q93.8754"))
    7
    """
    return _as_sets(hands, PACK, "has no place in a bridge hand").view(np.int64)[()]
