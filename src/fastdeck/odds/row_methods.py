"""Chooses whether each row of `equities` is enumerated or sampled, and estimates what it costs."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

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
from fastdeck.dealing.seats import read_known
from fastdeck.dealing.setup import Setup
from fastdeck.errors import InputError
from fastdeck.odds.calculation import Calculation
from fastdeck.odds.exact import QUICK_NS, enumeration_ns
from fastdeck.odds.row_solver import RowSolver
from fastdeck.odds.seating import most_dealt, scorer_of, seat_row
from fastdeck.odds.standard_suits import with_standard_suits
from fastdeck.scoring.positions import Positions
from fastdeck.scoring.scorers import row_ns, scoring_of

ROWS_SIZED = 1 << 15  # at a time
_ROW_NS, _RANGED_NS = 300, 200_000


def row_solver(game: Game, given: Any) -> RowSolver:
    rows, seats, hole = given.hands.shape
    dead = np.zeros((rows, 0), np.uint8) if given.dead is None else given.dead
    folded = np.zeros((rows, seats), bool) if given.folded is None else given.folded
    scorer, _ = scorer_of(game, min(seats, game.max_players))
    hands = given.hands.reshape(rows, seats * hole)
    arrays = hands, given.board, dead, folded.view(np.uint8), given.stakes, given.pot
    return RowSolver(scorer, deck_of(game).cards, *arrays)


def ranged_rows(given: Any) -> list[int]:
    if given.ranges is None:
        return []
    return [
        row for row, seats in enumerate(given.ranges.tolist()) if seats.count(None) < len(seats)
    ]


def _refuse_row(game: Game, one: Any, where: str) -> None:
    known = np.concatenate([cards.ravel() for cards in one[1:4] if cards is not None])
    left = remove_cards(deck_of(game).cards, known[known != UNKNOWN].tolist(), None, where)
    raise InputError(f"too many cards{where}: the deck has only {len(left)} left to deal")


class Methods(NamedTuple):
    """For each row: whether it is enumerated, its deals or trials, about what it costs, and a key.
    Slow exact rows that are the same up to suits share a key, and the other rows have 0."""

    exact: NDArray[np.bool_]
    counts: NDArray[np.int64]
    costs: NDArray[np.float32]
    keys: NDArray[np.uint32]

    def rows(self, picked: Any) -> Methods:
        return Methods(*(array[picked] for array in self))


def choose_methods(
    game: Game, given: Positions, trials: int | None, exact: bool | None, threads: int | None
) -> Methods:
    rows, seats = given.hands.shape[0], most_dealt(game, given)
    sampled = trials or default_trials(Setup(read_known(game, seats)))
    arrays = allocate((rows,), bool), allocate((rows,), "i8"), allocate((rows,), "f4")
    methods = Methods(*arrays, np.zeros(rows, np.uint32))
    longest = math.inf if exact else QUICK_NS if exact is None and not trials else 0

    def choose(first: int, stop: int) -> None:
        part, (deals, work) = given.rows(slice(first, stop)), np.empty((2, stop - first))
        enumerated, counts, costs, keys = methods.rows(slice(first, stop))
        if (wrong := row_solver(game, part).size(deals, work, keys)) >= 0:
            _refuse_row(game, part.rows([wrong]), in_row(first + wrong, given.shape))
        # By the row's own players, so that the choice does not depend on the other rows.
        live: Any = seats if part.folded is None else (~part.folded[:]).sum(axis=1)
        score_ns: Any = row_ns(scoring_of(game), live, game.hand_size)
        nanoseconds = enumeration_ns(work, score_ns)
        enumerated[:] = nanoseconds <= longest
        counts[:] = np.where(enumerated, np.minimum(deals, 2.0**62), sampled)
        sampling_ns = sampled * (4 + score_ns)
        costs[:] = _ROW_NS + np.where(enumerated, np.minimum(nanoseconds, 1e30), sampling_ns)
        for row in ranged_rows(part):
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

    run_tasks(choose, even_spans(rows, ROWS_SIZED), threads_for(threads, rows * _ROW_NS / 10))
    return methods


def order_of_rows(methods: Methods) -> NDArray[np.intp] | None:
    """Rows that share a key are brought together, and all but the first then cost little."""
    if len(methods.keys) < 2 or not methods.keys.any():
        return None
    order = methods.keys.argsort(kind="stable")
    keys = methods.keys[order]
    methods.costs[order[1:][(keys[1:] == keys[:-1]) & (keys[1:] > 0)]] = _ROW_NS
    return order
