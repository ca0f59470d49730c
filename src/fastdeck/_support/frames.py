"""The frames and columns of pandas, polars and Arrow, taken in through narwhals."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastdeck.errors import InputError

if TYPE_CHECKING:
    import narwhals
    import narwhals.stable.v2 as nw
    import pandas

Table: TypeAlias = "nw.DataFrame[Any]"
Column: TypeAlias = "narwhals.Series[Any]"
_LIBRARIES = ("pandas", "polars", "pyarrow")


class FrameCells(NamedTuple):
    """The cells of a frame or a column. A null is NaN among numbers, and None among others."""

    cells: NDArray[Any]  # of shape (rows, columns), or (rows,) for a column
    row_labels: pandas.Index[Any] | None  # pandas' index
    names: list[str]  # of a frame's columns


def as_narwhals(value: object) -> Table | Column | None:
    """Wrap a frame or a column, or else return None. Only those cause narwhals to be imported."""
    if not any(kind.__module__.startswith(_LIBRARIES) for kind in type(value).__mro__):
        return None
    import narwhals.stable.v2 as nw

    arrow = sys.modules.get("pyarrow")
    if arrow and isinstance(value, arrow.RecordBatch):
        value = arrow.table(value)
    elif arrow and isinstance(value, arrow.Array):
        value = arrow.chunked_array([value])
    try:
        wrapped = nw.from_native(value, eager_only=True, allow_series=True, pass_through=True)
    except nw.exceptions.DuplicateError:
        raise InputError("two columns have one name: rename one, or use .to_numpy()") from None
    return wrapped if isinstance(wrapped, nw.DataFrame | nw.Series) else None


def column_cells(column: Column) -> NDArray[Any]:
    """Return a column's cells, as `FrameCells` has them."""
    import narwhals.stable.v2 as nw

    has_nulls = column.null_count() > 0
    if column.dtype.is_numeric() or (column.dtype == nw.Boolean and not has_nulls):
        return column.to_numpy()
    # Not to_numpy, by which Arrow gives a null of a dictionary column the value of another row.
    cells = np.fromiter(column.to_list(), object, len(column))
    if has_nulls:
        cells[column.is_null().to_numpy()] = None
    return cells


def read_frame(value: object) -> FrameCells | None:
    """Read the cells of a frame or a column. Return None for anything else."""
    if isinstance(value, np.ndarray | np.generic) or not hasattr(value, "__array__"):
        return None
    table = as_narwhals(value)
    if table is None:
        return None
    import narwhals.stable.v2 as nw

    index = nw.maybe_get_index(table)
    if not isinstance(table, nw.DataFrame):
        return FrameCells(column_cells(table), index, [])
    columns = [column_cells(column) for column in table.iter_columns()]
    cells = np.stack(columns).T if columns else np.empty((len(table), 0), object)
    return FrameCells(cells, index, table.columns)
