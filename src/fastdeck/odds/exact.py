"""Equity by enumeration."""

import math
from typing import TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from fastdeck._core.scorer import Scorer
from fastdeck._support.progress import Progress, progress_bar
from fastdeck._support.tasks import (
    WORTH_A_THREAD_NS,
    even_spans,
    run_tasks,
    stop_signal,
    threads_for,
)
from fastdeck.cards.names import PACK, UNKNOWN
from fastdeck.dealing.setup import Setup
from fastdeck.odds.enumeration import Enumeration
from fastdeck.odds.range_sweep import Sweep, Weights, can_sweep, live_weights, weights_of
from fastdeck.ranges.combos import all_combos
from fastdeck.ranges.seat_ranges import ranges_in
from fastdeck.scoring.scorers import scoring_of

# These are in estimated costs, not measured times, so that every machine decides alike. The
# estimates may fall as the code gets quicker, but must not rise: an exact answer stays exact.
QUICK_NS = 10**9
HOUR_NS = 3600 * 10**9
_WORTH_A_SWEEP_NS = 2_000_000


Rows = TypeVar("Rows", float, NDArray[np.float64])
# The weight of each seat's outcomes, the weight of all the deals, and their number.
Tallies: TypeAlias = tuple[NDArray[np.float64], float, int]


def _add(a: Tallies, b: Tallies) -> Tallies:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


def enumeration_ns(rows: Rows, score_ns: Rows) -> Rows:
    return rows * (6 + score_ns)


class EnumerationJob:
    """An enumeration, sized before it is run."""

    def __init__(
        self, setup: Setup, scorer: Scorer, score_ns: float, pots: tuple[int, ...]
    ) -> None:
        self._setup, self._scorer, self._pots = setup, scorer, pots
        self._walk = self._new_walk()
        self.deals, rows, self._parts = self._walk.size()  # at most so many: ranges collide
        self.nanoseconds = enumeration_ns(rows, score_ns)

    def _new_walk(self) -> Enumeration:
        setup, walk = self._setup, Enumeration(self._scorer, self._pots)
        ranged = list(ranges_in(setup.known.conditions))
        walk.set_position(setup.known.row, setup.unseen, ranged, setup.sampler)
        return walk

    def run(self, threads: int | None, progress: Progress) -> Tallies:
        if self._parts == 1 and not progress:
            return self._walk.run(0, stop_signal())
        idle = [self._walk]
        small = self.nanoseconds < WORTH_A_THREAD_NS
        workers = 1 if small else threads_for(threads, self.nanoseconds)

        def run_part(part: int, _: int) -> Tallies:
            try:
                walk = idle.pop()
            except IndexError:
                walk = self._new_walk()
            found = walk.run(part, stop_signal())
            idle.append(walk)
            return found

        spans, bar = even_spans(self._parts, 1), progress_bar(progress, self._parts, "parts")
        found: Tallies = run_tasks(run_part, spans, workers, bar, merge=_add)[0]
        return found


class SweepJob:
    """Two seats with two cards each, board by board; see range_sweep.py."""

    def __init__(self, setup: Setup) -> None:
        known, self._left = setup.known, len(setup.unseen) - setup.known.row[:4].count(UNKNOWN)
        own = known.row[:4].replace(bytes([UNKNOWN]), b"")
        self._seats = _possible_hands(setup, 0), _possible_hands(setup, 1)
        self._board = known.row[4:].replace(bytes([UNKNOWN]), b"")
        scoring = scoring_of(known.game)
        self._sweep = Sweep(scoring, *self._seats, self._board, setup.unseen + own)
        self.nanoseconds = self._sweep.nanoseconds
        first, second = (all_combos(2).cards[hands > 0] for hands in self._seats)
        by_card = [np.bincount(cards.ravel(), minlength=PACK) for cards in (first, second)]
        in_both = np.count_nonzero(np.minimum(*self._seats))  # these clash on two cards
        pairs = len(first) * len(second) - int(by_card[0] @ by_card[1]) + int(in_both)
        self.deals = pairs * math.comb(self._left, 5 - len(self._board))

    def run(self, threads: int | None, progress: Progress) -> Tallies:
        beaten, tied, faced = self._sweep.run(0, threads, progress).by_hand
        weights = self._seats[0].astype(np.float64)
        wins, ties, losses, total = (
            float((weights * each).sum()) for each in (beaten, tied, faced - beaten - tied, faced)
        )
        return np.array([[0, wins, ties], [0, losses, ties]]), total, self.deals


def _possible_hands(setup: Setup, seat: int) -> Weights:
    own = setup.known.row[2 * seat : 2 * seat + 2].replace(bytes([UNKNOWN]), b"")
    return live_weights(
        weights_of(ranges_in(setup.known.conditions).get(seat, own)), setup.unseen + own
    )


def exact_job(
    setup: Setup, scorer: Scorer, score_ns: float, pots: tuple[int, ...]
) -> EnumerationJob | SweepJob:
    """Whichever way is quicker. `pots` has the contenders of each, as for `Scorer.play`."""
    job = EnumerationJob(setup, scorer, score_ns, pots)
    if (
        job.nanoseconds > _WORTH_A_SWEEP_NS
        and setup.known.players == 2
        and can_sweep(setup.known.game)
    ):
        sweep = SweepJob(setup)
        if 2 * sweep.nanoseconds < job.nanoseconds:  # an enumeration's estimate is on the safe side
            return sweep
    return job
