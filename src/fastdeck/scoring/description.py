"""A poker hand in words."""

from __future__ import annotations

import functools
from collections.abc import Callable
from itertools import combinations, product
from typing import Any, Self

import numpy as np

from fastdeck._support.checks import brief, is_array, is_list
from fastdeck._support.lazy import LazyAttribute
from fastdeck._support.pickling import public
from fastdeck.cards.arrays import CardsLike, as_list, remove_cards
from fastdeck.cards.hand import Hand, hand_of
from fastdeck.cards.labels import refuse_labelled
from fastdeck.cards.names import RANK_WORDS, name_of
from fastdeck.cards.playing_card import Card, faces
from fastdeck.errors import InputError, InputTypeError
from fastdeck.rules import Ranking, Scoring
from fastdeck.scoring.one_position import score_seat
from fastdeck.scoring.rankings import ACE, Category, HandClass, hand_classes
from fastdeck.scoring.scorers import ScoredGame, check_sizes, hand_scorer, scoring_of
from fastdeck.scoring.showdown import score_hands

_ACE_FIRST = (RANK_WORDS[ACE], *RANK_WORDS[:ACE])
_STRAIGHTS = (Category.STRAIGHT, Category.STRAIGHT_FLUSH)


@public
class Description(str):
    """A hand in words, as `describe` gives it.

    Attributes
    ----------
    score : int
        As `evaluate` gives it.
    category : Category or None
        The kind of hand; None in badugi.
    low : Description or None
        In hi-lo, the low hand if there is one. The other attributes are of the high hand.
    """

    score: int
    category: Category
    low: Description | None
    _source: tuple[Scoring, bytes, bytes]  # the scoring, the seat's cards and the board

    def __new__(
        cls, words: str, cards: Hand, score: int, category: Any, low: Description | None = None
    ) -> Self:
        self = super().__new__(cls, words)
        vars(self).update(cards=cards, score=score, category=category, low=low)
        return self

    @LazyAttribute
    def cards(self) -> Hand:
        """The cards that play, the most telling first."""
        scoring, held, shared = self._source
        return _describe_fully(scoring, list(held), list(shared)).cards

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (str(self), self.cards, self.score, self.category, self.low)


def _plural(word: str) -> str:
    return word + ("es" if word == "six" else "s")


def _high_words(hand: HandClass, names: tuple[str, ...]) -> str:
    kind = Category(hand.category or 0).name.lower().replace("_", " ")
    if hand.category in _STRAIGHTS:
        top = hand.made[0] + 3
        royal = top == ACE and hand.category == Category.STRAIGHT_FLUSH
        return "royal flush" if royal else f"{kind}, {names[top]} high"
    made = [_plural(names[rank]) for rank in hand.made]
    if hand.category == Category.FULL_HOUSE:
        return f"{kind}, {made[0]} full of {_plural(names[hand.kickers[0]])}"
    if made:
        return f"{kind}, {' and '.join(made)}"
    words = f"{kind}, {names[hand.kickers[0]]}"
    return f"{words} high" if hand.category == Category.FLUSH else words


def _low_words(hand: HandClass, names: tuple[str, ...]) -> str:
    if hand.category != Category.HIGH_CARD:
        return _high_words(hand, names)
    return f"{names[hand.kickers[0]]}-{names[hand.kickers[1]]} low"


def _badugi_words(hand: HandClass, names: tuple[str, ...]) -> str:
    top = "-".join(names[rank] for rank in hand.kickers[:2])
    size = len(hand.kickers)
    return f"{top} badugi" if size == 4 else f"{('one', 'two', 'three')[size - 1]}-card {top}"


# How each ranking is spoken of, and what it calls its ranks from the lowest up.
_WORDING: dict[Ranking, tuple[Callable[[HandClass, tuple[str, ...]], str], tuple[str, ...]]] = {
    Ranking.HIGH: (_high_words, RANK_WORDS),
    Ranking.SHORT_DECK: (_high_words, RANK_WORDS),
    Ranking.ACE_TO_FIVE: (_low_words, _ACE_FIRST),
    Ranking.EIGHT_OR_BETTER: (_low_words, _ACE_FIRST),
    Ranking.DEUCE_TO_SEVEN: (_low_words, RANK_WORDS),
    Ranking.BADUGI: (_badugi_words, _ACE_FIRST),
}


def _choices(scoring: Scoring, hand: list[int], board: list[int]) -> list[tuple[int, ...]]:
    """Each way to choose the cards that are scored, a seat's own first."""
    if not scoring.own:
        return list(combinations(hand + board, scoring.cards[0]))
    own, shared = combinations(hand, scoring.own), list(combinations(board, 5 - scoring.own))
    return [mine + others for mine in own for others in shared]


def _ranks_shown(hand: HandClass) -> list[int]:
    """Of the cards that play, the most telling first."""
    if hand.category in _STRAIGHTS:
        return [(hand.made[0] + 3 - place) % (ACE + 1) for place in range(5)]
    if hand.category == Category.FULL_HOUSE:
        return [*hand.made * 3, *hand.kickers * 2]
    copies = (5 - len(hand.kickers)) // max(len(hand.made), 1)
    return [rank for rank in hand.made for _ in range(copies)] + list(hand.kickers)


def _badugi_cards(hand: HandClass, rank_of: dict[int, int]) -> list[int]:
    """Only cards of different ranks and suits play."""
    by_rank = ([card for card in sorted(rank_of) if rank_of[card] == rank] for rank in hand.kickers)
    return next(list(some) for some in product(*by_rank) if len({c % 4 for c in some}) == len(some))


def _described(ranking: Ranking, score: int, chosen: tuple[int, ...], wild: bytes) -> Description:
    hand, (wording, names) = hand_classes(ranking, bool(wild))[score - 1], _WORDING[ranking]
    naturals = sorted((card for card in chosen if card not in wild), reverse=True)
    rank_of = {card: names.index(RANK_WORDS[card // 4]) for card in naturals}
    if hand.category is None:
        naturals = _badugi_cards(hand, rank_of)
    ranks, cards, stand_ins = _ranks_shown(hand), list[int](), []
    # What is left over is wild, or the ace of the short deck's lowest straight.
    others = [card for card in chosen if rank_of.get(card) not in ranks]
    for rank in ranks:
        fitting = [card for card in naturals if rank_of[card] == rank and card not in cards]
        cards.append((fitting or others).pop(0))
        if cards[-1] in wild:
            meant = f"{'an' if names[rank][0] in 'ae' else 'a'} {names[rank]}"
            if hand.category in (Category.FLUSH, Category.STRAIGHT_FLUSH):
                meant = name_of(4 * rank + naturals[0] % 4)
            stand_ins.append(f"{name_of(cards[-1])} as {meant}")
    words = wording(hand, names)
    if stand_ins:
        words += f", with {' and '.join(stand_ins)}"
    return Description(words, hand_of(map(faces(None).__getitem__, cards)), score, hand.category)


def _one_hand(cards: CardsLike, scoring: Scoring) -> list[int]:
    """Read one hand, which may come in parts, such as a seat's cards and then the board."""
    if isinstance(cards, int | np.integer) and not isinstance(cards, Card):
        raise InputTypeError(
            f"describe takes a hand's cards, not the number {brief(cards)}: for the kind of hand "
            "that a score stands for, write category(score).name"
        )
    held = as_list(cards)
    rows: Any = np.asarray(cards) if is_array(cards) else cards
    if is_list(rows) and len(rows) > 1:
        sizes = {len(as_list(row)) for row in rows}
        if min(sizes) >= scoring.cards[0] or (len(sizes) == 1 and min(sizes) > 1):
            raise InputError(
                f"describe takes one hand, not {len(rows):,}: write "
                "[describe(hand, board=board) for hand in hands], or join one hand's parts with +"
            )
    return held


def describe(
    cards: CardsLike,
    game: str | ScoredGame = "holdem",
    board: CardsLike | None = None,
    *,
    wild: CardsLike | None = None,
) -> Description:
    """Put one hand into words.

    Parameters
    ----------
    cards : cards
        A seat's cards. Except in Omaha, the board's may be among them.
    game : str or Game
        Whose rules apply.
    board : cards, optional
        The shared cards.
    wild : set of cards, optional
        These stand for whichever card is best, as in ``wild="2"``. For "high" scoring only.

    Returns
    -------
    Description
        Text that also has the `cards` that play, the `score` and the `category`.

    Examples
    --------
    >>> hand = describe("7s 3s 4c 5h 6d 8s 9c")
    >>> hand, hand.cards
    ('straight, nine high', [9c, 8s, 7s, 6d, 5h])
    >>> describe("As 2s 7d Kd", "omaha_hilo", board="3c 5h 7c Jh Qs")
    'pair, sevens; seven-five low'
    >>> describe("As 2d 9s 5s 3s", wild="2")
    'flush, ace high, with 2d as Ks'
    """
    if wild is None and (scored := score_seat(cards, board, game)) is not None:
        return _describe_score(*scored)
    scoring = scoring_of(game, wild)
    held = _one_hand(cards, scoring)
    shared = as_list(board)
    refuse_labelled(cards, board)
    if scoring.own and not shared:
        raise InputError("Omaha needs to know whose cards are whose: give the board as board=")
    check_sizes(game, len(held), len(shared))
    remove_cards(scoring.deck.cards, held + shared)
    hand_scorer(scoring, 1, len(held), len(shared))  # refuses too few cards, or too many
    return _describe_fully(scoring, held, shared)


@functools.lru_cache(maxsize=8192)
def _words(ranking: Ranking, score: int) -> str:
    wording, names = _WORDING[ranking]
    return wording(hand_classes(ranking)[score - 1], names)


def _describe_score(score: int, scoring: Scoring, held: bytes, shared: bytes) -> Description:
    """The words follow from the score. The cards that play are slow to find, and can wait."""
    ranking = scoring.rankings[0]
    description = str.__new__(Description, _words(ranking, score))
    category = hand_classes(ranking)[score - 1].category
    source = scoring, held, shared
    vars(description).update(score=score, category=category, low=None, _source=source)
    return description


def _describe_fully(scoring: Scoring, held: list[int], shared: list[int]) -> Description:
    choices = _choices(scoring, held, shared)
    own = scoring.own or scoring.cards[0]
    rows = np.array(choices, np.uint8)
    found = score_hands(scoring, rows[:, :own], rows[:, own:])
    high, *lows = (
        _described(ranking, int(scores.max()), choices[scores.argmax()], scoring.wild)
        if scores.any()
        else None
        for ranking, scores in zip(scoring.rankings, found, strict=True)
    )
    assert high is not None
    words = "; ".join([high, *(low or "no low" for low in lows)])
    return Description(words, high.cards, high.score, high.category, *lows)
