"""Reads a file that is one JSON document."""

import json
from collections.abc import Iterator
from typing import Any, TextIO

from fastdeck.cards.names import Labels
from fastdeck.errors import InputError
from fastdeck.reading.cells import Cells
from fastdeck.reading.own_columns import own_order
from fastdeck.reading.rows import NumberedRow, RowStream
from fastdeck.reading.text.text_rows import TextRows

_LONGEST = 2**28
_MOST_SEATS = 26  # so a longer list of lists is not one deal's hands


def _document(text: TextIO) -> tuple[Any, str]:
    """None unless the file is one document; and the lines that were read to find that out."""
    read = ""
    # Its first line tells JSON lines apart, which need not be held in memory.
    for more in (text.readline, text.read):
        read += more(_LONGEST)
        try:
            found, end = json.JSONDecoder().raw_decode(read, len(read) - len(read.lstrip()))
        except RecursionError:
            raise InputError("this JSON is nested too deeply") from None
        except ValueError as error:
            if getattr(error, "pos", 0) < len(read.rstrip()):
                break
            if more == text.read:
                raise InputError(f"this JSON is cut short, or over 256 MB: {error}") from None
            continue
        while not read[end:].strip() and (line := text.readline(_LONGEST)):
            read += line
        return None if read[end:].strip() else found, read
    return None, read


def _deals_in(document: Any, lines: int) -> list[Any] | None:
    if isinstance(document, dict):
        lists = [
            value
            for value in document.values()
            if isinstance(value, list) and value and isinstance(value[0], list | dict)
        ]
        is_one_deal = lines == 1 and all(len(value) <= _MOST_SEATS for value in lists)
        return lists[0] if len(lists) == 1 and not is_one_deal else None
    return document if document and isinstance(document[0], list | dict) else None


def _leaves(items: list[Any]) -> Iterator[Any]:
    for item in items:
        if isinstance(item, list):
            yield from _leaves(item)
        else:
            yield item


def _rows(deals: list[Any], cells: Cells) -> Iterator[NumberedRow]:
    for number, deal in enumerate(deals):
        texts = [leaf if isinstance(leaf, str) else json.dumps(leaf) for leaf in _leaves([deal])]
        yield number, cells.row("card", number, texts, range(len(texts)))


def read_json(text: TextIO, labels: Labels) -> tuple[RowStream | None, str]:
    """None if the file is better read line by line; and then the lines that have been read."""
    document, read = _document(text)
    lines = read.strip().count("\n") + 1
    if (deals := _deals_in(document, lines)) is None:
        return None, read
    keys = list(deals[0]) if isinstance(deals[0], dict) else []
    own = own_order(keys) or []
    if own != sorted(own) and all(isinstance(deal, dict) for deal in deals):
        deals = [[deal.get(keys[at]) for at in own] for deal in deals]
    elif 1 < len(deals) <= lines <= len(deals) + 2:
        return None, read
    elif keys or any(isinstance(leaf, str) for leaf in _leaves(deals[:100])):
        return TextRows(enumerate(map(json.dumps, deals), 1), labels).stream, ""
    cells = Cells(labels)
    cells.stream.unit = "row"
    return cells.streaming(_rows(deals, cells)), ""
