"""The user's choice of where a file or a table has its cards."""

import re
from collections.abc import Sequence
from typing import NamedTuple, SupportsIndex, TypeAlias

from fastdeck._support.checks import brief, is_list, whole_number
from fastdeck.cards.composition import MOST_CARDS
from fastdeck.errors import InputError, InputTypeError
from fastdeck.reading.notations import SAVE_AS_UTF8

Columns: TypeAlias = Sequence[str | SupportsIndex]


class Selection(NamedTuple):
    """The user's `columns` or `pattern`, and what the rows are wanted for."""

    columns: tuple[str | int, ...] | None = None
    pattern: re.Pattern[str] | None = None
    # `load` pads the columns and gives every row. An audit must see short rows, and a board once.
    is_for_audit: bool = False

    def refuse(self, what: str, columns_too: bool = True) -> None:
        """Refuse a pattern for a source without lines of text, and by default columns too."""
        if self.pattern is not None:
            raise InputError(f"pattern= is for a text file, not {what}")
        if self.columns is not None and columns_too:
            raise InputError(f"columns= is for a CSV file or a table, not {what}")


def selection_of(columns: Columns | None, pattern: str | re.Pattern[str] | None) -> Selection:
    """Check the user's `columns` and `pattern`, of which at most one may be given."""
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
    checked = (
        column.strip() if isinstance(column, str) else whole_number(column, "a column")
        for column in columns
    )
    return Selection(tuple(checked))


def plain_name(name: str) -> str:
    """Fold a name's case and spaces, which a spreadsheet's user might retype."""
    return "_".join(name.casefold().split())


def _no_such_column(column: str | int, header: Sequence[str]) -> InputError:
    if not any(header):
        return InputError(f"there is no column {brief(column)} in {len(header)} with no header")
    fault = f"there is no column {brief(column)} among {brief(list(header))}"
    if "\ufffd" in "".join(header):
        fault += f" {SAVE_AS_UTF8}"
    return InputError(fault)


def named_columns(columns: Sequence[str | int], header: Sequence[str]) -> list[int]:
    """Find the columns' places. Text is always a name, and an int always a place."""
    folded = list(map(plain_name, header))
    places = []
    for column in columns:
        if isinstance(column, int):
            matches = [column] if column < len(header) else []
        else:
            matches = [place for place, name in enumerate(header) if name == column]
            if not matches:
                wanted = plain_name(column)
                matches = [place for place, name in enumerate(folded) if name == wanted]
        if len(matches) > 1:
            raise InputError(f"more than one column is called {column!r}: give its number, from 0")
        if not matches:
            raise _no_such_column(column, header)
        places += matches
    if len(set(places)) < len(places):
        raise InputError(f"columns names one column twice: {brief(columns)}")
    return places
