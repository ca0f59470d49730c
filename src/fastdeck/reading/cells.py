"""Reads files whose structure says where the cards are: CSV columns, JSON lists and a pattern."""

import csv
import itertools
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from fastdeck._support.checks import brief
from fastdeck.cards.names import Labels
from fastdeck.errors import InputError
from fastdeck.reading.rows import Line, NumberedRow, RowStream, Spelling, batched
from fastdeck.reading.selection import named_columns, own_columns, skipped_note
from fastdeck.reading.text.words import may_hold_a_card, notations_for

_TITLE_LINES = _FOOTER_LINES = 30
_MOST_REMEMBERED = 100_000


class _Cells(dict[str, bytes]):
    """The cards in a piece of text that holds nothing else."""

    def __init__(self, labels: Labels, numbers: Spelling = "numbers") -> None:
        self._notations, self._numbers = notations_for(labels), numbers
        self.stream = RowStream(iter(()), "line")

    def __missing__(self, text: str) -> bytes:
        faults = []
        for notation in self._notations:
            words = list(notation.split(text))
            strays = [word.text for word in words if not word.cards]
            if words and not strays:
                by_name = notation.spelling == "names"
                self.stream.spelling = "names" if by_name else self._numbers
                if len(self) > _MOST_REMEMBERED:
                    self.clear()
                return self.setdefault(text, b"".join(word.cards for word in words))
            faults += [f"{brief(word)} {notation.advice}" for word in strays[:1]]
        is_number = re.fullmatch(r"[\d\s.,+-]+", text)
        raise InputError(faults[-1 if is_number else 0] if faults else "it has no card")

    def hold_cards(self, texts: Iterable[str]) -> list[bool]:
        def readable(text: str) -> bool:
            try:
                return bool(self[text])
            except InputError:
                return False

        return list(map(readable, texts))

    def row(self, where: str, number: int, texts: Sequence[str], names: Iterable[object]) -> bytes:
        try:
            return b"".join(map(self.__getitem__, texts))
        except InputError as error:
            name = dict(enumerate(names))[self.hold_cards(texts).index(False)]
            raise InputError(
                f"{self.stream.unit} {number}, {where} {brief(name)}: {error}"
            ) from None

    def streaming(self, rows: Iterable[NumberedRow]) -> RowStream:
        self.stream.batches = batched(rows, 4096)
        return self.stream


def _records(lines: Iterable[Line], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    lines, numbered = itertools.tee(lines)
    reader, done = (
        csv.reader((text for _, text in lines), delimiter=delimiter, skipinitialspace=True),
        0,
    )
    while (line := next(numbered, None)) is not None:
        try:
            cells = next(reader)
        except csv.Error as error:
            raise InputError(f"line {line[0]} is not CSV: {error}") from None
        for _ in range(reader.line_num - done - 1):  # a quoted cell ran over several lines
            next(numbered)
        done = reader.line_num
        if any(map(str.strip, cells)) and not re.match(r"#(?!N/A|[A-Z/0]+[!?])", cells[0]):
            yield line[0], cells


def _header(line: Line) -> tuple[str, list[str]]:
    """The delimiter that a line has most of, and its cells."""
    delimiter = max(",;\t|", key=re.sub('"[^"]*"', "", line[1]).count)
    cells = next(_records([(line[0], line[1].lstrip("#"))], delimiter), (0, []))[1]
    return delimiter, [cell.strip() for cell in cells]


def _csv_rows(
    cells: _Cells, lines: Iterable[Line], delimiter: str, header: list[str], columns: list[int]
) -> Iterator[NumberedRow]:
    names, footer = [header[at] for at in columns], list[InputError]()
    for number, record in _records(lines, delimiter):
        if any(record[len(header) :]):
            raise InputError(f"line {number} has {len(record)} columns, not {len(header)}")
        record += [""] * (len(header) - len(record))
        texts = [record[at] for at in columns]
        try:
            cards = cells.row("column", number, texts, names)
        except InputError as error:
            if [text.strip() for text in texts] == names:  # files that were joined repeat it
                continue
            if any(cells.hold_cards(texts)) or may_hold_a_card(" ".join(texts)):
                raise
            footer.append(error)
            cells.stream.notes.append(f"Skipped as a total or footer: line {number}.")
            cells.stream.doubts += cells.stream.notes[-1:] * (len(columns) < 2)
            if len(footer) <= _FOOTER_LINES:
                continue
        if footer:
            raise footer[0]
        yield number, cards


def read_own_columns(head: list[Line], lines: Iterator[Line], labels: Labels) -> RowStream | None:
    """None unless the file has fastdeck's column names, and needs them to be understood."""
    for at, line in enumerate(head[:_TITLE_LINES]):
        if not re.search(r"\w[_ ]0\b", line[1]):
            continue
        delimiter, header = _header(line)
        if (columns := own_columns(header)) is None:
            continue
        cells, rows = _Cells(labels, "codes"), head[at + 1 :]
        first = next(_records(rows[:1], delimiter), (0, []))[1]
        others = [text for k, text in enumerate(first) if k not in columns]
        as_written = header[0] == "deal" and columns == list(range(1, len(header)))
        if as_written and not any(re.fullmatch(r"\s*[\d.]+\s*", text) for text in first[1:]):
            return None  # the text reader is several times as quick
        cells.stream.notes += skipped_note(header, columns)
        if any(map(may_hold_a_card, filter(None, others))):
            if not any(header[k].lower().startswith("board") for k in columns):
                return None  # they may be the board, under other names
            cells.stream.doubts += cells.stream.notes
        cells.stream.width = len(columns)
        rest = itertools.chain(rows, lines)
        return cells.streaming(_csv_rows(cells, rest, delimiter, header, columns))
    return None


def read_columns(
    head: list[Line], lines: Iterator[Line], labels: Labels, wanted: Sequence[str | int]
) -> RowStream:
    """The header is the first line with all the names. Columns by number need none."""
    cells, errors = _Cells(labels), dict[int, InputError]()
    for at, line in enumerate(head[:_TITLE_LINES]):
        delimiter, header = _header(line)
        try:
            columns = named_columns(wanted, header)
        except InputError as error:
            errors.setdefault(len(header), error)
            continue
        texts = [header[k] for k in columns]
        numbered = [text for text in header if text] == list(
            map(str, range(len(header) - (not header[0])))
        )
        titled = any(not str(column).isdigit() or column in header for column in wanted)
        titled = titled or any(re.fullmatch("[A-Za-z][01]", t) for t in header)
        if titled or (numbered and len(header) > 2) or not all(cells.hold_cards(texts)):
            cells.stream.notes.append(f"Line {line[0]} was taken as the header.")
            if not titled and (numbered or may_hold_a_card(" ".join(texts))):
                cells.stream.doubts += cells.stream.notes
            at += 1
        else:
            header = list(map(str, range(len(header))))
        rest = itertools.chain(head[at:], lines)
        return cells.streaming(_csv_rows(cells, rest, delimiter, header, columns))
    raise errors[max(errors)] if errors else InputError("the file is empty")


def read_matches(lines: Iterable[Line], labels: Labels, pattern: re.Pattern[str]) -> RowStream:
    cells = _Cells(labels)

    def rows() -> Iterator[NumberedRow]:
        skipped = number = 0
        for number, line in lines:
            matches = [
                match
                for match in pattern.finditer(line.rstrip("\n").replace("\xa0", " "))
                if match[0]
            ]
            skipped += not matches
            for match in matches:
                groups = {k: text for k, text in enumerate(match.groups() or [match[0]], 1) if text}
                yield number, cells.row("group", number, [*groups.values()] or [""], groups or [1])
        if skipped == number:
            raise InputError(f"the pattern {brief(pattern.pattern)} matches no line")
        cells.stream.notes.append(f"Skipped {skipped:,} lines that the pattern does not match.")

    return cells.streaming(rows())


def read_lists(deals: list[Any], labels: Labels) -> RowStream:
    """A JSON list with a list for each deal, in which cards may be grouped."""
    cells = _Cells(labels)
    cells.stream.unit = "row"

    def texts(items: list[Any]) -> Iterator[str]:
        for item in items:
            if isinstance(item, list):
                yield from texts(item)
            else:
                yield item if isinstance(item, str) else json.dumps(item)

    def rows() -> Iterator[NumberedRow]:
        for number, deal in enumerate(deals):
            found = list(texts(deal))
            yield number, cells.row("card", number, found, range(len(found)))

    return cells.streaming(rows())
