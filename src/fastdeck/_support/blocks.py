"""Large arrays of any shape, a piece at a time, so that Ctrl-C is seen in between."""

import math
from collections.abc import Iterator
from types import EllipsisType
from typing import TypeAlias

import numpy as np

# An index: whole numbers and then a slice, or else just an ellipsis for the whole array.
Block: TypeAlias = tuple[np.intp | slice | EllipsisType, ...]

_ITEMS = 1 << 22  # a few milliseconds' work


def blocks(shape: tuple[int, ...], row_items: int) -> Iterator[Block]:
    """Yield indexes that cover the rows of this shape in order. Each gives a view."""
    items = max(row_items, 1)
    if not shape or math.prod(shape) * items <= _ITEMS:
        yield (...,)
        return
    axis = len(shape) - 1
    while items * shape[axis] <= _ITEMS:
        items *= shape[axis]
        axis -= 1
    step = max(1, _ITEMS // items)
    for outer in range(math.prod(shape[:axis])):
        index = np.unravel_index(outer, shape[:axis])
        for first in range(0, shape[axis], step):
            yield (*index, slice(first, first + step))


def index_in_whole(block: Block, index: tuple[int | np.intp, ...]) -> tuple[int | np.intp, ...]:
    """Turn a row's index in a block into its index in the whole array."""
    rows = block[-1]
    if not isinstance(rows, slice):
        return index
    outer = [number for number in block if isinstance(number, np.integer)]
    return (*outer, rows.start + index[0], *index[1:])
