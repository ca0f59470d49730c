"""Splits a line into words and reads each, whether its cards are names, numbers or labels."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from fastdeck._support.checks import brief
from fastdeck.cards.names import UNKNOWN, Labels
from fastdeck.cards.notation import SEPARATORS, Word, read_words
from fastdeck.export.csv_file import cell_text
from fastdeck.reading.rows import Spelling

NUMBER = re.compile(r"[+-]?\d{1,30}(\.\d{0,30})?(e[+-]?\d{1,3})?", re.ASCII | re.IGNORECASE)
GAPS = SEPARATORS + "{}<>=:*`\x1a"
_NUMBER_GAPS = GAPS.replace("/", "").replace(":", "")  # dates and times stay whole
_LETTER = rf"[^\s{re.escape(GAPS)}]"
_MILLISECONDS = r"(?<=:\d\d:\d\d),(?=\d{3}(?!\d|,\d))"
# A number is no card if it is part of a name in CSV, such as '7 or Red 1, or if a colon follows.
_NUMBER_WORD = (
    r"'\d+(?![\w'.])|(?<=,)(?:[^\W\d]+ )++\d+(?=,|$)"
    rf"|(?:{_LETTER}|/|(?<=\d):(?=\d\d)|{_MILLISECONDS})+(?P<colon>:|(?=['\"]:))?"
)


class Notation(NamedTuple):
    """One way of writing cards. `gaps` is None if a card's name may have gaps in it."""

    spelling: Spelling
    split: Callable[[str], Iterator[Word]]
    gaps: str | None
    advice: str


def _numbers(line: str) -> Iterator[Word]:
    for match in re.finditer(_NUMBER_WORD, line):
        number = float(match[0]) if match["colon"] is None and NUMBER.fullmatch(match[0]) else -1.0
        is_card = number.is_integer() and 0 <= number < UNKNOWN
        yield Word(*match.span(), match[0], bytes([int(number)] if is_card else []))


_NAMES = Notation(
    "names",
    lambda line: read_words(line, GAPS),
    GAPS,
    "is not a card; write a rank and a suit, like Ah or 10d",
)
_NUMBERS = Notation(
    "numbers",
    _numbers,
    _NUMBER_GAPS,
    f"is not a card's number: they run from 0 to {UNKNOWN - 1}, and copies of a card share one",
)


def _labelled(labels: Sequence[str]) -> Notation:
    codes = {"??": UNKNOWN}
    for spell in (lambda label: cell_text(label, True), str):
        codes.update({spell(label): code for code, label in enumerate(labels) if label})
    names = "|".join(map(re.escape, sorted(codes, key=len, reverse=True)))
    word = re.compile(rf"(?:{names})(?!{_LETTER})|{_LETTER}+")

    def split(line: str) -> Iterator[Word]:
        for match in word.finditer(line):
            cards = [codes[match[0]]] if match[0] in codes else []
            yield Word(*match.span(), match[0], bytes(cards))

    gaps = GAPS if all(re.fullmatch(f"{_LETTER}+", label) for label in labels) else None
    return Notation("names", split, gaps, f"is not one of this deck's cards, {brief(labels)}")


def notations_for(labels: Labels) -> tuple[Notation, Notation]:
    """By name, and by number."""
    return _NAMES if labels is None else _labelled(labels), _NUMBERS


def notation_of(lines: list[str], labels: Labels) -> Notation:
    """Numbers are the cards only if names are fewer, and do not change from line to line."""
    by_name = notations_for(labels)[0]
    named = [b"".join(word.cards for word in by_name.split(line)) for line in lines]
    numbers = sum(len(word.cards) for line in lines for word in _numbers(line))
    changing = len(set(named) - {b""}) > max(1, len(lines) // 3)
    if labels is None and max(map(len, named)) == 1:  # 2s and 3s may be seconds
        changing &= len({card % 4 for card in b"".join(named)}) > 1
    return by_name if changing or sum(map(len, named)) >= numbers else _NUMBERS


def is_garbled(word: str) -> bool:
    """Whether a word that is not cards looks like several of them with a slip."""
    plain = re.findall("(?:10|[2-9TJQKA])[cdhs♠-♧]", word)
    loose = re.findall("(?i)(?:10|[2-9tjqka])[cdhs]|[cdhs♠-♧](?:10|[2-9tjqka])", word)
    found = max(len(plain) * (len(plain) > 1), len(loose) * (len(loose) > 4))
    bridge_hand = word.count(".") > 1 and len(re.findall("[2-9TJQKA]", word)) > 10
    return 4 * found >= len(word) or (bridge_hand and bool(re.search("[AKQJ]", word)))


def may_hold_a_card(word: str) -> bool:
    part = r"(?<![^\W_])(?:10|[2-9TJQKA])[cdhs](?![^\W_])|[♠-♧]"
    return is_garbled(word) or bool(re.search(part, word))
