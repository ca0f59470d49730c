"""What an array of codes forgets: which cards came with names of their own."""

from collections.abc import Sequence, Set
from typing import Any

import numpy as np

from fastdeck._support.checks import is_array, is_list, plain_array
from fastdeck.cards.arrays import DEEPEST, Cards, CardsLike, as_cards, as_list
from fastdeck.cards.names import UNKNOWN, Labels, name_of
from fastdeck.cards.own_labels import has_labels
from fastdeck.cards.playing_card import Card
from fastdeck.cards.reader import card_array
from fastdeck.errors import InputError

_MOST_ITEMS = 10_000


def items_of(cards: object, depth: int = 0) -> list[Any]:
    """List what nested lists, sets and arrays hold. A uint8 array is codes, and stays whole."""
    if isinstance(cards, str):
        return [cards]
    if is_array(cards):
        array = plain_array(cards, "cards")
        if array.dtype == "uint8":
            return [array]
        cards = array.tolist()
    if not (is_list(cards) or isinstance(cards, Set)):
        return [cards]
    if len(cards) > _MOST_ITEMS or depth > DEEPEST:
        raise InputError(f"a list of cards has at most {_MOST_ITEMS:,} items, {DEEPEST} lists deep")
    items: list[object] = []
    for part in cards:
        if isinstance(part, int):
            items.append(part)
        else:
            items += items_of(part, depth + 1)
    return items


def check_number(number: int, labels: Sequence[str]) -> None:
    """Refuse a plain number that is one card's code and another's name."""
    name = str(number)
    if name in labels and name_of(number, labels) != name:
        raise InputError(
            f"{number} could be a code or the card named {name!r}: write names as text, like "
            f"{name!r}, and codes as a uint8 array"
        )


def is_from_deck(card: Card, labels: Labels) -> bool:
    """Say whether a card's code means the same card in a deck with these names."""
    name = labels[card] if labels and card < len(labels) else None
    if card == UNKNOWN or name == card.label:
        return True
    return {name, card.label} == {None, f"#{int(card)}"}  # a stand-in is as good as no name


def own_codes(cards: CardsLike | None, labels: Labels) -> list[int]:
    """Read cards as `as_list` does, but refuse what could be taken for another of this deck's."""
    codes = as_list(cards, labels)
    items = [cards] if isinstance(cards, int) else items_of(cards)
    for item in items:
        if type(item) is int and labels is not None:
            check_number(item, labels)
        elif isinstance(item, Card) and not is_from_deck(item, labels):
            raise InputError(f"{item} is from another kind of deck")
    return codes


def refuse_labelled(*groups: object) -> None:
    """Refuse cards with names of their own, which poker would read as 2c, 2d and so on."""
    if has_labels(groups):
        raise InputError("poker cannot score cards that have names of their own")


def standard_cards(cards: CardsLike) -> Cards:
    """Read cards as `as_cards` does, but refuse any that have names of their own."""
    array = None if type(cards) is np.ndarray else card_array(cards, None, False)
    if array is None:
        array = as_cards(cards)
        refuse_labelled(cards)
    return array
