"""Who wins."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastdeck._core.scorer import GROUP, Scorer
from fastdeck._support.lazy import LazyAttribute
from fastdeck._support.machine import allocate
from fastdeck._support.pickling import Pickled
from fastdeck._support.tasks import check_threads, run_rows
from fastdeck.cards.arrays import CardsLike, as_rows, check_rows
from fastdeck.rules import Scoring
from fastdeck.scoring.positions import Positions, read_positions
from fastdeck.scoring.pots import NoStakesError, payouts
from fastdeck.scoring.scorers import ScoredGame, check_sizes, row_ns, scorer_for, scoring_of
from fastdeck.scoring.settling import fill_folded, fold, pay, pay_stakes


def _groups(first: int, stop: int) -> slice:
    return slice(first // GROUP, -(-stop // GROUP))


def _as_values(by_ranking: list[NDArray[np.uint16]]) -> NDArray[np.uint16]:
    """Scores laid out as the kernels' values, which they can stand for."""
    scores = np.concatenate(by_ranking, axis=-1)
    hands = scores.shape[-1]
    rows = scores.reshape(-1, hands)
    groups = np.pad(rows, [(0, -len(rows) % GROUP), (0, 0)]).reshape(-1, GROUP, hands)
    values = np.zeros((len(groups), hands, 2, GROUP), np.uint16)
    values[:, :, 0] = groups.transpose(0, 2, 1)
    return values.reshape(len(groups), hands * 2 * GROUP)


class Showdown(Pickled):
    """What `showdown` found. Each array has shape (..., players), and is made at first use.

    Parameters
    ----------
    scores : ndarray of uint16
        Each seat's score, for a showdown that was scored elsewhere.
    """

    _scorer: Scorer
    _stakes: NDArray[np.float64] | None = None  # a row for each deal

    def __init__(self, scores: NDArray[np.uint16]) -> None:
        self._restore({"scores": scores})

    def _filled(
        self, dtype: type[np.generic], fill: Callable[[Any, Any, slice], None]
    ) -> NDArray[Any]:
        out = allocate((math.prod(self._shape[:-1]), self._shape[-1]), dtype)

        def fill_rows(first: int, stop: int) -> None:
            fill(self._values[_groups(first, stop)], out[first:stop], slice(first, stop))

        run_rows(fill_rows, len(out), 4 * self._shape[-1], 1)
        return out.reshape(self._shape)

    @property
    def _rankings(self) -> int:
        return int(self._values.shape[1] // (self._shape[-1] * 2 * GROUP))

    @property
    def _shares(self) -> NDArray[np.float64]:
        return payouts(self._shape[-1], self._rankings).share

    def _paid(self, table: NDArray[Any]) -> NDArray[Any]:
        return self._filled(table.dtype.type, lambda values, out, _: pay(values, table, out))

    def _scores_by(self, ranking: int) -> NDArray[np.uint16]:
        if ranking >= self._rankings:
            return np.zeros(self._shape, np.uint16)
        look_up = self._scorer.look_up
        return self._filled(np.uint16, lambda values, out, _: look_up(values, ranking, out))

    @LazyAttribute
    def scores(self) -> NDArray[np.uint16]:
        """Each seat's score, as `evaluate` gives it: higher wins. 0 for a folded seat."""
        return self._scores_by(0)

    @LazyAttribute
    def low_scores(self) -> NDArray[np.uint16]:
        """Each seat's score for the low half of a split pot: higher wins, and 0 is no low."""
        return self._scores_by(1)

    @LazyAttribute
    def winners(self) -> NDArray[np.bool_]:
        """True for each seat that gets any of the main pot."""
        return self._paid((self._shares > 0).view(np.uint8)).view(np.bool_)

    @LazyAttribute
    def shares(self) -> NDArray[np.float64]:
        """Each seat's part of the main pot. A deal's shares sum to 1."""
        return self._paid(self._shares)

    @LazyAttribute
    def winnings(self) -> NDArray[np.float64]:
        """What each seat takes from the main and side pots, its own stake included."""
        if (stakes := self._stakes) is None:
            raise NoStakesError
        return self._filled(
            np.float64,
            lambda values, out, rows: pay_stakes(values, self._shares, stakes[rows], out),
        )

    def __repr__(self) -> str:
        if len(self._shape) == 1:
            return f"<Showdown: scores {self.scores.tolist()}, shares {self.shares.tolist()}>"
        return f"<Showdown of shape {self._shape}>"

    def _state(self) -> dict[str, Any]:
        low = self.low_scores if self._rankings > 1 else None
        return {"scores": self.scores, "low_scores": low, "stakes": self._stakes}

    def _restore(self, state: dict[str, Any]) -> None:
        given = {name: state.get(name) for name in ("scores", "low_scores")}
        scores = {name: array for name, array in given.items() if array is not None}
        vars(self).update(scores)
        self._shape, self._stakes = state["scores"].shape, state.get("stakes")
        self._values = _as_values(list(scores.values()))


def showdown(
    hands: CardsLike,
    board: CardsLike | None = None,
    game: str | ScoredGame = "holdem",
    folded: ArrayLike | None = None,
    stakes: ArrayLike | None = None,
    *,
    threads: int | None = None,
) -> Showdown:
    """Score finished hands, and share out each pot.

    Parameters
    ----------
    hands : cards of shape (..., players, cards)
        Each seat's own cards.
    board : cards of shape (..., cards), optional
        The shared cards; a flop or a turn will do. Leading axes broadcast with those of `hands`.
    game : str or Game
        Whose rules apply. Hands of a size that it does not deal are refused.
    folded : array of bool, shape (..., players), optional
        A folded seat wins nothing, and its cards may be unknown.
    stakes : array of shape (..., players), optional
        What each seat put in, which makes the main pot and any side pots.
    threads : int, optional
        By default, as many as the job gains from.

    Returns
    -------
    Showdown
        With `scores`, `winners`, `shares` and, given stakes, `winnings`.

    Examples
    --------
    >>> showdown(["Ah8h", "AsQc"], "Jd 7h Jc Kh Ks").shares
    array([0.5, 0.5])
    """
    scoring, threads = scoring_of(game), check_threads(threads)
    given = read_positions(hands, board, None, folded, stakes)
    check_sizes(game, given.hands.shape[-1], given.board.shape[-1])
    return score_hands(scoring, given, folded is not None, threads)


def score_hands(scoring: Scoring, given: Positions, folds: bool, threads: int | None) -> Showdown:
    (rows, seats, hole), shared, leading = given.hands.shape, given.board, given.shape
    scorer, out = (
        scorer_for(scoring, seats, hole, shared.shape[-1]),
        given.folded if folds else None,
    )
    values = allocate((-(-rows // GROUP), len(scoring.rankings) * seats * 2 * GROUP), np.uint16)

    def fill(first: int, stop: int) -> None:
        parts = (
            as_rows(given.hands[first:stop].reshape(-1, seats * hole)),
            as_rows(shared[first:stop]),
        )
        if out is not None:
            cards = np.ascontiguousarray(np.hstack(parts))
            fill_folded(cards, out[first:stop], hole, scoring.deck.cards[0])
            parts = cards[:, : seats * hole], cards[:, seats * hole :]
        if not scorer.value(*parts, values[_groups(first, stop)]):
            check_rows(np.hstack(parts), scoring.deck.cards, None, first, leading)
        if out is not None:
            fold(values[_groups(first, stop)], out[first:stop])

    run_rows(fill, rows, row_ns(scoring, seats, hole) * (1 if out is None else 4), threads)
    result = Showdown.__new__(Showdown)
    result._shape, result._values, result._scorer = (*leading, seats), values, scorer
    result._stakes = None if given.stakes is None else given.stakes[:]
    return result
