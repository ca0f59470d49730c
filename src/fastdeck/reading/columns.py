"""What a table's header says: fastdeck's own column names, or none at all."""

import itertools
import re
from collections.abc import Sequence
from typing import TypeAlias

from fastdeck.cards.bridge_notation import SEATS
from fastdeck.reading.selection import plain_name

INDEXES = ("", "Unnamed: 0")  # pandas' index, as it is written and as it is read back
NUMBERED = re.compile(r"(.+)_(0|[1-9][0-9]{0,3})")  # such as board_4
_COMPASS = list(SEATS.lower())
_ENOUGH_TO_SKIP = 10  # rows, for numbers that only rise or only fall to be a count of them
Groups: TypeAlias = dict[str, dict[int, int]]  # for board_4: groups["board"][4] is its place


def _groups(header: Sequence[str]) -> Groups:
    """Gather the numbered columns. There are none if one of them repeats."""
    groups: Groups = {}
    for place, name in enumerate(map(plain_name, header)):
        match = NUMBERED.fullmatch(name)
        if not match:
            continue
        group = groups.setdefault(match[1], {})
        card = int(match[2])
        if card in group:
            return {}
        group[card] = place
    return groups


def _compass_seats(groups: Groups) -> list[str]:
    """Put north, east, south and west in order.

    A game may seat them in another order, which shows if nobody has moved the columns.
    """
    places = [group[card] for group in groups.values() for card in sorted(group)]
    is_unmoved = places == sorted(places) and list(groups) != sorted(groups)
    return list(groups) if len(groups) == len(_COMPASS) and is_unmoved else _COMPASS


def _numbered_seats(groups: Groups) -> list[str]:
    seats = [name for name in groups if re.fullmatch(r"seat\d+", name)]
    return sorted(seats, key=lambda name: (len(name), name))


def _seats(header: Sequence[str], groups: Groups) -> list[str] | None:
    """Say which groups are the seats, in order. Return None if the names are not ours."""
    is_board_last = "board" not in list(groups)[:-1]
    others = {name: group for name, group in groups.items() if name != "board"}
    numbered = _numbered_seats(others)
    if numbered:
        return numbered
    # A game's own seats may have any names, so those need the deal number to show they are ours.
    has_deal = "deal" in map(plain_name, header)
    if set(_COMPASS) <= set(others):
        are_alike = len(set(map(len, others.values()))) == 1
        has_more_seats = has_deal and are_alike and is_board_last and len(others) > len(_COMPASS)
        return list(others) if has_more_seats else _compass_seats(others)
    return list(others) if has_deal or not others else None


def _first_missing(groups: Groups, seats: list[str]) -> str | None:
    """Name the first column that these seats and the board should have, but lack."""
    hand_size = max((max(groups[seat]) + 1 for seat in seats), default=0)
    board_size = max(groups.get("board", ()), default=-1) + 1
    sizes = dict.fromkeys(seats, hand_size) | {"board": board_size}
    for name, size in sizes.items():
        for card in range(size):
            if card not in groups[name]:
                return f"{name}_{card}"
    return None


def own_columns(header: Sequence[str]) -> list[int]:
    """Find where columns such as seat0_0 and board_4 are, in the order of `Deals.cards`."""
    groups = _groups(header)
    seats = _seats(header, groups)
    if seats is None or _first_missing(groups, seats):
        return []
    parts = [groups.get(name, {}) for name in (*seats, "board")]
    return [part[card] for part in parts for card in range(len(part))]


def missing_own_column(header: Sequence[str]) -> str | None:
    """Name a gap in the numbering of fastdeck's own columns. Those of others may count from 1."""
    groups = _groups(header)
    seats = _numbered_seats(groups) or [seat for seat in _COMPASS if seat in groups]
    counts_from_zero = any(0 in groups.get(name, ()) for name in (*seats, "board"))
    is_ours = "seat0" in seats or (counts_from_zero and (len(seats) > 1 or "board" in groups))
    return _first_missing(groups, seats) if is_ours else None


def is_numbered(header: Sequence[str]) -> bool:
    """Say whether these are the names that pandas or polars gives, with any index."""
    names = [name.removeprefix("column_") for name in header if name not in INDEXES]
    counts_from_one = names[:1] == ["1"] and "column_1" in header  # as polars does
    first = 1 if counts_from_one else 0
    return bool(names) and names == [str(first + place) for place in range(len(names))]


def counts_rows(numbers: Sequence[int]) -> bool:
    """Say whether they count up or down. Many rows may skip some, as a filtered table does."""
    steps = {later - earlier for earlier, later in itertools.pairwise(numbers)}
    if steps in ({1}, {-1}):
        return True
    return len(numbers) >= _ENOUGH_TO_SKIP and (min(steps) > 0 or max(steps) < 0)
