"""Rows of cards that differ in length."""

import math
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from fastdeck._support.checks import is_array, is_list, plain_array
from fastdeck.cards.arrays import DEEPEST, TEXT_KINDS, Cards, CardsLike, as_cards, row_name
from fastdeck.cards.composition import MOST_CARDS
from fastdeck.cards.names import UNKNOWN_BYTE, Labels
from fastdeck.cards.reader import card_array, plain_cards
from fastdeck.errors import FastdeckError, InputError

# The leading shape, and each row. A named record would cost more than reading its row does.
Nested: TypeAlias = tuple[tuple[int, ...], list[Any]]


def _nested_rows(cards: Any, name: str, labels: Labels, index: tuple[int, ...] = ()) -> Nested:
    """Read rows of any lengths. `index` is where they lie in the whole argument."""
    has_names = labels and str in map(type, cards if isinstance(cards, list | tuple) else [cards])
    if not has_names:
        plain = plain_cards(cards)
        if plain:
            return (), [plain]
    if is_array(cards) and plain_array(cards, name).dtype.kind in TEXT_KINDS:
        cards = plain_array(cards, name).tolist()
    if isinstance(cards, list | tuple) and len(index) < DEEPEST:
        return _rows_of_list(cards, name, labels, index)
    try:
        array = as_cards(cards, labels)
    except FastdeckError as error:
        if not index:
            raise error from None
        raise type(error)(f"{row_name(index)} of {name}: {error}") from None
    *leading, width = array.shape
    return tuple(leading), [row.tobytes() for row in array.reshape(math.prod(leading), width)]


def _rows_of_list(
    items: Sequence[object], name: str, labels: Labels, index: tuple[int, ...]
) -> Nested:
    """Join the rows of a list's items. As everywhere, a list of single cards is one row."""
    if len(items) == 0:
        return (), [b""]
    parts = [_nested_rows(item, name, labels, (*index, place)) for place, item in enumerate(items)]
    first_shape, _ = parts[0]
    rows = []
    for place, (shape, own_rows) in enumerate(parts):
        if shape != first_shape:
            raise InputError(
                f"{row_name((*index, place))} of {name} has shape {shape} and the first has "
                f"{first_shape}"
            )
        rows += own_rows
    if all(len(row) == 1 for row in rows) and not any(map(is_list, items)):
        return (), [b"".join(rows)]
    return (len(parts), *first_shape), rows


def padded_cards(cards: CardsLike, name: str, labels: Labels = None) -> Cards:
    """Read cards as `as_cards` does, but fill up short rows with UNKNOWN."""
    if type(cards) is np.ndarray and cards.dtype.kind == "u":
        return as_cards(cards)
    even = card_array(cards, None if labels is None else tuple(labels))
    if even is not None:
        return even
    if is_array(cards) and plain_array(cards, name).dtype.kind not in TEXT_KINDS:
        return as_cards(cards)
    shape, rows = _nested_rows(cards, name, labels)
    width = max(map(len, rows), default=0)
    if width > MOST_CARDS:
        raise InputError(
            f"too many cards: a row of {name} has {width:,}, of at most {MOST_CARDS:,}"
        )
    joined = b"".join([row.ljust(width, UNKNOWN_BYTE) for row in rows])
    return np.frombuffer(joined, np.uint8).reshape(*shape, width)
