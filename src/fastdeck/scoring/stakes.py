"""Reads who has folded, what each seat put in, and the money that belongs to no seat."""

import numbers
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastdeck._support.blanks import is_blank
from fastdeck._support.checks import brief, plain_array
from fastdeck._support.machine import check_room
from fastdeck.cards.arrays import first_where
from fastdeck.errors import InputError, InputTypeError
from fastdeck.scoring.cells import is_nested, unnested


def read_numbers(values: Any, name: str) -> NDArray[Any]:
    """An empty cell is NaN."""
    array, kinds = plain_array(values, name), "biuf" if name == "folded" else "iuf"
    check_room(array.size, 8)
    if array.dtype.kind in "OU":  # as from Decimals, or a frame with nullable or mixed columns
        given = np.array(values, object) if array.dtype.kind == "U" else array
        cells = [np.nan if is_blank(cell) else cell for cell in given.flat]
        for cell in cells:
            is_flag = isinstance(cell, bool | np.bool_)
            if "b" not in kinds if is_flag else not isinstance(cell, numbers.Number):
                raise InputTypeError(f"{name} must be numbers, not {brief(cell)}")
        try:
            array = np.array(cells, np.float64).reshape(array.shape)
        except (OverflowError, TypeError, ValueError) as error:
            raise InputError(f"{name} must be finite numbers: {error}") from None
    if array.dtype.kind not in kinds and array.size:
        wanted = "True or False for each seat" if "b" in kinds else "numbers"
        raise InputTypeError(f"{name} must be {wanted}, not {array.dtype}")
    return array


def read_by_seat(values: Any, name: str, seats: int, is_column: bool) -> NDArray[Any]:
    """A row may end before the empty seats that end the table, or go on with empty cells. One
    stake, or a column of them, is for every seat, and keeps a last axis of one."""
    is_listed = isinstance(values, list | tuple) or getattr(values, "dtype", None) == np.object_
    is_listed = is_listed and getattr(values, "ndim", 1) > 0
    has_lists = is_listed and any(map(is_nested, values))
    if name == "stakes" and not has_lists:
        stakes = read_numbers(values, name)
        if stakes.ndim == is_column:
            return stakes[..., None]
    if is_column:
        has_lists = values.ndim == 1
    if has_lists:
        shape, cells = unnested(values, name, lambda cell: not is_nested(cell), 2)
        has_text = str in set(map(type, cells))
        values = np.array(cells, object if has_text else None).reshape(shape)
    array = read_numbers(values, name)
    if array.ndim > 1 and array.shape[-1] != seats and not np.nan_to_num(array[..., seats:]).any():
        missing = np.full((*array.shape[:-1], seats), np.nan)
        array = np.concatenate([array, missing], axis=-1)[..., :seats]
    if array.shape[-1:] != (seats,):
        raise InputError(f"{name} needs a value for each of {seats} seats, not shape {array.shape}")
    return array


def for_every_seat(
    stake: NDArray[Any],
    seats: int,
    empty: NDArray[np.bool_] | None,
    folded: NDArray[np.bool_] | None,
) -> NDArray[Any]:
    """Give each player the one stake of its position. Where nobody sits, there is none."""
    if empty is None:
        return np.broadcast_to(stake, (*stake.shape[:-1], seats))
    return np.where(empty if folded is None else empty & ~folded, 0, stake)


def checked_folded(folded: NDArray[Any], empty: NDArray[np.bool_] | None) -> NDArray[np.bool_]:
    """An empty seat may have an empty cell."""
    if empty is not None:
        folded = np.where(np.isnan(folded) & empty, False, folded)
    if folded.dtype != np.bool_ and (wrong := (folded != 0) & (folded != 1)).any():
        index, where = first_where(wrong)
        raise InputError(
            f"folded must be True or False (1 or 0) for each seat, not {folded[index]}{where}"
        )
    return folded.astype(np.bool_, copy=False)


def out_of_the_pot(given: dict[str, NDArray[Any]], empty: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The folded seats and the empty ones, which are played alike. A folded seat has a player,
    though its cell may be empty."""
    folded = given.get("folded", np.False_)
    nobody = empty & ~folded
    if "stakes" in given and (staked := nobody & (given["stakes"] > 0)).any():
        index, where = first_where(staked)
        raise InputError(
            f'seat {index[-1]}{where} is empty, but has a stake: write "random" if its cards are '
            "unknown, or mark it in folded="
        )
    if (alone := (~nobody).sum(axis=-1, keepdims=True) < 2).any():
        raise InputError(
            f"there are fewer than two players{first_where(alone)[1]}: an empty cell is a seat "
            'that nobody sits in, so write "random" for unknown cards'
        )
    return empty | folded


def checked_money(
    amounts: NDArray[Any], name: str, folded: NDArray[np.bool_] | None = None
) -> NDArray[np.float64]:
    """A new array. A seat that has folded may have no amount, which counts as 0."""
    money = amounts.astype(np.float64)
    if folded is not None and np.isnan(money).any():
        money = np.where(np.isnan(money) & folded, 0.0, money)
    if (wrong := ~((money >= 0) & (money <= 1e300))).any():
        index, where = first_where(wrong)
        raise InputError(f"{name} must be finite and at least 0, not {money[index]:g}{where}")
    return money
