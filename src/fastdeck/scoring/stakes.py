"""Reads who has folded, what each seat put in, and the money that belongs to no seat."""

import numbers
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastdeck._support.blanks import is_blank
from fastdeck._support.checks import brief, plain_array
from fastdeck._support.machine import check_room
from fastdeck.cards.arrays import first_where
from fastdeck.errors import InputError, InputTypeError
from fastdeck.scoring.cells import is_nested, unnested

Numbers: TypeAlias = NDArray[np.bool_ | np.integer | np.floating]

_MOST_MONEY = 1e300


def _cells_as_floats(table: NDArray[np.generic], name: str, takes_flags: bool) -> Numbers:
    """Read an array of objects, as from Decimals, or a frame with nullable or mixed columns."""
    cells = [np.nan if is_blank(cell) else cell for cell in table.flat]
    for cell in cells:
        is_flag = isinstance(cell, bool | np.bool_)
        is_allowed = takes_flags if is_flag else isinstance(cell, numbers.Number)
        if not is_allowed:
            raise InputTypeError(f"{name} must be numbers, not {brief(cell)}")
    try:
        return np.array(cells, np.float64).reshape(table.shape)
    except (OverflowError, TypeError, ValueError) as error:
        raise InputError(f"{name} must be finite numbers: {error}") from None


def read_numbers(values: object, name: str) -> Numbers:
    """Read the argument `name` as numbers, with NaN for an empty cell. `folded` may be booleans."""
    takes_flags = name == "folded"
    array = plain_array(values, name)
    check_room(array.size, 8)
    if array.dtype.kind == "U":  # NumPy has turned any numbers beside the text into text
        array = np.array(values, object)
    if array.dtype.kind == "O":
        return _cells_as_floats(array, name, takes_flags)
    kinds = "biuf" if takes_flags else "iuf"
    if array.dtype.kind not in kinds and array.size:
        wanted = "True or False for each seat" if takes_flags else "numbers"
        raise InputTypeError(f"{name} must be {wanted}, not {array.dtype}")
    return array


def _holds_lists(values: Any) -> bool:
    """Say whether it is a list, or an array of objects, with lists among its items."""
    may_hold_lists = (
        isinstance(values, list | tuple) or getattr(values, "dtype", None) == np.object_
    )
    return may_hold_lists and getattr(values, "ndim", 1) > 0 and any(map(is_nested, values))


def _padded_rows(rows: object, name: str) -> NDArray[np.generic]:
    """Make one array of lists that may differ in length, filling up the short ones with NaN."""
    grid = unnested(rows, name, lambda cell: not is_nested(cell), fewest_axes=2)
    has_text = str in set(map(type, grid.cells))
    return np.array(grid.cells, object if has_text else None).reshape(grid.shape)


def read_by_seat(values: Any, name: str, seats: int, is_column: bool) -> Numbers:
    """Read `folded` or `stakes`, with a last axis for the seats.

    A row may end before the empty seats that end the table, or go on with empty cells. One stake,
    or a column of them, is for every seat, and keeps a last axis of one.
    """
    has_lists = _holds_lists(values)
    if name == "stakes" and not has_lists:
        stakes = read_numbers(values, name)
        position_axes = 1 if is_column else 0
        if stakes.ndim == position_axes:
            return stakes[..., None]

    if is_column:
        has_lists = values.ndim == 1  # each cell of a lone column must list the seats
    if has_lists:
        values = _padded_rows(values, name)
    array = read_numbers(values, name)

    if array.ndim > 1 and array.shape[-1] != seats:
        past_the_table = np.nan_to_num(array[..., seats:])
        if not past_the_table.any():
            missing = np.full((*array.shape[:-1], seats), np.nan)
            array = np.concatenate([array, missing], axis=-1)[..., :seats]
    if array.shape[-1:] != (seats,):
        raise InputError(f"{name} needs a value for each of {seats} seats, not shape {array.shape}")
    return array


def for_every_seat(
    stake: Numbers,
    seats: int,
    empty: NDArray[np.bool_] | None,
    folded: NDArray[np.bool_] | None,
) -> Numbers:
    """Give each player the one stake of its position. Where nobody sits, there is none."""
    if empty is None:
        return np.broadcast_to(stake, (*stake.shape[:-1], seats))
    vacant = empty if folded is None else empty & ~folded
    return np.where(vacant, 0, stake)


def checked_folded(folded: Numbers, empty: NDArray[np.bool_] | None) -> NDArray[np.bool_]:
    """Return `folded` as booleans. Only an empty seat may have an empty cell."""
    if empty is not None:
        folded = np.where(np.isnan(folded) & empty, False, folded)
    if folded.dtype != np.bool_:
        wrong = (folded != 0) & (folded != 1)
        if wrong.any():
            index, where = first_where(wrong)
            raise InputError(
                f"folded must be True or False (1 or 0) for each seat, not {folded[index]}{where}"
            )
    return folded.astype(np.bool_, copy=False)


def out_of_the_pot(
    empty: NDArray[np.bool_], folded: NDArray[np.bool_] | None, stakes: Numbers | None
) -> NDArray[np.bool_]:
    """Mark the folded seats and the empty ones, which are played alike.

    A folded seat has a player, though its cell may be empty.
    """
    has_folded = np.False_ if folded is None else folded
    vacant = empty & ~has_folded
    if stakes is not None:
        staked_by_nobody = vacant & (stakes > 0)
        if staked_by_nobody.any():
            index, where = first_where(staked_by_nobody)
            raise InputError(
                f'seat {index[-1]}{where} is empty, but has a stake: write "random" if its cards '
                "are unknown, or mark it in folded="
            )
    too_few = (~vacant).sum(axis=-1, keepdims=True) < 2
    if too_few.any():
        _, where = first_where(too_few)
        raise InputError(
            f"there are fewer than two players{where}: an empty cell is a seat "
            'that nobody sits in, so write "random" for unknown cards'
        )
    return empty | has_folded


def checked_money(
    amounts: Numbers, name: str, folded: NDArray[np.bool_] | None = None
) -> NDArray[np.float64]:
    """Return the amounts as a new array. A folded seat may have no amount, which counts as 0."""
    money = amounts.astype(np.float64)
    if folded is not None and np.isnan(money).any():
        money = np.where(np.isnan(money) & folded, 0.0, money)
    wrong = ~((money >= 0) & (money <= _MOST_MONEY))  # NaN is wrong too
    if wrong.any():
        index, where = first_where(wrong)
        bound = f"at most {_MOST_MONEY:g}" if 0 < money[index] < np.inf else "at least 0"
        raise InputError(f"{name} must be finite and {bound}, not {money[index]:g}{where}")
    return money
