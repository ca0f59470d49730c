"""Arrow tables, pandas frames and Parquet files."""

import json
from typing import Any, BinaryIO

import numpy as np

from fastdeck._support.extras import need
from fastdeck.export.sheet import Batch, Batches, Sheet

_ROW_GROUP_BYTES = 24 << 20


def _schema(sheet: Sheet, names: bool) -> Any:
    pa = need("pyarrow", "Arrow and Parquet")
    card = pa.dictionary(pa.int16(), pa.string()) if names else pa.uint8()
    fields = [("deal", pa.uint64()), *((column, card) for column in sheet.columns)]
    return pa.schema(fields, metadata={"fastdeck": json.dumps(sheet.about)})


def to_arrow(sheet: Sheet, batch: Batch, names: bool) -> Any:
    pa = need("pyarrow", "Arrow and Parquet")
    columns = [pa.array(codes) for codes in batch.cards.T.copy()]
    if names:
        columns = [pa.DictionaryArray.from_arrays(c.cast("int16"), sheet.names) for c in columns]
    return pa.table([pa.array(batch.numbers), *columns], schema=_schema(sheet, names))


def to_pandas(sheet: Sheet, batch: Batch, names: bool) -> Any:
    pd = need("pandas", "to_pandas")
    columns = {
        title: pd.Categorical.from_codes(codes.astype(np.int16), sheet.names) if names else codes
        for title, codes in zip(sheet.columns, batch.cards.T, strict=True)
    }
    frame = pd.DataFrame(columns, index=pd.Index(batch.numbers, name="deal"))
    frame.attrs["fastdeck"] = sheet.about
    return frame


def write_parquet(file: BinaryIO, sheet: Sheet, batches: Batches, n: int) -> None:
    pa, parquet = (need(module, "Parquet") for module in ("pyarrow", "pyarrow.parquet"))
    with parquet.ParquetWriter(
        file,
        _schema(sheet, False),
        # A dictionary packs a card into six bits, and shuffled cards compress no further.
        use_dictionary=sheet.columns,
        column_encoding={"deal": "DELTA_BINARY_PACKED"},
        compression="none",
        write_statistics=["deal"],
    ) as writer:
        # The writer keeps a record of every row group, so they must not be many.
        group, size = [], 0
        for batch in batches:
            group.append(to_arrow(sheet, batch, False))
            size += batch.cards.size + 8 * len(batch.cards)
            if size >= _ROW_GROUP_BYTES:
                writer.write_table(pa.concat_tables(group), row_group_size=size)
                group, size = [], 0
        if group:
            writer.write_table(pa.concat_tables(group), row_group_size=size)
