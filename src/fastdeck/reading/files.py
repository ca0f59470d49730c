"""Reads deals from a file, whose contents tell its format."""

from __future__ import annotations

import contextlib
import functools
import io
import itertools
import json
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TextIO

import numpy as np
from numpy.typing import NDArray

from fastdeck.cards.arrays import Cards, checked_labels
from fastdeck.cards.names import UNKNOWN, Labels
from fastdeck.errors import InputError
from fastdeck.export.files import PathLike, check_path
from fastdeck.reading.csv_file import read_lines
from fastdeck.reading.frames import read_parquet
from fastdeck.reading.json_file import read_json
from fastdeck.reading.layout import is_skipped
from fastdeck.reading.notations import names_for
from fastdeck.reading.patterns import read_matches
from fastdeck.reading.pbn import PBN_START, read_pbn
from fastdeck.reading.rows import (
    BATCH_CARDS,
    SAMPLE,
    Line,
    Rows,
    RowStream,
    array_batches,
    check_shape,
)
from fastdeck.reading.selection import Columns, Selection, selection_of

_LONGEST_LINE = 2**18
_LIN = r"(?im)(?:^|\|)md\|\d?[SHDC,]"
_MAPPED_BYTES = 16 * BATCH_CARDS  # of a .npy file, at a time
_NPY = b"\x93NUMPY"
_PARQUET = b"PAR1"
_ARCHIVES = (b"PK\x03\x04", b"\x1f\x8b", b"\xd0\xcf\x11\xe0")  # .xlsx or .zip; .gz; .xls


def _read_npy(path: PathLike, labels: Labels) -> RowStream:
    def mapped() -> NDArray[np.generic]:
        try:
            array: NDArray[np.generic] = np.load(path, mmap_mode="r")
        except OSError:
            raise
        except Exception as error:  # NumPy's header parser lets many kinds through
            raise InputError(f"{os.fspath(path)} is not a readable .npy file: {error}") from None
        check_shape(array)
        return array

    def batches() -> Iterator[Rows]:
        # Mapping the file afresh lets go of the pages that have been read.
        step = max(_MAPPED_BYTES // max(width * itemsize, 1), 1)
        stop = total if width else 1  # a header may claim any number of rows with no cards
        for first in range(0, stop, step):
            yield from array_batches(mapped()[first : first + step], first, labels)

    whole = mapped()
    total, width = whole.shape
    itemsize = whole.itemsize
    return RowStream(batches(), total=total, width=width)


def _lines(lines: Iterable[str]) -> Iterator[Line]:
    """Number the lines from 1, and refuse one that is too long."""
    for number, line in enumerate(lines, 1):
        if len(line) >= _LONGEST_LINE:
            raise InputError(f"line {number} is too long: the file needs one deck a line")
        # Files that were joined together each bring their byte-order mark.
        yield number, line if line.isascii() else line.replace("\ufeff", "")


def read_text_file(text: TextIO, labels: Labels, selection: Selection) -> RowStream:
    """Read an open file of any format that is text."""
    names = names_for(labels)
    start = text.read(_LONGEST_LINE) + text.readline(_LONGEST_LINE)
    head = io.StringIO(start).readlines()
    rest = iter(functools.partial(text.readline, _LONGEST_LINE), "")
    lines = _lines(itertools.chain(head, rest))
    if selection.pattern is not None:
        return read_matches(lines, names, selection.pattern)
    if labels is None and re.search(PBN_START, start):
        selection.refuse("a PBN file")
        return read_pbn(lines, selection.is_for_audit)
    if "|" in start and re.search(_LIN, start):
        raise InputError("this is a LIN file, which fastdeck cannot read: export the deals as PBN")
    stream = read_json(head, text, lines, names, selection)
    if stream is not None:
        return stream
    unskipped = ((number, line) for number, line in _lines(head) if not is_skipped(line))
    sample = list(itertools.islice(unskipped, SAMPLE))
    return read_lines(lines, sample, names, selection)


@contextlib.contextmanager
def open_deals(path: PathLike, labels: Labels, selection: Selection) -> Iterator[RowStream]:
    """Open a file of any format, and give its rows as they are read."""
    check_path(path)
    with open(path, "rb") as file:
        start = file.peek(len(_NPY))
        if start.startswith(_ARCHIVES):
            raise InputError(
                f"{os.fspath(path)} is not a text file: unpack it, or save the sheet as CSV"
            )
        if start.startswith((_NPY, _PARQUET)) and not file.seekable():
            raise InputError("a .npy or Parquet file cannot be read from a pipe")
        if start.startswith(_NPY):
            selection.refuse("a .npy file")
            yield _read_npy(path, labels)
        elif start.startswith(_PARQUET):
            yield read_parquet(file, labels, selection)
        else:
            # Bytes that do not decode are harmless in a title, and are refused among the cards.
            with io.TextIOWrapper(file, json.detect_encoding(start), "replace") as text:
                yield read_text_file(text, labels, selection)


def _widened(cards: bytearray, sizes: Sequence[int], wider: Sequence[int]) -> bytearray:
    """Pad each column of some rows from one of `sizes` to one of `wider`."""
    rows = np.frombuffer(cards, np.uint8).reshape(-1, sum(sizes))
    ends = np.repeat(np.cumsum(sizes), np.subtract(wider, sizes))
    return bytearray(np.insert(rows, ends, UNKNOWN, axis=1))


def _joined_rows(stream: RowStream) -> Cards:
    """Join all of a stream's batches, and refuse rows that differ in length or have a flaw."""
    cards = bytearray()
    width = 0
    first_number = 0
    for rows in stream.batches:
        size = rows.cards.shape[1]
        if not cards:
            width = size
            first_number = rows.numbers[0]
        elif size > width and stream.column_sizes:
            cards = _widened(cards, stream.column_sizes[width], stream.column_sizes[size])
            width = size
        elif size != width:
            raise InputError(
                f"{stream.unit} {rows.numbers[0]} has {size} cards, "
                f"but {stream.unit} {first_number} has {width}"
            )
        if stream.flaws:
            raise InputError(stream.flaws[0])
        cards += rows.cards.tobytes()
    shape = (len(cards) // width, width) if cards else (0, stream.width)
    return np.frombuffer(cards, np.uint8).reshape(shape)


def load(
    path: PathLike,
    *,
    labels: Labels = None,
    columns: Columns | None = None,
    pattern: str | re.Pattern[str] | None = None,
) -> Cards:
    """Read a file of deals.

    Parameters
    ----------
    path : str or path
        A .npy, CSV, JSON, Parquet or PBN file, or text with a deal on each line, as `fastdeck
        deal` prints. Its contents tell the format. Parquet needs pyarrow.
    labels : sequence of str, optional
        The deck's own names for its cards, as in `Game.labels`. A CSV file of such cards needs
        them, since it holds the names but not their codes.
    columns : list of str or int, optional
        The columns of a table, or the keys of JSON records, that hold the cards, in order. Text
        is a name, and an int is a place from 0. A cell may hold several cards, and UNKNOWN pads
        each column to its longest. By default these are fastdeck's own columns, or else those in
        which every cell is cards by name.
    pattern : str, optional
        A regular expression whose groups hold the cards. Each match is a row, and a line without
        one is skipped.

    Returns
    -------
    numpy.ndarray
        uint8, shaped like `Deals.cards`: a row for each deal, with each seat's cards and then
        the board's. PBN gives North's hand first, and `UNKNOWN` for cards that it leaves out.

    Raises
    ------
    ValueError
        If a line cannot be read, the rows differ in length, or the file does not show where its
        cards are. The message names the line or the cell.

    Examples
    --------
    >>> import tempfile, fastdeck as fd
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     fd.Dealer("bridge", rng=1).save(f"{folder}/boards.pbn", 16)
    ...     fd.load(f"{folder}/boards.pbn").shape
    (16, 52)
    """
    with open_deals(path, checked_labels(labels), selection_of(columns, pattern)) as stream:
        cards = _joined_rows(stream)
    if not cards.shape[1]:
        raise InputError(f"{os.fspath(path)} holds no cards")
    return cards
