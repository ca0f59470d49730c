"""A condition on one hand's points and shape."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastdeck._support.checks import brief, is_list, whole_number
from fastdeck._support.pickling import Pickled
from fastdeck.cards.arrays import Cards, CardsLike, as_list, remove_cards
from fastdeck.cards.card import refuse_labelled
from fastdeck.cards.display import cards_text
from fastdeck.cards.names import PACK, UNKNOWN
from fastdeck.cards.tallies import HCP, suit_lengths, tally
from fastdeck.errors import InputError, InputTypeError
from fastdeck.holdings.shapes import (
    SHAPE_SUITS,
    SUIT_SIZE,
    Bounds,
    Shape,
    all_shapes,
    check_sizes,
    matching,
    read_patterns,
    within,
)

Amount: TypeAlias = SupportsIndex | Sequence[SupportsIndex] | None
ShapeLike: TypeAlias = str | Callable[[int, int, int, int], object] | None

PACK_POINTS = 40
MOST_POINTS = 37  # in one hand


class SeatHolding(NamedTuple):
    """A seat's `Holding`, less its cards, in plain values. Pickles hold them by position."""

    seat: int
    points: Bounds
    shapes: tuple[Shape, ...]  # all that the hand may have, rising

    def fits(self, hands: Cards) -> NDArray[np.bool_]:
        points, lengths = tally(hands, HCP), suit_lengths(hands)[..., ::-1]
        shaped = np.isin(lengths @ [4096, 256, 16, 1], np.array(self.shapes) @ [4096, 256, 16, 1])
        return shaped & (self.points[0] <= points) & (points <= self.points[1])


def _bounds(amount: Amount, name: str, limit: int) -> Bounds:
    if amount is None:
        return 0, limit
    if not is_list(amount):
        if not hasattr(amount, "__index__"):
            raise InputTypeError(f"{name} must be a number or (least, most), not {brief(amount)}")
        return (whole_number(amount, name, 0, limit),) * 2
    if isinstance(amount, range) or len(amount) != 2:
        raise InputError(f"{name} must be a number or (least, most), not {brief(amount)}")
    least, most = (whole_number(end, name, 0, limit) for end in amount)
    if least > most:
        raise InputError(f"{name} must be (least, most), but {least} is more than {most}")
    return least, most


class Holding(Pickled):
    """What a seat must hold. Give it to a `Dealer` of one pack and four seats, in `hands`.

    A hand must meet every argument. Each deal that fits is exactly as likely as any other.

    Parameters
    ----------
    cards : cards, optional
        Cards known to be in the hand. They count towards its points and shape.
    points : int or (least, most), optional
        High-card points: 4 for an ace, down to 1 for a jack. Both ends are included.
    shape : str or function, optional
        Terms with commas between them, of which the hand meets one: "5431" (spades, hearts,
        diamonds, clubs), "5xxx", "any 4333" or "balanced" (4333, 4432 and 5332). Or a function
        from those four lengths to whether they will do.
    spades, hearts, diamonds, clubs : int or (least, most), optional
        How many cards of that suit.

    Examples
    --------
    >>> Holding("As Ks", points=(15, 17), shape="balanced", hearts=4)
    Holding('As Ks', points=(15, 17), shape='balanced', hearts=4)
    """

    def __init__(
        self,
        cards: CardsLike | None = None,
        *,
        points: Amount = None,
        shape: ShapeLike = None,
        spades: Amount = None,
        hearts: Amount = None,
        diamonds: Amount = None,
        clubs: Amount = None,
    ) -> None:
        try:
            refuse_labelled(cards)
        except InputError:
            raise InputError("a Holding cannot take cards with names of their own") from None
        numbers = cards if isinstance(cards, tuple) and len(cards) == 2 else [cards]
        if all(type(number) is int for number in numbers):
            raise InputError(
                f"Holding({cards}) would read as cards: write points={cards}, "
                "or give the cards' codes in a list"
            )
        self._cards = bytes(as_list(cards))
        if len(self._cards) > SUIT_SIZE:
            raise InputError(f"too many cards: a Holding has {SUIT_SIZE}, not {len(self._cards)}")
        remove_cards(bytes(range(PACK)), self._cards.replace(bytes([UNKNOWN]), b""))
        self._points = _bounds(points, "points", PACK_POINTS)
        suits = zip((spades, hearts, diamonds, clubs), SHAPE_SUITS, strict=True)
        self._lengths = tuple(_bounds(amount, suit, SUIT_SIZE) for amount, suit in suits)
        if isinstance(shape, str):
            read_patterns(shape)
        elif shape is not None and not callable(shape):
            raise InputTypeError(
                f'shape must be text like "5431, any 4333", or a function, not {brief(shape)}'
            )
        self._shape = shape
        # A function's answers, by the size of the hand. They outlive it in a pickle.
        self._answers: dict[int, tuple[Shape, ...]] = {}

    def _shapes(self, size: int) -> tuple[Shape, ...]:
        if isinstance(self._shape, str):
            return tuple(within(matching(read_patterns(self._shape), size), self._lengths))
        if size not in self._answers:
            fits = self._shape or (lambda *shape: True)
            shapes = within(all_shapes(size), self._lengths)
            self._answers[size] = tuple(shape for shape in shapes if fits(*shape))
        return self._answers[size]

    def _meaning(self) -> tuple[object, ...]:
        """For the largest hand that has such a shape: mostly 13 cards."""
        shapes = next(filter(None, map(self._shapes, range(SUIT_SIZE, 0, -1))), ())
        return self._cards, self._points[0], min(self._points[1], MOST_POINTS), shapes

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Holding) and self._meaning() == other._meaning()

    def __hash__(self) -> int:
        return hash(self._meaning())

    def __repr__(self) -> str:
        def shown(name: str, bounds: Bounds, limit: int) -> str:
            value = bounds[0] if bounds[0] == bounds[1] else bounds
            return "" if bounds == (0, limit) else f"{name}={value}"

        shape = repr(self._shape) if isinstance(self._shape, str) else "<function>"
        parts = [
            repr(cards_text(self._cards)) if self._cards else "",
            shown("points", self._points, PACK_POINTS),
            "" if self._shape is None else f"shape={shape}",
            *map(shown, SHAPE_SUITS, self._lengths, [SUIT_SIZE] * 4),
        ]
        return f"Holding({', '.join(filter(None, parts))})"

    def _state(self) -> dict[str, Any]:
        is_function = callable(self._shape)
        for size in range(1, SUIT_SIZE + 1) if is_function else ():
            # A function written for one size of hand may fail on others.
            with contextlib.suppress(Exception):
                self._shapes(size)
        return {
            "cards": self._cards,
            "points": self._points,
            "lengths": self._lengths,
            "shape": dict(self._answers) if is_function else self._shape,
        }

    def _restore(self, state: dict[str, Any]) -> None:
        self._cards, self._points, self._lengths = state["cards"], state["points"], state["lengths"]
        answered = isinstance(state["shape"], dict)
        self._shape = _unanswered if answered else state["shape"]
        self._answers = state["shape"] if answered else {}


def _unanswered(*shape: int) -> bool:
    raise InputError(f"this Holding's shape function failed on hands of {sum(shape)} cards")


def terms_of(holding: Holding, size: int) -> tuple[bytes, Bounds, tuple[Shape, ...]]:
    """Its cards, points and shapes, for a hand of `size` cards."""
    if isinstance(holding._shape, str):
        check_sizes(read_patterns(holding._shape), size)
    least, most = holding._points
    return holding._cards, (least, min(most, MOST_POINTS)), holding._shapes(size)
