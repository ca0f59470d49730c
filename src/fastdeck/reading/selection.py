"""Where the user says that a file or a table has its cards."""

import re
from collections.abc import Sequence
from typing import NamedTuple, SupportsIndex, TypeAlias

from fastdeck._support.checks import brief, is_list, whole_number
from fastdeck.cards.composition import MOST_CARDS
from fastdeck.errors import InputError, InputTypeError

Columns: TypeAlias = Sequence[str | SupportsIndex]


class Selection(NamedTuple):
    """The user's `columns` or `pattern`, and what the rows are wanted for."""

    columns: tuple[str | int, ...] | None = None
    pattern: re.Pattern[str] | None = None
    # `load` pads the columns and gives every row. An audit must see short rows, and a board once.
    is_for_audit: bool = False

    def refuse(self, what: str, columns_too: bool = True) -> None:
        """Refuse them for a source that has no lines of text, and perhaps no named columns."""
        if self.pattern is not None:
            raise InputError(f"pattern= is for a text file, not {what}")
        if self.columns is not None and columns_too:
            raise InputError(f"columns= is for a CSV file or a table, not {what}")


def selection_of(columns: Columns | None, pattern: str | re.Pattern[str] | None) -> Selection:
    """Check the two arguments."""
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


def plain_name(name: str) -> str:
    """Fold a name's case and spaces, which a spreadsheet's user might retype."""
    return "_".join(name.casefold().split())


def named_columns(columns: Sequence[str | int], header: Sequence[str]) -> list[int]:
    """Find the columns' places. Text is always a name, and an int always a place."""
    found = []
    folded = list(map(plain_name, header))
    for column in columns:
        if isinstance(column, int):
            places = [column] if column < len(header) else []
        else:
            places = [k for k, name in enumerate(header) if name == column]
            places = places or [k for k, name in enumerate(folded) if name == plain_name(column)]
        if len(places) > 1:
            raise InputError(f"more than one column is called {column!r}: give its number, from 0")
        if not places:
            fault = f"there is no column {brief(column)} among {brief(list(header))}"
            if not any(header):
                fault = f"there is no column {brief(column)} in {len(header)} with no header"
            elif "\ufffd" in "".join(header):
                fault += " (the encoding cannot be read: save the file as UTF-8)"
            raise InputError(fault)
        found += places
    if len(set(found)) < len(found):
        raise InputError(f"columns names one column twice: {brief(columns)}")
    return found
