"""From cards in any accepted form to checked uint8 arrays."""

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
CardsLike: TypeAlias = str | int | np.integer[Any] | NDArray[Any] | Sequence[Any] | Set[Any]

_DEEPEST = 16
_FEW = 64  # cards, which Python looks through sooner than NumPy can start to
_CARD = np.dtype(np.uint8)


def _not_a_card(number: object, where: str = "") -> InputError:
    return InputError(
        f"{brief(number)}{where} is not a card: codes run from 0 to 254, and 255 is UNKNOWN"
    )


def row_name(index: Sequence[Any]) -> str:
    return f"row {int(index[0]) if len(index) == 1 else tuple(map(int, index))}"


def in_row(row: int | np.integer[Any], shape: Sequence[int]) -> str:
    """The words " in row ...", for a row's number among any leading axes of this shape."""
    return f" in {row_name(np.unravel_index(row, shape))}" if shape else ""


def first_where(mask: NDArray[np.bool_]) -> tuple[tuple[Any, ...], str]:
    """The first true index, and " in row ..." if the mask has rows."""
    index = np.unravel_index(mask.argmax(), mask.shape)
    return index, f" in {row_name(index[:-1])}" if mask.ndim > 1 else ""


def _narrow(array: NDArray[Any]) -> Cards:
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


def refuse_filled_blanks(cells: NDArray[Any], name: str) -> None:
    """Refuse a 0 among cells of text. It is what `fillna(0)` leaves, and would be read as 2c."""
    if cells.dtype != object or cells.ndim not in (1, 2):
        return
    kinds = set(map(type, cells.flat))
    if str not in kinds or not any(
        kind in (int, float) or issubclass(kind, np.number) for kind in kinds
    ):
        return
    columns = cells.reshape(len(cells), -1).T
    for column in columns:
        numbers = [
            (row, cell)
            for row, cell in enumerate(column.tolist())
            if type(cell) in (int, float) or isinstance(cell, np.number)
            if cell == cell
        ]
        if numbers and not any(number for _, number in numbers):
            raise InputError(
                f"row {numbers[0][0]} of {name} has the number 0 among text: leave an empty cell "
                'blank, or write "2c" for the two of clubs'
            )


def _read(cards: Any, labels: Labels, flat: bool, depth: int) -> Cards:
    """Read any form, and name any fault. Its parts may still be ones for the compiled reader."""
    if depth and isinstance(cards, list | tuple):
        common = card_array(cards, None if labels is None else tuple(labels))
        if common is not None:
            return common
    if isinstance(cards, str):
        read = np.array(read_text(cards, labels), np.uint8)
        # Inside a sequence, the text of one card is a card and any other text is a row.
        return read.reshape(()) if depth and len(read) == 1 else read
    if isinstance(cards, NamedNumber):
        raise InputTypeError(f"{type(cards).__name__}.{cards.name} is not a card")
    if isinstance(cards, int) and not isinstance(cards, bool):
        if not 0 <= cards <= UNKNOWN:
            raise _not_a_card(cards)
        return np.array(cards, np.uint8)
    if is_array(cards):
        array = plain_array(cards, "cards")
        if array.dtype.kind not in "OUT" or depth > _DEEPEST:
            return _narrow(array)
        refuse_filled_blanks(array, "cards")
        return _read(array.tolist(), labels, flat, depth + 1)
    is_set = isinstance(cards, set | frozenset)
    is_listed = isinstance(cards, Sequence) and not isinstance(cards, bytes | bytearray)
    if not (is_set or is_listed) or depth > _DEEPEST:
        raise InputTypeError(
            f"cards must be text, integers, or a list or array of them, not {brief(cards)}"
        )
    parts = [_read(item, labels, flat, depth + 1) for item in cards]
    if is_set:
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
    count = RED_JOKER + 1 if labels is None else len(labels)
    if cards.size <= _FEW and max(cards.tobytes(), default=0) < count:
        return
    nameless = (cards >= count) & (cards != UNKNOWN)
    if nameless.any():
        index, where = first_where(nameless)
        raise InputError(f"{cards[index]}{where} is not a card: they run from 0 to {count - 1}")


def checked_labels(labels: Labels) -> Labels:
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
    """`deck` without the first copy of each card, once for each mention."""
    left = bytearray(deck)
    for card in cards:
        if card not in left:
            held = deck.count(card)
            fault = f"is used more often than the deck holds it ({held})"
            name = name_of(card, labels)
            raise InputError(f"{name}{where} {fault if held else 'is not in the deck'}")
        left.remove(card)
    return bytes(left)


def check_rows(rows: Cards, deck: bytes, labels: Labels, first: int, shape: Sequence[int]) -> None:
    """Name the first row that `deck` cannot supply. `rows` starts at row `first` of `shape`.

    The core only says that there is such a row; this slower search runs after it has.
    """
    # A deck that lacks UNKNOWN refuses it; callers that allow it add enough copies.
    ordered = np.sort(rows, axis=1)
    held = np.bincount(np.frombuffer(deck, np.uint8), minlength=256)[ordered]
    one_too_many = np.arange(rows.shape[1]) + held
    later = np.take_along_axis(ordered, np.minimum(one_too_many, rows.shape[1] - 1), axis=1)
    for row in np.flatnonzero(((one_too_many < rows.shape[1]) & (later == ordered)).any(axis=1)):
        remove_cards(deck, rows[row].tolist(), labels, in_row(first + row, shape))
    raise InputError("the cards changed while they were being read")
