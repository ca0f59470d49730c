"""Writes Arrow tables, pandas frames and Parquet files."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, BinaryIO

import numpy as np

from fastdeck._support.extras import need
from fastdeck.export.schema import Batch, Batches, Schema

if TYPE_CHECKING:
    import pandas
    import pyarrow

_ROW_GROUP_BYTES = 24 << 20
_NUMBER_BYTES = 8  # of a deal's number


def _arrow_schema(schema: Schema, names: bool) -> pyarrow.Schema:
    pa = need("pyarrow", "Arrow and Parquet")
    card = pa.dictionary(pa.int16(), pa.string()) if names else pa.uint8()
    fields = [("deal", pa.uint64()), *((column, card) for column in schema.columns)]
    return pa.schema(fields, metadata={"fastdeck": json.dumps(schema.about)})


def to_arrow(schema: Schema, batch: Batch, names: bool) -> pyarrow.Table:
    """Make an Arrow table of the deals' numbers and cards, by code or with `names` by name."""
    pa = need("pyarrow", "Arrow and Parquet")
    columns = [pa.array(codes) for codes in batch.cards.T.copy()]
    if names:
        columns = [
            pa.DictionaryArray.from_arrays(codes.cast("int16"), schema.names) for codes in columns
        ]
    return pa.table([pa.array(batch.numbers), *columns], schema=_arrow_schema(schema, names))


def to_pandas(schema: Schema, batch: Batch, names: bool) -> pandas.DataFrame:
    """Make a pandas frame of the cards, by code or with `names` by name, indexed by deal."""
    pd = need("pandas", "to_pandas")
    columns = {
        title: pd.Categorical.from_codes(codes.astype(np.int16), schema.names) if names else codes
        for title, codes in zip(schema.columns, batch.cards.T, strict=True)
    }
    frame = pd.DataFrame(columns, index=pd.Index(batch.numbers, name="deal"))
    frame.attrs["fastdeck"] = schema.about
    return frame


def write_parquet(file: BinaryIO, schema: Schema, batches: Batches, n: int) -> None:
    """Write the deals' numbers and codes as Parquet."""
    pa = need("pyarrow", "Parquet")
    parquet = need("pyarrow.parquet", "Parquet")
    with parquet.ParquetWriter(
        file,
        _arrow_schema(schema, names=False),
        # A dictionary packs a card into six bits, and shuffled cards compress no further.
        use_dictionary=schema.columns,
        column_encoding={"deal": "DELTA_BINARY_PACKED"},
        compression="none",
        write_statistics=["deal"],
    ) as writer:
        # The writer keeps a record of every row group, so they must not be many.
        group = []
        group_bytes = 0
        for batch in batches:
            group.append(to_arrow(schema, batch, names=False))
            group_bytes += batch.cards.size + _NUMBER_BYTES * len(batch.cards)
            if group_bytes >= _ROW_GROUP_BYTES:
                writer.write_table(pa.concat_tables(group), row_group_size=group_bytes)
                group = []
                group_bytes = 0
        if group:
            writer.write_table(pa.concat_tables(group), row_group_size=group_bytes)
