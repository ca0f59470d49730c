"""A position's cards, from text, lists, arrays and frames, whose cells may be empty."""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from fastdeck._support.checks import brief, is_blank, is_list, plain_array
from fastdeck._support.machine import check_room
from fastdeck.cards.arrays import Cards, as_cards
from fastdeck.cards.card import refuse_labelled
from fastdeck.cards.names import UNKNOWN
from fastdeck.cards.padding import Gap, Nested, nested_rows, padded
from fastdeck.errors import InputError, InputTypeError
from fastdeck.ranges.range import Range
from fastdeck.ranges.seats import read_seat
from fastdeck.rules import RULES

_NONE, _BLANK = Gap(), Gap()  # None may be written on purpose; NaN and "" are not
_NO_CARDS = np.zeros(0, np.uint8)


class SeatSizes(NamedTuple):
    """What the reader needs of a game. With no `board`, rows of any length are let through."""

    name: str
    ranged: int  # as for `read_seat`
    hand: int = 0
    board: int | None = None


def _cell(cell: Any, read_text: Callable[[Any], Any] = as_cards) -> Any:
    if is_blank(cell) or (isinstance(cell, str) and not cell.strip()):
        return _NONE if cell is None else _BLANK
    if isinstance(cell, str | Range):
        return read_text(cell)
    refuse_labelled(cell)
    cards = _numeric_cards(cell, "cards")
    return as_cards(cell) if cards is None else cards


def _shared_text(text: Any) -> Cards:
    if isinstance(text, str) and text in RULES:
        raise InputError(f"{text!r} was given as cards: write game={text!r}")
    return (
        _NO_CARDS if isinstance(text, str) and text.strip().lower() == "random" else as_cards(text)
    )


def _numeric_cards(cards: Any, name: str, in_cells: bool = False) -> Cards | None:
    """For an array of numbers, or one with no cells at all. `in_cells` if a cell is a row."""
    if not hasattr(cards, "__array__"):
        return None
    array = plain_array(cards, name)
    if array.dtype.kind in "OUTf" and array.ndim > 1 and not array.size:
        return np.zeros((*array.shape, 0) if in_cells else (*array.shape[:-1], 0), np.uint8)
    if array.dtype.kind in "OUT":
        return None
    if array.dtype.kind == "f" and array.size:  # pandas makes floats of a column with gaps
        check_room(array.size, 8)
        gaps = np.isnan(array)
        if gaps.all() and array.ndim < 2:
            return np.zeros((*array.shape, 0), np.uint8)
        if (gaps.any() or hasattr(cards, "iloc")) and (gaps | (array.clip(-1, 256) % 1 == 0)).all():
            return as_cards(np.where(gaps, UNKNOWN, array.clip(-1, 256)).astype(np.int16))
    refuse_labelled(cards)
    return as_cards(array)


def _either_way(cards: Any, name: str, read: Callable[[Any], Any], *gaps_from: int) -> Nested:
    """Single cards beside gaps may be one row or several. The first way that fits is taken."""
    try:
        return nested_rows(cards, name, read, gaps_from[0])
    except InputError as error:
        try:
            return nested_rows(cards, name, read, gaps_from[1])
        except InputError:
            raise error from None


def shared_cards(cards: Any, name: str, gaps_from: int, single: bool) -> Cards:
    found = _NO_CARDS if cards is None else _numeric_cards(cards, name)
    if found is None:
        read = functools.partial(_cell, read_text=_shared_text)
        shape, rows = _either_way(cards, name, read, gaps_from, 99)
        return np.frombuffer(b"".join(rows), np.uint8) if single else padded(shape, rows, name)
    return found.ravel() if single else found


def _one_table(seats: Any, read: Callable[[Any], Any]) -> Nested:
    """A list of seats, each with its cards grouped in any way."""
    if not (is_list(seats) or getattr(seats, "ndim", 0) == 1):
        raise InputTypeError(
            f'seats must be a list like ["AhAs", "KdKc"], not {brief(seats)}; equities takes rows'
        )
    rows = []
    for number, seat in enumerate(seats):
        shape, parts = nested_rows(seat, "seats", read, 0, (number,))
        if shape and any(isinstance(part, Range) for part in parts):
            raise InputError(f"seat {number} is a list with ranges; equities takes many positions")
        rows.append(b"".join(parts) if shape else parts[0])
    return (len(rows),), rows


def read_hands(hands: Any, game: SeatSizes, single: bool) -> tuple[Cards, Any, Any]:
    """With arrays of shape (..., seats), or None: the ranges, and the seats left blank."""
    if not single and (found := _numeric_cards(hands, "hands", in_cells=True)) is not None:
        return found, None, None
    seen: dict[Any, bytes | Range] = {}  # a column repeats its ranges

    def read_text(seat: str | Range) -> bytes | Range:
        if seat not in seen:
            seen[seat] = read_seat(seat, game.ranged, game.board is None)
        return seen[seat]

    read = functools.partial(_cell, read_text=read_text)
    shape, rows = _one_table(hands, read) if single else _either_way(hands, "hands", read, 99, 1)
    kinds, ranges, blank = set(map(type, rows)), None, None
    if Gap in kinds and shape:
        blank, none = (np.reshape([row is gap for row in rows], shape) for gap in (_BLANK, _NONE))
        on_purpose = none.reshape(-1, shape[-1]).all(axis=0) & (not hasattr(hands, "__array__"))
        blank |= none & ~on_purpose
    if kinds - {bytes, Gap}:
        ranges = np.fromiter((r if isinstance(r, Range) else None for r in rows), object).reshape(
            shape
        )
        rows = [b"" if isinstance(row, Range) else row for row in rows]
    return padded(shape, rows, "hands"), ranges, blank
