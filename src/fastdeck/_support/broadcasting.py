"""Arguments whose leading axes broadcast, taken as one run of rows."""

import math
from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastdeck._support.blocks import blocks
from fastdeck._support.machine import allocate
from fastdeck.errors import InputError


def common_shape(shapes: Mapping[str, tuple[int, ...]]) -> tuple[int, ...]:
    """From each argument's name and leading axes."""
    if len(different := set(shapes.values()) - {()}) < 2:
        return max(different, default=())
    try:
        return np.broadcast_shapes(*different)
    except ValueError:
        found = ", ".join(f"{name} {shape}" for name, shape in shapes.items() if shape)
        raise InputError(f"the arguments' leading axes do not match: {found}") from None


FlatRows: TypeAlias = NDArray[Any]


def flat_rows(array: NDArray[Any], leading: tuple[int, ...], own_axes: int = 1) -> FlatRows:
    """Broadcast to `leading`, with those axes joined. A row keeps its `own_axes`."""
    own = array.shape[array.ndim - own_axes :]
    if array.shape != leading + own:
        array = np.broadcast_to(array, leading + own)
    if array.size > 1 << 22 and len(leading) > 1 and not array.flags.c_contiguous:
        whole, array = array, allocate(array.shape, array.dtype)
        for block in blocks(array.shape, 1):  # so that Ctrl-C can stop the copy
            array[block] = whole[block]
    return array.reshape(math.prod(leading), *own)
