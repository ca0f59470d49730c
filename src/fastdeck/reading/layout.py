"""The layout of a text file: which lines are its rows, and what parts their cells."""

import re
from collections import Counter

from fastdeck._support.blanks import is_blank
from fastdeck.reading.notations import CARD, Notation, Numbers

_MARKS = "\t;|,"  # that may part cells; the earlier wins a tie
_EMPTY_OR_RULE = r"""[\s,;|"':`\x1a-]*+$"""
# A line that begins with # is a comment, unless it goes on in one of these two ways.
# The first is an id such as #1001, a column called #, or a spreadsheet's error such as #N/A.
_ID = r"[^\s,;]*\d|[,;\t|]|N/A|[A-Z]+[!?]"
# The second is a name such as #poker that has a cell of cards or numbers after it.
_CARDS_OR_NUMBER = rf"(?:(?i:{CARD} *)+|\d+ *)"
_NAME = rf"""[^\s#].*[,;\t|:][ "]*{_CARDS_OR_NUMBER}"?\s*(?:[,;\t|]|$)"""
_SKIPPED = re.compile(rf"{_EMPTY_OR_RULE}|\s*#(?!{_ID}|{_NAME})")
_LIKE_A_CARD = r"(?:10|[2-9TJQKA])\S{0,2}"  # such as AKs or Ax


def is_skipped(line: str) -> bool:
    """Say whether the line is an empty row, a rule, or a comment."""
    return bool(_SKIPPED.match(line))


def delimiter(lines: list[str]) -> str:
    """Return the mark that the most lines have equally often, or "" if only titles have any."""
    unquoted = [re.sub('"[^"]*"', "", line.strip()) for line in lines]
    later_half = "".join(unquoted[(len(lines) - 1) // 2 :])

    def lines_alike(mark: str) -> int:
        lines_by_count = Counter(line.count(mark) for line in unquoted if mark in line)
        return max(lines_by_count.values())

    candidates = [mark for mark in _MARKS if mark in later_half]
    return max(candidates, key=lines_alike, default="")


def _filled_cells(line: str, mark: str) -> list[str]:
    """List a line's cells that are not blank. With no `mark`, its words are its cells."""
    cell_pattern = rf'"[^"]*"|[^{mark}]+' if mark else r"\S+"
    return [cell for cell in re.findall(cell_pattern, line) if not is_blank(cell)]


def count_titles(lines: list[str], mark: str, names: Notation) -> int:
    """Count the lines above the first row. A title holds no card, and fills fewer cells."""
    numbers = Numbers()
    later_half = lines[len(lines) // 2 :]
    is_by_name = any(map(names.holds_a_card, later_half))
    rows = [_filled_cells(line, mark) for line in lines]
    widest = max(map(len, rows), default=0)
    blank_starts = (mark or "\0", '""')

    for place, (line, cells) in enumerate(zip(lines, rows, strict=True)):
        width = len(cells)
        if line.startswith(blank_starts):  # as the header of an index does
            width += 1
        is_full = width >= widest
        if is_by_name:
            is_mistyped = all(re.fullmatch(_LIKE_A_CARD, word) for word in line.split())
            is_row = (is_full and bool(mark)) or is_mistyped
        else:
            pieces = cells if mark else [line]
            is_row = is_full or any(numbers[piece] for piece in pieces)
        if is_row or names.holds_a_card(line):
            return place
    return 0
