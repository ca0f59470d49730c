"""The one reader of poker positions, for `showdown`, the equity functions and the command."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastdeck._support.broadcasting import FlatRows, common_shape, flat_rows
from fastdeck._support.frames import FrameCells, read_frame
from fastdeck._support.machine import check_room
from fastdeck._support.orders import Order, order_of
from fastdeck.cards.arrays import Cards, first_where
from fastdeck.cards.names import UNKNOWN
from fastdeck.errors import InputError
from fastdeck.ranges.seats import OMAHA_ADVICE
from fastdeck.scoring.cells import SeatSizes, is_nested, read_hands, shared_cards
from fastdeck.scoring.frames import check_seat_order, shared_index
from fastdeck.scoring.stakes import (
    checked_folded,
    checked_money,
    for_every_seat,
    out_of_the_pot,
    read_by_seat,
    read_numbers,
)


class Positions(NamedTuple):
    """Every array has one leading axis, which runs through `shape`."""

    shape: tuple[int, ...]
    hands: FlatRows  # (rows, seats, cards), with no cards for a range
    board: FlatRows
    dead: FlatRows | None = None
    folded: FlatRows | None = None  # (rows, seats), bool
    stakes: FlatRows | None = None  # (rows, seats); None unless there is money
    pot: FlatRows | None = None  # (rows, 1); likewise
    ranges: FlatRows | None = None  # (rows, seats), each a Range or None
    labels: Any = None  # the index of the pandas frames that were given

    def order(self) -> Order:
        return order_of(self.hands) if isinstance(self.hands, np.ndarray) else "C"

    def rows(self, picked: Any) -> "Positions":
        """With plain arrays. `picked` is a slice or, if they were plain already, row numbers."""
        arrays: list[Any] = [None if array is None else array[picked] for array in self[1:-1]]
        return Positions((len(arrays[0]),), *arrays)


def _at_most(cards: Cards, size: int, holder: str, own_axes: int) -> Cards:
    """Without any columns of padding past `size`."""
    if cards.shape[-1] <= size:
        return cards
    extra = (cards[..., size:] != UNKNOWN).any(axis=tuple(range(-own_axes, 0)))
    if extra.any():
        where = first_where(np.asarray(extra)[..., None])[1]
        refusal = f"too many cards{where}: {holder} holds {size}"
        is_omaha = (own_axes, size, cards.shape[-1]) == (2, 2, 4)
        raise InputError(f"{refusal}; {OMAHA_ADVICE}" if is_omaha else refusal)
    return cards[..., :size]


def _frames_among(arguments: dict[str, Any], single: bool) -> tuple[dict[str, FrameCells], Any]:
    """Those with a row for each position, and their index. Each of `arguments` gets its cells."""
    frames = {}
    for name, value in arguments.items():
        if value is None or type(value) is str:
            continue
        if frame := read_frame(value):
            frames[name], arguments[name] = frame, frame.cells
        elif isinstance(value, (list, tuple)) and value and not single and read_frame(value[0]):
            raise InputError(
                f"{name} is a list of columns, which could be seats or positions: give them as one "
                'frame, like frame[["a", "b"]], or make each position a plain list'
            )
    if not frames:
        return frames, None
    by_seat = {name: frames[name] for name in ("hands", "folded", "stakes") if name in frames}
    if single:  # a column is then a frame's row, whose index names the seats
        if "hands" in frames and frames["hands"].names:
            raise InputError("seats is a frame, with a row for each position; equities takes those")
        check_seat_order(
            {k: list(f.row_labels) for k, f in by_seat.items() if f.row_labels is not None}
        )
        return {}, None
    check_seat_order({name: frame.names for name, frame in by_seat.items()})
    return frames, shared_index(frames)


def _read_arguments(
    arguments: dict[str, Any], frames: dict[str, FrameCells], held: Cards
) -> dict[str, NDArray[Any]]:
    """All that were given but the hands, each with one axis of its own."""
    seats, axes, pot = held.shape[-2], held.ndim - 2, arguments["pot"]
    given: dict[str, NDArray[Any]] = {}
    given["board"] = shared_cards(arguments["board"], "board", axes, "board" in frames)
    if arguments["dead"] is not None:
        given["dead"] = shared_cards(arguments["dead"], "dead", axes, "dead" in frames)
    for name in ("folded", "stakes"):
        if arguments[name] is not None:
            given[name] = read_by_seat(arguments[name], name, seats, name in frames)
    if "stakes" in given or not (type(pot) is int and pot == 0):
        given["stakes"] = given["stakes"] if "stakes" in given else np.zeros(seats)
        amounts = read_numbers(0 if pot is None else pot, "pot")
        is_frame = "pot" in frames and amounts.ndim > 1
        given["pot"] = amounts.sum(axis=1, keepdims=True) if is_frame else amounts[..., None]
    return given


def _shape_of(
    held: Cards, given: dict[str, NDArray[Any]], frames: dict[str, FrameCells], dead: Any
) -> tuple[int, ...]:
    shape = common_shape({"hands": held.shape[:-2]} | {k: a.shape[:-1] for k, a in given.items()})
    for name, frame in frames.items():
        if len(frame.cells) != shape[-1]:  # which would be broadcast
            raise InputError(f"{name} has one row, but there are {shape[-1]:,} positions")
    is_listed = "dead" in given and "dead" not in frames and is_nested(dead) and len(dead) > 1
    if is_listed and given["dead"].shape == shape and all(isinstance(card, str) for card in dead):
        raise InputError(
            'dead has as many single cards as there are positions: write them as one text, "3c '
            '4c", if all are dead everywhere, or as rows, [["3c"], ["4c"]], for one each'
        )
    return shape


def _are_dealt(hands: Any, board: Any) -> bool:
    """Whether they are as `Deals` gives them, and so need no reading."""
    are_cards = type(hands) is type(board) is np.ndarray and hands.dtype == board.dtype == np.uint8
    return are_cards and hands.ndim == board.ndim + 1 > 1 and hands.shape[:-2] == board.shape[:-1]


def read_positions(
    game: SeatSizes,
    hands: Any,
    board: Any,
    dead: Any = None,
    folded: ArrayLike | None = None,
    stakes: ArrayLike | None = None,
    pot: ArrayLike = 0,
    single: bool = False,
) -> Positions:
    """With `single`, `hands` lists the seats of one position, and the cards are from `one_row`."""
    nothing_else = dead is folded is stakes is game.board is None and type(pot) is int and not pot
    if nothing_else and _are_dealt(hands, board):
        shape = board.shape[:-1]
        return Positions(shape, flat_rows(hands, shape, 2), flat_rows(board, shape))
    arguments = {"hands": hands, "board": board, "dead": dead}
    arguments |= {"folded": folded, "stakes": stakes, "pot": pot}
    frames, labels = _frames_among(arguments, single)
    held, ranges, empty, unset = read_hands(arguments["hands"], game, single, "hands" in frames)
    given = _read_arguments(arguments, frames, held)
    shape = _shape_of(held, given, frames, dead)
    if shape:
        if single:
            raise InputError(
                f"folded, stakes or pot has rows, of shape {shape}; equities takes those"
            )
        check_room(math.prod(shape), 4 * held.shape[-2])

    if folded is not None:
        given["folded"] = checked_folded(given["folded"], empty)
    for seat in unset:
        if folded is None or not given["folded"][..., seat].all():
            raise InputError(
                f'seat {seat} is None{"" if single else " in every row"}: write "random" if its '
                "cards are unknown, or leave it out if nobody sits there"
            )
    if "stakes" in given and given["stakes"].shape[-1] != held.shape[-2]:
        given["stakes"] = for_every_seat(
            given["stakes"], held.shape[-2], empty, given.get("folded")
        )
    if empty is not None:
        given["folded"] = out_of_the_pot(given, empty)
    if "folded" in given and (nobody := given["folded"].all(axis=-1, keepdims=True)).any():
        raise InputError(f"every seat has folded{first_where(np.asarray(nobody))[1]}")
    if "pot" in given:
        given["stakes"] = checked_money(given["stakes"], "a stake", given.get("folded"))
        given["pot"] = checked_money(given["pot"], "pot")
    if game.board is not None:
        held = _at_most(held, game.hand, f"a seat of {game.name}", 2)
        given["board"] = _at_most(given["board"], game.board, f"the board of {game.name}", 1)
    if ranges is not None:
        given["ranges"] = ranges
    rows: dict[str, Any] = {name: flat_rows(array, shape) for name, array in given.items()}
    return Positions(
        shape, flat_rows(held, shape, 2), **rows, labels=labels if len(shape) == 1 else None
    )
