"""The equity of one position, by enumeration or by sampling."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np

from fastdeck._core.key import Key
from fastdeck._support.checks import brief, whole_number
from fastdeck._support.executors import Executor
from fastdeck._support.progress import Progress, progress_bar
from fastdeck._support.tasks import WORTH_A_THREAD_NS, growing_spans, run_tasks, threads_for
from fastdeck.dealing.frozen_counts import default_trials, trial_spans
from fastdeck.dealing.known_cards import Known
from fastdeck.dealing.setup import Setup
from fastdeck.errors import InputError, InputTypeError
from fastdeck.odds.equity_result import Equity
from fastdeck.odds.exact import HOUR_NS, QUICK_NS, EnumerationJob, SweepJob, Tallies, exact_job
from fastdeck.odds.seating import TableSeats, scorer_of
from fastdeck.scoring.pots import payouts

_LOCAL_TASK_NS, REMOTE_TASK_NS = 20_000_000, 500_000_000
MOST_TRIALS = 2**53  # counts stay exact in a float


def check_method(trials: object, exact: object, target_stderr: object = None) -> int | None:
    """Returns `trials`."""
    if not (exact is None or isinstance(exact, bool | np.bool_)):
        raise InputTypeError(f"exact must be True, False or None, not {brief(exact)}")
    if exact and (trials is not None or target_stderr is not None):
        raise InputError("exact=True enumerates every deal, so it takes no trials or target_stderr")
    return None if trials is None else whole_number(trials, "trials", 1, MOST_TRIALS)


def _play(setup: Setup, pots: tuple[int, ...], key: Key, step: int, first: int, stop: int) -> Any:
    scorer, _ = scorer_of(setup.known.game, setup.known.players)
    starts = range(first, stop, step)
    counts = [
        scorer.play(setup.plan, key, start, min(step, stop - start), pots) for start in starts
    ]
    return np.sum(counts, axis=0, dtype=np.float64)


class Calculation:
    """Making one refuses a position that cannot be, and chooses how to work it out. `sampled` is
    whether the caller gave a number of trials or a target."""

    def __init__(
        self, known: Known, seating: TableSeats | None, exact: bool | None, sampled: bool
    ) -> None:
        self._scorer, score_ns = scorer_of(known.game, known.players)
        self.setup, self._seating = Setup(known), seating
        self._pots = seating.contested if seating else ()
        self.is_uncontested = bool(seating) and not self._pots
        self.trial_ns = self.setup.deal_ns + score_ns
        self.enumeration: EnumerationJob | SweepJob | None = None
        if not self.is_uncontested and (exact or (exact is None and not sampled)):
            job = exact_job(self.setup, self._scorer, score_ns, self._pots)
            if exact and job.nanoseconds > HOUR_NS:
                raise InputError(
                    f"enumerating up to {job.deals:.2g} deals would take hours or more; "
                    "sample instead, with trials= or target_stderr= (--trials, --target-stderr)"
                )
            self.enumeration = job if exact or job.nanoseconds <= QUICK_NS else None
        self.is_exact = self.is_uncontested or self.enumeration is not None

    def enumerate(
        self, threads: int | None, progress: Progress, last: Calculation | None = None
    ) -> Equity:
        """If the `last` that was enumerated has the same cards and pots, its tallies serve."""
        known, seating = self.setup.known, self._seating
        if self.enumeration is not None:
            if last and (last.setup.known, last._pots) == (known, self._pots):
                self._tallies: Tallies = last._tallies
            else:
                self._tallies = self.enumeration.run(threads, progress)
            return Equity(known, *self._tallies, None, None, seating)
        assert seating is not None
        pots = np.zeros((known.players, len(payouts(known.players, 1).share)))
        pots[seating.contenders[0].bit_length() - 1, 1] = 1
        return Equity(known, pots, 1, 1, None, None, seating)

    def sample(
        self,
        key: Key,
        trials: int | None,
        target: float | None = None,
        threads: int | None = 1,
        executor: Executor | None = None,
        progress: Progress = False,
    ) -> Equity:
        setup, trial_ns = self.setup, self.trial_ns
        most = trials or (MOST_TRIALS if target else default_trials(setup))
        if most * trial_ns < WORTH_A_THREAD_NS and executor is None and not (target or progress):
            pots = self._scorer.play(setup.plan, key, 0, most, self._pots)
            return Equity(setup.known, pots, most, most, key, None, self._seating)
        step = max(1, int(_LOCAL_TASK_NS / trial_ns))
        # Counts add up exactly however they are cut, but a target is checked at fixed counts.
        if target is not None:
            spans = trial_spans(setup, most)
        elif executor is not None:
            spans = growing_spans(0, most, step, max(step, int(REMOTE_TASK_NS / trial_ns)))
        else:
            spans = growing_spans(0, most, max(1, step // 16), step)
        expected = most if target is None else min(most, 0.25 / target / target)
        task_ns = min(max(expected * trial_ns / 8, REMOTE_TASK_NS / 4), REMOTE_TASK_NS)

        def result(pots: Any, done: int) -> Equity:
            found = Equity(setup.known, pots, done, done, key, None, self._seating)
            if target is not None:
                # An outcome not seen yet could have a chance of up to about 3 in `done`.
                found.reached = bool(done * target >= 10 and found.stderr.max() <= target)
            return found

        pots, done = run_tasks(
            functools.partial(_play, setup, self._pots, key, step),
            spans,
            threads_for(threads, expected * trial_ns / 4) if executor is None else threads,
            progress_bar(progress, trials if target else most, "trials"),
            merge=np.add,
            until=lambda pots, done: bool(target and result(pots, done).reached),
            executor=executor,
            bundle=lambda _: 0 if target is None else int(min(expected, task_ns / trial_ns)),
        )
        return result(pots, done)
