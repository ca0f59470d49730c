"""Rows of cards that differ in length, and arguments whose leading axes broadcast."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastdeck._support.blocks import as_matrix
from fastdeck._support.checks import is_list, plain_array
from fastdeck.cards.arrays import Cards, as_cards, row_name
from fastdeck.cards.card import refuse_labelled
from fastdeck.cards.names import UNKNOWN
from fastdeck.cards.plain import plain_cards
from fastdeck.errors import FastdeckError, InputError

_DEEPEST = 16


def _rows(cards: Any, name: str, index: tuple[int, ...]) -> tuple[tuple[int, ...], list[bytes]]:
    """The leading shape, and each row's cards."""
    if (plain := plain_cards(cards)) is not None:
        return (), [plain]
    is_blank = cards is None or (isinstance(cards, float) and math.isnan(cards))  # an empty cell
    if is_blank or (isinstance(cards, str) and cards.strip().lower() == "random"):
        return (), [b""]
    if hasattr(cards, "__array__") and plain_array(cards, name).dtype.kind in "OUT":
        cards = np.asarray(cards).tolist()
    if isinstance(cards, list | tuple) and len(index) < _DEEPEST:
        parts = [_rows(item, name, (*index, place)) for place, item in enumerate(cards)]
        for place, (shape, _) in enumerate(parts):
            if shape != parts[0][0]:
                raise InputError(
                    f"{row_name((*index, place))} of {name} has shape {shape} and the first has "
                    f"{parts[0][0]}; to even out tables, add seats and mark them as folded"
                )
        rows = [row for _, some in parts for row in some]
        # As everywhere, a list of single cards is one row.
        if not any(map(is_list, cards)) and all(len(row) == 1 for row in rows):
            return (), [b"".join(rows)]
        return (len(parts), *parts[0][0]), rows
    try:
        refuse_labelled(cards)
        array = as_cards(cards)
    except FastdeckError as error:
        raise type(error)(f"{row_name(index)} of {name}: {error}") if index else error from None
    leading = array.shape[:-1]
    return leading, [row.tobytes() for row in array.reshape(math.prod(leading), array.shape[-1])]


def padded_cards(cards: Any, name: str) -> Cards:
    """Like `as_cards`, but UNKNOWN fills up short rows. None, NaN and "random" are empty rows."""
    if isinstance(cards, np.ndarray) and cards.dtype.kind not in "OUT":
        return as_cards(cards)
    shape, rows = _rows(cards, name, ())
    width = max(map(len, rows), default=0)
    if width > 2**12:
        raise InputError(f"too many cards: a row of {name} has {width:,}")
    joined = b"".join([row.ljust(width, bytes([UNKNOWN])) for row in rows])
    return np.frombuffer(joined, np.uint8).reshape(*shape, width)


def common_shape(arrays: Mapping[str, NDArray[Any] | None]) -> tuple[int, ...]:
    """Of all but each array's last axis."""
    shapes = {name: array.shape[:-1] for name, array in arrays.items() if array is not None}
    try:
        return np.broadcast_shapes(*shapes.values())
    except ValueError:
        found = ", ".join(f"{name} {shape}" for name, shape in shapes.items() if shape)
        raise InputError(f"the arguments' leading axes do not match: {found}") from None


def flat_rows(array: NDArray[Any], leading: tuple[int, ...]) -> NDArray[Any]:
    """Broadcast to `leading`, with those axes joined."""
    if array.shape[:-1] != leading:
        array = np.broadcast_to(array, leading + array.shape[-1:])
    return as_matrix(array)
