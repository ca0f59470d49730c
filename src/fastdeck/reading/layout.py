"""Which lines of a text file are its rows, and what parts their cells."""

import re
from collections import Counter

from fastdeck.reading.notations import Notation, Numbers

# Neither an id such as #1001, a column called #, nor a spreadsheet's #N/A begins a comment.
_SKIPPED = re.compile(r"""[\s,;|"':`\ufeff\x1a-]*+$|\s*#(?![^\s,;]*\d|[,;\t|]|N/A|[A-Z]+[!?])""")
_LIKE_A_CARD = r"(?:10|[2-9TJQKA])\S{0,2}"  # such as AKs or Ax


def is_skipped(line: str) -> bool:
    """An empty row, a rule, or a comment."""
    return bool(_SKIPPED.match(line))


def is_blank(cell: str) -> bool:
    return not cell.strip(" \t\n\xa0\x1a-")


def delimiter(lines: list[str]) -> str:
    """The one that the most lines have equally often; none if only titles have any."""
    lines = [re.sub('"[^"]*"', "", line.strip()) for line in lines]
    below = "".join(lines[(len(lines) - 1) // 2 :])
    counts = {mark: Counter(line.count(mark) for line in lines if mark in line) for mark in "\t;|,"}
    return max((m for m in counts if m in below), key=lambda m: max(counts[m].values()), default="")


def count_titles(lines: list[str], mark: str, names: Notation) -> int:
    """A title holds no card, and fills fewer cells than a row."""
    numbers, by_name = Numbers(), any(map(names.holds_a_card, lines[len(lines) // 2 :]))
    cell = re.compile(rf'"[^"]*"|[^{mark}]+' if mark else r"\S+")
    rows = [
        [text for text in cell.findall(line) if not is_blank(text.strip('"'))] for line in lines
    ]
    for at, (line, cells) in enumerate(zip(lines, rows, strict=True)):
        # The header of an index is blank.
        is_full = len(cells) + line.startswith((mark or "\0", '""')) >= max(map(len, rows))
        has_numbers = any(numbers[text] for text in (cells if mark else [line]))
        is_mistyped = all(re.fullmatch(_LIKE_A_CARD, word) for word in line.split())
        is_row = (is_full and mark) or is_mistyped if by_name else is_full or has_numbers
        if is_row or names.holds_a_card(line):
            return at
    return 0
