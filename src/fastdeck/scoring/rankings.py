"""Each ranking's distinct hands in order, and the tables that turn a hand's value into a score."""

import functools
import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import combinations
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastdeck._support.pickling import public
from fastdeck.cards.named_numbers import NamedNumber
from fastdeck.errors import InputError
from fastdeck.rules import Ranking

Ranks: TypeAlias = tuple[int, ...]
ACE = 12
_COMPARISONS = (np.equal, np.not_equal, np.less, np.less_equal, np.greater, np.greater_equal)


@public
class Category(NamedNumber):
    """The kinds of poker hand, from HIGH_CARD (0) to FIVE_OF_A_KIND (9), which needs a wild card.

    They keep these numbers in games that order them otherwise, so compare scores. A category equals
    its name, as in ``category(score) == "two pair"``.
    """

    HIGH_CARD = 0
    PAIR = 1
    TWO_PAIR = 2
    THREE_OF_A_KIND = 3
    STRAIGHT = 4
    FLUSH = 5
    FULL_HOUSE = 6
    FOUR_OF_A_KIND = 7
    STRAIGHT_FLUSH = 8
    FIVE_OF_A_KIND = 9

    @classmethod
    def _spellings(cls) -> Mapping[str, int]:
        return _CATEGORY_SPELLINGS

    def _refuse_scores(self, other: object) -> None:
        """Refuse a comparison with scores, which would come out the same for nearly every hand."""
        numbers = np.asarray(other)
        if numbers.dtype.kind in "iuf" and numbers.max(initial=0) >= len(Category):
            raise InputError(
                f"{numbers.max()} is no category. A score is compared with a Category as in "
                f"fd.category(scores) == fd.Category.{self.name}"
            )

    def __array_ufunc__(
        self, ufunc: np.ufunc, method: str, *inputs: object, **options: object
    ) -> Any:
        if ufunc in _COMPARISONS:
            for operand in inputs:
                if operand is not self:
                    self._refuse_scores(operand)
        return super().__array_ufunc__(ufunc, method, *inputs, **options)


_CATEGORY_SPELLINGS = {kind.name.lower().replace("_", " "): kind for kind in Category} | {
    "one pair": Category.PAIR,
    "two pairs": Category.TWO_PAIR,
    "3 of a kind": Category.THREE_OF_A_KIND,
    "trips": Category.THREE_OF_A_KIND,
    "4 of a kind": Category.FOUR_OF_A_KIND,
    "quads": Category.FOUR_OF_A_KIND,
    "5 of a kind": Category.FIVE_OF_A_KIND,
}


class HandClass(NamedTuple):
    """The hands that share one score.

    Ranks are highest first, and count from the ace where it is low. For a straight, `made` is
    its lowest rank plus one, so that the wheel has 0.
    """

    major: int  # these two are the `hand_value` of _core/simd/values.h
    minor: int
    category: Category | None  # badugi has none
    made: Ranks
    kickers: Ranks


_Shape: TypeAlias = tuple[Category, Ranks, Ranks]  # a `HandClass` without its value
_RANKS = ACE + 1  # and so the bits in a set of ranks
_EVERY_RANK = (1 << _RANKS) - 1
_EVERY_MAJOR_BIT = 0xFFFF
_SIX = 4  # the lowest rank of the short deck
_EIGHT_ABOVE_ACE = 7  # the rank of an eight, where the ace is low
_DE_BRUIJN = 0x09AF  # shifted up by a rank, its top four bits are that rank's own entry in a row
_KINDS = (0, 0, 1, 2, 3, 4, 5, 6, 7)  # by category; the top bits of `major`
_SHORT_DECK_KINDS = (0, 0, 1, 2, 3, 5, 4, 6, 7)  # a flush beats a full house
# For each category with a repeated rank: how many ranks make it, and how many are its kickers.
_PAIRED = (
    (Category.PAIR, 1, 3),
    (Category.TWO_PAIR, 2, 1),
    (Category.THREE_OF_A_KIND, 1, 2),
    (Category.FULL_HOUSE, 1, 1),
    (Category.FOUR_OF_A_KIND, 1, 1),
)


def _ranks_from(lowest: int) -> range:
    return range(ACE, lowest - 1, -1)


def _paired(lowest: int = 0) -> Iterator[_Shape]:
    ranks = _ranks_from(lowest)
    for category, made_count, kicker_count in _PAIRED:
        for made in combinations(ranks, made_count):
            other_ranks = [rank for rank in ranks if rank not in made]
            for kickers in combinations(other_ranks, kicker_count):
                yield category, made, kickers


def _unpaired(ranks: range) -> Iterator[_Shape]:
    return ((Category.HIGH_CARD, (), five) for five in combinations(ranks, 5))


def _high_hands(lowest: int = 0, ace_is_low_too: bool = True) -> Iterator[_Shape]:
    ranks = _ranks_from(lowest)
    straights = {tuple(range(low + 4, low - 1, -1)): low + 1 for low in ranks[4:]}
    if ace_is_low_too:
        straights[ACE, *ranks[-4:]] = lowest
    for five in combinations(ranks, 5):
        if five in straights:
            yield Category.STRAIGHT, (straights[five],), ()
            yield Category.STRAIGHT_FLUSH, (straights[five],), ()
        else:
            yield Category.HIGH_CARD, (), five
            yield Category.FLUSH, (), five
    yield from _paired(lowest)


def _as_set(ranks: Ranks) -> int:
    return sum([1 << rank for rank in ranks])


def _valued(shapes: Iterable[_Shape], kinds: Ranks = _KINDS) -> Iterator[HandClass]:
    for category, made, kickers in shapes:
        major = kinds[category] << _RANKS | _as_set(made)
        yield HandClass(major, _as_set(kickers), category, made, kickers)


def _upside_down(shapes: Iterable[_Shape]) -> Iterator[HandClass]:
    """Value the hands of a low ranking, in which the worst high hand is the best."""
    for major, minor, category, made, kickers in _valued(shapes):
        yield HandClass(major ^ _EVERY_MAJOR_BIT, minor ^ _EVERY_RANK, category, made, kickers)


def _badugi_hands() -> Iterator[HandClass]:
    for size in range(1, 5):
        for ranks in combinations(_ranks_from(0), size):
            yield HandClass((size << _RANKS) - _as_set(ranks), 0, None, (), ranks)


_HANDS: dict[Ranking, Callable[[], Iterable[HandClass]]] = {
    Ranking.HIGH: lambda: _valued(_high_hands()),
    Ranking.SHORT_DECK: lambda: _valued(_high_hands(_SIX), _SHORT_DECK_KINDS),
    Ranking.ACE_TO_FIVE: lambda: _upside_down([*_unpaired(_ranks_from(0)), *_paired()]),
    Ranking.EIGHT_OR_BETTER: lambda: _upside_down(_unpaired(range(_EIGHT_ABOVE_ACE, -1, -1))),
    Ranking.DEUCE_TO_SEVEN: lambda: _upside_down(_high_hands(ace_is_low_too=False)),
    Ranking.BADUGI: _badugi_hands,
}


@functools.cache
def hand_classes(ranking: Ranking, wild: bool = False) -> list[HandClass]:
    """List a ranking's distinct hands, worst first. A hand's score is its index, plus one."""
    if wild:
        fives = (HandClass(0, 0, Category.FIVE_OF_A_KIND, (rank,), ()) for rank in range(_RANKS))
        return [*hand_classes(ranking), *fives]
    return sorted(_HANDS[ranking]())


def _score_steps(ranking: Ranking) -> NDArray[np.uint16]:
    """Return the rows that _core/simd/scores.h reads, joined. Only a high ranking has any."""
    lowest = {Ranking.HIGH: 0, Ranking.SHORT_DECK: _SIX}.get(ranking)
    if lowest is None:
        return np.zeros(0, np.uint16)
    steps = np.zeros((7, 16), np.uint16)
    below, kickers, *choose = steps  # choose[0] is for one card, and choose[4] for five

    hands = hand_classes(ranking)
    # High cards are kind 0, and the kernel counts the others from 1.
    kinds = [(hand.major >> _RANKS) + 1 if hand.major else 0 for hand in hands]
    for kind in set(kinds) - {0}:
        worse_hands = kinds.index(kind)
        worst = hands[worse_hands]
        # Scores count from 1. Five kickers bring that 1 with them, since high cards have no other.
        below[kind] = worse_hands if len(worst.kickers) == 5 else worse_hands + 1
        kickers[kind] = sum(hand.major == worst.major for hand in hands)

    for rank in range(lowest, _RANKS):
        entry = ((_DE_BRUIJN << rank) & 0xFFFF) >> 12
        lower_ranks = rank - lowest
        for cards, row in enumerate(choose, 1):
            row[entry] = math.comb(lower_ranks, cards)
        if lower_ranks >= 4:  # five kickers are never a straight, so those take no place
            straights_below = lower_ranks - 4
            if rank == ACE:
                straights_below += 1  # the one in which it is low
            choose[4][entry] = math.comb(lower_ranks, 5) - straights_below + 1
    return steps.ravel()


def _colex_places() -> NDArray[np.uint16]:
    """Return, for each set of ranks, its place among the sets of its size."""
    rank_sets = np.arange(1 << _RANKS)
    sizes = (rank_sets[:, None] >> np.arange(_RANKS) & 1).sum(axis=1)
    places = np.zeros(len(rank_sets), np.uint16)
    for size in range(_RANKS + 1):
        has_size = sizes == size
        places[has_size] = np.arange(has_size.sum())
    return places


@functools.cache
def score_tables(ranking: Ranking) -> tuple[NDArray[np.uint16], ...]:
    """Return `rung`, `colex`, `ladder` and the steps, for fd_ranking in kernel.h.

    A hand's score is ``ladder[rung[major] + colex[minor]]``.
    """
    colex = _colex_places()
    hands = hand_classes(ranking)
    major = np.array([hand.major for hand in hands])
    minor = np.array([hand.minor for hand in hands])
    room = np.zeros(_EVERY_MAJOR_BIT + 1, np.int64)  # the entries of the ladder for each major
    room[0] = 1  # no hand scores 0
    np.maximum.at(room, major, colex[minor] + 1)
    rung = (room.cumsum() - room).astype(np.uint16)
    # The spare room keeps any pair of indexes in bounds, whatever cards reach the kernel.
    ladder = np.zeros(room.sum() + colex.max() + 1, np.uint16)
    ladder[rung[major] + colex[minor]] = np.arange(1, len(hands) + 1)
    return rung, colex, ladder, _score_steps(ranking)


@functools.cache
def categories(ranking: Ranking, wild: bool = False) -> NDArray[np.int16] | None:
    """Return each score's category, or None for badugi. A folded seat's score of 0 has -1."""
    kinds = [hand.category for hand in hand_classes(ranking, wild)]
    return None if None in kinds else np.array([-1, *kinds], np.int16)


@functools.cache
def category_table(ranking: Ranking) -> NDArray[np.int16]:
    """Return each score's category, with or without wild cards. Refuse a ranking that has none."""
    takes_wilds = ranking == Ranking.HIGH
    table = categories(ranking, takes_wilds)
    if table is None:
        raise InputError(f"the hands of {ranking.name.lower()} have no categories")
    return table


@functools.cache
def category_steps(ranking: Ranking) -> NDArray[np.int16]:
    """Return two rows: each score after which the category changes, and by how much.

    Zeros pad them to one column for each category.
    """
    changes = np.diff(category_table(ranking))
    steps = np.array([np.flatnonzero(changes), changes[changes != 0]], np.int16)
    return np.pad(steps, [(0, 0), (0, len(Category) - steps.shape[1])])
