"""Frames and columns of pandas, polars and Arrow, as arrays with their labels."""

import sys
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastdeck._support.checks import brief
from fastdeck.errors import InputError


class FrameCells(NamedTuple):
    """A frame's or a column's."""

    cells: NDArray[Any]  # (rows, columns), or (rows,) for a column
    index: Any  # pandas' own, or None
    names: list[Any]  # of a frame's columns


def _cells_of(column: Any) -> Any:
    import narwhals.stable.v2 as nw

    if column.dtype.is_numeric() or column.dtype in (nw.String, nw.Boolean):
        return column.to_numpy()
    # Arrow's to_numpy gives a null of a dictionary column the value of another row.
    return np.fromiter(column.to_list(), object, len(column))


def read_frame(value: Any) -> FrameCells | None:
    """None for all but a frame or a column."""
    if not hasattr(value, "__array__") or isinstance(value, (np.ndarray, np.generic)):
        return None
    import narwhals.stable.v2 as nw

    if (arrow := sys.modules.get("pyarrow")) and isinstance(value, arrow.Array | arrow.RecordBatch):
        value = arrow.table(value) if hasattr(value, "schema") else arrow.chunked_array([value])
    try:
        found = nw.from_native(value, eager_only=True, allow_series=True, pass_through=True)
    except nw.exceptions.DuplicateError:
        raise InputError("two columns have one name: rename one, or use .to_numpy()") from None
    if isinstance(found, nw.Series):
        return FrameCells(_cells_of(found), nw.maybe_get_index(found), [])
    if not isinstance(found, nw.DataFrame):
        return None
    columns = [_cells_of(column) for column in found.iter_columns()]
    cells = np.stack(columns, axis=1) if columns else np.empty((len(found), 0), object)
    return FrameCells(cells, nw.maybe_get_index(found), found.columns)


def shared_index(frames: Mapping[str, FrameCells]) -> Any:
    """Rows are paired by place, which is right only if their labels agree."""
    indexes = {name: frame.index for name, frame in frames.items() if frame.index is not None}
    first = next(iter(indexes), "")
    for name, index in indexes.items():
        if not index.equals(indexes[first]):
            raise InputError(
                f"the indexes of {first} and {name} differ: pair their rows by label, with "
                f"{name}.loc[{first}.index], or by place, with {name}.to_numpy()"
            )
    return indexes.get(first)


def check_seat_order(names: Mapping[str, list[Any]]) -> None:
    """Seats are paired by place too, so a seat's name must have one place in every argument."""
    places: dict[Any, tuple[int, str]] = {}
    for argument, seats in names.items():
        for place, seat in enumerate(seats):
            first_place, first = places.setdefault(seat, (place, argument))
            if place != first_place and argument != first:
                raise InputError(
                    f"{brief(seat)} is seat {first_place} in {first} and seat {place} in "
                    f"{argument}: put them in one order, as with {argument}[{brief(names[first])}]"
                )
