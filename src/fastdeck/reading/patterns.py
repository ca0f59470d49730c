"""Reads the cards that the user's pattern finds."""

import re
from collections.abc import Iterable, Iterator

from fastdeck._support.checks import brief
from fastdeck.errors import InputError
from fastdeck.reading.notations import Notation, Numbers
from fastdeck.reading.rows import Line, NumberedRow, Record, RowStream, batched

GIVE_A_PATTERN = "; to read only part of each line, give pattern="


def _notation_of(piece: str, names: Notation) -> Notation:
    """Return the notation that reads this piece. It is `names` if both do, or neither."""
    numbers = Numbers(dashes=True)
    return numbers if not names[piece] and numbers[piece] else names


def read_pieces(records: Iterable[Record], names: Notation, unit: str) -> RowStream:
    """Read rows whose every piece must be cards: by name or by number, as the very first is."""

    def rows() -> Iterator[NumberedRow]:
        notation: Notation | None = None
        for number, pieces in records:
            if notation is None:
                notation = _notation_of(pieces[0], names)
                stream.spelling = "names" if notation is names else "numbers"
            cards = [notation[piece] for piece in pieces]
            if not all(cards):
                unread = pieces[cards.index(b"")]
                raise InputError(f"{unit} {number}: {notation.fault(unread)}")
            yield number, b"".join(cards)

    stream = RowStream(batched(rows()), unit, spelling="names")
    return stream


def read_matches(lines: Iterable[Line], names: Notation, pattern: re.Pattern[str]) -> RowStream:
    """Read a row from each match. Its groups hold the cards, or else all of it does."""
    has_groups = pattern.groups > 0

    def records() -> Iterator[Record]:
        skipped = 0
        number = 0
        for number, line in lines:
            text = line.rstrip("\n").replace("\xa0", " ")
            matches = [match for match in pattern.finditer(text) if match[0]]
            if not matches:
                skipped += 1
            for match in matches:
                groups = match.groups() if has_groups else [match[0]]
                pieces = [piece for piece in groups if piece]
                yield number, pieces or [""]
        if skipped == number:
            raise InputError(f"the pattern {brief(pattern.pattern)} matches no line")
        stream.notes.append(f"Skipped {skipped:,} lines that the pattern does not match.")

    stream = read_pieces(records(), names, "line")
    return stream
