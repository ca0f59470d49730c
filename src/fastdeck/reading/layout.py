"""Which lines of a text file are its rows, and what parts their cells."""

import re
from collections import Counter

from fastdeck._support.blanks import is_blank
from fastdeck.reading.notations import CARD, Notation, Numbers

_MARKS = "\t;|,"
_RULE = r"""[\s,;|"':`\x1a-]*+$"""
# These begin with # and are rows: an id such as #1001, a column called #, a spreadsheet's #N/A,
# and a name such as #poker that has a cell of cards or numbers after it.
_ID = r"[^\s,;]*\d|[,;\t|]|N/A|[A-Z]+[!?]"
_NAME = rf"""[^\s#].*[,;\t|:][ "]*(?:(?i:{CARD} *)+|\d+ *)"?\s*(?:[,;\t|]|$)"""
_SKIPPED = re.compile(rf"{_RULE}|\s*#(?!{_ID}|{_NAME})")
_LIKE_A_CARD = r"(?:10|[2-9TJQKA])\S{0,2}"  # such as AKs or Ax


def is_skipped(line: str) -> bool:
    """Say whether the line is an empty row, a rule, or a comment."""
    return bool(_SKIPPED.match(line))


def delimiter(lines: list[str]) -> str:
    """Return the mark that the most lines have equally often, or "" if only titles have any."""
    unquoted = [re.sub('"[^"]*"', "", line.strip()) for line in lines]
    later_half = "".join(unquoted[(len(lines) - 1) // 2 :])

    def lines_alike(mark: str) -> int:
        return max(Counter(line.count(mark) for line in unquoted if mark in line).values())

    return max((mark for mark in _MARKS if mark in later_half), key=lines_alike, default="")


def _filled_cells(line: str, mark: str) -> list[str]:
    cells = re.findall(rf'"[^"]*"|[^{mark}]+' if mark else r"\S+", line)
    return [cell for cell in cells if not is_blank(cell)]


def count_titles(lines: list[str], mark: str, names: Notation) -> int:
    """Count the lines above the first row. A title holds no card, and fills fewer cells."""
    numbers = Numbers()
    is_by_name = any(map(names.holds_a_card, lines[len(lines) // 2 :]))
    rows = [_filled_cells(line, mark) for line in lines]
    widest = max(map(len, rows), default=0)
    for place, (line, cells) in enumerate(zip(lines, rows, strict=True)):
        has_blank_first = line.startswith((mark or "\0", '""'))  # as the header of an index has
        is_full = len(cells) + has_blank_first >= widest
        if is_by_name:
            is_mistyped = all(re.fullmatch(_LIKE_A_CARD, word) for word in line.split())
            is_row = (is_full and bool(mark)) or is_mistyped
        else:
            is_row = is_full or any(numbers[text] for text in (cells if mark else [line]))
        if is_row or names.holds_a_card(line):
            return place
    return 0
