"""The one reader of poker positions, for `showdown`, the equity functions and the command."""

from __future__ import annotations

import dataclasses
import math
from typing import TYPE_CHECKING, Any, NamedTuple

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
from fastdeck.scoring.cells import (
    Seats,
    SeatSizes,
    is_nested,
    read_hands,
    shared_cards,
    shared_cards_of_frame,
)
from fastdeck.scoring.frames import check_seat_order, shared_index
from fastdeck.scoring.stakes import (
    Numbers,
    checked_folded,
    checked_money,
    for_every_seat,
    out_of_the_pot,
    read_by_seat,
    read_numbers,
)

if TYPE_CHECKING:
    import pandas

_BY_SEAT = ("hands", "folded", "stakes")  # the arguments that have a value for each seat


class Positions(NamedTuple):
    """Checked poker positions. Every array has one leading axis, which runs through `shape`."""

    shape: tuple[int, ...]
    hands: FlatRows  # (rows, seats, cards), with no cards for a range
    board: FlatRows
    dead: FlatRows | None = None
    folded: FlatRows | None = None  # (rows, seats), bool
    stakes: FlatRows | None = None  # (rows, seats); None unless there is money
    pot: FlatRows | None = None  # (rows, 1); likewise
    ranges: FlatRows | None = None  # (rows, seats), each a Range or None
    labels: pandas.Index[Any] | None = None  # the index of the pandas frames that were given

    def order(self) -> Order:
        """Say whether the hands are stored in rows or in columns."""
        return order_of(self.hands) if isinstance(self.hands, np.ndarray) else "C"

    def rows(self, picked: Any) -> Positions:
        """Return some of the positions, in plain arrays and without labels.

        `picked` is a slice or, if the arrays were plain already, row numbers.
        """
        hands = self.hands[picked]
        return Positions(
            (len(hands),),
            hands,
            self.board[picked],
            None if self.dead is None else self.dead[picked],
            None if self.folded is None else self.folded[picked],
            None if self.stakes is None else self.stakes[picked],
            None if self.pot is None else self.pot[picked],
            None if self.ranges is None else self.ranges[picked],
        )


@dataclasses.dataclass
class _Table:
    """The arguments beside the hands, as arrays that each have one axis of their own.

    They are not yet checked or broadcast. `stakes` and `pot` are both None if there is no money.
    """

    board: Cards
    dead: Cards | None = None
    folded: Numbers | None = None
    stakes: Numbers | None = None
    pot: Numbers | None = None


def _open_frames(arguments: dict[str, object], single: bool) -> dict[str, FrameCells]:
    """Return the frames and columns among `arguments`, and put each one's cells in its place."""
    frames = {}
    for name, value in arguments.items():
        if value is None or type(value) is str:
            continue
        frame = read_frame(value)
        if frame:
            frames[name] = frame
            arguments[name] = frame.cells
        elif isinstance(value, (list, tuple)) and value and not single and read_frame(value[0]):
            raise InputError(
                f"{name} is a list of columns, which could be seats or positions: give them as one "
                'frame, like frame[["a", "b"]], or make each position a plain list'
            )
    return frames


def _check_rows_of_frames(frames: dict[str, FrameCells]) -> None:
    """Check the columns of a single position. Each is a frame's row, whose index names seats."""
    if "hands" in frames and frames["hands"].names:
        raise InputError("seats is a frame, with a row for each position; equities takes those")
    seat_names = {
        name: list(frame.row_labels)
        for name, frame in frames.items()
        if name in _BY_SEAT and frame.row_labels is not None
    }
    check_seat_order(seat_names)


def _read_shared(
    cards: object, name: str, frames: dict[str, FrameCells], position_axes: int
) -> Cards:
    if name in frames:
        return shared_cards_of_frame(frames[name].cells, name)
    return shared_cards(cards, name, position_axes)


def _read_table(arguments: dict[str, object], frames: dict[str, FrameCells], held: Cards) -> _Table:
    """Read every argument but the hands, which are `held`."""
    seats = held.shape[-2]
    position_axes = held.ndim - 2
    table = _Table(_read_shared(arguments["board"], "board", frames, position_axes))
    if arguments["dead"] is not None:
        table.dead = _read_shared(arguments["dead"], "dead", frames, position_axes)
    if arguments["folded"] is not None:
        table.folded = read_by_seat(arguments["folded"], "folded", seats, "folded" in frames)

    pot = arguments["pot"]
    if arguments["stakes"] is not None:
        table.stakes = read_by_seat(arguments["stakes"], "stakes", seats, "stakes" in frames)
    elif type(pot) is int and pot == 0:
        return table
    else:
        table.stakes = np.zeros(seats)

    amounts = read_numbers(0 if pot is None else pot, "pot")
    if "pot" in frames and amounts.ndim > 1:
        table.pot = amounts.sum(axis=1, keepdims=True)
    else:
        table.pot = amounts[..., None]
    return table


def _shape_of(held: Cards, table: _Table, frames: dict[str, FrameCells]) -> tuple[int, ...]:
    """Return the shape of the positions, to which the arguments' leading axes broadcast."""
    leading_axes = {"hands": held.shape[:-2]}
    for name, array in vars(table).items():
        if array is not None:
            leading_axes[name] = array.shape[:-1]
    shape = common_shape(leading_axes)
    for name, frame in frames.items():
        if len(frame.cells) != shape[-1]:  # which would be broadcast
            raise InputError(f"{name} has one row, but there are {shape[-1]:,} positions")
    return shape


def _refuse_ambiguous_dead(dead: object, cards: Cards, shape: tuple[int, ...]) -> None:
    """Refuse a list of dead cards that could as well be one card for each position."""
    if not is_nested(dead) or len(dead) <= 1:
        return
    if cards.shape == shape and all(isinstance(card, str) for card in dead):
        raise InputError(
            'dead has as many single cards as there are positions: write them as one text, "3c '
            '4c", if all are dead everywhere, or as rows, [["3c"], ["4c"]], for one each'
        )


def _check_players(table: _Table, seats: Seats, single: bool) -> None:
    """Check who plays and what they put in, and leave `table` as `Positions` needs it.

    Every seat then has its own stake, and empty seats count as folded.
    """
    folded = None if table.folded is None else checked_folded(table.folded, seats.empty)
    for seat in seats.unset:
        if folded is None or not folded[..., seat].all():
            raise InputError(
                f'seat {seat} is None{"" if single else " in every row"}: write "random" if its '
                "cards are unknown, or leave it out if nobody sits there"
            )

    seat_count = seats.cards.shape[-2]
    if table.stakes is not None and table.stakes.shape[-1] != seat_count:
        table.stakes = for_every_seat(table.stakes, seat_count, seats.empty, folded)
    if seats.empty is not None:
        folded = out_of_the_pot(seats.empty, folded, table.stakes)
    if folded is not None:
        nobody_left = folded.all(axis=-1, keepdims=True)
        if nobody_left.any():
            _, where = first_where(np.asarray(nobody_left))
            raise InputError(f"every seat has folded{where}")
    table.folded = folded

    if table.stakes is not None and table.pot is not None:
        table.stakes = checked_money(table.stakes, "a stake", folded)
        table.pot = checked_money(table.pot, "pot")


def _at_most(cards: Cards, size: int, holder: str, own_axes: int) -> Cards:
    """Drop any columns of padding past `size`, and refuse any cards there."""
    if cards.shape[-1] <= size:
        return cards
    has_extra = (cards[..., size:] != UNKNOWN).any(axis=tuple(range(-own_axes, 0)))
    if has_extra.any():
        _, where = first_where(np.asarray(has_extra)[..., None])
        refusal = f"too many cards{where}: {holder} holds {size}"
        looks_like_omaha = own_axes == 2 and size == 2 and cards.shape[-1] == 4
        raise InputError(f"{refusal}; {OMAHA_ADVICE}" if looks_like_omaha else refusal)
    return cards[..., :size]


def _are_as_dealt(hands: NDArray[np.generic], board: NDArray[np.generic]) -> bool:
    """Say whether these arrays are as `Deals` gives them, and so need no reading."""
    are_cards = hands.dtype == np.uint8 and board.dtype == np.uint8
    have_the_axes = board.ndim > 0 and hands.ndim == board.ndim + 1
    return are_cards and have_the_axes and hands.shape[:-2] == board.shape[:-1]


def read_positions(
    game: SeatSizes,
    hands: object,
    board: object,
    dead: object = None,
    folded: ArrayLike | None = None,
    stakes: ArrayLike | None = None,
    pot: ArrayLike = 0,
    single: bool = False,
) -> Positions:
    """Read and check the arguments that describe positions, and broadcast them together.

    With `single`, `hands` lists the seats of one position, and the other cards are from `one_row`.
    """
    if type(hands) is np.ndarray and type(board) is np.ndarray and game.board is None:
        has_no_money = stakes is None and type(pot) is int and pot == 0
        if has_no_money and dead is None and folded is None and _are_as_dealt(hands, board):
            shape = board.shape[:-1]
            return Positions(shape, flat_rows(hands, shape, 2), flat_rows(board, shape))

    arguments = {
        "hands": hands,
        "board": board,
        "dead": dead,
        "folded": folded,
        "stakes": stakes,
        "pot": pot,
    }
    frames = _open_frames(arguments, single)
    labels = None
    if frames and single:
        _check_rows_of_frames(frames)
        frames = {}  # none of them has a row for each position
    elif frames:
        check_seat_order({name: frames[name].names for name in _BY_SEAT if name in frames})
        labels = shared_index(frames)

    seats = read_hands(arguments["hands"], game, single, "hands" in frames)
    held = seats.cards
    table = _read_table(arguments, frames, held)

    shape = _shape_of(held, table, frames)
    if table.dead is not None and "dead" not in frames:
        _refuse_ambiguous_dead(dead, table.dead, shape)
    if shape:
        if single:
            raise InputError(
                f"folded, stakes or pot has rows, of shape {shape}; equities takes those"
            )
        check_room(math.prod(shape), 4 * held.shape[-2])

    _check_players(table, seats, single)
    if game.board is not None:
        held = _at_most(held, game.hand, f"a seat of {game.name}", own_axes=2)
        table.board = _at_most(table.board, game.board, f"the board of {game.name}", own_axes=1)

    return Positions(
        shape,
        flat_rows(held, shape, 2),
        flat_rows(table.board, shape),
        None if table.dead is None else flat_rows(table.dead, shape),
        None if table.folded is None else flat_rows(table.folded, shape),
        None if table.stakes is None else flat_rows(table.stakes, shape),
        None if table.pot is None else flat_rows(table.pot, shape),
        None if seats.ranges is None else flat_rows(seats.ranges, shape),
        labels if len(shape) == 1 else None,
    )
