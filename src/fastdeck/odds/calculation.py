"""The equity of one position, by enumeration or by sampling."""

from __future__ import annotations

import functools
from collections.abc import Callable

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
from fastdeck.odds.figures import Floats
from fastdeck.odds.seating import TableSeats, scorer_of
from fastdeck.scoring.pots import payouts

_LOCAL_TASK_NS = 20_000_000
REMOTE_TASK_NS = 500_000_000
MOST_TRIALS = 2**53  # counts stay exact in a float
_MOST_VARIANCE = 0.25  # of a share, which lies between 0 and 1
_SOLE_WINNER = 1  # the outcome; see scoring/pots.py


def check_method(trials: object, exact: object, target_stderr: object = None) -> int | None:
    """Check the arguments that choose between enumerating and sampling, and return `trials`."""
    if not (exact is None or isinstance(exact, bool | np.bool_)):
        raise InputTypeError(f"exact must be True, False or None, not {brief(exact)}")
    if exact and (trials is not None or target_stderr is not None):
        raise InputError("exact=True enumerates every deal, so it takes no trials or target_stderr")
    return None if trials is None else whole_number(trials, "trials", 1, MOST_TRIALS)


def _play(
    setup: Setup, pots: tuple[int, ...], key: Key, step: int, first: int, stop: int
) -> Floats:
    """Return the tallies of trials `first` to `stop`, which are played `step` at a time."""
    scorer, _ = scorer_of(setup.known.game, setup.known.players)
    counts = [
        scorer.play(setup.plan, key, start, min(step, stop - start), pots)
        for start in range(first, stop, step)
    ]
    tallies: Floats = np.sum(counts, axis=0, dtype=np.float64)
    return tallies


class Calculation:
    """One position, with the way that it is to be worked out.

    Making one refuses a position that cannot be. `asked_to_sample` says that the caller gave
    trials or a target.
    """

    _tallies: Tallies  # once it has been enumerated

    def __init__(
        self, known: Known, seating: TableSeats | None, exact: bool | None, asked_to_sample: bool
    ) -> None:
        self._scorer, score_ns = scorer_of(known.game, known.players)
        self.setup = Setup(known)
        self._seating = seating
        self._pots = seating.contested if seating else ()
        self.trial_ns = self.setup.deal_ns + score_ns

        is_uncontested = seating is not None and not self._pots
        may_enumerate = exact or (exact is None and not asked_to_sample)
        self.enumeration: EnumerationJob | SweepJob | None = None
        if may_enumerate and not is_uncontested:
            job = exact_job(self.setup, self._scorer, score_ns, self._pots)
            if exact and job.nanoseconds > HOUR_NS:
                raise InputError(
                    f"enumerating up to {job.deals:.2g} deals would take hours or more; "
                    "sample instead, with trials= or target_stderr= (--trials, --target-stderr)"
                )
            if exact or job.nanoseconds <= QUICK_NS:
                self.enumeration = job
        self.is_exact = is_uncontested or self.enumeration is not None

    def enumerate(
        self, threads: int | None, progress: Progress, last: Calculation | None = None
    ) -> Equity:
        """Return the exact equity.

        If the `last` that was enumerated has the same cards and pots, its tallies serve.
        """
        if self.enumeration is None:
            return self._uncontested()
        known = self.setup.known
        if last is not None and last.setup.known == known and last._pots == self._pots:
            self._tallies = last._tallies
        else:
            self._tallies = self.enumeration.run(threads, progress)
        pots, total, deals = self._tallies
        return Equity(known, pots, total, deals, None, None, self._seating)

    def _uncontested(self) -> Equity:
        """Return the equity of a position in which only one seat has not folded."""
        assert self._seating is not None
        known = self.setup.known
        outcomes = len(payouts(known.players, 1).share)
        winner = self._seating.contenders[0].bit_length() - 1
        pots = np.zeros((known.players, outcomes))
        pots[winner, _SOLE_WINNER] = 1
        return Equity(known, pots, total=1, trials=1, seating=self._seating)

    def sample(
        self,
        key: Key,
        trials: int | None,
        target: float | None = None,
        threads: int | None = 1,
        executor: Executor | None = None,
        progress: Progress = False,
    ) -> Equity:
        """Sample so many trials, or stop sooner once every standard error meets the `target`."""
        setup = self.setup
        trial_ns = self.trial_ns
        if trials is not None:
            most = trials
        elif target is not None:
            most = MOST_TRIALS
        else:
            most = default_trials(setup)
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

        expected: float = most
        bundled_trials = 0  # that go to an executor together, since a target's spans are short
        if target is not None:
            expected = min(most, _MOST_VARIANCE / target / target)
            task_ns = min(max(expected * trial_ns / 8, REMOTE_TASK_NS / 4), REMOTE_TASK_NS)
            bundled_trials = int(min(expected, task_ns / trial_ns))
        if executor is None:
            threads = threads_for(threads, expected * trial_ns / 4)

        def result_of(pots: Floats, done: int) -> Equity:
            result = Equity(setup.known, pots, done, done, key, None, self._seating)
            if target is not None:
                # An outcome not seen yet could have a chance of up to about 3 in `done`,
                # so that is kept well below the target.
                result.reached = bool(done * target >= 10 and result.stderr.max() <= target)
            return result

        def has_reached_target(pots: Floats, done: int) -> bool:
            return target is not None and bool(result_of(pots, done).reached)

        add: Callable[[Floats, Floats], Floats] = np.add
        pots, done = run_tasks(
            functools.partial(_play, setup, self._pots, key, step),
            spans,
            threads,
            progress_bar(progress, trials if target else most, "trials"),
            merge=add,
            until=has_reached_target,
            executor=executor,
            bundle=lambda _: bundled_trials,
        )
        return result_of(pots, done)
