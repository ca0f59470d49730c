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


class _Shape(NamedTuple):
    high: int
    low: int
    suits: str  # "" for any, "s", "o", or the suit of each card

    def __str__(self) -> str:
        if len(self.suits) == 2:
            return RANKS[self.high] + self.suits[0] + RANKS[self.low] + self.suits[1]
        return RANKS[self.high] + RANKS[self.low] + self.suits


@functools.cache
def _combos(shape: _Shape) -> list[int]:
    """The numbers of its hands; see combos.py."""
    numbers = []
    for first, second in product(range(4), repeat=2):
        high, low = 4 * shape.high + first, 4 * shape.low + second
        fits = ("", "s" if first == second else "o", SUITS[first] + SUITS[second])
        if shape.suits in fits and high > low:
            numbers.append(high * (high - 1) // 2 + low)
    return numbers


def _numbers(shapes: list[_Shape]) -> NDArray[np.intp]:
    return np.array([number for shape in shapes for number in _combos(shape)], np.intp)


def _shape(text: str, term: str) -> _Shape:
    if match := re.fullmatch("([2-9tjqka])([2-9tjqka])([so]?)", text):
        low, high = sorted(RANK_OF[rank] for rank in match.group(1, 2))
        if high == low and match[3]:
            raise InputError(f"{brief(term)}: a pair is neither suited nor offsuit")
        return _Shape(high, low, match[3])
    try:
        cards = sorted(read_text(text), reverse=True)
    except InputError:
        raise InputError(
            f"{brief(term)} is not a hand or a span of hands, like AhKh, AKs, QQ+ or A5s-A2s"
        ) from None
    if len(cards) != 2 or cards[0] == cards[1] or cards[0] >= PACK:
        raise InputError(f"{brief(term)} is not a hand of two different cards")
    return _Shape(cards[0] // 4, cards[1] // 4, SUITS[cards[0] % 4] + SUITS[cards[1] % 4])


def _raised_together(shape: _Shape, top: int) -> list[_Shape]:
    high, low, suits = shape
    return [_Shape(high + up, low + up, suits) for up in range(top - high + 1)]


def _kickers(shape: _Shape, top: int) -> list[_Shape]:
    return [shape._replace(low=kicker) for kicker in range(shape.low, top + 1)]


def _span(first: str, last: str, term: str) -> list[_Shape]:
    bottom, top = sorted((_shape(first, term), _shape(last, term)))
    suits = bottom.suits + top.suits
    if suits in ("s", "o") and bottom.high != bottom.low:  # KQ-JTs says "suited" once
        bottom, top = bottom._replace(suits=suits), top._replace(suits=suits)
    if bottom.suits == top.suits and bottom.high - bottom.low == top.high - top.low:
        return _raised_together(bottom, top.high)
    if bottom.suits == top.suits and bottom.high == top.high != top.low:
        return _kickers(bottom, top.low)
    raise InputError(
        f"{brief(term)}: the ends of a span must share their suits, and their top card or their gap"
    )


@functools.cache
def _best_first() -> tuple[list[_Shape], NDArray[np.intp]]:
    """With the running count of their hands."""
    shapes = [_shape(name.lower(), name) for name in HAND_ORDER]
    return shapes, np.cumsum([len(_combos(shape)) for shape in shapes])


def _top(percent: float, term: str) -> list[_Shape]:
    """Whole kinds of hand, as many as come nearest to that share of all the hands."""
    if not 0 < percent <= 100:
        raise InputError(f"{brief(term)}: the top share must be above 0 and at most 100 per cent")
    shapes, counts = _best_first()
    return shapes[: 1 + np.abs(counts - percent * _HANDS / 100).argmin()]


def _shapes(term: str) -> tuple[list[_Shape], list[_Shape]]:
    """The hands that a term holds, and the connectors that some tools would add."""
    text = term.lower().replace("10", "t").replace(" ", "")
    if term.lower() in ("random", "100%"):
        return [_Shape(high, low, "") for high in range(13) for low in range(high + 1)], []
    if match := re.fullmatch(rf"top\s?({NUMBER})%", term.lower()):
        return _top(float(match[1]), term), []
    if re.fullmatch(f"{NUMBER}%", term):
        raise InputError(
            f"{brief(term)}: tools rank hands differently, so write top{term} for fastdeck's "
            "ranking, or list the hands meant"
        )
    if match := re.fullmatch(r"([3-9tjqka])x([so]?)(\+?)", text):
        highs = range(RANK_OF[match[1]], _ACE + 1 if match[3] else RANK_OF[match[1]] + 1)
        return [_Shape(high, low, match[2]) for high in highs for low in range(high)], []
    first, dash, last = text.partition("-")
    if dash:
        return _span(first, last, term), []
    shape = _shape(text.removesuffix("+"), term)
    if not text.endswith("+"):
        return [shape], []
    if shape.high == shape.low:
        return _raised_together(shape, _ACE), []
    connectors = _raised_together(shape, _ACE)[1:] if shape.high == shape.low + 1 else []
    return _kickers(shape, shape.high - 1), connectors


def weigh_two_card_hands(terms: Iterator[Term]) -> NDArray[np.uint32]:
    """Tools disagree on whether T9s+ takes in the connectors above it, so both ways must agree."""
    weights, with_connectors = np.zeros(_HANDS, np.uint32), np.zeros(_HANDS, np.uint32)
    doubtful = []

    @functools.cache  # a long text may repeat a broad term
    def read(text: str) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        shapes, connectors = _shapes(text)
        if connectors:
            doubtful.append((text, shapes[0], connectors))
        return _numbers(shapes), _numbers(connectors)

    for text, weight in terms:
        hands, more = read(text)
        weights[hands] = with_connectors[hands] = with_connectors[more] = weight
    for text, hand, connectors in doubtful:
        if (weights != with_connectors)[_numbers(connectors)].any():
            raise InputError(
                f"{brief(text)} means different things in different tools: write {hand} for "
                f"that hand alone, or {hand}-{connectors[-1]} for the connectors above it too"
            )
    return weights
