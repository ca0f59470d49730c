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

Formula: TypeAlias = tuple[Any, ...]  # its first item is its word, which says what the others are
CardValues: TypeAlias = tuple[int, ...]  # by code

MOST_POINTS = 37  # in one hand
POINTS: CardValues = tuple(HCP.tolist())
# The values that count each suit's cards, spades first.
SUITS = [tuple(int(card % 4 == suit) for card in range(PACK)) for suit in (3, 2, 1, 0)]


def joined(word: str, parts: list[Formula]) -> Formula:
    """Join conditions by "and" or "or", and flatten any that are joined by the same word."""
    flat: list[Formula] = []
    for part in parts:
        if part[0] == word:
            flat += part[1:]
        else:
            flat.append(part)
    return flat[0] if len(flat) == 1 else (word, *flat)


def required(condition: Formula) -> tuple[Formula, ...]:
    """Return the parts of a condition that every fitting hand meets."""
    return condition[1:] if condition[0] == "and" else (condition,)


def leaves(condition: Formula) -> Iterator[Formula]:
    """Yield the sums, losers and shapes of a condition, from left to right."""
    if condition[0] in ("not", "and", "or"):
        for part in condition[1:]:
            yield from leaves(part)
    else:
        yield condition


def leaf_words(condition: Formula) -> list[str]:
    """List the word of each leaf: "sum", "losers" or "shape"."""
    return [leaf[0] for leaf in leaves(condition)]


def summed_values(condition: Formula) -> list[CardValues]:
    """List the different tables of values that a condition adds up, from left to right."""
    tables = []
    for leaf in leaves(condition):
        match leaf:
            case ("sum", values, _, _):
                tables.append(values)
    return list(dict.fromkeys(tables))


class SeatHolding(NamedTuple):
    """A seat's `Holding`, less its cards. Pickles hold the fields by position.

    A *plain* one is just points and shapes. Any other has its whole `condition` and its `text`, and
    then `points` and `shapes` are what the plain parts of that require.
    """

    seat: int
    points: Bounds
    shapes: tuple[Shape, ...]  # all that the hand may have, rising; none outside bridge's games
    condition: Formula | None = None
    text: str = ""

    def whole_condition(self) -> Formula:
        """Return all that the hand must meet, whether or not the holding is plain."""
        if self.condition:
            return self.condition
        return "and", ("sum", POINTS, *self.points), ("shape", self.shapes)

    def is_free(self, size: int) -> bool:
        """Say whether every hand of `size` cards meets these points and shapes."""
        return self.points == (0, MOST_POINTS) and self.shapes == all_shapes(size)


class PlainPart(NamedTuple):
    """The points and shapes that a condition requires."""

    points: Bounds
    shapes: tuple[Shape, ...]
    is_all: bool  # the condition asks for nothing else


NO_PLAIN_PART = PlainPart(points=(0, 0), shapes=(), is_all=False)  # outside bridge's games


def plain_part(condition: Formula, size: int) -> PlainPart:
    """Find the points and shapes that a condition requires of a hand of `size` cards."""
    least_points = 0
    most_points = MOST_POINTS
    shapes = list(all_shapes(size))
    is_all = True
    for part in required(condition):
        match part:
            case ("shape", allowed):
                shapes = sorted(set(shapes).intersection(allowed))
            case ("sum", values, least, most) if values == POINTS:
                least_points = max(least_points, least)
                most_points = min(most_points, most)
            case ("sum", values, least, most) if values in SUITS:
                lengths = [(least, most) if suit == values else (0, size) for suit in SUITS]
                shapes = within(shapes, lengths)
            case _:
                is_all = False
    return PlainPart((least_points, most_points), tuple(shapes), is_all)
