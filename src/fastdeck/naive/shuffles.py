"""The two article shuffles. Each returns a new list."""

from __future__ import annotations

import random
from collections.abc import Iterable
from typing import TypeVar

from fastdeck._support.checks import brief, whole_number
from fastdeck._support.seeds import Rng, key_from
from fastdeck.cards.notation import read_text
from fastdeck.cards.playing_card import Card
from fastdeck.errors import InputError, InputTypeError

T = TypeVar("T")


def listed(cards: Iterable[T]) -> list[T]:
    """Return a new list of the items, or of the cards that a text names."""
    if isinstance(cards, str):
        return [Card(card) for card in read_text(cards)]  # type: ignore[misc]
    if not isinstance(cards, Iterable):
        raise InputTypeError(f"cards must be a list, not {brief(cards)}")
    return list(cards)


def _generator(rng: Rng | random.Random) -> random.Random:
    if isinstance(rng, random.Random):
        return rng
    seed = sum(word << (64 * place) for place, word in enumerate(key_from(rng).words))
    return random.Random(seed)


def top_to_random(
    cards: Iterable[T], rng: Rng | random.Random = None, *, moves: int = 10_000
) -> list[T]:
    """Move the first card to a random position, 10,000 times. Fair, and very wasteful.

    Parameters
    ----------
    cards : iterable or text
        Any items. They are not changed.
    rng : seed or random.Random, optional
        Where the positions come from.
    moves : int
        How many times.

    Returns
    -------
    list
    """
    deck = listed(cards)
    moves = whole_number(moves, "moves")
    if not deck:
        raise InputError("the deck is empty")
    pick = _generator(rng).randrange
    for _ in range(moves):
        deck.insert(pick(len(deck)), deck.pop(0))
    return deck


def nearest_free_slot(cards: Iterable[T], rng: Rng | random.Random = None) -> list[T]:
    """Put each card in the free slot nearest to a random one. Badly biased.

    The article picks from 1 to 50 for 52 slots, so the last cards end up at the ends of the deck.

    Parameters
    ----------
    cards, rng
        As for `top_to_random`.

    Returns
    -------
    list
    """
    deck = listed(cards)
    size = len(deck)
    # In a smaller deck there is a slot that no search reaches.
    if size < 4:
        raise InputError(f"nearest_free_slot needs at least 4 cards to end, not {size}")
    pick = _generator(rng).randrange
    slots: dict[int, T] = {}
    for card in deck:
        slot = None
        while slot is None:
            slot = _free_slot_near(pick(1, size - 1), slots, size)
        slots[slot] = card
    return [slots[slot] for slot in range(size)]


def _free_slot_near(start: int, taken: dict[int, T], size: int) -> int | None:
    """Search outward from `start` for a free slot, and give up at either end of the deck."""
    above = start
    below = start - 1
    while above < size and below >= 0:
        if above not in taken:
            return above
        if below not in taken:
            return below
        above += 1
        below -= 1
    return None
