"""Reads a text file with one deck a line, however it was saved."""

import codecs
import io
import itertools
import re
from collections.abc import Iterator
from typing import BinaryIO

from fastdeck._core.vocabulary import Vocabulary
from fastdeck._support.checks import brief
from fastdeck.cards.names import UNKNOWN, Labels
from fastdeck.cards.notation import read_text
from fastdeck.errors import InputError
from fastdeck.fairness.setting import Spelling

_LONGEST_LINE = 2**18
_MOST_HEADINGS = 30
_LOOKAHEAD = _MOST_HEADINGS + 20
_MOST_REMEMBERED = 4096
_GAPS = str.maketrans(dict.fromkeys(",;|`[](){}\"'\ufeff\u200b\x1a", " "))
_NUMBER = re.compile(r"[+-]?\d{1,30}(\.\d{0,30})?(e[+-]?\d{1,2})?", re.ASCII | re.IGNORECASE)
_FIRST_FIELD = re.compile(r"\W*(\d{1,18})(?:\.0+)?(?!\w)[.)\"']?", re.ASCII)
_LABEL = re.compile(r".*:\s|[^:]*:(?!\d\d\b)")  # "deck 7:", but no part of a time of day
_COMMENT = re.compile(r"#(?!N/A|[A-Z/0]+[!?])")  # a spreadsheet's #REF! is not one
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def _encoding(start: bytes) -> str:
    if start.startswith((b"PK\x03\x04", b"\x1f\x8b", b"PAR1", b"\xd0\xcf\x11\xe0", b"\x93NUMPY")):
        raise InputError(
            "this is not a text file: save the decks as text or CSV, or in a .npy file"
        )
    for mark, encoding in _MARKS:
        if start.startswith(mark):
            return encoding
    if 4 * start.count(0) > len(start):
        return "utf-16-be" if start[::2].count(0) > start[1::2].count(0) else "utf-16-le"
    return "utf-8-sig"


def _words(line: str) -> list[str]:
    return line.translate(_GAPS).split()


def _lines(file: BinaryIO) -> Iterator[tuple[int, str]]:
    """Numbered lines, without blank ones and comments."""
    buffered = io.BufferedReader(file)  # type: ignore[type-var]
    # Bytes that do not decode are harmless in a title, and are refused in a deck.
    with io.TextIOWrapper(buffered, _encoding(buffered.peek(512)[:512]), "replace") as text:
        for number, line in enumerate(iter(lambda: text.readline(_LONGEST_LINE), ""), 1):
            if len(line) == _LONGEST_LINE:
                raise InputError(f"line {number} is too long: the file needs one deck a line")
            bare = line if line[0].isalnum() else line.translate(_GAPS).lstrip()
            if bare and not (bare[0] == "#" and _COMMENT.match(bare)):
                yield number, line


def _counts_up(words: list[str]) -> bool:
    """Whether these are column names such as 0, 1, 2 or c1, c2, c3."""
    prefix = words[0].rstrip("0123456789") if words else ""
    return len(words) > 1 and any(
        words == [f"{prefix}{first + i}" for i in range(len(words))] for first in (0, 1)
    )


class DeckFile:
    """`spelling` and `notes` tell how the file was understood, from its first lines."""

    def __init__(self, file: BinaryIO, labels: Labels = None) -> None:
        self._labels, self._lines = labels, _lines(file)
        self._known: dict[str, int] = {}
        self._short_words = Vocabulary(" \t\n" + "".join(map(chr, _GAPS)))  # the same, but faster
        self.notes: list[str] = []
        head = list(itertools.islice(self._lines, _LOOKAHEAD))
        sample = [line for _, line in head[-20:]]
        self._indexed, self._delimiter = False, ","
        self._wanted: list[bool] = []
        self.spelling: Spelling = "names"
        last = [word for line in sample[-5:] for word in _words(self._body(line))]
        if not labels or not set(last) & set(labels):
            numbers = sum(_NUMBER.fullmatch(word) is not None for word in last)
            self.spelling = "numbers" if 2 * numbers > len(last) else "names"
        self._find_other_columns(sample)
        self._indexed = self._has_index([self._body(line) for line in sample])
        skipped = list(itertools.takewhile(self._is_heading, head[:_MOST_HEADINGS]))
        if len(skipped) == _MOST_HEADINGS:  # these are decks, unshuffled or unreadable
            skipped = []
        self._head = head[len(skipped) :]
        # Files that were joined together repeat their headings, unless those pass for decks.
        self._headings = {
            line.strip("\ufeff\n ") for _, line in skipped if not self._is_card(self._body(line))
        }
        if skipped:
            numbered = ", ".join(str(number) for number, _ in skipped)
            self.notes.append(f"Skipped as a title or header: line {numbered}.")
        if self._indexed:
            self.notes.append("The first column counts the rows, and was skipped.")

    def _find_other_columns(self, lines: list[str]) -> None:
        """Columns that hold text but never a card, such as times and remarks."""
        for delimiter in "\t;,":
            rows = [self._body(line).split(delimiter) for line in lines]
            if len(rows) < 10 or len({len(row) for row in rows}) > 1 or len(rows[0]) < 2:
                continue
            wanted = [
                not any(map(_words, column))
                or any(self._is_card(part) for field in column for part in (field, *_words(field)))
                for column in zip(*rows, strict=True)
            ]
            if any(wanted) and not all(wanted):
                self._delimiter, self._wanted = delimiter, wanted
                others = ", ".join(str(i) for i, kept in enumerate(wanted, 1) if not kept)
                self.notes.append(f"Skipped for holding no cards: column {others}.")
            return

    @staticmethod
    def _has_index(lines: list[str]) -> bool:
        fields = [_FIRST_FIELD.match(line) for line in lines]
        values = [int(field[1]) for field in fields if field]
        return len(values) >= 10 and all(b == a + 1 for a, b in itertools.pairwise(values))

    def _body(self, line: str) -> str:
        """A line without its label, its other columns and its row number."""
        if ":" in line and not self._labels and (label := _LABEL.match(line)):
            line = line[label.end() :]
        if self._wanted and len(fields := line.split(self._delimiter)) == len(self._wanted):
            line = self._delimiter.join(itertools.compress(fields, self._wanted))
        if self._indexed and (field := _FIRST_FIELD.match(line)):
            return line[field.end() :]
        return line

    def _is_heading(self, numbered: tuple[int, str]) -> bool:
        line = numbered[1]
        words = _words(line)
        # A few numbers in order may well be a deck.
        counting = _counts_up(words) or _counts_up(_words(self._body(line)))
        if counting and (self.spelling == "names" or len(words) >= 8):
            return True
        if not self._labels and ":" in line and len(_words(self._body(line))) < 2:
            return True  # such as "seed: 42"
        try:
            self._read(line)
        except InputError:
            return not self._mostly_cards(self._body(line))
        return False

    def _mostly_cards(self, line: str) -> bool:
        """A first deck with a slip in it must be reported, and not skipped as a title."""
        fields = [field for field in re.split("[,;\t]", line) if _words(field)]
        pairs = re.findall("(?:10|.).", line.strip()) if self.spelling == "names" else []
        return any(
            2 * sum(map(self._is_card, parts[:100])) > len(parts[:100])
            for parts in (_words(line), fields, pairs if len(pairs) >= 5 else [])
        )

    def _is_card(self, word: str) -> bool:
        try:
            return bool(self._spell_out(word))
        except InputError:
            return False

    def _spell_out(self, text: str) -> list[int]:
        if self._labels and self.spelling == "names":
            return read_text(re.sub('[;\t"]', ",", text), self._labels)
        if self.spelling == "names":
            return read_text(text.translate(_GAPS))
        cards = []
        for word in _words(text):
            if not _NUMBER.fullmatch(word) or not float(word).is_integer():
                raise InputError(f"{brief(word)} is not a card's number, as the others are")
            if not 0 <= float(word) < UNKNOWN:
                raise InputError(
                    f"{brief(word)} is not a card: numbers run from 0 to {UNKNOWN - 1}, and the "
                    "copies of a card in a shoe share one"
                )
            cards.append(int(float(word)))
        return cards

    def _read(self, line: str) -> bytes:
        body = self._body(line)
        if quickly := self._short_words.read(body):
            return quickly
        words = _words(body)
        try:
            return bytes(map(self._known.__getitem__, words))
        except KeyError:
            cards = self._spell_out(body)
        # Where each word is a card, later lines need only look their words up.
        if len(cards) == len(words) and len(self._known) < _MOST_REMEMBERED and not self._labels:
            for word, card in zip(words, cards, strict=True):
                if (
                    word not in self._known
                    and self._is_card(word)
                    and self._spell_out(word) == [card]
                ):
                    self._known[word] = card
                    self._short_words.learn(word, card)
        return bytes(cards)

    def decks(self) -> Iterator[tuple[int, bytes]]:
        """Each deck, with its line number."""
        for number, line in itertools.chain(self._head, self._lines):
            if self._headings and line.strip("\ufeff\n ") in self._headings:
                continue
            try:
                yield number, self._read(line)
            except InputError as error:
                raise InputError(f"line {number}: {error}") from None
