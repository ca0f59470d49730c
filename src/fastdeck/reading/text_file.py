"""Reads text in which each line is cards alone, but for labels."""

import contextlib
import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

from fastdeck._support.checks import brief
from fastdeck.errors import InputError
from fastdeck.reading.columns import counts_rows
from fastdeck.reading.layout import is_skipped
from fastdeck.reading.lookup import Lookup
from fastdeck.reading.notations import GIVE_LABELS, MOST_REMEMBERED, Notation, Numbers
from fastdeck.reading.patterns import GIVE_A_PATTERN
from fastdeck.reading.rows import Line, NumberedRow, RowStream, batched

# What may come before a line's cards: an id such as #12, or labels that end in a colon.
_PREFIX = re.compile(r"\s*#\d+\b:?|(?:[^:]*+:)+?\s")
# The colon of a time does not end a label, and nor does that of a bridge deal's first seat.
_LABEL = re.compile(r"(?<![^\s,;|])(?![NESW]:\w{0,14}\.)[^\s,;|:]+(?:(?<!\d):|:(?!\d))")
_MIXED_GAPS = (r"\d,\d", r"\d[\s;|]+\d")
_ANY_DIGIT = str.maketrans("123456789", "0" * 9)


class _Parsed(NamedTuple):
    """A line's cards, and where its labels part them."""

    prefix: str  # the label before the line's cards
    parts: list[bytes]  # the cards between its other labels


class TextFile:
    """A reader of plain text, whose notation is chosen by a `sample` of its lines.

    `is_whole` says whether all of the sample can be read, below its first few `titles`.
    """

    def __init__(self, sample: list[Line], titles: int, names: Notation) -> None:
        self._titles = sample[:titles]
        self._sample = sample[titles:]
        self._names = names
        self._notation = names
        self._is_counted = False  # whether the first number of each line counts the rows
        self._known: dict[str, bytes] = {}  # the cards of each word that can be looked up
        self._prefixes: set[str] = set()  # the labels that have begun lines, with 0 for each digit
        rows = self._sample_rows(names)
        if not all(rows):
            numbers = Numbers()
            by_number = self._sample_rows(numbers)
            if sum(map(bool, by_number)) > sum(map(bool, rows)):
                self._notation = numbers
                rows = by_number
                _, last_line = sample[-1]
                firsts = [row[0] for row in rows if row]
                self._is_counted = counts_rows(firsts) and not _PREFIX.match(last_line)
        self.is_whole = all(rows) and not self._is_counted

    def _sample_rows(self, notation: Notation) -> list[bytes]:
        """Return the cards of each line of the sample, or none for a line that cannot be read."""
        rows = [b""] * len(self._sample)
        for place, (_, line) in enumerate(self._sample):
            with contextlib.suppress(InputError):
                rows[place] = b"".join(self._parse(line, notation).parts)
        return rows

    def _holds_a_card(self, label: str) -> bool:
        """Say whether a label has a card. A deal's number is none, whatever the deck's names."""
        words = label.strip(": ")
        return not words.isdigit() and self._names.holds_a_card(words)

    def _prefix_of(self, line: str, notation: Notation) -> str:
        """Return the label before the line's cards, if there is one."""
        if notation[line]:
            return ""
        match = _PREFIX.match(line)
        if not match:
            return ""
        # Two cards before a label, as in "As Kd board:", are cards. One could be a word.
        leading = notation[_LABEL.split(line, maxsplit=1)[0]]
        if len(leading) >= 2:
            return ""
        if leading or self._holds_a_card(match[0]):
            raise InputError(f"the label {brief(match[0].strip())} holds a card")
        return match[0]

    def _parse(self, line: str, notation: Notation) -> _Parsed:
        if re.search(r"\[\s*\[", line):
            raise InputError("lists within lists must be valid JSON, alone in the file")
        prefix = self._prefix_of(line, notation)
        line = line[len(prefix) :]
        if notation is not self._names and all(re.search(gap, line) for gap in _MIXED_GAPS):
            raise InputError("a comma between two digits could be a decimal point")
        cards = notation[line]
        if cards:
            return _Parsed(prefix, [cards])
        if prefix.strip(": ").isdigit():  # as fastdeck deal prints it
            line = line.replace("board ", "board: ")
        for label in _LABEL.findall(line):
            if self._holds_a_card(label):
                raise InputError(f"the label {brief(label)} holds a card")
        texts = [text for text in _LABEL.split(line) if text.strip(" \t\n,;|")] or [""]
        parts = [notation[text] for text in texts]
        if not all(parts):
            raise InputError(notation.fault(texts[parts.index(b"")]))
        return _Parsed(prefix, parts)

    def _parse_and_learn(self, number: int, line: str) -> bytes:
        """Parse a line, and keep its words, so that later lines need only be looked up."""
        notation = self._notation
        try:
            prefix, parts = self._parse(line, notation)
        except InputError as error:
            note = "" if self._names.holds_a_card(line) or self._known else f" {GIVE_LABELS}"
            raise InputError(f"line {number}: {error}{note}{GIVE_A_PATTERN}") from None
        cards = b"".join(parts)
        words = re.findall(r"[^ \t,;|\n]{1,32}", line[len(prefix) :])
        labels = [word for word in words if re.fullmatch(r"board|\D+:", word)]
        by_word = {word: notation[word] for word in words if notation[word] or word in labels}
        # Some names, such as those with spaces, mean something else word by word.
        is_plain = b"".join(by_word.get(word, b"") for word in words) == cards
        if is_plain and len(self._known) + len(self._prefixes) < MOST_REMEMBERED:
            self._known.update(by_word)
            self._prefixes.add(prefix.translate(_ANY_DIGIT))
        return cards

    def _rows(self, lines: Iterator[Line]) -> Iterator[NumberedRow]:
        """Look each line up, and parse only those that cannot be."""
        look_up = Lookup(self._known, " \t,;|").read
        prefixes = self._prefixes
        titles = {line.strip() for _, line in self._titles}  # which joined files repeat
        for number, line in lines:
            label, colon, rest = line.partition(": ")
            is_label = label.isdigit() or (colon and f"{label.translate(_ANY_DIGIT)}: " in prefixes)
            cards = look_up(rest if colon and is_label else line)
            if not cards:
                match = _PREFIX.match(line)
                if match and match[0].translate(_ANY_DIGIT) in prefixes:
                    cards = look_up(line[match.end() :])
            if cards:
                yield number, cards
            elif not (is_skipped(line) or line.strip() in titles):
                yield number, self._parse_and_learn(number, line)

    def read(self, lines: Iterator[Line]) -> RowStream:
        """Read the whole file, from its first line."""
        stream = RowStream(batched(self._rows(lines)), "line")
        stream.spelling = "names" if self._notation is self._names else "numbers"
        for number, line in self._titles:
            stream.notes.append(f"Skipped as a title: line {number}, {brief(line.strip())}.")
        if self._sample:
            number, line = self._sample[0]
            if self._is_counted:
                raise InputError(f"line {number}: the first column counts the rows{GIVE_A_PATTERN}")
            with contextlib.suppress(InputError):  # which the rows then raise
                sizes = map(len, self._parse(line, self._notation).parts)
                stream.hand_ends = frozenset(itertools.accumulate(sizes))
        return stream
