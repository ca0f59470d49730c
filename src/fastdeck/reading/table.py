"""The one rule for which columns of a table hold its cards, whatever the table's format."""

import contextlib
import json
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import TypeAlias

from fastdeck._support.checks import brief
from fastdeck.cards.composition import MOST_CARDS
from fastdeck.cards.names import RED_JOKER, UNKNOWN
from fastdeck.errors import InputError
from fastdeck.reading.columns import INDEXES, counts_rows, is_numbered, own_columns
from fastdeck.reading.layout import is_blank
from fastdeck.reading.notations import GIVE_LABELS, Notation, Numbers, OwnNames
from fastdeck.reading.patterns import advice
from fastdeck.reading.rows import NumberedRow, RowStream, batched
from fastdeck.reading.selection import named_columns

Record: TypeAlias = tuple[int, Sequence[str]]  # a row's number and its cells
Wanted: TypeAlias = Sequence[str | int] | None

# Only to make a better suggestion. It never decides what is read.
_SELDOM_CARDS = r"(?i)|deal|draw|id|index|year|month|day|stakes?|bet|pot|prize|won|table|bonus"
_WORD = re.compile(r"[^\d\s.,:/+#-]").search


class CardColumns:
    """`header` is None if there is none. The cells of `numeric` columns are never names."""

    def __init__(
        self,
        header: Sequence[str] | None,
        sample: list[Record],
        names: Notation,
        wanted: Wanted,
        unit: str,
        numeric: Collection[int] = (),
    ) -> None:
        width = len(header) if header else max((len(cells) for _, cells in sample), default=0)
        if width > 2 * MOST_CARDS:
            raise InputError(f"a table may have {2 * MOST_CARDS:,} columns, not {width:,}")
        self._header, self.names, self._numeric = header, names, numeric
        self._sample = [[*cells, *[""] * (width - len(cells))] for _, cells in sample]
        self.titles: Sequence[str | int] = header or range(width)
        self.stream = RowStream(iter(()), unit, advice=self._advice)
        own = own_columns(header or ())
        named = [k for k in range(width) if self._is_named(k, self._sample)]
        try:
            chosen = named_columns(wanted, header or [""] * width) if wanted else own or named
        except InputError as error:
            raise InputError(f"{error}{self._advice()}") from None
        self.columns = chosen or self._numbers_alone(sample[0][0] if sample else 1)
        self.others = [] if wanted else [k for k in range(width) if k not in self.columns]
        self.one_each = not wanted and bool(own or not named)
        self.stream.width = len(self.columns)
        # Our own CSV writes a card that has no name as #60.
        if own and not isinstance(names, OwnNames):
            names.update({f"#{code}": bytes([code]) for code in range(RED_JOKER + 1, UNKNOWN)})
        if any(self._is_named(k, self._sample) for k in self.columns):
            self.notation, self.stream.spelling = names, "names"
        else:
            self.notation = Numbers(dashes=bool(wanted))
            self.stream.spelling = "codes" if {*self.columns} <= {*own} else "numbers"
        if skipped := [self.titles[k] for k in self.others if self.titles[k] not in ("", "deal")]:
            self.stream.notes.append(f"Skipped the columns {brief(skipped)}.")

    def _is_named(self, k: int, rows: Iterable[Sequence[str]]) -> bool:
        return k not in self._numeric and any(self.names.is_cards(cells[k]) for cells in rows)

    def _numbers_alone(self, number: int) -> list[int]:
        places = [k for k, title in enumerate(self.titles) if title not in INDEXES]
        places = [k for k in places if self._header or any(cells[k] for cells in self._sample)]
        if not places or (self._header and not is_numbered(self._header)):
            fault = f"no column of {brief(list(self.titles))} holds cards by name {GIVE_LABELS}"
        elif self._counts_rows(places[0]):
            fault = "the first column counts the rows, so it may not be cards"
        else:
            return places
        raise InputError(f"{self.stream.unit} {number}: {fault}{self._advice()}")

    def _counts_rows(self, k: int) -> bool:
        with contextlib.suppress(ValueError, OverflowError):
            return counts_rows([int(float(cells[k])) for cells in self._sample])
        return False

    def _advice(self, *more: Sequence[str]) -> str:
        """Names the columns that seem to be cards, and that have as many in every row."""
        rows, numbers = [*self._sample, *more], Numbers(dashes=True)
        own, places = own_columns(self._header or ()), range(len(self.titles))

        def steady(notation: Notation, places: Iterable[int]) -> list[int]:
            sizes = {k: [len(notation[row[k]]) for row in rows if row[k]] for k in places}
            alike = [k for k in sizes if len({*sizes[k]}) == 1 and sizes[k][0]]
            fullest = max((len(sizes[k]) for k in alike), default=0)
            return [k for k in alike if len(sizes[k]) == fullest]

        named = [k for k in dict.fromkeys([*own, *places]) if self._is_named(k, rows)]
        if own and own[0] not in named:
            found = steady(numbers, own)
        elif not (found := steady(self.names, named)):
            likely = [k for k in places if not re.fullmatch(_SELDOM_CARDS, str(self.titles[k]))]
            likely = [k for k in likely if not any(row[k].count(",") == 1 for row in rows)]
            found = steady(numbers, [k for k in likely if k or not self._counts_rows(k)] or places)
        if not found and self.stream.unit == "line":
            return advice([";".join(row) for row in rows], self.names)
        chosen = [self.titles[k] if self.titles.count(self.titles[k]) == 1 else k for k in found]
        text = json.dumps(chosen, ensure_ascii=False)
        return f"; to say where the cards are, try columns={text}" if found else ""

    def row(self, number: int, cells: Sequence[str]) -> bytes:
        """No cards, for a row that is skipped."""
        width = len(self.titles)
        if len(cells) < width:
            cells = [*cells, *[""] * (width - len(cells))]
        elif not all(map(is_blank, cells[width:])):
            raise InputError(f"{self.stream.unit} {number} has {len(cells)} cells, not {width}")
        parts = [self.notation[cells[k]] for k in self.columns]
        # A number is never a card in the other columns, even if the deck has such names.
        extra = [k for k in self.others if _WORD(cells[k]) and self.names.is_cards(cells[k])]
        cards = b"".join(parts)
        if all(parts) and not extra and (len(cards) == len(parts) or not self.one_each):
            return cards
        is_empty = not extra and all(is_blank(cells[k]) for k in self.columns)
        if is_empty or [cell.strip("\ufeff ") for cell in cells] == self._header:
            return b""  # files that were joined together repeat their header
        if extra:
            k, fault = extra[0], f"{brief(cells[extra[0]])} is cards, outside the columns of cards"
        elif all(parts):
            k = self.columns[parts.index(max(parts, key=len))]
            fault = f"{brief(cells[k])} is not one card"
        else:
            k = self.columns[parts.index(b"")]
            fault = self.notation.fault(cells[k])
            if _WORD(cells[k]) and self.notation is not self.names:
                fault += f" {GIVE_LABELS}"
        where = f"{self.stream.unit} {number}, column {self.titles[k]!r}"
        raise InputError(f"{where}: {fault}{self._advice(cells)}")

    def rows(self, records: Iterable[Record]) -> Iterator[NumberedRow]:
        return ((number, cards) for number, cells in records if (cards := self.row(number, cells)))

    def streaming(self, rows: Iterable[NumberedRow]) -> RowStream:
        self.stream.batches = batched(rows)
        return self.stream
