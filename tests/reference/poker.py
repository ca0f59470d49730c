"""Poker hands, from the rules. A value is a tuple; higher wins."""

from collections import Counter
from itertools import combinations

SHAPES = {(1, 1, 1, 1, 1): 0, (2, 1, 1, 1): 1, (2, 2, 1): 2, (3, 1, 1): 3, (3, 2): 6, (4, 1): 7}


def five(cards, short_deck=False):
    counts = Counter(card // 4 for card in cards)
    ranks = sorted(counts, key=lambda rank: (counts[rank], rank), reverse=True)
    kind = SHAPES[tuple(counts[rank] for rank in ranks)]
    if ranks == ([12, 7, 6, 5, 4] if short_deck else [12, 3, 2, 1, 0]):
        ranks = [*ranks[1:], ranks[-1] - 1]
    straight = len(ranks) == 5 and ranks[0] - ranks[4] == 4
    flush = len({card % 4 for card in cards}) == 1
    if straight or flush:
        kind = 8 if straight and flush else 5 if flush else 4
    return ({5: 6, 6: 5}.get(kind, kind) if short_deck else kind, *ranks)


def best(hand, board=(), game="holdem"):
    if game.startswith("omaha"):
        fives = (a + b for a in combinations(hand, 2) for b in combinations(board, 3))
    else:
        fives = combinations([*hand, *board], 5)
    return max(five(cards, game == "shortdeck") for cards in fives)
