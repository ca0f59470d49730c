"""Equity for many positions in one call."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastdeck._core.key import Key
from fastdeck._support.checks import first_deal, is_list
from fastdeck._support.machine import allocate
from fastdeck._support.progress import Progress, check_progress, progress_bar
from fastdeck._support.seeds import Rng, key_from, restore_seed, seed_state, seed_text
from fastdeck._support.tasks import (
    TASK_NS,
    Span,
    check_threads,
    even_spans,
    run_tasks,
    stop_signal,
    threads_for,
)
from fastdeck.cards.arrays import Cards, CardsLike, first_where, remove_cards, row_name
from fastdeck.cards.names import UNKNOWN
from fastdeck.dealing.frozen_counts import default_trials
from fastdeck.dealing.game import Game, deck_of, game_of, seated
from fastdeck.dealing.known import read_known
from fastdeck.dealing.setup import Setup
from fastdeck.errors import InputError
from fastdeck.odds.equity import check_method, scorer_of
from fastdeck.odds.equity_result import FIGURES, EquityFigures, Floats
from fastdeck.odds.exact import HOUR_NS, QUICK_NS, enumeration_ns
from fastdeck.odds.row_solver import RowSolver
from fastdeck.scoring.positions import read_positions
from fastdeck.scoring.pots import NoStakesError, payouts
from fastdeck.scoring.scorers import scoring_of

_ROWS_SIZED = 1 << 15  # at a time
_ROW_NS = 300


class Equities(EquityFigures):
    """What `equities` found. Each figure has shape (..., players).

    Attributes
    ----------
    exact : ndarray of bool, shape (...)
        Whether every deal of the position was enumerated.
    trials : ndarray of int64, shape (...)
        The deals that were sampled, or enumerated.
    """

    def __init__(
        self, means: Floats, exact: NDArray[np.bool_], trials: NDArray[np.int64], key: Key | None
    ) -> None:
        self._means, self.exact, self.trials, self._key = means, exact, trials, key

    def _figure(self, name: str) -> Floats:
        if FIGURES.index(name) >= len(self._means):
            raise NoStakesError
        return np.asarray(self._means[FIGURES.index(name)])

    def __repr__(self) -> str:
        count, exact = self.exact.size, int(self.exact.sum())
        how = "exact" if exact == count else f"{exact:,} exact"
        how += (
            "" if self.seed is None else f", {count - exact:,} sampled, seed {seed_text(self.seed)}"
        )
        shown = {"equity": self.equity} | (
            {"winnings": self.winnings} if self._means[5:].size else {}
        )
        lines = [
            f"{name} " + np.array2string(array, precision=4, threshold=40, prefix=f"{name} ")
            for name, array in shown.items()
        ]
        return "\n".join([f"{count:,} position{'s' * (count != 1)}: {how}", *lines])

    def _state(self) -> dict[str, Any]:
        seed = self.seed and seed_state(self.seed)
        return {"means": self._means, "exact": self.exact, "trials": self.trials, "seed": seed}

    def _restore(self, state: dict[str, Any]) -> None:
        key = state["seed"] and Key(restore_seed(state["seed"]))
        Equities.__init__(self, state["means"], state["exact"], state["trials"], key)


def _at_most(cards: Cards, size: int, holder: str, own_axes: int) -> Cards:
    """Without any columns of padding past `size`."""
    if cards.shape[-1] <= size:
        return cards
    extra = (cards[..., size:] != UNKNOWN).any(axis=tuple(range(-own_axes, 0)))
    if extra.any():
        where = first_where(np.asarray(extra)[..., None])[1]
        raise InputError(f"too many cards{where}: {holder} holds {size}")
    return cards[..., :size]


def _refuse_a_name_for_each_row(dead: Any) -> None:
    if is_list(dead) and all(isinstance(card, str) for card in dead):
        raise InputError(
            "dead has as many single cards as there are positions: write them as one text, "
            '"3c 4c", if all are dead everywhere, or as rows, [["3c"], ["4c"]], for one each'
        )


def _refuse_row(game: Game, row: list[Cards], index: int, leading: tuple[int, ...]) -> None:
    where = f" in {row_name(np.unravel_index(index, leading))}" if leading else ""
    known = np.concatenate(row)
    left = remove_cards(deck_of(game).cards, known[known != UNKNOWN].tolist(), None, where)
    raise InputError(f"too many cards{where}: the deck has only {len(left)} left to deal")


def _payout_tables(seats: int, rankings: int) -> NDArray[np.float64]:
    """By the seats that have not folded, the kind of payout and the outcome."""
    tables = np.zeros((seats + 1, *np.shape(payouts(seats, rankings))))
    for live in range(1, seats + 1):
        paid = np.array(payouts(live, rankings))
        tables[live, :, : paid.shape[1]] = paid
    return tables


def _spans_by_cost(costs: NDArray[np.float32]) -> Iterator[Span]:
    for first, stop in even_spans(len(costs), _ROWS_SIZED):
        tasks = costs[first:stop].cumsum(dtype=np.float64) // (2 * TASK_NS)
        cuts = (first + 1 + np.flatnonzero(np.diff(tasks))).tolist()
        yield from zip([first, *cuts], [*cuts, stop], strict=True)


def equities(
    hands: CardsLike,
    board: CardsLike | None = None,
    game: str | Game = "holdem",
    *,
    dead: CardsLike | None = None,
    folded: ArrayLike | None = None,
    stakes: ArrayLike | None = None,
    trials: SupportsIndex | None = None,
    exact: bool | None = None,
    rng: Rng = None,
    start: SupportsIndex = 0,
    threads: int | None = None,
    progress: Progress = False,
) -> Equities:
    """Equity for many positions: `showdown` for deals that are not finished.

    Each row is a position of its own, whose missing and UNKNOWN cards are still to be dealt.
    Leading axes broadcast, and rows of text may differ in length.

    Parameters
    ----------
    hands : cards of shape (..., players, cards)
        What is known of each seat. "random" is a seat with no known card.
    board : cards of shape (..., up to 5), optional
        The board so far.
    game : str or Game
        Any game with a showdown.
    dead : cards of shape (..., any), optional
        Cards that are out of the deck.
    folded : array of bool, shape (..., players), optional
        A folded seat wins nothing. Its known cards are dead, and its others are not dealt.
    stakes : array of shape (..., players), optional
        What each seat put in, which makes the main pot and any side pots.
    trials, exact
        They act on each row as they do in `equity`.
    rng : seed, optional
        Anything that ``numpy.random.default_rng`` takes.
    start : int
        Row i depends on the seed, its own input and ``start + i`` alone.
    threads : int, optional
        By default, as many as the job gains from.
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
    given = read_positions(hands, board, dead, folded, stakes)
    (rows, seats, _), leading, staked = given.hands.shape, given.shape, given.stakes
    scorer, score_ns = scorer_of(played, seated(played, seats))
    if leading == (given.dead.shape[1],) and rows > 1:
        _refuse_a_name_for_each_row(dead)
    number, kinds = first_deal(start, rows), 5 + (staked is not None)
    means = allocate((rows, kinds * seats), np.float64).reshape(kinds, rows, seats)
    held = _at_most(given.hands[:], played.hand_size, f"a seat of {played.name}", 2)
    shared = _at_most(given.board[:], played.board_size, f"the board of {played.name}", 1)
    arrays = [held.reshape(rows, seats * held.shape[2]), shared, given.dead, given.folded]

    def positions(first: int, stop: int) -> RowSolver:
        return RowSolver(scorer, deck_of(played).cards, *(array[first:stop] for array in arrays))

    sampled = count or default_trials(Setup(read_known(played, seats)))
    enumerated, counts = np.empty(rows, bool), np.empty(rows, np.int64)
    costs = np.empty(rows, np.float32)

    def choose_methods(first: int, stop: int) -> None:
        deals, work = np.empty((2, stop - first))
        if (wrong := positions(first, stop).size(deals, work)) >= 0:
            _refuse_row(played, [a[first:stop][wrong] for a in arrays[:3]], first + wrong, leading)
        nanoseconds = enumeration_ns(work, score_ns)
        longest = math.inf if exact else QUICK_NS if exact is None and not count else 0
        chosen = enumerated[first:stop] = nanoseconds <= longest
        counts[first:stop] = np.where(chosen, np.minimum(deals, 2.0**62), sampled)
        sampling_ns = sampled * (4 + score_ns)
        costs[first:stop] = _ROW_NS + np.where(chosen, np.minimum(nanoseconds, 1e30), sampling_ns)

    workers = threads_for(threads, rows * _ROW_NS / 10)
    run_tasks(choose_methods, even_spans(rows, _ROWS_SIZED), workers)
    job_ns = float(costs.sum(dtype=np.float64))
    if job_ns > 3 * HOUR_NS:
        raise InputError(
            f"{rows:,} positions of {counts.sum(dtype=np.float64):.2g} deals in all would take "
            "hours or more; sample fewer with trials=, or split the rows with start="
        )

    key, tables = key_from(rng), _payout_tables(seats, len(scoring_of(played).rankings))

    def solve(first: int, stop: int) -> None:
        part = slice(first, stop)
        methods = enumerated[part].view(np.uint8), counts[part]
        pots = None if staked is None else staked[part], tables
        positions(first, stop).solve(
            key, number + first, *methods, *pots, means[:, part], stop_signal()
        )

    bar = progress_bar(progress, rows, "positions")
    run_tasks(solve, _spans_by_cost(costs), threads_for(threads, job_ns), bar)
    shaped = means.reshape(len(means), *leading, seats)
    return Equities(
        shaped,
        enumerated.reshape(leading),
        counts.reshape(leading),
        None if enumerated.all() else key,
    )
