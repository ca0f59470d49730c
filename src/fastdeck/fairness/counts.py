"""Running counts over a stream of decks, in fixed memory however the stream is cut."""

import math
from collections import Counter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastdeck.cards.arrays import Cards
from fastdeck.fairness import counting
from fastdeck.fairness.answers import Question
from fastdeck.fairness.audited_deck import AuditedDeck
from fastdeck.fairness.ranks_and_suits import RanksAndSuits
from fastdeck.fairness.sorted_hands import HandPlace, Hands, SortedRows, sorted_stretches
from fastdeck.fairness.survey import Survey
from fastdeck.reading.rows import Rows

VARIANTS = ("forward", "backward", "inside-out")  # of Fisher-Yates
WINDOW = 2**22  # repeats are sought within each run of this many decks
LAG_SAMPLE = 2**17  # the lag scan reads this many decks from the start of each window
LAGS = 256
_LAG_POSITIONS = 255
_TRACE_PADDING = 64  # keeps the columns from all falling on one set of the cache
_STEP_BYTES = 2**19  # each pass over a step then finds it in the cache
_SHORTEST_STEP = 2**9  # rows
_LONGEST_STEP = 2**15
_MARGIN = 256  # the rows on each side of a step that help to tell which of its own are sorted
_FAULTS_NAMED = 5
_STRETCHES_NAMED = 9
_SUIT_LENGTHS = 14  # from 0 to 13


class Fault(NamedTuple):
    """A row that the deck cannot supply."""

    number: int
    description: str


class Group(NamedTuple):
    """The rows of one window that are sorted alike, and so are compared for repeats."""

    size: int
    log_orders: float  # the log of the number of orders that a row stands for


class _Unsorted(NamedTuple):
    """Rows of a step whose hands have been put in a random order."""

    rows: SortedRows
    hashes: NDArray[np.uint64]  # which take no heed of the order within a hand


def _variants_for(deck: AuditedDeck) -> int:
    """Return how many of the `VARIANTS` have draws that the rows give away."""
    if not deck.distinct:
        return 0
    return len(VARIANTS) if deck.whole else 1


def _step_for(dealt: int) -> int:
    """Return how many rows to count at once: a power of two, so that steps fill a window."""
    fitting = 2 ** int(math.log2(_STEP_BYTES / dealt))
    return int(np.clip(fitting, _SHORTEST_STEP, _LONGEST_STEP))


class Counts:
    """All that the tests need to know of the decks. Cards are counted as the deck's kinds."""

    def __init__(self, deck: AuditedDeck, questions: tuple[Question, ...] = ()) -> None:
        dealt = deck.dealt
        kinds = deck.kinds
        self.deck = deck
        self.n = 0  # the sound rows
        self.faulty = 0
        self.faults: list[Fault] = []  # the first few

        self.survey = Survey(deck, questions)
        codes = deck.as_standard
        self.ranks_and_suits = None if codes is None else RanksAndSuits(deck, codes)

        # What is counted within each row. `counting` says how each table is laid out.
        self.variants = _variants_for(deck)
        self.places = np.zeros((dealt, kinds), np.int64)
        self.follows = np.zeros((kinds, kinds), np.int64)
        self.ahead = np.zeros((kinds, kinds), np.int64)
        self.draws = np.zeros((self.variants, dealt, kinds), np.int64)
        self.odd = 0

        # What is counted between the rows of a window. Matches are by cards and then each
        # variant's draws, by position, and by lag.
        traced = (1 + self.variants, min(dealt, _LAG_POSITIONS))
        self.matches = np.zeros((*traced, LAGS), np.int64)
        self.lag_pairs = np.zeros(LAGS, np.int64)
        self.equal_pairs = 0
        self.groups: list[Group] = []
        self._trace = np.empty((*traced, LAG_SAMPLE + _TRACE_PADDING), np.uint8)
        self._hashes = np.empty(WINDOW, np.uint64)
        self._in_window: Counter[Hands] = Counter()  # the rows, by which of their hands are sorted

        self.sorted_rows: list[SortedRows] = []
        # For each sorted hand, by suit and length, how often it holds that many of the suit.
        self.sorted_hands: dict[HandPlace, NDArray[np.int64]] = {}
        self._random_orders = np.random.default_rng(1)

        self._copies = np.zeros(256, np.int16)
        self._copies[:kinds] = deck.copies
        self._step = _step_for(dealt)
        # Sound rows, with a margin of counted ones before the first that waits.
        self._held = np.empty((self._step + 2 * _MARGIN, dealt), np.uint8)
        self._first_waiting = 0
        self._waiting = 0

    def add(self, rows: Rows) -> None:
        """Take some more rows, and count them whenever a step and its margin are full."""
        if rows.cards.shape[1] != self.deck.dealt:
            self._note_faults(rows, np.arange(len(rows.cards)))
            return
        done = 0
        while done < len(rows.cards):
            room = self._step + _MARGIN - self._waiting
            cards = np.ascontiguousarray(rows.cards[done : done + room])
            first_free = self._first_waiting + self._waiting
            out = self._held[first_free : first_free + len(cards)]
            faulty = np.empty(len(cards), np.uint8)
            kept = counting.renumber(cards, self.deck.kind_of, self._copies, out, faulty)
            if kept < len(cards):
                self._note_faults(rows, done + np.flatnonzero(faulty))
            done += len(cards)
            self.n += kept
            self._waiting += kept
            if kept == room:
                self._count_step()

    def close(self) -> None:
        """Count the rows that still wait. Call it after the last deck."""
        while self._waiting:
            self._count_step()
        if self._in_window:
            self._close_window()

    def _note_faults(self, rows: Rows, faulty: NDArray[np.intp]) -> None:
        self.faulty += len(faulty)
        for row in faulty[: _FAULTS_NAMED - len(self.faults)].tolist():
            self.faults.append(Fault(rows.numbers[row], self.deck.fault(rows.cards[row])))

    def _count_step(self) -> None:
        """Count the next step of the rows that wait, and keep its end as the margin."""
        first = self._first_waiting
        held = self._held[: first + self._waiting]
        rows = held[first : first + self._step].copy()
        filled = self._in_window.total()
        in_window = slice(filled, filled + len(rows))

        unsorted = self._unsort_step(rows, held)
        self._count_cards(rows, self._hashes[in_window], unsorted)
        columns = rows.T.copy()
        self._count_orders(rows, columns, in_window)
        if self.ranks_and_suits:
            self.ranks_and_suits.add(columns)
        self.survey.add(rows, columns)
        if in_window.stop == WINDOW:
            self._close_window()

        margin = min(len(rows), _MARGIN)
        self._first_waiting = margin
        self._waiting -= len(rows)
        self._held[: margin + self._waiting] = held[first + len(rows) - margin :]

    def _count_cards(
        self, rows: Cards, hashes: NDArray[np.uint64], unsorted: list[_Unsorted]
    ) -> None:
        """Count where the cards of a step land, and add its rows to the window as `hashes`."""
        counting.count_cards(rows, self.places, self.follows, hashes)
        plain_rows = len(rows)
        for part in unsorted:
            hashes[part.rows.start : part.rows.stop] = part.hashes
            self._in_window[part.rows.hands] += len(part.hashes)
            plain_rows -= len(part.hashes)
        self._in_window[()] += plain_rows

    def _count_orders(self, rows: Cards, columns: Cards, in_window: slice) -> None:
        """Count the draws behind a step, and trace its cards and draws if the lag scan reads it."""
        traced_draws = None
        if in_window.start < LAG_SAMPLE:
            self._trace[0, :, in_window] = columns[:_LAG_POSITIONS]
            traced_draws = self._trace[1:, :, in_window]
        if self.variants:
            self.odd += counting.count_orders(rows, self.draws, self.ahead, traced_draws)

    def _unsort_step(self, rows: Cards, held: Cards) -> list[_Unsorted]:
        """Put the sorted hands of a step in a random order. `held` has its margins too."""
        unsorted = []
        for stretch in sorted_stretches(held, self.deck):
            start = max(stretch.start - self._first_waiting, 0)
            stop = min(stretch.stop - self._first_waiting, len(rows))
            if start < stop:
                part = SortedRows(start, stop, stretch.hands)
                unsorted.append(_Unsorted(part, self._unsort(rows[start:stop], part.hands)))
                self._note_sorted(part)
        return unsorted

    def _note_sorted(self, part: SortedRows) -> None:
        """Note a part of the step for the report, and join it to the last if it carries that on."""
        counted = self.n - self._waiting
        start = counted + part.start
        stop = counted + part.stop
        noted = self.sorted_rows
        if noted and noted[-1].stop == start and noted[-1].hands == part.hands:
            start = noted.pop().start
        if len(noted) < _STRETCHES_NAMED:
            noted.append(SortedRows(start, stop, part.hands))

    def _unsort(self, rows: Cards, hands: Hands) -> NDArray[np.uint64]:
        """Put each of the hands in a random order, and return hashes that take no heed of that."""
        in_order = rows.copy()
        for hand in hands:
            places = slice(hand.start, hand.stop)
            in_order[:, places].sort()
            rows[:, places] = self._random_orders.permuted(in_order[:, places], axis=1)
            self._count_suit_lengths(hand, rows[:, places])
        hashes = np.empty(len(rows), np.uint64)
        # Only the hashes are wanted, so the counts go to tables that are thrown away.
        counting.count_cards(
            in_order, np.zeros_like(self.places), np.zeros_like(self.follows), hashes
        )
        return hashes ^ np.uint64(hash(hands) % 2**64)

    def _count_suit_lengths(self, hand: HandPlace, kinds: Cards) -> None:
        """Note a sorted hand, and count the lengths of its suits in some rows if it has any."""
        lengths = self.sorted_hands.setdefault(hand, np.zeros((4, _SUIT_LENGTHS), np.int64))
        if self.deck.has_suits and self.deck.distinct:
            suits = (self.deck.code_of % 4).take(kinds.T)
            for suit in range(4):
                lengths[suit] += np.bincount((suits == suit).sum(axis=0), minlength=_SUIT_LENGTHS)

    def _close_window(self) -> None:
        """Compare the rows of the window with each other, and start a new one."""
        hashes = self._hashes[: self._in_window.total()]
        self._scan_lags(min(len(hashes), LAG_SAMPLE))
        hashes.sort()
        same = hashes[1:] == hashes[:-1]
        edges = np.flatnonzero(np.diff(same, prepend=False, append=False))
        repeats = edges[1::2] - edges[::2]
        self.equal_pairs += int((repeats * (repeats + 1) // 2).sum())
        for hands, size in self._in_window.items():
            if size:
                log_orders = sum(math.lgamma(hand.size + 1) for hand in hands)
                self.groups.append(Group(size, log_orders))
        self._in_window.clear()

    def _scan_lags(self, n: int) -> None:
        """Count the matches at each lag among the window's first `n` rows, and the pairs tried."""
        # Matches along a chain are independent only where all values are equally likely.
        disjoint = not self.deck.even
        columns = self._trace.reshape(-1, self._trace.shape[2])
        counting.count_matches(columns, n, disjoint, self.matches.reshape(-1, LAGS))
        lags = np.arange(1, LAGS + 1)
        pairs = np.maximum(n - lags, 0)
        if disjoint:
            whole_runs, rest = np.divmod(pairs, 2 * lags)
            pairs = whole_runs * lags + np.minimum(rest, lags)
        self.lag_pairs += pairs
