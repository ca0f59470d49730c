"""Large arrays of any shape, a piece at a time, so that Ctrl-C is seen in between."""

import math
from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np

Block: TypeAlias = tuple[Any, ...]  # an index: whole numbers, and then perhaps a slice

_ITEMS = 1 << 22  # a few milliseconds' work


def blocks(shape: tuple[int, ...], row_items: int) -> Iterator[Block]:
    """Indexes that cover the rows of this shape in order. Each gives a view."""
    items = max(row_items, 1)
    if not shape or math.prod(shape) * items <= _ITEMS:
        yield (...,)
        return
    axis = len(shape) - 1
    while items * shape[axis] <= _ITEMS:
        items, axis = items * shape[axis], axis - 1
    step = max(1, _ITEMS // items)
    for outer in range(math.prod(shape[:axis])):
        index = np.unravel_index(outer, shape[:axis])
        for first in range(0, shape[axis], step):
            yield (*index, slice(first, first + step))


def index_in_whole(block: Block, index: tuple[int, ...]) -> tuple[int, ...]:
    """From a row's index in a block."""
    return index if block == (...,) else (*block[:-1], block[-1].start + index[0], *index[1:])
