"""Weighted ranges of hands."""

from __future__ import annotations

import contextlib
import functools
import math
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastdeck._support.checks import brief, positive_number
from fastdeck._support.lazy import LazyAttribute
from fastdeck._support.pickling import Pickled
from fastdeck.cards.arrays import Cards, CardsLike, as_cards, as_list, check_rows
from fastdeck.cards.composition import STANDARD
from fastdeck.cards.display import cards_text
from fastdeck.cards.hand import Hand, hand_of
from fastdeck.cards.labels import refuse_labelled, standard_cards
from fastdeck.cards.names import PACK
from fastdeck.cards.playing_card import faces
from fastdeck.cards.rows import Fill, for_each_hand
from fastdeck.errors import InputError, InputTypeError
from fastdeck.ranges.combos import (
    WHOLE,
    all_combos,
    as_set,
    combo_number,
    combo_numbers,
    table_of_pairs,
)
from fastdeck.ranges.four_card_notation import weigh_four_card_hands
from fastdeck.ranges.grid import grid_html, mean_by_cell
from fastdeck.ranges.look_up import look_up_four, look_up_two
from fastdeck.ranges.terms import NUMBER, Term, Terms, joined_terms, read_terms
from fastdeck.ranges.text import EMPTY, range_text
from fastdeck.ranges.two_card_notation import weigh_two_card_hands
from fastdeck.ranges.weights import Millionths, in_millionths, two_card_weights
from fastdeck.rules import RULES, game_name


class _Notation(NamedTuple):
    """How the ranges of one size of hand are read."""

    weigh: Callable[[Iterator[Term]], Millionths]
    longest_text: int  # which has room to list every hand


_NOTATIONS = {
    2: _Notation(weigh_two_card_hands, 100_000),
    4: _Notation(weigh_four_card_hands, 5_000_000),
}
HAND_SIZES = tuple(_NOTATIONS)
GAME_OF_SIZE = {2: "holdem", 4: "omaha"}


class PackedRange(NamedTuple):
    """A range's hands and weights as bytes, which are quick to compare and to hash."""

    combos: bytes
    millionths: bytes  # a uint32 for each hand


class DealtGame(Protocol):
    """What a range needs of a `Game`."""

    @property
    def hand_size(self) -> int:
        """How many cards a seat gets."""


def _sizes_for(game: str | DealtGame | None) -> tuple[int, ...]:
    """Return the sizes of hand that a range for this game may have."""
    if game is None:
        return HAND_SIZES
    size = getattr(game, "hand_size", None)
    if not size:
        size = RULES[game_name(game)].hand_size
    if size not in HAND_SIZES:
        raise InputError(f"ranges are of two-card or four-card hands, and {game} deals {size}")
    return (size,)


def _read_text(text: str, sizes: tuple[int, ...]) -> tuple[Millionths, int]:
    """Weigh every hand by the first notation that can read the text, and return its size too."""
    errors = []
    for size in sizes:
        weigh, longest = _NOTATIONS[size]
        try:
            if len(text) > longest:
                raise InputError(f"a range may have at most {longest:,} characters")
            return weigh(read_terms("" if text == EMPTY else text)), size
        except InputError as error:
            errors.append(error)
    looks_like_four_cards = re.search(r"[$*]|x\w?x", text)
    raise errors[-1] if looks_like_four_cards else errors[0]


def _difference(weights: Millionths, taken: Millionths) -> Millionths:
    """Subtract weights, and stop at 0."""
    return weights - np.minimum(weights, taken)


def _is_batch(hands: CardsLike) -> bool:
    try:
        return as_cards(hands).ndim > 1
    except InputError:  # rows of different lengths
        return True


class Range(Pickled):
    """Hands of two cards, or of four, with weights. A range never changes.

    `len` counts the hands, and iteration gives each. ``in`` takes a hand, or text such as "AKs",
    all of whose hands must be there. ``a | b`` keeps the larger weight of each hand, ``a & b`` the
    smaller, and ``a - b`` the difference. `str` gives text that reads back to an equal range.

    Parameters
    ----------
    text : str, list or dict
        Terms such as AhKh, AKs, QQ+, A5s-A2s, top15% or random, separated by commas or spaces;
        for four cards, such as AAxx, AsKs** or JT98$ds. Each may have a weight from 0 to 1, as in
        AA:0.5, which is kept to six decimals. Where terms overlap, the last one's weight holds.
        Or give a list of terms, or a dict from terms to their weights.
    game : str or Game, optional
        Decides the size of a hand. By default it is two, unless the text only reads as four.

    Raises
    ------
    ValueError
        If a term cannot be read, or no hand has any weight. A term with two readings, such as
        AA:0,55, AA@0.5 or AxKx, is refused too.

    Examples
    --------
    >>> hands = Range("QQ+, AKs, A5s-A2s:0.5")
    >>> len(hands), float(hands.weights.sum()), "AhKh" in hands
    (38, 30.0, True)
    >>> hands - Range("KK+")
    Range('QQ,AKs,A5s-A2s:0.5')
    """

    _millionths: Millionths  # for every hand of its size; see combos.py
    _size: int
    _scaled_up = False  # its weights are then right only in proportion to each other
    _stored_text: str | None = None

    def __init__(self, text: Terms, game: str | DealtGame | None = None) -> None:
        text = joined_terms(text)
        if isinstance(game, str):
            check_top(text, len(RULES[game_name(game)].deck.cards))
        self._millionths, self._size = _read_text(text, _sizes_for(game))
        if text != EMPTY and not self._millionths.any():
            raise InputError(
                f"the range {brief(text)} holds no hands with a weight of a millionth or more"
            )
        if self._reads_back():
            vars(self)["_text"] = text

    def _reads_back(self) -> bool:
        """Say whether its own text will do for `str`. Without a game, "random" means two cards."""
        return self._size == 2 or bool((self._millionths != self._millionths[0]).any())

    @classmethod
    def _of(cls, millionths: Millionths, size: int, scaled_up: bool = False) -> Self:
        """Make a range from the weight of every hand of its size."""
        hands = cls.__new__(cls)
        hands._millionths = millionths
        hands._size = size
        hands._scaled_up = scaled_up
        return hands

    @classmethod
    def from_combos(
        cls, combos: CardsLike, weights: ArrayLike | None = None, rescale: bool = True
    ) -> Self:
        """Make a range of the given hands.

        Parameters
        ----------
        combos : cards of shape (k, 2) or (k, 4)
            Different hands, in any order.
        weights : array of shape (k,), optional
            On any scale. Unless they are at most 1 and have at most six decimals, they are divided
            by the largest and rounded to six. A hand whose weight is then 0 is left out.
        rescale : bool
            With False, the weights must be from 0 to 1, and are only rounded. Give that to combine
            ranges: ``|``, ``&`` and ``-`` refuse one whose weights were scaled up.

        Returns
        -------
        Range
        """
        refuse_labelled(combos)
        if isinstance(combos, str):  # "AhKh, QsQd" could be one hand or two
            raise InputTypeError('combos must be a list, like ["AhKh", "QsQd"]; Range reads text')
        hands = np.atleast_2d(as_cards(combos))
        if hands.ndim != 2 or hands.shape[1] not in HAND_SIZES:
            raise InputError(f"combos must have shape (k, 2) or (k, 4), not {hands.shape}")
        count, size = hands.shape
        if (hands >= PACK).any() or not np.diff(np.sort(hands)).all():
            check_rows(hands, STANDARD.cards, None, 0, (count,))
        numbers = combo_numbers(hands)
        repeated = np.flatnonzero(np.bincount(numbers)[numbers] > 1)
        if len(repeated):
            first, second = np.flatnonzero(numbers == numbers[repeated[0]])[:2]
            raise InputError(f"rows {first} and {second} are both {cards_text(hands[first])}")
        millionths = np.zeros(math.comb(PACK, size), np.uint32)
        if weights is None:
            millionths[numbers] = WHOLE
            return cls._of(millionths, size)
        given, scaled_up = in_millionths(weights, count, rescale)
        millionths[numbers] = given
        return cls._of(millionths, size, scaled_up)

    @classmethod
    def from_weights(cls, weights: ArrayLike, rescale: bool = True) -> Self:
        """Make a range from a weight for each of the 1,326 two-card hands.

        Parameters
        ----------
        weights : array of shape (1326,) or (13, 13)
            In the order of ``Range("random").combos``. Or as `grid` gives them, with a weight for
            each kind of hand, where NaN means 0. A pandas frame whose rows or columns are named
            by rank may have them in any order.
        rescale : bool
            As for `from_combos`.

        Returns
        -------
        Range
        """
        millionths, scaled_up = two_card_weights(weights, rescale)
        return cls._of(millionths, 2, scaled_up)

    @classmethod
    def top(cls, percent: float) -> Self:
        """Return the best hold'em hands, by their equity against three random hands.

        Parameters
        ----------
        percent : float
            Their share of all the hands, as near as whole kinds of hand, such as AKs, allow.

        Returns
        -------
        Range

        Examples
        --------
        >>> Range.top(2) == Range("JJ+")
        True
        """
        return cls(f"top{positive_number(percent, 'percent'):.10g}%", "holdem")

    @LazyAttribute
    def _text(self) -> str:
        """The text of a range that did not keep the text it was made from."""
        with contextlib.suppress(InputError):  # a pickle may hold text that has two readings
            stored = self._stored_text
            if stored and self._reads_back() and Range(stored, GAME_OF_SIZE[self._size]):
                return stored
        return range_text(self._millionths, self._size)

    @LazyAttribute
    def _numbers(self) -> NDArray[np.intp]:
        """The numbers of the hands that have any weight, rising."""
        return np.flatnonzero(self._millionths)

    @LazyAttribute
    def _packed(self) -> PackedRange:
        return PackedRange(self.combos.tobytes(), self._millionths[self._numbers].tobytes())

    @property
    def combos(self) -> Cards:
        """The hands, a row each: highest card first, in rising order."""
        return all_combos(self._size).cards.take(self._numbers, 0)

    @property
    def weights(self) -> NDArray[np.float64]:
        """The weight of each of `combos`, above 0 and at most 1."""
        return self._millionths[self._numbers].astype(np.float64) / WHOLE

    def without(self, cards: CardsLike) -> Self:
        """Return the range, less each hand that holds any of `cards`, such as a board."""
        refuse_labelled(cards)
        removed = as_set(bytes(as_list(cards)))
        is_free = (all_combos(self._size).sets & removed) == 0
        millionths = self._millionths * is_free  # a product is quicker than np.where
        return self._of(millionths, self._size, self._scaled_up)

    @LazyAttribute
    def _look_up(self) -> Fill:
        """The compiled function that writes whether each hand is in the range."""
        if self._size == 2:
            return functools.partial(look_up_two, table_of_pairs(self._millionths > 0, False))
        return functools.partial(look_up_four, self._millionths)

    def fits(self, hands: CardsLike) -> NDArray[np.bool_]:
        """Say of each hand whether it is in the range, as ``in`` does for one.

        Parameters
        ----------
        hands : cards of shape (..., 2), or (..., 4) for a range of four-card hands
            In any order. A hand with a repeated or UNKNOWN card is in no range.

        Returns
        -------
        ndarray of bool, shape (...)
            True where a hand has any weight.

        Examples
        --------
        >>> Range("22+,AK").fits(["7c7d", "AhQh"]).tolist()
        [True, False]
        """
        cards = standard_cards(hands)
        if cards.shape[-1] != self._size:
            raise InputError(f"this range's hands have {self._size} cards, not {cards.shape[-1]:,}")
        return for_each_hand(cards, np.bool_, self._look_up)[()]

    def grid(self) -> NDArray[np.float64]:
        """Return the mean weight of each kind of two-card hand, such as AKs.

        Returns
        -------
        ndarray of shape (13, 13)
            Aces first, suited hands above the diagonal, and NaN where the range has none.
        """
        if self._size != 2:
            raise InputError("only a range of two-card hands has a grid")
        combos = all_combos(2).cards
        means = mean_by_cell(combos, self._millionths / WHOLE, np.ones(len(combos)))
        return np.where(means > 0, means, math.nan)

    def within(self, deck: bytes) -> list[tuple[int, ...]]:
        """List the hands that some cards can deal.

        Parameters
        ----------
        deck : bytes
            The codes of the cards that are left.

        Returns
        -------
        list of tuples of int
            Each hand's cards, and then its weight in millionths.
        """
        held = set(deck)
        weights = self._millionths[self._numbers].tolist()
        hands = zip(self.combos.tolist(), weights, strict=True)
        return [(*combo, weight) for combo, weight in hands if held.issuperset(combo)]

    def _combined(
        self, other: Range, combine: Callable[[Millionths, Millionths], Millionths]
    ) -> Self:
        """Combine the weights of two ranges, hand by hand."""
        if other._size != self._size:
            raise InputError("a range of two-card hands cannot be combined with one of four")
        if self._scaled_up or other._scaled_up:
            raise InputError(
                "a range whose weights were scaled up, to make the largest 1, cannot be combined: "
                "make it with rescale=False to keep its weights, or from weights / weights.max()"
            )
        return self._of(combine(self._millionths, other._millionths), self._size)

    def __or__(self, other: Range) -> Self:
        if not isinstance(other, Range):
            return NotImplemented
        return self._combined(other, np.maximum)

    def __and__(self, other: Range) -> Self:
        if not isinstance(other, Range):
            return NotImplemented
        return self._combined(other, np.minimum)

    def __sub__(self, other: Range) -> Self:
        if not isinstance(other, Range):
            return NotImplemented
        return self._combined(other, _difference)

    def __len__(self) -> int:
        return len(self._numbers)

    def __iter__(self) -> Iterator[Hand]:
        cards = faces(None)
        return (hand_of(map(cards.__getitem__, combo)) for combo in self.combos.tolist())

    def _has_all(self, terms: str) -> bool:
        wanted = Range(terms, GAME_OF_SIZE[self._size])
        return bool(self._millionths[wanted._numbers].all())

    def __contains__(self, hand: CardsLike) -> bool:
        try:
            cards = as_list(hand)
        except InputError:
            if not isinstance(hand, str):
                raise
            return self._has_all(hand)
        if len(cards) > self._size and isinstance(hand, str):
            with contextlib.suppress(InputError):  # "AhKh,QsQd" is a range, and "Ah Kh Qs" is not
                return self._has_all(hand)
        if len(cards) > self._size and _is_batch(hand):
            raise InputError("in takes one hand: for several, use the range's fits(hands)")
        is_a_hand = len(cards) == len(set(cards)) == self._size and max(cards) < PACK
        return is_a_hand and bool(self._millionths[combo_number(cards)])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Range) and self._packed == other._packed

    def __hash__(self) -> int:
        return hash(self._packed)

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"Range({self._text!r})"

    def _repr_html_(self) -> str | None:
        return grid_html(self.grid(), f"{len(self):,} hands") if self._size == 2 else None

    def _state(self) -> dict[str, object]:
        weights = self._millionths[self._numbers].tolist()
        by_hand = dict(zip(map(tuple, self.combos.tolist()), weights, strict=True))
        return {
            "text": vars(self).get("_text", self._stored_text),
            "millionths": by_hand,
            "size": self._size,
            "scaled_up": self._scaled_up,
        }

    def _restore(self, state: dict[str, Any]) -> None:
        self._size = state.get("size", 2)
        by_hand = state["millionths"]
        self._millionths = np.zeros(math.comb(PACK, self._size), np.uint32)
        hands = np.array(list(by_hand), np.uint8).reshape(-1, self._size)
        self._millionths[combo_numbers(hands)] = list(by_hand.values())
        self._stored_text = state["text"]
        self._scaled_up = state.get("scaled_up", False)


def check_top(hands: object, pack: int) -> None:
    """Refuse a term such as top10% for a deck of `pack` cards that is not hold'em's."""
    if pack == PACK or not isinstance(hands, str | Range):
        return
    text = hands if isinstance(hands, str) else vars(hands).get("_text", hands._stored_text)
    term = re.search(rf"(?i)top\s?{NUMBER}%", text or "")
    if term:
        raise InputError(
            f"{term[0]} goes by hold'em's order of hands, and this deck has {pack} cards: list "
            'the hands that you mean, as in "TT+,AQs+"'
        )


def hand_size_of(hands: Range) -> int:
    """Return how many cards each hand of a range has."""
    return hands._size


def millionths_of(hands: Range) -> NDArray[np.uint32]:
    """Return a range's weight for every hand of its size. The array must not be changed."""
    return hands._millionths


def packed(hands: Range) -> PackedRange:
    """Return a range's `combos` and their weights, as the sampler takes them."""
    return hands._packed
