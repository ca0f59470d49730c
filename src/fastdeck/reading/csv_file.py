"""Reads text that is a table: finds its header, and splits its lines into cells."""

import csv
import itertools
import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fastdeck._support.checks import brief
from fastdeck.errors import InputError
from fastdeck.reading.column_choice import Sample
from fastdeck.reading.columns import is_numbered, missing_own_column, own_columns
from fastdeck.reading.layout import count_titles, delimiter, is_skipped
from fastdeck.reading.lookup import ANY_SIZE, UNREAD, Lookup
from fastdeck.reading.notations import Notation, Numbers
from fastdeck.reading.rows import Line, NumberedRow, Record, RowStream
from fastdeck.reading.selection import Selection, plain_name
from fastdeck.reading.table import TableReader
from fastdeck.reading.text_file import TextFile

_LOG = r": \S|\[[^\]]{0,40},"  # a label, or a list: these commas part no cells


class _Splitter(NamedTuple):
    """A splitter of lines into cells, at each `mark`."""

    mark: str
    names: Notation

    def _swallows_a_row(self, cell: str, cell_count: int) -> bool:
        """Say whether a quoted cell has taken in a row of cards, and is not just a long note."""
        if "\n" not in cell or cell.count(self.mark) < cell_count - 1 or len(self.names[cell]) == 1:
            return False
        pieces = re.split(f"[\n{self.mark}]", cell)
        return any(piece.strip().isdigit() or self.names.is_cards(piece) for piece in pieces)

    def cells(self, line: Line, more: Iterator[Line]) -> list[str]:
        """Split a line. A quoted cell may run on into `more`."""
        number, text = line
        if '"' not in text:
            return text.rstrip("\n").split(self.mark)
        texts = itertools.chain([text], (later for _, later in more))
        try:
            cells = next(csv.reader(texts, delimiter=self.mark, skipinitialspace=True, strict=True))
        except csv.Error as error:
            raise InputError(
                f"line {number}: a quote is left open or misplaced ({error})"
            ) from None
        if any(self._swallows_a_row(cell, len(cells)) for cell in cells):
            raise InputError(f"line {number}: a quote is left open, and swallows the next line")
        return cells

    def records(self, lines: Iterator[Line]) -> Iterator[Record]:
        """Split each line that is not skipped."""
        for number, text in lines:
            if not is_skipped(text):
                yield number, self.cells((number, text), lines)


class _Top(NamedTuple):
    """The record that a table begins with, below any titles."""

    place: int
    is_header: bool


def _lookup_for(table: TableReader, mark: str) -> Lookup:
    """Make a `Lookup` that reads only lines with the table's present sizes."""
    unpadded_size = 1 if table.has_one_each else ANY_SIZE
    sizes = table.sizes or [unpadded_size] * len(table.columns)
    wanted = [UNREAD] * table.width
    for place, size in zip(table.columns, sizes, strict=True):
        wanted[place] = size
    return Lookup(table.notation, mark, wanted, table.names if table.others else None)


def _rows(table: TableReader, lines: Iterator[Line], splitter: _Splitter) -> Iterator[NumberedRow]:
    """Look each line up, and parse only those that cannot be."""
    sizes = table.sizes
    look_up = _lookup_for(table, splitter.mark).read
    is_in_order = table.columns == sorted(table.columns)
    for number, text in lines:
        cards = look_up(text) if is_in_order and text.lstrip()[:1] != "#" else b""
        if not cards and not is_skipped(text):
            cards = table.row(number, splitter.cells((number, text), lines))
            if table.sizes is not sizes:
                sizes = table.sizes
                look_up = _lookup_for(table, splitter.mark).read
        if cards:
            yield number, cards


def _is_header(records: list[Record], names: Notation, places: list[int]) -> bool:
    """Say whether the first row has no card where the others have theirs, or at these `places`."""
    (number, top), *body = records
    cells = [cell.strip() for cell in top]
    numbers = Numbers(dashes=True)
    # In c1,c2,c3 the later names would pass for clubs.
    if is_numbered(cells) or any(re.fullmatch(r"(?i)[cdhs][01]", cell) for cell in cells):
        return True
    if places:
        chosen = [cell for place, cell in enumerate(cells) if place in places]
        digits = [cell for cell in cells if cell.isdigit()]
        is_counted = is_numbered(digits) or is_numbered(["0", *digits])
        are_chosen_digits = bool(chosen) and all(cell.isdigit() for cell in chosen)
        if is_counted and are_chosen_digits and len(digits) < len(cells):
            raise InputError(
                f"line {number} may be a header; if it is, give the columns' names, as text"
            )
        return not any(names.holds_a_card(cell) or numbers[cell] for cell in chosen)

    rows = [row for _, row in body] or [top]
    named = {place for row in rows for place, cell in enumerate(row) if names.is_cards(cell)}
    if named:
        return not any(names.holds_a_card(cells[place]) for place in named if place < len(cells))
    numeric_cells = sum(1 for cell in cells if numbers[cell])
    return 2 * numeric_cells <= len(cells)


def _header_by_its_names(records: list[Record], first: int, asked: set[str]) -> int | None:
    """Find the row that has the `asked` names, or else fastdeck's own.

    It may come below any titles. Names that are digits could be a row's, so those are sought only
    as far as the record `first`.
    """
    candidates = records[: first + 1] if "".join(asked).isdigit() else records
    for place, (_, cells) in enumerate(candidates):
        has_the_names = asked <= set(map(plain_name, cells)) if asked else _has_own_names(cells)
        if has_the_names:
            return place
    return None


def _has_own_names(cells: Sequence[str]) -> bool:
    return bool(own_columns(cells) or missing_own_column(cells))


def _is_log(records: list[Record], top_line: str, has_header: bool, names: Notation) -> bool:
    """Say whether these lines are prose or labels that happen to have commas."""
    (_, top), *body = records
    if has_header and any(names.is_cards(cell) for _, cells in body for cell in cells):
        return False
    is_prose = any(names.holds_a_card(cell) and not names[cell] for cell in top)
    return is_prose or bool(re.search(_LOG, top_line))


def _note_titles(table: TableReader, titles: list[Record]) -> None:
    """Note each record above the header as skipped, and refuse one that holds cards."""
    for number, cells in titles:
        if all(place < len(cells) and table.notation[cells[place]] for place in table.columns):
            raise InputError(f"line {number} holds cards, but it is above the header")
        table.stream.notes.append(f"Skipped as a title: line {number}, {brief(cells[0])}.")


def _read_table(
    lines: Iterator[Line],
    records: list[Record],
    top: _Top,
    splitter: _Splitter,
    selection: Selection,
) -> RowStream:
    """Read a table from all of the file's `lines`, which begin with these `records`."""
    top_number, top_cells = records[top.place]
    if top.is_header:
        header = [cell.strip() for cell in top_cells]
        body = records[top.place + 1 :]
    else:
        header = None
        body = records[top.place :]

    table = TableReader(Sample(header, body, splitter.names, "line"), selection)
    _note_titles(table, records[: top.place])
    if header:
        table.stream.notes.append(f"Line {top_number} was taken as the header.")

    first_row = next((number for number, _ in body), math.inf)

    def is_above_the_rows(line: Line) -> bool:
        number, _ = line
        return number < first_row

    return table.streaming(_rows(table, itertools.dropwhile(is_above_the_rows, lines), splitter))


def read_lines(
    lines: Iterator[Line], sample: list[Line], names: Notation, selection: Selection
) -> RowStream:
    """Read plain text if all of `sample` is that, and else a table if it has the cells of one."""
    texts = [text for _, text in sample]
    mark = delimiter(texts)
    titles = count_titles(texts, mark, names)
    as_text = TextFile(sample, titles, names)
    if not sample:
        return as_text.read(lines)

    top_number, top_line = sample[titles]
    top_words = re.split(r"[,;\t|]", top_line.strip())
    must_be_a_table = bool(selection.columns) or _has_own_names(top_words) or is_numbered(top_words)
    if not must_be_a_table and (as_text.is_whole or not mark):
        return as_text.read(lines)

    splitter = _Splitter(mark or ",", names)
    lines, ahead = itertools.tee(lines)
    records = list(itertools.islice(splitter.records(ahead), len(sample)))
    # Quoted cells may join lines, so titles are counted afresh. The last record is never one.
    first = sum(1 for number, _ in records[:-1] if number < top_number)

    chosen = selection.columns or ()
    asked = {plain_name(column) for column in chosen if isinstance(column, str)}
    header_place = _header_by_its_names(records, first, asked)
    if header_place is not None:
        return _read_table(lines, records, _Top(header_place, is_header=True), splitter, selection)

    places = [] if asked else [int(column) for column in chosen]
    has_header = _is_header(records[first:], names, places)
    if not must_be_a_table and _is_log(records[first:], top_line, has_header, names):
        return as_text.read(lines)
    return _read_table(lines, records, _Top(first, has_header), splitter, selection)
