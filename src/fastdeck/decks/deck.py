"""One deck, shuffled and drawn from by hand. `shuffle` and the cards' order are in DeckOrder."""

from __future__ import annotations

import functools
import random
from collections.abc import Callable, Iterator, Mapping
from typing import Any, Literal, Self, SupportsIndex, TypeAlias

import numpy as np
from numpy.random import SeedSequence
from numpy.typing import NDArray

from fastdeck._core.key import Key
from fastdeck._core.plan import Plan
from fastdeck._support.checks import DEAL_NUMBERS, brief, is_array, is_list, whole_number
from fastdeck._support.lazy import LazyAttribute
from fastdeck._support.pickling import Pickled
from fastdeck._support.repeats import check_seed, is_watched
from fastdeck._support.seeds import Rng, key_from, restore_seed, seed_state, seed_text
from fastdeck.cards.arrays import Cards, CardsLike, as_list
from fastdeck.cards.card import Card, Hand, faces, own_codes
from fastdeck.cards.composition import (
    SHORT,
    STANDARD,
    Composition,
    build_composition,
    card_values,
    checked,
    counted_composition,
    group_counts,
    named_composition,
    refuse_real_names,
)
from fastdeck.cards.display import cards_html, cards_text
from fastdeck.cards.names import name_of
from fastdeck.cards.plain import plain_cards
from fastdeck.decks.deck_order import DeckOrder
from fastdeck.errors import InputError

Source: TypeAlias = Key | random.SystemRandom  # where a deck's shuffles come from


class SeededDeckError(InputError):
    """A Deck's own seed would be ignored."""


@functools.lru_cache(maxsize=32)
def plan_of_first(cards: bytes, count: int) -> Plan:
    """The plan whose rows are the first `count` cards of a shuffle."""
    return Plan(cards, range(count))


class Deck(Pickled, DeckOrder):
    """A deck to shuffle and draw from. It lies in order until it is shuffled.

    ``len(deck)``, ``in`` and iteration cover the cards that are left, top card first.

    Parameters
    ----------
    cards : Deck or cards, optional
        One pack; the standard 52 by default.
    packs : int
        How many copies of that pack.
    jokers : int
        Added after the packs, black and red in turn.
    without : set of cards, optional
        A rank or a suit takes every copy out, and a single card one copy for each mention.
    rng : seed or secrets.SystemRandom, optional
        Anything that ``numpy.random.default_rng`` takes. With SystemRandom, every shuffle comes
        from the operating system and cannot be predicted or replayed.

    Examples
    --------
    >>> deck = Deck(rng=7).shuffle()
    >>> len(deck.draw(5)), len(deck)
    (5, 47)
    """

    _composition: Composition
    _given_rng: bool
    _find_seed: Callable[[], SeedSequence]

    def __init__(
        self,
        cards: DeckLike | None = None,
        *,
        packs: SupportsIndex = 1,
        jokers: SupportsIndex = 0,
        without: CardsLike | None = None,
        rng: Rng | random.SystemRandom = None,
    ) -> None:
        full = build_composition(_joined(cards, rng), packs, jokers, without)
        source = rng if isinstance(rng, random.SystemRandom) else key_from(rng)
        self._set_up(full, source, given_rng=rng is not None, order=full.cards)
        if rng is None:
            self._mark_unseeded()

    def _set_up(
        self, full: Composition, source: Source, given_rng: bool, order: bytes, *progress: Any
    ) -> None:
        """`progress` is the rest of a `_snapshot`. A new deck has made none."""
        self._composition, self._given_rng, vars(self)["_source"] = full, given_rng, source
        self._load(faces(full.labels, max(full.cards) + 1), order, *progress)

    @LazyAttribute
    def _source(self) -> Source:
        """Only a `stacked_deck` has not been given one."""
        return Key(self._find_seed())

    def _shuffler(self) -> tuple[Plan, Key] | bytes:
        """What `DeckOrder.shuffle` needs: a plan and its key, or else the next order itself."""
        cards = self._composition.cards
        if isinstance(self._source, Key):
            if is_watched():
                check_seed(self._source, self.position)
            return plan_of_first(cards, len(cards)), self._source
        return bytes(self._source.sample(cards, len(cards)))

    @classmethod
    def short(cls, *, rng: Rng | random.SystemRandom = None) -> Self:
        """A new deck of the 36 cards from six to ace. `rng` is as for `Deck`."""
        return cls(SHORT, rng=rng)

    @classmethod
    def from_counts(
        cls, counts: Mapping[str, int], *, rng: Rng | random.SystemRandom = None
    ) -> Self:
        """A deck of any cards, with names of their own.

        Parameters
        ----------
        counts : mapping of str to int
            Each card's name and number of copies. Their codes are 0, 1, 2, ... in that order.
        rng : seed or secrets.SystemRandom, optional
            As for `Deck`.

        Returns
        -------
        Deck

        Examples
        --------
        >>> Deck.from_counts({"Land": 24, "Bolt": 4}).draw(2)
        [Land, Land]
        """
        composition = counted_composition(counts)
        refuse_real_names(composition)
        return cls(composition, rng=rng)

    def values(self, cards: CardsLike | Mapping[Any, float]) -> NDArray[np.int64 | np.float64]:
        """A value for each card, as `tally` and `Holding.total` take them.

        Parameters
        ----------
        cards : set of cards, or a mapping from sets of cards to numbers
            A set alone counts 1. Cards that are not named count 0, and sets may not overlap.

        Returns
        -------
        ndarray of int64 or float64
            Indexed by card, for the whole deck, whatever has been drawn.

        Examples
        --------
        >>> Deck.from_counts({"Land": 24, "Bolt": 4, "Bear": 4}).values({"Bolt": 1, "Bear": 2})
        array([0, 1, 2])
        """
        return card_values(self._composition, cards)

    def grouped(self, groups: Mapping[str, CardsLike], *, rest: str | None = None) -> Self:
        """The cards that are left, each known only by its group. Fewer kinds make exact jobs small.

        Parameters
        ----------
        groups : mapping of str to set of cards
            Each new name, and the cards that get it. Sets may not overlap.
        rest : str, optional
            The name of all the other cards. Without it, every card must be in a group.

        Returns
        -------
        Deck
            A new one, as from `from_counts`. It has this deck's `rng`, if that was given.

        Examples
        --------
        >>> Deck().grouped({"Ace": "A", "Ten": "T J Q K"}, rest="Low").labels
        ('Ace', 'Ten', 'Low')
        """
        counts = group_counts(self._composition, self._left(), groups, rest)
        rng = self._source.seed if isinstance(self._source, Key) else self._source
        return self.from_counts(counts, rng=rng if self._given_rng else None)

    @property
    def seed(self) -> SeedSequence | None:
        """Pass it as `rng=` to replay this deck. None with SystemRandom."""
        return self._source.seed if isinstance(self._source, Key) else None

    @property
    def position(self) -> int:
        """The deal number that the next shuffle gives. Set it to jump to any shuffle."""
        _, _, shuffles, _, _ = self._snapshot()
        return shuffles

    @position.setter
    def position(self, number: SupportsIndex) -> None:
        shuffles = whole_number(number, "position", 0, DEAL_NUMBERS - 1)
        if not isinstance(self._source, Key):
            raise InputError("a deck with SystemRandom cannot jump to a shuffle: it has no seed")
        self._jump(shuffles)

    @property
    def labels(self) -> tuple[str, ...] | None:
        """The name of each code, for a deck with names of its own."""
        return self._composition.labels

    @property
    def cards(self) -> Cards:
        """A copy of what is left, top card first."""
        return np.frombuffer(bytearray(self._left()), np.uint8)

    def _left(self) -> bytes:
        order, top, _, _, _ = self._snapshot()
        return order[top:]

    def draw(self, n: SupportsIndex = 1) -> Hand:
        """Take cards from the top. If there are too few, this raises and takes none.

        Parameters
        ----------
        n : int
            How many.

        Returns
        -------
        Hand
            A list of `Card`, top card first.
        """
        return self._take(n, True)

    def peek(self, n: SupportsIndex = 1) -> Hand:
        """The `Hand` that ``draw(n)`` would give, left where it is."""
        return self._take(n, False)

    def burn(self, n: SupportsIndex = 1) -> Hand:
        """Discard the top `n` cards. Returns them as a `Hand`, for the record."""
        return self._take(n, True)

    def _codes(self, cards: CardsLike) -> bytes:
        codes = self._own_codes(cards)
        if codes is None and self.labels is None:
            codes = plain_cards(cards)
        return bytes(own_codes(cards, self.labels)) if codes is None else codes

    def _refused(self, codes: bytes, index: int, place: str) -> InputError:
        card = codes[index]
        face = name_of(card, self.labels)
        if card not in self._composition.cards:
            return InputError(f"{face} is not one of this deck's cards")
        if held := codes[:index].count(card):
            return InputError(f"{face} is named more often than it is {place} ({held})")
        return InputError(f"{face} is not {place}")

    def put(self, cards: CardsLike, where: Literal["top", "bottom", "random"] = "top") -> Self:
        """Put cards back. If any of them is not out of the deck, this raises and puts back none.

        Parameters
        ----------
        cards : cards
            Top card first, so ``deck.put(deck.draw(3))`` changes nothing.
        where : "top", "bottom" or "random"
            With "random", each goes to a place of its own, and the other cards keep their order.

        Returns
        -------
        Deck
            This deck, as in ``deck.put(hand).shuffle(gather=False)``.
        """
        if not isinstance(where, str) or where not in ("top", "bottom", "random"):
            raise InputError(f'where must be "top", "bottom" or "random", not {brief(where)}')
        codes = self._codes(cards)
        if (index := self._put(codes, where == "top", where == "random")) >= 0:
            raise self._refused(codes, index, "out of the deck")
        return self

    def remove(self, cards: CardsLike) -> Hand:
        """Take cards out, wherever they lie. If any is not there, this raises and takes none.

        Parameters
        ----------
        cards : cards
            For each mention, the copy nearest the top is taken. As after a search at the table,
            shuffle the rest if there are copies: those that are left tend to lie deeper.

        Returns
        -------
        Hand
            Those cards. They are out until they are put back or gathered by a shuffle.
        """
        codes = self._codes(cards)
        if (index := self._remove(codes)) >= 0:
            raise self._refused(codes, index, "in the deck")
        return Hand(map(self._face, codes))

    def __iter__(self) -> Iterator[Card]:
        return map(self._face, self._left())

    def __contains__(self, card: CardsLike) -> bool:
        if len(codes := self._codes([card])) != 1:
            raise InputError(f"{brief(card)} is {len(codes)} cards, not one")
        return codes in self._left()

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Cards:
        return self.cards.astype(dtype or np.uint8)

    def __repr__(self) -> str:
        left, size = self._left(), len(self._composition.cards)
        top = cards_text(left[:5], self.labels) + (" ..." if len(left) > 5 else "")
        seed = "SystemRandom" if self.seed is None else seed_text(self.seed)
        return f"<Deck of {size}, {len(left)} left: {top or 'none'}; rng={seed}>"

    def _repr_html_(self) -> str:
        left = self._left()
        return cards_html(left[:60], self.labels) + f" {len(left)} cards"

    def _state(self) -> dict[str, Any]:
        order, top, shuffles, mixes, drawn = self._snapshot()
        return {
            "stock": tuple(self._composition),
            "seed": self.seed and seed_state(self.seed),
            "given_rng": self._given_rng,
            "snapshot": (order, top, shuffles),
            "mixes": mixes,
            "drawn": drawn,
        }

    def _restore(self, state: dict[str, Any]) -> None:
        source = Key(restore_seed(state["seed"])) if state["seed"] else random.SystemRandom()
        drawn = state.get("drawn", state["snapshot"][1] > 0)  # earlier releases always gathered
        snapshot = (*state["snapshot"], state.get("mixes", 0), drawn)
        self._set_up(Composition(*state["stock"]), source, state["given_rng"], *snapshot)


DeckLike: TypeAlias = Deck | CardsLike


def stacked_deck(
    order: Composition, cards: tuple[Card, ...], find_seed: Callable[[], SeedSequence]
) -> Deck:
    """A deck that lies in this order. Few are ever shuffled, so its seed is found only then."""
    deck = Deck.__new__(Deck)
    deck._composition, deck._given_rng, deck._find_seed = order, True, find_seed
    deck._load(cards, order.cards)
    return deck


def full_size(deck: Deck) -> int:
    """How many cards it has once they are all gathered."""
    return len(deck._composition.cards)


def _joined(deck: DeckLike | None, rng: object) -> Composition:
    """All its cards as one deck, even if they come in rows."""
    if deck is None:
        return STANDARD
    if isinstance(deck, Composition):
        return deck
    if not isinstance(deck, Deck):
        return named_composition(deck)
    if deck._given_rng and rng is None:
        raise SeededDeckError(
            "this Deck was given an rng, which would be ignored here: "
            "pass rng= to this call, or use a Deck without one"
        )
    return checked(Composition(deck._left(), deck.labels))


def composition_of(deck: DeckLike | None, rng: object) -> Composition:
    """The cards that `deck=` means, for a call with this `rng=`."""
    composition = _joined(deck, rng)
    if deck is None or isinstance(deck, Deck | Composition | str):
        return composition
    rows: Any = np.asarray(deck) if is_array(deck) else deck
    if is_list(rows) and len(rows) > 1 and all(len(as_list(row)) > 1 for row in rows):
        raise InputError(
            f"deck= is one deck, not {len(rows):,} rows: write deck=Deck(rows) to join them, or "
            "use reshuffle to shuffle each row by itself"
        )
    return composition
