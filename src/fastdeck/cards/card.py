"""A single card."""

from typing import Any, Self, cast, get_args

from fastdeck._support.checks import brief
from fastdeck.cards.arrays import CardsLike, as_list
from fastdeck.cards.display import card_html
from fastdeck.cards.names import PACK, RED_JOKER, UNKNOWN, Style, name_of
from fastdeck.errors import InputError, InputTypeError


class Card(int):
    """An int that knows its rank and suit, and prints as a card.

    >>> card = Card("Ah")
    >>> card, int(card), card.rank, card.suit, f"{card:long}"
    (Ah, 50, 12, 2, 'ace of hearts')

    `rank` is 0..12 for 2..A and `suit` is 0..3 for clubs, diamonds, hearts, spades. A joker has
    neither, nor has a card with a `label` of its own: theirs are None.
    """

    _label: str | None

    def __new__(cls, card: CardsLike, label: str | None = None) -> Self:
        codes = as_list(card)
        if len(codes) != 1:
            raise InputError(f"{brief(card)} is {len(codes)} cards, not one")
        if label is not None and not isinstance(label, str):
            raise InputTypeError(f"a label must be text, not {brief(label)}")
        if label is None and RED_JOKER < codes[0] < UNKNOWN:
            raise InputError(f"{codes[0]} is not a card: they run from 0 to {RED_JOKER}")
        self = super().__new__(cls, codes[0])
        self._label = card.label if label is None and isinstance(card, Card) else label
        return self

    @property
    def label(self) -> str | None:
        return self._label

    @property
    def rank(self) -> int | None:
        return self // 4 if self < PACK and self._label is None else None

    @property
    def suit(self) -> int | None:
        return None if self.rank is None else self % 4

    @property
    def rank_name(self) -> str | None:
        """One of 2 .. 10, jack, queen, king and ace, as in the names of picture files."""
        return None if self.rank is None else format(self, "file").partition("_")[0]

    @property
    def suit_name(self) -> str | None:
        """One of clubs, diamonds, hearts and spades."""
        return None if self.rank is None else format(self, "file").partition("_")[2]

    def __bool__(self) -> bool:
        return True

    def __repr__(self) -> str:
        return format(self, "short")

    __str__ = __repr__

    def __format__(self, spec: str) -> str:
        """A style of `format_cards`, a spec for integers such as "d", or one for text."""
        if spec in get_args(Style):
            return self._label or name_of(int(self), None, cast(Style, spec))
        return format(int(self) if spec.endswith(tuple("bdnoxX")) else str(self), spec)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (int(self), self._label)

    def _repr_html_(self) -> str:
        return card_html(int(self), self._label)


class Hand(list[Card]):
    """A list of cards that a notebook shows as cards."""

    def _repr_html_(self) -> str:
        return "".join(Card(card)._repr_html_() for card in self)
