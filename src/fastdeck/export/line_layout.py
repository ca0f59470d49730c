"""Where the lines of a text file have their cards, and where they have other words."""

import itertools
import math
import re
from collections import Counter

from fastdeck._support.checks import brief
from fastdeck.cards.notation import Word
from fastdeck.export.words import NUMBER, Notation, is_garbled, may_hold_a_card

_FEWEST_COUNTED = 10  # rows that show a column to be counting them


def cards_of(words: list[Word]) -> bytes:
    return b"".join(word.cards for word in words)


def other_words(words: list[Word]) -> list[tuple[int, str]]:
    """Each word that is not cards, with the number of cards before it."""
    places = itertools.accumulate(len(word.cards) for word in words)
    return [(at, word.text) for at, word in zip(places, words, strict=True) if not word.cards]


def _numerals(words: list[Word]) -> list[int]:
    return [index for index, word in enumerate(words) if NUMBER.fullmatch(word.text)]


def _usual(lengths: list[int]) -> int:
    """The length that accounts for the most, so that short titles cannot outvote a few rows."""
    return max(set(lengths), key=lambda n: (n * lengths.count(n), n), default=0)


def _row_counters(lines: list[list[Word]], fewest: int) -> set[int]:
    """Which of a line's numbers count the rows. They may skip, and may start again."""
    rows = [[float(words[index].text) for index in _numerals(words)] for words in lines]
    width = _usual(list(map(len, rows)))
    rows = [row for row in rows if len(row) == width]
    counters: set[int] = set()
    for at, column in enumerate(zip(*rows, strict=True) if len(rows) >= fewest else ()):
        falls = sum(b <= a for a, b in itertools.pairwise(column))
        # A rigged card may count up too, but it starts again and never meets its like.
        if falls == 0 or (10 * falls < len(rows) and any(row.count(row[at]) > 1 for row in rows)):
            counters.add(at)
    return counters


class LineLayout:
    """What a file's first lines have in common.

    Every word that names cards is read, wherever it stands. Any other word is skipped only at a
    place in the row where the first lines have such words, so a mistyped card is not.
    """

    def __init__(self, notation: Notation, lines: list[str]) -> None:
        self._notation = notation
        split = [list(notation.split(line)) for line in lines]
        self._counters = _row_counters(split[1:-1], _FEWEST_COUNTED)
        # A few rows cannot show a counter, but the header of fastdeck or pandas can.
        headers = [bool(re.match(r'"?(deal)?"?[,;\t]', line)) for line in lines]
        if len(lines) < _FEWEST_COUNTED + 3 and sum(headers) == 1:
            self._counters = {0}
        split = [self._without_counters(words) for words in split]
        self.size = _usual([len(cards_of(words)) for words in split if not _numbered_names(words)])
        rows = [words for words in split if len(cards_of(words)) == self.size]
        others = [other_words(words) for words in rows]
        self._kinds = len({card for words in rows for card in cards_of(words)})
        self._length = _usual(list(map(len, rows)))
        self._most_others = max(map(len, others), default=0)
        self._seen = Counter(text for row in others for text in {text for _, text in row})
        self.constant = {text for text, times in self._seen.items() if 2 * times > len(rows)}
        self.places = self._places_of(others)

    def _places_of(self, others: list[list[tuple[int, str]]]) -> frozenset[int]:
        counts = Counter(
            at for row in others for at in {at for at, text in row if not may_hold_a_card(text)}
        )
        doubts = Counter(at for row in others for at, text in row if may_hold_a_card(text))
        # At either end, a remark may be there only now and then.
        return frozenset(
            at
            for at, times in counts.items()
            if (2 * times > len(others) or (times > 1 and at in (0, self.size)))
            and 2 * doubts[at] < times
        )

    def _without_counters(self, words: list[Word]) -> list[Word]:
        if self._counters:
            for ordinal, index in enumerate(_numerals(words)):
                if ordinal in self._counters:
                    words[index] = words[index]._replace(cards=b"")
        return words

    def split(self, line: str) -> list[Word]:
        return self._without_counters(list(self._notation.split(line)))

    def fits(self, words: list[Word]) -> bool:
        in_place = all(at in self.places for at, _ in other_words(words))
        return in_place and 0 < len(cards_of(words)) == self.size

    def fault(self, words: list[Word]) -> str | None:
        """Why a line that does not fit cannot be read; None if only its length is wrong."""
        others, count = other_words(words), len(cards_of(words))
        if count not in (0, self.size) and len(others) <= self._most_others:
            return None
        if not others:
            return "there are no cards in it"
        _, word = min(
            others,
            key=lambda other: (
                not may_hold_a_card(other[1]),
                other[1] in self._seen,
                other[0] in self.places,
                other[1].isdigit(),
            ),
        )
        return f"{brief(word)} {self._notation.advice}"

    def is_remark(self, words: list[Word]) -> bool:
        """Whether this is a title, header or total, and not a row, even one with a slip."""
        if self.fits(words):
            return False
        if _numbered_names(words):
            return True
        strange = [text for _, text in other_words(words) if text not in self.constant]
        count, by_name = len(cards_of(words)), self._notation.spelling == "names"
        as_long_as_a_row = by_name and count > 0 and len(words) == self._length
        return not (count > len(strange) or as_long_as_a_row or any(map(is_garbled, strange)))

    def is_column_numbers(self, words: list[Word]) -> bool:
        """Whether this is a header such as 0, 1, 2, which a fair shuffle would hardly deal."""
        numbers = [float(words[index].text) for index in _numerals(words)]
        count = len(numbers)
        in_order = count > 1 and numbers in (list(range(count)), list(range(1, count + 1)))
        orders = math.perm(max(self._kinds, count), count)
        return in_order and (orders > 1000 or not self.fits(words))


def _numbered_names(words: list[Word]) -> bool:
    """Whether this is a header such as c1, c2, c3, where the later names pass for clubs."""
    first = any(re.fullmatch("[A-Za-z][01]", word.text) for word in words)
    return first and all(re.fullmatch(r"[A-Za-z]\d+", word.text) for word in words if word.cards)
