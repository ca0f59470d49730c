"""A number for each row of cards, on threads, in the memory order of the cards."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from fastdeck._support.broadcasting import flat_rows
from fastdeck._support.machine import allocate
from fastdeck._support.orders import order_of
from fastdeck._support.tasks import run_rows
from fastdeck.cards.arrays import Cards, check_rows


def for_each_row(
    cards: Cards,
    dtype: DTypeLike,
    write: Callable[[Cards, NDArray[Any]], bool],
    deck: bytes,
    row_ns: float,
    threads: int | None,
) -> NDArray[Any]:
    """`write` takes two axes of cards, and returns False if `deck` cannot supply some row."""
    leading, order = cards.shape[:-1], order_of(cards)
    count = math.prod(leading)
    # The seats of a batch in columns cannot be joined without a copy, so they go in turn.
    if order == "F" and len(leading) > 1 and 0 < count <= leading[0] ** 2:
        out = allocate(leading, dtype, count, order)
        parts: Any = [(cards[:, *seat], out[:, *seat]) for seat in np.ndindex(leading[1:])]
    else:
        out = allocate(leading, dtype, count)
        parts = [(flat_rows(cards, leading), out.reshape(-1))]

    def fill(first: int, stop: int) -> None:
        for rows, numbers in parts:
            if not write(rows[first:stop], numbers[first:stop]):
                first, stop = first * len(parts), stop * len(parts)
                check_rows(flat_rows(cards, leading)[first:stop], deck, None, first, leading)

    run_rows(fill, count // len(parts), row_ns * len(parts), threads)
    return np.asarray(out, order=order)
