"""A position's cards, from text, lists and arrays, whose cells may be empty.

A list of single cards is one hand or one board. In `hands`, the level above the hands is the seats.
Any levels above that are the positions. `is_column` says that the first axis is the positions.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastdeck._support.blanks import is_blank
from fastdeck._support.checks import brief, is_array, is_list, plain_array
from fastdeck._support.frames import read_frame
from fastdeck._support.machine import check_room
from fastdeck.cards.arrays import Cards, as_cards, in_row, refuse_filled_blanks, row_name
from fastdeck.cards.labels import refuse_labelled
from fastdeck.cards.names import PACK, UNKNOWN
from fastdeck.cards.notation import read_text
from fastdeck.cards.padding import Nested
from fastdeck.cards.reader import plain_cards, read_cells
from fastdeck.errors import FastdeckError, InputError, InputTypeError
from fastdeck.ranges.range import Range, check_top
from fastdeck.ranges.seats import read_seat
from fastdeck.rules import RULES

_DEEPEST = 8
_COMMON = {list, str, int, float, bool, type(None)}
_MOST_IN_A_CELL = 255
_COLUMN_ADVICE = "a column has a cell for each position, so give one position's seats as a list"


class SeatSizes(NamedTuple):
    """What the reader needs of a game. With no `board`, rows of any length are let through."""

    name: str
    ranged: int  # as for `read_seat`
    hand: int = 0
    board: int | None = None
    pack: int = PACK  # how many cards its deck has


def is_nested(cell: Any) -> bool:
    if type(cell) in _COMMON:  # which are told apart quickly
        return type(cell) is list
    return is_list(cell) or len(getattr(cell, "shape", ())) > 0


def is_unset(seat: Any) -> bool:
    """Whether it is how a Dealer is told that a seat's cards are unknown."""
    return seat is None or (is_nested(seat) and not len(seat))


def _is_one_card(cell: Any) -> bool:
    if not isinstance(cell, str):
        return not (is_nested(cell) or is_blank(cell) or isinstance(cell, Range | set | frozenset))
    try:
        return len(plain_cards(cell) or read_text(cell)) == 1
    except InputError:
        return False


def _is_one_row(cell: Any) -> bool:
    if not is_nested(cell) or plain_cards(cell) or isinstance(cell, range):  # which may be endless
        return True
    return all(_is_one_card(item) or is_blank(item) for item in cell)


def unnested(
    cells: Any, name: str, is_last: Callable[[Any], bool], least: int, most: float = math.inf
) -> Nested:
    """The shape of nested lists, down to the level whose cells are all `is_last`, and those cells.

    It has from `least` to `most` axes, and NaN fills up short lists.
    """
    shape: tuple[int, ...] = ()
    cells = [cells]
    while len(shape) < least or (len(shape) < most and not all(map(is_last, cells))):
        if not all(map(is_nested, cells)):
            row = [*map(is_nested, cells)].index(False)
            refusal = f"{name}{in_row(row, shape)} must be a list, not {brief(cells[row])}"
            raise InputError(f"{refusal}; {_COLUMN_ADVICE}" if len(shape) < least else refusal)
        if len(shape) == _DEEPEST:
            raise InputError(f"the lists of {name} are nested too deeply")
        width = max(map(len, cells), default=2)  # a column of no rows needs seats too
        check_room(len(cells) * width, 100)
        shape, items = (*shape, width), [np.nan] * (len(cells) * width)
        for row, cell in enumerate(cells):
            items[row * width : row * width + len(cell)] = cell
        cells = items
    return shape, cells


def _refuse_zero(parts: list[Any]) -> None:
    """Beside the text of several cards, a 0 is a blank that was filled in."""
    if any(type(part) in (int, float, np.float64, np.int64) and part == 0 for part in parts):
        raise InputError(
            f'{brief(parts)} has the number 0 among text: leave an empty cell blank, or write "2c" '
            "for the two of clubs"
        )


def _joined(cell: Any, depth: int = _DEEPEST) -> bytes | None:
    """All its cards, however they are grouped; None if it is empty."""
    if is_blank(cell):
        return None
    if isinstance(cell, str):
        if cell in RULES:
            raise InputError(f"{cell!r} was given as cards: write game={cell!r}")
        return b"" if cell.strip().lower() == "random" else bytes(read_text(cell))
    if is_nested(cell):
        if not depth:
            raise InputError("the lists of cards are nested too deeply")
        if len(cell) > _MOST_IN_A_CELL:
            raise InputError(f"too many cards: a list of {len(cell):,}")
        parts = list(cell)
        if any(
            isinstance(part, str) and not _is_one_card(part) and not is_blank(part)
            for part in parts
        ):
            _refuse_zero(parts)
        cards, _, empty = read_cells(parts, lambda k: _joined(parts[k], depth - 1), len(parts) or 1)
        return None if all(empty) else bytes(cards)
    refuse_labelled(cell)
    is_code = isinstance(cell, float | np.floating) and float(cell).is_integer()
    return as_cards(int(cell) if is_code else cell).tobytes()


def _read_rows(
    nested: Nested, name: str, read: Callable[[int], bytes | None], **options: int
) -> tuple[Cards, bytearray]:
    shape, cells = nested

    def read_or_name(place: int) -> bytes | None:
        try:
            return read(place)
        except FastdeckError as error:
            row = np.unravel_index(place // options.get("parts", 1), shape)
            raise type(error)(f"{row_name(row)} of {name}: {error}") from None

    cards, width, empty = read_cells(cells, read_or_name, **options)
    return np.ndarray((*shape, width), np.uint8, cards), empty


def _numeric_cards(cards: Any, name: str, is_column: bool = False) -> Cards | None:
    """None for all but an array of numbers."""
    if not is_array(cards) or (array := plain_array(cards, name)).dtype.kind in "OUT":
        return None
    if array.dtype.kind == "f" and array.size:  # a column with gaps is made of floats
        check_room(array.size, 8)
        gaps = np.isnan(array)
        if gaps.all() and (is_column or array.ndim == 1):
            return np.zeros((len(array), 0), np.uint8)
        if (is_column or gaps.any()) and (gaps | (array.clip(-1, 256) % 1 == 0)).all():
            array = np.where(gaps, UNKNOWN, array.clip(-1, 256)).astype(np.int16)
    refuse_labelled(cards)
    return as_cards(array)


def one_row(cards: Any, name: str) -> list[int]:
    """The board or the dead cards of a single position."""
    if cards is None:
        return []
    if (plain := plain_cards(cards)) is None:
        try:
            plain = _joined(frame.cells if (frame := read_frame(cards)) else cards)
        except FastdeckError as error:
            raise type(error)(f"{name}: {error}") from None
    return list(plain or b"")


def _is_shared(cards: Any, name: str) -> bool:
    """Whether they are one row, for all the positions."""
    if not is_nested(cards) or isinstance(cards, range) or all(map(_is_one_card, cards)):
        return True
    if name == "dead" or not any(map(_is_one_card, cards)):
        return False
    if not _is_one_row(cards):
        raise InputError(
            f"the board {brief(cards)} has single cards beside others: write one board as one "
            'text, "3c4c5d Kh", or a list for each position, [["3c4c5d"], ["Kh"]]'
        )
    return True


def shared_cards(cards: Any, name: str, axes: int, is_column: bool) -> Cards:
    """The board or the dead cards. Lists have no more leading axes than the hands' `axes`, or one.
    What lies deeper is joined, such as a row's flop, turn and river."""
    if not is_column and (plain := plain_cards(cards)):
        return np.frombuffer(plain, np.uint8)
    if is_column and cards.ndim == 1:
        cards = cards[:, None]
    if (found := _numeric_cards(cards, name, is_column)) is not None:
        return found
    if is_column:
        refuse_filled_blanks(cards, name)
        shape, cells, parts = cards.shape[:1], cards.ravel().tolist(), max(cards.shape[1], 1)
    elif _is_shared(cards, name):
        return np.array(one_row(cards, name), np.uint8)
    else:
        (shape, cells), parts = unnested(cards, name, _is_one_row, 1, axes), 1
    return _read_rows((shape, cells), name, lambda k: _joined(cells[k]), parts=parts)[0]


def _seat_cells(hands: Any, game: SeatSizes, single: bool, is_column: bool) -> Nested:
    if single:
        if not is_nested(hands):
            raise InputTypeError(f'seats must be a list like ["AhAs", "KdKc"], not {brief(hands)}')
        return (len(hands),), list(hands)
    if getattr(hands, "ndim", 0) > 1 and (is_column or not len(hands)):
        refuse_filled_blanks(hands, "hands")
        shape, cells = hands.shape, hands.ravel().tolist()
    else:
        shape, cells = unnested(hands, "hands", _is_one_row, 2 * is_column)
    if not shape:
        raise InputError('hands needs a row for each player, like ["AhAs", "KdKc"]')
    # Only an unfinished hand can be a single card, so a showdown has just the one reading.
    if game.board is not None and len(shape) == 1 and all(map(_could_be_seats, cells)):
        raise InputError(
            f'{brief(hands)} has two readings: write one position like ["AsKd", "QhJc"], or '
            'positions with one card a seat like [["As??", "Kd??"], ["Qh??", "Jc??"]]'
        )
    return shape, cells


def _could_be_seats(cell: Any) -> bool:
    return is_nested(cell) and len(cell) > 1 and all(isinstance(item, str) for item in cell)


def read_hands(
    hands: Any, game: SeatSizes, single: bool, is_column: bool
) -> tuple[Cards, NDArray[Any] | None, NDArray[np.bool_] | None, list[int]]:
    """With the ranges and the empty seats, each of shape (..., seats) or None, and the seats that a
    plain list leaves as None in every row."""
    found = None if single or is_column else _numeric_cards(hands, "hands")
    if found is not None and found.ndim > 1:
        return found, None, None, []
    shape, cells = _seat_cells(hands, game, single, is_column)
    seen: dict[str | Range, bytes | Range] = {}  # a column repeats its ranges
    ranges: dict[int, Range] = {}

    def read(place: int) -> bytes | None:
        if not isinstance(seat := cells[place], str | Range) or is_blank(seat):
            return _joined(seat)
        if seat not in seen:
            seen[seat] = read_seat(seat, game.ranged, game.board is None)
            check_top(seat, game.pack)
        if isinstance(held := seen[seat], bytes):
            return held
        ranges[place] = held
        return b""

    # Text with more cards than a hand may be a range.
    cards, empty = _read_rows((shape, cells), "hands", read, longest=game.hand or _MOST_IN_A_CELL)
    is_narrow = cards.shape[-1] == 1 and game.hand != 1 and not single
    if is_narrow and _is_one_row(cells):
        raise InputError(
            "each cell of hands is a seat, and none has more than one card: join the cards of a "
            'hand, as in "AsKd", or write what is unknown, as in "As??"'
        )
    by_seat, seats = None, shape[-1]
    if ranges:
        by_seat = np.fromiter(map(ranges.get, range(len(cells))), object).reshape(shape)
    if 1 not in empty:
        return cards, by_seat, None, []
    unset = [k for k in range(seats) if all(map(is_unset, cells[k::seats]))]
    return (
        cards,
        by_seat,
        np.ndarray(shape, bool, empty),
        [] if is_array(hands) else unset,
    )
