"""The value of a poker hand, as a number."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastdeck._support.checks import plain_array
from fastdeck._support.machine import check_room
from fastdeck._support.tasks import check_threads
from fastdeck.cards.arrays import CardsLike
from fastdeck.cards.labels import standard_cards
from fastdeck.cards.playing_card import Card
from fastdeck.cards.rows import for_each_row
from fastdeck.errors import InputError, InputTypeError
from fastdeck.scoring.rankings import Category, category_steps, category_table
from fastdeck.scoring.scorers import ScoredGame, hand_scorer, row_ns, scoring_of
from fastdeck.scoring.settling import categories_of


def evaluate_rows(
    cards: CardsLike, game: str | ScoredGame, threads: int | None, wild: CardsLike | None
) -> np.int16 | NDArray[np.int16]:
    """Do the work of `evaluate`, for any input."""
    threads = check_threads(threads)
    scoring = scoring_of(game, wild)
    hands = standard_cards(cards)
    if scoring.own:
        raise InputError("Omaha needs to know whose cards are whose: use showdown(hands, board)")
    if len(scoring.rankings) > 1:
        raise InputError("a hi-lo hand has two scores: use showdown's scores and low_scores")
    size = hands.shape[-1]
    scorer = hand_scorer(scoring, 1, size, 0)
    deck = scoring.deck.cards
    scores = for_each_row(hands, np.int16, scorer.score, deck, row_ns(scoring, 1, size), threads)
    return scores[()]  # a scalar, for one hand


def _are_cards(given: object, array: NDArray[np.generic]) -> bool:
    """Say whether what was `given` as scores, and read as `array`, is really cards."""
    first = given
    for _ in range(array.ndim):
        if isinstance(first, list | tuple):
            first = first[0]
    return isinstance(first, Card | str) or array.dtype == np.uint8


def categories_of_scores(scores: ArrayLike, game: str | ScoredGame) -> Category | NDArray[np.int16]:
    """Do the work of `category`, for any input."""
    scoring = scoring_of(game)
    array = plain_array(scores, "scores")
    check_room(array.size, 2)
    if array.size and _are_cards(scores, array):
        raise InputTypeError(
            "category takes scores, and these are cards: write category(evaluate(cards))"
        )
    table = category_table(scoring.rankings[0])
    if not array.size:
        return np.zeros(array.shape, np.int16)
    if array.dtype.kind not in "iu":
        raise InputTypeError(f"scores must be integers, as evaluate gives them, not {array.dtype}")
    for score in (array.min(), array.max()):
        if not 0 < score < len(table):
            raise InputError(f"{score} is not a score: they run from 1 to {len(table) - 1}")
    if not array.ndim:
        return Category(table[array])
    return categories_of(category_steps(scoring.rankings[0]), array)
