"""Reads who has folded, what each seat put in, and the money that belongs to no seat."""

import numbers
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastdeck._support.checks import brief, is_blank, plain_array
from fastdeck._support.machine import check_room
from fastdeck.cards.arrays import first_where
from fastdeck.errors import InputError, InputTypeError


def read_numbers(values: ArrayLike, name: str, seats: int | None, kinds: str) -> NDArray[Any]:
    """With a last axis of `seats`, or else a new one. An empty cell is NaN."""
    array = plain_array(values, name)
    check_room(array.size // (seats or 1), 8 * (seats or 1))
    if array.dtype == object:  # as from Decimals, or a frame with nullable or mixed columns
        cells = [np.nan if is_blank(cell) else cell for cell in array.flat]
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
    if seats is not None and array.shape[-1:] != (seats,):
        raise InputError(f"{name} needs a value for each of {seats} seats, not shape {array.shape}")
    return array[..., None] if seats is None else array


def checked_folded(folded: NDArray[Any]) -> NDArray[np.bool_]:
    if folded.dtype != np.bool_ and (wrong := (folded != 0) & (folded != 1)).any():
        index, where = first_where(wrong)
        raise InputError(
            f"folded must be True or False (1 or 0) for each seat, not {folded[index]}{where}"
        )
    nobody = np.asarray(folded.all(axis=-1, keepdims=True))
    if nobody.any():
        raise InputError(f"every seat has folded{first_where(nobody)[1]}")
    return folded.astype(np.bool_, copy=False)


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
