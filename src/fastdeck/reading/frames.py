"""Reads the rows of pandas, polars and Arrow frames, and of Parquet files."""

from __future__ import annotations

import contextlib
import itertools
import json
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple

import numpy as np

from fastdeck._support.extras import need
from fastdeck._support.frames import Column, Table, as_narwhals, column_cells
from fastdeck.cards.arrays import Cards, checked_labels
from fastdeck.cards.names import UNKNOWN, Labels
from fastdeck.errors import InputError
from fastdeck.reading.column_choice import Sample
from fastdeck.reading.columns import own_columns
from fastdeck.reading.notations import names_for
from fastdeck.reading.rows import BATCH_CARDS, SAMPLE, Record, Rows, RowStream, batched
from fastdeck.reading.selection import Selection
from fastdeck.reading.table import TableReader

if TYPE_CHECKING:
    import pyarrow

_TEXT_ROWS = 4096  # made at a time


class _Recorded(NamedTuple):
    """What a table keeps beside its cells."""

    about: object = None  # what fastdeck recorded
    indexes: tuple[object, ...] = ()  # the names of pandas' index


def _text(cell: object) -> str:
    """Write a cell as a file would hold it: a null is empty, and a list has an item a line."""
    if isinstance(cell, list | tuple | np.ndarray):
        return "\n".join(str(None) if item is None else _text(item) for item in cell)
    if cell is None or cell != cell:  # only NaN differs from itself
        return ""
    return str(cell)


def _texts(column: Column) -> list[str]:
    return list(map(_text, column_cells(column).tolist()))


def _records(part: Table, first: int) -> Iterator[Record]:
    """Yield each row as text, numbered from `first`."""
    for start in range(0, len(part), _TEXT_ROWS):
        columns = map(_texts, part[start : start + _TEXT_ROWS].iter_columns())
        yield from enumerate(zip(*columns, strict=True), first + start)


def _as_codes(part: Table, table: TableReader, numeric: set[int]) -> Cards | None:
    """Take columns of valid codes whole. Return None if any cell needs reading."""
    columns = list(part.iter_columns())
    if not numeric.issuperset(table.columns):
        return None
    codes = [column_cells(columns[place]) for place in table.columns]
    for cells in codes:
        if cells.dtype.kind not in "iu" or cells.min() < 0 or cells.max() > UNKNOWN:
            return None
    for place in set(table.others) - numeric:
        if any(map(table.names.is_cards, _texts(columns[place]))):
            return None
    return np.stack(codes, 1, dtype=np.uint8, casting="unsafe")


def _batches(table: TableReader, parts: Iterable[Table], numeric: set[int]) -> Iterator[Rows]:
    first = 0
    for part in filter(len, parts):
        codes = _as_codes(part, table, numeric)
        if codes is not None:
            yield Rows(codes, range(first, first + len(part)))
        else:
            yield from batched(table.rows(_records(part, first)))
        first += len(part)


def _rows_in_a_part(columns: int) -> int:
    """Return how many rows to read at a time. The first part must hold the whole sample."""
    return max(BATCH_CARDS // max(columns, 1), SAMPLE)


def _read(
    parts: Iterator[Table], recorded: _Recorded, labels: Labels, selection: Selection
) -> RowStream:
    """Read a table that comes in parts, of which there is at least one."""
    selection.refuse("a table", columns_too=False)
    about, indexes = recorded
    first_part = next(parts)
    header = [str(name) for name in first_part.columns]
    if not selection.columns:
        header = ["" if name in indexes else name for name in header]
        if (about or "deal" in indexes) and own_columns([*header, "deal"]):
            header.append("deal")  # which shows that seats with any names are ours
    if not labels:
        labels = checked_labels(about.get("labels") if isinstance(about, dict) else None)
    numeric = set(range(len(header)))  # with any "deal" that was added above
    for place, column in enumerate(first_part.iter_columns()):
        if not column.dtype.is_numeric():
            numeric.discard(place)
    records = list(_records(first_part[:SAMPLE], 0))
    table = TableReader(Sample(header, records, names_for(labels), "row", numeric), selection)
    table.stream.spelling = "names" if table.notation is table.names else "codes"
    table.stream.batches = _batches(table, itertools.chain([first_part], parts), numeric)
    return table.stream


def _recorded_in(schema: pyarrow.Schema) -> _Recorded:
    """Read what an Arrow schema holds, from fastdeck itself or from pandas on its behalf."""
    metadata = schema.metadata or {}
    of_pandas = schema.pandas_metadata or {}
    attributes = of_pandas.get("attributes") or json.loads(metadata.get(b"PANDAS_ATTRS", b"{}"))
    about = json.loads(metadata.get(b"fastdeck", b"null")) or attributes.get("fastdeck")
    return _Recorded(about, tuple(of_pandas.get("index_columns", ())))


def read_table(source: Any, labels: Labels, selection: Selection) -> RowStream | None:
    """Read the rows of a frame. Return None if `source` is not one."""
    frame = as_narwhals(source)
    if frame is None:
        return None
    import narwhals.stable.v2 as nw

    if not isinstance(frame, nw.DataFrame):
        return None
    recorded = _Recorded()
    if frame.implementation.is_pandas():
        recorded = _Recorded(source.attrs.get("fastdeck"), tuple(source.index.names))
    elif frame.implementation.is_pyarrow():
        recorded = _recorded_in(source.schema)
    step = _rows_in_a_part(len(frame.columns))
    parts = (frame[start : start + step] for start in range(0, max(len(frame), 1), step))
    stream = _read(parts, recorded, labels, selection)
    stream.total = len(frame)
    return stream


def read_parquet(file: BinaryIO, labels: Labels, selection: Selection) -> RowStream:
    """Read the rows of a Parquet file, a part at a time."""
    import narwhals.stable.v2 as nw

    pa = need("pyarrow", "Parquet")
    parquet = need("pyarrow.parquet", "Parquet")

    @contextlib.contextmanager
    def explained() -> Iterator[None]:
        try:
            yield
        except (pa.ArrowException, OSError, ValueError, AttributeError) as error:
            raise InputError(f"{file.name} is not a readable Parquet file: {error}") from None

    def parts() -> Iterator[Table]:
        with explained():
            # By row group, or the reader would keep all that it has read.
            for group in range(reader.num_row_groups):
                for batch in filter(len, reader.iter_batches(step, [group])):
                    yield nw.from_native(pa.table(batch))
            yield nw.from_native(reader.schema_arrow.empty_table())

    with explained():
        reader = parquet.ParquetFile(file)
        recorded = _recorded_in(reader.schema_arrow)
    step = _rows_in_a_part(len(reader.schema_arrow))
    stream = _read(parts(), recorded, labels, selection)
    stream.total = reader.metadata.num_rows
    return stream
