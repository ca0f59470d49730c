"""Running counts over a stream of decks, in fixed memory however the stream is cut."""

import numpy as np

from fastdeck.cards.arrays import Cards
from fastdeck.fairness import counting
from fastdeck.fairness.audited_deck import AuditedDeck
from fastdeck.fairness.comparison import Comparison
from fastdeck.fairness.ranks_and_suits import RanksAndSuits
from fastdeck.reading.rows import Rows

WINDOW = 2**22  # repeats are sought within each run of this many decks
LAG_SAMPLE = 2**17  # the lag scan reads this many decks from the start of each window
LAGS = 256
_LAG_POSITIONS = 255
_STEP_BYTES = 2**18  # each pass over a step then finds it in the cache
_FAULTS_NAMED = 5


class Counts:
    def __init__(self, deck: AuditedDeck, comparison: Comparison | None = None) -> None:
        self.deck, self.n, self.comparison = deck, 0, comparison
        self.ranks_and_suits = RanksAndSuits(deck, deck.as_standard) if deck.as_standard else None
        dealt, kinds = deck.dealt, deck.kinds
        self.variants = (3 if deck.whole else 1) if deck.distinct else 0
        self.places = np.zeros((dealt, kinds), np.int64)
        self.follows = np.zeros((kinds, kinds), np.int64)
        self.ahead = np.zeros((kinds, kinds), np.int64)
        self.draws = np.zeros((self.variants, dealt, kinds), np.int64)
        self.odd = 0
        # By cards and then each variant's draws, by position, by lag.
        self.matches = np.zeros((1 + self.variants, min(dealt, _LAG_POSITIONS), LAGS), np.int64)
        self.lag_pairs = np.zeros(LAGS, np.int64)
        self.equal_pairs = 0
        self.windows: list[int] = []
        # By sorted hand, suit and length, how often the hand holds that many of the suit.
        hands = deck.sorted_hands if deck.has_suits and deck.distinct else []
        self.suit_lengths = np.zeros((len(hands), 4, 14), np.int64)
        self.faulty = 0
        self.faults: list[tuple[int, str]] = []

        self._copies = np.zeros(256, np.int16)
        self._copies[:kinds] = deck.copies
        self._hashes = np.empty(WINDOW, np.uint64)
        # The padding keeps the columns from all falling on one set of the cache.
        self._trace = np.empty((*self.matches.shape[:2], LAG_SAMPLE + 64), np.uint8)
        self._filled = 0
        # One for each hand, so that how the stream is cut does not change the orders.
        self._orders = [np.random.default_rng([1, hand.start]) for hand in deck.sorted_hands]

    def add(self, rows: Rows) -> None:
        if rows.cards.shape[1] != self.deck.dealt:
            self._note_faults(rows, np.arange(len(rows.cards)))
            return
        step = _STEP_BYTES // self.deck.dealt
        for first in range(0, len(rows.cards), step):
            cards = np.ascontiguousarray(rows.cards[first : first + step])
            sound, faulty = np.empty(cards.shape, np.uint8), np.empty(len(cards), np.uint8)
            kept = counting.renumber(cards, self.deck.kind_of, self._copies, sound, faulty)
            if kept < len(cards):
                self._note_faults(rows, first + np.flatnonzero(faulty))
            sound = sound[:kept]
            while len(sound):
                room = (LAG_SAMPLE if self._filled < LAG_SAMPLE else WINDOW) - self._filled
                self._count(sound[:room])
                sound = sound[room:]

    def _note_faults(self, rows: Rows, which: np.typing.NDArray[np.intp]) -> None:
        self.faulty += len(which)
        for row in which[: _FAULTS_NAMED - len(self.faults)].tolist():
            self.faults.append((rows.numbers[row], self.deck.fault(rows.cards[row])))

    def _unsort(self, rows: Cards) -> Cards:
        """Put each sorted hand of `rows` in a random order. Returns them in order of kind."""
        in_order = rows.copy()
        for hand, rng in zip(self.deck.sorted_hands, self._orders, strict=True):
            in_order[:, hand].sort()
            rows[:, hand] = rng.permuted(in_order[:, hand], axis=1)
        suit_of = np.frombuffer(self.deck.cards, np.uint8) % 4
        for hand, lengths in zip(self.deck.sorted_hands, self.suit_lengths, strict=False):
            suits = suit_of[rows[:, hand]]
            for suit in range(4):
                lengths[suit] += np.bincount((suits == suit).sum(axis=1), minlength=14)
        return in_order

    def _count(self, rows: Cards) -> None:
        span = slice(self._filled, self._filled + len(rows))
        sampled = self._filled < LAG_SAMPLE
        in_order = self._unsort(rows) if self._orders else None
        counting.count_cards(rows, self.places, self.follows, self._hashes[span])
        if in_order is not None:  # deals are equal if their hands are, in whatever order
            counting.count_cards(in_order, self.places * 0, self.follows * 0, self._hashes[span])
        if sampled:
            self._trace[0, :, span] = rows[:, :_LAG_POSITIONS].T
        if self.variants:
            trace = self._trace[1:, :, span] if sampled else None
            self.odd += counting.count_orders(rows, self.draws, self.ahead, trace)
        for part in (self.ranks_and_suits, self.comparison):
            if part is not None:
                part.add(rows)
        self.n += len(rows)
        self._filled = span.stop
        if self._filled == WINDOW:
            self.close_window()

    def close_window(self) -> None:
        """Count the lags and repeats of the decks in hand. Call it after the last deck."""
        if not self._filled:
            return
        self._scan_lags(min(self._filled, LAG_SAMPLE))
        hashes = self._hashes[: self._filled]
        hashes.sort()
        same = hashes[1:] == hashes[:-1]
        edges = np.flatnonzero(np.diff(same, prepend=False, append=False))
        repeats = edges[1::2] - edges[::2]
        self.equal_pairs += int((repeats * (repeats + 1) // 2).sum())
        self.windows.append(self._filled)
        self._filled = 0

    def _scan_lags(self, n: int) -> None:
        # Matches along a chain are independent only where all values are equally likely.
        disjoint = not self.deck.even
        columns = self._trace.reshape(-1, self._trace.shape[2])
        counting.count_matches(columns, n, disjoint, self.matches.reshape(-1, LAGS))
        lags = np.arange(1, LAGS + 1)
        pairs = np.maximum(n - lags, 0)
        if disjoint:
            pairs = pairs // (2 * lags) * lags + np.minimum(pairs % (2 * lags), lags)
        self.lag_pairs += pairs
