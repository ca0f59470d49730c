"""Who wins."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastdeck._core.scorer import GROUP, Scorer
from fastdeck._support.lazy import LazyAttribute
from fastdeck._support.machine import allocate
from fastdeck._support.pickling import Pickled
from fastdeck._support.tasks import check_threads, run_rows
from fastdeck.cards.arrays import CardsLike, as_cards, as_rows, check_rows
from fastdeck.cards.card import refuse_labelled
from fastdeck.errors import InputError
from fastdeck.scoring.pots import payouts
from fastdeck.scoring.scorers import ScoredGame, check_sizes, row_ns, scorer_for, scoring_of
from fastdeck.scoring.settling import pay


def _groups(first: int, stop: int) -> slice:
    return slice(first // GROUP, -(-stop // GROUP))


def _as_values(scores: NDArray[np.uint16]) -> NDArray[np.uint16]:
    """Scores laid out as the kernels' values, which they can stand for."""
    seats = scores.shape[-1]
    rows = scores.reshape(-1, seats)
    groups = np.pad(rows, [(0, -len(rows) % GROUP), (0, 0)]).reshape(-1, GROUP, seats)
    values = np.zeros((len(groups), seats, 2, GROUP), np.uint16)
    values[:, :, 0] = groups.transpose(0, 2, 1)
    return values.reshape(len(groups), seats * 2 * GROUP)


class Showdown(Pickled):
    """What `showdown` found. Each array has shape (..., players), and is made at first use.

    Parameters
    ----------
    scores : ndarray of uint16
        Each seat's score, for a showdown that was scored elsewhere.
    """

    _scorer: Scorer

    def __init__(self, scores: NDArray[np.uint16]) -> None:
        vars(self)["scores"] = scores
        self._shape, self._values = scores.shape, _as_values(scores)

    def _filled(self, dtype: type[np.generic], fill: Callable[[Any, Any], None]) -> NDArray[Any]:
        out = allocate((math.prod(self._shape[:-1]), self._shape[-1]), dtype)
        run_rows(
            lambda first, stop: fill(self._values[_groups(first, stop)], out[first:stop]),
            len(out),
            self._shape[-1],
            1,
        )
        return out.reshape(self._shape)

    def _paid(self, table: NDArray[Any]) -> NDArray[Any]:
        return self._filled(table.dtype.type, lambda values, out: pay(values, table, out))

    @LazyAttribute
    def scores(self) -> NDArray[np.uint16]:
        """Each seat's score, as `evaluate` gives it: higher wins."""
        return self._filled(np.uint16, lambda values, out: self._scorer.look_up(values, 0, out))

    @LazyAttribute
    def winners(self) -> NDArray[np.bool_]:
        """True for each seat that gets any of the pot."""
        return self._paid((payouts(self._shape[-1], 1).share > 0).view(np.uint8)).view(np.bool_)

    @LazyAttribute
    def shares(self) -> NDArray[np.float64]:
        """Each seat's part of the pot. A deal's shares sum to 1."""
        return self._paid(payouts(self._shape[-1], 1).share)

    def __repr__(self) -> str:
        if len(self._shape) == 1:
            return f"<Showdown: scores {self.scores.tolist()}, shares {self.shares.tolist()}>"
        return f"<Showdown of shape {self._shape}>"

    def _state(self) -> dict[str, Any]:
        return {"scores": self.scores}

    def _restore(self, state: dict[str, Any]) -> None:
        Showdown.__init__(self, state["scores"])


def showdown(
    hands: CardsLike,
    board: CardsLike | None = None,
    game: str | ScoredGame = "holdem",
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
    threads : int, optional
        By default, as many as the job gains from.

    Returns
    -------
    Showdown
        With `scores`, `winners` and `shares`, each of shape (..., players).

    Examples
    --------
    >>> showdown(["Ah8h", "AsQc"], "Jd 7h Jc Kh Ks").shares
    array([0.5, 0.5])
    """
    scoring, threads = scoring_of(game), check_threads(threads)
    refuse_labelled(hands, board)
    held, shared = as_cards(hands), as_cards([] if board is None else board)
    if held.ndim < 2:
        raise InputError('hands needs a row for each player, like ["AhAs", "KdKc"]')
    (seats, hole), leading = held.shape[-2:], held.shape[:-2]
    check_sizes(game, hole, shared.shape[-1])
    if shared.shape[:-1] != leading:
        try:
            leading = np.broadcast_shapes(leading, shared.shape[:-1])
        except ValueError:
            raise InputError(
                f"hands of shape {held.shape} do not match boards of shape {shared.shape}"
            ) from None
        held = np.broadcast_to(held, (*leading, seats, hole))
        shared = np.broadcast_to(shared, leading + shared.shape[-1:])
    scorer, rows = scorer_for(scoring, seats, hole, shared.shape[-1]), math.prod(leading)
    values = allocate((-(-rows // GROUP), len(scoring.rankings) * seats * 2 * GROUP), np.uint16)
    held, shared = held.reshape(rows, seats * hole), shared.reshape(rows, shared.shape[-1])

    def fill(first: int, stop: int) -> None:
        parts = as_rows(held[first:stop]), as_rows(shared[first:stop])
        if not scorer.value(*parts, values[_groups(first, stop)]):
            check_rows(np.hstack(parts), scoring.deck.cards, None, first, leading)

    run_rows(fill, rows, row_ns(scoring, seats, hole), threads)
    result = Showdown.__new__(Showdown)
    result._shape, result._values, result._scorer = (*leading, seats), values, scorer
    return result
