"""Reads a JSON list, or JSON lines, of deals or of records."""

import itertools
import json
import operator
import re
from collections.abc import Iterator
from typing import Any, TextIO, TypeAlias

from fastdeck.errors import InputError
from fastdeck.reading.column_choice import Sample
from fastdeck.reading.columns import own_columns
from fastdeck.reading.layout import is_skipped
from fastdeck.reading.notations import Notation
from fastdeck.reading.patterns import read_pieces
from fastdeck.reading.rows import SAMPLE, Line, Record, RowStream
from fastdeck.reading.selection import Selection
from fastdeck.reading.table import TableReader

Item: TypeAlias = tuple[int, object]  # a deal or a record, with its number
_LONGEST = 2**28  # characters, in JSON that is read whole
_DEEPEST = 16  # levels of lists and records
_ONE_ITEM = r"\s*(\[.*\]|\{.*\})\s*"
_START = r'\s*(?:\{\s*(?:"|$)|\[\s*(?:["\[{]|$))'  # [As Kd] and [1, 2, 3] are plain text


def _parsed(text: str, line: int) -> Any:
    """Parse JSON that begins on this line of its file."""
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"line {line + error.lineno - 1} is not valid JSON: {error.msg}") from None
    except (RecursionError, ValueError):
        raise InputError(f"line {line}: this JSON is nested too deeply, or too large") from None


def _leaves(value: object, key: str = "", depth: int = 0) -> Iterator[tuple[str, str]]:
    """Yield each key and its text. Inner records give keys such as hands.N; a list shares one."""
    if depth > _DEEPEST:
        raise InputError("this JSON is nested too deeply")
    if isinstance(value, dict):
        for name, item in value.items():
            yield from _leaves("" if item is None else item, f"{key}.{name}", depth + 1)
    elif isinstance(value, list):
        for place, item in enumerate(value):
            item_key = f"{key}.{place}" if isinstance(item, dict) else key
            yield from _leaves(item, item_key, depth + 1)
    else:
        text = value if isinstance(value, str) else json.dumps(value)
        yield key[1:], text  # without its leading dot


def _read(items: Iterator[Item], names: Notation, selection: Selection, unit: str) -> RowStream:
    """Read items that are all deals, or else records, whose keys are the columns of a table."""
    sample = list(itertools.islice(items, SAMPLE))
    items = itertools.chain(sample, items)
    keys = list(dict.fromkeys(key for _, item in sample for key, _ in _leaves(item)))
    if not any(keys):
        if selection.columns:
            raise InputError("columns= is for a table or JSON records, not a list of deals")
        deals = ((number, [text for _, text in _leaves(item)] or [""]) for number, item in items)
        return read_pieces(deals, names, unit)

    def cells(item: object) -> list[str]:
        groups = itertools.groupby(_leaves(item), operator.itemgetter(0))
        by_key = {key: "\n".join(text for _, text in leaves) for key, leaves in groups}
        row = [by_key.pop(key, "") for key in keys]
        if not selection.columns:
            # Cards under a key that the sample lacks make the row too long, and so are refused.
            row += filter(names.is_cards, by_key.values())
        return row

    records: list[Record] = [(number, cells(item)) for number, item in sample]
    table = TableReader(Sample(keys, records, names, unit), selection)
    if not own_columns(keys):
        _, first = records[0]
        sizes = (len(table.notation[first[place]]) for place in table.columns)
        table.stream.hand_ends = frozenset(itertools.accumulate(sizes))
    return table.streaming(table.rows((number, cells(item)) for number, item in items))


def _records_in(whole: dict[str, Any], selection: Selection, line: int) -> list[object]:
    """Read a file that is one object: a record, or fastdeck's own columns as pandas writes them."""
    if own_columns(list(whole)):
        if all(isinstance(column, list) for column in whole.values()):
            whole = {name: dict(enumerate(column)) for name, column in whole.items()}
        if all(isinstance(column, dict) for column in whole.values()):
            rows = dict.fromkeys(row for column in whole.values() for row in column)
            return [{name: column.get(row) for name, column in whole.items()} for row in rows]
    elif not selection.columns:
        raise InputError(
            f"line {line}: this JSON is one object, and not a list of deals or records: save the "
            'list itself, or from pandas, give orient="records"'
        )
    return [whole]


def _json_lines(head: list[str], names: Notation) -> list[Line]:
    """Return the first lines from where JSON begins, after any comments and titles."""
    kept = [(number, line) for number, line in enumerate(head[:SAMPLE], 1) if not is_skipped(line)]
    for place, (_, line) in enumerate(kept):
        if re.match(_START, line):
            return kept[place:]
        if names.holds_a_card(line) or re.search(r"\d[\s,;|]+\d", line):
            break
    return []


def read_json(
    head: list[str], text: TextIO, lines: Iterator[Line], names: Notation, selection: Selection
) -> RowStream | None:
    """Return None unless the file is JSON. `text` has what follows `head`, and `lines` has both."""
    kept = _json_lines(head, names)
    if not kept:
        return None
    first, _ = kept[0]
    if len(kept) > 1 and all(re.fullmatch(_ONE_ITEM, line) for _, line in kept[:2]):
        items = (
            (number, _parsed(line, number))
            for number, line in lines
            if number >= first and not is_skipped(line)
        )
        return _read(items, names, selection, "line")

    whole = _parsed("".join(head[first - 1 :]) + text.read(_LONGEST), first)
    if isinstance(whole, dict):
        deals = _records_in(whole, selection, first)
    elif all(isinstance(item, str) and len(names[item]) == 1 for item in whole):
        deals = [whole]  # the cards of one deal
    else:
        deals = whole
    return _read(enumerate(deals), names, selection, "item")
