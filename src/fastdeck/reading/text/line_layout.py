"""Where the lines of a text file have their cards, and where they have other words."""

import itertools
import math
import re
from collections import Counter

from fastdeck._support.checks import brief
from fastdeck.cards.names import PACK
from fastdeck.cards.notation import Word
from fastdeck.reading.text.words import GAPS, NUMBER, Notation, is_garbled, may_hold_a_card

_FEWEST_COUNTED = 10  # rows that show a column to be counting them
_ALSO_A_WORD = re.compile(r"[\d.]+[sdh]?|[a-z]+")  # 3, 3s and as, but not Kd
_NO_CARD_FOLLOWS = re.compile(r"(?i)(.*_)?(id|table|game|round|shoe|seed|took|elapsed|duration)")


def cards_of(words: list[Word]) -> bytes:
    return b"".join(word.cards for word in words)


def other_words(words: list[Word]) -> list[tuple[int, str]]:
    """Each word that is not cards, with the number of cards before it."""
    places = itertools.accumulate(len(word.cards) for word in words)
    return [(at, word.text) for at, word in zip(places, words, strict=True) if not word.cards]


def _form(word: str) -> str:
    """So that one date or time stands for all."""
    return re.sub(r"\d+", "0", word)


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


def _stands_alone(line: str, words: list[Word], at: int) -> bool:
    """Whether no card is beside this word, as in "took 3s", or a list opens right after it."""
    before, after = words[max(at - 1, 0) : at], words[at + 1 : at + 2]
    listed = bool(after and set("[:") & set(line[words[at].end : after[0].start]))
    return not cards_of(before) and (listed or not cards_of(after))


def _is_id(column: tuple[Word, ...]) -> bool:
    others = {word.text for word in column if not word.cards and not may_hold_a_card(word.text)}
    return len(others) > max(len(column) // 2, 1)


def _may_be_a_word(column: tuple[Word, ...], starts_line: bool) -> bool:
    """Whether the cards at this place could all be prose, numbers or seconds."""
    texts = {word.text.lower() if starts_line else word.text for word in column if word.cards}
    endings = {text[-1] for text in texts if text[-1].isalpha()}
    return bool(texts) and len(endings) < 2 and all(map(_ALSO_A_WORD.fullmatch, texts))


def _is_not_dealt(column: tuple[Word, ...], rests: list[bytes], label: str) -> bool:
    """Whether these cannot have come from the deck that gave the rest of each row.

    A rigged card is as steady as a word, but it is seldom a copy too many. If it is, a `label`
    such as "house:" keeps it, so that the audit finds the fault.
    """
    pool = set(b"".join(rests))
    copies = [max(Counter(rest).values(), default=1) for rest in rests]
    surplus = sum(
        len(word.cards) == 1 and rest.count(word.cards) == most
        for word, rest, most in zip(column, rests, copies, strict=True)
    )
    if 2 * surplus > len(rests) and min(map(len, rests)) >= len(pool):  # whole decks
        return True
    highest = max([PACK, *pool]) + PACK // 4
    foreign = sum(not word.cards or word.cards[0] > highest for word in column)
    texts = {word.text for word in column}
    numbered = len(texts) > 1 and bool(texts & {"0", "1"})
    repeats = surplus > 1 and max(copies) == 1 and (numbered or not set(":=") & set(label))
    named = bool(_NO_CARD_FOLLOWS.fullmatch(label.strip(GAPS + " \t")))
    return _is_steady(column) and (foreign > 2 or repeats or named)


def _is_steady(column: tuple[Word, ...]) -> bool:
    return len({word.cards for word in column}) <= min(len(column) / 2, PACK / 2)


class LineLayout:
    """What a file's first lines have in common.

    Every word that names cards is read, unless the first lines show that its place holds an id, a
    counter or prose. Any other word is skipped only at a place in the row where the first lines
    have such words, so a mistyped card is not. `doubts` names what could be taken either way.
    """

    def __init__(self, notation: Notation, lines: list[str]) -> None:
        self._notation = notation
        self.doubts: list[str] = []
        split = [list(notation.split(line)) for line in lines]
        self._counters = _row_counters(split[1:-1], _FEWEST_COUNTED)
        # A few rows cannot show a counter, but the header of fastdeck or pandas can.
        headers = sum(bool(re.match(r'"?(deal)?"?[,;\t]', line)) for line in lines)
        if len(lines) < _FEWEST_COUNTED + 3 and headers == 1:
            self._counters = {0}
        middle = split[len(split) // 2]
        for ordinal, index in enumerate(_numerals(middle)):
            if ordinal in self._counters and middle[index].cards and (ordinal or headers != 1):
                self.doubts.append(f"Skipped number {ordinal + 1} of each line: it counts up.")
        split = [self._without_counters(words) for words in split]
        self._find_asides(lines, split)
        split = list(map(self._without_asides, lines, split))
        self.size = _usual([len(cards_of(words)) for words in split if not _numbered_names(words)])
        rows = [words for words in split if len(cards_of(words)) == self.size]
        others = [other_words(words) for words in rows]
        self._kinds = max((card + 1 for words in rows for card in cards_of(words)), default=0)
        self._length = _usual(list(map(len, rows)))
        self._most_others = max(map(len, others), default=0)
        self._seen = Counter(text for row in others for text in {text for _, text in row})
        self.constant = {text for text, times in self._seen.items() if 2 * times > len(rows)}
        self.places = self._places_of(others)

    def _find_asides(self, lines: list[str], split: list[list[Word]]) -> None:
        """Which places hold no cards, though a word there may look like one."""
        self._width = width = _usual([len(words) for words in split if cards_of(words)])
        usual = [n for n, words in enumerate(split) if len(words) == width and cards_of(words)]
        rows = [split[n] for n in usual]
        columns = list(zip(*rows, strict=True))
        self._ids = {at for at, column in enumerate(columns) if _is_id(column)}
        lone = {
            at
            for at in set(range(width)) - self._ids
            if all(_stands_alone(lines[n], split[n], at) for n in usual)
            and _may_be_a_word(columns[at], at == 0)
        }
        steady = {at for at in lone if _is_steady(columns[at])}
        self._asides = set(self._ids)
        for at in sorted(lone):
            dealt = set(range(width)) - self._ids - steady - {at}
            rests = [cards_of([row[place] for place in dealt]) for row in rows]
            word = f"word {at + 1} of each line, such as {brief(rows[-1][at].text)}"
            label = lines[usual[-1]][rows[-1][max(at - 1, 0)].start : rows[-1][at].start]
            if any(rests) and _is_not_dealt(columns[at], rests, label):
                self._asides.add(at)
                self.doubts.append(f"Skipped {word}: it does not seem to be dealt.")
            elif any(rests) and (at in steady or len(rows) < _FEWEST_COUNTED):
                self.doubts.append(f"Read as a card: {word}. Take it out if it is not one.")
        self._harmless = {word.text for at in self._asides for word in columns[at]}
        for at in sorted(self._ids):
            if named := [word.text for word in columns[at] if word.cards]:
                self.doubts.append(f"Skipped {brief(named[0])}: other lines have an id there.")

    def _without_asides(self, line: str, words: list[Word]) -> list[Word]:
        for place in self._asides:
            # Lines may differ in length, so a place counts from the nearer end.
            at = place if 2 * place < self._width else place + len(words) - self._width
            if 0 <= at < len(words) and words[at].cards:
                same_shape = place in self._ids and len(words) == self._width
                if same_shape or _stands_alone(line, words, at):
                    words[at] = words[at]._replace(cards=b"")
        return words

    def _places_of(self, others: list[list[tuple[int, str]]]) -> frozenset[int]:
        def doubtful(text: str) -> bool:
            seconds = re.fullmatch(r"[\d.]+s", text)
            return may_hold_a_card(text) and not seconds and text not in self._harmless

        counts = Counter(at for row in others for at in {at for at, t in row if not doubtful(t)})
        doubts = Counter(at for row in others for at, text in row if doubtful(text))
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
        words = self._without_counters(list(self._notation.split(line)))
        return self._without_asides(line, words)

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
        forms = {_form(text) for text in self._seen}
        _, word = min(
            others,
            key=lambda other: (
                not may_hold_a_card(other[1]),
                _form(other[1]) in forms,
                not re.search(r"[2-9TJQKA][cdhs]|\b[2-9TJQKA]\w\b", other[1]),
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

    def chance_of_header(self, words: list[Word]) -> float | None:
        """The chance that a fair deal looks like this header, 0, 1, 2; None if it is not one."""
        numbers = [float(words[index].text) for index in _numerals(words)]
        count = len(numbers)
        if count > 1 and numbers in (list(range(count)), list(range(1, count + 1))):
            return self.fits(words) / math.perm(max(self._kinds, count), count)
        return 1.0 if numbers == [0] and len(words) == 1 and self.fits(words) else None


def _numbered_names(words: list[Word]) -> bool:
    """Whether this is a header such as c1, c2, c3, where the later names pass for clubs."""
    first = any(re.fullmatch("[A-Za-z][01]", word.text) for word in words)
    return first and all(re.fullmatch(r"[A-Za-z]\d+", word.text) for word in words if word.cards)
