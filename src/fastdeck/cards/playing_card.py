"""A single card."""

from __future__ import annotations

import functools
from typing import Self, cast, get_args

from fastdeck._support.checks import brief
from fastdeck._support.pickling import public
from fastdeck.cards.arrays import CardsLike, as_list
from fastdeck.cards.display import card_html
from fastdeck.cards.equality import EqualsItsName
from fastdeck.cards.named_numbers import Rank, Suit
from fastdeck.cards.names import PACK, RED_JOKER, UNKNOWN, Style, name_of
from fastdeck.cards.notation import codes_called
from fastdeck.cards.own_labels import learn_cards
from fastdeck.errors import InputError, InputTypeError

_RANKS = tuple(Rank)
_SUITS = tuple(Suit)
_STYLES = get_args(Style)
_SHORT_NAMES = tuple(map(name_of, range(UNKNOWN + 1)))
_INTEGER_SPECS = tuple("bdnoxX")  # how a format spec for integers ends


@public
class Card(EqualsItsName, int):
    """One playing card: an int that knows its rank and suit, and prints as a card.

    Its number is its code, 4 * rank + suit, from 0 for the two of clubs to 51 for the ace of
    spades. Unlike the number 0, the two of clubs counts as true.

    A card equals any text that names it. It hashes as its number, so to look it up in a dict or a
    set, the keys must be cards too, and not text.

    Parameters
    ----------
    card : str or int
        One card, in any notation or as its code: "Ah", "ace of hearts" or 50. Or just its rank, as
        text or a `Rank`, with the suit after it.
    label : str, optional
        After a rank, the suit, as in ``Card("A", "hearts")``. After a whole card, a name of its
        own, as in ``Card(0, "Land")``. Such a card has no rank or suit, nor has a joker.

    Examples
    --------
    >>> card = Card("Ah")
    >>> card, int(card), card.rank, card.suit, f"{card:long}"
    (Ah, 50, <Rank.ACE: 12>, <Suit.HEARTS: 2>, 'ace of hearts')
    >>> card == "A♥", card == Card("A", "hearts")
    (True, True)
    """

    _deck_labels: tuple[str, ...] | None = None  # all the names of its deck, if that has its own
    _label: str | None
    _rank: Rank | None
    _suit: Suit | None

    def __new__(cls, card: CardsLike, label: str | Suit | None = None) -> Self:
        """Make a card from its name, its code, or its rank and suit."""
        if label is not None and _is_rank(card):
            return cls._of(4 * Rank(cast(int, card)) + Suit(cast(int, label)), None)
        if label is not None and not isinstance(label, str):
            raise InputTypeError(
                f"a label must be text, not {brief(label)}; for a rank and a suit, write "
                'Card("T", "h") or Card(Rank.TEN, Suit.HEARTS)'
            )
        # A plain int is exempt, since that is how pickles hold a card with a name of its own.
        if label is not None and type(card) is not int and _is_suit(label):
            raise InputError(
                f"{brief(card)} is a whole card, so {label!r} cannot be its suit: for a rank and a "
                'suit, write Card("T", "h") or Card(Rank(8), "h")'
            )
        codes = as_list(card)
        if len(codes) != 1:
            raise InputError(f"{brief(card)} is {len(codes)} cards, not one")
        if label is None and RED_JOKER < codes[0] < UNKNOWN:
            raise InputError(f"{codes[0]} is not a card: they run from 0 to {RED_JOKER}")
        if label is None and isinstance(card, Card):
            label = card.label
        return cls._of(codes[0], label)

    @classmethod
    def _of(cls, code: int, label: str | None) -> Self:
        card = int.__new__(cls, code)
        is_standard = code < PACK and label is None
        card._label = label
        card._rank = _RANKS[code // 4] if is_standard else None
        card._suit = _SUITS[code % 4] if is_standard else None
        return card

    @property
    def label(self) -> str | None:
        """The card's own name, such as "Land", or None if it has none."""
        return self._label

    @property
    def rank(self) -> Rank | None:
        """The card's `Rank`, or None if it has none."""
        return self._rank

    @property
    def suit(self) -> Suit | None:
        """The card's `Suit`, or None if it has none."""
        return self._suit

    @property
    def rank_name(self) -> str | None:
        """The rank as picture files name it: 2 .. 10, jack, queen, king or ace. Or else None."""
        return None if self.rank is None else format(self, "file").partition("_")[0]

    @property
    def suit_name(self) -> str | None:
        """The suit as a word: clubs, diamonds, hearts or spades. Or else None."""
        return None if self.rank is None else format(self, "file").partition("_")[2]

    def _is_named(self, text: str) -> bool:
        if self._label is not None and self._deck_labels is None:
            return bool(codes_called(text, (self._label,)))
        return self in codes_called(text, self._deck_labels)

    __hash__ = int.__hash__

    def __bool__(self) -> bool:
        """Return True for every card, even the two of clubs, whose code is 0."""
        return True

    def __repr__(self) -> str:
        """Return the card's short name, such as "Ah", or its own name if it has one."""
        return self._label or _SHORT_NAMES[self]

    __str__ = __repr__

    def __format__(self, spec: str) -> str:
        """Write the card by a style of `format_cards`, a spec for integers, or one for text."""
        if spec in _STYLES:
            return self._label or name_of(int(self), None, cast(Style, spec))
        return format(int(self) if spec.endswith(_INTEGER_SPECS) else str(self), spec)

    def __reduce__(self) -> tuple[object, ...]:
        arguments = int(self), self._label
        if self._deck_labels is None:
            return type(self), arguments
        return type(self), arguments, {"_deck_labels": self._deck_labels}

    def __copy__(self) -> Self:
        """Return the card itself, as it never changes."""
        return self

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        """Return the card itself, as it never changes."""
        return self

    def _repr_html_(self) -> str:
        return card_html(int(self), self._label)


def _is_rank(card: object) -> bool:
    """Say whether `card` is a rank alone. A plain number is a card's code."""
    return isinstance(card, Rank) or (isinstance(card, str) and not codes_called(card, None))


def _is_suit(label: object) -> bool:
    return label in _SUITS


def _make_faces(labels: tuple[str, ...] | None) -> tuple[Card, ...]:
    cards = []
    for code in range(UNKNOWN):
        is_standard = labels is None and code <= RED_JOKER
        card = Card._of(code, None if is_standard else name_of(code, labels))
        card._deck_labels = labels
        cards.append(card)
    return (*cards, Card._of(UNKNOWN, None))


_STANDARD_FACES = _make_faces(None)
_own_faces = functools.lru_cache(maxsize=32)(_make_faces)


def faces(labels: tuple[str, ...] | None) -> tuple[Card, ...]:
    """Return the Card for each code. Those that have no name get one such as "#60"."""
    return _STANDARD_FACES if labels is None else _own_faces(labels)


learn_cards(Card, _STANDARD_FACES[: RED_JOKER + 1])
