"""The wild cards of a game, and how they change its scoring."""

import functools

import numpy as np

from fastdeck._support.checks import brief
from fastdeck.cards.card_sets import check_held, codes_of, members_of, refuse_ranks_as_numbers
from fastdeck.cards.composition import STANDARD, Composition
from fastdeck.cards.labels import refuse_labelled
from fastdeck.cards.names import JOKERS
from fastdeck.errors import InputError, InputTypeError
from fastdeck.rules import HIGH, Scoring

_JOKER_COPIES = 200  # more than any table can hold


def wild_cards(wild: object) -> bytes:
    """Return the codes of the cards that `wild` names, in rising order."""
    if wild is None:
        return b""
    return _named_wild_cards(wild) if type(wild) is str else _read_wild_cards(wild)


def _read_wild_cards(wild: object) -> bytes:
    if type(wild) is int or isinstance(wild, np.integer):
        raise InputTypeError(f'wild={brief(wild)} could be a rank or a code: write text, like "2"')
    refuse_labelled(wild)
    refuse_ranks_as_numbers(wild)
    codes = sorted(codes_of(members_of(wild)))
    check_held(codes[-1:], STANDARD.cards + JOKERS)
    return bytes(codes)


_named_wild_cards = functools.lru_cache(maxsize=32)(_read_wild_cards)


@functools.lru_cache(maxsize=32)
def with_wilds(scoring: Scoring, wild: bytes) -> Scoring:
    """Return `scoring` with these cards wild. Its deck gains any jokers among them."""
    if not wild:
        return scoring
    if scoring != HIGH:
        raise InputError(
            f'wild cards are for "high" scoring, not {scoring.name}: score the hands yourself, '
            "in a statistic for simulate"
        )
    jokers = bytes(card for card in wild if card in JOKERS)
    return scoring._replace(
        wild=wild, deck=Composition(scoring.deck.cards + jokers * _JOKER_COPIES)
    )
