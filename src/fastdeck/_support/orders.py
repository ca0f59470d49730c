"""Arrays in rows ("C") or in columns ("F"), in NumPy's words."""

from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastdeck._core.copying import copy_cards
from fastdeck._support.checks import brief
from fastdeck._support.machine import allocate
from fastdeck.errors import InputError

Order: TypeAlias = Literal["C", "F"]
_ORDERS: dict[str, Order] = {"C": "C", "c": "C", "F": "F", "f": "F"}


def checked_order(order: object) -> Order:
    """Read `order=`, in either letter case."""
    if type(order) is str and order in _ORDERS:
        return _ORDERS[order]
    raise InputError(f'order must be "C" for rows or "F" for columns, not {brief(order)}')


def order_of(array: NDArray[np.generic]) -> Order:
    """Return "F" if neighbouring rows lie closest together, as in any slice of columns, or "C"."""
    if array.flags.c_contiguous:
        return "C"
    if array.ndim == 2:  # the usual case, sooner
        return "F" if 0 < abs(array.strides[0]) < abs(array.strides[1]) else "C"
    axes = zip(array.strides, array.shape, strict=True)
    strides = [abs(step) for step, length in axes if length > 1]
    return "F" if len(strides) > 1 and 0 < strides[0] < min(strides[1:]) else "C"


def in_order(cards: NDArray[np.uint8], order: Order) -> NDArray[np.uint8]:
    """Return two axes of cards, contiguous in that order. They are copied only if need be."""
    if cards.flags[order]:
        return cards
    copy = allocate(cards.shape, order=order)
    copy_cards(cards, copy)
    return copy


def take_rows(cards: NDArray[np.uint8], rows: NDArray[np.intp], out: NDArray[np.uint8]) -> None:
    """Set out[...] = cards[rows], for rows that exist."""
    # The default mode of `take` would copy twice.
    if cards.flags.c_contiguous:
        cards.take(rows, axis=0, out=out, mode="wrap")
    elif cards.flags.f_contiguous:
        cards.T.take(rows, axis=1, out=out.T, mode="wrap")
    else:  # which `take` would copy whole
        out[...] = cards[rows]
