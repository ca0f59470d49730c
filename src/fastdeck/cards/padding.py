"""Rows of cards that differ in length."""

import math
from typing import Any, TypeAlias

import numpy as np

from fastdeck._support.checks import is_array, is_list, plain_array
from fastdeck.cards.arrays import Cards, as_cards, row_name
from fastdeck.cards.composition import MOST_CARDS
from fastdeck.cards.names import UNKNOWN, Labels
from fastdeck.cards.reader import card_array, plain_cards
from fastdeck.errors import FastdeckError, InputError

Nested: TypeAlias = tuple[tuple[int, ...], list[Any]]  # the leading shape, and each row
_DEEPEST = 16
_UNKNOWN = bytes([UNKNOWN])


def _nested_rows(cards: Any, name: str, labels: Labels, index: tuple[int, ...] = ()) -> Nested:
    """As everywhere, a list of single cards is one row."""
    has_names = labels and str in map(type, cards if isinstance(cards, list | tuple) else [cards])
    if not has_names and (plain := plain_cards(cards)):
        return (), [plain]
    if is_array(cards) and plain_array(cards, name).dtype.kind in "OUT":
        cards = plain_array(cards, name).tolist()
    if isinstance(cards, list | tuple) and len(index) < _DEEPEST:
        parts = [_nested_rows(item, name, labels, (*index, k)) for k, item in enumerate(cards)]
        for place, (shape, _) in enumerate(parts):
            if shape != parts[0][0]:
                raise InputError(
                    f"{row_name((*index, place))} of {name} has shape {shape} and the first has "
                    f"{parts[0][0]}"
                )
        rows = [row for _, some in parts for row in some]
        if all(len(row) == 1 for row in rows) and not any(map(is_list, cards)):
            return (), [b"".join(rows)]
        return (len(parts), *parts[0][0]), rows
    try:
        found = as_cards(cards, labels)
    except FastdeckError as error:
        raise type(error)(f"{row_name(index)} of {name}: {error}") if index else error from None
    *leading, width = found.shape
    return tuple(leading), [row.tobytes() for row in found.reshape(math.prod(leading), width)]


def padded_cards(cards: Any, name: str, labels: Labels = None) -> Cards:
    """Like `as_cards`, but UNKNOWN fills up short rows."""
    if type(cards) is np.ndarray and cards.dtype.kind == "u":
        return as_cards(cards)
    even = card_array(cards, None if labels is None else tuple(labels))
    if even is not None:
        return even
    if is_array(cards) and plain_array(cards, name).dtype.kind not in "OUT":
        return as_cards(cards)
    shape, rows = _nested_rows(cards, name, labels)
    width = max(map(len, rows), default=0)
    if width > MOST_CARDS:
        raise InputError(
            f"too many cards: a row of {name} has {width:,}, of at most {MOST_CARDS:,}"
        )
    joined = b"".join([row.ljust(width, _UNKNOWN) for row in rows])
    return np.frombuffer(joined, np.uint8).reshape(*shape, width)
