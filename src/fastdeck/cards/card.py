"""A single card, and a hand of them."""

from __future__ import annotations

import functools
import sys
from collections.abc import Iterable, Sequence, Set
from typing import TYPE_CHECKING, Any, Self, SupportsIndex, TypeAlias, cast, get_args, overload

from fastdeck._support.checks import brief, is_array, is_list, plain_array
from fastdeck._support.pickling import public
from fastdeck.cards.arrays import CardsLike, as_list
from fastdeck.cards.comparing import ChecksText
from fastdeck.cards.display import card_html
from fastdeck.cards.names import PACK, RED_JOKER, UNKNOWN, Labels, Style, name_of
from fastdeck.errors import InputError, InputTypeError

OneHand: TypeAlias = str | Sequence[int]

_MOST_ITEMS, _DEEPEST = 10_000, 16


@public
class Card(ChecksText, int):
    """An int that knows its rank and suit, and prints as a card. Unlike 0, "2c" is true.

    It hashes as its number, so it cannot equal its name, and ``card == "As"`` is refused.

    Parameters
    ----------
    card : str or int
        One card, in any notation or as its code, 4 * rank + suit.
    label : str, optional
        A name of its own, such as "Land". Such a card has no rank or suit, nor has a joker.

    Examples
    --------
    >>> card = Card("Ah")
    >>> card, int(card), card.rank, card.suit, f"{card:long}"
    (Ah, 50, 12, 2, 'ace of hearts')
    """

    _deck_labels: Labels = None  # for a card from a deck with names of its own, all of those
    _label: str | None

    def __new__(cls, card: CardsLike, label: str | None = None) -> Self:
        codes = as_list(card)
        if len(codes) != 1:
            raise InputError(f"{brief(card)} is {len(codes)} cards, not one")
        if label is not None and not isinstance(label, str):
            raise InputTypeError(f"a label must be text, not {brief(label)}")
        if label is None and RED_JOKER < codes[0] < UNKNOWN:
            raise InputError(f"{codes[0]} is not a card: they run from 0 to {RED_JOKER}")
        self = int.__new__(cls, codes[0])
        self._label = card.label if label is None and isinstance(card, Card) else label
        return self

    @property
    def label(self) -> str | None:
        """The card's own name, if it has one."""
        return self._label

    @property
    def rank(self) -> int | None:
        """0 to 12 for two to ace, or None."""
        return self // 4 if self < PACK and self._label is None else None

    @property
    def suit(self) -> int | None:
        """0 to 3 for clubs, diamonds, hearts and spades, or None."""
        return None if self.rank is None else self % 4

    @property
    def rank_name(self) -> str | None:
        """One of 2 .. 10, jack, queen, king and ace, as in the names of picture files."""
        return None if self.rank is None else format(self, "file").partition("_")[0]

    @property
    def suit_name(self) -> str | None:
        """One of clubs, diamonds, hearts and spades."""
        return None if self.rank is None else format(self, "file").partition("_")[2]

    def _check_text(self, text: str) -> None:
        if text == str(self) or text in (self._deck_labels or ()) or known_cards_in(text):
            raise InputTypeError(
                f"a card is a number, and never equals the text {brief(text)}: compare it with "
                'Card("As"), or for a name of its own, write card.label == "Land"'
            )

    __hash__ = int.__hash__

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


@functools.lru_cache(maxsize=32)
def faces(labels: tuple[str, ...] | None, count: int) -> tuple[Card, ...]:
    """The Card for each code below `count`."""
    if labels is None:
        return tuple(Card(code, f"#{code}" if code > RED_JOKER else None) for code in range(count))
    cards = tuple(Card(code, label) for code, label in enumerate(labels))
    for card in cards:
        card._deck_labels = labels
    return cards


@public
class Hand(ChecksText, list[Card]):
    """A list of `Card`, as a `Deck` deals it. A notebook shows it as cards.

    `in`, `count`, `index` and `remove` also take a card by name. Slices, copies and sums of hands
    are hands too.

    Examples
    --------
    >>> hand = Hand([Card("2c"), Card("Ah")])
    >>> "2c" in hand, hand.index("ace of hearts")
    (True, 1)
    """

    if not TYPE_CHECKING:
        __new__ = list.__new__  # which pickles may call, and the first base would hide

    def _check_text(self, text: str) -> None:
        if known_cards_in(text, labels_of(self)):
            raise InputTypeError(
                f"a hand is a list, and never equals the text {brief(text)}: compare the text "
                "with format_cards(hand)"
            )

    def _found(self, card: object) -> object:
        """What to look for: for a name, the card of that name or something equal to no card."""
        if not isinstance(card, str):
            if type(card) is int and (own := getattr(next(iter(self), 0), "_deck_labels", None)):
                _check_number(card, own)
            return card
        for held in self:
            if (held if isinstance(held, str) else getattr(held, "label", None)) == card:
                return held
        labelled, labels = [held for held in self if getattr(held, "label", None)], labels_of(self)
        try:
            codes = as_list(card, labels)
        except InputError:
            if labels or (self and not labelled):
                raise
            return None  # no list of names says that this one is a slip
        if len(codes) != 1:
            raise InputError(f"{brief(card)} is {len(codes)} cards, not one")
        return codes[0] if labels or all(held != codes[0] for held in labelled) else None

    def __contains__(self, card: object) -> bool:
        return list.__contains__(self, self._found(card))

    def count(self, card: int | str, /) -> int:
        """How many copies of `card`, a Card or its name, the hand holds."""
        return list.count(self, cast(Card, self._found(card)))

    def index(
        self, card: int | str, start: SupportsIndex = 0, stop: SupportsIndex = sys.maxsize, /
    ) -> int:
        """The first place from `start` to `stop` that holds `card`, a Card or its name."""
        found = cast(Card, self._found(card))
        try:
            return list.index(self, found, start, stop)
        except ValueError:
            raise InputError(f"{brief(card)} is not in the hand") from None

    def remove(self, card: int | str, /) -> None:
        """Take out the first copy of `card`, a Card or its name."""
        del self[self.index(card)]

    def copy(self) -> Hand:
        """A new hand of the same cards."""
        return Hand(self)

    @overload
    def __getitem__(self, place: SupportsIndex, /) -> Card: ...
    @overload
    def __getitem__(self, place: slice, /) -> Hand: ...
    def __getitem__(self, place: SupportsIndex | slice, /) -> Card | Hand:
        found = super().__getitem__(place)
        return Hand(found) if isinstance(place, slice) else found  # type: ignore[arg-type, return-value]

    def __add__(self, other: list[Any], /) -> Hand:  # type: ignore[override]
        return Hand([*self, *other]) if isinstance(other, list) else NotImplemented

    def __radd__(self, other: list[Any], /) -> Hand:
        return Hand([*other, *self]) if isinstance(other, list) else NotImplemented

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (), vars(self) or None, iter(self)

    def _repr_html_(self) -> str:
        return "".join(Card(card)._repr_html_() for card in self)


def known_cards_in(text: str, labels: Labels = None) -> list[int]:
    """There are none if it is not cards."""
    try:
        return [card for card in as_list(text, labels) if card != UNKNOWN]
    except InputError:
        return []


def items_of(cards: Any, depth: int = 0) -> list[Any]:
    """What nested lists, sets and arrays hold. A uint8 array is surely codes, and stays whole."""
    if isinstance(cards, str):
        return [cards]
    if is_array(cards):
        array = plain_array(cards, "cards")
        if array.dtype == "uint8":
            return [array]
        cards = array.tolist()
    if not (is_list(cards) or isinstance(cards, Set)):
        return [cards]
    if len(cards) > _MOST_ITEMS or depth > _DEEPEST:
        raise InputError(
            f"a list of cards has at most {_MOST_ITEMS:,} items, {_DEEPEST} lists deep"
        )
    items: list[Any] = []
    for part in cards:
        items += [part] if isinstance(part, int) else items_of(part, depth + 1)
    return items


def labels_of(cards: Any) -> Labels:
    """The names of a deck, or of the deck that a hand was drawn from, if it has its own."""
    for _ in range(_DEEPEST):
        if not isinstance(cards, list | tuple):
            break
        cards = next(iter(cards), None)
    return cards._deck_labels if isinstance(cards, Card) else getattr(cards, "labels", None)


def _check_number(number: int, labels: Sequence[str]) -> None:
    if (name := str(number)) in labels and name_of(number, labels) != name:
        raise InputError(
            f"{number} could be a code or the card named {name!r}: write names as text, like "
            f"{name!r}, and codes as a uint8 array"
        )


def own_codes(cards: CardsLike | None, labels: Labels) -> list[int]:
    """As `as_list`, but what could be taken for another of this deck's cards is refused."""
    codes = as_list(cards, labels)
    for item in [cards] if isinstance(cards, int) else items_of(cards):
        if type(item) is int and labels is not None:
            _check_number(item, labels)
        elif isinstance(item, Card) and item != UNKNOWN:
            name = labels[item] if labels and item < len(labels) else None
            if name != item._label and {name, item._label} != {None, f"#{int(item)}"}:
                raise InputError(f"{item} is from another kind of deck")
    return codes


def has_labels(groups: Iterable[object], depth: int = 17) -> bool:
    for cards in groups:
        if isinstance(cards, list | tuple):
            if depth and has_labels(cards, depth - 1):
                return True
        elif getattr(cards, "label", None) or getattr(cards, "labels", None):
            return True
    return False


def refuse_labelled(*groups: object) -> None:
    """A deck with names of its own, or cards drawn from one, would be read as 2c, 2d, ..."""
    if has_labels(groups):
        raise InputError("poker cannot score cards that have names of their own")
