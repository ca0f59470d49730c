"""Rows of cards that differ in length."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from fastdeck._support.checks import is_list, plain_array
from fastdeck.cards.arrays import Cards, as_cards, row_name
from fastdeck.cards.composition import MOST_CARDS
from fastdeck.cards.names import UNKNOWN
from fastdeck.cards.plain import plain_cards
from fastdeck.errors import FastdeckError, InputError

_DEEPEST = 16


def _rows(
    cards: Any, name: str, index: tuple[int, ...], read: Callable[[Any], Any]
) -> tuple[tuple[int, ...], list[bytes]]:
    """The leading shape, and each row's cards."""
    if (plain := plain_cards(cards)) is not None:
        return (), [plain]
    if hasattr(cards, "__array__") and plain_array(cards, name).dtype.kind in "OUT":
        cards = np.asarray(cards).tolist()
    if isinstance(cards, list | tuple) and len(index) < _DEEPEST:
        parts = [_rows(item, name, (*index, place), read) for place, item in enumerate(cards)]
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
        array = read(cards)
    except FastdeckError as error:
        raise type(error)(f"{row_name(index)} of {name}: {error}") if index else error from None
    leading = array.shape[:-1]
    return leading, [row.tobytes() for row in array.reshape(math.prod(leading), array.shape[-1])]


def padded_cards(cards: Any, name: str, read: Callable[[Any], Cards] = as_cards) -> Cards:
    """Like `as_cards`, but UNKNOWN fills up short rows."""
    if isinstance(cards, np.ndarray) and cards.dtype.kind not in "OUT":
        return as_cards(cards)
    shape, rows = _rows(cards, name, (), read)
    width = max(map(len, rows), default=0)
    if width > MOST_CARDS:
        raise InputError(
            f"too many cards: a row of {name} has {width:,}, of at most {MOST_CARDS:,}"
        )
    joined = b"".join([row.ljust(width, bytes([UNKNOWN])) for row in rows])
    return np.frombuffer(joined, np.uint8).reshape(*shape, width)
