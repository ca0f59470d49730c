"""The runners that work out a result for each row of cards, in the memory order of the cards.

Each is given a compiled `Fill`, which takes a single hand as readily as a batch. So a single hand
goes the short way, through `for_one_hand`, and needs none of a batch's setting up.
"""

import math
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

from fastdeck._support.blocks import Block, blocks
from fastdeck._support.broadcasting import FlatRows, flat_rows
from fastdeck._support.machine import allocate
from fastdeck._support.orders import Order, order_of
from fastdeck._support.tasks import run_rows
from fastdeck.cards.arrays import Cards, check_rows
from fastdeck.errors import InputError

# It writes the results for some hands, and returns False if it meets a bad card.
Fill: TypeAlias = Callable[[Cards, NDArray[Any]], bool]


def for_one_hand(
    hand: Cards, dtype: DTypeLike, fill: Fill, shape: tuple[int, ...] = ()
) -> NDArray[Any] | None:
    """Work out the result for one hand.

    Return None for a batch, and for a bad hand, whose fault the long way will name.
    """
    if hand.ndim > 1:
        return None
    result = np.empty(shape, dtype)
    return result if fill(hand, result) else None


def on_two_axes(hands: Cards) -> Cards:
    """Give hands two leading axes, so that the seats of a batch need no copy."""
    leading = hands.shape[:-1]
    return hands.reshape(math.prod(leading[:1]), math.prod(leading[1:]), hands.shape[-1])


def order_for(hands: Cards) -> Order:
    """Choose a result's order. Past two leading axes, only rows go on two axes without a copy."""
    return order_of(hands) if hands.ndim <= 3 else "C"


def for_each_hand(
    hands: Cards,
    dtype: DTypeLike,
    fill: Fill,
    refuse: Callable[[Block], InputError] | None = None,
    passes: int = 1,
) -> NDArray[Any]:
    """Run quick work on this thread. `fill` takes three axes, and `refuse` explains a fault."""
    result = for_one_hand(hands, dtype, fill)
    if result is not None:
        return result
    result = allocate(hands.shape[:-1], dtype, order=order_for(hands))
    for block in blocks(result.shape, hands.shape[-1] * passes):
        part = on_two_axes(hands[block])
        if not fill(part, result[block].reshape(part.shape[:2])):
            assert refuse is not None
            raise refuse(block)
    return result if hands.ndim <= 3 else np.asarray(result, order=order_of(hands))


def for_each_row(
    cards: Cards,
    dtype: DTypeLike,
    write: Fill,
    deck: bytes,
    row_ns: float,
    threads: int | None,
) -> NDArray[Any]:
    """Run work on threads. `write` takes two axes, and fails if `deck` cannot supply some row."""
    result = for_one_hand(cards, dtype, write)
    if result is not None:
        return result
    leading = cards.shape[:-1]
    order = order_of(cards)
    count = math.prod(leading)
    parts: list[tuple[FlatRows, NDArray[np.generic]]]
    # The seats of a batch in columns cannot be joined without a copy, so they go in turn.
    if order == "F" and len(leading) > 1 and 0 < count <= leading[0] ** 2:
        out = allocate(leading, dtype, count, order)
        parts = [(cards[:, *seat], out[:, *seat]) for seat in np.ndindex(leading[1:])]
    else:
        out = allocate(leading, dtype, count)
        parts = [(flat_rows(cards, leading), out.reshape(-1))]

    def fill(first: int, stop: int) -> None:
        for rows, numbers in parts:
            if not write(rows[first:stop], numbers[first:stop]):
                every_seat = slice(first * len(parts), stop * len(parts))
                suspects = flat_rows(cards, leading)[every_seat]
                check_rows(suspects, deck, None, every_seat.start, leading)

    run_rows(fill, count // len(parts), row_ns * len(parts), threads)
    return np.asarray(out, order=order)
