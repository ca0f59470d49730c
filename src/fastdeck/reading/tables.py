"""Reads Arrow tables, pandas frames and Parquet files."""

import contextlib
import functools
import json
from collections.abc import Callable, Iterable, Iterator
from typing import Any, BinaryIO

import numpy as np

from fastdeck._support.extras import need
from fastdeck.cards.arrays import Cards
from fastdeck.cards.names import Labels
from fastdeck.errors import InputError
from fastdeck.reading.cells import Cells
from fastdeck.reading.own_columns import CardColumns, own_order, with_renamed
from fastdeck.reading.rows import BATCH_CARDS, Rows, RowStream, array_batches
from fastdeck.reading.selection import Selection, named_columns

_SAMPLE = 100  # rows


def _card_columns(
    names: list[str],
    indexes: list[Any],
    selection: Selection,
    first_rows: Callable[[], Iterable[Iterable[object]]],
    labels: Labels,
) -> CardColumns:
    selection.refuse("a table", columns_too=False)
    if selection.columns:
        return CardColumns(named_columns(selection.columns, names), [], [])
    names = ["deal" if name in indexes else name for name in names]
    if (own := own_order(names)) is not None:
        rows = [list(map(str, row)) for row in first_rows()]
        return with_renamed(names, own, rows, Cells(labels))
    return CardColumns([at for at, name in enumerate(names) if name != "deal"], [], [])


def _recorded_labels(about: Any) -> Labels:
    return about.get("labels") if isinstance(about, dict) else None


def _column_cards(column: Any, name: str, first: int, labels: Labels) -> Cards:
    if column.null_count:
        row = first + column.is_null().to_pylist().index(True)
        raise InputError(f"column {name!r} has no card in row {row:,}")
    values = column.to_numpy(zero_copy_only=False)
    places: Any = slice(None)
    if values.dtype == object and isinstance(values[0], np.ndarray | dict):
        raise InputError(f"column {name!r} holds lists: give each card a column of its own")
    if values.dtype == object:  # each name need only be read once
        values, places = np.unique(values.astype(str), return_inverse=True)
    try:
        (rows,) = array_batches(values[:, None], 0, labels)
    except (ValueError, TypeError) as error:
        raise InputError(f"column {name!r}, counting from row {first:,}: {error}") from None
    return np.asarray(rows.cards[places, 0])


def _arrow_rows(
    arrow_schema: Any, batches: Any, total: int, labels: Labels, selection: Selection
) -> RowStream:
    indexes = (arrow_schema.pandas_metadata or {}).get("index_columns", [])
    about = json.loads((arrow_schema.metadata or {}).get(b"fastdeck", b"{}"))
    labels = labels or _recorded_labels(about)

    def first_rows() -> Iterable[Iterable[object]]:
        batch = next(filter(len, batches(_SAMPLE)), None)
        return zip(*(column.to_pylist() for column in batch.columns), strict=True) if batch else ()

    columns, notes, doubts = _card_columns(
        arrow_schema.names, indexes, selection, first_rows, labels
    )
    if not columns:
        raise InputError("the table has no columns of cards")

    def read() -> Iterator[Rows]:
        first = 0
        for batch in filter(len, batches(max(BATCH_CARDS // len(columns), 1))):
            cards = [_column_cards(batch[i], arrow_schema.names[i], first, labels) for i in columns]
            yield Rows(np.stack(cards, axis=1), range(first, first + len(batch)))
            first += len(batch)

    return RowStream(read(), total=total, width=len(columns), notes=notes, doubts=doubts)


def read_table(table: Any, labels: Labels, selection: Selection) -> RowStream:
    """An Arrow table or record batch, without its deal numbers."""
    table = need("pyarrow", "Arrow").table(table)
    return _arrow_rows(table.schema, table.to_batches, len(table), labels, selection)


def read_frame(frame: Any, labels: Labels, selection: Selection) -> RowStream:
    """A pandas frame, without its deal numbers."""
    labels = labels or _recorded_labels(frame.attrs.get("fastdeck"))
    first_rows = functools.partial(frame.head(_SAMPLE).itertuples, index=False)
    columns, notes, _ = _card_columns(
        list(map(str, frame.columns)), [], selection, first_rows, labels
    )
    cards = frame.iloc[:, columns].to_numpy()
    return RowStream(array_batches(cards, 0, labels), total=len(cards), notes=notes)


def read_parquet(file: BinaryIO, labels: Labels, selection: Selection) -> RowStream:
    pa, parquet = (need(module, "Parquet") for module in ("pyarrow", "pyarrow.parquet"))

    @contextlib.contextmanager
    def explained() -> Iterator[None]:
        try:
            yield
        except (pa.ArrowException, OSError, ValueError) as error:
            raise InputError(f"{file.name} is not a readable Parquet file: {error}") from None

    def batches(size: int) -> Iterator[Any]:
        with explained():
            # By row group, or the reader would keep all that it has read.
            for group in range(reader.num_row_groups):
                yield from reader.iter_batches(size, [group])

    with explained():
        reader = parquet.ParquetFile(file)
        return _arrow_rows(
            reader.schema_arrow, batches, reader.metadata.num_rows, labels, selection
        )
