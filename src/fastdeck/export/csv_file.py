"""Writes CSV."""

import codecs
import re
from typing import BinaryIO

from fastdeck.export.csv_rows import csv_rows
from fastdeck.export.schema import Batches, Schema

_TEXT_BYTES = 4 << 20  # made at a time
_CODES = 256
_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
# Text that a spreadsheet would take for a formula, a number, a truth value or a date.
_NOT_TEXT = rf"(?is)(?![^\W\d_]).*|true|false|({_MONTHS})[a-z]*\W*\d.*"


def guarded(text: str) -> str:
    """Put a quote mark before text that a spreadsheet would take for something else."""
    return "'" + text if re.fullmatch(_NOT_TEXT, text) else text


def _cell(text: str) -> bytes:
    """Encode a cell with its leading comma, and with quotes if it needs them."""
    if re.search(r'[",;\t\r\n]', text):
        text = '"' + text.replace('"', '""') + '"'
    return b"," + text.encode(errors="backslashreplace")


def write_csv(file: BinaryIO, schema: Schema, batches: Batches, n: int) -> None:
    """Write a header, and then a line for each deal: its number and its cards' names."""
    header = b"deal" + b"".join(_cell(guarded(column)) for column in schema.columns) + b"\n"
    names = map(guarded, schema.names) if schema.about["labels"] else schema.names
    cells = [_cell(name) for name in names]
    cells += [b","] * (_CODES - len(cells))
    if not b"".join([header, *cells]).isascii():
        file.write(codecs.BOM_UTF8)  # without it, Excel guesses another encoding
    file.write(header)

    longest_row = len(schema.columns) * max(map(len, cells))
    step = max(1, _TEXT_BYTES // longest_row)
    for batch in batches:
        for first in range(0, len(batch.cards), step):
            rows = slice(first, first + step)
            file.write(csv_rows(batch.cards[rows], batch.numbers[rows], tuple(cells)))
