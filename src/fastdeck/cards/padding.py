"""Rows of cards that differ in length."""

import math
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from fastdeck._support.checks import is_list, plain_array
from fastdeck.cards.arrays import Cards, as_cards, as_list, row_name
from fastdeck.cards.composition import MOST_CARDS
from fastdeck.cards.names import UNKNOWN, Labels
from fastdeck.cards.plain import plain_cards
from fastdeck.errors import FastdeckError, InputError

Nested: TypeAlias = tuple[tuple[int, ...], list[Any]]  # the leading shape, and each row
_DEEPEST = 16
_UNKNOWN = bytes([UNKNOWN])


class Gap(bytes):
    """An empty cell, as a row of no cards."""


def _is_one_card(row: object) -> bool:
    return isinstance(row, bytes) and len(row) == 1


def nested_rows(
    cards: Any,
    name: str,
    read: Callable[[Any], Any] = as_cards,
    gaps_from: int = _DEEPEST,
    index: tuple[int, ...] = (),
) -> Nested:
    """`read` takes all but lists, and gives an array of cards or else a row of any kind.

    As everywhere, a list of single cards is one row. From depth `gaps_from`, it may have gaps.
    """
    if plain := plain_cards(cards):
        return (), [plain]
    if hasattr(cards, "__array__") and plain_array(cards, name).dtype.kind in "OUT":
        cards = np.asarray(cards).tolist()
    if isinstance(cards, list | tuple) and len(index) < _DEEPEST:
        parts = [
            nested_rows(item, name, read, gaps_from, (*index, k)) for k, item in enumerate(cards)
        ]
        for place, (shape, _) in enumerate(parts):
            if shape != parts[0][0]:
                raise InputError(
                    f"{row_name((*index, place))} of {name} has shape {shape} and the first has "
                    f"{parts[0][0]}; to even out tables, add seats and mark them as folded"
                )
        rows = [row for _, some in parts for row in some]
        given = [row for row in rows if type(row) is not Gap] if len(index) >= gaps_from else rows
        is_row = all(map(_is_one_card, given)) and not any(map(is_list, cards))
        if is_row and (given or index or not rows):
            return (), [b"".join([row or _UNKNOWN for row in rows])]
        return (len(parts), *parts[0][0]), rows
    try:
        found = read(cards)
    except FastdeckError as error:
        raise type(error)(f"{row_name(index)} of {name}: {error}") if index else error from None
    if not isinstance(found, np.ndarray):
        return (), [found]
    *leading, width = found.shape
    return tuple(leading), [row.tobytes() for row in found.reshape(math.prod(leading), width)]


def padded(shape: tuple[int, ...], rows: list[bytes], name: str) -> Cards:
    width = max(map(len, rows), default=0)
    if width > MOST_CARDS:
        raise InputError(
            f"too many cards: a row of {name} has {width:,}, of at most {MOST_CARDS:,}"
        )
    joined = b"".join([row.ljust(width, _UNKNOWN) for row in rows])
    return np.frombuffer(joined, np.uint8).reshape(*shape, width)


def _coded(cards: Any, labels: Labels, depth: int = _DEEPEST) -> Any:
    """With codes in place of a deck's own names."""
    if isinstance(cards, str):
        codes = as_list(cards, labels)
        return codes[0] if len(codes) == 1 else codes
    if hasattr(cards, "__array__") and np.asarray(cards).dtype.kind in "OUT":
        cards = np.asarray(cards).tolist()
    if isinstance(cards, list | tuple) and depth:
        return [_coded(item, labels, depth - 1) for item in cards]
    return cards


def padded_cards(cards: Any, name: str, labels: Labels = None) -> Cards:
    """Like `as_cards`, but UNKNOWN fills up short rows."""
    cards = _coded(cards, labels) if labels else cards
    if hasattr(cards, "__array__") and plain_array(cards, name).dtype.kind not in "OUT":
        return as_cards(cards)
    return padded(*nested_rows(cards, name), name)
