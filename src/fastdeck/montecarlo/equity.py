"""Each seat's share of the pot."""

import contextlib
import functools
from collections.abc import Sequence
from typing import Any

import numpy as np

from fastdeck._core.scorer import Scorer
from fastdeck._support.checks import brief, is_list, positive_number, whole_number
from fastdeck._support.parallel import check_threads, threads_for
from fastdeck._support.progress import Progress, check_progress, progress_bar
from fastdeck._support.seeds import Rng, rewound_on_error
from fastdeck.cards.arrays import CardsLike, remove_cards
from fastdeck.cards.display import cards_text
from fastdeck.cards.names import UNKNOWN
from fastdeck.dealing.games import Game, game_of
from fastdeck.dealing.known import Known, Seat, read_known
from fastdeck.dealing.source import Source
from fastdeck.errors import InputError, InputTypeError
from fastdeck.montecarlo import spans
from fastdeck.montecarlo.exact import ExactPlan
from fastdeck.montecarlo.pots import Equity
from fastdeck.scoring.rules import deck_for, row_ns, scorer_for, scoring_of

# These are in estimated costs, not measured times, so that every machine decides alike.
_QUICK_NS = 10**9
_HOUR_NS = 3600 * 10**9
_LOCAL_TASK_NS, _REMOTE_TASK_NS = 20_000_000, 500_000_000

DEFAULT_TRIALS = 10_000_000
MOST_TRIALS = 2**53  # counts stay exact in a float


def _scorer(known: Known) -> Scorer:
    game = known.game
    return scorer_for(scoring_of(game), known.players, game.hand_size, game.board_size)


def _play(source: Source, step: int, first: int, stop: int) -> tuple[int, Any]:
    scorer = _scorer(source.known)
    starts = range(first, stop, step)
    pots = [scorer.play(source.plan, start, min(step, stop - start)) for start in starts]
    return stop, np.sum(pots, axis=0, dtype=np.float64)


def _seat_names(known: Known) -> tuple[str, ...]:
    names = []
    for seat in range(known.players):
        cards = [known.row[column] for column in known.hand_columns(seat)]
        given = cards_text(cards).replace(" ", "") if set(cards) != {UNKNOWN} else "random"
        names.append(str(dict(known.ranges).get(seat, given)))
    return tuple(names)


def _sample(
    source: Source,
    trials: int | None,
    target: float | None,
    threads: int | None,
    executor: Any,
    progress: Progress,
) -> Equity:
    known, names = source.known, _seat_names(source.known)
    trial_ns = source.deal_ns + row_ns(scoring_of(known.game), known.players, known.game.hand_size)
    if trials is None and target is None:
        trials = max(100, min(DEFAULT_TRIALS, int(2 * _QUICK_NS / trial_ns)))
    most = trials or MOST_TRIALS
    step = max(1, int(_LOCAL_TASK_NS / trial_ns))
    # Counts add up exactly however they are cut, but a target is checked at fixed counts.
    largest = int(_REMOTE_TASK_NS / trial_ns) if executor and target is None else step
    cuts = spans.cut(0, most, max(1, step // 16 if target or not executor else step), largest or 1)
    expected = most if target is None else min(most, 0.25 / target / target)
    workers = threads_for(threads, expected * trial_ns / 4)

    pots, done, reached = np.zeros((known.players, known.players + 1)), 0, None
    parts = spans.results(functools.partial(_play, source, step), cuts, workers, executor)
    with contextlib.closing(parts), progress_bar(progress, trials, "trials") as advance:
        for stop, part in parts:
            pots += part
            advance(stop - done)
            done = stop
            if target is not None:
                # An outcome not seen yet could have a chance of up to about 3 in `done`.
                errors = Equity(names, pots, done, source.seed).stderr
                if reached := bool(errors.max() <= target and done * target >= 10):
                    break
    return Equity(names, pots, done, source.seed, reached)


def equity(
    seats: Sequence[Seat],
    game: str | Game = "holdem",
    board: CardsLike | None = None,
    dead: CardsLike | None = None,
    trials: int | None = None,
    target_stderr: float | None = None,
    exact: bool | None = None,
    rng: Rng = None,
    threads: int | None = None,
    *,
    executor: Any = None,
    progress: Progress = False,
) -> Equity:
    """Win, tie and pot share for each seat, which is cards, a range or "random".

    >>> round(float(equity(["AhAs", "KdKc"]).equity[0]), 10)
    0.8125548968

    `trials` and `target_stderr` sample; with both, whichever comes first ends the run. With
    neither, it enumerates if `exact` is True, or is None and that is quick. Sampled trial i is
    deal i of the Dealer with the same arguments. An `executor` runs sampled trials elsewhere.
    """
    if not is_list(seats):
        raise InputTypeError(f'seats must be a list like ["AhAs", "KdKc"], not {brief(seats)}')
    if not (exact is None or isinstance(exact, bool | np.bool_)):
        raise InputTypeError(f"exact must be True, False or None, not {brief(exact)}")
    if trials is not None:
        trials = whole_number(trials, "trials", 1, MOST_TRIALS)
    if target_stderr is not None:
        target_stderr = positive_number(target_stderr, "target_stderr")
        if trials is None and target_stderr < 1e-7:
            raise InputError("target_stderr below 1e-7 could take weeks: give trials= as a limit")
    sampled = trials is not None or target_stderr is not None
    if exact and sampled:
        raise InputError("exact=True enumerates every deal, so it takes no trials or target_stderr")
    threads = check_threads(threads)
    spans.check_executor(executor)
    check_progress(progress)

    known = read_known(game_of(game), None, seats, board, dead)
    scorer = _scorer(known)
    where = f" of {known.game.name}'s deck, to be scored,"
    remove_cards(deck_for(scoring_of(known.game)), known.game._composition.cards, None, where)

    with rewound_on_error(rng):
        source = Source(known, rng)  # this also refuses impossible ranges, and quickly
        if exact or (exact is None and not sampled):
            plan = ExactPlan(source)
            if exact and plan.nanoseconds > _HOUR_NS:
                raise InputError(
                    f"enumerating up to {plan.deals:.2g} deals would take hours or more; "
                    "sample instead, with trials= or target_stderr= (--trials, --target-stderr)"
                )
            if exact or plan.nanoseconds <= _QUICK_NS:
                deals, pots = plan.run(scorer, threads, progress)
                return Equity(_seat_names(known), pots, deals)
    return _sample(source, trials, target_stderr, threads, executor, progress)
