"""The half of `Deck` that looks at cards, takes them out and puts them in."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from typing import Literal, NoReturn, Self, SupportsIndex, overload

from fastdeck._support.checks import brief
from fastdeck.cards.arrays import CardsLike
from fastdeck.cards.card_sets import one_sought
from fastdeck.cards.composition import MOST_CARDS
from fastdeck.cards.hand import Hand
from fastdeck.cards.labels import is_from_deck, own_codes
from fastdeck.cards.names import RED_JOKER, UNKNOWN, name_of
from fastdeck.cards.notation import codes_called
from fastdeck.cards.playing_card import Card
from fastdeck.cards.reader import plain_cards
from fastdeck.decks.deck_order import DeckOrder, Place
from fastdeck.errors import InputError, InputTypeError

_PLACES = {place.name.lower(): place for place in Place}


def _checked_place(where: object) -> Place:
    if not isinstance(where, str) or where not in _PLACES:
        raise InputError(f'where must be "top", "bottom" or "random", not {brief(where)}')
    return _PLACES[where]


class DeckInPlay(DeckOrder):
    """The cards that are left, as a sequence that only its own methods change."""

    def draw(self, n: SupportsIndex = 1) -> Hand:
        """Take cards from the top. If there are too few, raise an error and take none.

        Parameters
        ----------
        n : int
            How many.

        Returns
        -------
        Hand
            A list of `Card`, top card first.
        """
        return self._draw(n)

    def peek(self, n: SupportsIndex = 1) -> Hand:
        """Look at the top `n` cards without taking them. Return them as a `Hand`."""
        return self._peek(n)

    def burn(self, n: SupportsIndex = 1) -> Hand:
        """Discard the top `n` cards. Return them as a `Hand`, for the record."""
        return self._draw(n)

    def _codes(self, cards: CardsLike) -> bytes:
        """Read cards as codes of this deck, by the quickest reader that takes them."""
        codes = self._own_codes(cards)
        if codes is None and self._labels is None:
            codes = plain_cards(cards)
        return bytes(own_codes(cards, self._labels)) if codes is None else codes

    def _refused(self, codes: bytes, index: int, place: str) -> InputError:
        """Return the error for the card at `index`, which is not in this `place`."""
        card = codes[index]
        face = name_of(card, self._labels)
        if card not in self._pack:
            return InputError(f"{face} is not one of this deck's cards")
        held = codes[:index].count(card)
        if held:
            return InputError(f"{face} is named more often than it is {place} ({held})")
        return InputError(f"{face} is not {place}")

    def put(self, cards: CardsLike, where: Literal["top", "bottom", "random"] = "top") -> Self:
        """Put cards back. If any of them is not out of the deck, raise an error and put back none.

        Parameters
        ----------
        cards : cards
            The cards, top card first, so ``deck.put(deck.draw(3))`` changes nothing.
        where : "top", "bottom" or "random"
            With "random", each goes to a place of its own, and the other cards keep their order.

        Returns
        -------
        Deck
            This deck, as in ``deck.put(hand).shuffle(gather=False)``.
        """
        place = _checked_place(where)
        codes = self._codes(cards)
        lacking = self._put(codes, place)
        if lacking >= 0:
            refusal = self._refused(codes, lacking, "out of the deck")
            raise InputError(f"{refusal}; for a new card, use add")
        return self

    def add(self, cards: CardsLike, where: Literal["top", "bottom", "random"] = "top") -> Self:
        """Add new cards, which belong to the deck from now on, and which a shuffle gathers.

        Parameters
        ----------
        cards : cards
            A deck with names of its own takes only those. To declare a name that it does not hold
            yet, give that a count of 0 in `from_counts`.
        where : "top", "bottom" or "random"
            As for `put`.

        Returns
        -------
        Deck
            This deck.
        """
        place = _checked_place(where)
        try:
            codes = self._codes(cards)
        except InputError as error:
            if self._labels is None:
                raise
            raise InputError(f"{error}; declare it in from_counts, with a count of 0") from None
        kinds = len(self._labels) if self._labels else max(RED_JOKER, *self._pack) + 1
        highest = max(codes, default=0)
        if highest >= kinds:
            raise InputError(f"{name_of(highest, self._labels)} is not a card that can be added")
        if not self._add(codes, place):
            raise InputError(f"a deck holds at most {MOST_CARDS:,} cards")
        return self

    def remove(self, cards: CardsLike) -> Hand:
        """Take cards out, wherever they lie. If any is not there, raise an error and take none.

        Parameters
        ----------
        cards : cards
            One copy is taken for each mention. It is the first among the top cards that you know,
            which are those that `peek` or an index has shown, or that you put there. If none is
            there, every copy is as likely as any other, so the rest lie in a uniform order. All the
            cards of a deck that has not been shuffled are known.

        Returns
        -------
        Hand
            Those cards. They are out until they are put back or gathered by a shuffle.
        """
        codes = self._codes(cards)
        lacking = self._remove(codes)
        if lacking >= 0:
            raise self._refused(codes, lacking, "in the deck")
        return self._hand(codes)

    def __iter__(self) -> Iterator[Card]:
        """Go through the cards that are left, from the top. None is taken."""
        return iter(self._hand(self._left()))

    def __reversed__(self) -> Iterator[Card]:
        """Go through the cards that are left, from the bottom. None is taken."""
        return iter(self._hand(self._left()[::-1]))

    @overload
    def __getitem__(self, place: SupportsIndex, /) -> Card: ...
    @overload
    def __getitem__(self, place: slice, /) -> Hand: ...
    def __getitem__(self, place: SupportsIndex | slice, /) -> Card | Hand:
        """Return the card at a place, where 0 is the top, or a slice's `Hand`. None is taken."""
        try:
            return self._look(place)
        except IndexError:
            raise IndexError(f"a deck of {len(self)} cards has no place {brief(place)}") from None
        except TypeError:
            raise InputTypeError(
                f"a deck is indexed by a place or a slice, not by {brief(place)}"
            ) from None

    def __setitem__(self, place: object, card: object, /) -> NoReturn:
        """Refuse ``deck[place] = card``: a deck changes only by its own methods."""
        raise InputTypeError(
            "a deck changes only by its own methods: write deck.shuffle(), or use remove and put"
        )

    def _sought(self, card: object) -> tuple[int, ...]:
        """Return the codes that equal `card`."""
        codes = self._own_codes([card])
        if codes:
            return (codes[0],)
        sought = one_sought(card, self._labels)
        if isinstance(sought, str):
            return codes_called(sought, self._labels)
        if isinstance(sought, Card) and not is_from_deck(sought, self._labels):
            return ()
        return (int(sought),) if hasattr(sought, "__index__") and 0 <= sought < UNKNOWN else ()

    def __contains__(self, card: object) -> bool:
        """Say whether `card`, a Card or its name, is left in the deck."""
        return self.count(card) > 0

    def count(self, card: object, /) -> int:
        """Count the copies of `card`, a Card or its name, that are left in the deck."""
        return sum(map(self._left().count, self._sought(card)))

    def index(
        self, card: object, start: SupportsIndex = 0, stop: SupportsIndex = sys.maxsize, /
    ) -> int:
        """Return the first place from `start` to `stop` that holds `card`, a Card or its name."""
        left = self._left()
        firsts = [left.find(code, start, stop) for code in self._sought(card)]
        places = [place for place in firsts if place >= 0]
        if not places:
            raise InputError(f"{brief(card)} is not in the deck")
        return min(places)


# So that `random.sample` and `match` take a deck.
Sequence.register(DeckInPlay)
