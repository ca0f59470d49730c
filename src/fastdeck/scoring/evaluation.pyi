from typing import overload

import numpy as np
from numpy.typing import NDArray

from fastdeck.cards.arrays import CardsLike
from fastdeck.cards.card import OneHand
from fastdeck.scoring.scorers import ScoredGame

@overload
def evaluate(  # type: ignore[overload-overlap]
    cards: OneHand, game: str | ScoredGame = "holdem", *, threads: int | None = None
) -> np.uint16:
    """The score of the best five of 5 to 7 `cards`, by the ranking of `game`. Higher wins."""

@overload
def evaluate(
    cards: CardsLike, game: str | ScoredGame = "holdem", *, threads: int | None = None
) -> NDArray[np.uint16]:
    """The score of the best five in each row of `cards`, on as many `threads`. Higher wins."""
