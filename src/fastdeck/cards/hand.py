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
    if labels is None and (codes := plain_cards(cards)) is not None:
        return list(map(faces(None).__getitem__, codes))
    is_whole = isinstance(cards, str | bytes) or (is_array(cards) and not labels_of(cards))
    if is_whole or not isinstance(cards, Iterable):
        own_faces = faces(None if labels is None else tuple(labels))
        return [own_faces[code] for code in as_list(cards, labels)]
    if isinstance(cards, set | frozenset):
        return sorted(_as_card_objects(list(cards), labels))
    found: list[Card] = []
    for item in cards:
        found += [item] if isinstance(item, Card) else _as_card_objects(item, labels)
    return found


@public
class Hand(EqualsItsName, list[Card]):
    """A list of `Card`, as a `Deck` deals it. A notebook shows it as cards.

    It equals any text that names its cards in their order. `in`, `count`, `index` and `remove`
    also take a card by name. Slices, copies and sums of hands are hands too. Hands have no ``<``
    or ``>``, since which is better depends on the game.

    Parameters
    ----------
    cards : cards, optional
        The hand's cards, in any form.

    Examples
    --------
    >>> hand = Hand("2c Ah")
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
        if not has_labels(self) and (named := plain_cards(text)) is not None:
            return list(self) == list(named)
        labels = self._own_names()
        codes = cards_named(text, labels)
        if codes is None:
            return False
        return list(self) == [code if labels is None else name_of(code, labels) for code in codes]

    def _refuse_order(self, other: object) -> NoReturn:
        raise InputTypeError(
            "hands have no order of their own: compare evaluate(a) with evaluate(b), or write "
            "max(hands, key=evaluate). To order them card by card, use list(hand)"
        )

    __lt__ = __le__ = __gt__ = __ge__ = _refuse_order
    __hash__ = None

    def _sought(self, card: object) -> Any:
        """Return what each card is compared with. A code is quicker than a name for that."""
        if type(card) is Card:
            return card
        if (
            type(card) is str
            and not has_labels(self)
            and len(codes := codes_called(card, None)) == 1
        ):
            return codes[0]
        return one_sought(card, labels_of(self), self)

    def __contains__(self, card: object) -> bool:
        return super().__contains__(self._sought(card))

    def count(self, card: int | str, /) -> int:
        """How many copies of `card`, a Card or its name, the hand holds."""
        return super().count(self._sought(card))

    def index(
        self, card: int | str, start: SupportsIndex = 0, stop: SupportsIndex = sys.maxsize, /
    ) -> int:
        """The first place from `start` to `stop` that holds `card`, a Card or its name."""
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
        self.extend(cards)
        return self

    def copy(self) -> Hand:
        """A new hand of the same cards."""
        return hand_of(self)

    @overload
    def __getitem__(self, place: SupportsIndex, /) -> Card: ...
    @overload
    def __getitem__(self, place: slice, /) -> Hand: ...
    def __getitem__(self, place: SupportsIndex | slice, /) -> Card | Hand:
        if isinstance(place, slice):
            return hand_of(super().__getitem__(place))
        return super().__getitem__(place)

    def __add__(self, other: list[Any] | Cards, /) -> Hand:  # type: ignore[override]
        if isinstance(other, np.ndarray):  # which would add the codes up
            other = _as_card_objects(other, labels_of(self))
        return hand_of([*self, *other]) if isinstance(other, list) else NotImplemented

    def __radd__(self, other: list[Any], /) -> Hand:
        return hand_of([*other, *self]) if isinstance(other, list) else NotImplemented

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = memo[id(self)] = type(self).__new__(type(self))
        are_cards = set(map(type, self)) <= {Card}  # which never change, and so need no copies
        list.extend(twin, self if are_cards else deepcopy(list(self), memo))
        if attributes := vars(self):
            vars(twin).update(deepcopy(attributes, memo))
        return twin

    def __copy__(self) -> Self:
        twin = type(self).__new__(type(self))
        list.extend(twin, self)
        vars(twin).update(vars(self))
        return twin

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (), vars(self) or None, iter(self)

    def _repr_html_(self) -> str:
        return "".join(Card(card)._repr_html_() for card in self)


def hand_of(cards: Iterable[Card]) -> Hand:
    """Return a Hand of these very items, which need no reading."""
    hand = Hand.__new__(Hand)
    list.extend(hand, cards)
    return hand
