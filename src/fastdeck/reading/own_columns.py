"""Finds the cards of a table by fastdeck's own column names."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from fastdeck._support.checks import brief
from fastdeck.cards.bridge_notation import SEATS
from fastdeck.cards.names import RED_JOKER
from fastdeck.reading.cells import Cells
from fastdeck.reading.selection import plain_name
from fastdeck.reading.text.words import may_hold_a_card

_COMPASS = SEATS.lower()
_INDEXES = r"(?i)deal|index|unnamed:.\d+|__index_level_\d+__|"
_CONVINCING = 30  # rows, in which other numbers would meet one of the row's cards by chance


class CardColumns(NamedTuple):
    places: list[int]
    notes: list[str]
    doubts: list[str]


def own_order(header: Sequence[str]) -> list[int] | None:
    """Where columns such as seat0_0 and board_4 are, in the order of `Deals.cards`."""
    groups: dict[str, dict[int, int]] = {}
    header = [plain_name(name) for name in header]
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


def _is_dealt(column: list[bytes], rests: list[bytes]) -> bool:
    """Whether it has cards that vary as dealt ones do, and that the rest of each row lacks."""
    if not (column and all(column)) or max(map(max, column)) > max(RED_JOKER, *map(max, rests)):
        return False
    has_copies = any(len(set(rest)) < len(rest) for rest in rests)
    clashes = any(set(cards) & set(rest) for cards, rest in zip(column, rests, strict=True))
    is_varied = len(set(column)) > min(len(column) // 2, 15) and max(map(max, column)) > 1
    return is_varied and (has_copies or not clashes)


def with_renamed(
    header: Sequence[str], own: list[int], rows: Sequence[Sequence[str]], cells: Cells
) -> CardColumns:
    """Adds any column that the first `rows` show to be dealt, such as one renamed to river."""
    rows = [row for row in rows if len(row) == len(header) and cells.cards_in(row[own[0]])]
    rests = [b"".join(cells.cards_in(row[at]) for at in own) for row in rows]
    others = [
        k for k, name in enumerate(header) if k not in own and not re.fullmatch(_INDEXES, name)
    ]
    added = [k for k in others if _is_dealt([cells.cards_in(row[k]) for row in rows], rests)]
    named = {k for k in others if any(row[k] and may_hold_a_card(row[k]) for row in rows)}
    found = CardColumns(sorted(own + added) if own == sorted(own) else own + added, [], [])
    if added:
        found.notes.append(f"Read as cards: the columns {brief([header[k] for k in added])}.")
        is_sure = len(rows) >= _CONVINCING or named >= set(added)
        found.doubts.extend(found.notes * (own != sorted(own) or not is_sure))
    if skipped := [k for k in others if k not in added]:
        found.notes.append(f"Skipped the columns {brief([header[k] for k in skipped])}.")
        found.doubts.extend(found.notes[-1:] * bool(named.intersection(skipped)))
    return found
