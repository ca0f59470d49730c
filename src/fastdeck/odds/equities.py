"""Equity for many positions in one call."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterator
from typing import Any, NamedTuple, SupportsIndex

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
from fastdeck.cards.arrays import CardsLike, in_row, remove_cards
from fastdeck.cards.names import UNKNOWN
from fastdeck.dealing.frozen_counts import default_trials
from fastdeck.dealing.game import Game, deck_of, game_of
from fastdeck.dealing.seats import read_known
from fastdeck.dealing.setup import Setup
from fastdeck.errors import InputError
from fastdeck.odds.calculation import REMOTE_TASK_NS, Calculation, check_method
from fastdeck.odds.equities_result import Equities
from fastdeck.odds.exact import HOUR_NS, QUICK_NS, enumeration_ns
from fastdeck.odds.figures import FIGURES
from fastdeck.odds.row_solver import RowSolver
from fastdeck.odds.seating import most_dealt, scorer_of, seat_row, sizes_of
from fastdeck.odds.standard_suits import with_standard_suits
from fastdeck.scoring.positions import Positions, read_positions
from fastdeck.scoring.pots import payouts
from fastdeck.scoring.scorers import row_ns, scoring_of

_ROWS_SIZED = 1 << 15  # at a time
_ROW_NS, _RANGED_NS = 300, 200_000


def _solver(game: Game, given: Any) -> RowSolver:
    rows, seats, hole = given.hands.shape
    dead = np.zeros((rows, 0), np.uint8) if given.dead is None else given.dead
    folded = np.zeros((rows, seats), bool) if given.folded is None else given.folded
    scorer, _ = scorer_of(game, min(seats, game.max_players))
    hands = given.hands.reshape(rows, seats * hole)
    arrays = hands, given.board, dead, folded.view(np.uint8), given.stakes, given.pot
    return RowSolver(scorer, deck_of(game).cards, *arrays)


def _ranged_rows(given: Any) -> list[int]:
    if given.ranges is None:
        return []
    return [
        row for row, seats in enumerate(given.ranges.tolist()) if seats.count(None) < len(seats)
    ]


def _refuse_row(game: Game, one: Any, where: str) -> None:
    known = np.concatenate([cards.ravel() for cards in one[1:4] if cards is not None])
    left = remove_cards(deck_of(game).cards, known[known != UNKNOWN].tolist(), None, where)
    raise InputError(f"too many cards{where}: the deck has only {len(left)} left to deal")


@functools.cache
def _payout_tables(seats: int, rankings: int) -> NDArray[np.float64]:
    """By the seats that have not folded, the kind of payout and the outcome."""
    tables = np.zeros((seats + 1, *np.shape(payouts(seats, rankings))))
    for live in range(1, seats + 1):
        paid = np.array(payouts(live, rankings))
        tables[live, :, : paid.shape[1]] = paid
    return tables


class _Methods(NamedTuple):
    """For each row: whether it is enumerated, its deals or trials, about what it costs, and a key.
    Slow exact rows that are the same up to suits share a key, and the other rows have 0."""

    exact: NDArray[np.bool_]
    counts: NDArray[np.int64]
    costs: NDArray[np.float32]
    keys: NDArray[np.uint32]

    def rows(self, picked: Any) -> _Methods:
        return _Methods(*(array[picked] for array in self))


def _choose_methods(
    game: Game, given: Positions, trials: int | None, exact: bool | None, threads: int | None
) -> _Methods:
    rows, seats = given.hands.shape[0], most_dealt(game, given)
    sampled = trials or default_trials(Setup(read_known(game, seats)))
    arrays = allocate((rows,), bool), allocate((rows,), "i8"), allocate((rows,), "f4")
    methods = _Methods(*arrays, np.zeros(rows, np.uint32))
    longest = math.inf if exact else QUICK_NS if exact is None and not trials else 0

    def choose(first: int, stop: int) -> None:
        part, (deals, work) = given.rows(slice(first, stop)), np.empty((2, stop - first))
        enumerated, counts, costs, keys = methods.rows(slice(first, stop))
        if (wrong := _solver(game, part).size(deals, work, keys)) >= 0:
            _refuse_row(game, part.rows([wrong]), in_row(first + wrong, given.shape))
        # By the row's own players, so that the choice does not depend on the other rows.
        live: Any = seats if part.folded is None else (~part.folded[:]).sum(axis=1)
        score_ns: Any = row_ns(scoring_of(game), live, game.hand_size)
        nanoseconds = enumeration_ns(work, score_ns)
        enumerated[:] = nanoseconds <= longest
        counts[:] = np.where(enumerated, np.minimum(deals, 2.0**62), sampled)
        sampling_ns = sampled * (4 + score_ns)
        costs[:] = _ROW_NS + np.where(enumerated, np.minimum(nanoseconds, 1e30), sampling_ns)
        for row in _ranged_rows(part):
            check_stopped()
            known, seating = seat_row(game, part, row)
            try:
                found = Calculation(known, seating, exact, bool(trials))
            except InputError as error:
                raise InputError(f"{error}{in_row(first + row, given.shape)}") from None
            count = 1 if found.is_exact else trials or default_trials(found.setup)
            work_ns = found.enumeration.nanoseconds if found.enumeration else count * found.trial_ns
            enumerated[row], counts[row], costs[row] = found.is_exact, count, _RANGED_NS + work_ns
            if found.is_exact:
                keys[row] = hash((with_standard_suits(known), seating.contested)) % 2**32 | 1
        keys *= enumerated

    run_tasks(choose, even_spans(rows, _ROWS_SIZED), threads_for(threads, rows * _ROW_NS / 10))
    return methods


def _order_of_rows(methods: _Methods) -> NDArray[np.intp] | None:
    """Rows that share a key are brought together, and all but the first then cost little."""
    if len(methods.keys) < 2 or not methods.keys.any():
        return None
    order = methods.keys.argsort(kind="stable")
    keys = methods.keys[order]
    methods.costs[order[1:][(keys[1:] == keys[:-1]) & (keys[1:] > 0)]] = _ROW_NS
    return order


def _spans(
    given: Positions, methods: _Methods, order: NDArray[np.intp] | None, task_ns: float
) -> Iterator[Span]:
    """Each carries its own rows, so that an executor is sent no others."""
    given = given if order is None else given.rows(slice(None))
    costs = methods.costs if order is None else methods.costs[order]
    for block, end in even_spans(len(costs), _ROWS_SIZED):
        tasks = costs[block:end].cumsum(dtype=np.float64) // task_ns
        cuts = (block + 1 + np.flatnonzero(np.diff(tasks))).tolist()
        for first, stop in zip([block, *cuts], [*cuts, end], strict=True):
            rows = slice(first, stop) if order is None else order[first:stop]
            yield first, stop, rows, given.rows(rows), methods.rows(rows)


def _solve(
    game: Game, key: Key, start: int, first: int, stop: int, rows: Any, part: Any, methods: _Methods
) -> tuple[Any, NDArray[np.float64], NDArray[np.int64]]:
    """The rows, their figures and their trials."""
    exact, counts, _, keys = methods
    seats, ranged, trials = part.hands.shape[1], _ranged_rows(part), counts.copy()
    numbers = (np.arange(first, stop) if isinstance(rows, slice) else rows).astype("u8") + start
    names = FIGURES[: 5 + (part.stakes is not None)]
    means = np.empty((len(names), stop - first, seats))
    tables = _payout_tables(min(seats, game.max_players), len(scoring_of(game).rankings))
    trials[ranged] = 0
    solver, last = _solver(game, part), None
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
    methods = _choose_methods(played, given, count, exact, threads)
    order = _order_of_rows(methods)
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
