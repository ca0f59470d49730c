"""What a table's header says: fastdeck's own column names, or none at all."""

import itertools
import re
from collections.abc import Sequence

from fastdeck.cards.bridge_notation import SEATS
from fastdeck.reading.selection import plain_name

INDEXES = ("", "Unnamed: 0")  # pandas' index, as it is written and as it is read back


def own_columns(header: Sequence[str]) -> list[int]:
    """Where columns such as seat0_0 and board_4 are, in the order of `Deals.cards`."""
    groups: dict[str, dict[int, int]] = {}
    header = [plain_name(name) for name in header]
    for at, name in enumerate(header):
        match = re.fullmatch(r"(.+)_(0|[1-9][0-9]{0,3})", name)
        if match and groups.setdefault(match[1], {}).setdefault(int(match[2]), at) != at:
            return []
    is_board_last = "board" not in list(groups)[:-1]
    board = groups.pop("board", {})
    seats = sorted((s for s in groups if re.fullmatch(r"seat\d+", s)), key=lambda s: (len(s), s))
    if not seats and {*SEATS.lower()} <= {*groups}:
        seats = list(SEATS.lower())
        # A game may seat them in another order, which shows if nobody has moved the columns.
        places = [group[k] for group in groups.values() for k in sorted(group)]
        if len(groups) == len(seats) and places == sorted(places) and [*groups] != sorted(groups):
            seats = list(groups)
    # A game's own seats may have any names, so those need the deal number to show they are ours.
    are_alike = len({len(group) for group in groups.values()}) == 1
    if "deal" in header and (
        not seats or (len(groups) > len(seats) and are_alike and is_board_last)
    ):
        seats = list(groups)
    elif not seats and groups:
        return []
    parts = [*(groups[seat] for seat in seats), board]
    is_whole = all(sorted(part) == list(range(len(part))) for part in parts)
    if not is_whole or len({len(groups[seat]) for seat in seats}) > 1:
        return []
    return [part[k] for part in parts for k in range(len(part))]


def is_numbered(header: Sequence[str]) -> bool:
    """Whether these are the names that pandas or polars gives, with any index."""
    names = [name.removeprefix("column_") for name in header if name not in INDEXES]
    first = int(names[:1] == ["1"] and "column_1" in header)
    return bool(names) and names == [str(k + first) for k in range(len(names))]


def counts_rows(numbers: Sequence[int]) -> bool:
    """Up or down. Many rows may skip some numbers, as a filtered table does."""
    steps = {b - a for a, b in itertools.pairwise(numbers)}
    return steps in ({1}, {-1}) or (len(numbers) >= 10 and min(steps) * max(steps) > 0)
