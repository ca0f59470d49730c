"""Reads the columns of a CSV file that the user names, or that have fastdeck's own names."""

import csv
import itertools
import re
from collections.abc import Iterable, Iterator, Sequence

from fastdeck.cards.names import Labels
from fastdeck.errors import InputError
from fastdeck.reading.cells import Cells
from fastdeck.reading.own_columns import own_order, with_renamed
from fastdeck.reading.rows import Line, NumberedRow, RowStream
from fastdeck.reading.selection import named_columns
from fastdeck.reading.text.text_rows import COMMENT, MOST_REMARKS
from fastdeck.reading.text.words import may_hold_a_card


def _records(lines: Iterable[Line], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Without those that are empty, or that only rule off a table."""
    lines, numbered = itertools.tee(lines)
    texts, done = (text for _, text in lines), 0
    reader = csv.reader(texts, delimiter=delimiter, skipinitialspace=True)
    while (line := next(numbered, None)) is not None:
        try:
            cells = next(reader)
        except csv.Error as error:
            raise InputError(f"line {line[0]} is not CSV: {error}") from None
        for _ in range(reader.line_num - done - 1):  # a quoted cell ran over several lines
            next(numbered)
        done = reader.line_num
        if any(cell.strip(" \t\xa0:-") for cell in cells):
            yield line[0], cells


def _header(line: Line) -> tuple[str, list[str]]:
    """The delimiter that a line has most of, and its cells."""
    delimiter = max(",;\t|", key=re.sub('"[^"]*"', "", line[1]).count)
    cells = next(_records([(line[0], line[1].lstrip("#"))], delimiter), (0, []))[1]
    return delimiter, [cell.strip() for cell in cells]


def _rows(
    cells: Cells, lines: Iterable[Line], delimiter: str, header: list[str], columns: list[int]
) -> Iterator[NumberedRow]:
    names, footer = [header[at] for at in columns], list[InputError]()
    for number, record in _records(lines, delimiter):
        record += [""] * (len(header) - len(record))
        texts = [record[at] for at in columns]
        try:
            if any(record[len(header) :]):
                raise InputError(f"line {number} has {len(record)} columns, not {len(header)}")
            cards = cells.row("column", number, texts, names)
        except InputError as error:
            if [text.strip() for text in texts] == names:  # files that were joined repeat it
                continue
            if any(map(cells.cards_in, texts)) or may_hold_a_card(" ".join(texts)):
                raise
            if COMMENT.match(record[0]):
                continue
            footer.append(error)
            cells.stream.notes.append(f"Skipped as a total or footer: line {number}.")
            cells.stream.doubts += cells.stream.notes[-1:] * (len(columns) < 2)
            if len(footer) <= MOST_REMARKS:
                continue
        if footer:
            raise footer[0]
        yield number, cards


def read_own_columns(head: list[Line], lines: Iterator[Line], labels: Labels) -> RowStream | None:
    """None unless the file has fastdeck's column names, and needs them to be understood."""
    for at, line in enumerate(head[:MOST_REMARKS]):
        if not re.search(r"\w[_ ]0\b", line[1]):
            continue
        delimiter, header = _header(line)
        if (own := own_order(header)) is None:
            continue
        cells, rows = Cells(labels, "codes"), head[at + 1 :]
        records = [record for _, record in _records(rows, delimiter)]
        if records and not any(len(record) == len(header) for record in records):
            return None  # the rows are not laid out as their header is
        is_as_written = header[0] == "deal" and own == list(range(1, len(header)))
        has_codes = any(re.fullmatch(r"[\d. ]+", text) for row in records[:1] for text in row[1:])
        if is_as_written and not has_codes:
            return None  # the text reader is several times as quick
        columns, cells.stream.notes, cells.stream.doubts = with_renamed(header, own, records, cells)
        cells.stream.width = len(columns)
        return cells.streaming(
            _rows(cells, itertools.chain(rows, lines), delimiter, header, columns)
        )
    return None


def read_columns(
    head: list[Line], lines: Iterator[Line], labels: Labels, wanted: Sequence[str | int]
) -> RowStream:
    """The header is the first line with all the names. Columns by number need none."""
    cells, errors = Cells(labels), dict[int, InputError]()
    by_number = all(re.fullmatch("[0-9]{1,4}", str(column)) for column in wanted)
    for at, line in enumerate(head[:MOST_REMARKS]):
        delimiter, header = _header(line)
        places = list(map(str, range(len(header))))
        is_numbered = len(header) > 2 and header in (places, ["", *places[:-1]])  # as by pandas
        try:
            columns = named_columns(wanted, places if by_number and not is_numbered else header)
        except InputError as error:
            errors.setdefault(len(header), error)
            continue
        texts = [header[k] for k in columns]
        # Names such as c2 and c3 would pass for clubs.
        are_names = all(re.fullmatch(r"[A-Za-z]\d+", text) for text in texts)
        is_header = not by_number or (are_names and any(re.fullmatch(r"\D[01]", t) for t in header))
        if is_header or is_numbered or not all(map(cells.cards_in, texts)):
            cells.stream.notes.append(f"Line {line[0]} was taken as the header.")
            if not is_header and (header == places or may_hold_a_card(" ".join(texts))):
                cells.stream.doubts += cells.stream.notes
            at += 1
        else:
            header = places
        rest = itertools.chain(head[at:], lines)
        return cells.streaming(_rows(cells, rest, delimiter, header, columns))
    raise errors[max(errors)] if errors else InputError("the file is empty")
