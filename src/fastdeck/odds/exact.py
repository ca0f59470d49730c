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
from fastdeck.cards.names import PACK, UNKNOWN, UNKNOWN_BYTE
from fastdeck.dealing.setup import Setup
from fastdeck.odds.enumeration import Enumeration
from fastdeck.odds.range_sweep import BOARD, Sweep, Weights, can_sweep, live_weights, weights_of
from fastdeck.ranges.combos import all_combos
from fastdeck.ranges.seat_ranges import ranges_in
from fastdeck.scoring.scorers import scoring_of

# These are in estimated costs, not measured times, so that every machine decides alike. The
# estimates may fall as the code gets quicker, but must not rise: an exact answer stays exact.
QUICK_NS = 10**9
HOUR_NS = 3600 * 10**9
_WORTH_A_SWEEP_NS = 2_000_000
_LISTING_NS = 6  # for each row that an enumeration plays


Rows = TypeVar("Rows", float, NDArray[np.float64])
# The weight of each seat's outcomes, the weight of all the deals, and their number. It is a plain
# tuple because a record for each part of a small walk would be a large share of its time.
Tallies: TypeAlias = tuple[NDArray[np.float64], float, int]


def _add(tallies: Tallies, more: Tallies) -> Tallies:
    pots, total, deals = tallies
    more_pots, more_total, more_deals = more
    return pots + more_pots, total + more_total, deals + more_deals


def enumeration_ns(rows: Rows, score_ns: float | Rows) -> Rows:
    """Estimate what an enumeration costs, from the rows that it plays and what scoring one does."""
    return rows * (_LISTING_NS + score_ns)


class EnumerationJob:
    """An enumeration, sized before it is run."""

    def __init__(
        self, setup: Setup, scorer: Scorer, score_ns: float, pots: tuple[int, ...]
    ) -> None:
        self._setup = setup
        self._scorer = scorer
        self._pots = pots
        self._walk = self._new_walk()
        self.deals, rows, self._parts = self._walk.size()  # at most so many: ranges collide
        self.nanoseconds = enumeration_ns(rows, score_ns)

    def _new_walk(self) -> Enumeration:
        setup = self._setup
        walk = Enumeration(self._scorer, self._pots)
        ranged = list(ranges_in(setup.known.conditions))
        walk.set_position(setup.known.row, setup.unseen, ranged, setup.sampler)
        return walk

    def run(self, threads: int | None, progress: Progress) -> Tallies:
        """Walk every part, and add up the tallies in order."""
        if self._parts == 1 and not progress:
            return self._walk.run(0, stop_signal())
        idle_walks = [self._walk]  # each serves one thread at a time
        is_small = self.nanoseconds < WORTH_A_THREAD_NS
        workers = 1 if is_small else threads_for(threads, self.nanoseconds)

        def run_part(part: int, _: int) -> Tallies:
            try:
                walk = idle_walks.pop()
            except IndexError:
                walk = self._new_walk()
            part_tallies = walk.run(part, stop_signal())
            idle_walks.append(walk)
            return part_tallies

        bar = progress_bar(progress, self._parts, "parts")
        spans = even_spans(self._parts, 1)
        tallies: Tallies = run_tasks(run_part, spans, workers, bar, merge=_add)[0]
        return tallies


def _possible_hands(setup: Setup, seat: int) -> Weights:
    """Return the weight of each hand that a seat of two cards can be dealt."""
    own = setup.known.row[2 * seat : 2 * seat + 2].replace(UNKNOWN_BYTE, b"")
    hands = ranges_in(setup.known.conditions).get(seat, own)
    return live_weights(weights_of(hands), setup.unseen + own)


def _count_pairs(ours: Weights, theirs: Weights) -> int:
    """Count the pairs of a hand from each range that have no card in common."""
    our_hands = all_combos(2).cards[ours > 0]
    their_hands = all_combos(2).cards[theirs > 0]
    ours_by_card = np.bincount(our_hands.ravel(), minlength=PACK)
    theirs_by_card = np.bincount(their_hands.ravel(), minlength=PACK)
    clashes = int(ours_by_card @ theirs_by_card)
    in_both = int(np.count_nonzero(np.minimum(ours, theirs)))  # these clash on two cards
    return len(our_hands) * len(their_hands) - clashes + in_both


class SweepJob:
    """An enumeration of two seats with two cards each, board by board; see range_sweep.py."""

    def __init__(self, setup: Setup) -> None:
        known = setup.known
        hole_cards = known.row[:4]
        held = hole_cards.replace(UNKNOWN_BYTE, b"")
        board = known.row[4:].replace(UNKNOWN_BYTE, b"")
        self._ours = _possible_hands(setup, 0)
        theirs = _possible_hands(setup, 1)
        self._sweep = Sweep(scoring_of(known.game), self._ours, theirs, board, setup.unseen + held)
        self.nanoseconds = self._sweep.nanoseconds

        left_for_board = len(setup.unseen) - hole_cards.count(UNKNOWN)
        boards = math.comb(left_for_board, BOARD - len(board))
        self.deals = _count_pairs(self._ours, theirs) * boards

    def run(self, threads: int | None, progress: Progress) -> Tallies:
        """Sweep the boards, and add up the first seat's hands by their weights."""
        beaten, tied, faced = self._sweep.run(0, threads, progress).by_hand
        weights = self._ours.astype(np.float64)
        wins = float((weights * beaten).sum())
        ties = float((weights * tied).sum())
        losses = float((weights * (faced - beaten - tied)).sum())
        total = float((weights * faced).sum())
        return np.array([[0, wins, ties], [0, losses, ties]]), total, self.deals


def exact_job(
    setup: Setup, scorer: Scorer, score_ns: float, pots: tuple[int, ...]
) -> EnumerationJob | SweepJob:
    """Return the quicker way to enumerate. `pots` has their contenders, as for `Scorer.play`."""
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
