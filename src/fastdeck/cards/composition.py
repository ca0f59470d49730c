"""A deck's cards and their names, apart from any shuffling."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from fastdeck._support.checks import brief, is_list, whole_number
from fastdeck.cards.arrays import CardsLike, as_list, remove_cards
from fastdeck.cards.card import Card
from fastdeck.cards.names import BLACK_JOKER, PACK, RED_JOKER, UNKNOWN
from fastdeck.errors import InputError, InputTypeError

MOST_CARDS = 4096


class Composition(NamedTuple):
    cards: bytes
    labels: tuple[str, ...] | None = None


STANDARD = Composition(bytes(range(PACK)))
SHORT = Composition(bytes(range(16, PACK)))


def _check_size(size: int) -> None:
    if size == 0:
        raise InputError("the deck is empty")
    if size > MOST_CARDS:
        raise InputError(f"a deck holds at most {MOST_CARDS:,} cards, not {size:,}")


def checked(composition: Composition) -> Composition:
    _check_size(len(composition.cards))
    if UNKNOWN in composition.cards:
        raise InputError("a deck cannot hold an unknown card (255)")
    return composition


def named_composition(cards: CardsLike) -> Composition:
    """The deck that some cards make. Cards drawn from a labelled deck keep their labels."""
    if not isinstance(cards, Card | str) and hasattr(cards, "__index__") and not np.ndim(cards):
        raise InputTypeError(
            f"a deck is a list of cards, not the number {brief(cards)}: write Deck(packs=6) for "
            "six packs, or range(52) for the cards 0 to 51"
        )
    try:
        codes = bytes(as_list(cards))
    except InputError as error:
        if is_list(cards) and any(isinstance(card, str) for card in cards[:MOST_CARDS]):
            raise InputError(f"{error}; for names of your own, use Deck.from_counts") from None
        raise
    drawn = cards if isinstance(cards, list | tuple) else []
    own = {int(card): card.label for card in drawn if isinstance(card, Card) and card.label}
    if all(label == f"#{code}" for code, label in own.items()):  # none, or only stand-ins
        return checked(Composition(codes))
    return checked(
        Composition(codes, tuple(own.get(code, f"#{code}") for code in range(max(codes) + 1)))
    )


def counted_composition(counts: Mapping[str, int]) -> Composition:
    if not isinstance(counts, Mapping) or not all(isinstance(label, str) for label in counts):
        raise InputTypeError(f"counts must map each card's name to a number, not {brief(counts)}")
    if len(counts) > UNKNOWN:
        raise InputError(f"a deck holds at most {UNKNOWN} different cards, not {len(counts)}")
    if "" in counts:
        raise InputError("a card's name cannot be empty")
    copies = [whole_number(n, f"the count of {brief(label)}") for label, n in counts.items()]
    _check_size(min(sum(copies), 2**64))
    return Composition(b"".join(bytes([code]) * n for code, n in enumerate(copies)), tuple(counts))


def build_composition(
    base: Composition, packs: object, jokers: object, without: CardsLike | None
) -> Composition:
    copies = whole_number(packs, "packs", 1, MOST_CARDS)
    extra = whole_number(jokers, "jokers", 0, MOST_CARDS)
    if extra and base.labels is not None:
        raise InputError("a deck with its own names takes its jokers by name, in the counts")
    cards = base.cards * copies + (bytes([BLACK_JOKER, RED_JOKER]) * extra)[:extra]
    cards = remove_cards(cards, as_list(without, base.labels), base.labels)
    return checked(Composition(cards, base.labels))
