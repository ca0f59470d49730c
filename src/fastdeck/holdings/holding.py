"""A condition on one hand."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastdeck._support.lazy import LazyAttribute
from fastdeck._support.pickling import Pickled
from fastdeck.cards.arrays import Cards, CardsLike, as_cards, as_list, checked_labels, remove_cards
from fastdeck.cards.bridge_notation import check_voids
from fastdeck.cards.card_sets import refuse_ranks_as_numbers, set_items
from fastdeck.cards.composition import MOST_CARDS, Composition
from fastdeck.cards.display import cards_text
from fastdeck.cards.labels import items_of
from fastdeck.cards.names import PACK, UNKNOWN, UNKNOWN_BYTE, Labels
from fastdeck.cards.own_labels import has_labels, labels_of
from fastdeck.cards.tallies import checked_values, tally
from fastdeck.errors import InputError, InputTypeError
from fastdeck.holdings.bounds import Amount, finite_number, open_bounds, whole_bounds
from fastdeck.holdings.conditions import NO_PLAIN_PART, SeatHolding, plain_part
from fastdeck.holdings.matching import HandTest
from fastdeck.holdings.shapes import SUIT_SIZE
from fastdeck.holdings.terms import (
    BridgeTerm,
    CountTerm,
    Hands,
    JoinedTerms,
    ShapeLike,
    Term,
    TotalTerm,
    restore_term,
    simple_terms,
)

MOST_TERMS = 256
DEEPEST = 32


def _known_cards(cards: CardsLike | None) -> bytes:
    """Read the cards that a hand is known to have. Refuse what looks like points instead."""
    if has_labels(cards):
        raise InputError("a Holding cannot take cards with names of their own; use Holding.count")
    numbers = cards if isinstance(cards, tuple) and len(cards) == 2 else [cards]
    if all(type(number) is int for number in numbers):
        raise InputError(
            f"Holding({cards}) would read as cards: write points={cards}, "
            "or give the cards' codes in a list"
        )
    codes = bytes(as_list(cards))
    if len(codes) > SUIT_SIZE:
        raise InputError(f"too many cards: a Holding has {SUIT_SIZE}, not {len(codes)}")
    # This refuses a card that one pack lacks, or does not have twice.
    remove_cards(bytes(range(PACK)), codes.replace(UNKNOWN_BYTE, b""))
    return codes


def _counted_cards(cards: CardsLike) -> str | tuple[str | int, ...]:
    """Read the cards to count. Text stays text, since only the deck can say what its names are."""
    refuse_ranks_as_numbers(cards)
    in_order = sorted(cards, key=str) if isinstance(cards, set | frozenset) else cards
    counted: list[str | int] = []
    for card in set_items(in_order):
        if card is None:
            raise InputError(
                'None is not a card: the cards come first, as in Holding.count("A", (None, 3))'
            )
        name = card if isinstance(card, str) else getattr(card, "label", None)
        if name is None:
            counted += as_list(card)
        else:
            counted.append(str(name))
    if not any(str(card).strip() for card in counted):
        raise InputError("Holding.count needs some cards to count")
    return str(cards) if isinstance(cards, str) else tuple(counted)


class Holding(Pickled):
    """What a seat must hold. Give it to a `Dealer` in `hands`, or test hands with `fits`.

    A hand must meet every argument. Holdings combine with ``|`` (or), ``&`` (and) and ``~`` (not),
    up to 256 of them and 32 deep. Each deal that fits is exactly as likely as any other.

    Two Holdings are equal if they ask the same of a hand of 13 cards.

    The keyword arguments are for games that deal one pack to four seats; `count` and `total` serve
    any game. Every bound is a number, ``(least, most)`` with None for an open end, or text like
    "5-7" or "5+". Both ends are included.

    Parameters
    ----------
    cards : cards, optional
        Cards known to be in the hand. They count towards everything else.
    points : bound, optional
        High-card points: 4 for an ace, down to 1 for a jack.
    shape : str or function, optional
        Terms such as "5431" (spades, hearts, diamonds, clubs), "5xxx", "any 4333" or "balanced"
        (4333, 4432 and 5332). From left to right, "+" or a comma adds a term's shapes and "-" takes
        them away. "5=3=3=2" is that order, and "5-3-3-2" any order. Or give a function from the
        four lengths to whether they will do.
    spades, hearts, diamonds, clubs : bound, optional
        How many cards of that suit.
    controls : bound, optional
        Two for each ace and one for each king.
    losers : bound, optional
        As `fastdeck.losers` counts them.

    Examples
    --------
    >>> Holding(points="12+") | Holding(points="10-11", shape="any 6xxx")
    Holding(points=(12, None)) | Holding(points=(10, 11), shape='any 6xxx')
    """

    _term: Term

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
        controls: Amount = None,
        losers: Amount = None,
    ) -> None:
        self._cards = _known_cards(cards)
        lengths = {"spades": spades, "hearts": hearts, "diamonds": diamonds, "clubs": clubs}
        amounts = {"points": points, **lengths, "controls": controls, "losers": losers}
        term = BridgeTerm(amounts, shape)
        self._term = term
        if isinstance(cards, str):
            voids = [suit for suit in lengths if term.bounds[suit] == (0, 0)]
            check_voids(cards, len(self._cards) - self._cards.count(UNKNOWN), SUIT_SIZE, voids)

    @staticmethod
    def _of(term: Term, cards: bytes = b"") -> Holding:
        """Make the Holding of a term, unless it has too many parts or they lie too deep."""
        depths = [depth for _, depth in simple_terms(term)]
        if len(depths) > MOST_TERMS or max(depths) > DEEPEST:
            raise InputError(f"a Holding may join at most {MOST_TERMS} others, {DEEPEST} deep")
        holding = Holding.__new__(Holding)
        holding._cards = cards
        holding._term = term
        return holding

    @staticmethod
    def count(cards: CardsLike, amount: Amount) -> Holding:
        """Put a bound on how many of some cards the hand has, in any game.

        Parameters
        ----------
        cards : set of cards
            Cards, ranks, suits or "jokers"; or the deck's own names. Every copy counts.
        amount : bound
            Such as 2, "2-4" or "1+".

        Returns
        -------
        Holding

        Examples
        --------
        >>> bool(Holding.count("A K Q", "2+").fits("Ah Qs 7c"))
        True
        """
        bounds = whole_bounds(amount, "amount", MOST_CARDS)
        has_numbers = int in map(type, items_of(cards))
        return Holding._of(CountTerm(_counted_cards(cards), bounds, has_numbers))

    @staticmethod
    def total(values: ArrayLike, amount: Amount) -> Holding:
        """Put a bound on ``tally(hand, values)``, in any game.

        Parameters
        ----------
        values : array of numbers
            As `Deck.values` gives them. They may have up to four decimal places, or be simple
            fractions, and are added exactly.
        amount : bound
            Such as 21, "3+" or (None, 2.5).

        Returns
        -------
        Holding
        """
        given = checked_values(values)
        numbers = list(given.astype(int) if given.dtype == bool else given)
        if not numbers:
            raise InputError("values must have one number for each card, but is empty")
        term = TotalTerm(
            tuple(finite_number(value, "a value") for value in numbers),
            open_bounds(amount, "amount"),
        )
        term.whole_values()  # which refuses values that are too fine
        return Holding._of(term)

    def fits(self, hands: CardsLike, labels: Labels = None) -> NDArray[np.bool_]:
        """Test hands against this condition.

        Parameters
        ----------
        hands : cards of shape (..., size)
            UNKNOWN counts nothing.
        labels : sequence of str, optional
            The deck's own names for its cards, as in `Deck.labels`. An array does not carry them,
            so without these its codes are standard cards, and "A" is the rank.

        Returns
        -------
        ndarray of bool, shape (...)
            True where a hand meets the condition, and has any known `cards`.
        """
        names = labels_of(hands) if labels is None else checked_labels(labels)
        cards = as_cards(hands, names)
        size = cards.shape[-1]
        if size > MOST_CARDS:
            raise InputError(f"a hand may have at most {MOST_CARDS:,} cards, not {size:,}")
        sizes = _known_sizes(cards) if self._has_shapes else (size,)
        return self._test_for(size, sizes, names)(cards)[()]

    @LazyAttribute
    def _has_shapes(self) -> bool:
        """Whether any term has a shape, and so depends on how many cards are known."""
        return any(term.shape is not None for term in _bridge_terms(self._term))

    @LazyAttribute
    def _test_for(self) -> Callable[[int, tuple[int, ...], Labels], HandTest]:
        """A cache of `_hand_test`, since making a test takes many times as long as one hand."""
        term = self._term
        known = set(self._cards) - {UNKNOWN}
        if known:
            held = (CountTerm((card,), (1, MOST_CARDS)) for card in known)
            term = JoinedTerms("and", (term, *held))
        return functools.lru_cache(maxsize=16)(functools.partial(_hand_test, term))

    def _parts(self, word: str) -> tuple[Term, ...]:
        """Return the terms that `word` joins here, or else the whole term as the only one."""
        if word != "and" and self._cards:
            raise InputError(
                f"known cards are dealt beforehand, so they cannot follow ~ or stand beside |: "
                f"write Holding.count({cards_text(self._cards)!r}, {len(self._cards)})"
            )
        term = self._term
        return term.terms if isinstance(term, JoinedTerms) and term.word == word else (term,)

    def __and__(self, other: Holding) -> Holding:
        if not isinstance(other, Holding):
            return NotImplemented
        more_cards = other._cards.translate(None, self._cards)
        cards = _known_cards([*self._cards, *more_cards])
        parts = self._parts("and") + other._parts("and")
        terms = tuple(term for term in parts if not _is_empty(term))
        if not terms:
            return Holding._of(parts[0], cards)
        if len(terms) == 1:
            return Holding._of(terms[0], cards)
        return Holding._of(JoinedTerms("and", terms), cards)

    def __or__(self, other: Holding) -> Holding:
        if not isinstance(other, Holding):
            return NotImplemented
        return Holding._of(JoinedTerms("or", self._parts("or") + other._parts("or")))

    def __invert__(self) -> Holding:
        (term,) = self._parts("not")
        if term is self._term:
            return Holding._of(JoinedTerms("not", (term,)))
        return Holding._of(term)  # two nots cancel

    def __bool__(self) -> NoReturn:
        raise InputTypeError(
            "Python's `or`, `and` and `not` cannot combine Holdings: write a | b, a & b and ~a, "
            "or `is not None` to ask whether there is one"
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Holding) and self._meaning() == other._meaning()

    def _meaning(self) -> tuple[object, ...]:
        return self._cards, self._term.meaning()

    def __hash__(self) -> int:
        return hash(self._meaning())

    def __repr__(self) -> str:
        term = self._term
        cards = cards_text(self._cards)
        if isinstance(term, BridgeTerm):
            return term.text(cards=cards)
        if not cards:
            return term.text()
        return f"Holding({cards!r}) & {JoinedTerms('and', self._parts('and')).text()}"

    def _state(self) -> dict[str, object]:
        return {"cards": self._cards, **self._term.state()}

    def _restore(self, state: dict[str, Any]) -> None:
        self._cards = state["cards"]
        self._term = restore_term(state)


def _known_sizes(hands: Cards) -> tuple[int, ...]:
    """List the numbers of known cards, from the fewest that any hand has to the most."""
    size = hands.shape[-1]
    if hands.ndim == 1:
        return (size - hands.tobytes().count(UNKNOWN),)
    known = tally(hands, np.ones(UNKNOWN, int))
    if known.size == 0:
        return (size,)
    return tuple(range(known.min(), known.max() + 1))


def _hand_test(term: Term, size: int, known_sizes: tuple[int, ...], labels: Labels) -> HandTest:
    """Make a term's test for hands of `size` places, with any of `known_sizes` cards in them."""
    hands = Hands(known_sizes, labels, is_padded=known_sizes != (size,))
    return HandTest(term.condition(hands), size)


def _is_empty(term: Term) -> bool:
    return isinstance(term, BridgeTerm) and term.is_empty()


def _bridge_terms(term: Term) -> list[BridgeTerm]:
    return [part for part, _ in simple_terms(term) if isinstance(part, BridgeTerm)]


def needs_bridge(holding: Holding) -> bool:
    """Say whether a holding speaks of points, shapes, controls or losers."""
    return not all(term.is_empty() for term in _bridge_terms(holding._term))


def seat_holding(
    holding: Holding, seat: int, size: int, deck: Composition, like_bridge: bool
) -> tuple[bytes, SeatHolding | None]:
    """Return a holding's known cards, and its condition unless that plainly allows every hand."""
    if holding._cards and deck.labels is not None:
        raise InputError("its known cards are standard ones, but the deck has names of its own")
    condition = holding._term.condition(Hands((size,), deck.labels, deck=deck.cards))
    plain = plain_part(condition, size) if like_bridge else NO_PLAIN_PART
    if plain.is_all:
        held = SeatHolding(seat, plain.points, plain.shapes)
        return holding._cards, None if held.is_free(size) else held
    held = SeatHolding(seat, plain.points, plain.shapes, condition, holding._term.text(size))
    return holding._cards, None if _is_empty(holding._term) else held
