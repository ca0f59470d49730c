"""The one reader of sets of cards: cards, ranks, suits, jokers, or a deck's own names."""

import contextlib
import functools
import re
from collections.abc import Collection, Iterable, Sequence
from typing import Any, TypeAlias

from fastdeck._support.checks import brief, is_list
from fastdeck.cards.arrays import remove_cards
from fastdeck.cards.labels import check_number, items_of, own_codes
from fastdeck.cards.named_numbers import Rank, Suit
from fastdeck.cards.names import (
    JOKERS,
    PACK,
    RANK_OF,
    RANK_OF_PLURAL,
    SUIT_OF,
    UNKNOWN,
    Labels,
    name_of,
)
from fastdeck.cards.notation import SEPARATORS, cards_named, codes_called, read_text
from fastdeck.cards.reader import plain_cards
from fastdeck.errors import InputError

Member: TypeAlias = int | str  # one card, or a word for several

_RANKS = {
    word: bytes(range(4 * rank, 4 * rank + 4)) for word, rank in (RANK_OF | RANK_OF_PLURAL).items()
}
_SUITS = {word: bytes(range(suit, PACK, 4)) for word, suit in SUIT_OF.items() if word not in "cdhs"}
_GROUPS = _RANKS | _SUITS | {"jokers": JOKERS, "joker": JOKERS}
_WORD = rf"[^\s\ufe0e\ufe0f{re.escape(SEPARATORS)}]+"
_ANY_JOKER = r"(?i)(?<!black )(?<!red )\bjoker\b"  # which as one card would be the black one
_COUNTED = rf"(?i)\d\s+(joker|{'|'.join(RANK_OF_PLURAL)})"  # "2 aces" might be a number of copies
_RANKS_AS_NUMBERS = range(1, 15)  # with the ace as 1 or 14


@functools.lru_cache(maxsize=64)
def _read(text: str) -> tuple[Member, ...]:
    """Read text as single cards if it can be, and otherwise word by word."""
    if not re.search(_ANY_JOKER, text):
        with contextlib.suppress(InputError):
            return tuple(read_text(text))
    if "," in text:
        return tuple(member for part in text.split(",") for member in _read(part))
    words = re.findall(_WORD, text.lower())
    has_rank_and_suit = not (_RANKS.keys().isdisjoint(words) or _SUITS.keys().isdisjoint(words))
    if has_rank_and_suit or re.search(_COUNTED, text):
        raise InputError(
            f'{brief(text)} has two readings: put commas between sets, as in "2, hearts, jokers", '
            'or name each card, as in "2h BJ RJ"'
        )
    members: list[Member] = []
    for word in re.findall(_WORD, text):
        try:
            members += [word.lower()] if word.lower() in _GROUPS else read_text(word)
        except InputError as error:
            raise InputError(f'{error}; or sets, like "T J Q, hearts, jokers"') from None
    return tuple(members)


def refuse_ranks_as_numbers(cards: object) -> None:
    """Refuse plain numbers that could all be ranks, as people write them."""
    numbers = [item for item in items_of(cards) if type(item) is int]
    if numbers and all(number in _RANKS_AS_NUMBERS for number in numbers):
        raise InputError(
            f'{brief(numbers[0])} could be a rank or a code: write ranks as text, like "2 7", '
            "and codes as a uint8 array"
        )


def set_items(cards: object) -> list[Any]:
    """List the items of a set, with each `Rank` and `Suit` as its word."""
    items = items_of(cards)
    return [item.name.lower() if isinstance(item, Rank | Suit) else item for item in items]


def members_of(cards: object, labels: Labels = None) -> list[Member]:
    """Read a set of cards. A deck with names of its own has no ranks, suits or jokers."""
    items = set_items(cards) if labels is None else items_of(cards)
    plain = plain_cards(items) if labels is None else None
    members: list[Member] = []
    if plain is not None:
        members += plain
    else:
        for item in items:
            is_standard = isinstance(item, str) and labels is None
            members += _read(item) if is_standard else own_codes([item], labels)
    if UNKNOWN in members:
        raise InputError("a set of cards cannot hold an unknown card")
    return members


def codes_of(members: Iterable[Member]) -> set[int]:
    """Return every code that these members of a set stand for."""
    codes: set[int] = set()
    for member in members:
        if isinstance(member, str):
            codes.update(_GROUPS[member])
        else:
            codes.add(member)
    return codes


def check_held(members: Iterable[Member], deck: Collection[int], labels: Labels = None) -> None:
    """Refuse a member of a set that stands for no card of the deck."""
    for member in members:
        if codes_of([member]).isdisjoint(deck):
            name = repr(member) if isinstance(member, str) else name_of(member, labels)
            raise InputError(f"{name} is not in the deck")


def deck_without(deck: bytes, cards: object, labels: Labels) -> bytes:
    """Return the deck without a set of cards.

    A rank or a suit takes every copy, and a single card one copy for each mention.
    """
    if labels is None:
        refuse_ranks_as_numbers(cards)
    members = members_of(cards, labels)
    groups = [member for member in members if isinstance(member, str)]
    check_held(groups, deck)
    if "joker" in groups and sum(map(deck.count, JOKERS)) > 1:
        raise InputError('without="joker" could mean one or all: write "BJ", "RJ" or "jokers"')
    left = remove_cards(deck, [card for card in members if isinstance(card, int)], labels)
    return left.translate(None, bytes(codes_of(groups)))


def set_of_each_card(sets: Sequence[object], deck: bytes, labels: Labels) -> dict[int, int]:
    """Map each card that is named to the place of its set. Refuse sets that overlap."""
    if labels is None:
        refuse_ranks_as_numbers(sets)
    places: dict[int, int] = {}
    for place, cards in enumerate(sets):
        members = members_of(cards, labels)
        # A name with no copies still belongs to its deck, so that a count can be varied from 0.
        check_held(members, deck if labels is None else range(len(labels)), labels)
        for card in sorted(codes_of(members)):
            if places.setdefault(card, place) != place:
                raise InputError(
                    f"{name_of(card, labels)} is in two sets, {brief(sets[places[card]])} and "
                    f"{brief(cards)}: name each card once"
                )
    return places


def _names_several(text: str, labels: Labels) -> bool:
    cards = cards_named(text, labels)
    if cards is not None:
        return len(cards) > 1
    return labels is None and text.strip().lower() in _GROUPS


def one_sought(card: object, labels: Labels, held: Iterable[object] = ()) -> Any:
    """Return what `in`, `count` and `index` compare each card with.

    They look for one card, so whatever stands for several is refused, unless it is the own name of
    one that is `held`.
    """
    if isinstance(card, str):
        names = None if labels is None else tuple(labels)
        if codes_called(card, names) or not _names_several(card, labels) or card in [*held]:
            return card
    elif type(card) is int and labels is not None:
        check_number(card, labels)
        return card
    elif is_list(card):
        if len(card) == 1 and not is_list(card[0]):
            return one_sought(card[0], labels, held)
    elif not isinstance(card, Rank | Suit):
        return card
    raise InputError(
        f"{brief(card)} is not one card. Ask about each, as in all(card in hand for card in "
        'Hand("As Ks")) or any(card.rank == "A" for card in hand)'
    )
