"""Chooses whether each row of `equities` is enumerated or sampled, and estimates what it costs."""

from __future__ import annotations

import math
from typing import Any, NamedTuple, NoReturn

import numpy as np
from numpy.typing import NDArray

from fastdeck._support.machine import allocate
from fastdeck._support.tasks import (
    check_stopped,
    even_spans,
    run_tasks,
    threads_for,
)
from fastdeck.cards.arrays import in_row, remove_cards
from fastdeck.cards.names import UNKNOWN
from fastdeck.dealing.frozen_counts import default_trials
from fastdeck.dealing.game import Game, deck_of
from fastdeck.dealing.known_cards import Known
from fastdeck.dealing.seats import read_known
from fastdeck.dealing.setup import Setup
from fastdeck.errors import InputError
from fastdeck.odds.calculation import Calculation
from fastdeck.odds.exact import QUICK_NS, enumeration_ns
from fastdeck.odds.row_solver import RowSolver
from fastdeck.odds.seating import TableSeats, most_dealt, scorer_of, seat_row
from fastdeck.odds.standard_suits import with_standard_suits
from fastdeck.scoring.positions import Positions
from fastdeck.scoring.scorers import row_ns, scoring_of

ROWS_SIZED = 1 << 15  # at a time
_ROW_NS = 300
_RANGED_NS = 200_000
_DEAL_NS = 4
_MOST_DEALS = 2.0**62  # which `Methods.counts` can hold
_MOST_NS = 1e30  # which `Methods.costs` can hold


class Methods(NamedTuple):
    """How each row is to be worked out."""

    exact: NDArray[np.bool_]  # whether it is enumerated
    counts: NDArray[np.int64]  # its deals or trials
    costs: NDArray[np.float32]  # in nanoseconds, roughly
    keys: NDArray[np.uint32]  # shared by slow exact rows that are the same up to suits; else 0

    def rows(self, picked: slice | NDArray[np.intp]) -> Methods:
        """Return the methods of some rows, which are views if `picked` is a slice."""
        return Methods(
            self.exact[picked], self.counts[picked], self.costs[picked], self.keys[picked]
        )


def row_solver(game: Game, given: Positions) -> RowSolver:
    """Return the compiled solver of these positions, which knows nothing of their ranges."""
    rows, seats, hole = given.hands.shape
    dead = np.zeros((rows, 0), np.uint8) if given.dead is None else given.dead[:]
    folded = np.zeros((rows, seats), bool) if given.folded is None else given.folded[:]
    scorer, _ = scorer_of(game, min(seats, game.max_players))
    return RowSolver(
        scorer,
        deck_of(game).cards,
        given.hands[:].reshape(rows, seats * hole),
        given.board[:],
        dead,
        folded.view(np.uint8),
        None if given.stakes is None else given.stakes[:],
        None if given.pot is None else given.pot[:],
    )


def ranged_rows(given: Positions) -> list[int]:
    """List the rows in which some seat has a range."""
    if given.ranges is None:
        return []
    return [
        row for row, seats in enumerate(given.ranges[:].tolist()) if seats.count(None) < len(seats)
    ]


def _refuse_row(game: Game, given: Positions, row: int, where: str) -> NoReturn:
    """Raise the error that says why the deck cannot supply this row."""
    arrays = (given.hands, given.board, given.dead)
    known = np.concatenate([cards[row : row + 1].ravel() for cards in arrays if cards is not None])
    left = remove_cards(deck_of(game).cards, known[known != UNKNOWN].tolist(), None, where)
    raise InputError(f"too many cards{where}: the deck has only {len(left)} left to deal")


def _longest_enumeration_ns(trials: int | None, exact: bool | None) -> float:
    """Return the cost above which a row is sampled."""
    if exact:
        return math.inf
    return QUICK_NS if exact is None and not trials else 0


def _choose_for_ranges(
    known: Known,
    seating: TableSeats,
    trials: int | None,
    exact: bool | None,
    chosen: Methods,
    row: int,
) -> None:
    """Put in `chosen` the method that `equity` would use for a row that has ranges."""
    calculation = Calculation(known, seating, exact, asked_to_sample=bool(trials))
    if calculation.is_exact:
        count = 1
        form = (with_standard_suits(known), seating.contested)
        chosen.keys[row] = hash(form) % 2**32 | 1  # never 0
    else:
        count = trials or default_trials(calculation.setup)
    if calculation.enumeration is None:
        work_ns = count * calculation.trial_ns
    else:
        work_ns = calculation.enumeration.nanoseconds
    chosen.exact[row] = calculation.is_exact
    chosen.counts[row] = count
    chosen.costs[row] = _RANGED_NS + work_ns


def _trials_by_players(
    game: Game, given: Positions, most: int, trials: int | None
) -> NDArray[np.int64]:
    """Return the trials of a sampled row, by how many of its seats have not folded."""
    if trials:
        return np.full(most + 1, trials)
    by_players = np.full(most + 1, default_trials(Setup(read_known(game, most))))
    if given.folded is not None:
        for players in range(most):
            seated = max(players, game.min_players)
            by_players[players] = default_trials(Setup(read_known(game, seated)))
    return by_players


def choose_methods(
    game: Game, given: Positions, trials: int | None, exact: bool | None, threads: int | None
) -> Methods:
    """Choose how to work out each row, and refuse any row that cannot be."""
    rows = given.hands.shape[0]
    seats = most_dealt(game, given)
    trials_by_players = _trials_by_players(game, given, seats, trials)
    longest_ns = _longest_enumeration_ns(trials, exact)
    methods = Methods(
        exact=allocate((rows,), np.bool_),
        counts=allocate((rows,), np.int64),
        costs=allocate((rows,), np.float32),
        keys=np.zeros(rows, np.uint32),
    )

    def choose(first: int, stop: int) -> None:
        part = given.rows(slice(first, stop))
        chosen = methods.rows(slice(first, stop))
        deals, played = np.empty((2, stop - first))
        wrong = row_solver(game, part).size(deals, played, chosen.keys)
        if wrong >= 0:
            _refuse_row(game, part, wrong, in_row(first + wrong, given.shape))

        # By the row's own players, so that the choice does not depend on the other rows.
        live: Any = seats if part.folded is None else (~part.folded[:]).sum(axis=1)
        row_trials = trials_by_players[live]
        score_ns = row_ns(scoring_of(game), live, game.hand_size)
        exact_ns = enumeration_ns(played, score_ns)
        sampling_ns = row_trials * (_DEAL_NS + score_ns)
        is_exact = exact_ns <= longest_ns
        chosen.exact[:] = is_exact
        chosen.counts[:] = np.where(is_exact, np.minimum(deals, _MOST_DEALS), row_trials)
        chosen.costs[:] = _ROW_NS + np.where(is_exact, np.minimum(exact_ns, _MOST_NS), sampling_ns)

        for row in ranged_rows(part):
            check_stopped()
            known, seating = seat_row(game, part, row)
            try:
                _choose_for_ranges(known, seating, trials, exact, chosen, row)
            except InputError as error:
                raise InputError(f"{error}{in_row(first + row, given.shape)}") from None
        chosen.keys[~chosen.exact] = 0

    run_tasks(choose, even_spans(rows, ROWS_SIZED), threads_for(threads, rows * _ROW_NS / 10))
    return methods


def order_of_rows(methods: Methods) -> NDArray[np.intp] | None:
    """Return an order that brings together the rows that share a key, or None if none is needed.

    All but the first of those rows then cost little, and `methods.costs` is changed to say so.
    """
    if len(methods.keys) < 2 or not methods.keys.any():
        return None
    order = methods.keys.argsort(kind="stable")
    keys = methods.keys[order]
    repeats_a_key = (keys[1:] == keys[:-1]) & (keys[1:] > 0)
    methods.costs[order[1:][repeats_a_key]] = _ROW_NS
    return order
