"""A hand: a list of cards."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Sequence
from copy import deepcopy
from typing import Any, NoReturn, Self, SupportsIndex, TypeAlias, overload

import numpy as np

from fastdeck._support.checks import brief, is_array
from fastdeck._support.pickling import public
from fastdeck.cards.arrays import Cards, CardsLike, as_list
from fastdeck.cards.card_sets import one_sought
from fastdeck.cards.equality import EqualsItsName
from fastdeck.cards.labels import is_from_deck
from fastdeck.cards.names import Labels, name_of
from fastdeck.cards.notation import cards_named, codes_called
from fastdeck.cards.own_labels import has_labels, labels_of
from fastdeck.cards.playing_card import Card, faces
from fastdeck.cards.reader import plain_cards
from fastdeck.errors import InputError, InputTypeError

OneHand: TypeAlias = str | Sequence[int]


def _as_card_objects(cards: Any, labels: Labels = None) -> list[Card]:
    """Read cards in any form. Those that are `Card` already keep their own names."""
    if isinstance(cards, Card):
        return [cards]
    if labels is None:
        codes = plain_cards(cards)
        if codes is not None:
            return list(map(faces(None).__getitem__, codes))
    is_whole = isinstance(cards, str | bytes) or (is_array(cards) and not labels_of(cards))
    if is_whole or not isinstance(cards, Iterable):
        own_faces = faces(None if labels is None else tuple(labels))
        return [own_faces[code] for code in as_list(cards, labels)]
    if isinstance(cards, set | frozenset):
        return sorted(_as_card_objects(list(cards), labels))
    hand: list[Card] = []
    for item in cards:
        if isinstance(item, Card):
            hand.append(item)
        else:
            hand += _as_card_objects(item, labels)
    return hand


@public
class Hand(EqualsItsName, list[Card]):
    """A list of `Card`, as a `Deck` deals it. A notebook shows it as cards.

    A hand equals any text that names its cards in their order. `in`, `count`, `index` and `remove`
    also take a card by name. Slices, copies and sums of hands are hands too.

    Hands have no ``<`` or ``>``, since which is better depends on the game. To compare poker
    hands, compare their scores from `evaluate`.

    Parameters
    ----------
    cards : cards, optional
        The hand's cards, in any form: text such as "2c Ah", `Card` objects or codes. By default
        the hand is empty.

    Examples
    --------
    >>> hand = Hand("2c Ah")
    >>> hand, hand[1].rank
    ([2c, Ah], <Rank.ACE: 12>)
    >>> "2c" in hand, hand.index("ace of hearts"), hand == "2♣ A♥"
    (True, 1, True)
    """

    def __init__(self, cards: CardsLike | Iterable[Card] = ()) -> None:
        super().__init__(_as_card_objects(cards))

    def _own_names(self) -> tuple[str, ...] | None:
        """Return the names of its deck, or else those of its cards, if they have their own."""
        names = labels_of(self) or [str(card) for card in self if getattr(card, "label", None)]
        return tuple(dict.fromkeys(names)) or None

    def _is_named(self, text: str) -> bool:
        if not has_labels(self):
            named = plain_cards(text)
            if named is not None:
                return list(self) == list(named)
        labels = self._own_names()
        codes = cards_named(text, labels)
        if codes is None:
            return False
        return list(self) == [code if labels is None else name_of(code, labels) for code in codes]

    def _refuse_order(self, other: object) -> NoReturn:
        """Refuse to compare hands, since which is better depends on the game."""
        raise InputTypeError(
            "hands have no order of their own: compare evaluate(a) with evaluate(b), or write "
            "max(hands, key=evaluate). To order them card by card, use list(hand)"
        )

    __lt__ = _refuse_order
    __le__ = _refuse_order
    __gt__ = _refuse_order
    __ge__ = _refuse_order
    __hash__ = None

    def _sought(self, card: object) -> Any:
        """Return what each card is compared with. A code is quicker than a name for that."""
        if type(card) is Card:
            if card.label is None and not has_labels(self):
                return card
            # Another kind of deck has other cards under the same codes.
            return card if is_from_deck(card, labels_of(self)) else str(card)
        if type(card) is str and not has_labels(self):
            codes = codes_called(card, None)
            if len(codes) == 1:
                return codes[0]
        return one_sought(card, labels_of(self), self)

    def __contains__(self, card: object) -> bool:
        """Say whether the hand holds `card`, a Card or its name."""
        return super().__contains__(self._sought(card))

    def count(self, card: int | str, /) -> int:
        """Count the copies of `card`, a Card or its name, that the hand holds."""
        return super().count(self._sought(card))

    def index(
        self, card: int | str, start: SupportsIndex = 0, stop: SupportsIndex = sys.maxsize, /
    ) -> int:
        """Return the first place from `start` to `stop` that holds `card`, a Card or its name."""
        sought = self._sought(card)
        try:
            return super().index(sought, start, stop)
        except ValueError:
            raise InputError(f"{brief(card)} is not in the hand") from None

    def remove(self, card: int | str, /) -> None:
        """Take out the first copy of `card`, a Card or its name."""
        del self[self.index(card)]

    def extend(self, cards: Iterable[Card] | str, /) -> None:
        """Add `cards` at the end. They may be text, or an array."""
        if not isinstance(cards, list):
            cards = _as_card_objects(cards, labels_of(self))
        super().extend(cards)

    def __iadd__(self, cards: Iterable[Card] | str, /) -> Self:  # type: ignore[override, misc]
        """Add `cards` at the end, as `extend` does."""
        self.extend(cards)
        return self

    def copy(self) -> Hand:
        """Return a new hand of the same cards."""
        return hand_of(self)

    @overload
    def __getitem__(self, place: SupportsIndex, /) -> Card: ...
    @overload
    def __getitem__(self, place: slice, /) -> Hand: ...
    def __getitem__(self, place: SupportsIndex | slice, /) -> Card | Hand:
        """Return the card at a place, or the hand at a slice."""
        if isinstance(place, slice):
            return hand_of(super().__getitem__(place))
        return super().__getitem__(place)

    def __add__(self, other: list[Any] | Cards, /) -> Hand:  # type: ignore[override]
        """Return a new hand of these cards and then those of a list or an array."""
        if isinstance(other, np.ndarray):  # which would add the codes up
            other = _as_card_objects(other, labels_of(self))
        return hand_of([*self, *other]) if isinstance(other, list) else NotImplemented

    def __radd__(self, other: list[Any], /) -> Hand:
        """Return a new hand of the cards of a list and then these."""
        return hand_of([*other, *self]) if isinstance(other, list) else NotImplemented

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        """Return a copy, with deep copies of any attributes that you have set."""
        twin = type(self).__new__(type(self))
        memo[id(self)] = twin
        are_cards = set(map(type, self)) <= {Card}  # which never change, and so need no copies
        list.extend(twin, self if are_cards else deepcopy(list(self), memo))
        attributes = vars(self)
        if attributes:
            vars(twin).update(deepcopy(attributes, memo))
        return twin

    def __copy__(self) -> Self:
        """Return a copy, which keeps the class and any attributes that you have set."""
        twin = type(self).__new__(type(self))
        list.extend(twin, self)
        vars(twin).update(vars(self))
        return twin

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (), vars(self) or None, iter(self)

    def _repr_html_(self) -> str:
        return "".join(Card(card)._repr_html_() for card in self)


def hand_of(cards: Iterable[Card]) -> Hand:
    """Return a Hand of these very items, which need no reading."""
    hand = Hand.__new__(Hand)
    list.extend(hand, cards)
    return hand
