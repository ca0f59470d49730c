"""Reads pieces of text that hold only cards, such as the groups of a pattern."""

import re
from collections.abc import Iterable, Iterator, Sequence

from fastdeck._support.checks import brief
from fastdeck.cards.names import Labels
from fastdeck.errors import InputError
from fastdeck.reading.rows import Line, NumberedRow, RowStream, Spelling, batched
from fastdeck.reading.text.words import notations_for

_MOST_REMEMBERED = 100_000


class Cells(dict[str, bytes]):
    """The cards in a piece of text that holds nothing else."""

    def __init__(self, labels: Labels, numbers: Spelling = "numbers") -> None:
        self._notations, self._numbers = notations_for(labels), numbers
        self.stream = RowStream(iter(()), "line")

    def __missing__(self, text: str) -> bytes:
        faults = []
        for notation in self._notations:
            words = list(notation.split(text))
            strays = [word.text for word in words if not word.cards]
            if words and not strays:
                by_name = notation.spelling == "names"
                self.stream.spelling = "names" if by_name else self._numbers
                if len(self) > _MOST_REMEMBERED:
                    self.clear()
                return self.setdefault(text, b"".join(word.cards for word in words))
            faults += [f"{brief(word)} {notation.advice}" for word in strays[:1]]
        is_number = re.fullmatch(r"[\d\s.,+-]+", text)
        raise InputError(faults[-1 if is_number else 0] if faults else "it has no card")

    def cards_in(self, text: str) -> bytes:
        """None at all, if it holds anything else."""
        try:
            return self[text]
        except InputError:
            return b""

    def row(self, where: str, number: int, texts: Sequence[str], names: Iterable[object]) -> bytes:
        try:
            return b"".join(map(self.__getitem__, texts))
        except InputError as error:
            name = dict(enumerate(names))[list(map(self.cards_in, texts)).index(b"")]
            raise InputError(
                f"{self.stream.unit} {number}, {where} {brief(name)}: {error}"
            ) from None

    def streaming(self, rows: Iterable[NumberedRow]) -> RowStream:
        self.stream.batches = batched(rows, 4096)
        return self.stream


def read_matches(lines: Iterable[Line], labels: Labels, pattern: re.Pattern[str]) -> RowStream:
    cells = Cells(labels)

    def rows() -> Iterator[NumberedRow]:
        skipped = number = 0
        for number, line in lines:
            matches = [
                match
                for match in pattern.finditer(line.rstrip("\n").replace("\xa0", " "))
                if match[0]
            ]
            skipped += not matches
            for match in matches:
                groups = {k: text for k, text in enumerate(match.groups() or [match[0]], 1) if text}
                yield number, cells.row("group", number, [*groups.values()] or [""], groups or [1])
        if skipped == number:
            raise InputError(f"the pattern {brief(pattern.pattern)} matches no line")
        cells.stream.notes.append(f"Skipped {skipped:,} lines that the pattern does not match.")

    return cells.streaming(rows())
