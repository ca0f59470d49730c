"""The readers of a position's cards, from text, lists and arrays whose cells may be empty.

A list of single cards is one hand or one board. In `hands`, the level above the hands is the seats.
Any levels above that are the positions. `is_column` says that the cells came from a frame or a
column, so that their first axis is the positions.
"""

import math
import sys
from collections.abc import Callable, Collection
from typing import Any, NamedTuple, TypeGuard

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
from fastdeck.cards.reader import plain_cards, read_cells
from fastdeck.errors import FastdeckError, InputError, InputTypeError
from fastdeck.ranges.range import Range, check_top
from fastdeck.ranges.seats import read_seat
from fastdeck.rules import RULES

_DEEPEST = 8  # levels of lists
_MOST_IN_A_CELL = 255  # cards
_CELL_BYTES = 100  # roughly what reading a cell takes
_COMMON_TYPES = {list, str, int, float, bool, type(None)}
_NUMBER_TYPES = (int, float, np.float64, np.int64)
_COLUMN_ADVICE = "a column has a cell for each position, so give one position's seats as a list"


class SeatSizes(NamedTuple):
    """What the reader needs of a game. With no `board`, rows of any length are let through."""

    name: str
    ranged: int  # the cards in a hand from a range, or 0 if the deck takes no ranges
    hand: int = 0
    board: int | None = None
    pack: int = PACK  # how many cards its deck has


class CellGrid(NamedTuple):
    """The cells of nested lists in one flat list, with the shape that they had."""

    shape: tuple[int, ...]
    cells: list[object]


class Seats(NamedTuple):
    """What `hands` says of each seat in each position."""

    cards: Cards  # (..., seats, cards), with no cards for a range
    ranges: NDArray[np.object_] | None  # (..., seats), each a Range or None; None if none has one
    empty: NDArray[np.bool_] | None  # (..., seats); None if no cell is empty
    unset: list[int]  # the seats that a plain list leaves as None in every row


def is_nested(cell: object) -> TypeGuard[Collection[object]]:
    """Say whether the cell is a list or an array, and so holds further cells."""
    if type(cell) in _COMMON_TYPES:  # which are told apart quickly
        return type(cell) is list
    return is_list(cell) or len(getattr(cell, "shape", ())) > 0


def _is_one_card(cell: object) -> bool:
    if not isinstance(cell, str):
        return not (is_nested(cell) or is_blank(cell) or isinstance(cell, Range | set | frozenset))
    try:
        return len(plain_cards(cell) or read_text(cell)) == 1
    except InputError:
        return False


def _is_one_row(cell: object) -> bool:
    """Say whether the cell is at most one hand or one board, and not a list of them."""
    if not is_nested(cell) or plain_cards(cell):
        return True
    if isinstance(cell, range):  # which may be too long to look through
        return True
    return all(_is_one_card(item) or is_blank(item) for item in cell)


def unnested(
    nested: object,
    name: str,
    is_innermost: Callable[[object], bool],
    fewest_axes: int,
    most_axes: float = math.inf,
) -> CellGrid:
    """Open nested lists level by level, until all the cells of a level are `is_innermost`.

    The grid has from `fewest_axes` to `most_axes` axes, and NaN fills up short lists.
    """
    shape: tuple[int, ...] = ()
    cells = [nested]
    while True:
        needs_an_axis = len(shape) < fewest_axes
        if not needs_an_axis and (len(shape) >= most_axes or all(map(is_innermost, cells))):
            return CellGrid(shape, cells)

        lists = list(filter(is_nested, cells))
        if len(lists) < len(cells):
            row = next(row for row, cell in enumerate(cells) if not is_nested(cell))
            refusal = f"{name}{in_row(row, shape)} must be a list, not {brief(cells[row])}"
            raise InputError(f"{refusal}; {_COLUMN_ADVICE}" if needs_an_axis else refusal)
        if len(shape) == _DEEPEST:
            raise InputError(f"the lists of {name} are nested too deeply")

        width = max(map(len, lists), default=2)  # a column of no rows needs seats too
        check_room(len(lists) * width, _CELL_BYTES)
        shape = (*shape, width)
        cells = [np.nan] * (len(lists) * width)
        for row, items in enumerate(lists):
            start = row * width
            cells[start : start + len(items)] = items


def _refuse_zero_among_text(parts: list[object]) -> None:
    """Refuse a 0 beside the text of several cards, since it is a blank that was filled in."""
    has_several_cards = any(
        isinstance(part, str) and not _is_one_card(part) and not is_blank(part) for part in parts
    )
    if has_several_cards and any(type(part) in _NUMBER_TYPES and part == 0 for part in parts):
        raise InputError(
            f'{brief(parts)} has the number 0 among text: leave an empty cell blank, or write "2c" '
            "for the two of clubs"
        )


def _cards_in(cell: Any, levels_left: int = _DEEPEST) -> bytes | None:
    """Return all the cards of a cell, however they are grouped, or None if it is empty."""
    if is_blank(cell):
        return None

    if isinstance(cell, str):
        if cell in RULES:
            raise InputError(f"{cell!r} was given as cards: write game={cell!r}")
        if cell.strip().lower() == "random":
            return b""
        return bytes(read_text(cell))

    if is_nested(cell):
        if not levels_left:
            raise InputError("the lists of cards are nested too deeply")
        if len(cell) > _MOST_IN_A_CELL:
            raise InputError(f"too many cards: a list of {len(cell):,}")
        parts = list(cell)
        _refuse_zero_among_text(parts)
        cards, _, empty = read_cells(
            parts, lambda place: _cards_in(parts[place], levels_left - 1), len(parts) or 1
        )
        return None if all(empty) else bytes(cards)

    refuse_labelled(cell)
    if isinstance(cell, float | np.floating) and float(cell).is_integer():
        cell = int(cell)
    return as_cards(cell).tobytes()


def _read_rows(
    grid: CellGrid,
    name: str,
    read: Callable[[int], bytes | None],
    cells_in_a_row: int = 1,
    longest_plain: int = sys.maxsize,
) -> tuple[Cards, bytearray]:
    """Return the grid's cards, and a 1 for each empty cell. An error names its row.

    `read` is given the place of each cell that is not up to `longest_plain` plain cards.
    """

    def read_or_name_the_row(place: int) -> bytes | None:
        try:
            return read(place)
        except FastdeckError as error:
            row = np.unravel_index(place // cells_in_a_row, grid.shape)
            raise type(error)(f"{row_name(row)} of {name}: {error}") from None

    cards, width, empty = read_cells(
        grid.cells, read_or_name_the_row, cells_in_a_row, longest_plain
    )
    return np.ndarray((*grid.shape, width), np.uint8, cards), empty


def _numeric_cards(cards: object, name: str, is_column: bool = False) -> Cards | None:
    """Read an array of numbers as cards. Return None for anything else."""
    if not is_array(cards):
        return None
    array = plain_array(cards, name)
    if array.dtype.kind in "OUT":  # objects or text
        return None
    if array.dtype.kind == "f" and array.size:  # a column with gaps is made of floats
        check_room(array.size, 8)
        gaps = np.isnan(array)
        if gaps.all() and (is_column or array.ndim == 1):
            return np.zeros((len(array), 0), np.uint8)
        if is_column or gaps.any():
            codes = array.clip(-1, UNKNOWN + 1)  # so that what is no card stays none as an int16
            if (gaps | (codes % 1 == 0)).all():
                array = np.where(gaps, UNKNOWN, codes).astype(np.int16)
    refuse_labelled(cards)
    return as_cards(array)


def one_row(cards: object, name: str) -> list[int]:
    """Read the board or the dead cards of a single position."""
    if cards is None:
        return []
    codes = plain_cards(cards)
    if codes is None:
        try:
            frame = read_frame(cards)
            codes = _cards_in(frame.cells if frame else cards)
        except FastdeckError as error:
            raise type(error)(f"{name}: {error}") from None
    return list(codes) if codes else []


def _is_for_all_positions(cards: object, name: str) -> bool:
    """Say whether the board or the dead cards are one row, which all the positions share."""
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


def shared_cards(cards: object, name: str, position_axes: int) -> Cards:
    """Read the board or the dead cards, from anything but a frame or a column.

    Lists have no more leading axes than the hands' `position_axes`, or one. What lies deeper is
    joined, such as a row's flop, turn and river.
    """
    plain = plain_cards(cards)
    if plain:
        return np.frombuffer(plain, np.uint8)
    numeric = _numeric_cards(cards, name)
    if numeric is not None:
        return numeric
    if _is_for_all_positions(cards, name):
        return np.array(one_row(cards, name), np.uint8)
    grid = unnested(cards, name, _is_one_row, fewest_axes=1, most_axes=position_axes)
    cells = grid.cells
    rows, _ = _read_rows(grid, name, lambda place: _cards_in(cells[place]))
    return rows


def shared_cards_of_frame(table: NDArray[np.generic], name: str) -> Cards:
    """Read the board or the dead cards from the cells of a frame or a column, joining each row."""
    if table.ndim == 1:
        table = table[:, None]
    numeric = _numeric_cards(table, name, is_column=True)
    if numeric is not None:
        return numeric
    refuse_filled_blanks(table, name)
    cells = table.ravel().tolist()
    rows, _ = _read_rows(
        CellGrid((len(table),), cells),
        name,
        lambda place: _cards_in(cells[place]),
        cells_in_a_row=max(table.shape[1], 1),
    )
    return rows


def _could_be_seats(cell: object) -> bool:
    return is_nested(cell) and len(cell) > 1 and all(isinstance(item, str) for item in cell)


def _seat_grid(hands: Any, game: SeatSizes, single: bool, is_column: bool) -> CellGrid:
    """Lay `hands` out with a cell for each seat of each position."""
    if single:
        if not is_nested(hands):
            raise InputTypeError(f'seats must be a list like ["AhAs", "KdKc"], not {brief(hands)}')
        return CellGrid((len(hands),), list(hands))

    if getattr(hands, "ndim", 0) > 1 and (is_column or not len(hands)):
        refuse_filled_blanks(hands, "hands")
        grid = CellGrid(hands.shape, hands.ravel().tolist())
    else:
        grid = unnested(hands, "hands", _is_one_row, fewest_axes=2 if is_column else 0)

    if not grid.shape:
        raise InputError('hands needs a row for each player, like ["AhAs", "KdKc"]')
    # Only an unfinished hand can be a single card, so a showdown has just the one reading.
    if game.board is not None and len(grid.shape) == 1 and all(map(_could_be_seats, grid.cells)):
        raise InputError(
            f'{brief(hands)} has two readings: write one position like ["AsKd", "QhJc"], or '
            'positions with one card a seat like [["As??", "Kd??"], ["Qh??", "Jc??"]]'
        )
    return grid


def _is_unset(seat: object) -> bool:
    """Say whether the seat is written as a Dealer is told that its cards are unknown."""
    return seat is None or (is_nested(seat) and not len(seat))


def _unset_seats(grid: CellGrid) -> list[int]:
    seats = grid.shape[-1]
    return [seat for seat in range(seats) if all(map(_is_unset, grid.cells[seat::seats]))]


def read_hands(hands: object, game: SeatSizes, single: bool, is_column: bool) -> Seats:
    """Read each seat's cards or range. With `single`, `hands` lists the seats of one position."""
    if not (single or is_column):
        numeric = _numeric_cards(hands, "hands")
        if numeric is not None and numeric.ndim > 1:
            return Seats(numeric, None, None, [])

    grid = _seat_grid(hands, game, single, is_column)
    shape, cells = grid
    already_read: dict[str | Range, bytes | Range] = {}  # a column repeats its ranges
    range_at: dict[int, Range] = {}

    def read(place: int) -> bytes | None:
        seat = cells[place]
        if not isinstance(seat, str | Range) or is_blank(seat):
            return _cards_in(seat)
        if seat not in already_read:
            already_read[seat] = read_seat(seat, game.ranged, game.board is None)
            check_top(seat, game.pack)
        held = already_read[seat]
        if isinstance(held, bytes):
            return held
        range_at[place] = held
        return b""

    # Text with more cards than a hand may be a range.
    cards, empty = _read_rows(grid, "hands", read, longest_plain=game.hand or _MOST_IN_A_CELL)
    is_narrow = cards.shape[-1] == 1 and game.hand != 1 and not single
    if is_narrow and _is_one_row(cells):
        raise InputError(
            "each cell of hands is a seat, and none has more than one card: join the cards of a "
            'hand, as in "AsKd", or write what is unknown, as in "As??"'
        )

    ranges = None
    if range_at:
        ranges = np.fromiter(map(range_at.get, range(len(cells))), object).reshape(shape)
    if 1 not in empty:
        return Seats(cards, ranges, None, [])
    unset = [] if is_array(hands) else _unset_seats(grid)
    return Seats(cards, ranges, np.ndarray(shape, bool, empty), unset)
