"""What is being shuffled: the deck, its starting order, and how many cards a row shows."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from fastdeck.cards.arrays import Cards
from fastdeck.cards.composition import Composition
from fastdeck.cards.names import PACK, UNKNOWN, Labels, name_of
from fastdeck.decks.bulk import deal
from fastdeck.errors import InputError


class AuditedDeck:
    """Tables are indexed by kind: different cards are numbered in their starting order."""

    def __init__(self, cards: bytes, dealt: int, labels: Labels, numbered: bool) -> None:
        self.cards, self.dealt, self._labels, self._numbered = cards, dealt, labels, numbered
        self._held = Counter(cards)
        self.size, self.kinds = len(cards), len(self._held)
        if self.kinds < 2:
            raise InputError("an audit needs a deck of at least two different cards")
        if dealt > self.size:
            raise InputError(f"the rows have {dealt:,} cards, but the deck has {self.size:,}")
        self.copies: NDArray[np.int64] = np.array(list(self._held.values()), np.int64)
        self.shares = self.copies / self.size
        self.names = [self.name(card) for card in self._held]
        self.kind_of = np.full(256, UNKNOWN, np.uint8)
        self.kind_of[list(self._held)] = range(self.kinds)
        self.code_of = np.frombuffer(bytes(self._held.keys()).ljust(256, b"\0"), np.uint8)
        self.whole, self.distinct = dealt == self.size, self.kinds == self.size
        self.even = bool(self.copies.min() == self.copies.max())
        self.has_suits = labels is None and not numbered and max(cards) < PACK
        # A file's numbers may stand for standard cards in any order. The tests of ranks and suits
        # hold for a fair shuffle whichever it is, and have their power if it is fastdeck's.
        first = int(numbered and min(cards) == 1)
        is_a_pack = labels is None and {card - first for card in cards} == set(range(PACK))
        # The standard card that each kind stands for.
        self.as_standard = self.code_of - np.uint8(first) if is_a_pack or self.has_suits else None
        # The places that no sorted hand runs past, or None where hands cannot have been sorted.
        self.hand_ends: frozenset[int] | None = None
        self.position_names = [f"card {place + 1}" for place in range(dealt)]

    @property
    def fewest_decks(self) -> int:
        """Pearson's statistic needs each card to be expected five times in each position."""
        return max(100, -(-5 * self.size // int(self.copies.min())))

    def renamed(self, kinds: Cards, table: Cards) -> Cards:
        """`table[kinds]`, without NumPy's widening of each index to eight bytes."""
        if np.array_equal(table[: self.kinds], np.arange(self.kinds)):
            return kinds
        renamed = kinds.tobytes().translate(table.tobytes())
        return np.frombuffer(renamed, np.uint8).reshape(kinds.shape)

    def fair(self, n: int, seed: int, start: int) -> Cards:
        return deal(n, self.dealt, deck=Composition(self.cards), rng=seed, start=start, threads=1)

    def name(self, card: int) -> str:
        if card == UNKNOWN:
            return "an unknown card"
        return f"card {card}" if self._numbered else name_of(card, self._labels)

    def row_text(self, row: Cards, most: int = 60) -> str:
        names = [
            str(c) if self._numbered else name_of(c, self._labels) for c in row[:most].tolist()
        ]
        text = (", " if self._labels else " ").join(names)
        return f"{text} ..." if len(row) > most else text

    def place(self, position: int) -> str:
        if position == 0:
            return "first"
        return "last" if position == self.size - 1 else f"in position {position + 1}"

    def fault(self, row: Cards) -> str:
        """What is wrong with a row that the deck cannot supply."""
        seen = Counter(row.tolist())
        parts = [] if len(row) == self.dealt else [f"has {len(row):,} cards, not {self.dealt:,}"]
        for verb, cards in (
            ("repeats", [card for card in seen - self._held if card in self._held]),
            ("adds", [card for card in seen if card not in self._held]),
            ("lacks", list(self._held - seen) if self.whole else []),
        ):
            if cards:
                more = f" and {len(cards) - 3} more" if len(cards) > 3 else ""
                parts.append(f"{verb} {', '.join(map(self.name, cards[:3]))}{more}")
        return " and ".join(parts)
