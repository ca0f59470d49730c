"""The value of a poker hand, as a number and in words."""

from itertools import combinations
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from fastdeck._support.checks import plain_array
from fastdeck._support.parallel import check_threads
from fastdeck.cards.arrays import Cards, CardsLike, as_cards, as_list
from fastdeck.cards.card import Card, Hand
from fastdeck.cards.names import RANK_WORDS
from fastdeck.errors import InputError, InputTypeError
from fastdeck.scoring.ladder import ACE, Category, Rung, categories, rungs
from fastdeck.scoring.rules import ScoredGame, refuse_labelled, score_rows, scoring_of


def evaluate(
    cards: CardsLike, game: str | ScoredGame = "holdem", *, threads: int | None = None
) -> Any:
    """The best five of each row's 5 to 7 cards, as uint16: 1 to 7462, and higher wins.

    >>> int(evaluate("As Ks Qs Js Ts 2c 2d"))
    7462
    """
    scoring, hands = scoring_of(game), as_cards(cards)
    refuse_labelled(cards)
    if scoring == "omaha":
        raise InputError("Omaha needs to know whose cards are whose: use showdown(hands, board)")
    scores = score_rows(scoring, hands[..., None, :], hands[..., :0], check_threads(threads))
    return scores[..., 0][()]


def category(scores: ArrayLike, game: str | ScoredGame = "holdem") -> Any:
    """Each score's Category, as uint8; one score gives the Category itself.

    >>> category(evaluate("2d 6s 6c 3d 10c")).name
    'PAIR'
    """
    table, array = categories(scoring_of(game) == "shortdeck"), plain_array(scores, "scores")
    if not array.size:
        return np.zeros(array.shape, np.uint8)
    if array.dtype.kind not in "iu":
        raise InputTypeError(f"scores must be integers, as evaluate gives them, not {array.dtype}")
    for score in (array.min(), array.max()):
        if not 0 < score < len(table):
            raise InputError(f"{score} is not a score: they run from 1 to {len(table) - 1}")
    return table[array] if array.ndim else Category(table[array])


class Description(str):
    """A hand in words, with its best five `cards`, its `score` and its `category`."""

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


def _in_words(hand: Rung) -> str:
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
    """One hand of 5 to 7 cards in words.

    >>> hand = describe("7s 3s 4c 5h 6d 8s 9c")
    >>> hand, hand.cards
    ('straight, nine high', [9c, 8s, 7s, 6d, 5h])
    """
    held = as_list(cards)
    refuse_labelled(cards)
    score = int(evaluate(held, game))
    fives: Cards = np.array(list(combinations(held, 5)), np.uint8)
    best = fives[evaluate(fives, game).argmax()].tolist()
    hand = rungs(scoring_of(game) == "shortdeck")[score - 1]

    ranks = [card // 4 for card in best]
    best.sort(key=lambda card: (ranks.count(card // 4), card), reverse=True)
    straight = hand.category in (Category.STRAIGHT, Category.STRAIGHT_FLUSH)
    if straight and ACE in ranks and ACE - 1 not in ranks:
        best.append(best.pop(0))  # the ace plays low
    return Description(_in_words(hand), Hand(map(Card, best)), score, hand.category)
