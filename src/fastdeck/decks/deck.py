"""One deck: how it is made, copied and stored. Its play is in DeckInPlay and DeckOrder."""

from __future__ import annotations

import functools
import random
from collections.abc import Callable, Mapping
from copy import deepcopy
from typing import Any, Self, SupportsIndex, TypeAlias

import numpy as np
from numpy.random import SeedSequence
from numpy.typing import DTypeLike, NDArray

from fastdeck._core.forks import own_start
from fastdeck._core.key import Key
from fastdeck._core.plan import Plan
from fastdeck._support.checks import DEAL_NUMBERS, is_array, is_list, whole_number
from fastdeck._support.pickling import Pickled
from fastdeck._support.seeds import Rng, key_from, restore_seed, seed_state, seed_text
from fastdeck.cards.arrays import Cards, CardsLike, as_list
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
from fastdeck.decks.deck_state import DeckState
from fastdeck.decks.in_play import DeckInPlay
from fastdeck.errors import InputError

_CARDS_IN_REPR = 5
_CARDS_IN_NOTEBOOK = 60


class SeededDeckError(InputError):
    """The refusal of a call that would ignore a Deck's own seed."""


@functools.lru_cache(maxsize=32)
def plan_of_first(cards: bytes, count: int) -> Plan:
    """Return the plan whose rows are the first `count` cards of a shuffle."""
    return Plan(cards, range(count))


class Deck(Pickled, DeckInPlay):
    """A deck of cards to shuffle and draw from. It lies in order until it is shuffled.

    `shuffle` it, and then `draw`, `peek` or `burn` from the top. `remove` takes out the cards that
    you name, `put` returns cards that are out, and `add` brings in new ones. For other cards than
    the standard pack, see `short` and `from_counts`.

    A deck is a read-only sequence of the cards that are left, top card first, so ``len(deck)``,
    ``in``, ``deck[0]``, ``deck[:3]`` and ``random.choice(deck)`` all work.

    Parameters
    ----------
    cards : Deck or cards, optional
        The cards of one pack, as in "As Ks Qs"; the standard 52 by default.
    packs : int
        How many copies of that pack.
    jokers : int
        How many jokers to add after the packs, black and red in turn.
    without : set of cards, optional
        Cards to leave out for good, as in "2, hearts, As". A rank or a suit takes every copy out,
        and a single card one copy for each mention.
    rng : seed or secrets.SystemRandom, optional
        A seed is anything that ``numpy.random.default_rng`` takes, and makes the shuffles
        repeatable. With SystemRandom, every shuffle comes from the operating system and cannot be
        predicted or replayed.

    Examples
    --------
    >>> deck = Deck(rng=7).shuffle()
    >>> hand = deck.draw(5)
    >>> len(hand), len(deck), hand[0] in deck
    (5, 47, False)
    """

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
        as_given = DeckState(full.cards, shown=len(full.cards))
        self._load(full, as_given, source, is_seeded=rng is not None)

    @property
    def _composition(self) -> Composition:
        return Composition(self._pack, self._labels)

    def _randomness(self) -> Key | random.SystemRandom:
        """Return where its shuffles come from. A `stacked_deck` finds its seed only now."""
        source = self._source
        if callable(source):
            source = Key(source())
            self._source = source
        return source

    def _shuffler(self) -> tuple[Plan, Key] | bytes:
        """Return what `DeckOrder.shuffle` needs: a plan and its key, or else the next order."""
        cards = self._pack
        source = self._randomness()
        if isinstance(source, Key):
            return plan_of_first(cards, len(cards)), source
        return bytes(source.sample(cards, len(cards)))

    @classmethod
    def short(cls, *, rng: Rng | random.SystemRandom = None) -> Self:
        """Make a deck of the 36 cards from six to ace. `rng` is as for `Deck`."""
        return cls(SHORT, rng=rng)

    @classmethod
    def from_counts(
        cls, counts: Mapping[str, int], *, rng: Rng | random.SystemRandom = None
    ) -> Self:
        """Make a deck of any cards, with names of their own.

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
        """Make a table with a value for each card, as `tally` and `Holding.total` take it.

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
        """Make a deck of the cards that are left, each known only by its group.

        Fewer kinds of card make exact jobs small.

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
        source = self._randomness()
        rng = source.seed if isinstance(source, Key) else source
        return self.from_counts(counts, rng=rng if self._is_seeded else None)

    @property
    def seed(self) -> SeedSequence | None:
        """The seed that replays this deck when it is passed as `rng=`. None with SystemRandom."""
        source = self._randomness()
        return source.seed if isinstance(source, Key) else None

    @property
    def position(self) -> int:
        """The number of the next shuffle, counted from 0. Set it to jump to any shuffle."""
        _, state = self._snapshot()
        return state.shuffles

    @position.setter
    def position(self, number: SupportsIndex) -> None:
        shuffles = whole_number(number, "position", 0, DEAL_NUMBERS - 1)
        if isinstance(self._source, random.SystemRandom):
            raise InputError("a deck with SystemRandom cannot jump to a shuffle: it has no seed")
        self._jump(shuffles)

    @property
    def labels(self) -> tuple[str, ...] | None:
        """The name of each code, for a deck with names of its own. None for any other deck."""
        return self._labels

    @property
    def cards(self) -> Cards:
        """The codes of the cards that are left, top card first, as a new uint8 array."""
        return np.frombuffer(bytearray(self._left()), np.uint8)

    def copy(self) -> Self:
        """Return a deck that lies as this one does, and is drawn from by itself.

        With a seed it gives the same shuffles as this one. Without one, its shuffles are its own.
        """
        twin = self._twin()
        vars(twin).update(vars(self))
        return twin

    __copy__ = copy

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        """Return a `copy`, with deep copies of any attributes that you have set."""
        twin = self._twin()
        memo[id(self)] = twin
        attributes = vars(self)
        if attributes:
            vars(twin).update(deepcopy(attributes, memo))
        return twin

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Cards:
        """Return `cards`, so that NumPy takes a deck as an array."""
        return self.cards.astype(dtype or np.uint8)

    def __repr__(self) -> str:
        """Show how many cards are left, the top few, and the seed."""
        left = self._left()
        top = cards_text(left[:_CARDS_IN_REPR], self.labels)
        if len(left) > _CARDS_IN_REPR:
            top += " ..."
        seed = "SystemRandom" if self.seed is None else seed_text(self.seed)
        return f"<Deck of {len(self._pack)}, {len(left)} left: {top or 'none'}; rng={seed}>"

    def _repr_html_(self) -> str:
        left = self._left()
        return cards_html(left[:_CARDS_IN_NOTEBOOK], self.labels) + f" {len(left)} cards"

    def _state(self) -> dict[str, object]:
        composition, state = self._snapshot()
        seed = self.seed
        return {
            "stock": tuple(composition),
            "seed": None if seed is None else seed_state(seed),
            "is_seeded": self._is_seeded,
            "play": state._asdict(),
            "attributes": vars(self),
        }

    def _restore(self, state: dict[str, Any]) -> None:
        source = Key(restore_seed(state["seed"])) if state["seed"] else random.SystemRandom()
        if "play" in state:
            play = DeckState(**state["play"])
            is_seeded = state["is_seeded"]
        else:
            play = _play_before_0_5(state)
            is_seeded = state["given_rng"]
        self._load(Composition(*state["stock"]), play, source, is_seeded)
        vars(self).update(state.get("attributes", {}))
        if not is_seeded and "play" in state:  # the pickles of earlier releases keep their place
            self._jump(own_start())


def _play_before_0_5(state: dict[str, Any]) -> DeckState:
    """Read an older pickle. It says whether any card was drawn, but not which were removed."""
    order, top, shuffles = state["snapshot"]
    mixes = state.get("mixes", 0)
    return DeckState(
        order,
        top,
        shown=0 if shuffles or mixes else len(order) - top,
        removed=b"" if state.get("drawn", True) else order[:top],
        shuffles=shuffles,
        mixes=mixes,
    )


DeckLike: TypeAlias = Deck | CardsLike


def stacked_deck(
    order: Composition, find_seed: Callable[[], SeedSequence], is_seeded: bool
) -> Deck:
    """Return a deck that lies in this order.

    Few are ever shuffled, so its seed is found only then.
    """
    deck = Deck.__new__(Deck)
    deck._load(order, DeckState(order.cards), find_seed, is_seeded)
    return deck


def full_size(deck: Deck) -> int:
    """Return how many cards a deck has once they are all gathered."""
    return len(deck._pack)


def _joined(deck: DeckLike | None, rng: object) -> Composition:
    """Return all the cards of `deck` as one deck, even if they come in rows."""
    if deck is None:
        return STANDARD
    if isinstance(deck, Composition):
        return deck
    if not isinstance(deck, Deck):
        return named_composition(deck)
    if deck._is_seeded and rng is None:
        raise SeededDeckError(
            "this Deck was given an rng, which would be ignored here: "
            "pass rng= to this call, or use a Deck without one"
        )
    return checked(Composition(deck._left(), deck.labels))


def composition_of(deck: DeckLike | None, rng: object) -> Composition:
    """Return the cards that `deck=` means, for a call with this `rng=`."""
    composition = _joined(deck, rng)
    if deck is None or isinstance(deck, (Deck, Composition, str)):
        return composition
    rows = np.asarray(deck) if is_array(deck) else deck
    if is_list(rows) and len(rows) > 1 and all(len(as_list(row)) > 1 for row in rows):
        raise InputError(
            f"deck= is one deck, not {len(rows):,} rows: write deck=Deck(rows) to join them, or "
            "use reshuffle to shuffle each row by itself"
        )
    return composition
