"""One deck, shuffled and drawn from by hand."""

import random
from collections.abc import Iterator, Mapping
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.random import SeedSequence

from fastdeck._core.pile import Pile
from fastdeck._core.plan import Plan
from fastdeck._support.checks import whole_number
from fastdeck._support.pickling import Pickled
from fastdeck._support.seeds import Rng, key_of, restore_seed, seed_from, seed_state, seed_text
from fastdeck.cards import composition as compositions
from fastdeck.cards.arrays import Cards, CardsLike, as_list
from fastdeck.cards.card import Card, Hand
from fastdeck.cards.composition import Composition
from fastdeck.cards.display import cards_html, cards_text
from fastdeck.errors import InputError


class Deck(Pickled, Pile):
    """A deck that lies in order until it is shuffled.

    >>> deck = Deck(rng=7).shuffle()
    >>> len(deck.draw(5)), len(deck)
    (5, 47)

    It holds `packs` copies of `cards` (the standard 52 by default) and then `jokers`, less one
    copy of each card in `without`. With `rng=secrets.SystemRandom()`, every shuffle comes from
    the operating system and cannot be predicted or replayed.
    """

    def __init__(
        self,
        cards: "DeckLike | None" = None,
        *,
        packs: int = 1,
        jokers: int = 0,
        without: CardsLike | None = None,
        rng: Rng | random.SystemRandom = None,
    ) -> None:
        composition = compositions.build_composition(
            composition_of(cards, rng), packs, jokers, without
        )
        source = rng if isinstance(rng, random.SystemRandom) else seed_from(rng)
        self._set_up(composition, source, rng is not None, (composition.cards, 0, 0))

    def _set_up(
        self,
        composition: Composition,
        source: SeedSequence | random.SystemRandom,
        given_rng: bool,
        snapshot: tuple[bytes, int, int],
    ) -> None:
        self._composition, self._given_rng = composition, given_rng
        self._faces = compositions.faces(composition.labels, max(composition.cards) + 1)
        self._seed = source if isinstance(source, SeedSequence) else None
        if isinstance(source, SeedSequence):
            self._load(
                Plan(key_of(source), composition.cards, range(len(composition.cards))),
                None,
                *snapshot,
            )
        else:
            self._load(
                None,
                lambda: bytes(source.sample(composition.cards, len(composition.cards))),
                *snapshot,
            )

    @classmethod
    def short(cls, *, rng: Rng | random.SystemRandom = None) -> Self:
        """The 36 cards from six to ace."""
        return cls(compositions.SHORT, rng=rng)

    @classmethod
    def from_counts(
        cls, counts: Mapping[str, int], *, rng: Rng | random.SystemRandom = None
    ) -> Self:
        """Any cards, by name and number of copies. Their codes are 0, 1, 2, ... in that order."""
        return cls(compositions.counted_composition(counts), rng=rng)

    @property
    def seed(self) -> SeedSequence | None:
        """Pass it as `rng=` to replay this deck. None with SystemRandom."""
        return self._seed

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

    def _top(self, n: int, remove: bool) -> Hand:
        n = whole_number(n, "n", 0, 2**31)
        cards = self._take(n, remove)
        if cards is None:
            raise InputError(f"too many cards: {n:,} were asked for and the deck has {len(self)}")
        return Hand(map(self._faces.__getitem__, cards))

    def draw(self, n: int = 1) -> Hand:
        """Take the top `n` cards, as a list of Card."""
        return self._top(n, True)

    def peek(self, n: int = 1) -> Hand:
        """The top `n` cards, left where they are."""
        return self._top(n, False)

    def burn(self, n: int = 1) -> Hand:
        """Discard the top `n` cards. Returns them, for the record."""
        return self._top(n, True)

    def __iter__(self) -> Iterator[Card]:
        return map(self._faces.__getitem__, self._left())

    def __contains__(self, card: CardsLike) -> bool:
        codes = as_list(card, self.labels)
        return len(codes) == 1 and codes[0] in self._left()

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Cards:
        return self.cards.astype(dtype or np.uint8)

    def __repr__(self) -> str:
        left = self._left()
        top = cards_text(left[:5], self.labels) + (" ..." if len(left) > 5 else "")
        seed = "SystemRandom" if self._seed is None else seed_text(self._seed)
        return f"<Deck of {len(self._composition.cards)}, {len(left)} left: {top or 'none'}; rng={seed}>"

    def _repr_html_(self) -> str:
        left = self._left()
        return cards_html(left[:60], self.labels) + f" {len(left)} cards"

    def _state(self) -> dict[str, Any]:
        return {
            "stock": tuple(self._composition),
            "seed": self._seed and seed_state(self._seed),
            "given_rng": self._given_rng,
            "snapshot": self._snapshot(),
        }

    def _restore(self, state: dict[str, Any]) -> None:
        source = restore_seed(state["seed"]) if state["seed"] else random.SystemRandom()
        self._set_up(Composition(*state["stock"]), source, state["given_rng"], state["snapshot"])


DeckLike: TypeAlias = Deck | CardsLike


def composition_of(deck: DeckLike | None, rng: object) -> Composition:
    """The cards that `deck=` means, for a call with this `rng=`."""
    if deck is None:
        return compositions.STANDARD
    if isinstance(deck, Composition):
        return deck
    if not isinstance(deck, Deck):
        return compositions.named_composition(deck)
    if deck._given_rng and rng is None:
        raise InputError(
            "this Deck was given an rng, which would be ignored here: "
            "pass rng= to this call, or use a Deck without one"
        )
    return compositions.checked(Composition(deck._left(), deck.labels))
