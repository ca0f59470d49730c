"""What is being shuffled: the deck, its starting order, and how many cards a row shows."""

import math
from collections import Counter

import numpy as np
from numpy.typing import NDArray

from fastdeck.cards.arrays import Cards
from fastdeck.cards.composition import Composition
from fastdeck.cards.names import PACK, UNKNOWN, Labels, name_of
from fastdeck.decks.bulk import deal
from fastdeck.errors import InputError

_FEWEST_DECKS = 100
_FEWEST_EXPECTED = 5  # of each card in each position, for Pearson's statistic
_CARDS_SHOWN = 60  # of a row
_FAULTY_CARDS_NAMED = 3


class AuditedDeck:
    """A deck as the audit sees it.

    Tables are indexed by kind: different cards are numbered in their starting order.
    """

    def __init__(self, cards: bytes, dealt: int, labels: Labels, numbered: bool) -> None:
        """Take the deck in order, and the cards in a row. `numbered` cards are named by number."""
        self.cards = cards
        self.dealt = dealt
        self._labels = labels
        self._numbered = numbered
        self._held = Counter(cards)
        self.size = len(cards)
        self.kinds = len(self._held)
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

        self.whole = dealt == self.size
        self.distinct = self.kinds == self.size
        self.even = bool(self.copies.min() == self.copies.max())
        self.has_suits = labels is None and not numbered and max(cards) < PACK
        self.as_standard = self._standard_cards()
        # The places that no sorted hand runs past, or None where hands cannot have been sorted.
        self.hand_ends: frozenset[int] | None = None
        self.position_names = [f"card {place + 1}" for place in range(dealt)]

    def _standard_cards(self) -> Cards | None:
        """Return the standard card that each kind stands for, or None if they stand for none.

        A file's numbers may stand for standard cards in any order. The tests of ranks and suits
        hold for a fair shuffle whichever it is, and have their power if it is fastdeck's.
        """
        lowest = 1 if self._numbered and min(self.cards) == 1 else 0
        is_a_pack = self._labels is None and set(self.cards) == set(range(lowest, lowest + PACK))
        if is_a_pack or self.has_suits:
            return self.code_of - np.uint8(lowest)
        return None

    @property
    def fewest_decks(self) -> int:
        """The fewest decks from which the tests can tell anything."""
        rarest = int(self.copies.min())
        return max(_FEWEST_DECKS, math.ceil(_FEWEST_EXPECTED * self.size / rarest))

    def renamed(self, kinds: Cards, table: Cards) -> Cards:
        """Return `table[kinds]`, without NumPy's widening of each index to eight bytes."""
        if np.array_equal(table[: self.kinds], np.arange(self.kinds)):
            return kinds
        renamed = kinds.tobytes().translate(table.tobytes())
        return np.frombuffer(renamed, np.uint8).reshape(kinds.shape)

    def fair(self, n: int, seed: int, start: int) -> Cards:
        """Deal `n` fair rows from this deck, from deal number `start` on."""
        return deal(n, self.dealt, deck=Composition(self.cards), rng=seed, start=start, threads=1)

    def name(self, card: int) -> str:
        """Name a card as the source does."""
        if card == UNKNOWN:
            return "an unknown card"
        return f"card {card}" if self._numbered else name_of(card, self._labels)

    def row_text(self, row: Cards) -> str:
        """Write out a row's cards, or the first of them if it is long."""
        shown = row[:_CARDS_SHOWN].tolist()
        if self._numbered:
            names = [str(card) for card in shown]
        else:
            names = [name_of(card, self._labels) for card in shown]
        separator = ", " if self._labels else " "
        text = separator.join(names)
        return f"{text} ..." if len(row) > _CARDS_SHOWN else text

    def place(self, position: int) -> str:
        """Say where a card lands, such as "first" or "in position 7"."""
        if position == 0:
            return "first"
        if position == self.size - 1:
            return "last"
        return f"in position {position + 1}"

    def fault(self, row: Cards) -> str:
        """Say what is wrong with a row that the deck cannot supply."""
        seen = Counter(row.tolist())
        repeated = [card for card in seen - self._held if card in self._held]
        added = [card for card in seen if card not in self._held]
        lacking = list(self._held - seen)
        faults = []
        if len(row) != self.dealt:
            faults.append(f"has {len(row):,} cards, not {self.dealt:,}")
        if repeated:
            faults.append(f"repeats {self._some_names(repeated)}")
        if added:
            faults.append(f"adds {self._some_names(added)}")
        if lacking and self.whole:
            faults.append(f"lacks {self._some_names(lacking)}")
        return " and ".join(faults)

    def _some_names(self, cards: list[int]) -> str:
        """Name the first few cards, and count the rest."""
        names = ", ".join(self.name(card) for card in cards[:_FAULTY_CARDS_NAMED])
        unnamed = len(cards) - _FAULTY_CARDS_NAMED
        return f"{names} and {unnamed} more" if unnamed > 0 else names
