"""Equity for many positions in one call."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from typing import NamedTuple, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastdeck._core.key import Key
from fastdeck._support.checks import first_deal
from fastdeck._support.executors import Executor, check_executor
from fastdeck._support.machine import allocate
from fastdeck._support.progress import Progress, check_progress, progress_bar
from fastdeck._support.results import with_labels
from fastdeck._support.seeds import Rng, key_from
from fastdeck._support.tasks import (
    TASK_NS,
    Span,
    check_stopped,
    check_threads,
    even_spans,
    run_tasks,
    stop_signal,
    threads_for,
)
from fastdeck.cards.arrays import CardsLike, in_row
from fastdeck.dealing.game import Game, game_of
from fastdeck.errors import InputError
from fastdeck.odds.calculation import REMOTE_TASK_NS, Calculation, check_method
from fastdeck.odds.equities_result import Equities
from fastdeck.odds.exact import HOUR_NS
from fastdeck.odds.figures import FIGURES, SHARE_FIGURES
from fastdeck.odds.row_methods import (
    ROWS_SIZED,
    Methods,
    choose_methods,
    order_of_rows,
    ranged_rows,
    row_solver,
)
from fastdeck.odds.seating import seat_row, sizes_of
from fastdeck.odds.standard_suits import with_standard_suits
from fastdeck.scoring.positions import Positions, read_positions
from fastdeck.scoring.pots import payouts
from fastdeck.scoring.scorers import scoring_of

_LONGEST_JOB_NS = 3 * HOUR_NS


class _Solved(NamedTuple):
    """The result of one task."""

    rows: slice | NDArray[np.intp]
    means: NDArray[np.float64]  # (figures, rows, seats)
    trials: NDArray[np.int64]


def _figure_names(given: Positions) -> tuple[str, ...]:
    """Return the figures that these positions have. Winnings need money."""
    return SHARE_FIGURES if given.stakes is None else FIGURES


@functools.cache
def _payout_tables(seats: int, rankings: int) -> NDArray[np.float64]:
    """Return the payouts, by the seats that have not folded, the kind of payout and the outcome."""
    tables = np.zeros((seats + 1, *np.shape(payouts(seats, rankings))))
    for live in range(1, seats + 1):
        paid = np.array(payouts(live, rankings))
        tables[live, :, : paid.shape[1]] = paid
    return tables


def _check_length(
    job_ns: float, methods: Methods, shape: tuple[int, ...], executor: Executor | None
) -> None:
    """Refuse a job that would take hours. With an executor, only a single row of it can."""
    if job_ns <= _LONGEST_JOB_NS:
        return
    if executor is None:
        deals = methods.counts.sum(dtype=np.float64)
        raise InputError(
            f"{len(methods.counts):,} positions of {deals:.2g} deals in all would "
            "take hours or more; sample fewer with trials=, or give an executor="
        )
    longest = methods.costs.max()
    if longest > _LONGEST_JOB_NS:
        row = in_row(int(methods.costs.argmax()), shape)
        raise InputError(f"the position{row} would take {longest / HOUR_NS:.2g} hours; use trials=")


def _spans(
    given: Positions, methods: Methods, order: NDArray[np.intp] | None, task_ns: float
) -> Iterator[Span]:
    """Cut the rows into tasks. Each carries its own rows, so that an executor is sent no others."""
    costs = methods.costs
    if order is not None:
        given = given.rows(slice(None))  # only plain arrays can be picked from by row numbers
        costs = costs[order]
    for block, end in even_spans(len(costs), ROWS_SIZED):
        task_of_row = costs[block:end].cumsum(dtype=np.float64) // task_ns
        cuts = (block + 1 + np.flatnonzero(np.diff(task_of_row))).tolist()
        for first, stop in zip([block, *cuts], [*cuts, end], strict=True):
            rows = slice(first, stop) if order is None else order[first:stop]
            yield first, stop, rows, given.rows(rows), methods.rows(rows)


def _solve(
    game: Game,
    key: Key,
    start: int,
    first: int,
    stop: int,
    rows: slice | NDArray[np.intp],
    part: Positions,
    methods: Methods,
) -> _Solved:
    """Work out one task's positions, `part`, which are these `rows` of the whole job."""
    seats = part.hands.shape[1]
    row_numbers = np.arange(first, stop) if isinstance(rows, slice) else rows
    numbers = row_numbers.astype(np.uint64) + start
    names = _figure_names(part)
    means = np.empty((len(names), stop - first, seats))
    tables = _payout_tables(min(seats, game.max_players), len(scoring_of(game).rankings))

    ranged = ranged_rows(part)
    trials = methods.counts.copy()
    trials[ranged] = 0  # so that the solver passes over them
    exact = methods.exact.view(np.uint8)
    solver = row_solver(game, part)
    solver.solve(key, numbers, exact, trials, methods.keys, tables, means, stop_signal())

    last_enumerated = None
    for row in ranged:
        check_stopped()
        known, seating = seat_row(game, part, row)
        if exact[row]:
            calculation = Calculation(
                with_standard_suits(known), seating, exact=True, asked_to_sample=True
            )
            result = calculation.enumerate(threads=1, progress=False, last=last_enumerated)
            last_enumerated = calculation
        else:
            row_key = key.of_ranged_row(int(numbers[row]))
            calculation = Calculation(known, seating, exact=False, asked_to_sample=True)
            result = calculation.sample(row_key, int(methods.counts[row]))
        means[:, row] = [getattr(result, name) for name in names]
        trials[row] = result.trials
    return _Solved(rows, means, trials)


def equities(
    hands: CardsLike,
    board: CardsLike | None = None,
    game: str | Game = "holdem",
    *,
    dead: CardsLike | None = None,
    folded: ArrayLike | None = None,
    stakes: ArrayLike | None = None,
    pot: ArrayLike = 0,
    trials: SupportsIndex | None = None,
    exact: bool | None = None,
    rng: Rng = None,
    start: SupportsIndex = 0,
    threads: int | None = None,
    executor: Executor | None = None,
    progress: Progress = False,
) -> Equities:
    """Work out the equity of many positions: `showdown` for deals that are not finished.

    Each row is a position of its own, whose missing and UNKNOWN cards are still to be dealt.
    Leading axes broadcast, and lists may differ in length. A frame or a column, of pandas, polars
    or Arrow, has a row for each position. Slow exact rows that differ only in suits are worked
    out once.

    Parameters
    ----------
    hands : cards of shape (..., players, cards)
        What is known of each seat: some or all of its cards, a range, or "random". An empty cell,
        or the end of a short list, is a seat that nobody sits in.
    board : cards of shape (..., up to 5), optional
        The board so far.
    game : str or Game
        Any game with a showdown.
    dead : cards of shape (..., any), optional
        Cards that are out of the deck.
    folded, stakes, pot
        As for `equity`, with leading axes.
    trials, exact
        They act on each row as they do in `equity`.
    rng : seed, optional
        Anything that ``numpy.random.default_rng`` takes.
    start : int
        Row i depends on the seed, its own input and ``start + i`` alone.
    threads : int, optional
        By default, as many as the job gains from.
    executor : concurrent.futures executor or Dask Client, optional
        Runs the rows in place of threads. `threads` then says how many workers it has,
        if it does not say so itself.
    progress : bool, function or None
        True shows a bar, and None shows one on a terminal. A function is called with each count
        of rows done.

    Returns
    -------
    Equities

    Examples
    --------
    >>> found = equities([["AhKh", "QsQd"], ["7c7d", "random"]], ["2h7h9c", "Ks9h4h2c2d"])
    >>> found.equity[:, 0].round(4)
    array([0.5414, 0.6389])
    """
    played = game_of(game)
    trials = check_method(trials, exact)
    threads = check_threads(threads)
    check_progress(progress)
    check_executor(executor)
    given = read_positions(sizes_of(played), hands, board, dead, folded, stakes, pot)
    rows, seats, _ = given.hands.shape
    first_number = first_deal(start, rows)
    means = allocate((len(_figure_names(given)), rows, seats), np.float64, rows)

    methods = choose_methods(played, given, trials, exact, threads)
    order = order_of_rows(methods)
    job_ns = float(methods.costs.sum(dtype=np.float64))
    _check_length(job_ns, methods, given.shape, executor)

    def keep(_: object, solved: _Solved) -> bool:
        means[:, solved.rows] = solved.means
        methods.counts[solved.rows] = solved.trials
        return True

    key = key_from(rng)
    if executor is None:
        task_ns: float = 2 * TASK_NS
        threads = threads_for(threads, job_ns)
    else:
        task_ns = min(max(job_ns / 64, 10 * TASK_NS), REMOTE_TASK_NS)
    run_tasks(
        functools.partial(_solve, played, key, first_number),
        _spans(given, methods, order, task_ns),
        threads,
        progress_bar(progress, rows, "positions"),
        merge=keep,
        total=True,  # so that the first result goes to `keep` too
        executor=executor,
    )

    result = Equities(
        means.reshape(len(means), *given.shape, seats),
        methods.exact.reshape(given.shape),
        methods.counts.reshape(given.shape),
        None if methods.exact.all() else key,
    )
    return with_labels(result, given.labels)
