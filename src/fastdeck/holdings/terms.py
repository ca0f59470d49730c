"""The terms of a Holding as they were written. Each becomes a condition once its deck is known."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np

from fastdeck._support.checks import brief
from fastdeck.cards.arrays import as_list
from fastdeck.cards.card_sets import check_held, codes_of, members_of
from fastdeck.cards.composition import MOST_CARDS
from fastdeck.cards.labels import items_of
from fastdeck.cards.names import JOKERS, UNKNOWN, Labels
from fastdeck.cards.tallies import CONTROLS
from fastdeck.errors import InputError, InputTypeError
from fastdeck.holdings.bounds import Amount, Bounds, OpenBounds, bounds_text, whole_bounds
from fastdeck.holdings.conditions import MOST_POINTS, POINTS, SUITS, Formula, joined
from fastdeck.holdings.shapes import (
    SHAPE_SUITS,
    SUIT_SIZE,
    Shape,
    all_shapes,
    check_sizes,
    matching,
    read_patterns,
    shape_arguments,
    within,
)

if TYPE_CHECKING:
    from fractions import Fraction

ShapeLike: TypeAlias = str | Callable[[int, int, int, int], object] | None

LIMITS = {"points": 40, **dict.fromkeys(SHAPE_SUITS, SUIT_SIZE), "controls": 12, "losers": 12}
_VALUES = {"points": POINTS, **dict(zip(SHAPE_SUITS, SUITS, strict=True))}
_VALUES["controls"] = tuple(CONTROLS.tolist())
_FINEST = 10_000  # a total's values are whole multiples of one over this, or of a coarser unit
_LARGEST_TOTAL = 2**30


class Hands(NamedTuple):
    """What a condition is for."""

    sizes: tuple[int, ...]  # rising
    labels: Labels
    is_padded: bool = False
    deck: bytes = bytes(range(UNKNOWN))


def _is_true(answer: Any) -> bool:
    if isinstance(answer, tuple) or (isinstance(answer, (int, np.integer)) and answer < 0):
        raise InputError(
            f"a shape function must give True or False, not {brief(answer)}: it gets plain "
            "numbers, so write `not`, `and` and `or`, and no ~"
        )
    return bool(answer)


class BridgeTerm:
    """The keyword arguments of `Holding`."""

    def __init__(self, amounts: dict[str, Amount], shape: ShapeLike) -> None:
        self.bounds = {name: whole_bounds(amounts.get(name), name, LIMITS[name]) for name in LIMITS}
        if isinstance(shape, str):
            read_patterns(shape)
        elif shape is not None and not callable(shape):
            raise InputTypeError(
                f'shape must be text like "5431 + any 4333", or a function, not {brief(shape)}'
            )
        self.shape = shape
        # A function's answers, by the size of the hand. They outlive it in a pickle.
        self.answers: dict[int, tuple[Shape, ...]] = {}

    def _given(self) -> dict[str, Bounds]:
        return {name: ends for name, ends in self.bounds.items() if ends != (0, LIMITS[name])}

    def is_empty(self) -> bool:
        return self.shape is None and not self._given()

    def _shapes(self, size: int) -> tuple[Shape, ...]:
        lengths = [self.bounds[suit] for suit in SHAPE_SUITS]
        if size not in self.answers:
            if isinstance(self.shape, str):
                found = within(matching(read_patterns(self.shape), size), lengths)
            else:
                found = within(all_shapes(size), lengths)
                if self.shape is not None:
                    found = [shape for shape in found if _is_true(self.shape(*shape))]
            self.answers[size] = tuple(found)
        return self.answers[size]

    def condition(self, hands: Hands) -> Formula:
        if hands.labels is not None and not self.is_empty():
            raise InputError("cards with names of their own take only Holding.count and total")
        parts: list[Formula] = []
        for name, (least, most) in self._given().items():
            # `fits` may be given cards of several packs, which an open end must still let by.
            ends = least, _LARGEST_TOTAL if least < most == LIMITS[name] else most
            parts.append(("losers", *ends) if name == "losers" else ("sum", _VALUES[name], *ends))
        if self.shape is not None:
            if hands.sizes[-1] > SUIT_SIZE:
                raise InputError(f"a shape is for at most 13 cards, not {hands.sizes[-1]}")
            if isinstance(self.shape, str) and not hands.is_padded:
                check_sizes(read_patterns(self.shape), hands.sizes[-1])
            parts.append(("shape", sum(map(self._shapes, hands.sizes), ())))
        return joined("and", parts)

    def meaning(self) -> tuple[object, ...]:
        """For the largest hand that has such a shape: mostly 13 cards."""
        shapes = next(filter(None, map(self._shapes, range(SUIT_SIZE, 0, -1))), ())
        (least, most), bounds = self.bounds["points"], self.bounds
        return least, min(most, MOST_POINTS), shapes, bounds["controls"], bounds["losers"]

    def text(self, size: int | None = None, cards: str = "") -> str:
        """Given the `size` of a hand, a function is written as the shapes that it allows."""
        given = {name: bounds_text(ends, LIMITS[name]) for name, ends in self._given().items()}
        parts = {"points": given.pop("points", "")}
        if isinstance(self.shape, str):
            parts["shape"] = repr(self.shape)
        elif self.shape is not None and size is None:
            parts["shape"] = "<function>"
        elif self.shape is not None and size is not None:
            shapes = self._shapes(size)
            written = shape_arguments(shapes, size) if shapes else {"shape": "xxxx - xxxx"}
            given |= {name: repr(value) for name, value in written.items()}
        arguments = [f"{name}={value}" for name, value in (parts | given).items() if value]
        return f"Holding({', '.join([repr(cards), *arguments] if cards else arguments)})"

    def state(self) -> dict[str, Any]:
        is_function = callable(self.shape)
        for size in range(1, SUIT_SIZE + 1) if is_function else ():
            # A function written for one size of hand may fail on others.
            with contextlib.suppress(Exception):
                self._shapes(size)
        return {
            **{name: self.bounds[name] for name in ("points", "controls", "losers")},
            "lengths": tuple(self.bounds[suit] for suit in SHAPE_SUITS),
            "shape": dict(self.answers) if is_function else self.shape,
        }


def _unanswered(*shape: int) -> bool:
    raise InputError(f"this Holding's shape function failed on hands of {sum(shape)} cards")


@dataclass(frozen=True)
class CountTerm:
    cards: str | tuple[str | int, ...]  # read later, as they may be a deck's own names
    bounds: Bounds
    # Whether numbers were typed as such, and so may be names. None in earlier releases' pickles.
    has_numbers: bool | None = field(default=False, compare=False)

    def condition(self, hands: Hands) -> Formula:
        cards: Any = self.cards
        if hands.labels is not None and not self.has_numbers:
            cards = [card if isinstance(card, str) else np.uint8(card) for card in items_of(cards)]
        elif self.has_numbers is None and str(cards).strip().lower() != "joker":
            with contextlib.suppress(InputError):  # among their cards, "joker" is the black one
                cards = as_list(cards)
        try:
            members = members_of(cards, hands.labels)
        except InputError as error:
            if hands.labels is not None:
                raise
            raise InputError(f"{error}; for a deck's own names, fits needs labels=") from None
        if hands.labels is None:  # a single card or a joker may have been drawn from the deck
            check_held([each for each in members if isinstance(each, str)], hands.deck + JOKERS)
        else:
            check_held(members, range(len(hands.labels)), hands.labels)
        codes = codes_of(members)
        return "sum", tuple(int(card in codes) for card in range(UNKNOWN)), *self.bounds

    def meaning(self) -> object:
        return self

    def text(self, size: int | None = None) -> str:
        cards = repr(self.cards if isinstance(self.cards, str) else list(self.cards))
        if all(isinstance(card, int) and 1 <= card <= 14 for card in self.cards):
            cards = f"np.uint8({cards})"  # as plain numbers, they could be ranks
        return f"Holding.count({cards}, {bounds_text(self.bounds, MOST_CARDS)})"

    def state(self) -> dict[str, Any]:
        return {"count": self.cards, "bounds": self.bounds, "has_numbers": self.has_numbers}


def _fraction(number: float) -> Fraction:
    """What was meant by a float such as 0.1 or 1/3."""
    from fractions import Fraction  # slow to import

    near = Fraction(number).limit_denominator(_FINEST)
    return near if math.isclose(near, number, rel_tol=1e-12) else Fraction(number)


@dataclass(frozen=True)
class TotalTerm:
    values: tuple[float, ...]
    bounds: OpenBounds

    def whole_values(self) -> tuple[tuple[int, ...], int]:
        """The values times a whole number, and that number. Floats would add up by their order."""
        fractions = [_fraction(value) for value in self.values]
        scale = math.lcm(*(value.denominator for value in fractions))
        if scale > _FINEST:
            raise InputError("values must be whole, or round to four decimal places")
        return tuple(int(value * scale) for value in fractions), scale

    def condition(self, hands: Hands) -> Formula:
        (values, scale), (least, most) = self.whole_values(), self.bounds
        if (reach := max(map(abs, values)) * hands.sizes[-1]) >= _LARGEST_TOTAL:
            raise InputError(f"a total could reach {reach:,} units, and may have under 2**30")
        return (
            "sum",
            values,
            -_LARGEST_TOTAL if least is None else math.ceil(_fraction(least) * scale),
            _LARGEST_TOTAL if most is None else math.floor(_fraction(most) * scale),
        )

    def meaning(self) -> object:
        return self

    def text(self, size: int | None = None) -> str:
        return f"Holding.total({list(self.values)}, {bounds_text(self.bounds)})"

    def state(self) -> dict[str, Any]:
        return {"total": self.values, "bounds": self.bounds}


@dataclass(frozen=True)
class JoinedTerms:
    word: str  # "and", "or" or "not"
    terms: tuple[Term, ...]

    def condition(self, hands: Hands) -> Formula:
        parts = [term.condition(hands) for term in self.terms]
        return ("not", *parts) if self.word == "not" else joined(self.word, parts)

    def meaning(self) -> object:
        return self.word, frozenset(term.meaning() for term in self.terms)

    def text(self, size: int | None = None) -> str:
        texts = [
            f"({term.text(size)})"
            if isinstance(term, JoinedTerms) and term.word != "not"
            else term.text(size)
            for term in self.terms
        ]
        if self.word == "not":
            return f"~{texts[0]}"
        return (" & " if self.word == "and" else " | ").join(texts)

    def state(self) -> dict[str, Any]:
        return {"word": self.word, "terms": [term.state() for term in self.terms]}


Term: TypeAlias = BridgeTerm | CountTerm | TotalTerm | JoinedTerms


def simple_terms(term: Term, depth: int = 0) -> list[tuple[Term, int]]:
    """Each term that joins no others, and how deep it lies."""
    if isinstance(term, JoinedTerms):
        return [each for part in term.terms for each in simple_terms(part, depth + 1)]
    return [(term, depth)]


def restore_term(state: dict[str, Any]) -> Term:
    if "word" in state:
        return JoinedTerms(state["word"], tuple(map(restore_term, state["terms"])))
    if "count" in state:
        return CountTerm(state["count"], state["bounds"], state.get("has_numbers"))
    if "total" in state:
        return TotalTerm(state["total"], state["bounds"])
    answered = isinstance(state["shape"], dict)
    amounts = state | dict(zip(SHAPE_SUITS, state["lengths"], strict=True))
    term = BridgeTerm(amounts, _unanswered if answered else state["shape"])
    term.answers = state["shape"] if answered else {}
    return term
