"""The value of a poker hand, as a number and in words."""

from __future__ import annotations

from itertools import combinations
from typing import Any, Self, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastdeck._support.blocks import flat_rows
from fastdeck._support.checks import brief, plain_array
from fastdeck._support.machine import allocate
from fastdeck._support.tasks import check_threads, run_rows
from fastdeck.cards.arrays import Cards, CardsLike, as_cards, as_list, as_rows, check_rows
from fastdeck.cards.card import Card, Hand, OneHand, refuse_labelled
from fastdeck.cards.names import RANK_WORDS
from fastdeck.errors import FastdeckError, InputError, InputTypeError
from fastdeck.rules import Scoring
from fastdeck.scoring.one_hand import score_one
from fastdeck.scoring.rankings import ACE, Category, HandClass, categories, hand_classes
from fastdeck.scoring.scorers import ScoredGame, row_ns, scorer_for, scoring_of


def _scoring_of_one_hand(game: str | ScoredGame) -> Scoring:
    try:
        return scoring_of(game)
    except FastdeckError as error:
        try:
            as_list(game)  # type: ignore[arg-type]
        except FastdeckError:
            raise error from None
        raise type(error)(
            f"{brief(game)} was given as the game: put the hand and the board in one list of "
            'cards, as in evaluate("AhKh 2h7h9c")'
        ) from None


@overload
def evaluate(  # type: ignore[overload-overlap]
    cards: OneHand, game: str | ScoredGame = ..., *, threads: int | None = ...
) -> np.uint16: ...
@overload
def evaluate(
    cards: CardsLike, game: str | ScoredGame = ..., *, threads: int | None = ...
) -> NDArray[np.uint16]: ...
def evaluate(
    cards: CardsLike, game: str | ScoredGame = "holdem", *, threads: int | None = None
) -> np.uint16 | NDArray[np.uint16]:
    """Score the best five of each hand's cards.

    Parameters
    ----------
    cards : cards of shape (..., 5 to 7)
        One hand, or a hand in each row. Hole cards and board go together.
    game : str or Game
        Whose ranking applies. Omaha needs `showdown`.
    threads : int, optional
        By default, as many as the job gains from.

    Returns
    -------
    uint16, or an array of them of shape (...)
        Higher wins. They run from 1 to 7462, or to 1404 in short deck.

    Examples
    --------
    >>> int(evaluate("As Ks Qs Js Ts 2c 2d"))
    7462
    """
    if (threads is None or check_threads(threads)) and (score := score_one(cards, game)):
        return score
    return _evaluate_rows(cards, game, check_threads(threads))


def _evaluate_rows(
    cards: CardsLike, game: str | ScoredGame, threads: int | None
) -> np.uint16 | NDArray[np.uint16]:
    scoring, hands = _scoring_of_one_hand(game), as_cards(cards)
    refuse_labelled(cards)
    if scoring.own:
        raise InputError("Omaha needs to know whose cards are whose: use showdown(hands, board)")
    *leading, size = hands.shape
    scorer = scorer_for(scoring, 1, size, 0)
    scores: NDArray[np.uint16] = allocate((*leading, 1), np.uint16)
    flat = scores.reshape(-1)
    rows = flat_rows(hands)

    def fill(first: int, stop: int) -> None:
        part = as_rows(rows[first:stop])
        if not scorer.score(part, flat[first:stop]):
            check_rows(part, scoring.deck.cards, None, first, leading)

    run_rows(fill, len(flat), row_ns(scoring, 1, size), threads)
    return scores[..., 0][()]


@overload
def category(scores: int | np.integer[Any], game: str | ScoredGame = ...) -> Category: ...
@overload
def category(scores: ArrayLike, game: str | ScoredGame = ...) -> NDArray[np.uint8]: ...
def category(scores: ArrayLike, game: str | ScoredGame = "holdem") -> Category | NDArray[np.uint8]:
    """The kind of hand that each score stands for.

    Parameters
    ----------
    scores : int or array of ints
        As `evaluate` gives them.
    game : str or Game
        The game that they were scored for.

    Returns
    -------
    Category, or an array of their numbers as uint8

    Examples
    --------
    >>> category(evaluate("2d 6s 6c 3d 10c")).name
    'PAIR'
    """
    table, array = categories(scoring_of(game).rankings[0]), plain_array(scores, "scores")
    if not array.size:
        return np.zeros(array.shape, np.uint8)
    if array.dtype.kind not in "iu":
        raise InputTypeError(f"scores must be integers, as evaluate gives them, not {array.dtype}")
    for score in (array.min(), array.max()):
        if not 0 < score < len(table):
            raise InputError(f"{score} is not a score: they run from 1 to {len(table) - 1}")
    return table[array] if array.ndim else Category(table[array])


class Description(str):
    """A hand in words, as `describe` gives it.

    Attributes
    ----------
    cards : Hand
        The cards that play, the most telling first.
    score : int
        As `evaluate` gives it.
    category : Category
        The kind of hand.
    """

    cards: Hand
    score: int
    category: Category

    def __new__(cls, words: str, cards: Hand, score: int, category: Category) -> Self:
        self = super().__new__(cls, words)
        self.cards, self.score, self.category = cards, score, category
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (str(self), self.cards, self.score, self.category)


def _plural(rank: int) -> str:
    return RANK_WORDS[rank] + ("es" if RANK_WORDS[rank] == "six" else "s")


def _in_words(hand: HandClass) -> str:
    kind = hand.category.name.lower().replace("_", " ")
    if hand.category in (Category.STRAIGHT, Category.STRAIGHT_FLUSH):
        top = hand.made[0] + 3
        royal = top == ACE and hand.category == Category.STRAIGHT_FLUSH
        return "royal flush" if royal else f"{kind}, {RANK_WORDS[top]} high"
    if hand.category == Category.FULL_HOUSE:
        return f"{kind}, {_plural(hand.made[0])} full of {_plural(hand.kickers[0])}"
    if hand.made:
        return f"{kind}, {' and '.join(map(_plural, hand.made))}"
    return f"{kind}, {RANK_WORDS[hand.kickers[0]]}" + " high" * (hand.category == Category.FLUSH)


def describe(cards: CardsLike, game: str | ScoredGame = "holdem") -> Description:
    """Put one hand into words.

    Parameters
    ----------
    cards : cards
        Five to seven of them.
    game : str or Game
        Whose ranking applies.

    Returns
    -------
    Description
        Text that also has the best five `cards`, the `score` and the `category`.

    Examples
    --------
    >>> hand = describe("7s 3s 4c 5h 6d 8s 9c")
    >>> hand, hand.cards
    ('straight, nine high', [9c, 8s, 7s, 6d, 5h])
    """
    held = as_list(cards)
    refuse_labelled(cards)
    score = int(evaluate(held, game))
    fives: Cards = np.array(list(combinations(held, 5)), np.uint8)
    best = fives[evaluate(fives, game).argmax()].tolist()
    hand = hand_classes(scoring_of(game).rankings[0])[score - 1]

    ranks = [card // 4 for card in best]
    best.sort(key=lambda card: (ranks.count(card // 4), card), reverse=True)
    straight = hand.category in (Category.STRAIGHT, Category.STRAIGHT_FLUSH)
    if straight and ACE in ranks and ACE - 1 not in ranks:
        best.append(best.pop(0))  # the ace plays low
    return Description(_in_words(hand), Hand(map(Card, best)), score, hand.category)
