"""Each seat's share of the pot."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from fastdeck._core.key import Key
from fastdeck._core.scorer import Scorer
from fastdeck._support.checks import brief, is_list, positive_number, whole_number
from fastdeck._support.executors import Executor, check_executor
from fastdeck._support.progress import Progress, check_progress, progress_bar
from fastdeck._support.seeds import Rng, key_from
from fastdeck._support.tasks import (
    WORTH_A_THREAD_NS,
    check_threads,
    growing_spans,
    run_tasks,
    threads_for,
)
from fastdeck.cards.arrays import CardsLike, remove_cards
from fastdeck.dealing.frozen_counts import default_trials, trial_spans
from fastdeck.dealing.game import Game, deck_of, game_of
from fastdeck.dealing.known import Seat, read_known
from fastdeck.dealing.setup import Setup
from fastdeck.errors import InputError, InputTypeError
from fastdeck.odds.equity_result import Equity
from fastdeck.odds.exact import HOUR_NS, QUICK_NS, exact_job
from fastdeck.scoring.scorers import row_ns, scorer_for, scoring_of

_LOCAL_TASK_NS, _REMOTE_TASK_NS = 20_000_000, 500_000_000

MOST_TRIALS = 2**53  # counts stay exact in a float


@functools.lru_cache(maxsize=64)
def scorer_of(game: Game, players: int) -> tuple[Scorer, float]:
    """With about what scoring one deal costs."""
    scoring = scoring_of(game)
    if deck_of(game) != scoring.deck:
        where = f" of {game.name}'s deck, to be scored,"
        remove_cards(scoring.deck.cards, deck_of(game).cards, None, where)
    scorer = scorer_for(scoring, players, game.hand_size, game.board_size)
    return scorer, row_ns(scoring, players, game.hand_size)


def check_method(trials: object, exact: object, target_stderr: object = None) -> int | None:
    """Returns `trials`."""
    if not (exact is None or isinstance(exact, bool | np.bool_)):
        raise InputTypeError(f"exact must be True, False or None, not {brief(exact)}")
    if exact and (trials is not None or target_stderr is not None):
        raise InputError("exact=True enumerates every deal, so it takes no trials or target_stderr")
    return None if trials is None else whole_number(trials, "trials", 1, MOST_TRIALS)


def _play(setup: Setup, key: Key, step: int, first: int, stop: int) -> Any:
    scorer, _ = scorer_of(setup.known.game, setup.known.players)
    starts = range(first, stop, step)
    pots = [scorer.play(setup.plan, key, start, min(step, stop - start)) for start in starts]
    return np.sum(pots, axis=0, dtype=np.float64)


def _sample(
    setup: Setup,
    key: Key,
    trials: int | None,
    target: float | None,
    trial_ns: float,
    threads: int | None,
    executor: Executor | None,
    progress: Progress,
) -> Equity:
    most, step = trials or MOST_TRIALS, max(1, int(_LOCAL_TASK_NS / trial_ns))
    # Counts add up exactly however they are cut, but a target is checked at fixed counts.
    if target is not None:
        spans = trial_spans(setup, most)
    elif executor is not None:
        spans = growing_spans(0, most, step, max(step, int(_REMOTE_TASK_NS / trial_ns)))
    else:
        spans = growing_spans(0, most, max(1, step // 16), step)
    expected = most if target is None else min(most, 0.25 / target / target)
    task_ns = min(max(expected * trial_ns / 8, _REMOTE_TASK_NS / 4), _REMOTE_TASK_NS)

    def is_reached(pots: Any, done: int) -> bool:
        # An outcome not seen yet could have a chance of up to about 3 in `done`.
        if target is None or done * target < 10:
            return False
        return bool(Equity(setup.known, pots, done, done, key).stderr.max() <= target)

    pots, done = run_tasks(
        functools.partial(_play, setup, key, step),
        spans,
        threads_for(threads, expected * trial_ns / 4) if executor is None else threads,
        progress_bar(progress, trials, "trials"),
        merge=np.add,
        until=is_reached,
        executor=executor,
        bundle=0 if target is None else int(min(expected, task_ns / trial_ns)),
    )
    reached = None if target is None else is_reached(pots, done)
    return Equity(setup.known, pots, done, done, key, reached)


def equity(
    seats: Sequence[Seat] | NDArray[Any],
    game: str | Game = "holdem",
    board: CardsLike | None = None,
    dead: CardsLike | None = None,
    trials: SupportsIndex | None = None,
    target_stderr: float | None = None,
    exact: bool | None = None,
    rng: Rng = None,
    threads: int | None = None,
    *,
    executor: Executor | None = None,
    progress: Progress = False,
) -> Equity:
    """Each seat's share of the pot in one position, with its chances to win and to tie.

    With none of `trials`, `target_stderr` and `exact`, it enumerates if that is quick, and
    otherwise samples. Sampled trial i is deal i of the `Dealer` with the same arguments.

    Parameters
    ----------
    seats : list
        For each seat: some or all of its cards, a range, or "random".
    game : str or Game
        Any game with a showdown.
    board, dead : cards, optional
        The board so far, and cards that are out of the deck.
    trials : int, optional
        Sample this many deals.
    target_stderr : float, optional
        Sample until every seat's standard error is this small, or until `trials`.
    exact : bool, optional
        True enumerates every deal. False samples, by default ten million times.
    rng : seed, optional
        Anything that ``numpy.random.default_rng`` takes.
    threads : int, optional
        By default, as many as the job gains from.
    executor : concurrent.futures executor or Dask Client, optional
        Runs sampled trials in place of threads.
    progress : bool, function or None
        True shows a bar, and None shows one on a terminal. A function is called with each amount
        of work done.

    Returns
    -------
    Equity

    Examples
    --------
    >>> round(float(equity(["AhAs", "KdKc"]).equity[0]), 10)
    0.8125548968
    """
    if not is_list(seats):
        raise InputTypeError(f'seats must be a list like ["AhAs", "KdKc"], not {brief(seats)}')
    trials = check_method(trials, exact, target_stderr)
    if target_stderr is not None:
        target_stderr = positive_number(target_stderr, "target_stderr")
        if trials is None and target_stderr < 1e-7:
            raise InputError("target_stderr below 1e-7 could take weeks: give trials= as a limit")
    sampled = trials is not None or target_stderr is not None
    threads = check_threads(threads)
    check_executor(executor)
    check_progress(progress)

    known = read_known(game_of(game), None, seats, board, dead)
    if known.holdings:
        raise InputError("equity takes no Holding: simulate the showdowns of a Dealer that has it")
    scorer, score_ns = scorer_of(known.game, known.players)
    setup = Setup(known)
    if exact or (exact is None and not sampled):
        job = exact_job(setup, scorer, score_ns)
        if exact and job.nanoseconds > HOUR_NS:
            raise InputError(
                f"enumerating up to {job.deals:.2g} deals would take hours or more; "
                "sample instead, with trials= or target_stderr= (--trials, --target-stderr)"
            )
        if exact or job.nanoseconds <= QUICK_NS:
            if rng is not None:
                key_from(rng)  # a generator moves on by the same amount, whichever way it goes
            return Equity(known, *job.run(threads, progress))
    if not sampled:
        trials = default_trials(setup)
    key, trial_ns = key_from(rng), setup.deal_ns + score_ns
    alone = target_stderr is None and executor is None and progress is False
    if alone and trials and trials * trial_ns < WORTH_A_THREAD_NS:
        return Equity(known, scorer.play(setup.plan, key, 0, trials), trials, trials, key)
    return _sample(setup, key, trials, target_stderr, trial_ns, threads, executor, progress)
