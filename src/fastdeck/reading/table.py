"""Reads the rows of a table, whatever its format."""

import re
from collections.abc import Iterable, Iterator, Sequence

from fastdeck._support.blanks import is_blank
from fastdeck._support.checks import brief
from fastdeck.cards.names import UNKNOWN_BYTE
from fastdeck.errors import InputError
from fastdeck.reading.column_choice import Sample
from fastdeck.reading.notations import GIVE_LABELS, Notation, Numbers
from fastdeck.reading.rows import NumberedRow, Record, RowStream, batched
from fastdeck.reading.selection import Selection, named_columns

_has_a_word = re.compile(r"[^\d\s.,:/+#-]").search


class TableReader:
    """A reader of cards from the `columns` that the user chose, or else that the sample shows.

    Unless the user chose, no cell of the `others` may hold cards. `sizes` has the number of cards
    that each column is padded to, if the columns are padded.
    """

    def __init__(self, sample: Sample, selection: Selection) -> None:
        self._sample = sample
        self._is_chosen = selection.columns is not None
        self.names = sample.names
        self.width = len(sample.titles)
        self.columns = self._find_columns(selection)
        self.others = [] if self._is_chosen else sorted(set(range(self.width)) - set(self.columns))
        self.has_one_each = not self._is_chosen and bool(sample.own or not sample.named)
        self.sizes: list[int] | None = None
        self.stream = RowStream(iter(()), sample.unit, width=len(self.columns))
        if self._is_chosen and not selection.is_for_audit:
            self._pad_to([1 if place in sample.numeric else 0 for place in self.columns])

        self.notation: Notation = self.names
        self.stream.spelling = "names"
        if set(self.columns).isdisjoint(sample.named):
            self.notation = Numbers(dashes=self._is_chosen)
            self.stream.spelling = "codes" if set(self.columns) <= set(sample.own) else "numbers"

        titles = [sample.titles[place] for place in self.others]
        skipped = [title for title in titles if title not in ("", "deal")]
        if skipped:
            self.stream.notes.append(f"Skipped the columns {brief(skipped)}.")

    def _find_columns(self, selection: Selection) -> list[int]:
        if selection.columns is None:
            return self._sample.card_columns()
        try:
            return named_columns(selection.columns, self._sample.header or [""] * self.width)
        except InputError as error:
            raise InputError(f"{error}{self._sample.listing()}") from None

    def _pad_to(self, sizes: list[int]) -> None:
        self.sizes = sizes
        self.stream.column_sizes[sum(sizes)] = tuple(sizes)

    def _padded(self, parts: list[bytes], sizes: list[int]) -> bytes:
        """Join a row's parts, each padded to its column's size. A longer part widens its column."""
        longest = list(map(max, sizes, map(len, parts)))
        if longest != sizes:
            self._pad_to(longest)
        return b"".join(
            part.ljust(size, UNKNOWN_BYTE) for part, size in zip(parts, longest, strict=True)
        )

    def row(self, number: int, cells: Sequence[str]) -> bytes:
        """Return a row's cards, or none if it is one to skip."""
        if len(cells) < self.width:
            cells = [*cells, *[""] * (self.width - len(cells))]
        elif not all(map(is_blank, cells[self.width :])):
            unit = self.stream.unit
            raise InputError(f"{unit} {number} has {len(cells)} cells, not {self.width}")

        parts = [self.notation[cells[place]] for place in self.columns]
        # A number is never a card in the other columns, even if the deck has such names.
        strays = [
            place
            for place in self.others
            if _has_a_word(cells[place]) and self.names.is_cards(cells[place])
        ]
        cards = b"".join(parts)
        has_sizes_right = len(cards) == len(parts) or not self.has_one_each
        if cards and self.sizes == list(map(len, parts)):
            return cards
        if self.sizes is None and all(parts) and not strays and has_sizes_right:
            return cards

        unread = [place for place, part in zip(self.columns, parts, strict=True) if not part]
        faulty = [place for place in unread if not is_blank(cells[place])]
        if not (cards or faulty or strays):
            return b""
        if self.sizes is not None and not faulty:
            return self._padded(parts, self.sizes)
        if [cell.strip() for cell in cells] == self._sample.header:
            return b""  # files that were joined together repeat their header
        raise self._refusal(number, cells, strays, faulty or unread)

    def _refusal(
        self, number: int, cells: Sequence[str], strays: list[int], unread: list[int]
    ) -> InputError:
        """Name a row's first stray card, or else its first unread cell, or else its longest."""
        columns_are_sure = self._is_chosen or self._sample.own or self._sample.named
        if strays:
            place = strays[0]
            fault = f"{brief(cells[place])} is cards, outside the columns of cards"
        elif unread:
            place = unread[0]
            fault = self.notation.fault(cells[place])
            if _has_a_word(cells[place]) and self.notation is not self.names:
                fault += f" {GIVE_LABELS}"
        else:
            place = max(self.columns, key=lambda column: len(self.notation[cells[column]]))
            fault = f"{brief(cells[place])} is not one card"
        where = f"{self.stream.unit} {number}, column {self._sample.titles[place]!r}"
        if strays or not columns_are_sure:
            fault += self._sample.listing()
        return InputError(f"{where}: {fault}")

    def rows(self, records: Iterable[Record]) -> Iterator[NumberedRow]:
        """Read these rows, without those that are skipped."""
        for number, cells in records:
            cards = self.row(number, cells)
            if cards:
                yield number, cards

    def streaming(self, rows: Iterable[NumberedRow]) -> RowStream:
        """Return the stream, which will give these rows."""
        self.stream.batches = batched(rows)
        return self.stream
