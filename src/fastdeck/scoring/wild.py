"""Which cards are wild."""

import functools
from typing import Any

import numpy as np

from fastdeck._support.checks import brief, is_list
from fastdeck._support.warning import warn
from fastdeck.cards.arrays import as_list, parse_cards
from fastdeck.cards.card import refuse_labelled
from fastdeck.cards.composition import Composition
from fastdeck.cards.names import BLACK_JOKER, RANK_OF, RED_JOKER, UNKNOWN
from fastdeck.errors import FastdeckError, InputError, InputTypeError
from fastdeck.rules import HIGH, Scoring

JOKERS = bytes([BLACK_JOKER, RED_JOKER])
_FORMS = 'a rank such as "2", cards such as "Js Jh", "jokers", or a list of those'
_RANKS = RANK_OF | {name + "s": rank for name, rank in RANK_OF.items() if len(name) > 2}
_RANKS["sixes"] = RANK_OF["six"]
_MOST_ITEMS = 1000


def _named(text: str) -> list[int]:
    words = text.lower().split()
    if words in (["joker"], ["jokers"]):
        return list(JOKERS)
    if all(word in _RANKS for word in words):
        return [4 * _RANKS[word] + suit for word in words for suit in range(4)]
    try:
        return as_list(text)
    except FastdeckError as error:
        raise InputError(f"wild must be {_FORMS}: {error}") from None


def wild_cards(wild: Any) -> bytes:
    """Their codes, rising."""
    if wild is None:
        return b""
    if type(wild) is int or isinstance(wild, np.integer):
        raise InputTypeError(f"wild={brief(wild)} could be a rank or a code: write {_FORMS}")
    refuse_labelled(wild)
    items = wild if is_list(wild) or isinstance(wild, set | frozenset) else [wild]
    if len(items) > _MOST_ITEMS:
        raise InputError(f"wild must be {_FORMS}, not {len(items):,} items")
    if len(items) and all(type(item) is int and 2 <= item <= 14 for item in items):
        warn(f"wild={brief(wild)} was taken as card codes: write ranks as text, or cards by name")
    found: set[int] = set()
    for item in items:
        if isinstance(item, str):
            found.update(*map(_named, item.split(",")))
        else:
            found.update(parse_cards(item).tobytes())
    if UNKNOWN in found:
        raise InputError("an unknown card cannot be wild")
    return bytes(sorted(found))


@functools.lru_cache(maxsize=32)
def with_wilds(scoring: Scoring, wild: bytes) -> Scoring:
    """Its deck gains the jokers that are wild, with more copies than any table can hold."""
    if not wild:
        return scoring
    if scoring != HIGH:
        raise InputError(
            f'wild cards are for "high" scoring, not {scoring.name}: score the hands yourself, '
            "in a statistic for simulate"
        )
    jokers = bytes(card for card in wild if card in JOKERS)
    return scoring._replace(wild=wild, deck=Composition(scoring.deck.cards + jokers * 200))
