"""Reads a JSON list, or JSON lines, of deals or of records."""

import itertools
import json
import re
from collections.abc import Iterator
from typing import Any, TextIO

from fastdeck.errors import InputError
from fastdeck.reading.columns import own_columns
from fastdeck.reading.layout import is_skipped
from fastdeck.reading.notations import Notation
from fastdeck.reading.patterns import read_pieces
from fastdeck.reading.rows import SAMPLE, Line, RowStream
from fastdeck.reading.table import CardColumns, Wanted

_LONGEST, _DEEPEST = 2**28, 16
_START = r'\s*(?:\{\s*(?:"|$)|\[\s*(?:["\[{]|$))'  # [As Kd] and [1, 2, 3] are plain text


def _parsed(text: str, line: int) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"line {line + error.lineno - 1} is not valid JSON: {error.msg}") from None
    except (RecursionError, ValueError):
        raise InputError(f"line {line}: this JSON is nested too deeply, or too large") from None


def _leaves(value: Any, key: str = "", depth: int = 0) -> Iterator[tuple[str, str]]:
    """A record within a record gives keys such as hands.N. The cards of a list share its key."""
    if depth > _DEEPEST:
        raise InputError("this JSON is nested too deeply")
    if isinstance(value, dict):
        for name, item in value.items():
            yield from _leaves("" if item is None else item, f"{key}.{name}", depth + 1)
    elif isinstance(value, list):
        for k, item in enumerate(value):
            yield from _leaves(item, f"{key}.{k}" if isinstance(item, dict) else key, depth + 1)
    else:
        yield key[1:], value if isinstance(value, str) else json.dumps(value)


def _read(
    items: Iterator[tuple[int, Any]], names: Notation, wanted: Wanted, unit: str
) -> RowStream:
    sample = list(itertools.islice(items, SAMPLE))
    items = itertools.chain(sample, items)
    keys = list({key: None for _, item in sample for key, _ in _leaves(item)})
    if not any(keys):
        if wanted:
            raise InputError("columns= is for a table or JSON records, not a list of deals")
        return read_pieces(
            ((k, [x for _, x in _leaves(item)] or [""]) for k, item in items), names, unit
        )

    def cells(item: Any) -> list[str]:
        groups = itertools.groupby(_leaves(item), lambda leaf: leaf[0])
        found = {key: "\n".join(text for _, text in leaves) for key, leaves in groups}
        row = [found.pop(key, "") for key in keys]
        return row + [text for text in found.values() if not wanted and names.is_cards(text)]

    table = CardColumns(keys, [(k, cells(item)) for k, item in sample], names, wanted, unit)
    if not own_columns(keys):
        sizes = (len(table.notation[cells(sample[0][1])[k]]) for k in table.columns)
        table.stream.labelled_places = frozenset(itertools.accumulate(sizes))
    return table.streaming(table.rows((k, cells(item)) for k, item in items))


def read_json(
    head: list[str], text: TextIO, lines: Iterator[Line], names: Notation, wanted: Wanted
) -> RowStream | None:
    """None unless JSON begins the file, after any comments and titles."""
    kept = [(at, line) for at, line in enumerate(head[:SAMPLE]) if not is_skipped(line)]
    while kept and not re.match(_START, kept[0][1]):
        if names.holds_a_card(title := kept.pop(0)[1]) or re.search(r"\d[\s,;|]+\d", title):
            return None
    if not kept:
        return None
    at = kept[0][0]
    if len(kept) > 1 and all(re.fullmatch(r"\s*(\[.*\]|\{.*\})\s*", line) for _, line in kept[:2]):
        items = ((k, _parsed(line, k)) for k, line in lines if k > at and not is_skipped(line))
        return _read(items, names, wanted, "line")
    found = _parsed("".join(head[at:]) + text.read(_LONGEST), at + 1)
    if isinstance(found, dict) and not (wanted or own_columns(list(found))):
        raise InputError(
            f"line {at + 1}: this JSON is one object, and not a list of deals or records; if each "
            r"deal is a list on one line, try pattern=r'\[([^\[\]]+)\]'"
        )
    if isinstance(found, dict) or all(isinstance(x, str) and len(names[x]) == 1 for x in found):
        found = [found]  # one record, or the cards of one deal
    return _read(enumerate(found), names, wanted, "item")
