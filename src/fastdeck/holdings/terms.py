"""The terms of a Holding as they were written. Each becomes a condition once its deck is known."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np

from fastdeck._support.checks import brief
from fastdeck.cards.arrays import CardsLike, as_list
from fastdeck.cards.card_sets import Member, check_held, codes_of, members_of
from fastdeck.cards.composition import MOST_CARDS
from fastdeck.cards.labels import items_of
from fastdeck.cards.names import JOKERS, UNKNOWN, Labels
from fastdeck.cards.tallies import CONTROLS
from fastdeck.errors import InputError, InputTypeError
from fastdeck.holdings.bounds import Amount, Bounds, OpenBounds, bounds_text, whole_bounds
from fastdeck.holdings.conditions import MOST_POINTS, POINTS, SUITS, CardValues, Formula, joined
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
_VALUES = {
    "points": POINTS,
    **dict(zip(SHAPE_SUITS, SUITS, strict=True)),
    "controls": tuple(CONTROLS.tolist()),
}
_FINEST = 10_000  # a total's values are whole multiples of one over this, or of a coarser unit
_LARGEST_TOTAL = 2**30


class Hands(NamedTuple):
    """The hands that a condition is made for."""

    sizes: tuple[int, ...]  # their numbers of known cards, rising
    labels: Labels
    is_padded: bool = False  # some have UNKNOWN in the place of cards
    deck: bytes = bytes(range(UNKNOWN))


def _is_true(answer: object) -> bool:
    """Read a shape function's answer. Refuse the tuples and negative numbers that slips give."""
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
        """Return the bounds that rule anything out."""
        return {name: ends for name, ends in self.bounds.items() if ends != (0, LIMITS[name])}

    def is_empty(self) -> bool:
        """Say whether the term asks for nothing."""
        return self.shape is None and not self._given()

    def _shapes(self, size: int) -> tuple[Shape, ...]:
        """Return the shapes of `size` cards that the lengths and the shape allow."""
        if size in self.answers:
            return self.answers[size]
        lengths = [self.bounds[suit] for suit in SHAPE_SUITS]
        if isinstance(self.shape, str):
            shapes = within(matching(read_patterns(self.shape), size), lengths)
        else:
            shapes = within(all_shapes(size), lengths)
            if self.shape is not None:
                shapes = [shape for shape in shapes if _is_true(self.shape(*shape))]
        self.answers[size] = tuple(shapes)
        return self.answers[size]

    def condition(self, hands: Hands) -> Formula:
        """Return the formula that tests these hands."""
        if hands.labels is not None and not self.is_empty():
            raise InputError("cards with names of their own take only Holding.count and total")
        parts: list[Formula] = []
        for name, (least, most) in self._given().items():
            # `fits` may be given cards of several packs, which an open end must still let by.
            if least < most == LIMITS[name]:
                most = _LARGEST_TOTAL
            if name == "losers":
                parts.append(("losers", least, most))
            else:
                parts.append(("sum", _VALUES[name], least, most))
        if self.shape is not None:
            largest = hands.sizes[-1]
            if largest > SUIT_SIZE:
                raise InputError(f"a shape is for at most 13 cards, not {largest}")
            if isinstance(self.shape, str) and not hands.is_padded:
                check_sizes(read_patterns(self.shape), largest)
            shapes = sum(map(self._shapes, hands.sizes), ())
            parts.append(("shape", shapes))
        return joined("and", parts)

    def meaning(self) -> tuple[object, ...]:
        """Return what equal terms share.

        Its shapes are those of the largest hand that has any, which is mostly 13 cards.
        """
        for size in range(SUIT_SIZE, 0, -1):
            shapes = self._shapes(size)
            if shapes:
                break
        least, most = self.bounds["points"]
        return least, min(most, MOST_POINTS), shapes, self.bounds["controls"], self.bounds["losers"]

    def text(self, size: int | None = None, cards: str = "") -> str:
        """Write the term as Python, with any known `cards`.

        Given the `size` of a hand, a function is written as the shapes that it allows.
        """
        bounds = {name: bounds_text(ends, LIMITS[name]) for name, ends in self._given().items()}
        keywords = {}
        if "points" in bounds:
            keywords["points"] = bounds.pop("points")
        if isinstance(self.shape, str):
            keywords["shape"] = repr(self.shape)
        elif self.shape is not None and size is None:
            keywords["shape"] = "<function>"
        elif self.shape is not None and size is not None:
            shapes = self._shapes(size)
            written = shape_arguments(shapes, size) if shapes else {"shape": "xxxx - xxxx"}
            bounds |= {name: repr(value) for name, value in written.items()}
        keywords |= bounds
        arguments = [repr(cards)] if cards else []
        arguments += [f"{name}={value}" for name, value in keywords.items()]
        return f"Holding({', '.join(arguments)})"

    def _all_answers(self) -> dict[int, tuple[Shape, ...]]:
        """Ask the shape function about every size of hand, and return the answers that it gives."""
        for size in range(1, SUIT_SIZE + 1):
            # A function written for one size of hand may fail on others.
            with contextlib.suppress(Exception):
                self._shapes(size)
        return dict(self.answers)

    def state(self) -> dict[str, object]:
        """Return the term as pickles hold it, with a function's answers in its place."""
        return {
            "points": self.bounds["points"],
            "controls": self.bounds["controls"],
            "losers": self.bounds["losers"],
            "lengths": tuple(self.bounds[suit] for suit in SHAPE_SUITS),
            "shape": self._all_answers() if callable(self.shape) else self.shape,
        }


def _unanswered(*shape: int) -> bool:
    """Stand in for a pickled shape function, on the sizes for which it left no answers."""
    raise InputError(f"this Holding's shape function failed on hands of {sum(shape)} cards")


@dataclass(frozen=True)
class CountTerm:
    """The arguments of `Holding.count`."""

    cards: str | tuple[str | int, ...]  # read later, as they may be a deck's own names
    bounds: Bounds
    # Whether numbers were typed as such, and so may be names. None in earlier releases' pickles.
    has_numbers: bool | None = field(default=False, compare=False)

    def _members(self, labels: Labels) -> list[Member]:
        """Read the cards by a deck's own names, or as standard cards if it has none."""
        cards: CardsLike = self.cards
        if labels is not None and not self.has_numbers:
            cards = [card if isinstance(card, str) else np.uint8(card) for card in items_of(cards)]
        elif self.has_numbers is None and str(cards).strip().lower() != "joker":
            with contextlib.suppress(InputError):  # among their cards, "joker" is the black one
                cards = as_list(cards)
        try:
            return members_of(cards, labels)
        except InputError as error:
            if labels is not None:
                raise
            raise InputError(f"{error}; for a deck's own names, fits needs labels=") from None

    def condition(self, hands: Hands) -> Formula:
        """Return the formula that tests these hands, and refuse cards that their deck lacks."""
        members = self._members(hands.labels)
        if hands.labels is None:  # a single card or a joker may have been drawn from the deck
            words = [member for member in members if isinstance(member, str)]
            check_held(words, hands.deck + JOKERS)
        else:
            check_held(members, range(len(hands.labels)), hands.labels)
        codes = codes_of(members)
        return "sum", tuple(int(card in codes) for card in range(UNKNOWN)), *self.bounds

    def meaning(self) -> object:
        """Return what equal terms share."""
        return self

    def text(self, size: int | None = None) -> str:
        """Write the term as Python."""
        cards = repr(self.cards if isinstance(self.cards, str) else list(self.cards))
        if all(isinstance(card, int) and 1 <= card <= 14 for card in self.cards):
            cards = f"np.uint8({cards})"  # as plain numbers, they could be ranks
        return f"Holding.count({cards}, {bounds_text(self.bounds, MOST_CARDS)})"

    def state(self) -> dict[str, object]:
        """Return the term as pickles hold it."""
        return {"count": self.cards, "bounds": self.bounds, "has_numbers": self.has_numbers}


def _fraction(number: float) -> Fraction:
    """Return what was meant by a float such as 0.1 or 1/3."""
    from fractions import Fraction  # slow to import

    near = Fraction(number).limit_denominator(_FINEST)
    return near if math.isclose(near, number, rel_tol=1e-12) else Fraction(number)


@dataclass(frozen=True)
class TotalTerm:
    """The arguments of `Holding.total`."""

    values: tuple[float, ...]
    bounds: OpenBounds

    def whole_values(self) -> tuple[CardValues, int]:
        """Return the values times a scale that makes them whole, and that scale.

        A total of floats would depend on the order of the cards.
        """
        fractions = [_fraction(value) for value in self.values]
        scale = math.lcm(*(value.denominator for value in fractions))
        if scale > _FINEST:
            raise InputError("values must be whole, or round to four decimal places")
        return tuple(int(value * scale) for value in fractions), scale

    def condition(self, hands: Hands) -> Formula:
        """Return the formula that tests these hands, in whole numbers."""
        values, scale = self.whole_values()
        reach = max(map(abs, values)) * hands.sizes[-1]
        if reach >= _LARGEST_TOTAL:
            raise InputError(f"a total could reach {reach:,} units, and may have under 2**30")
        least, most = self.bounds
        least_units = -_LARGEST_TOTAL if least is None else math.ceil(_fraction(least) * scale)
        most_units = _LARGEST_TOTAL if most is None else math.floor(_fraction(most) * scale)
        return "sum", values, least_units, most_units

    def meaning(self) -> object:
        """Return what equal terms share."""
        return self

    def text(self, size: int | None = None) -> str:
        """Write the term as Python."""
        return f"Holding.total({list(self.values)}, {bounds_text(self.bounds)})"

    def state(self) -> dict[str, object]:
        """Return the term as pickles hold it."""
        return {"total": self.values, "bounds": self.bounds}


@dataclass(frozen=True)
class JoinedTerms:
    """Terms that are joined by ``&`` or ``|``, or one that follows ``~``."""

    word: str  # "and", "or" or "not"
    terms: tuple[Term, ...]

    def condition(self, hands: Hands) -> Formula:
        """Return the formula that tests these hands."""
        parts = [term.condition(hands) for term in self.terms]
        return ("not", *parts) if self.word == "not" else joined(self.word, parts)

    def meaning(self) -> object:
        """Return what equal terms share, in whatever order their parts were written."""
        return self.word, frozenset(term.meaning() for term in self.terms)

    def text(self, size: int | None = None) -> str:
        """Write the terms as Python."""
        texts = []
        for term in self.terms:
            needs_brackets = isinstance(term, JoinedTerms) and term.word != "not"
            text = term.text(size)
            texts.append(f"({text})" if needs_brackets else text)
        if self.word == "not":
            return f"~{texts[0]}"
        operator = " & " if self.word == "and" else " | "
        return operator.join(texts)

    def state(self) -> dict[str, object]:
        """Return the terms as pickles hold them."""
        return {"word": self.word, "terms": [term.state() for term in self.terms]}


Term: TypeAlias = BridgeTerm | CountTerm | TotalTerm | JoinedTerms


def simple_terms(term: Term, depth: int = 0) -> list[tuple[Term, int]]:
    """List each term that joins no others, with how deep it lies."""
    if not isinstance(term, JoinedTerms):
        return [(term, depth)]
    simple = []
    for part in term.terms:
        simple += simple_terms(part, depth + 1)
    return simple


def restore_term(state: dict[str, Any]) -> Term:
    """Make a term again from its `state`, whose keys say what kind it is."""
    if "word" in state:
        return JoinedTerms(state["word"], tuple(map(restore_term, state["terms"])))
    if "count" in state:
        return CountTerm(state["count"], state["bounds"], state.get("has_numbers"))
    if "total" in state:
        return TotalTerm(state["total"], state["bounds"])
    amounts = state | dict(zip(SHAPE_SUITS, state["lengths"], strict=True))
    shape = state["shape"]
    if not isinstance(shape, dict):
        return BridgeTerm(amounts, shape)
    term = BridgeTerm(amounts, _unanswered)
    term.answers = shape
    return term
