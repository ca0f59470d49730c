"""The reading of cards in any accepted form as checked uint8 arrays.

`as_cards` keeps the shape, and `as_list` gives one flat list. In labels.py, `standard_cards` also
refuses cards with names of their own, and `own_codes` those of another deck. All of them first try
reader.pyx, whose functions are quick and return None for whatever they cannot read.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence, Set
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastdeck._support.blocks import blocks
from fastdeck._support.checks import brief, is_array, is_list, plain_array
from fastdeck._support.machine import allocate
from fastdeck._support.orders import order_of
from fastdeck.cards.named_numbers import NamedNumber
from fastdeck.cards.names import RED_JOKER, UNKNOWN, Labels, name_of
from fastdeck.cards.notation import read_text
from fastdeck.cards.reader import card_array, row_codes
from fastdeck.errors import InputError, InputTypeError

Cards: TypeAlias = NDArray[np.uint8]
CardsLike: TypeAlias = str | int | np.integer | NDArray[Any] | Sequence[Any] | Set[Any]

DEEPEST = 16  # lists within lists
TEXT_KINDS = "OUT"  # the kinds of dtype that may hold text: objects, and NumPy's two of strings
_FEW = 64  # cards, which Python looks through sooner than NumPy can start to
_CARD = np.dtype(np.uint8)


def _not_a_card(number: object, where: str = "") -> InputError:
    return InputError(
        f"{brief(number)}{where} is not a card: codes run from 0 to 254, and 255 is UNKNOWN"
    )


def cards_changed() -> InputError:
    """Return the error for a fault that the core met, and that is gone when it is looked for."""
    return InputError("the cards changed while they were being read")


def row_name(index: Sequence[int | np.integer]) -> str:
    """Name a row by its index, as in "row 3" or "row (3, 1)"."""
    return f"row {int(index[0]) if len(index) == 1 else tuple(map(int, index))}"


def in_row(row: int | np.integer, shape: Sequence[int]) -> str:
    """Return the words " in row ...", for a row's number among any leading axes of this shape."""
    return f" in {row_name(np.unravel_index(row, shape))}" if shape else ""


def first_where(mask: NDArray[np.bool_]) -> tuple[tuple[np.intp, ...], str]:
    """Return the first true index, and the words " in row ..." if the mask has rows."""
    index = np.unravel_index(mask.argmax(), mask.shape)
    where = f" in {row_name(index[:-1])}" if mask.ndim > 1 else ""
    return index, where


def _narrow(array: NDArray[Any]) -> Cards:
    """Return an array of integers as uint8, and refuse any number that is no code."""
    if array.dtype == np.uint8:
        return array
    if array.size and array.dtype.kind not in "iu":
        raise InputTypeError(f"an array of cards must hold integers or text, not {array.dtype}")
    cards: Cards = allocate(array.shape, order=order_of(array))
    for block in blocks(array.shape, 1):
        if array.size and (array[block].min() < 0 or array[block].max() > UNKNOWN):
            index, where = first_where((array < 0) | (array > UNKNOWN))
            raise _not_a_card(int(array[index]), where)
        cards[block] = array[block]
    return cards


def refuse_filled_blanks(cells: NDArray[np.generic], name: str) -> None:
    """Refuse a 0 among cells of text. It is what `fillna(0)` leaves, and would be read as 2c."""
    if cells.dtype != object or cells.ndim not in (1, 2):
        return
    kinds = set(map(type, cells.flat))
    number_kinds = {kind for kind in kinds if kind in (int, float) or issubclass(kind, np.number)}
    if str not in kinds or not number_kinds:
        return
    for column in cells.reshape(len(cells), -1).T:
        number_in_row = {
            row: cell
            for row, cell in enumerate(column.tolist())
            if type(cell) in number_kinds and cell == cell  # NaN is a blank
        }
        if number_in_row and not any(number_in_row.values()):
            raise InputError(
                f"row {min(number_in_row)} of {name} has the number 0 among text: leave an empty "
                'cell blank, or write "2c" for the two of clubs'
            )


def _read(cards: object, labels: Labels, flat: bool, depth: int) -> Cards:
    """Read any form, and name any fault. Its parts may still be ones for the compiled reader."""
    if depth and isinstance(cards, list | tuple):
        common = card_array(cards, None if labels is None else tuple(labels))
        if common is not None:
            return common
    if isinstance(cards, str):
        codes = np.array(read_text(cards, labels), np.uint8)
        # Inside a sequence, the text of one card is a card and any other text is a row.
        return codes.reshape(()) if depth and len(codes) == 1 else codes
    if isinstance(cards, NamedNumber):
        raise InputTypeError(f"{type(cards).__name__}.{cards.name} is not a card")
    if isinstance(cards, int) and not isinstance(cards, bool):
        if not 0 <= cards <= UNKNOWN:
            raise _not_a_card(cards)
        return np.array(cards, np.uint8)
    if is_array(cards):
        array = plain_array(cards, "cards")
        if array.dtype.kind not in TEXT_KINDS or depth > DEEPEST:
            return _narrow(array)
        refuse_filled_blanks(array, "cards")
        return _read(array.tolist(), labels, flat, depth + 1)
    if hasattr(type(cards), "hands") and hasattr(type(cards), "board"):
        raise InputTypeError("say which cards of the deals you mean, such as .hand(0) or .board")
    is_bytes = isinstance(cards, bytes | bytearray)
    if not isinstance(cards, set | frozenset | Sequence) or is_bytes or depth > DEEPEST:
        raise InputTypeError(
            f"cards must be text, integers, or a list or array of them, not {brief(cards)}"
        )
    parts = [_read(item, labels, flat, depth + 1) for item in cards]
    if isinstance(cards, set | frozenset):
        parts.sort(key=np.ndarray.tobytes)
    if flat:
        return np.concatenate([np.empty(0, np.uint8), *(part.ravel() for part in parts)])
    for row, part in enumerate(parts):
        if part.shape != parts[0].shape:
            raise InputError(
                f"rows must be alike, but row 0 has {parts[0].size} cards "
                f"and row {row} has {part.size}"
            )
    return np.array(parts, np.uint8)


def as_cards(cards: CardsLike, labels: Labels = None) -> Cards:
    """Read cards as an array of at least one axis, with any strides. One of uint8 is not copied."""
    if type(cards) is np.ndarray and cards.dtype is _CARD and cards.ndim:
        return cards
    common = card_array(cards, None if labels is None else tuple(labels))
    if common is not None:
        return common
    return np.atleast_1d(_read(cards, labels, False, 0))


def as_list(cards: CardsLike | None, labels: Labels = None) -> list[int]:
    """List all the cards in order, however they are grouped."""
    if cards is None:
        return []
    codes = row_codes(cards, None if labels is None else tuple(labels))
    return list(_read(cards, labels, True, 0).tobytes() if codes is None else codes)


def check_named(cards: Cards, labels: Labels = None) -> None:
    """Refuse any code that has no name: one past the jokers, or past the deck's own names."""
    count = RED_JOKER + 1 if labels is None else len(labels)
    if cards.size <= _FEW and max(cards.tobytes(), default=0) < count:
        return
    nameless = (cards >= count) & (cards != UNKNOWN)
    if nameless.any():
        index, where = first_where(nameless)
        raise InputError(f"{cards[index]}{where} is not a card: they run from 0 to {count - 1}")


def checked_labels(labels: Labels) -> Labels:
    """Read `labels=` as a tuple of names, or None."""
    if labels is None:
        return None
    if not (is_list(labels) and all(isinstance(label, str) for label in labels)):
        raise InputTypeError(f"labels must be a list of names, not {brief(labels)}")
    if len(labels) > UNKNOWN:
        raise InputError(f"a deck holds at most {UNKNOWN} different cards, not {len(labels):,}")
    return tuple(labels)


def parse_cards(cards: CardsLike, *, labels: Labels = None) -> Cards:
    """Read cards in any accepted form.

    Parameters
    ----------
    cards : str, int, sequence or array
        Text such as "AhKd", "A♥ 10♦", "ace of hearts" or the bridge hand "KJ4.AQ8.T932.765";
        codes; `Card` objects; or rows of any of these.
    labels : sequence of str, optional
        A deck's own names for its cards, as in `Deck.labels`. Text then holds these names.

    Returns
    -------
    numpy.ndarray
        A new uint8 array of codes, with an axis for each level of rows.

    Raises
    ------
    ValueError
        If any part of the input is not a card. The message names that part.

    Examples
    --------
    >>> parse_cards("Ah Kd")
    array([50, 45], dtype=uint8)
    >>> parse_cards("Bolt, Land", labels=["Land", "Bolt"])
    array([1, 0], dtype=uint8)
    """
    labels = checked_labels(labels)
    array = as_cards(cards, labels).copy("K")
    check_named(array, labels)
    return array


def remove_cards(
    deck: bytes, cards: Iterable[int], labels: Labels = None, where: str = ""
) -> bytes:
    """Return `deck` without the first copy of each card, once for each mention."""
    left = bytearray(deck)
    for card in cards:
        if card not in left:
            name = name_of(card, labels)
            held = deck.count(card)
            if not held:
                raise InputError(f"{name}{where} is not in the deck")
            raise InputError(f"{name}{where} is used more often than the deck holds it ({held})")
        left.remove(card)
    return bytes(left)


def check_rows(rows: Cards, deck: bytes, labels: Labels, first: int, shape: Sequence[int]) -> None:
    """Name the first row that `deck` cannot supply. `rows` starts at row `first` of `shape`.

    The core only says that there is such a row; this slower search runs after it has.
    """
    # A deck that lacks UNKNOWN refuses it; callers that allow it add enough copies.
    width = rows.shape[1]
    ordered = np.sort(rows, axis=1)
    held = np.bincount(np.frombuffer(deck, np.uint8), minlength=UNKNOWN + 1)[ordered]
    # A sorted row has too many of a card if it has that card again `held` places further on.
    one_too_many = np.arange(width) + held
    later = np.take_along_axis(ordered, np.minimum(one_too_many, width - 1), axis=1)
    is_overdrawn = (one_too_many < width) & (later == ordered)
    for row in np.flatnonzero(is_overdrawn.any(axis=1)):
        remove_cards(deck, rows[row].tolist(), labels, in_row(first + row, shape))
    raise cards_changed()
