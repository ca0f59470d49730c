from typing import overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastdeck.cards.arrays import CardsLike
from fastdeck.cards.hand import OneHand
from fastdeck.scoring.rankings import Category
from fastdeck.scoring.scorers import ScoredGame

@overload
def evaluate(  # type: ignore[overload-overlap]
    cards: OneHand,
    game: str | ScoredGame = "holdem",
    *,
    wild: CardsLike | None = None,
    threads: int | None = None,
) -> np.int16:
    """Score the best five of `cards`, by the ranking of `game`, with `wild` cards."""

@overload
def evaluate(
    cards: CardsLike,
    game: str | ScoredGame = "holdem",
    *,
    wild: CardsLike | None = None,
    threads: int | None = None,
) -> NDArray[np.int16]:
    """Score the best five in each row of `cards`, with any `wild` cards. Higher wins."""

@overload
def category(scores: int | np.integer, game: str | ScoredGame = "holdem") -> Category:
    """Return the kind of hand that a score of `game` stands for."""

@overload
def category(scores: ArrayLike, game: str | ScoredGame = "holdem") -> NDArray[np.int16]:
    """Return the number of the `Category` that each of the `scores` of `game` stands for."""
