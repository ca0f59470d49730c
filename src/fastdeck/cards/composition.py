"""A deck's cards and their names, apart from any shuffling."""

from collections import Counter
from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastdeck._support.checks import brief, is_list, whole_number
from fastdeck.cards.arrays import CardsLike, as_list
from fastdeck.cards.card_sets import deck_without, set_of_each_card
from fastdeck.cards.names import JOKERS, PACK, UNKNOWN, name_of
from fastdeck.cards.notation import cards_named
from fastdeck.cards.playing_card import Card
from fastdeck.errors import InputError, InputTypeError

MOST_CARDS = 4096


class Composition(NamedTuple):
    """Every card of a deck, as codes, and the deck's own name for each code if it has any."""

    cards: bytes
    labels: tuple[str, ...] | None = None


STANDARD = Composition(bytes(range(PACK)))
SHORT = Composition(bytes(range(16, PACK)))  # from the sixes up


def _check_size(size: int) -> None:
    if size == 0:
        raise InputError("the deck is empty")
    if size > MOST_CARDS:
        raise InputError(f"a deck holds at most {MOST_CARDS:,} cards, not {size:,}")


def checked(composition: Composition) -> Composition:
    """Return the composition, unless it is empty or too large, or holds an unknown card."""
    _check_size(len(composition.cards))
    if UNKNOWN in composition.cards:
        raise InputError("a deck cannot hold an unknown card (255)")
    return composition


def named_composition(cards: CardsLike) -> Composition:
    """Return the deck that some cards make. Cards drawn from a labelled deck keep their labels."""
    is_number = hasattr(cards, "__index__") and not getattr(cards, "ndim", 0)
    if is_number and not isinstance(cards, Card):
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
    drawn = cards if isinstance(cards, list | tuple | set | frozenset) else []
    own = {int(card): card.label for card in drawn if isinstance(card, Card) and card.label}
    if all(label == f"#{code}" for code, label in own.items()):  # none, or only stand-ins
        return checked(Composition(codes))
    labels = tuple(own.get(code, f"#{code}") for code in range(max(codes) + 1))
    return checked(Composition(codes, labels))


def counted_composition(counts: Mapping[str, int]) -> Composition:
    """Return the deck that has so many copies of each name, with codes in the order given."""
    if not isinstance(counts, Mapping) or not all(isinstance(label, str) for label in counts):
        raise InputTypeError(f"counts must map each card's name to a number, not {brief(counts)}")
    if len(counts) > UNKNOWN:
        raise InputError(f"a deck holds at most {UNKNOWN} different cards, not {len(counts)}")
    if "" in counts:
        raise InputError("a card's name cannot be empty")
    copies = [whole_number(count, f"the count of {brief(name)}") for name, count in counts.items()]
    _check_size(min(sum(copies), 2**64))
    cards = b"".join(bytes([code]) * count for code, count in enumerate(copies))
    return Composition(cards, tuple(counts))


def refuse_real_names(deck: Composition) -> None:
    """Refuse a deck whose own names all name standard cards."""
    named = [cards_named(name, None) or [] for name in deck.labels or ()]
    if all(len(cards) == 1 and cards != [UNKNOWN] for cards in named):
        real = [name_of(named[card][0]) for card in deck.cards[: PACK + 1]]
        if len(real) > PACK:
            real[-1] = "..."
        raise InputError(
            "these names are all real cards, and would lose their ranks and suits: write "
            f'Deck("{" ".join(real)}"), or choose names that are not cards'
        )


def build_composition(
    base: Composition, packs: object, jokers: object, without: CardsLike | None
) -> Composition:
    """Return `packs` copies of `base` and then the jokers, less the cards in `without`."""
    copies = whole_number(packs, "packs", 1, MOST_CARDS)
    extra = whole_number(jokers, "jokers", 0, MOST_CARDS)
    if extra and base.labels is not None:
        raise InputError("a deck with its own names takes its jokers by name, in the counts")
    cards = base.cards * copies + (JOKERS * extra)[:extra]
    if without is not None:
        cards = deck_without(cards, without, base.labels)
    return checked(Composition(cards, base.labels))


def card_values(
    deck: Composition, cards: CardsLike | Mapping[Any, float]
) -> NDArray[np.int64 | np.float64]:
    """Return the table of `Deck.values`."""
    if isinstance(cards, Mapping):
        sets = list(cards)
        given = list(cards.values())
    else:
        sets = [cards]
        given = [1]
    for value in given:
        if not isinstance(value, Real) or not abs(value) < 2**63:
            raise InputError(f"a value must be a number below 2**63, not {brief(value)}")
    places = set_of_each_card(sets, deck.cards, deck.labels)
    kinds = len(deck.labels) if deck.labels else max(PACK - 1, *deck.cards, *places) + 1
    is_whole = all(isinstance(value, Integral) for value in given)
    values = [given[places[card]] if card in places else 0 for card in range(kinds)]
    return np.array(values, np.int64 if is_whole else np.float64)


def group_counts(
    full: Composition, left: bytes, groups: Mapping[str, CardsLike], rest: str | None
) -> dict[str, int]:
    """Count the cards that are `left` in each group."""
    if not isinstance(groups, Mapping) or not isinstance(rest, str | None):
        raise InputTypeError('write groups like grouped({"Ten": "T J Q K"}, rest="Other")')
    names = list(groups)
    places = set_of_each_card(list(groups.values()), full.cards, full.labels)
    counts = Counter(dict.fromkeys(names if rest is None else [*names, rest], 0))
    for card in left:
        name = names[places[card]] if card in places else rest
        if name is None:
            raise InputError(
                f'{name_of(card, full.labels)} is in no group: put it in one, or give rest="Other"'
            )
        counts[name] += 1
    return counts
