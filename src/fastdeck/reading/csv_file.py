"""Reads text that is a table: finds its header, and splits its lines into cells."""

import csv
import itertools
import re
from collections.abc import Iterator

from fastdeck._support.checks import brief
from fastdeck.errors import InputError
from fastdeck.reading.columns import is_numbered, own_columns
from fastdeck.reading.layout import count_titles, delimiter, is_skipped
from fastdeck.reading.lookup import Lookup
from fastdeck.reading.notations import Notation, Numbers
from fastdeck.reading.rows import Line, NumberedRow, RowStream
from fastdeck.reading.selection import plain_name
from fastdeck.reading.table import CardColumns, Record, Wanted
from fastdeck.reading.text_file import TextFile

_LOG = r": \S|\[[^\]]{0,40},"  # a label, or a list: these commas part no cells


def _cells(line: Line, more: Iterator[Line], mark: str, names: Notation) -> list[str]:
    """A quoted cell may run on into `more`."""
    if '"' not in line[1]:
        return line[1].rstrip("\n").split(mark)
    texts = itertools.chain([line[1]], (text for _, text in more))
    try:
        cells = next(csv.reader(texts, delimiter=mark, skipinitialspace=True, strict=True))
    except csv.Error as error:
        raise InputError(f"line {line[0]}: a quote is left open or misplaced ({error})") from None
    for cell in cells:
        if "\n" in cell and cell.count(mark) >= len(cells) - 1 and len(names[cell]) != 1:
            raise InputError(f"line {line[0]}: a quote is left open, and swallows the next line")
    return cells


def _records(lines: Iterator[Line], mark: str, names: Notation) -> Iterator[Record]:
    for line in lines:
        if not is_skipped(line[1]):
            yield line[0], _cells(line, lines, mark, names)


def _rows(table: CardColumns, lines: Iterator[Line], mark: str) -> Iterator[NumberedRow]:
    wanted = bytes(k in table.columns for k in range(len(table.titles)))
    look_up = Lookup(table.notation, mark, wanted, table.names if table.others else None).read
    in_order, width = table.columns == sorted(table.columns), len(table.columns)
    for line in lines:
        cards = look_up(line[1]) if in_order and line[1].lstrip()[:1] != "#" else b""
        is_read = len(cards) == width if table.one_each else cards
        if not is_read and not is_skipped(line[1]):
            cards = table.row(line[0], _cells(line, lines, mark, table.names))
        if cards:
            yield line[0], cards


def _is_header(top: Record, body: list[Record], names: Notation, wanted: Wanted) -> bool:
    """Whether the first row has no card where the others have theirs."""
    cells, numbers = [cell.strip() for cell in top[1]], Numbers(dashes=True)
    # In c1,c2,c3 the later names would pass for clubs.
    if is_numbered(cells) or any(re.fullmatch(r"(?i)[cdhs][01]", cell) for cell in cells):
        return True
    if wanted:
        tops = [cell for k, cell in enumerate(cells) if k in wanted]
        digits = [cell for cell in cells if cell.isdigit()]
        is_counted = is_numbered(digits) or is_numbered(["0", *digits])
        if is_counted and set() < {*tops} <= {*digits} < {*cells}:
            raise InputError(f"line {top[0]} may be a header; if it is, try columns={tops}")
        return not any(names.holds_a_card(cell) or numbers[cell] for cell in tops)
    named = {k for _, row in body or [top] for k, cell in enumerate(row) if names.is_cards(cell)}
    if named:
        return not any(names.holds_a_card(cell) for k, cell in enumerate(cells) if k in named)
    return 2 * sum(bool(numbers[cell]) for cell in cells) <= len(cells)


def read_lines(
    lines: Iterator[Line], sample: list[Line], names: Notation, wanted: Wanted
) -> RowStream:
    """As plain text if all of `sample` is that, and else as a table if it has the cells of one."""
    texts = [line for _, line in sample]
    mark = delimiter(texts)
    titles = count_titles(texts, mark, names)
    text = TextFile(sample, titles, names)
    top = re.split(r"[,;\t|]", texts[titles].strip()) if texts else []
    is_table = wanted or own_columns(top) or is_numbered(top)
    if not sample or not (is_table or (mark and not text.is_whole)):
        return text.read(lines)
    mark, (lines, ahead) = mark or ",", itertools.tee(lines)
    records = list(itertools.islice(_records(ahead, mark, names), len(sample)))
    at = sum(number < sample[titles][0] for number, _ in records[:-1])
    asked = {plain_name(column) for column in wanted or () if isinstance(column, str)}
    # A header that is known by its names may come below any titles; digits could be a row's.
    for k, (_, cells) in enumerate(records[: at + 1 if "".join(asked).isdigit() else None]):
        if asked <= {*map(plain_name, cells)} if asked else own_columns(cells):
            at, has_header = k, True
            break
    else:
        has_header = _is_header(records[at], records[at + 1 :], names, None if asked else wanted)
        is_named = any(names.is_cards(cell) for _, cells in records[at + 1 :] for cell in cells)
        is_prose = any(names.holds_a_card(cell) and not names[cell] for cell in records[at][1])
        is_log = is_prose or re.search(_LOG, texts[titles])
        if is_log and not is_table and not (has_header and is_named):
            return text.read(lines)
    header = [cell.strip() for cell in records[at][1]] if has_header else None
    body = records[at + has_header :]
    table = CardColumns(header, body, names, wanted, "line")
    for number, cells in records[:at]:
        if all(k < len(cells) and table.notation[cells[k]] for k in table.columns):
            raise InputError(f"line {number} holds cards, but it is above the header")
        table.stream.notes.append(f"Skipped as a title: line {number}, {brief(cells[0])}.")
    if header:
        table.stream.notes.append(f"Line {records[at][0]} was taken as the header.")
    rest = itertools.dropwhile(lambda line: not body or line[0] < body[0][0], lines)
    return table.streaming(_rows(table, rest, mark))
