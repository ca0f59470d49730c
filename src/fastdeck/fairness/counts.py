"""Running counts over a stream of decks, in fixed memory however the stream is cut."""

import math
from collections import Counter

import numpy as np
from numpy.typing import NDArray

from fastdeck.cards.arrays import Cards
from fastdeck.fairness import counting
from fastdeck.fairness.answers import Question
from fastdeck.fairness.audited_deck import AuditedDeck
from fastdeck.fairness.ranks_and_suits import RanksAndSuits
from fastdeck.fairness.sorted_hands import Hands, SortedRows, sorted_stretches
from fastdeck.fairness.survey import Survey
from fastdeck.reading.rows import Rows

WINDOW = 2**22  # repeats are sought within each run of this many decks
LAG_SAMPLE = 2**17  # the lag scan reads this many decks from the start of each window
LAGS = 256
_LAG_POSITIONS = 255
_STEP_BYTES = 2**19  # each pass over a step then finds it in the cache
_STEP_ROWS = (2**9, 2**15)  # a power of two between these, so that steps fill a window
_MARGIN = 256  # the rows on each side of a step that help to tell which of its own are sorted
_FAULTS_NAMED, _STRETCHES_NAMED = 5, 9


class Counts:
    def __init__(self, deck: AuditedDeck, questions: tuple[Question, ...] = ()) -> None:
        self.deck, self.n, self.survey = deck, 0, Survey(deck, questions)
        codes = deck.as_standard
        self.ranks_and_suits = None if codes is None else RanksAndSuits(deck, codes)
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
        # Rows are compared within a window, if they are sorted alike. For each such group, its
        # size and the log of the number of orders that a row stands for.
        self.groups: list[tuple[int, float]] = []
        self.sorted_rows: list[SortedRows] = []
        # For each sorted hand, by suit and length, how often it holds that many of the suit.
        self.sorted_hands: dict[tuple[int, int], NDArray[np.int64]] = {}
        self.faulty = 0
        self.faults: list[tuple[int, str]] = []

        self._copies = np.zeros(256, np.int16)
        self._copies[:kinds] = deck.copies
        self._hashes = np.empty(WINDOW, np.uint64)
        # The padding keeps the columns from all falling on one set of the cache.
        self._trace = np.empty((*self.matches.shape[:2], LAG_SAMPLE + 64), np.uint8)
        self._in_window: Counter[Hands] = Counter()
        self._orders = np.random.default_rng(1)
        self._step = int(np.clip(2 ** int(math.log2(_STEP_BYTES / dealt)), *_STEP_ROWS))
        # Sound rows, with a margin of counted ones before the first that waits.
        self._held = np.empty((self._step + 2 * _MARGIN, dealt), np.uint8)
        self._first = self._waiting = 0

    def add(self, rows: Rows) -> None:
        if rows.cards.shape[1] != self.deck.dealt:
            self._note_faults(rows, np.arange(len(rows.cards)))
            return
        done = 0
        while done < len(rows.cards):
            room = self._step + _MARGIN - self._waiting
            cards = np.ascontiguousarray(rows.cards[done : done + room])
            out = self._held[self._first + self._waiting :][: len(cards)]
            faulty = np.empty(len(cards), np.uint8)
            kept = counting.renumber(cards, self.deck.kind_of, self._copies, out, faulty)
            if kept < len(cards):
                self._note_faults(rows, done + np.flatnonzero(faulty))
            done, self.n, self._waiting = done + len(cards), self.n + kept, self._waiting + kept
            if kept == room:
                self._count_step()

    def close(self) -> None:
        """Call it after the last deck."""
        while self._waiting:
            self._count_step()
        if self._in_window:
            self._close_window()

    def _note_faults(self, rows: Rows, which: NDArray[np.intp]) -> None:
        self.faulty += len(which)
        for row in which[: _FAULTS_NAMED - len(self.faults)].tolist():
            self.faults.append((rows.numbers[row], self.deck.fault(rows.cards[row])))

    def _count_step(self) -> None:
        first, held = self._first, self._held[: self._first + self._waiting]
        rows, filled = held[first : first + self._step].copy(), self._in_window.total()
        span, in_order = slice(filled, filled + len(rows)), []
        for start, stop, hands in sorted_stretches(held, self.deck):
            part = SortedRows(max(start - first, 0), min(stop - first, len(rows)), hands)
            if part.start < part.stop:
                in_order.append((part, self._unsort(rows[part.start : part.stop], hands)))
                self._note_sorted(part)
        counting.count_cards(rows, self.places, self.follows, self._hashes[span])
        for (start, stop, hands), hashes in in_order:
            self._hashes[span][start:stop] = hashes
            self._in_window[hands] += stop - start
        self._in_window[()] += span.stop - self._in_window.total()
        sampled, columns = filled < LAG_SAMPLE, rows.T.copy()
        if sampled:
            self._trace[0, :, span] = columns[:_LAG_POSITIONS]
        if self.variants:
            trace = self._trace[1:, :, span] if sampled else None
            self.odd += counting.count_orders(rows, self.draws, self.ahead, trace)
        if self.ranks_and_suits:
            self.ranks_and_suits.add(columns)
        self.survey.add(rows, columns)
        if span.stop == WINDOW:
            self._close_window()
        self._first, self._waiting = min(len(rows), _MARGIN), self._waiting - len(rows)
        self._held[: self._first + self._waiting] = held[first + len(rows) - self._first :]

    def _note_sorted(self, part: SortedRows) -> None:
        counted, noted = self.n - self._waiting, self.sorted_rows
        start, stop = counted + part.start, counted + part.stop
        if noted and (noted[-1].stop, noted[-1].hands) == (start, part.hands):
            start = noted.pop().start
        if len(noted) < _STRETCHES_NAMED:
            noted.append(SortedRows(start, stop, part.hands))

    def _unsort(self, rows: Cards, hands: Hands) -> NDArray[np.uint64]:
        """Put each of the hands in a random order. Returns hashes that take no heed of that."""
        in_order, hashes = rows.copy(), np.empty(len(rows), np.uint64)
        for start, stop in hands:
            in_order[:, start:stop].sort()
            rows[:, start:stop] = self._orders.permuted(in_order[:, start:stop], axis=1)
            lengths = self.sorted_hands.setdefault((start, stop), np.zeros((4, 14), np.int64))
            if self.deck.has_suits and self.deck.distinct:
                suits = (self.deck.code_of % 4).take(rows[:, start:stop].T)
                for suit in range(4):
                    lengths[suit] += np.bincount((suits == suit).sum(axis=0), minlength=14)
        counting.count_cards(in_order, self.places * 0, self.follows * 0, hashes)
        return hashes ^ np.uint64(hash(hands) % 2**64)

    def _close_window(self) -> None:
        hashes = self._hashes[: self._in_window.total()]
        self._scan_lags(min(len(hashes), LAG_SAMPLE))
        hashes.sort()
        same = hashes[1:] == hashes[:-1]
        edges = np.flatnonzero(np.diff(same, prepend=False, append=False))
        repeats = edges[1::2] - edges[::2]
        self.equal_pairs += int((repeats * (repeats + 1) // 2).sum())
        for hands, size in (+self._in_window).items():
            self.groups.append((size, sum(math.lgamma(b - a + 1) for a, b in hands)))
        self._in_window.clear()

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
