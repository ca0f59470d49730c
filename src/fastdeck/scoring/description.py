"""A poker hand in words."""

from __future__ import annotations

import functools
from collections.abc import Callable
from itertools import combinations, product
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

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
_FLUSHES = (Category.FLUSH, Category.STRAIGHT_FLUSH)
_TO_TOP_OF_STRAIGHT = 3  # from the rank that makes it, which is its lowest plus one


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
        cls,
        words: str,
        cards: Hand,
        score: int,
        category: Category | None,
        low: Description | None = None,
    ) -> Self:
        self = super().__new__(cls, words)
        vars(self).update(cards=cards, score=score, category=category, low=low)
        return self

    @LazyAttribute
    def cards(self) -> Hand:
        """The cards that play, the most telling first."""
        scoring, held, shared = self._source
        return _describe_fully(scoring, list(held), list(shared)).cards

    def __reduce__(self) -> tuple[type[Self], tuple[object, ...]]:
        return type(self), (str(self), self.cards, self.score, self.category, self.low)


def _plural(word: str) -> str:
    return word + ("es" if word == "six" else "s")


def _high_words(hand: HandClass, names: tuple[str, ...]) -> str:
    assert hand.category is not None  # only badugi has none
    kind = hand.category.name.lower().replace("_", " ")
    if hand.category in _STRAIGHTS:
        top = hand.made[0] + _TO_TOP_OF_STRAIGHT
        if top == ACE and hand.category == Category.STRAIGHT_FLUSH:
            return "royal flush"
        return f"{kind}, {names[top]} high"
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
    if size == 4:
        return f"{top} badugi"
    size_word = ("one", "two", "three")[size - 1]
    return f"{size_word}-card {top}"


class _Wording(NamedTuple):
    """How the hands of a ranking are spoken of."""

    phrase: Callable[[HandClass, tuple[str, ...]], str]
    rank_names: tuple[str, ...]  # from the lowest up


_WORDING = {
    Ranking.HIGH: _Wording(_high_words, RANK_WORDS),
    Ranking.SHORT_DECK: _Wording(_high_words, RANK_WORDS),
    Ranking.ACE_TO_FIVE: _Wording(_low_words, _ACE_FIRST),
    Ranking.EIGHT_OR_BETTER: _Wording(_low_words, _ACE_FIRST),
    Ranking.DEUCE_TO_SEVEN: _Wording(_low_words, RANK_WORDS),
    Ranking.BADUGI: _Wording(_badugi_words, _ACE_FIRST),
}


def _choices(scoring: Scoring, held: list[int], board: list[int]) -> list[tuple[int, ...]]:
    """List each way to choose the cards that are scored, with a seat's own first."""
    if not scoring.own:
        size, _ = scoring.cards
        return list(combinations(held + board, size))
    from_board = list(combinations(board, 5 - scoring.own))
    return [own + shared for own in combinations(held, scoring.own) for shared in from_board]


def _ranks_shown(hand: HandClass) -> list[int]:
    """List the ranks of the cards that play, the most telling first."""
    if hand.category in _STRAIGHTS:
        top = hand.made[0] + _TO_TOP_OF_STRAIGHT
        return [(top - place) % (ACE + 1) for place in range(5)]
    if hand.category == Category.FULL_HOUSE:
        return [*hand.made * 3, *hand.kickers * 2]
    copies = (5 - len(hand.kickers)) // max(len(hand.made), 1)
    return [rank for rank in hand.made for _ in range(copies)] + list(hand.kickers)


def _badugi_cards(hand: HandClass, rank_of: dict[int, int]) -> list[int]:
    """Choose the cards that play in badugi, which differ in both rank and suit."""
    by_rank = ([card for card in sorted(rank_of) if rank_of[card] == rank] for rank in hand.kickers)
    return next(
        list(cards)
        for cards in product(*by_rank)
        if len({card % 4 for card in cards}) == len(cards)
    )


def _stand_in_words(
    wild_card: int, rank: int, hand: HandClass, naturals: list[int], names: tuple[str, ...]
) -> str:
    """Say what a wild card stands for. Its suit matters only in a flush."""
    if hand.category in _FLUSHES:
        suit = naturals[0] % 4
        return f"{name_of(wild_card)} as {name_of(4 * rank + suit)}"
    article = "an" if names[rank][0] in "ae" else "a"
    return f"{name_of(wild_card)} as {article} {names[rank]}"


def _described(ranking: Ranking, score: int, chosen: tuple[int, ...], wild: bytes) -> Description:
    """Describe the `chosen` cards, which have this score by this ranking."""
    hand = hand_classes(ranking, bool(wild))[score - 1]
    phrase, names = _WORDING[ranking]
    naturals = sorted((card for card in chosen if card not in wild), reverse=True)
    rank_of = {card: names.index(RANK_WORDS[card // 4]) for card in naturals}
    if hand.category is None:
        naturals = _badugi_cards(hand, rank_of)

    ranks = _ranks_shown(hand)
    # What is left over is wild, or the ace of the short deck's lowest straight.
    left_over = [card for card in chosen if rank_of.get(card) not in ranks]
    playing: list[int] = []
    stand_ins = []
    for rank in ranks:
        fitting = [card for card in naturals if rank_of[card] == rank and card not in playing]
        card = fitting[0] if fitting else left_over.pop(0)
        playing.append(card)
        if card in wild:
            stand_ins.append(_stand_in_words(card, rank, hand, naturals, names))

    words = phrase(hand, names)
    if stand_ins:
        words += f", with {' and '.join(stand_ins)}"
    return Description(words, hand_of(map(faces(None).__getitem__, playing)), score, hand.category)


def _one_hand(cards: CardsLike, scoring: Scoring) -> list[int]:
    """Read one hand, which may come in parts, such as a seat's cards and then the board."""
    if isinstance(cards, int | np.integer) and not isinstance(cards, Card):
        raise InputTypeError(
            f"describe takes a hand's cards, not the number {brief(cards)}: for the kind of hand "
            "that a score stands for, write category(score).name"
        )
    held = as_list(cards)
    rows: object = np.asarray(cards) if is_array(cards) else cards
    if is_list(rows) and len(rows) > 1:
        sizes = {len(as_list(row)) for row in rows}
        fewest_scored, _ = scoring.cards
        are_whole_hands = min(sizes) >= fewest_scored
        are_alike = len(sizes) == 1 and min(sizes) > 1
        if are_whole_hands or are_alike:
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
    if wild is None:
        scored = score_seat(cards, board, game)
        if scored is not None:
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
    phrase, names = _WORDING[ranking]
    return phrase(hand_classes(ranking)[score - 1], names)


def _describe_score(score: int, scoring: Scoring, held: bytes, shared: bytes) -> Description:
    """Describe a hand by its score alone. The cards that play are slow to find, and can wait."""
    ranking = scoring.rankings[0]
    description = str.__new__(Description, _words(ranking, score))
    category = hand_classes(ranking)[score - 1].category
    source = scoring, held, shared
    vars(description).update(score=score, category=category, low=None, _source=source)
    return description


def _describe_fully(scoring: Scoring, held: list[int], shared: list[int]) -> Description:
    """Describe a hand by each ranking, scoring every choice of cards to find those that play."""
    choices = _choices(scoring, held, shared)
    rows = np.array(choices, np.uint8)
    size, _ = scoring.cards
    own = scoring.own or size
    by_ranking = score_hands(scoring, rows[:, :own], rows[:, own:])

    def best_by(ranking: Ranking, scores: NDArray[np.int16]) -> Description | None:
        if not scores.any():
            return None
        return _described(ranking, int(scores.max()), choices[scores.argmax()], scoring.wild)

    high, *lows = map(best_by, scoring.rankings, by_ranking)
    assert high is not None
    words = "; ".join([high, *(low or "no low" for low in lows)])
    return Description(words, high.cards, high.score, high.category, *lows)
