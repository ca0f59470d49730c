"""Arguments whose leading axes broadcast, taken as one run of rows."""

import itertools
import math
from collections.abc import Mapping
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from fastdeck.errors import InputError

Item = TypeVar("Item", bound=np.generic)

_COPIED_AT_ONCE = 1 << 22  # items


def common_shape(shapes: Mapping[str, tuple[int, ...]]) -> tuple[int, ...]:
    """Return the shape that the arguments' leading axes, given by name, broadcast to."""
    different = set(shapes.values()) - {()}
    if len(different) < 2:
        return max(different, default=())
    try:
        return np.broadcast_shapes(*different)
    except ValueError:
        given = ", ".join(f"{name} {shape}" for name, shape in shapes.items() if shape)
        raise InputError(f"the arguments' leading axes do not match: {given}") from None


def _between(array: NDArray[Item], axes: int, first: int, stop: int) -> NDArray[Item]:
    """Return the rows from `first` to `stop`, counted through so many leading axes."""
    if axes == 1:
        return array[first:stop]
    inner = math.prod(array.shape[1:axes])
    low, start = divmod(first, inner)
    high, last = divmod(stop - 1, inner)
    if low == high:
        return _between(array[low], axes - 1, start, last + 1)
    head = _between(array[low], axes - 1, start, inner)
    middle = array[low + 1 : high].reshape((high - low - 1) * inner, *array.shape[axes:])
    tail = _between(array[high], axes - 1, 0, last + 1)
    return np.concatenate([head, middle, tail])


class SlicedRows:
    """Rows whose axes cannot be joined without a copy, so each slice is copied when it is taken."""

    def __init__(self, array: NDArray[np.generic], axes: int) -> None:
        self._array = array
        self._axes = axes
        self.shape = (math.prod(array.shape[:axes]), *array.shape[axes:])

    def __getitem__(self, rows: slice) -> NDArray[Any]:
        first, stop, _ = rows.indices(self.shape[0])
        return _between(self._array, self._axes, first, stop)


FlatRows: TypeAlias = NDArray[Any] | SlicedRows


def _joins_without_a_copy(leading: tuple[int, ...], strides: tuple[int, ...]) -> bool:
    """Say whether a step along each leading axis passes over just the whole of the next."""
    axes = [(length, step) for length, step in zip(leading, strides, strict=False) if length > 1]
    pairs = itertools.pairwise(axes)
    return all(outer_step == length * step for (_, outer_step), (length, step) in pairs)


def flat_rows(array: NDArray[np.generic], leading: tuple[int, ...], own_axes: int = 1) -> FlatRows:
    """Broadcast to `leading`, with those axes joined. A row keeps its `own_axes`."""
    if not leading:
        return array[None]
    own = array.shape[array.ndim - own_axes :]
    if array.shape != leading + own:
        array = np.broadcast_to(array, leading + own)
    if array.size > _COPIED_AT_ONCE and not _joins_without_a_copy(leading, array.strides):
        return SlicedRows(array, len(leading))
    return array.reshape(math.prod(leading), *own)
