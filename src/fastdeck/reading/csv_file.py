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
    """Parts lines into cells at `mark`."""

    mark: str
    names: Notation

    def _swallows_a_row(self, cell: str, cells: int) -> bool:
        """A note may run over several lines, but then they do not look like a row of cards."""
        if "\n" not in cell or cell.count(self.mark) < cells - 1 or len(self.names[cell]) == 1:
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


def _lookup_for(table: TableReader, mark: str) -> Lookup:
    sizes = table.sizes or [1 if table.has_one_each else ANY_SIZE] * len(table.columns)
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
        tops = [cell for place, cell in enumerate(cells) if place in places]
        digits = [cell for cell in cells if cell.isdigit()]
        is_counted = is_numbered(digits) or is_numbered(["0", *digits])
        if is_counted and set() < set(tops) <= set(digits) < set(cells):
            raise InputError(
                f"line {number} may be a header; if it is, give the columns' names, as text"
            )
        return not any(names.holds_a_card(cell) or numbers[cell] for cell in tops)
    rows = [row for _, row in body] or [top]
    named = {place for row in rows for place, cell in enumerate(row) if names.is_cards(cell)}
    if named:
        return not any(names.holds_a_card(cells[place]) for place in named if place < len(cells))
    return 2 * sum(bool(numbers[cell]) for cell in cells) <= len(cells)


def _header_by_its_names(records: list[Record], first: int, asked: set[str]) -> int | None:
    """Find the row that has the `asked` names, or else fastdeck's own. It may come below any
    titles, unless the names are digits, which could be a row's."""
    candidates = records[: first + 1] if "".join(asked).isdigit() else records
    for place, (_, cells) in enumerate(candidates):
        if asked <= set(map(plain_name, cells)) if asked else _has_own_names(cells):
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
    for number, cells in titles:
        if all(place < len(cells) and table.notation[cells[place]] for place in table.columns):
            raise InputError(f"line {number} holds cards, but it is above the header")
        table.stream.notes.append(f"Skipped as a title: line {number}, {brief(cells[0])}.")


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
    top = re.split(r"[,;\t|]", texts[titles].strip())
    is_table = bool(selection.columns) or _has_own_names(top) or is_numbered(top)
    if not is_table and (as_text.is_whole or not mark):
        return as_text.read(lines)

    splitter = _Splitter(mark or ",", names)
    lines, ahead = itertools.tee(lines)
    records = list(itertools.islice(splitter.records(ahead), len(sample)))
    first_line, _ = sample[titles]
    first = sum(number < first_line for number, _ in records[:-1])
    chosen = selection.columns or ()
    asked = {plain_name(column) for column in chosen if isinstance(column, str)}
    has_header = True
    if (place := _header_by_its_names(records, first, asked)) is not None:
        first = place
    else:
        places = [] if asked else [int(column) for column in chosen]
        has_header = _is_header(records[first:], names, places)
        if not is_table and _is_log(records[first:], texts[titles], has_header, names):
            return as_text.read(lines)

    top_number, top_cells = records[first]
    header = [cell.strip() for cell in top_cells] if has_header else None
    body = records[first + has_header :]
    table = TableReader(Sample(header, body, names, "line"), selection)
    _note_titles(table, records[:first])
    if header:
        table.stream.notes.append(f"Line {top_number} was taken as the header.")
    first_row = body[0][0] if body else math.inf
    rest = itertools.dropwhile(lambda line: line[0] < first_row, lines)
    return table.streaming(_rows(table, rest, splitter))
