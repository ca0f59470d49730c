"""What every result can do: convert to plain values or a frame, and give its rows."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Self, SupportsIndex, TypeAlias, TypeVar

import numpy as np
from numpy.random import SeedSequence
from numpy.typing import NDArray

from fastdeck._support.checks import brief, plain_array, row_mask
from fastdeck._support.extras import need
from fastdeck._support.machine import check_room
from fastdeck._support.pickling import Pickled
from fastdeck._support.seeds import seed_text
from fastdeck.errors import InputError, InputTypeError

if TYPE_CHECKING:
    import pandas

RowIndex: TypeAlias = SupportsIndex | slice | Sequence[int] | NDArray[np.integer | np.bool_]
WithRows = TypeVar("WithRows", bound="ResultWithRows")


def checked_rows(rows: object, count: int) -> NDArray[np.intp]:
    """Read one row, a list of rows or a mask as the numbers of rows among `count`."""
    index = plain_array(rows, "rows")
    if isinstance(rows, tuple) or index.ndim > 1:
        raise InputError("give one index, for the rows; index an attribute for more axes")
    check_room(index.size, 8)  # the bytes of a row's number
    if index.dtype == np.bool_:
        return np.flatnonzero(row_mask(index, count, "a mask of rows"))
    if index.size and index.dtype.kind not in "iu":
        raise InputTypeError(f"this is indexed by rows, a slice or a mask, not {brief(rows)}")
    if index.size and not -count <= int(index.min()) <= int(index.max()) < count:
        raise IndexError(f"{brief(rows)} is out of range for {count:,} rows")
    return index.astype(np.intp, copy=False)


def never_varied(trials: int) -> str:
    """Say what a standard error of 0 does show, by the rule of three."""
    return f"never varied, so anything else has a chance under about {min(3, trials)} in {trials:,}"


def _plain(value: object) -> object:
    """Return a value as JSON can hold it."""
    if isinstance(value, SeedSequence):
        return seed_text(value)  # text, because a JSON reader may round a large number
    if isinstance(value, float | np.generic | np.ndarray):
        array = np.asarray(value)
        if array.dtype.kind == "f":
            array = np.where(np.isfinite(array), array.astype(object), np.array(None))
        return array.tolist()
    return list(value) if isinstance(value, tuple) else value


class Frame(NamedTuple):
    """A table with a row for each combination of the `axes`' labels, which columns broadcast to."""

    axes: Mapping[str, Sequence[object]]
    columns: Mapping[str, Any]


class Convertible(Pickled):
    """A result that converts to a dict or a frame. It is always true, even with no rows."""

    def _fields(self) -> dict[str, object]:
        """Return the attributes that `to_dict` gives, by name."""
        raise NotImplementedError

    def _frame(self) -> Frame:
        """Return the table that `to_pandas` gives."""
        raise NotImplementedError

    def to_dict(self) -> dict[str, Any]:
        """Return the attributes as plain values in a dict, for JSON. NaN and inf become None."""
        return {name: _plain(value) for name, value in self._fields().items()}

    def to_pandas(self) -> pandas.DataFrame:
        """Return the figures as a DataFrame, with a row for each seat, hand, column or bin."""
        pd = need("pandas", "to_pandas")
        axes, columns = self._frame()
        index = pd.MultiIndex.from_product(list(axes.values()), names=list(axes))
        shape = tuple(map(len, axes.values()))
        cells = {name: np.broadcast_to(values, shape).ravel() for name, values in columns.items()}
        return pd.DataFrame(cells, index if len(axes) > 1 else index.get_level_values(0))

    def __bool__(self) -> bool:
        return True


class ResultWithRows(Convertible):
    """A result whose figures have shape (..., players), and that is indexed by the leading axes."""

    _shape: tuple[int, ...]
    # The name and values of each level of a frame's index.
    _labels: Sequence[tuple[Hashable, Any]] = ()

    def _take(self, index: tuple[slice | NDArray[np.intp], ...]) -> Self:
        """Return the result of the rows at this index, which has a part for each leading axis."""
        raise NotImplementedError

    def _axes(self) -> dict[str, range]:
        """Return the axes of its `Frame`."""
        *leading, seats = map(range, self._shape)
        names = ["row"] if len(leading) == 1 else [f"axis_{axis}" for axis in range(len(leading))]
        return {**dict(zip(names, leading, strict=True)), "seat": seats}

    def to_pandas(self) -> pandas.DataFrame:
        """Return the figures as a pandas DataFrame, with a row for each position and seat.

        If the positions came from pandas, the first index is their own.
        """
        frame = super().to_pandas()
        if self._labels:
            names, levels = zip(*self._labels, strict=True)
            rows = [level.repeat(self._shape[-1]) for level in levels]
            seats = frame.index.get_level_values("seat")
            frame.index = type(frame.index).from_arrays([*rows, seats], names=[*names, "seat"])
        return frame

    def __reduce__(self) -> tuple[object, ...]:
        make, arguments, state = super().__reduce__()
        labels = [(name, np.asarray(level)) for name, level in self._labels]
        return make, arguments, state | {"labels": labels}

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        self._labels = state.get("labels", ())

    def __len__(self) -> int:
        if len(self._shape) == 1:
            raise InputTypeError("the result of a single position has no rows; use its attributes")
        return self._shape[0]

    def __getitem__(self, rows: RowIndex | tuple[RowIndex, ...]) -> Self:
        """Return one position by its row, or several by a slice, a mask or a list of rows."""
        leading = (len(self), *self._shape[1:-1])
        if isinstance(rows, np.ndarray) and rows.dtype == np.bool_ and rows.shape == leading:
            rows = rows.nonzero()
        parts = rows if isinstance(rows, tuple) else (rows,)
        if len(parts) > len(leading):
            raise InputError(
                f"give an index for each axis of {leading}; index an attribute for seats"
            )
        index = tuple(
            part if isinstance(part, slice) else checked_rows(part, length)
            for part, length in zip(parts, leading, strict=False)
        )
        taken = self._take(index)
        if len(taken._shape) > 1:
            taken._labels = [(name, level[index[0]]) for name, level in self._labels]
        return taken

    def __iter__(self) -> Iterator[Self]:
        return map(self.__getitem__, range(len(self)))


def with_labels(result: WithRows, index: pandas.Index[Any] | None) -> WithRows:
    """Give a result the index of the frame that its positions came from, if there was one."""
    if index is not None:
        names = ["row"] if index.names == [None] else index.names
        result._labels = [(name, index.get_level_values(level)) for level, name in enumerate(names)]
    return result
