"""Points, suit lengths, counts and masks of many hands at once."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from fastdeck._support.blocks import Block, blocks, index_in_whole
from fastdeck._support.checks import brief, checked_out, plain_array, whole_number
from fastdeck._support.machine import allocate
from fastdeck._support.orders import order_of
from fastdeck.cards.arrays import Cards, CardsLike, as_cards, cards_changed, row_name
from fastdeck.cards.names import PACK, RED_JOKER, UNKNOWN, Labels, name_of
from fastdeck.cards.own_labels import has_labels
from fastdeck.cards.rows import for_each_hand, for_one_hand, on_two_axes, order_for
from fastdeck.cards.sums import add_up, count_kinds, count_losers, count_suits, set_bits
from fastdeck.errors import InputError, InputTypeError

_Marker: TypeAlias = Callable[[Cards], NDArray[np.bool_]]  # which marks the cards that are wrong

_LONGEST_HAND = 2**15 - 1
_MOST_IN_FLOAT16 = 2048  # past here, it skips whole numbers
_CODES = UNKNOWN + 1
_MASK_BITS = 64
_INT64 = np.dtype(np.int64)
_FLOAT64 = np.dtype(np.float64)
_AT_ONCE = 2**22  # cards of one hand, so that Ctrl-C is seen between the parts of a longer one

HCP = np.maximum(np.arange(PACK) // 4 - 8, 0)
"""Each card's high-card points, for `tally`: 4, 3, 2 and 1 for an ace, king, queen and jack."""
CONTROLS = np.maximum(HCP - 2, 0)
"""Each card's controls, for `tally`: 2 for an ace and 1 for a king."""
HCP.flags.writeable = False
CONTROLS.flags.writeable = False


def _short_hands(cards: CardsLike) -> Cards:
    hands = as_cards(cards)
    if hands.shape[-1] > _LONGEST_HAND:
        raise InputError(f"a hand may have at most {_LONGEST_HAND:,} cards")
    return hands


def _suited_hands(cards: CardsLike) -> Cards:
    if type(cards) is not np.ndarray and has_labels(cards):
        raise InputError("cards with names of their own have no suit; use tally with Deck.values")
    return _short_hands(cards)


def _refuse(
    hands: Cards, block: Block, wrong: _Marker, fault: str, labels: Labels = None
) -> InputError:
    """Return an error that names the first card in a block of hands that is `wrong`."""
    marked = wrong(hands[block])
    if not marked.any():
        return cards_changed()
    index = np.unravel_index(marked.argmax(), marked.shape)
    where = f" in {row_name(index_in_whole(block, index[:-1]))}" if index[:-1] else ""
    return InputError(f"{name_of(int(hands[block][index]), labels)}{where} {fault}")


def _refuse_as_set(
    given: CardsLike, hands: Cards, block: Block, limit: int, too_high: str, twice: str
) -> InputError:
    """Return the error for hands that hold a card that is not below `limit`, or one twice."""
    if _beyond(limit)(hands[block]).any():
        return _refuse(hands, block, _beyond(limit), too_high)
    labels = () if has_labels(given) else None
    return _refuse(hands, block, _after_copies(1), twice, labels)


def _labels_for(kinds: int) -> Labels:
    """Choose how errors name cards: by code, unless there are as many kinds as in a pack."""
    return None if PACK <= kinds <= RED_JOKER + 1 else ()


def _beyond(limit: int) -> _Marker:
    """Return a marker of each known card that is not below `limit`."""
    return lambda cards: (cards >= limit) & (cards != UNKNOWN)


def _after_copies(copies: int) -> _Marker:
    """Return a marker of each card that has so many copies before it in its hand."""

    def marked(cards: Cards) -> NDArray[np.bool_]:
        order = np.argsort(cards, axis=-1, kind="stable")
        ordered = np.take_along_axis(cards, order, -1)
        extra = ordered[..., copies:]
        again = (extra == ordered[..., :-copies]) & (extra != UNKNOWN)
        marks = np.zeros(cards.shape, bool)
        np.put_along_axis(marks, order[..., copies:], again, -1)
        return marks

    return marked


def checked_values(values: ArrayLike) -> NDArray[Any]:
    """Read `values=` as a number for each card. A value for UNKNOWN is dropped."""
    given = plain_array(values, "values")
    if given.dtype.kind not in "biuf":
        raise InputTypeError("values must be a list or array of numbers, one for each card")
    if given.ndim != 1 or len(given) > _CODES:
        raise InputError(f"values must have one number for each card, not shape {given.shape}")
    return given if len(given) < _CODES else given[:UNKNOWN]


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
    size = hands.shape[-1]
    are_floats = given.dtype.kind == "f"
    if size > _AT_ONCE or given.dtype.kind == "u":
        _check_no_overflow(given, size)
    if size > _AT_ONCE:
        parts = (hands[..., first : first + _AT_ONCE] for first in range(0, size, _AT_ONCE))
        return functools.reduce(np.add, (tally(part, given) for part in parts))

    def refuse(block: Block) -> InputError:
        _check_no_overflow(given, size)
        fault = f"has no value: values has {len(given)} entries. Deck.values makes a whole table"
        return _refuse(hands, block, _beyond(len(given)), fault, _labels_for(len(given)))

    dtype = _FLOAT64 if are_floats else _INT64
    fill = functools.partial(add_up, np.asarray(given, dtype), are_floats)
    return for_each_hand(hands, dtype, fill, refuse)[()]


def _check_no_overflow(values: NDArray[np.integer | np.floating], size: int) -> None:
    if values.size and values.dtype.kind != "f":
        largest = max(int(values.max()), -int(values.min()))
        if largest * max(size, 1) >= 2**63:
            raise InputError(f"values as large as {largest} could overflow an int64 sum")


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
    hands = _suited_hands(cards)
    lengths = for_one_hand(hands, np.int16, count_suits, (4,))
    if lengths is not None:
        return lengths
    # Stored suit by suit, where NumPy reduces over the last axis ten times as fast.
    by_suit = allocate((4, *hands.shape[:-1]), np.int16, math.prod(hands.shape[:-1]))
    if hands.ndim == 3 and order_of(hands) == "F":
        deals, seats, _ = hands.shape
        by_suit = by_suit.reshape(4, seats, deals).swapaxes(1, 2)
    for block in blocks(hands.shape[:-1], hands.shape[-1]):
        part = on_two_axes(hands[block])
        lengths = by_suit[:, *block].reshape(4, *part.shape[:2]).transpose(1, 2, 0)
        if not count_suits(part, lengths):
            raise _refuse(hands, block, _beyond(RED_JOKER + 1), "has no suit")
    return by_suit.transpose(*range(1, by_suit.ndim), 0)


def _count_type(dtype: DTypeLike) -> tuple[np.dtype[np.generic], int]:
    """Read `dtype=`, and return it with the most copies that it can count."""
    try:
        count_type = np.dtype(dtype)
    except (TypeError, ValueError):
        count_type = np.dtype(object)
    if count_type.kind not in "biuf":
        raise InputTypeError(f"dtype must be a type of number or bool, not {brief(dtype)}")
    if count_type.kind in "iu":
        return count_type, np.iinfo(count_type.name).max
    if count_type.kind == "f" and count_type.itemsize == 2:
        return count_type, _MOST_IN_FLOAT16
    return count_type, _LONGEST_HAND


def _count_block(hands: Cards, block: Block, out: NDArray[np.generic]) -> None:
    """Write the counts of one block of hands to `out`, which the core must be able to fill."""
    part = on_two_axes(hands[block])
    kinds = out.shape[-1]
    if not count_kinds(part, out.reshape(*part.shape[:2], kinds)):
        fault = f"is not one of {kinds} kinds; kinds= sets that"
        raise _refuse(hands, block, _beyond(kinds), fault, _labels_for(kinds))


def _counted_apart(hands: Cards, block: Block, kinds: int) -> NDArray[np.unsignedinteger]:
    """Return the counts of one block of hands, in a new array that no count can overflow."""
    *leading, size = hands[block].shape
    copies = np.empty((*leading, kinds), np.uint8 if size < 256 else np.uint16)
    _count_block(hands, block, copies)
    return copies


def _core_can_fill(result: NDArray[np.generic]) -> bool:
    """Say whether `count_kinds` can write straight to this array."""
    dtype = result.dtype
    flags = result.flags
    is_known_type = (dtype.kind in "iu" or dtype.char in "fd") and dtype.isnative
    is_packed = flags.c_contiguous or (flags.f_contiguous and result.ndim <= 3)
    return is_known_type and is_packed and flags.aligned


def counts(
    cards: CardsLike,
    *,
    kinds: SupportsIndex = PACK,
    dtype: DTypeLike | None = None,
    out: NDArray[np.generic] | None = None,
) -> NDArray[Any]:
    """Count the copies of each card that a hand holds: for one pack, its one-hot encoding.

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
    hands = _short_hands(cards)
    width = whole_number(kinds, "kinds", 1, UNKNOWN)
    if dtype is None and out is None:
        copies = for_one_hand(hands, np.int16, count_kinds, (width,))
        if copies is not None:
            return copies
    if dtype is None:
        dtype = out.dtype if isinstance(out, np.ndarray) else np.int16
    count_type, most = _count_type(dtype)
    leading = hands.shape[:-1]
    size = hands.shape[-1]
    if out is None:
        result = allocate((*leading, width), count_type, order=order_for(hands))
    else:
        result = checked_out(out, (*leading, width), count_type, strided=True)
        if np.may_share_memory(hands, out):
            hands = hands.copy("K")

    for block in blocks(leading, size + width):  # so that bad input leaves `out` as it was
        if size > most:
            if _counted_apart(hands, block, width).max(initial=0) > most:
                fault = f"has more copies than {count_type} can count; choose a wider dtype="
                raise _refuse(hands, block, _after_copies(most), fault, _labels_for(width))
        # Adding 1 wraps UNKNOWN round to 0. Counting any other card that is too high refuses it.
        elif out is not None and (hands[block] + np.uint8(1)).max(initial=0) > width:
            _counted_apart(hands, block, width)

    is_direct = _core_can_fill(result)
    for block in blocks(leading, size + width):
        if is_direct:
            _count_block(hands, block, result[block])
        else:
            result[block] = _counted_apart(hands, block, width)
    return result


def masks(cards: CardsLike) -> NDArray[np.uint64]:
    """Return each hand as a set of bits, with ``1 << card`` for each card.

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
    hands = _short_hands(cards)

    def refuse(block: Block) -> InputError:
        too_high = f"has no bit: a mask has {_MASK_BITS}"
        twice = "is there twice; counts allows copies"
        return _refuse_as_set(cards, hands, block, _MASK_BITS, too_high, twice)

    return for_each_hand(hands, np.uint64, set_bits, refuse)[()]


def losers(hands: CardsLike) -> NDArray[np.int64]:
    """Count the losing tricks of bridge hands.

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
    cards = _suited_hands(hands)

    def refuse(block: Block) -> InputError:
        too_high = "has no place in a bridge hand"
        return _refuse_as_set(hands, cards, block, PACK, too_high, "is there twice")

    return for_each_hand(cards, np.int64, count_losers, refuse)[()]
