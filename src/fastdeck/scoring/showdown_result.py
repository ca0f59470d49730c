"""The result of a showdown."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastdeck._core.scorer import GROUP, Scorer, look_up
from fastdeck._support.broadcasting import FlatRows
from fastdeck._support.checks import plain_array
from fastdeck._support.lazy import LazyAttribute
from fastdeck._support.machine import allocate, check_room
from fastdeck._support.orders import Order, order_of
from fastdeck._support.results import Frame, ResultWithRows
from fastdeck._support.tasks import run_rows
from fastdeck.errors import InputError
from fastdeck.rules import Ranking
from fastdeck.scoring.positions import Positions
from fastdeck.scoring.pots import NoStakesError, payouts
from fastdeck.scoring.rankings import category_steps
from fastdeck.scoring.scorers import MOST_SEATS
from fastdeck.scoring.settling import categories_of, pay, pay_stakes
from fastdeck.scoring.wild_scorer import WildScorer

_Scalar = TypeVar("_Scalar", bound=np.generic)
_SCORE_NAMES = ("scores", "low_scores")  # by ranking
_SEAT_NS = 4  # roughly what filling in one seat of one row takes


def groups_of(first: int, stop: int) -> slice:
    """Return the kernels' groups of rows that hold the rows from `first` up to `stop`."""
    return slice(first // GROUP, (stop + GROUP - 1) // GROUP)


def _signed(scores: NDArray[np.integer]) -> NDArray[np.integer]:
    """Return the scores as int16, or as int32 if they came from elsewhere and are too large."""
    if scores.dtype.kind != "u":
        return scores
    return scores.astype(np.int16 if scores.max(initial=0) < 2**15 else np.int32)


def _as_values(by_ranking: Sequence[NDArray[np.integer]]) -> NDArray[np.uint16]:
    """Lay scores out as the kernels keep them: by group of rows, ranking, seat and row."""
    *leading, seats = by_ranking[0].shape
    count = math.prod(leading)
    padding = -count % GROUP
    rows = np.zeros((count + padding, len(by_ranking), seats), np.uint16)
    for ranking, scores in enumerate(by_ranking):
        rows[:count, ranking] = scores.reshape(count, seats)
    return rows.reshape(-1, GROUP, len(by_ranking), seats).transpose(0, 2, 3, 1).copy()


class Showdown(ResultWithRows):
    """What `showdown` found. Each array has shape (..., players), and is made at first use.

    Index it as you would `Deals`.

    Parameters
    ----------
    scores : array of integers, shape (..., players)
        For a showdown that was scored elsewhere: each seat's score, from 1 to 65,535, or 0 if it
        has folded. Higher wins.
    """

    _scorer: Scorer | None = None  # which turns the values into scores, unless they are already
    _ranking: Ranking | None = None  # of `scores`
    _rankings = 1  # or 2, if the pot is split
    _order: Order = "C"
    _money: tuple[FlatRows, FlatRows] | None = None  # the stakes and the pot, a row a deal

    def __init__(self, scores: ArrayLike) -> None:
        array = plain_array(scores, "scores")
        if not (array.ndim and 0 < array.shape[-1] <= MOST_SEATS):
            raise InputError(f"scores needs 1 to {MOST_SEATS} seats, not shape {array.shape}")
        check_room(array.size, 8)
        is_whole = array.dtype.kind in "iub"
        if not (is_whole and 0 <= array.min(initial=0) <= int(array.max(initial=0)) < 2**16):
            raise InputError(
                "scores must be integers from 1 to 65,535, or 0 for a folded seat. Put others in "
                "order first: np.searchsorted(np.unique(scores), scores) + 1"
            )
        self._restore({"scores": array.astype(np.uint16)})

    def _filled(
        self,
        dtype: type[_Scalar],
        fill: Callable[[NDArray[np.uint16], NDArray[_Scalar], slice], None],
    ) -> NDArray[_Scalar]:
        """Make an array of this shape, by calling `fill(values, out, rows)` on each run of rows."""
        out = allocate((math.prod(self._shape[:-1]), self._shape[-1]), dtype, order=self._order)

        def fill_rows(first: int, stop: int) -> None:
            fill(self._values[groups_of(first, stop)], out[first:stop], slice(first, stop))

        run_rows(fill_rows, len(out), _SEAT_NS * self._shape[-1], 1)
        return np.asarray(out.reshape(self._shape), order=self._order)

    @LazyAttribute
    def _values(self) -> NDArray[np.uint16]:
        """The hands' values. A batch is given them, and any other makes them from its scores."""
        return _as_values([self.scores, self.low_scores][: self._rankings])

    @property
    def _share_by_outcome(self) -> NDArray[np.float64]:
        return payouts(self._shape[-1], self._rankings).share

    def _paid(self, table: NDArray[_Scalar]) -> NDArray[_Scalar]:
        """Return the entry of `table` for each seat's outcome."""
        return self._filled(table.dtype.type, lambda values, out, _: pay(values, table, out))

    def _scores_by(self, ranking: int) -> NDArray[np.int16]:
        if ranking >= self._rankings:
            return np.zeros(self._shape, np.int16, self._order)
        scorer = self._scorer
        scores = self._filled(
            np.uint16, lambda values, out, _: look_up(scorer, values, ranking, out)
        )
        return scores.view(np.int16)

    @LazyAttribute
    def scores(self) -> NDArray[np.int16]:
        """Each seat's score, as `evaluate` gives it: higher wins. 0 for a folded seat."""
        return self._scores_by(0)

    @LazyAttribute
    def low_scores(self) -> NDArray[np.int16]:
        """Each seat's score for the low half of a split pot: higher wins, and 0 is no low."""
        return self._scores_by(1)

    @LazyAttribute
    def categories(self) -> NDArray[np.int16]:
        """Each seat's `Category`, by the game of the showdown. -1 for a folded seat."""
        if self._ranking is None:
            raise InputError("this showdown does not know its game: use category(scores, game)")
        return categories_of(category_steps(self._ranking), self.scores)

    @LazyAttribute
    def winners(self) -> NDArray[np.bool_]:
        """True for each seat that gets any of the main pot."""
        if len(self._shape) == 1:
            return self.shares.astype(np.bool_)
        return self._paid((self._share_by_outcome > 0).view(np.uint8)).view(np.bool_)

    @LazyAttribute
    def shares(self) -> NDArray[np.float64]:
        """Each seat's part of the main pot. A deal's shares sum to 1."""
        return self._paid(self._share_by_outcome)

    @LazyAttribute
    def winnings(self) -> NDArray[np.float64]:
        """What each seat takes from the main and side pots, its own stake included."""
        if self._money is None:
            raise NoStakesError
        stakes, pot = self._money

        def pay_rows(values: NDArray[np.uint16], out: NDArray[np.float64], rows: slice) -> None:
            pay_stakes(values, self._share_by_outcome, stakes[rows], pot[rows], out)

        return self._filled(np.float64, pay_rows)

    def _fields(self) -> dict[str, Any]:
        names = ("scores", "low_scores", "winners", "shares", "winnings")
        return {name: getattr(self, name) for name in names if hasattr(self, name)}

    def _frame(self) -> Frame:
        return Frame(self._axes(), self._fields())

    def _take(self, index: tuple[Any, ...]) -> Self:
        state = self._state()
        for name, array in state.items():
            if isinstance(array, np.ndarray):
                rows = array.reshape(*self._shape[:-1], array.shape[-1])[index]
                # Scores keep their shape, but money is stored with one row for each deal.
                state[name] = rows if name in _SCORE_NAMES else rows.reshape(-1, rows.shape[-1])
        taken = type(self).__new__(type(self))
        taken._restore(state)
        return taken

    def __repr__(self) -> str:
        if len(self._shape) == 1:
            return f"<Showdown: scores {self.scores.tolist()}, shares {self.shares.tolist()}>"
        return f"<Showdown of shape {self._shape}>"

    def _state(self) -> dict[str, Any]:
        state: dict[str, object] = {
            "scores": self.scores,
            "low_scores": self.low_scores if self._rankings > 1 else None,
            "stakes": None,
            "pot": None,
            "ranking": None if self._ranking is None else int(self._ranking),
        }
        if self._money is not None:
            stakes, pot = self._money
            state["stakes"] = stakes[:]  # a slice is always a plain array
            state["pot"] = pot[:]
        return state

    def _restore(self, state: dict[str, Any]) -> None:
        scores = {
            name: _signed(state[name]) for name in _SCORE_NAMES if state.get(name) is not None
        }
        vars(self).update(scores)
        self._order = order_of(state["scores"])
        self._shape = state["scores"].shape
        ranking = state.get("ranking")
        if ranking is not None:
            self._ranking = Ranking(ranking)
        stakes = state.get("stakes")
        if stakes is not None:
            pot = state.get("pot")
            if pot is None:
                pot = np.zeros((stakes.shape[0], 1))
            self._money = stakes, pot
        self._rankings = len(scores)
        vars(self)["_values"] = _as_values(list(scores.values()))


def showdown_of_values(
    given: Positions, values: NDArray[np.uint16], scorer: Scorer | WildScorer, ranking: Ranking
) -> Showdown:
    """Return the showdown of positions to whose hands `scorer` has given these values."""
    result = Showdown.__new__(Showdown)
    seats = given.hands.shape[1]
    result._shape = (*given.shape, seats)
    result._rankings = values.shape[1]
    vars(result)["_values"] = values
    result._scorer = scorer if isinstance(scorer, Scorer) else None
    result._ranking = ranking
    result._order = given.order()
    if given.stakes is not None and given.pot is not None:
        result._money = given.stakes, given.pot
    return result


def showdown_of_scores(
    given: Positions, by_ranking: NDArray[np.uint16], ranking: Ranking
) -> Showdown:
    """Return the showdown of positions whose scores have shape (rankings, rows, seats)."""
    result = Showdown.__new__(Showdown)
    shaped = by_ranking.reshape(len(by_ranking), *given.shape, by_ranking.shape[-1])
    scores = dict(zip(_SCORE_NAMES, shaped, strict=False))
    result._restore({**scores, "stakes": given.stakes, "pot": given.pot, "ranking": ranking})
    return result
