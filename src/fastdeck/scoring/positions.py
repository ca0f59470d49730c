"""The one reader of poker positions, for `showdown`, the equity functions and the command."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastdeck._support.broadcasting import FlatRows, common_shape, flat_rows
from fastdeck._support.checks import is_list
from fastdeck._support.machine import check_room
from fastdeck._support.warning import warn
from fastdeck.cards.arrays import Cards, first_where
from fastdeck.cards.names import UNKNOWN
from fastdeck.errors import InputError
from fastdeck.ranges.seats import OMAHA_ADVICE
from fastdeck.scoring.cells import SeatSizes, read_hands, shared_cards
from fastdeck.scoring.stakes import checked_folded, checked_money, read_numbers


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

    def rows(self, first: int, stop: int) -> "Positions":
        """With plain arrays."""
        arrays: list[Any] = [None if array is None else array[first:stop] for array in self[1:]]
        return Positions((stop - first,), *arrays)


def _at_most(cards: Cards, size: int, holder: str, own_axes: int) -> Cards:
    """Without any columns of padding past `size`."""
    if cards.shape[-1] <= size:
        return cards
    extra = (cards[..., size:] != UNKNOWN).any(axis=tuple(range(-own_axes, 0)))
    if extra.any():
        where = first_where(np.asarray(extra)[..., None])[1]
        advice = f"; {OMAHA_ADVICE}" * ((own_axes, size, cards.shape[-1]) == (2, 2, 4))
        raise InputError(f"too many cards{where}: {holder} holds {size}{advice}")
    return cards[..., :size]


def _check_dead_column(dead: Any) -> None:
    """For as many single cards as there are positions."""
    advice = (
        'write them as one text, "3c 4c", if all are dead everywhere, or as rows, '
        '[["3c"], ["4c"]], for one each'
    )
    if hasattr(dead, "iloc"):
        warn(f"each card of the column dead was taken to be dead in every position: {advice}")
    elif is_list(dead) and all(isinstance(card, str) for card in dead):
        raise InputError(f"dead has as many single cards as there are positions: {advice}")


def _warn_of_blank_seats(blank: NDArray[np.bool_]) -> None:
    if blank.any():
        index, where = first_where(blank)
        warn(
            f"seat {index[-1]}{where} is blank, and was taken as a live opponent with unknown "
            'cards: write "random" for that, or mark an empty seat in folded='
        )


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
    """With `single`, `hands` lists the seats of one position, and nothing has leading axes."""
    nothing_else = dead is folded is stakes is game.board is None and type(pot) is int and not pot
    if nothing_else and _are_dealt(hands, board):
        shape = board.shape[:-1]
        return Positions(shape, flat_rows(hands, shape, 2), flat_rows(board, shape))
    held, ranges, blank = read_hands(hands, game, single)
    if held.ndim < 2:
        raise InputError('hands needs a row for each player, like ["AhAs", "KdKc"]')
    seats, axes = held.shape[-2], held.ndim - 2
    given: dict[str, NDArray[Any]] = {"board": shared_cards(board, "board", axes, single)}
    if dead is not None:
        given["dead"] = shared_cards(dead, "dead", max(axes, 1), single)
    if folded is not None:
        given["folded"] = read_numbers(folded, "folded", seats, "biuf")
    if stakes is not None or not (type(pot) is int and pot == 0):
        given["stakes"] = read_numbers(
            [0] * seats if stakes is None else stakes, "stakes", seats, "iuf"
        )
        given["pot"] = read_numbers(0 if pot is None else pot, "pot", None, "iuf")
    shape = common_shape({"hands": held.shape[:-2]} | {k: a.shape[:-1] for k, a in given.items()})
    if shape:
        if single:
            raise InputError(
                f"folded, stakes or pot has rows, of shape {shape}; equities takes those"
            )
        check_room(math.prod(shape), 4 * seats)

    if folded is not None:
        given["folded"] = checked_folded(given["folded"])
    if "pot" in given:
        given["stakes"] = checked_money(given["stakes"], "a stake", given.get("folded"))
        given["pot"] = checked_money(given["pot"], "pot")
    if game.board is not None:
        held = _at_most(held, game.hand, f"a seat of {game.name}", 2)
        given["board"] = _at_most(given["board"], game.board, f"the board of {game.name}", 1)
        if dead is not None and given["dead"].shape == shape and shape[0] > 1:
            _check_dead_column(dead)
        if blank is not None:
            _warn_of_blank_seats(blank if folded is None else blank & ~given["folded"])
    if ranges is not None:
        given["ranges"] = ranges
    rows: dict[str, Any] = {name: flat_rows(array, shape) for name, array in given.items()}
    return Positions(shape, flat_rows(held, shape, 2), **rows)
