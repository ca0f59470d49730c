"""Each seat's share of the pot."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastdeck._support.checks import is_list, positive_number
from fastdeck._support.executors import Executor, check_executor
from fastdeck._support.progress import Progress, check_progress
from fastdeck._support.seeds import Rng, key_from
from fastdeck._support.tasks import (
    check_threads,
)
from fastdeck.cards.arrays import CardsLike
from fastdeck.cards.names import UNKNOWN
from fastdeck.dealing.game import Game, game_of
from fastdeck.dealing.known import Known, Seat, read_known
from fastdeck.errors import FastdeckError, InputError
from fastdeck.holdings.holding import Holding
from fastdeck.odds.calculation import Calculation, check_method
from fastdeck.odds.equity_result import Equity
from fastdeck.odds.seating import most_dealt, seat_row, sizes_of
from fastdeck.scoring.positions import read_positions


def _plain_table(game: Game, seats: Any, board: Any, dead: Any) -> Known | None:
    """A shortcut past the arrays of `read_positions`, which would double a small call's time."""
    if not is_list(seats) or getattr(seats, "dtype", None) == np.object_:
        return None
    try:
        known = read_known(game, None, seats, board, dead)
    except FastdeckError:
        if any(isinstance(seat, Holding) for seat in seats):
            raise
        return None
    if known.holdings:
        raise InputError("equity takes no Holding: simulate the showdowns of a Dealer that has it")
    return None if UNKNOWN in known.dead else known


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
    folded: ArrayLike | None = None,
    stakes: ArrayLike | None = None,
    pot: ArrayLike = 0,
    executor: Executor | None = None,
    progress: Progress = None,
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
    folded, stakes, pot
        As for `showdown`. A folded seat's known cards are dead, and its others are not dealt. If
        it has a range, it is dealt from that, since its hand takes cards from the others.
    executor : concurrent.futures executor or Dask Client, optional
        Runs sampled trials in place of threads. `threads` then says how many workers it has,
        if it does not say so itself.
    progress : bool, function or None
        True shows a bar, and None shows one on a terminal, once a run has taken a second. A
        function is called with each amount of work done.

    Returns
    -------
    Equity

    Examples
    --------
    >>> round(float(equity(["AhAs", "KdKc"]).equity[0]), 10)
    0.8125548968
    """
    trials = check_method(trials, exact, target_stderr)
    if target_stderr is not None:
        target_stderr = positive_number(target_stderr, "target_stderr")
        if trials is None and target_stderr < 1e-7:
            raise InputError("target_stderr below 1e-7 could take weeks: give trials= as a limit")
    sampled = trials is not None or target_stderr is not None
    threads = check_threads(threads)
    check_executor(executor)
    check_progress(progress)

    played, known, seating = game_of(game), None, None
    if folded is None and stakes is None and type(pot) is int and pot == 0:
        known = _plain_table(played, seats, board, dead)
    if known is None:
        given = read_positions(
            sizes_of(played), seats, board, dead, folded, stakes, pot, single=True
        )
        most_dealt(played, given)
        known, seating = seat_row(played, given, 0)
    calculation = Calculation(known, seating, exact, sampled)
    if not calculation.is_exact:
        return calculation.sample(key_from(rng), trials, target_stderr, threads, executor, progress)
    if rng is not None:
        key_from(rng)  # a generator moves on by the same amount, whichever way it goes
    return calculation.enumerate(threads, progress)
