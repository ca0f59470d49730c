"""Arguments whose leading axes broadcast, taken as one run of rows."""

import itertools
import math
from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastdeck.errors import InputError

_COPIED_AT_ONCE = 1 << 22  # items


def common_shape(shapes: Mapping[str, tuple[int, ...]]) -> tuple[int, ...]:
    """From each argument's name and leading axes."""
    if len(different := set(shapes.values()) - {()}) < 2:
        return max(different, default=())
    try:
        return np.broadcast_shapes(*different)
    except ValueError:
        found = ", ".join(f"{name} {shape}" for name, shape in shapes.items() if shape)
        raise InputError(f"the arguments' leading axes do not match: {found}") from None


def _between(array: NDArray[Any], axes: int, first: int, stop: int) -> NDArray[Any]:
    if axes == 1:
        return array[first:stop]
    inner = math.prod(array.shape[1:axes])
    (low, start), (high, last) = divmod(first, inner), divmod(stop - 1, inner)
    if low == high:
        return _between(array[low], axes - 1, start, last + 1)
    whole = array[low + 1 : high].reshape((high - low - 1) * inner, *array.shape[axes:])
    head = _between(array[low], axes - 1, start, inner)
    return np.concatenate([head, whole, _between(array[high], axes - 1, 0, last + 1)])


class SlicedRows:
    """Rows whose axes cannot be joined without a copy, so each slice is copied when it is taken."""

    def __init__(self, array: NDArray[Any], axes: int) -> None:
        self._array, self._axes = array, axes
        self.shape = (math.prod(array.shape[:axes]), *array.shape[axes:])

    def __getitem__(self, rows: slice) -> NDArray[Any]:
        return _between(self._array, self._axes, *rows.indices(self.shape[0])[:2])


FlatRows: TypeAlias = NDArray[Any] | SlicedRows


def flat_rows(array: NDArray[Any], leading: tuple[int, ...], own_axes: int = 1) -> FlatRows:
    """Broadcast to `leading`, with those axes joined. A row keeps its `own_axes`."""
    if not leading:
        return array[None]
    own = array.shape[array.ndim - own_axes :]
    if array.shape != leading + own:
        array = np.broadcast_to(array, leading + own)
    if array.size > _COPIED_AT_ONCE:
        axes = [axis for axis in zip(leading, array.strides, strict=False) if axis[0] > 1]
        if any(outer != n * inner for (_, outer), (n, inner) in itertools.pairwise(axes)):
            return SlicedRows(array, len(leading))
    return array.reshape(math.prod(leading), *own)
