"""Each seat's share of the pot."""

from __future__ import annotations

from collections.abc import Sequence
from typing import SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastdeck._support.blanks import is_blank
from fastdeck._support.checks import brief, is_list, positive_number
from fastdeck._support.executors import Executor, check_executor
from fastdeck._support.progress import Progress, check_progress
from fastdeck._support.seeds import Rng, key_from
from fastdeck._support.tasks import check_threads
from fastdeck.cards.arrays import CardsLike
from fastdeck.cards.names import UNKNOWN
from fastdeck.cards.reader import plain_cards
from fastdeck.dealing.game import Game, game_of
from fastdeck.dealing.known_cards import Known
from fastdeck.dealing.seat_types import Seat
from fastdeck.dealing.seats import read_known
from fastdeck.errors import InputError, InputTypeError
from fastdeck.holdings.holding import Holding
from fastdeck.odds.calculation import Calculation, check_method
from fastdeck.odds.equity_result import Equity
from fastdeck.odds.seating import TableSeats, most_dealt, seat_row, sizes_of
from fastdeck.ranges.range import Range
from fastdeck.rules import is_game
from fastdeck.scoring.cells import one_row
from fastdeck.scoring.positions import read_positions

_LEAST_TARGET = 1e-7  # of the standard error, unless the trials are limited


def _are_plain(seats: Sequence[object] | NDArray[np.generic], game: Game) -> bool:
    """Say whether a Dealer reads these seats as `read_positions` does.

    That function's arrays would double a small call's time.
    """
    if not game.scoring or game.wild is not None:
        return False
    if type(seats) is np.ndarray and seats.dtype.kind in "iu":
        return seats.ndim == 2 and seats.shape[1] <= game.hand_size
    for seat in seats:
        if type(seat) is Range:
            continue
        if type(seat) is str and len(seat) <= 2 * game.hand_size and seat.isalnum():
            continue  # too short to have too many cards
        cards = plain_cards(seat)
        if cards:
            if len(cards) > game.hand_size:
                return False
        elif not isinstance(seat, (str, Range)) or is_blank(seat):
            return False
    return True


def _are_codes(seats: object) -> bool:
    """Say whether this is a flat list or array of card codes."""
    if type(seats) is np.ndarray and seats.ndim == 1 and seats.dtype.kind in "iu":
        return True
    return is_list(seats) and len(seats) > 0 and all(isinstance(card, int) for card in seats)


def _refuse_one_hand(seats: object, game: object) -> None:
    """Refuse one hand in place of the seats, where each of its cards would be taken for a seat."""
    if isinstance(seats, str | Range):
        is_seat = isinstance(game, Range | list) or (isinstance(game, str) and not is_game(game))
        example = [str(seats), str(game) if is_seat else "random"]
        raise InputTypeError(f"seats must be a list, as in equity({brief(example)})")
    if _are_codes(seats):
        raise InputError(
            "these are the cards of one hand, and equity takes a list of seats: write "
            'equity([hand, "random"]), or for one known card a seat, [[card] for card in hand]'
        )


def _read_table(
    game: Game,
    seats: object,
    board: CardsLike | None,
    dead: CardsLike | None,
    folded: ArrayLike | None,
    stakes: ArrayLike | None,
    pot: ArrayLike,
) -> tuple[Known, TableSeats | None]:
    """Read one position. It needs no `TableSeats` if the seats are plain and there is no money."""
    board = one_row(board, "board")
    dead = one_row(dead, "dead")
    if is_list(seats) and getattr(seats, "dtype", None) != np.object_:
        only_cards = folded is None and stakes is None and type(pot) is int and pot == 0
        if only_cards and UNKNOWN not in dead and _are_plain(seats, game):
            return read_known(game, None, seats, board or None, dead or None), None
        if any(isinstance(seat, Holding) for seat in seats):
            raise InputError("equity takes no Holding: simulate the showdowns of its Dealer")
    given = read_positions(sizes_of(game), seats, board, dead, folded, stakes, pot, single=True)
    most_dealt(game, given)  # refuses more seats than the game can deal
    return seat_row(game, given, 0)


def equity(
    seats: Sequence[Seat] | NDArray[np.generic],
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
    """Work out each seat's share of the pot in one position, with its chances to win and to tie.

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
        True enumerates every deal. False samples, by default ten million times, or fewer if they
        are slow.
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
        if trials is None and target_stderr < _LEAST_TARGET:
            raise InputError("target_stderr below 1e-7 could take weeks: give trials= as a limit")
    asked_to_sample = trials is not None or target_stderr is not None
    threads = check_threads(threads)
    check_executor(executor)
    check_progress(progress)

    _refuse_one_hand(seats, game)
    known, seating = _read_table(game_of(game), seats, board, dead, folded, stakes, pot)
    calculation = Calculation(known, seating, exact, asked_to_sample)
    if not calculation.is_exact:
        return calculation.sample(key_from(rng), trials, target_stderr, threads, executor, progress)
    if rng is not None:
        key_from(rng)  # a generator moves on by the same amount, whichever way it goes
    return calculation.enumerate(threads, progress)
