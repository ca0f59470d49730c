"""Reads pandas, polars and Arrow frames, and Parquet files."""

import contextlib
import itertools
import json
from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO

import numpy as np

from fastdeck._support.extras import need
from fastdeck.cards.arrays import checked_labels
from fastdeck.cards.names import UNKNOWN, Labels
from fastdeck.errors import InputError
from fastdeck.reading.notations import names_for
from fastdeck.reading.rows import BATCH_CARDS, SAMPLE, Rows, RowStream, batched
from fastdeck.reading.selection import Selection
from fastdeck.reading.table import Record, Table

_TEXT_ROWS = 4096  # made at a time


def _text(value: Any) -> str:
    return (
        "\n".join(map(_text, value)) if isinstance(value, list | tuple | np.ndarray) else str(value)
    )


def _records(part: Any, first: int) -> Iterator[Record]:
    for start in range(0, len(part), _TEXT_ROWS):
        columns = [
            [
                "" if null else _text(cell)
                for cell, null in zip(c.to_list(), c.is_null().to_list(), strict=True)
            ]
            for c in part[start : start + _TEXT_ROWS].iter_columns()
        ]
        yield from enumerate(zip(*columns, strict=True), first + start)


def _batches(table: Table, parts: Iterable[Any], numeric: list[int]) -> Iterator[Rows]:
    first = 0
    for part in parts:
        columns = list(part.iter_columns())
        codes = [columns[k].to_numpy() for k in table.columns if columns[k].dtype.is_integer()]
        texts = (_text(cell) for k in table.others if k not in numeric for cell in columns[k])
        if (
            len(codes) == len(table.columns)
            and all(c.dtype.kind in "iu" and 0 <= c.min() <= c.max() <= UNKNOWN for c in codes)
            and not any(map(table.names.is_cards, texts))
        ):
            yield Rows(
                np.stack(codes, 1).astype(np.uint8, copy=False), range(first, first + len(part))
            )
        else:
            yield from batched(table.rows(_records(part, first)))
        first += len(part)


def _read(
    parts: Iterator[Any], about: Any, indexes: list[Any], labels: Labels, selection: Selection
) -> RowStream:
    """`about` is what fastdeck recorded. `indexes` names pandas' own, which may not be columns."""
    selection.refuse("a table", columns_too=False)
    part = next(parts)
    header = [str(name) for name in part.columns]
    header = [
        "" if name in indexes and name != "deal" and not selection.columns else name
        for name in header
    ]
    if "deal" in indexes and "deal" not in header and not selection.columns:
        header.append("deal")
    labels = labels or checked_labels(about.get("labels") if isinstance(about, dict) else None)
    numeric = [k for k, column in enumerate(part.iter_columns()) if column.dtype.is_numeric()]
    numeric += range(len(part.columns), len(header))
    sample = list(_records(part[:SAMPLE], 0))
    table = Table(header, sample, names_for(labels), selection.columns, "row", numeric)
    table.stream.spelling = "names" if table.stream.spelling == "names" else "codes"
    table.stream.batches = _batches(table, filter(len, itertools.chain([part], parts)), numeric)
    return table.stream


def _recorded(schema: Any) -> tuple[Any, list[Any]]:
    """In an Arrow schema, by fastdeck itself or by pandas for it."""
    metadata, pandas = schema.metadata or {}, schema.pandas_metadata or {}
    attributes = pandas.get("attributes") or json.loads(metadata.get(b"PANDAS_ATTRS", b"{}"))
    about = json.loads(metadata.get(b"fastdeck", b"null")) or attributes.get("fastdeck")
    return about, pandas.get("index_columns", [])


def read_frame(source: Any, labels: Labels, selection: Selection) -> RowStream | None:
    """None if `source` is not a frame."""
    if not {kind.__module__.partition(".")[0] for kind in type(source).__mro__} & {
        "pandas",
        "polars",
        "pyarrow",
    }:
        return None
    import narwhals.stable.v2 as nw

    if type(source).__name__ == "RecordBatch":
        source = need("pyarrow", "Arrow").table(source)
    try:
        frame = nw.from_native(source, eager_only=True, pass_through=True)
    except nw.exceptions.DuplicateError:
        raise InputError("more than one column has the same name") from None
    if not isinstance(frame, nw.DataFrame):
        return None
    about, indexes = None, []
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
