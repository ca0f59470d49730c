"""Who wins."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastdeck._core.scorer import split_pots
from fastdeck._support.lazy import LazyAttribute
from fastdeck._support.machine import allocate
from fastdeck._support.parallel import check_threads, run_rows
from fastdeck._support.pickling import Pickled
from fastdeck.cards.arrays import CardsLike, as_cards
from fastdeck.errors import InputError
from fastdeck.scoring.rules import ScoredGame, check_sizes, score_rows, scoring_of


class Showdown(Pickled):
    """`scores`, `winners` and `shares`, each of shape (..., players)."""

    def __init__(self, scores: NDArray[np.uint16]) -> None:
        self.scores = scores

    def _split(self, dtype: type[np.generic]) -> NDArray[Any]:
        scores = np.ascontiguousarray(self.scores).reshape(-1, self.scores.shape[-1])
        out = allocate(scores.shape, dtype)

        def fill(first: int, stop: int) -> None:
            part = out[first:stop]
            split_pots(scores[first:stop], *((part, None) if dtype is np.uint8 else (None, part)))

        run_rows(fill, len(scores), 3 * scores.shape[1], 1)
        return out.reshape(self.scores.shape)

    @LazyAttribute
    def winners(self) -> NDArray[np.bool_]:
        """True for each seat with the best hand; several in a split pot."""
        return self._split(np.uint8).view(np.bool_)

    @LazyAttribute
    def shares(self) -> NDArray[np.float64]:
        """Each seat's part of the pot."""
        return self._split(np.float64)

    def __repr__(self) -> str:
        if self.scores.ndim == 1:
            return f"<Showdown: scores {self.scores.tolist()}, shares {self.shares.tolist()}>"
        return f"<Showdown of shape {self.scores.shape}>"

    def _state(self) -> dict[str, Any]:
        return {"scores": self.scores}

    def _restore(self, state: dict[str, Any]) -> None:
        self.scores = state["scores"]


def showdown(
    hands: CardsLike,
    board: CardsLike | None = None,
    game: str | ScoredGame = "holdem",
    *,
    threads: int | None = None,
) -> Showdown:
    """Score hands of shape (..., players, cards) with boards (..., cards), which broadcast.

    >>> showdown(["Ah8h", "AsQc"], "Jd 7h Jc Kh Ks").shares
    array([0.5, 0.5])
    """
    scoring, threads = scoring_of(game), check_threads(threads)
    held, shared = as_cards(hands), as_cards([] if board is None else board)
    if held.ndim < 2:
        raise InputError('hands needs a row for each player, like ["AhAs", "KdKc"]')
    check_sizes(game, held.shape[-1], shared.shape[-1])
    try:
        leading = np.broadcast_shapes(held.shape[:-2], shared.shape[:-1])
    except ValueError:
        raise InputError(
            f"hands of shape {held.shape} do not match boards of shape {shared.shape}"
        ) from None
    held = np.broadcast_to(held, leading + held.shape[-2:])
    shared = np.broadcast_to(shared, leading + shared.shape[-1:])
    return Showdown(score_rows(scoring, held, shared, threads))
