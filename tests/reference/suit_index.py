"""The numbering of deals up to suits, in plain Python. See docs/suit-index.md."""

from functools import cache
from itertools import groupby, product
from math import comb, prod


def choices(pattern, ranks):
    return prod(comb(ranks - sum(pattern[:k]), length) for k, length in enumerate(pattern))


def classes(split, ranks):
    groups = [(pattern, len(list(alike))) for pattern, alike in groupby(split)]
    return [comb(choices(pattern, ranks) + count - 1, count) for pattern, count in groups]


@cache
def splits(rounds, ranks):
    ways = [[w for w in product(range(size + 1), repeat=4) if sum(w) == size] for size in rounds]
    found = {tuple(sorted(zip(*way, strict=True), reverse=True)) for way in product(*ways)}
    return sorted(split for split in found if max(map(sum, split)) <= ranks)


def pattern_and_index(dealt, suit, deck_ranks):
    left, pattern, index = list(deck_ranks), [], 0
    for cards in dealt:
        places = sorted(left.index(card // 4) for card in cards if card % 4 == suit)
        place = sum(comb(p, k) for k, p in enumerate(places, 1))
        index = index * comb(len(left), len(places)) + place
        left = [rank for p, rank in enumerate(left) if p not in places]
        pattern.append(len(places))
    return tuple(pattern), index


def number(cards, rounds, deck_ranks=range(13)):
    dealt = [cards[sum(rounds[:k]) :][:size] for k, size in enumerate(rounds)]
    suits = sorted((pattern_and_index(dealt, suit, deck_ranks) for suit in range(4)), reverse=True)
    split, ranks, within = tuple(pattern for pattern, _ in suits), len(deck_ranks), 0
    groups = groupby(suits, key=lambda suit: suit[0])
    for (_, alike), size in zip(groups, classes(split, ranks), strict=True):
        rising = [index for _, index in alike][::-1]
        within = within * size + sum(comb(index + k, k + 1) for k, index in enumerate(rising))
    before = (other for other in splits(rounds, ranks) if other < split)
    return sum(prod(classes(other, ranks)) for other in before) + within
