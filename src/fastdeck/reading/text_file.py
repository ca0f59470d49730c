"""Reads text in which each line is cards alone, but for labels."""

import contextlib
import itertools
import re
from collections.abc import Iterator

from fastdeck._support.checks import brief
from fastdeck.errors import InputError
from fastdeck.reading.columns import counts_rows
from fastdeck.reading.layout import is_skipped
from fastdeck.reading.lookup import Lookup
from fastdeck.reading.notations import GIVE_LABELS, MOST_REMEMBERED, Notation, Numbers
from fastdeck.reading.patterns import advice
from fastdeck.reading.rows import Line, NumberedRow, RowStream, batched

_PREFIX = re.compile(r"\s*#\d+\b:?|(?:[^:]*+:)+?\s")
# The colon of a time does not end a label, and nor does that of a bridge deal's first seat.
_LABEL = re.compile(r"(?<![^\s,;|])(?![NESW]:\w{0,14}\.)[^\s,;|:]+(?:(?<!\d):|:(?!\d))")
_MIXED_GAPS = (r"\d,\d", r"\d[\s;|]+\d")
_ANY_DIGIT = str.maketrans("123456789", "0" * 9)


class TextFile:
    """`is_whole` says whether all of `sample` can be read, below its first few `titles`."""

    def __init__(self, sample: list[Line], titles: int, names: Notation) -> None:
        self._titles, self._sample, self._names = sample[:titles], sample[titles:], names
        self._notation, rows = names, [self._cards(line, names) for _, line in self._sample]
        self._is_counted, numbers = False, Numbers()
        if not all(rows):
            by_number = [self._cards(line, numbers) for _, line in self._sample]
            if sum(map(bool, by_number)) > sum(map(bool, rows)):
                self._notation, rows = numbers, by_number
                firsts = [row[0] for row in rows if row]
                self._is_counted = counts_rows(firsts) and not _PREFIX.match(sample[-1][1])
        self.is_whole = all(rows) and not self._is_counted

    def _holds_a_card(self, label: str) -> bool:
        """A deal's number is no card, even if the deck has such names."""
        return not label.strip(": ").isdigit() and self._names.holds_a_card(label.strip(": "))

    def _parts(self, line: str, notation: Notation) -> tuple[str, list[bytes]]:
        """The label before the line's cards, and the cards between its other labels."""
        if re.search(r"\[\s*\[", line):
            raise InputError("lists within lists must be valid JSON, alone in the file")
        prefix, cards = "", notation[line]
        if not cards and (match := _PREFIX.match(line)):
            # Two cards before a label, as in "As Kd board:", are cards. One could be a word.
            leading = notation[_LABEL.split(line, maxsplit=1)[0]]
            if len(leading) < 2:
                prefix, line = match[0], line[match.end() :]
                if leading or self._holds_a_card(prefix):
                    raise InputError(f"the label {brief(prefix.strip())} holds a card")
                cards = notation[line]
        if notation is not self._names and all(re.search(gap, line) for gap in _MIXED_GAPS):
            raise InputError("a comma between two digits could be a decimal point")
        if cards:
            return prefix, [cards]
        if prefix.strip(": ").isdigit():  # as fastdeck deal prints it
            line = line.replace("board ", "board: ")
        if label := next(filter(self._holds_a_card, _LABEL.findall(line)), None):
            raise InputError(f"the label {brief(label)} holds a card")
        texts = [text for text in _LABEL.split(line) if text.strip(" \t\n,;|")] or [""]
        if not all(parts := [notation[text] for text in texts]):
            raise InputError(notation.fault(texts[parts.index(b"")]))
        return prefix, parts

    def _cards(self, line: str, notation: Notation) -> bytes:
        with contextlib.suppress(InputError):
            return b"".join(self._parts(line, notation)[1])
        return b""

    def _advice(self) -> str:
        return advice([line for _, line in self._sample], self._names)

    def _rows(self, lines: Iterator[Line]) -> Iterator[NumberedRow]:
        notation, known, prefixes = self._notation, dict[str, bytes](), set[str]()
        look_up = Lookup(known, " \t,;|").read
        titles = {line.strip("\ufeff \n") for _, line in self._titles}
        for number, line in lines:
            label, colon, rest = line.partition(": ")
            is_label = label.isdigit() or (colon and f"{label.translate(_ANY_DIGIT)}: " in prefixes)
            cards = look_up(rest if colon and is_label else line)
            if not cards and (match := _PREFIX.match(line)):
                is_known = match[0].translate(_ANY_DIGIT) in prefixes
                cards = look_up(line[match.end() :]) if is_known else b""
            if not cards:
                if is_skipped(line) or line.strip("\ufeff \n") in titles:  # files may be joined
                    continue
                try:
                    prefix, parts = self._parts(line, notation)
                except InputError as error:
                    note = "" if self._names.holds_a_card(line) or known else f" {GIVE_LABELS}"
                    raise InputError(f"line {number}: {error}{note}{self._advice()}") from None
                cards = b"".join(parts)
                words = re.findall(r"[^ \t,;|\n]{1,32}", line[len(prefix) :])
                labels = [word for word in words if re.fullmatch(r"board|\D+:", word)]
                found = {word: notation[word] for word in words if notation[word] or word in labels}
                # Some names, such as those with spaces, mean something else word by word.
                is_plain = b"".join(found.get(word, b"") for word in words) == cards
                if is_plain and len(known) + len(prefixes) < MOST_REMEMBERED:
                    known.update(found)
                    prefixes.add(prefix.translate(_ANY_DIGIT))
            yield number, cards

    def read(self, lines: Iterator[Line]) -> RowStream:
        stream = RowStream(batched(self._rows(lines)), "line", advice=self._advice)
        stream.spelling = "names" if self._notation is self._names else "numbers"
        for number, line in self._titles:
            stream.notes.append(f"Skipped as a title: line {number}, {brief(line.strip())}.")
        for number, line in self._sample[:1]:
            if self._is_counted:
                raise InputError(f"line {number}: the first column counts the rows{self._advice()}")
            with contextlib.suppress(InputError):  # which the rows then raise
                sizes = map(len, self._parts(line, self._notation)[1])
                stream.labelled_places = frozenset(itertools.accumulate(sizes))
        return stream
