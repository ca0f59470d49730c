"""Which part of a file or a table holds the cards: as the user says, or by fastdeck's own names."""

import re
from collections.abc import Sequence
from typing import NamedTuple, SupportsIndex, TypeAlias

from fastdeck._support.checks import brief, is_list, whole_number
from fastdeck.cards.bridge_notation import SEATS
from fastdeck.cards.composition import MOST_CARDS
from fastdeck.errors import InputError, InputTypeError

Columns: TypeAlias = Sequence[str | SupportsIndex]

SAY_WHERE = "columns= or pattern= (--columns, --pattern) can say where the cards are"
_COMPASS = SEATS.lower()
_INDEXES = r"(?i)deal|index|unnamed:.\d+|__index_level_\d+__|"


class Selection(NamedTuple):
    columns: tuple[str | int, ...] | None = None
    pattern: re.Pattern[str] | None = None

    def refuse(self, what: str, columns_too: bool = True) -> None:
        """For a source that has no lines of text, and perhaps no named columns."""
        if self.pattern is not None:
            raise InputError(f"pattern= is for a text file, not {what}")
        if self.columns is not None and columns_too:
            raise InputError(f"columns= is for a CSV file or a table, not {what}")


def selection_of(columns: Columns | None, pattern: str | re.Pattern[str] | None) -> Selection:
    if columns is not None and pattern is not None:
        raise InputError("give columns= or pattern=, not both")
    if pattern is not None:
        if not isinstance(getattr(pattern, "pattern", pattern), str):
            raise InputTypeError(f"pattern must be a regular expression, not {brief(pattern)}")
        try:
            return Selection(pattern=re.compile(pattern))
        except (re.error, RecursionError, OverflowError) as error:
            raise InputError(f"pattern is not a regular expression: {error}") from None
    if columns is None:
        return Selection()
    if not (is_list(columns) or hasattr(columns, "to_list")) or not 0 < len(columns) <= MOST_CARDS:
        raise InputTypeError(f'columns must be a list like ["hand", "board"], not {brief(columns)}')
    named = (c.strip() if isinstance(c, str) else whole_number(c, "a column") for c in columns)
    return Selection(tuple(named))


def _folded(name: str) -> str:
    """As a spreadsheet's user might retype a name."""
    return "_".join(name.casefold().split())


def named_columns(columns: Sequence[str | int], header: Sequence[str]) -> list[int]:
    """Digits are a number, counted from 0, unless a column has that name."""
    found = []
    for column in columns:
        if header.count(column) > 1:
            raise InputError(f"more than one column is called {column!r}: give its number, from 0")
        if column in header:
            found.append(header.index(column))
        elif re.fullmatch("[0-9]{1,9}", str(column)) and int(column) < len(header):
            found.append(int(column))
        elif (folded := list(map(_folded, header))).count(_folded(str(column))) == 1:
            found.append(folded.index(_folded(str(column))))
        else:
            raise InputError(f"there is no column {brief(column)} among {brief(list(header))}")
    if len(set(found)) < len(found):
        raise InputError(f"columns names one column twice: {brief(columns)}")
    return found


def own_columns(header: Sequence[str]) -> list[int] | None:
    """Where columns such as seat0_0 and board_4 are, in the order of `Deals.cards`."""
    groups: dict[str, dict[int, int]] = {}
    header = [_folded(name) for name in header]
    for at, name in enumerate(header):
        match = re.fullmatch(r"(.+)_(0|[1-9][0-9]{0,3})", name)
        if match and groups.setdefault(match[1], {}).setdefault(int(match[2]), at) != at:
            return None
    board = groups.pop("board", {})
    seats = sorted(
        (s for s in groups if re.fullmatch("seat[0-9]{1,4}", s)), key=lambda s: int(s[4:])
    )
    seats = seats or (list(_COMPASS) if set(_COMPASS) <= set(groups) else [])
    parts = [groups[seat] for seat in seats or groups]
    if len({len(part) for part in parts}) > 1 or not (parts or board):
        return None
    if any(sorted(part) != list(range(len(part))) for part in (*parts, board)):
        return None
    found = [part[k] for part in (*parts, board) for k in range(len(part))]
    others = set(header) - {header[at] for at in found}
    # A game's own seats may have any names, so those need more to show that they are ours.
    only_cards = "deal" in others and all(re.fullmatch(_INDEXES, name) for name in others)
    return found if seats or only_cards or (parts and board and "deal" in others) else None


def skipped_note(header: Sequence[str], columns: Sequence[int]) -> list[str]:
    read = {header[at] for at in columns}
    others = [name for name in header if name not in read and not re.fullmatch(_INDEXES, name)]
    return [f"Skipped the columns {brief(others)}."] * bool(others)
