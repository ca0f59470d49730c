"""The one reader of sets of cards: cards, ranks, suits, jokers, or a deck's own names."""

import contextlib
import functools
import re
from collections.abc import Collection, Iterable, Sequence
from typing import Any, TypeAlias

from fastdeck._support.checks import brief
from fastdeck.cards.arrays import remove_cards
from fastdeck.cards.card import items_of, own_codes
from fastdeck.cards.names import JOKERS, PACK, RANK_OF, SUIT_OF, UNKNOWN, Labels, name_of
from fastdeck.cards.notation import SEPARATORS, read_text
from fastdeck.cards.plain import plain_cards
from fastdeck.errors import InputError

Member: TypeAlias = int | str  # one card, or a word for several

_PLURALS = {f"{word}s".replace("xs", "xes"): RANK_OF[word] for word in RANK_OF if len(word) > 2}
_RANKS = {word: bytes(range(4 * k, 4 * k + 4)) for word, k in (RANK_OF | _PLURALS).items()}
_SUITS = {word: bytes(range(k, PACK, 4)) for word, k in SUIT_OF.items() if word not in "cdhs"}
_GROUPS = _RANKS | _SUITS | {"jokers": JOKERS, "joker": JOKERS}
_WORD = rf"[^\s\ufe0e\ufe0f{re.escape(SEPARATORS)}]+"
_ANY_JOKER = r"(?i)(?<!black )(?<!red )\bjoker\b"  # which as one card would be the black one
_COUNTED = rf"(?i)\d\s+(joker|{'|'.join(_PLURALS)})"  # "2 aces" might be a number of copies


@functools.lru_cache(maxsize=64)
def _read(text: str) -> tuple[Member, ...]:
    if not re.search(_ANY_JOKER, text):
        with contextlib.suppress(InputError):
            return tuple(read_text(text))
    if "," in text:
        return tuple(member for part in text.split(",") for member in _read(part))
    words = re.findall(_WORD, text.lower())
    if (_RANKS.keys() & words and _SUITS.keys() & words) or re.search(_COUNTED, text):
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


def members_of(cards: Any, labels: Labels = None) -> list[Member]:
    """A deck with names of its own has no ranks, suits or jokers."""
    plain = plain_cards(cards) if labels is None else None
    members: list[Member] = list(plain or ())
    for item in items_of(cards) if plain is None else ():
        is_standard = isinstance(item, str) and labels is None
        members += _read(item) if is_standard else own_codes([item], labels)
    if UNKNOWN in members:
        raise InputError("a set of cards cannot hold an unknown card")
    return members


def codes_of(members: Iterable[Member]) -> set[int]:
    return {
        card for each in members for card in (_GROUPS[each] if isinstance(each, str) else [each])
    }


def check_held(members: Iterable[Member], deck: Collection[int], labels: Labels = None) -> None:
    for member in members:
        if codes_of([member]).isdisjoint(deck):
            name = repr(member) if isinstance(member, str) else name_of(member, labels)
            raise InputError(f"{name} is not in the deck")


def refuse_ranks_as_numbers(cards: Any) -> None:
    numbers = [item for item in items_of(cards) if type(item) is int]
    if numbers and all(1 <= number <= 14 for number in numbers):
        raise InputError(
            f'{brief(numbers[0])} could be a rank or a code: write ranks as text, like "2 7", '
            "and codes as a uint8 array"
        )


def deck_without(deck: bytes, cards: Any, labels: Labels) -> bytes:
    """A rank or a suit takes every copy, and a single card one copy for each mention."""
    members = members_of(cards, labels)
    groups = [member for member in members if isinstance(member, str)]
    check_held(groups, deck)
    if "joker" in groups and sum(map(deck.count, JOKERS)) > 1:
        raise InputError('without="joker" could mean one or all: write "BJ", "RJ" or "jokers"')
    left = remove_cards(deck, [card for card in members if isinstance(card, int)], labels)
    return left.translate(None, bytes(codes_of(groups)))


def set_of_each_card(sets: Sequence[Any], deck: bytes, labels: Labels) -> dict[int, int]:
    """For each card that is named, the place of its set. Sets that overlap are refused."""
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
