"""The one rule for which columns of a table hold its cards, whatever the table's format."""

import re
from collections.abc import Collection, Sequence

from fastdeck._support.checks import brief
from fastdeck.cards.composition import MOST_CARDS
from fastdeck.cards.names import PACK, RED_JOKER, UNKNOWN
from fastdeck.errors import InputError
from fastdeck.reading.columns import (
    INDEXES,
    NUMBERED,
    counts_rows,
    is_numbered,
    missing_own_column,
    own_columns,
)
from fastdeck.reading.notations import GIVE_LABELS, Notation, Numbers, OwnNames
from fastdeck.reading.rows import Record

_MOST_LISTED = 40
_ENOUGH_ROWS = 10  # to tell by its cells alone that a column is like one of cards
_ENOUGH_TIMES = 3  # different cells, to take a column with no telling name for times
_CARD_WORDS = re.compile(r"(?i)card|hole|flop|turn|river|board|street")
_TIME_WORDS = re.compile(r"(?i)time|sec|duration|elapsed|delay|wait|hours|days")


class Sample:
    """A table's header, if it has one, and its first rows.

    Columns are known by their places. `numeric` ones never hold names. `own` lists those that have
    fastdeck's own titles, and `named` those with a card by name in some cell.
    """

    def __init__(
        self,
        header: Sequence[str] | None,
        records: list[Record],
        names: Notation,
        unit: str,
        numeric: Collection[int] = (),
    ) -> None:
        width = len(header) if header else max((len(cells) for _, cells in records), default=0)
        if width > 2 * MOST_CARDS:
            raise InputError(f"a table may have {2 * MOST_CARDS:,} columns, not {width:,}")
        self.header = header
        self.titles: Sequence[str | int] = header or range(width)
        self.names = names
        self.unit = unit
        self.numeric = numeric
        self.own = own_columns(header or ())
        # Our own CSV writes a card that has no name as #60.
        if self.own and not isinstance(names, OwnNames):
            nameless = range(RED_JOKER + 1, UNKNOWN)
            names.extra_names = {f"#{code}": bytes([code]) for code in nameless}
            names.clear()  # it may have met some of them already
        self._first_number = next((number for number, _ in records), 1)
        self._rows = [[*cells, *[""] * (width - len(cells))] for _, cells in records]
        self.named = [
            place
            for place in range(width)
            if place not in numeric and any(map(names.is_cards, self._cells(place)))
        ]

    def _cells(self, place: int) -> list[str]:
        """List a column's cells that are not empty."""
        return [row[place].strip() for row in self._rows if row[place].strip()]

    def listing(self) -> str:
        """Return the end of a refusal, which shows each column and asks the user to choose."""
        shown = []
        for place, title in enumerate(self.titles[:_MOST_LISTED]):
            cells = self._cells(place)
            shown.append(f"{brief(title)} ({brief(cells[0]) if cells else 'empty'})")
        if len(self.titles) > _MOST_LISTED:
            shown.append(f"and {len(self.titles) - _MOST_LISTED:,} more")
        return f". The columns are {', '.join(shown)}. Say which hold the cards, with columns=[...]"

    def _refusal(self, fault: str) -> InputError:
        return InputError(f"{self.unit} {self._first_number}: {fault}{self.listing()}")

    def card_columns(self) -> list[int]:
        """Return the places of the columns of cards. Refuse a table that does not show them."""
        missing = missing_own_column(self.header or ())
        if missing:
            raise self._refusal(f"the column {missing} is missing from fastdeck's own")
        if self.own:
            for place, title in enumerate(self.titles):
                if self._may_be_renamed_card(place):
                    raise self._refusal(f"the column {brief(title)} could be a card of every row")
            return self.own
        for place in self.named:
            if self._may_be_times(place):
                raise self._refusal(f"the column {brief(self.titles[place])} may be cards or times")
        return self.named or self._numbers_alone()

    def _numbers(self, place: int) -> list[int] | None:
        """Return a column's cells as whole numbers, or None if any is no number."""
        try:
            return [int(float(row[place])) for row in self._rows]
        except (ValueError, OverflowError):
            return None

    def _numbers_alone(self) -> list[int]:
        """Return the columns of cards in a table that has no card by name."""
        places = [place for place, title in enumerate(self.titles) if title not in INDEXES]
        places = [place for place in places if self.header or self._cells(place)]
        if not places or (self.header and not is_numbered(self.header)):
            raise self._refusal(f"no column holds cards by name {GIVE_LABELS}")
        if counts_rows(self._numbers(places[0]) or []):
            raise self._refusal("the first column counts the rows, so it may not be cards")
        return places

    def _may_be_renamed_card(self, place: int) -> bool:
        """Say whether a column beside our own codes has a code in each row that the row lacks."""
        title = str(self.titles[place])
        is_by_name = self.own[0] in self.named
        if place in self.own or is_by_name or title in ("deal", "ways", *INDEXES):
            return False
        numbers = Numbers()
        codes = [numbers[row[place]] for row in self._rows]
        if not codes or NUMBERED.fullmatch(title) or any(len(code) != 1 for code in codes):
            return False
        hands = [b"".join(numbers[row[own]] for own in self.own) for row in self._rows]
        has_copies = any(len(set(hand)) < len(hand) for hand in hands)
        is_held = any(code in hand for code, hand in zip(codes, hands, strict=True))
        highest_card = max(PACK - 1, *b"".join(hands))
        column = b"".join(codes)
        if max(column) > highest_card or (is_held and not has_copies):
            return False
        if _CARD_WORDS.search(title):
            return True
        is_varied = len(codes) >= _ENOUGH_ROWS and len(set(codes)) > min(len(codes), PACK) // 2
        return is_varied and not has_copies and not counts_rows(column)

    def _may_be_times(self, place: int) -> bool:
        """Say whether its cells, such as 3s, 5s and 10s, could all be seconds, hours or days."""
        title = str(self.titles[place])
        cells = self._cells(place)
        if not any(all(re.fullmatch(rf"\d+{unit}", cell) for cell in cells) for unit in "shd"):
            return False
        if _TIME_WORDS.search(title):
            return True
        is_like_a_card = _CARD_WORDS.search(title) is not None or title[-1:].isdigit()
        is_card_title = bool(self.header) and is_like_a_card
        return len(set(cells)) >= _ENOUGH_TIMES and len(self.named) > 1 and not is_card_title
