"""Reads pandas, polars and Arrow frames, and Parquet files."""

import contextlib
import itertools
import json
import sys
from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO

import numpy as np

from fastdeck._support.extras import need
from fastdeck.cards.arrays import checked_labels
from fastdeck.cards.names import UNKNOWN, Labels
from fastdeck.errors import InputError
from fastdeck.reading.columns import own_columns
from fastdeck.reading.notations import names_for
from fastdeck.reading.rows import BATCH_CARDS, SAMPLE, Rows, RowStream, batched
from fastdeck.reading.selection import Selection
from fastdeck.reading.table import CardColumns, Record

_LIBRARIES = ("pandas", "polars", "pyarrow")
_TEXT_ROWS = 4096  # made at a time


def _text(cell: Any) -> str:
    is_list = isinstance(cell, list | tuple | np.ndarray)
    return "\n".join(map(_text, cell)) if is_list else str(cell)


def _texts(column: Any) -> list[str]:
    cells = zip(column.to_list(), column.is_null().to_list(), strict=True)
    return ["" if is_null else _text(cell) for cell, is_null in cells]


def _records(part: Any, first: int) -> Iterator[Record]:
    for start in range(0, len(part), _TEXT_ROWS):
        columns = map(_texts, part[start : start + _TEXT_ROWS].iter_columns())
        yield from enumerate(zip(*columns, strict=True), first + start)


def _batches(table: CardColumns, parts: Iterable[Any], numeric: list[int]) -> Iterator[Rows]:
    """Columns of valid codes are taken whole. Anything else is read as the cells of a file are."""
    first = 0
    for part in filter(len, parts):
        columns, numbers = list(part.iter_columns()), range(first, first + len(part))
        codes = [columns[k].to_numpy() for k in table.columns if k in numeric]
        valid = [c for c in codes if c.dtype.kind in "iu" and 0 <= c.min() <= c.max() <= UNKNOWN]
        others = (text for k in table.others if k not in numeric for text in _texts(columns[k]))
        if len(valid) == len(table.columns) and not any(map(table.names.is_cards, others)):
            yield Rows(np.stack(codes, 1, dtype=np.uint8, casting="unsafe"), numbers)
        else:
            yield from batched(table.rows(_records(part, first)))
        first = numbers.stop


def _read(
    parts: Iterator[Any], about: Any, indexes: list[Any], labels: Labels, selection: Selection
) -> RowStream:
    """`about` is what fastdeck recorded, and `indexes` names the columns of pandas' index."""
    selection.refuse("a table", columns_too=False)
    part = next(parts)
    header = [str(name) for name in part.columns]
    if not selection.columns:
        header = ["" if name in indexes else name for name in header]
        if (about or "deal" in indexes) and own_columns([*header, "deal"]):
            header.append("deal")  # which shows that seats with any names are ours
    labels = labels or checked_labels(about.get("labels") if isinstance(about, dict) else None)
    texts = [k for k, column in enumerate(part.iter_columns()) if not column.dtype.is_numeric()]
    numeric = sorted({*range(len(header))} - {*texts})
    sample = list(_records(part[:SAMPLE], 0))
    table = CardColumns(header, sample, names_for(labels), selection.columns, "row", numeric)
    table.stream.spelling = "names" if table.notation is table.names else "codes"
    table.stream.batches = _batches(table, itertools.chain([part], parts), numeric)
    return table.stream


def _recorded(schema: Any) -> tuple[Any, list[Any]]:
    """In an Arrow schema, by fastdeck itself or by pandas for it."""
    metadata, pandas = schema.metadata or {}, schema.pandas_metadata or {}
    attributes = pandas.get("attributes") or json.loads(metadata.get(b"PANDAS_ATTRS", b"{}"))
    about = json.loads(metadata.get(b"fastdeck", b"null")) or attributes.get("fastdeck")
    return about, pandas.get("index_columns", [])


def read_frame(source: Any, labels: Labels, selection: Selection) -> RowStream | None:
    """None if `source` is not a frame."""
    if not any(kind.__module__.startswith(_LIBRARIES) for kind in type(source).__mro__):
        return None
    import narwhals.stable.v2 as nw

    if (arrow := sys.modules.get("pyarrow")) and isinstance(source, arrow.RecordBatch):
        source = arrow.table(source)
    try:
        frame = nw.from_native(source, eager_only=True, pass_through=True)
    except nw.exceptions.DuplicateError:
        raise InputError("more than one column has the same name") from None
    if not isinstance(frame, nw.DataFrame):
        return None
    about, indexes = None, list[Any]()
    if frame.implementation.is_pandas():
        about, indexes = source.attrs.get("fastdeck"), list(source.index.names)
    elif frame.implementation.is_pyarrow():
        about, indexes = _recorded(source.schema)
    step = max(BATCH_CARDS // max(len(frame.columns), 1), SAMPLE)
    parts = (frame[start : start + step] for start in range(0, max(len(frame), 1), step))
    stream = _read(parts, about, indexes, labels, selection)
    stream.total = len(frame)
    return stream


def read_parquet(file: BinaryIO, labels: Labels, selection: Selection) -> RowStream:
    import narwhals.stable.v2 as nw

    pa, parquet = (need(module, "Parquet") for module in ("pyarrow", "pyarrow.parquet"))

    @contextlib.contextmanager
    def explained() -> Iterator[None]:
        try:
            yield
        except (pa.ArrowException, OSError, ValueError, AttributeError) as error:
            raise InputError(f"{file.name} is not a readable Parquet file: {error}") from None

    def parts() -> Iterator[Any]:
        with explained():
            # By row group, or the reader would keep all that it has read.
            for group in range(reader.num_row_groups):
                for batch in filter(len, reader.iter_batches(step, [group])):
                    yield nw.from_native(pa.table(batch))
            yield nw.from_native(reader.schema_arrow.empty_table())

    with explained():
        reader = parquet.ParquetFile(file)
        about, indexes = _recorded(reader.schema_arrow)
    step = max(BATCH_CARDS // max(len(reader.schema_arrow), 1), SAMPLE)
    stream = _read(parts(), about, indexes, labels, selection)
    stream.total = reader.metadata.num_rows
    return stream
