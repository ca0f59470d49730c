"""Weighted ranges of two-card hands."""

import itertools
import re
from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastdeck._support.checks import brief
from fastdeck._support.pickling import Pickled
from fastdeck.cards.arrays import Cards, CardsLike, as_list
from fastdeck.cards.names import PACK, RANKS
from fastdeck.cards.notation import read_text
from fastdeck.errors import InputError, InputTypeError

Combo: TypeAlias = tuple[int, int]  # the higher card first

WHOLE = 1_000_000  # weights are kept in millionths, so that dealing needs no floating point
_LONGEST = 100_000
_NUMBER = r"(?:\d{1,9}(?:\.\d{0,30})?|\.\d{1,30})(?:e-?\d{1,2})?"
_SHAPE = r"([2-9tjqka])([2-9tjqka])([so]?)"
_TOKEN = rf"""[\s,;\ufeff]+
    | \[(?P<open>{_NUMBER})\] | \[/(?P<close>{_NUMBER})\]
    | (?P<percent>{_NUMBER})%\s?\( | (?P<end>\))
    | (?P<hands>[^\s,;:@\[\]()]+(?:\s-\s[^\s,;:@\[\]()]+)?)
      (?:\s?:\s?(?P<fraction>{_NUMBER})(?P<sign>%)? | \s?@\s?(?P<at>{_NUMBER})%?)?
      (?=[\s,;\[)]|$)"""


def _combos(high: int, low: int, kind: str) -> Iterator[Combo]:
    for first, second in itertools.product(range(4), repeat=2):
        wanted = {"s": first == second, "o": first != second, "": True}[kind]
        if wanted and 4 * high + first > 4 * low + second:
            yield 4 * high + first, 4 * low + second


def _shape(text: str, term: str) -> tuple[int, int, str]:
    match = re.fullmatch(_SHAPE, text)
    if match is None:
        raise InputError(
            f"{brief(term)} is not a hand or a span of hands, like AhKh, AKs, QQ+ or A5s-A2s"
        )
    low, high = sorted(RANKS.index(rank.upper()) for rank in match.group(1, 2))
    if high == low and match[3]:
        raise InputError(f"{brief(term)}: a pair is neither suited nor offsuit")
    return high, low, match[3]


def _ranks_between(first: str, last: str, term: str) -> list[tuple[int, int, str]]:
    bottom, top = sorted((_shape(first, term), _shape(last, term)))
    high, low, kind = bottom
    if kind == top[2] and high - low == top[0] - top[1]:
        return [(high + up, low + up, kind) for up in range(top[0] - high + 1)]
    if kind == top[2] and high == top[0] != top[1]:
        return [(high, kicker, kind) for kicker in range(low, top[1] + 1)]
    raise InputError(f"{brief(term)}: the ends of a span must share their top card or their gap")


def _ranks_from(first: str, term: str) -> list[tuple[int, int, str]]:
    high, low, kind = _shape(first, term)
    if high == low:
        return [(rank, rank, "") for rank in range(low, 13)]
    if high == low + 1 and high < 12:
        hand = RANKS[high] + RANKS[low] + kind
        raise InputError(
            f"{brief(term)} means different things in different tools: "
            f"write {hand} for that hand alone, or {hand}-AK{kind} for the connectors above it too"
        )
    return [(high, kicker, kind) for kicker in range(low, high)]


def _expand(term: str) -> list[Combo]:
    text = term.lower().replace("10", "t").replace(" ", "")
    if text == "random":
        return [(high, low) for high in range(PACK) for low in range(high)]
    if text.endswith("%"):
        raise InputError(f"{brief(term)}: tools rank hands differently, so list the hands meant")
    try:
        cards = sorted(read_text(term), reverse=True)
    except InputError:
        first, dash, last = text.partition("-")
        if dash:
            shapes = _ranks_between(first, last, term)
        else:
            shapes = _ranks_from(text[:-1], term) if text.endswith("+") else [_shape(text, term)]
        return [combo for shape in shapes for combo in _combos(*shape)]
    if len(cards) != 2 or cards[0] == cards[1] or cards[0] >= PACK:
        raise InputError(f"{brief(term)} is not a hand of two different cards")
    return [(cards[0], cards[1])]


def _weight(number: str, whole: int, term: str) -> float:
    weight = float(number) / whole
    if weight > 1 or 0 < weight * WHOLE < 0.999:
        raise InputError(f"{brief(term)}: a weight must be 0, or from {whole / WHOLE:g} to {whole}")
    return weight


def _read_range(text: str) -> dict[Combo, int]:
    weights: dict[Combo, int] = {}
    groups: list[tuple[str, float]] = []  # what closes each open group, and its weight
    token, at = re.compile(_TOKEN, re.VERBOSE | re.IGNORECASE), 0
    while at < len(text):
        match = token.match(text, at)
        if match is None:
            raise InputError(f"cannot read the range from {brief(text[at:])} on")
        term, at = match[0], match.end()
        if number := match["open"] or match["percent"]:
            if groups:
                raise InputError(f"{brief(term)} opens a weighted group inside another")
            groups.append((f"[/{number}]" if match["open"] else ")", _weight(number, 100, term)))
        elif match["close"] or match["end"]:
            if not groups or groups.pop()[0] != term:
                raise InputError(f"{brief(term)} closes nothing in the range")
        elif match["hands"]:
            weight = groups[0][1] if groups else 1.0
            if number := match["fraction"] or match["at"]:
                if groups:
                    raise InputError(f"{brief(term)} has a weight inside a weighted group")
                weight = _weight(number, 100 if match["at"] or match["sign"] else 1, term)
            weights.update(dict.fromkeys(_expand(match["hands"]), round(weight * WHOLE)))
    if groups:
        raise InputError(f"the range lacks its closing {groups[0][0]!r}")
    return weights


class Range(Pickled):
    """Two-card hands with weights. Where terms overlap, the last one's weight holds.

    >>> hands = Range("QQ+, AKs, A5s-A2s:0.5")
    >>> len(hands), float(hands.weights.sum()), "AhKh" in hands
    (38, 30.0, True)
    """

    def __init__(self, text: str) -> None:
        if not isinstance(text, str):
            raise InputTypeError(f"a range must be text, not {brief(text)}")
        if len(text) > _LONGEST:
            raise InputError(f"a range may have at most {_LONGEST:,} characters")
        self._text = text
        self._millionths = {
            combo: weight for combo, weight in sorted(_read_range(text).items()) if weight
        }
        if not self._millionths:
            raise InputError(f"the range {brief(text)} holds no hands")

    @property
    def combos(self) -> Cards:
        """Shape (len(range), 2): each hand, higher card first, in rising order."""
        return np.array(list(self._millionths), np.uint8)

    @property
    def weights(self) -> NDArray[np.float64]:
        """The weight of each of `combos`, above 0 and at most 1."""
        return np.array(list(self._millionths.values()), np.float64) / WHOLE

    def within(self, deck: bytes) -> list[tuple[int, int, int]]:
        """(high card, low card, weight in millionths) for each hand that `deck` can deal."""
        held = set(deck)
        return [(*combo, n) for combo, n in self._millionths.items() if held.issuperset(combo)]

    def __len__(self) -> int:
        return len(self._millionths)

    def __contains__(self, hand: CardsLike) -> bool:
        return tuple(sorted(as_list(hand), reverse=True)) in self._millionths

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Range) and self._millionths == other._millionths

    def __hash__(self) -> int:
        return hash(tuple(self._millionths.items()))

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"Range({self._text!r})"

    def _state(self) -> dict[str, Any]:
        return {"text": self._text, "millionths": self._millionths}

    def _restore(self, state: dict[str, Any]) -> None:
        self._text, self._millionths = state["text"], state["millionths"]
