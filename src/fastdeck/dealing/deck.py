"""One deck, shuffled and drawn from by hand."""

from __future__ import annotations

import functools
import random
from collections.abc import Callable, Iterator, Mapping
from typing import Any, Self, SupportsIndex, TypeAlias

import numpy as np
from numpy.random import SeedSequence

from fastdeck._core.key import Key
from fastdeck._core.plan import Plan
from fastdeck._support.lazy import LazyAttribute
from fastdeck._support.pickling import Pickled
from fastdeck._support.seeds import Rng, key_from, restore_seed, seed_state, seed_text
from fastdeck.cards.arrays import Cards, CardsLike, as_list
from fastdeck.cards.card import Card, Hand, faces
from fastdeck.cards.composition import (
    SHORT,
    STANDARD,
    Composition,
    build_composition,
    checked,
    counted_composition,
    named_composition,
)
from fastdeck.cards.display import cards_html, cards_text
from fastdeck.dealing.pile import Pile
from fastdeck.errors import InputError


@functools.lru_cache(maxsize=32)
def plan_of_first(cards: bytes, count: int) -> Plan:
    """The plan whose rows are the first `count` cards of a shuffle."""
    return Plan(cards, range(count))


class Deck(Pickled, Pile):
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
    without : cards, optional
        One copy is taken out for each mention.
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
        full = build_composition(composition_of(cards, rng), packs, jokers, without)
        source = rng if isinstance(rng, random.SystemRandom) else key_from(rng)
        self._set_up(full, source, rng is not None, (full.cards, 0, 0))

    def _set_up(
        self,
        full: Composition,
        source: Key | random.SystemRandom,
        given_rng: bool,
        snapshot: tuple[bytes, int, int],
    ) -> None:
        self._composition, self._given_rng, vars(self)["_source"] = full, given_rng, source
        self._load(faces(full.labels, max(full.cards) + 1), *snapshot)

    @LazyAttribute
    def _source(self) -> Key | random.SystemRandom:
        return Key(self._find_seed())

    def _shuffler(self) -> tuple[Plan, Key] | bytes:
        cards = self._composition.cards
        if isinstance(self._source, Key):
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
        return cls(counted_composition(counts), rng=rng)

    @property
    def seed(self) -> SeedSequence | None:
        """Pass it as `rng=` to replay this deck. None with SystemRandom."""
        return self._source.seed if isinstance(self._source, Key) else None

    @property
    def position(self) -> int:
        """The deal number that the next shuffle gives."""
        return self._snapshot()[2]

    @property
    def labels(self) -> tuple[str, ...] | None:
        """The name of each code, for a deck with names of its own."""
        return self._composition.labels

    @property
    def cards(self) -> Cards:
        """A copy of what is left, top card first."""
        return np.frombuffer(bytearray(self._left()), np.uint8)

    def _left(self) -> bytes:
        order, top, _ = self._snapshot()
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

    def __iter__(self) -> Iterator[Card]:
        cards = faces(self.labels, max(self._composition.cards) + 1)
        return map(cards.__getitem__, self._left())

    def __contains__(self, card: CardsLike) -> bool:
        codes = as_list(card, self.labels)
        return len(codes) == 1 and codes[0] in self._left()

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
        return {
            "stock": tuple(self._composition),
            "seed": self.seed and seed_state(self.seed),
            "given_rng": self._given_rng,
            "snapshot": self._snapshot(),
        }

    def _restore(self, state: dict[str, Any]) -> None:
        source = Key(restore_seed(state["seed"])) if state["seed"] else random.SystemRandom()
        self._set_up(Composition(*state["stock"]), source, state["given_rng"], state["snapshot"])


DeckLike: TypeAlias = Deck | CardsLike


def stacked_deck(
    order: Composition, cards: tuple[Card, ...], find_seed: Callable[[], SeedSequence]
) -> Deck:
    """A deck that lies in this order. Few are ever shuffled, so its seed is found only then."""
    deck = Deck.__new__(Deck)
    deck._composition, deck._given_rng, deck._find_seed = order, True, find_seed
    deck._load(cards, order.cards, 0, 0)
    return deck


def full_size(deck: Deck) -> int:
    """How many cards it has once they are all gathered."""
    return len(deck._composition.cards)


def composition_of(deck: DeckLike | None, rng: object) -> Composition:
    """The cards that `deck=` means, for a call with this `rng=`."""
    if deck is None:
        return STANDARD
    if isinstance(deck, Composition):
        return deck
    if not isinstance(deck, Deck):
        return named_composition(deck)
    if deck._given_rng and rng is None:
        raise InputError(
            "this Deck was given an rng, which would be ignored here: "
            "pass rng= to this call, or use a Deck without one"
        )
    return checked(Composition(deck._left(), deck.labels))
