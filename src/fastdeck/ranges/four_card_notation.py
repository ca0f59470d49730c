"""The terms of a range of four-card hands, as in Omaha."""

import functools
import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastdeck._support.checks import brief
from fastdeck.cards.names import RANK_OF, SUITS
from fastdeck.cards.reader import plain_cards
from fastdeck.errors import InputError
from fastdeck.ranges.combos import all_combos, as_set, combo_numbers
from fastdeck.ranges.terms import Term

_MOST_LOOKED_AT = 30_000_000  # hands, over all the terms
_CARD = r"([2-9tjqka])([cdhs]?)|[x*]"
_SYMBOLS = str.maketrans("♣♦♥♠♧♢♡♤", SUITS * 2, "\ufe0e\ufe0f")
_SUITED = {"ds": 8, "ss": 6}  # the sum of the squares of the suit lengths
# Other programs' syntax, so that a refusal can say what is missing.
_UNSUPPORTED = {
    r"%": "a percentage",
    r"\$(?!ds|ss)": "a $ keyword other than $ds and $ss",
    r"[!&]": "the operators ! and &; use - and & on Range objects",
    r"[+-]": "a span with + or -",
    r"[{}<>]": "braces",
    r"[wyzrno]": "variables for suits and ranks",
    r"(?<![2-9tjqka$])[cdhs](?<!\$[ds]s)": "a suit without a rank",
}


class RankPatterns(NamedTuple):
    """The hands, grouped by their ranks."""

    counts: NDArray[np.intp]  # for each group, its cards of each rank
    group_of: NDArray[np.intp]
    members: list[NDArray[np.intp]]
    suit_squares: NDArray[np.uint8]


@functools.cache
def rank_patterns() -> RankPatterns:
    cards = all_combos(4).cards
    keys, group_of = np.unique((cards // 4).view(np.uint32).ravel(), return_inverse=True)
    counts = (keys.view(np.uint8).reshape(-1, 4, 1) == np.arange(13)).sum(axis=1)
    members = np.split(group_of.argsort(kind="stable"), np.bincount(group_of).cumsum()[:-1])
    suits = cards.T % 4
    squares = (suits[:, None] == suits).sum(axis=(0, 1), dtype=np.uint8)
    return RankPatterns(counts, group_of, members, squares)


def _refusal(term: str, text: str) -> InputError:
    for pattern, name in _UNSUPPORTED.items():
        if re.search(pattern, text) and not re.search("[^2-9tjqkacdhsx*wyzrno%$!&+{}<>.01-]", text):
            return InputError(f"{brief(term)}: four-card ranges do not take {name}")
    if re.fullmatch(rf"(?:{_CARD}){{1,3}}", text):
        whole = term + "x" * (4 - len(re.findall(_CARD, text)))
        return InputError(f"{brief(term)} is not four cards; for any other cards, write {whole}")
    return InputError(
        f"{brief(term)} is not four cards, like AAxx, AsKs**, or JT98$ds; x is any card"
    )


def _hands(term: str) -> tuple[NDArray[np.intp], int]:
    """The hands that hold at least these cards and ranks, and how many were looked at."""
    text = term.lower().replace("10", "t").translate(_SYMBOLS)
    text = "xxxx" if term.lower() in ("random", "100%") else text
    if not re.fullmatch(rf"(?:{_CARD}){{4}}(?:\$[ds]s)?", text):
        raise _refusal(term, text)
    text, _, suited = text.partition("$")
    if two := re.fullmatch(r"([^x*])x(?!\1)([^x*])x", text):
        a, b = two[1].upper(), two[2].upper()
        suited = ",".join(f"{a}{suit}{b}{suit}xx" for suit in SUITS)
        raise InputError(
            f"{brief(term)} means different things in different tools: write {a}{b}xx for any "
            f"suits, or {suited} for a suited {a}{b}"
        )
    named = [(RANK_OF[rank], suit) for rank, suit in re.findall(_CARD, text) if rank]
    exact = bytes(4 * rank + SUITS.index(suit) for rank, suit in named if suit)
    if len(set(exact)) < len(exact):
        raise InputError(f"{brief(term)} holds a card twice")
    patterns, needed = rank_patterns(), as_set(exact)
    ranks = np.bincount([rank for rank, _ in named], minlength=13) if named else np.zeros(13)
    groups = np.flatnonzero((patterns.counts >= ranks).all(axis=1))
    hands = np.concatenate([patterns.members[group] for group in groups])
    fits = all_combos(4).sets[hands] & needed == needed
    if suited:
        fits &= patterns.suit_squares[hands] == _SUITED[suited]
    if not fits.any():
        raise InputError(f"no hand fits {brief(term)}")
    return hands[fits], len(hands) + 5000


def weigh_four_card_hands(terms: Iterator[Term]) -> NDArray[np.uint32]:
    weights = np.zeros(len(all_combos(4).cards), np.uint32)
    listed: dict[frozenset[int], int] = {}  # single hands, which may be very many

    def enter_listed() -> None:
        if listed:
            weights[combo_numbers(np.array(list(map(list, listed))))] = list(listed.values())
            listed.clear()

    looked_at = 0
    for term, weight in terms:
        cards = plain_cards(term) or b""
        if len(cards) == len(hand := frozenset(cards)) == 4:
            listed[hand] = weight
            continue
        enter_listed()
        hands, count = _hands(term)
        weights[hands], looked_at = weight, looked_at + count
        if looked_at > _MOST_LOOKED_AT:
            raise InputError("this range has too many broad terms; use Range.from_combos")
    enter_listed()
    return weights
