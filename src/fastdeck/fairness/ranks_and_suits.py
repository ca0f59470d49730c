"""Tests of ranks and suits by position.

Each asks one narrow question, so a rig that is spread over many cards shows here long before it
shows in the table of cards.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastdeck.cards.arrays import Cards
from fastdeck.fairness.alike import count_alike
from fastdeck.fairness.audited_deck import AuditedDeck
from fastdeck.fairness.outcome import Outcome, in_share
from fastdeck.fairness.tails import Tail, least_of, total_of, worst_cell

_PICKED = "Some deals are picked, dealt again or rearranged for their {}, or the shuffle is weak."
_FOR_RANKS = _PICKED.format("ranks")
_FOR_SUITS = _PICKED.format("suits")
_MOST_PAIRS = 11_000  # of positions, roughly
_SHORTEST_SPAN = 8


class _Tally(NamedTuple):
    """How often an event happened in each of some sets of positions, and how often it should."""

    test: str
    event: str  # with a blank for each group of positions
    cause: str
    positions: NDArray[np.int32]  # by set, by group if there are several, and by position
    counts: NDArray[np.int64]  # by set
    trials: int | NDArray[np.int64]
    chance: float


def _within(size: int, count: int, span: int) -> NDArray[np.int32]:
    """List each `count` positions that lie within `span` in a row."""
    offsets = np.array([(0, *rest) for rest in itertools.combinations(range(1, span), count - 1)])
    positions = (np.arange(size)[:, None, None] + offsets).reshape(-1, count)
    return np.asarray(positions[positions[:, -1] < size], np.int32)


def _near_span(size: int) -> int:
    """Return the span within which sets of more than two positions are tested."""
    if size <= 25:
        return 25
    if size <= 64:
        return 8
    return 4


def _two_neighbour_pairs(size: int, span: int) -> NDArray[np.int32]:
    """List each two pairs of neighbouring positions that start within `span` and do not overlap."""
    starts = _within(size - 1, 2, span)
    apart = starts[starts[:, 1] > starts[:, 0] + 1]
    return apart.repeat(2, axis=1) + np.array([0, 1, 0, 1], np.int32)


def _ways_alike(copies: NDArray[np.intp], count: int) -> int:
    """Count the ways to draw so many cards in order, all from one of some groups of `copies`."""
    return sum(math.perm(in_group, count) for in_group in copies.tolist())


class RanksAndSuits:
    """The running counts of positions whose cards share a rank or a suit.

    Long rows are tested only in positions near each other, to keep the time in proportion.
    """

    def __init__(self, deck: AuditedDeck, codes: Cards) -> None:
        """Take the deck, and the standard card that each of its kinds stands for."""
        dealt = deck.dealt
        self._deck = deck
        self._codes = codes
        self._cards = codes[: deck.kinds].repeat(deck.copies)
        self._span = max(_SHORTEST_SPAN, min(dealt, _MOST_PAIRS // dealt))
        self._pairs = _within(dealt, 2, self._span)
        self._threes = _within(dealt, 3, _near_span(dealt))
        self._two_pairs = _two_neighbour_pairs(dealt, _near_span(dealt))
        # Three are of one suit if the first agrees with the second and with the third.
        # `count_alike` has the suits after the ranks.
        suited_threes = self._threes[:, [0, 1, 0, 2]] + dealt
        fours = np.concatenate([suited_threes, self._two_pairs])
        self._fours = np.ascontiguousarray(fours, np.int32)
        self._by_pair = np.zeros((len(self._pairs), 3), np.int64)
        self._by_four = np.zeros(len(self._fours), np.int64)

    def add(self, columns: Cards) -> None:
        """Count some more kinds, as `Counts` numbers them, by position and row."""
        cards = self._deck.renamed(columns, self._codes)
        count_alike(cards, self._pairs, self._by_pair, self._fours, self._by_four)

    def outcomes(self, places: NDArray[np.int64], n: int) -> Iterator[Outcome]:
        """Run the tests that apply, given the table of `places` for all `n` rows."""
        yield from self._mean_rank(places, n)
        for tally in self._tallies(n):
            if len(tally.counts) and 0 < tally.chance < 1 and np.any(tally.trials):
                yield self._worst_positions(tally)

    def _named(self, positions: Sequence[int]) -> str:
        """Name some positions, as in "cards 1, 2 and 5"."""
        *others, last = (self._deck.position_names[position] for position in positions)
        if not others:
            return last
        text = f"{', '.join(others)} and {last}"
        if last.startswith("card "):
            return "cards " + text.replace("card ", "")
        return text

    def _named_run(self, start: int, stop: int) -> str:
        """Name a run of positions, as in "cards 1 to 5"."""
        if stop - start < 3:
            return self._named(range(start, stop))
        return self._named([start, stop - 1]).replace(" and ", " to ")

    def _mean_rank(self, places: NDArray[np.int64], n: int) -> Iterator[Outcome]:
        """Find the run of positions whose mean rank, from 2 to 14, is least like the deck's."""
        size = self._deck.size
        ranks = self._cards // 4 + 2.0
        runs = _within(self._deck.dealt + 1, 2, min(self._span + 1, size))
        if not ranks.var():
            return
        rank_of_kind = self._codes[: self._deck.kinds] // 4 + 2
        sums_before = np.cumsum([0, *places @ rank_of_kind])
        starts, stops = runs.T
        totals = sums_before[stops] - sums_before[starts]
        lengths = stops - starts

        # The cumulants of a sum of cards that are drawn without replacement.
        mean = ranks.mean()
        third_moment = np.mean((ranks - mean) ** 3)
        spread = lengths * (size - lengths) / (size - 1)
        third = spread * (size - 2 * lengths) / max(size - 2, 1) * third_moment

        worst = np.argmax((totals - n * mean * lengths) ** 2 / spread)
        start, stop = runs[worst].tolist()
        length = stop - start
        tail = total_of(totals[worst], n, length * mean, spread[worst] * ranks.var(), third[worst])
        seen = totals[worst] / n / length
        digits = max(2, math.ceil(math.log10(n * length) / 2))
        yield Outcome(
            "mean rank",
            Tail(least_of(tail.p, len(runs)), tail.surprise),
            f"the mean rank of {self._named_run(start, stop)} is {seen:.{digits}f}, not "
            f"{mean:.{digits}f}",
            "Some positions are favoured with high or low cards, by design or by a weak shuffle.",
        )

    def _chance(self, ways: int, drawn: int) -> float:
        """Return the chance of an event that so many of the `ways` to draw cards in order have."""
        return ways / max(math.perm(self._deck.size, drawn), 1)

    def _tallies(self, n: int) -> Iterator[_Tally]:
        """Yield the counts over `n` rows, test by test."""
        in_rank = np.bincount(self._cards // 4)
        in_suit = np.bincount(self._cards % 4)
        same_rank, same_suit, higher = self._by_pair.T
        suited_threes, paired_twice = np.split(self._by_four, [len(self._threes)])
        pairs_by_rank = [math.perm(copies, 2) for copies in in_rank.tolist()]
        pairs_of_two_ranks = sum(pairs_by_rank) ** 2 - sum(ways**2 for ways in pairs_by_rank)
        yield _Tally(
            test="same rank",
            event="{} are a pair",
            cause=_FOR_RANKS,
            positions=self._pairs,
            counts=same_rank,
            trials=n,
            chance=self._chance(_ways_alike(in_rank, 2), 2),
        )
        yield _Tally(
            test="same suit",
            event="{} are suited",
            cause=_FOR_SUITS,
            positions=self._pairs,
            counts=same_suit,
            trials=n,
            chance=self._chance(_ways_alike(in_suit, 2), 2),
        )
        yield _Tally(
            test="higher card",
            event="ties apart, {} outranks {}",
            cause=_FOR_RANKS,
            positions=self._pairs[..., None],
            counts=higher,
            trials=n - same_rank,
            chance=0.5,
        )
        yield _Tally(
            test="suits in threes",
            event="{} are of one suit",
            cause=_FOR_SUITS,
            positions=self._threes,
            counts=suited_threes,
            trials=n,
            chance=self._chance(_ways_alike(in_suit, 3), 3),
        )
        yield _Tally(
            test="two pairs",
            event="{} are a pair, and so are {},",
            cause=_FOR_RANKS,
            positions=self._two_pairs.reshape(-1, 2, 2),
            counts=paired_twice,
            trials=n,
            chance=self._chance(pairs_of_two_ranks + _ways_alike(in_rank, 4), 4),
        )

    def _worst_positions(self, tally: _Tally) -> Outcome:
        """Find the set of positions whose count is the least likely."""
        cell = worst_cell(tally.counts, tally.trials, tally.chance)
        groups = np.atleast_2d(tally.positions[cell.at]).tolist()
        event = tally.event.format(*map(self._named, groups))
        finding = in_share(event, cell.ratio * tally.chance, tally.chance)
        return Outcome(tally.test, cell.tail, finding, tally.cause)
