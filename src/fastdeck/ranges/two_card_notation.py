"""The terms of a range of two-card hands."""

import functools
import re
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastdeck._support.checks import brief
from fastdeck.cards.names import PACK, RANK_OF, RANKS, SUITS
from fastdeck.cards.notation import read_text
from fastdeck.errors import InputError
from fastdeck.ranges.hand_order import HAND_ORDER
from fastdeck.ranges.terms import NUMBER, Term

_ACE = 12
_HANDS = PACK * (PACK - 1) // 2


class _Kind(NamedTuple):
    """A kind of hand, such as AK, AKs or AhKh."""

    high: int
    low: int
    suits: str  # "" for any, "s", "o", or the suit of each card

    def __str__(self) -> str:
        if len(self.suits) == 2:
            return RANKS[self.high] + self.suits[0] + RANKS[self.low] + self.suits[1]
        return RANKS[self.high] + RANKS[self.low] + self.suits


class _Doubt(NamedTuple):
    """A term such as T9s+, to which some tools would add the connectors above it."""

    term: str
    kind: _Kind
    connectors: list[_Kind]


@functools.cache
def _combos(kind: _Kind) -> list[int]:
    """List the numbers of a kind's hands, as combos.py gives them."""
    numbers = []
    for high_suit, low_suit in product(range(4), repeat=2):
        high = 4 * kind.high + high_suit
        low = 4 * kind.low + low_suit
        suitedness = "s" if high_suit == low_suit else "o"
        if high > low and kind.suits in ("", suitedness, SUITS[high_suit] + SUITS[low_suit]):
            numbers.append(high * (high - 1) // 2 + low)
    return numbers


def _numbers(kinds: list[_Kind]) -> NDArray[np.intp]:
    return np.array([number for kind in kinds for number in _combos(kind)], np.intp)


def _read_kind(text: str, term: str) -> _Kind:
    """Read one kind from lower-case text. `term` is what was written, for messages."""
    match = re.fullmatch("([2-9tjqka])([2-9tjqka])([so]?)", text)
    if match:
        first, second, suits = match.groups()
        low, high = sorted((RANK_OF[first], RANK_OF[second]))
        if high == low and suits:
            raise InputError(f"{brief(term)}: a pair is neither suited nor offsuit")
        return _Kind(high, low, suits)
    try:
        cards = sorted(read_text(text), reverse=True)
    except InputError:
        raise InputError(
            f"{brief(term)} is not a hand or a span of hands, like AhKh, AKs, QQ+ or A5s-A2s"
        ) from None
    if len(cards) != 2 or cards[0] == cards[1] or cards[0] >= PACK:
        raise InputError(f"{brief(term)} is not a hand of two different cards")
    higher, lower = cards
    return _Kind(higher // 4, lower // 4, SUITS[higher % 4] + SUITS[lower % 4])


def _raised_together(kind: _Kind, top: int) -> list[_Kind]:
    """List a kind and those with both cards higher, until the high card is `top`."""
    high, low, suits = kind
    return [_Kind(high + up, low + up, suits) for up in range(top - high + 1)]


def _kickers(kind: _Kind, top: int) -> list[_Kind]:
    """List a kind and those with a higher kicker, until the kicker is `top`."""
    return [kind._replace(low=kicker) for kicker in range(kind.low, top + 1)]


def _span(first: str, last: str, term: str) -> list[_Kind]:
    """List the kinds from one end of a span, such as A5s-A2s or 99-66, to the other."""
    bottom, top = sorted((_read_kind(first, term), _read_kind(last, term)))
    suits = bottom.suits + top.suits
    if suits in ("s", "o") and bottom.high != bottom.low:  # KQ-JTs says "suited" once
        bottom = bottom._replace(suits=suits)
        top = top._replace(suits=suits)
    if bottom.suits == top.suits:
        if bottom.high - bottom.low == top.high - top.low:
            return _raised_together(bottom, top.high)
        if bottom.high == top.high and top.high != top.low:
            return _kickers(bottom, top.low)
    raise InputError(
        f"{brief(term)}: the ends of a span must share their suits, and their top card or their gap"
    )


@functools.cache
def _best_first() -> tuple[list[_Kind], NDArray[np.intp]]:
    """Return the 169 kinds from the best down, and the running count of their hands."""
    kinds = [_read_kind(name.lower(), name) for name in HAND_ORDER]
    return kinds, np.cumsum([len(_combos(kind)) for kind in kinds])


def _top(percent: float, term: str) -> list[_Kind]:
    """List the best kinds of hand, as many as come nearest to that share of all the hands."""
    if not 0 < percent <= 100:
        raise InputError(f"{brief(term)}: the top share must be above 0 and at most 100 per cent")
    kinds, counts = _best_first()
    nearest = np.abs(counts - percent * _HANDS / 100).argmin()
    return kinds[: nearest + 1]


def _with_any_kicker(rank: str, suits: str, plus: str) -> list[_Kind]:
    """List the kinds of a term such as Kxs, or with a `plus` those of the higher cards too."""
    lowest = RANK_OF[rank]
    highest = _ACE if plus else lowest
    return [_Kind(high, low, suits) for high in range(lowest, highest + 1) for low in range(high)]


def _read_term(term: str) -> tuple[list[_Kind], list[_Kind]]:
    """Return the kinds that a term holds, and the connectors that some tools would add."""
    lower_case = term.lower()
    if lower_case in ("random", "100%"):
        return [_Kind(high, low, "") for high in range(_ACE + 1) for low in range(high + 1)], []
    top_share = re.fullmatch(rf"top\s?({NUMBER})%", lower_case)
    if top_share:
        return _top(float(top_share[1]), term), []
    if re.fullmatch(f"{NUMBER}%", term):
        raise InputError(
            f"{brief(term)}: tools rank hands differently, so write top{term} for fastdeck's "
            "ranking, or list the hands meant"
        )

    text = lower_case.replace("10", "t").replace(" ", "")
    any_kicker = re.fullmatch(r"([3-9tjqka])x([so]?)(\+?)", text)
    if any_kicker:
        return _with_any_kicker(*any_kicker.groups()), []
    first, dash, last = text.partition("-")
    if dash:
        return _span(first, last, term), []
    kind = _read_kind(text.removesuffix("+"), term)
    if not text.endswith("+"):
        return [kind], []
    if kind.high == kind.low:
        return _raised_together(kind, _ACE), []
    connectors = _raised_together(kind, _ACE)[1:] if kind.high == kind.low + 1 else []
    return _kickers(kind, kind.high - 1), connectors


def weigh_two_card_hands(terms: Iterator[Term]) -> NDArray[np.uint32]:
    """Return the weight of every two-card hand, which is that of the last term to hold it.

    Tools disagree on whether T9s+ takes in the connectors above it, so both ways must agree.
    """
    weights = np.zeros(_HANDS, np.uint32)
    with_connectors = np.zeros(_HANDS, np.uint32)
    doubts = []

    @functools.cache  # a long text may repeat a broad term
    def read(term: str) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        kinds, connectors = _read_term(term)
        if connectors:
            doubts.append(_Doubt(term, kinds[0], connectors))
        return _numbers(kinds), _numbers(connectors)

    for term, weight in terms:
        hands, doubtful_hands = read(term)
        weights[hands] = weight
        with_connectors[hands] = weight
        with_connectors[doubtful_hands] = weight
    for term, kind, connectors in doubts:
        if (weights != with_connectors)[_numbers(connectors)].any():
            raise InputError(
                f"{brief(term)} means different things in different tools: write {kind} for "
                f"that hand alone, or {kind}-{connectors[-1]} for the connectors above it too"
            )
    return weights
