"""The terms of a range of four-card hands, as in Omaha."""

import functools
import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastdeck._support.checks import brief
from fastdeck.cards.names import RANK_OF, RANKS, SUITS
from fastdeck.cards.reader import plain_cards
from fastdeck.errors import InputError
from fastdeck.ranges.combos import all_combos, as_set, combo_numbers
from fastdeck.ranges.terms import Term

_MOST_LOOKED_AT = 30_000_000  # hands, over all the terms
_TERM_COST = 5000  # what reading a term costs, as hands looked at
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
_IN_NO_SYNTAX = "[^2-9tjqkacdhsx*wyzrno%$!&+{}<>.01-]"


class RankPatterns(NamedTuple):
    """The four-card hands, grouped by their ranks."""

    counts: NDArray[np.intp]  # for each group, its cards of each rank
    group_of: NDArray[np.intp]  # for each hand
    members: list[NDArray[np.intp]]  # for each group, the numbers of its hands
    suit_squares: NDArray[np.uint8]  # for each hand, the sum of the squares of its suit lengths


@functools.cache
def rank_patterns() -> RankPatterns:
    """Group every four-card hand by its ranks."""
    cards = all_combos(4).cards
    packed_ranks = (cards // 4).view(np.uint32).ravel()
    keys, group_of = np.unique(packed_ranks, return_inverse=True)
    group_ranks = keys.view(np.uint8).reshape(-1, 4, 1)
    counts = (group_ranks == np.arange(len(RANKS))).sum(axis=1)
    group_ends = np.bincount(group_of).cumsum()
    members = np.split(group_of.argsort(kind="stable"), group_ends[:-1])
    suits = cards.T % 4
    squares = (suits[:, None] == suits).sum(axis=(0, 1), dtype=np.uint8)
    return RankPatterns(counts, group_of, members, squares)


def _refusal(term: str, text: str) -> InputError:
    """Return the error for a term that cannot be read. `text` is its plain spelling."""
    if not re.search(_IN_NO_SYNTAX, text):
        for pattern, name in _UNSUPPORTED.items():
            if re.search(pattern, text):
                return InputError(f"{brief(term)}: four-card ranges do not take {name}")
    if re.fullmatch(rf"(?:{_CARD}){{1,3}}", text):
        whole = term + "x" * (4 - len(re.findall(_CARD, text)))
        return InputError(f"{brief(term)} is not four cards; for any other cards, write {whole}")
    return InputError(
        f"{brief(term)} is not four cards, like AAxx, AsKs**, or JT98$ds; x is any card"
    )


def _refuse_x_as_suit(term: str, cards_text: str) -> None:
    """Refuse a term such as AxKx, in which some tools read x as one suit for both cards."""
    match = re.fullmatch(r"([^x*])x(?!\1)([^x*])x", cards_text)
    if match is None:
        return
    first, second = map(str.upper, match.groups())
    suited = ",".join(f"{first}{suit}{second}{suit}xx" for suit in SUITS)
    raise InputError(
        f"{brief(term)} means different things in different tools: write {first}{second}xx for any "
        f"suits, or {suited} for a suited {first}{second}"
    )


def _hands(term: str) -> tuple[NDArray[np.intp], int]:
    """Return the hands that hold at least a term's cards and ranks, and how many were looked at."""
    if term.lower() in ("random", "100%"):
        text = "xxxx"
    else:
        text = term.lower().replace("10", "t").translate(_SYMBOLS)
    if not re.fullmatch(rf"(?:{_CARD}){{4}}(?:\$[ds]s)?", text):
        raise _refusal(term, text)
    cards_text, _, suited = text.partition("$")
    _refuse_x_as_suit(term, cards_text)
    named = [(RANK_OF[rank], suit) for rank, suit in re.findall(_CARD, cards_text) if rank]
    exact_cards = bytes(4 * rank + SUITS.index(suit) for rank, suit in named if suit)
    if len(set(exact_cards)) < len(exact_cards):
        raise InputError(f"{brief(term)} holds a card twice")

    patterns = rank_patterns()
    ranks = np.array([rank for rank, _ in named], np.intp)
    rank_counts = np.bincount(ranks, minlength=len(RANKS))
    groups = np.flatnonzero((patterns.counts >= rank_counts).all(axis=1))
    hands = np.concatenate([patterns.members[group] for group in groups])
    needed = as_set(exact_cards)
    fits = (all_combos(4).sets[hands] & needed) == needed
    if suited:
        fits &= patterns.suit_squares[hands] == _SUITED[suited]
    if not fits.any():
        raise InputError(f"no hand fits {brief(term)}")
    return hands[fits], len(hands)


def weigh_four_card_hands(terms: Iterator[Term]) -> NDArray[np.uint32]:
    """Return the weight of every four-card hand, which is that of the last term to hold it."""
    weights = np.zeros(len(all_combos(4).cards), np.uint32)
    listed: dict[frozenset[int], int] = {}  # single hands, which may be very many

    def enter_listed() -> None:
        if listed:
            hands = np.array(list(map(list, listed)))
            weights[combo_numbers(hands)] = list(listed.values())
            listed.clear()

    looked_at = 0
    for term, weight in terms:
        cards = plain_cards(term)
        if cards is not None and len(cards) == 4:
            hand = frozenset(cards)
            if len(hand) == 4:
                listed[hand] = weight
                continue
        enter_listed()
        hands, hands_seen = _hands(term)
        weights[hands] = weight
        looked_at += hands_seen + _TERM_COST
        if looked_at > _MOST_LOOKED_AT:
            raise InputError("this range has too many broad terms; use Range.from_combos")
    enter_listed()
    return weights
