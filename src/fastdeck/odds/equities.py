"""Equity for many positions in one call."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from typing import Any, SupportsIndex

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
from fastdeck.odds.figures import FIGURES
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


@functools.cache
def _payout_tables(seats: int, rankings: int) -> NDArray[np.float64]:
    """By the seats that have not folded, the kind of payout and the outcome."""
    tables = np.zeros((seats + 1, *np.shape(payouts(seats, rankings))))
    for live in range(1, seats + 1):
        paid = np.array(payouts(live, rankings))
        tables[live, :, : paid.shape[1]] = paid
    return tables


def _spans(
    given: Positions, methods: Methods, order: NDArray[np.intp] | None, task_ns: float
) -> Iterator[Span]:
    """Each carries its own rows, so that an executor is sent no others."""
    given = given if order is None else given.rows(slice(None))
    costs = methods.costs if order is None else methods.costs[order]
    for block, end in even_spans(len(costs), ROWS_SIZED):
        tasks = costs[block:end].cumsum(dtype=np.float64) // task_ns
        cuts = (block + 1 + np.flatnonzero(np.diff(tasks))).tolist()
        for first, stop in zip([block, *cuts], [*cuts, end], strict=True):
            rows = slice(first, stop) if order is None else order[first:stop]
            yield first, stop, rows, given.rows(rows), methods.rows(rows)


def _solve(
    game: Game, key: Key, start: int, first: int, stop: int, rows: Any, part: Any, methods: Methods
) -> tuple[Any, NDArray[np.float64], NDArray[np.int64]]:
    """The rows, their figures and their trials."""
    exact, counts, _, keys = methods
    seats, ranged, trials = part.hands.shape[1], ranged_rows(part), counts.copy()
    numbers = (np.arange(first, stop) if isinstance(rows, slice) else rows).astype("u8") + start
    names = FIGURES[: 5 + (part.stakes is not None)]
    means = np.empty((len(names), stop - first, seats))
    tables = _payout_tables(min(seats, game.max_players), len(scoring_of(game).rankings))
    trials[ranged] = 0
    solver, last = row_solver(game, part), None
    solver.solve(key, numbers, exact.view(np.uint8), trials, keys, tables, means, stop_signal())
    for row in ranged:
        check_stopped()
        known, seating = seat_row(game, part, row)
        if exact[row]:
            calculation = Calculation(with_standard_suits(known), seating, True, True)
            found, last = calculation.enumerate(1, False, last), calculation
        else:
            row_key = key.of_ranged_row(int(numbers[row]))
            found = Calculation(known, seating, False, True).sample(row_key, int(counts[row]))
        means[:, row], trials[row] = [getattr(found, name) for name in names], found.trials
    return rows, means, trials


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
    """Equity for many positions: `showdown` for deals that are not finished.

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
    played, count, threads = game_of(game), check_method(trials, exact), check_threads(threads)
    check_progress(progress)
    check_executor(executor)
    given = read_positions(sizes_of(played), hands, board, dead, folded, stakes, pot)
    rows, seats, _ = given.hands.shape
    number, kinds = first_deal(start, rows), 5 + (given.stakes is not None)
    means = allocate((kinds, rows, seats), np.float64, rows)
    methods = choose_methods(played, given, count, exact, threads)
    order = order_of_rows(methods)
    job_ns = float(methods.costs.sum(dtype=np.float64))
    if job_ns > 3 * HOUR_NS and executor is None:
        raise InputError(
            f"{rows:,} positions of {methods.counts.sum(dtype=np.float64):.2g} deals in all would "
            "take hours or more; sample fewer with trials=, or give an executor="
        )
    if job_ns > 3 * HOUR_NS and (longest := methods.costs.max()) > 3 * HOUR_NS:
        row = in_row(int(methods.costs.argmax()), given.shape)
        raise InputError(f"the position{row} would take {longest / HOUR_NS:.2g} hours; use trials=")

    def keep(_: object, solved: Any) -> bool:
        part, figures, trials = solved
        means[:, part], methods.counts[part] = figures, trials
        return True

    key, task_ns = key_from(rng), min(max(job_ns / 64, 10 * TASK_NS), REMOTE_TASK_NS)
    run_tasks(
        functools.partial(_solve, played, key, number),
        _spans(given, methods, order, 2 * TASK_NS if executor is None else task_ns),
        threads_for(threads, job_ns) if executor is None else threads,
        progress_bar(progress, rows, "positions"),
        merge=keep,
        total=True,
        executor=executor,
    )
    enumerated, counts = methods.exact.reshape(given.shape), methods.counts.reshape(given.shape)
    figures = means.reshape(kinds, *given.shape, seats)
    found = Equities(figures, enumerated, counts, None if enumerated.all() else key)
    return with_labels(found, given.labels)
