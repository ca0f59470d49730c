"""A Holding for one deck and size of hand, as a tree of plain tuples. Pickles store these.

("sum", values, least, most)    a whole number for each card, added up over the hand
("losers", least, most)
("shape", shapes)
("not", condition), ("and", condition, ...), ("or", condition, ...)
"""

from collections.abc import Iterator
from typing import Any, NamedTuple, TypeAlias

from fastdeck.cards.names import PACK
from fastdeck.cards.tallies import HCP
from fastdeck.holdings.bounds import Bounds
from fastdeck.holdings.shapes import Shape, all_shapes, within

Formula: TypeAlias = tuple[Any, ...]

MOST_POINTS = 37  # in one hand
POINTS = tuple(HCP.tolist())
SUITS = [tuple(int(card % 4 == suit) for card in range(PACK)) for suit in (3, 2, 1, 0)]


def joined(word: str, parts: list[Formula]) -> Formula:
    flat = [each for part in parts for each in (part[1:] if part[0] == word else [part])]
    return flat[0] if len(flat) == 1 else (word, *flat)


def required(condition: Formula) -> Formula:
    """The parts that every fitting hand meets."""
    return condition[1:] if condition[0] == "and" else (condition,)


def leaves(condition: Formula) -> Iterator[Formula]:
    if condition[0] in ("not", "and", "or"):
        for part in condition[1:]:
            yield from leaves(part)
    else:
        yield condition


class SeatHolding(NamedTuple):
    """A seat's `Holding`, less its cards. Pickles hold the fields by position.

    A *plain* one is just points and shapes. Any other has its whole `condition` and its `text`, and
    then `points` and `shapes` are what the plain parts of that require."""

    seat: int
    points: Bounds
    shapes: tuple[Shape, ...]  # all that the hand may have, rising; none outside bridge's games
    condition: Formula | None = None
    text: str = ""

    def whole_condition(self) -> Formula:
        return self.condition or ("and", ("sum", POINTS, *self.points), ("shape", self.shapes))

    def is_free(self, size: int) -> bool:
        """Whether every hand meets its points and shapes."""
        return self.points == (0, MOST_POINTS) and self.shapes == all_shapes(size)


def plain_part(condition: Formula, size: int) -> tuple[Bounds, tuple[Shape, ...], bool]:
    """The points and shapes that it requires, and whether it asks for nothing else."""
    least, most, shapes, is_all = 0, MOST_POINTS, list(all_shapes(size)), True
    for part in required(condition):
        if part[0] == "shape":
            shapes = sorted(set(shapes).intersection(part[1]))
        elif part[:2] == ("sum", POINTS):
            least, most = max(least, part[2]), min(most, part[3])
        elif part[0] == "sum" and part[1] in SUITS:
            shapes = within(shapes, [part[2:] if suit == part[1] else (0, size) for suit in SUITS])
        else:
            is_all = False
    return (least, most), tuple(shapes), is_all
