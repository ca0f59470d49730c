"""The one reader of poker positions."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastdeck._support.broadcasting import FlatRows, common_shape, flat_rows
from fastdeck._support.checks import plain_array
from fastdeck.cards.arrays import Cards, as_cards, first_where
from fastdeck.cards.card import refuse_labelled
from fastdeck.cards.padding import padded_cards
from fastdeck.errors import InputError, InputTypeError


class Positions(NamedTuple):
    shape: tuple[int, ...]
    hands: FlatRows  # (rows, seats, cards)
    board: FlatRows
    dead: FlatRows
    folded: FlatRows
    stakes: FlatRows | None


def _cell(cards: Any) -> Cards:
    refuse_labelled(cards)
    is_blank = cards is None or (isinstance(cards, float) and math.isnan(cards))
    return as_cards([] if is_blank or str(cards).strip().lower() == "random" else cards)


def _typed(values: ArrayLike, name: str) -> NDArray[Any]:
    """A frame with nullable or mixed columns gives an array of objects."""
    array = plain_array(values, name)
    return plain_array(array.tolist(), name) if array.dtype == object else array


def _by_seat(array: NDArray[Any], name: str, seats: int) -> NDArray[Any]:
    if array.shape[-1:] != (seats,):
        raise InputError(f"{name} needs a value for each of {seats} seats, not shape {array.shape}")
    return array


def read_folded(folded: ArrayLike | None, seats: int) -> NDArray[np.bool_]:
    if folded is None:
        return np.zeros(seats, bool)
    array = _typed(folded, "folded")
    if array.dtype != np.bool_:  # 0 and 1 could also be seat numbers
        raise InputTypeError(f"folded must be True or False for each seat, not {array.dtype}")
    nobody = np.asarray(_by_seat(array, "folded", seats).all(axis=-1, keepdims=True))
    if nobody.any():
        raise InputError(f"every seat has folded{first_where(nobody)[1]}")
    return array


def read_stakes(stakes: ArrayLike, seats: int) -> NDArray[np.float64]:
    array = _typed(stakes, "stakes")
    if array.dtype.kind not in "iuf":
        raise InputTypeError(f"stakes must be numbers, not {array.dtype}")
    wrong = ~((_by_seat(array, "stakes", seats) >= 0) & (array <= np.float64(1e300)))
    if wrong.any():
        index, where = first_where(wrong)
        raise InputError(f"a stake must be finite and at least 0, not {array[index]}{where}")
    return array.astype(np.float64)


def read_positions(hands: Any, board: Any, dead: Any, folded: Any, stakes: Any) -> Positions:
    held = padded_cards(hands, "hands", _cell)
    if held.ndim < 2:
        raise InputError('hands needs a row for each player, like ["AhAs", "KdKc"]')
    given = {
        "board": padded_cards(board, "board", _cell),
        "dead": padded_cards(dead, "dead", _cell),
        "folded": read_folded(folded, held.shape[-2]).view(np.uint8),
        **({} if stakes is None else {"stakes": read_stakes(stakes, held.shape[-2])}),
    }
    shape = common_shape({"hands": held.shape[:-2]} | {k: a.shape[:-1] for k, a in given.items()})
    rows = {name: flat_rows(array, shape) for name, array in given.items()}
    return Positions(shape, flat_rows(held, shape, 2), stakes=rows.pop("stakes", None), **rows)
