"""The result of a showdown."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, Self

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


def groups_of(first: int, stop: int) -> slice:
    return slice(first // GROUP, -(-stop // GROUP))


def _signed(scores: NDArray[Any]) -> NDArray[Any]:
    """Only scores from elsewhere can be too large for int16."""
    if scores.dtype.kind != "u":
        return scores
    return scores.astype(np.int16 if scores.max(initial=0) < 2**15 else np.int32)


def _as_values(by_ranking: list[NDArray[Any]]) -> NDArray[np.uint16]:
    """Lay scores out as the kernels keep them: by group of rows, ranking, seat and row."""
    *leading, seats = by_ranking[0].shape
    count = math.prod(leading)
    rows = np.zeros((count + -count % GROUP, len(by_ranking), seats), np.uint16)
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
        self, dtype: type[np.generic], fill: Callable[[Any, Any, slice], None]
    ) -> NDArray[Any]:
        out = allocate((math.prod(self._shape[:-1]), self._shape[-1]), dtype, order=self._order)

        def fill_rows(first: int, stop: int) -> None:
            fill(self._values[groups_of(first, stop)], out[first:stop], slice(first, stop))

        run_rows(fill_rows, len(out), 4 * self._shape[-1], 1)
        return np.asarray(out.reshape(self._shape), order=self._order)

    @LazyAttribute
    def _values(self) -> NDArray[np.uint16]:
        """A batch is given these. A showdown that has its scores already makes them from those."""
        return _as_values([self.scores, self.low_scores][: self._rankings])

    @property
    def _shares(self) -> NDArray[np.float64]:
        return payouts(self._shape[-1], self._rankings).share

    def _paid(self, table: NDArray[Any]) -> NDArray[Any]:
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
        return self._paid((self._shares > 0).view(np.uint8)).view(np.bool_)

    @LazyAttribute
    def shares(self) -> NDArray[np.float64]:
        """Each seat's part of the main pot. A deal's shares sum to 1."""
        return self._paid(self._shares)

    @LazyAttribute
    def winnings(self) -> NDArray[np.float64]:
        """What each seat takes from the main and side pots, its own stake included."""
        if (money := self._money) is None:
            raise NoStakesError
        return self._filled(
            np.float64,
            lambda values, out, rows: pay_stakes(
                values, self._shares, money[0][rows], money[1][rows], out
            ),
        )

    def _fields(self) -> dict[str, Any]:
        names = ("scores", "low_scores", "winners", "shares", "winnings")
        return {name: getattr(self, name) for name in names if hasattr(self, name)}

    def _frame(self) -> Frame:
        return Frame(self._axes(), self._fields())

    def _take(self, index: tuple[Any, ...]) -> Self:
        state, taken = self._state(), type(self).__new__(type(self))
        for name, array in state.items():
            if isinstance(array, np.ndarray):
                rows = array.reshape(*self._shape[:-1], array.shape[-1])[index]
                state[name] = rows if "scores" in name else rows.reshape(-1, rows.shape[-1])
        taken._restore(state)
        return taken

    def __repr__(self) -> str:
        if len(self._shape) == 1:
            return f"<Showdown: scores {self.scores.tolist()}, shares {self.shares.tolist()}>"
        return f"<Showdown of shape {self._shape}>"

    def _state(self) -> dict[str, Any]:
        low = self.low_scores if self._rankings > 1 else None
        ranking = None if self._ranking is None else int(self._ranking)
        stakes, pot = (None, None) if self._money is None else (each[:] for each in self._money)
        return {
            "scores": self.scores,
            "low_scores": low,
            "stakes": stakes,
            "pot": pot,
            "ranking": ranking,
        }

    def _restore(self, state: dict[str, Any]) -> None:
        given = {name: state.get(name) for name in ("scores", "low_scores")}
        scores = {name: _signed(array) for name, array in given.items() if array is not None}
        vars(self).update(scores, _order=order_of(state["scores"]))
        self._shape, stakes, pot = state["scores"].shape, state.get("stakes"), state.get("pot")
        if (ranking := state.get("ranking")) is not None:
            self._ranking = Ranking(ranking)
        if stakes is not None:
            self._money = stakes, np.zeros((stakes.shape[0], 1)) if pot is None else pot
        self._rankings = len(scores)
        vars(self)["_values"] = _as_values(list(scores.values()))


def showdown_of_values(
    given: Positions, values: NDArray[np.uint16], scorer: Scorer | WildScorer, ranking: Ranking
) -> Showdown:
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
    result = Showdown.__new__(Showdown)
    shaped = by_ranking.reshape(len(by_ranking), *given.shape, by_ranking.shape[-1])
    scores = dict(zip(("scores", "low_scores"), shaped, strict=False))
    result._restore({**scores, "stakes": given.stakes, "pot": given.pot, "ranking": ranking})
    return result
