"""Poker hands, from the rules. A value is a tuple; higher wins."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations

SHAPES = {(1, 1, 1, 1, 1): 0, (2, 1, 1, 1): 1, (2, 2, 1): 2, (3, 1, 1): 3, (3, 2): 6, (4, 1): 7}


@cache
def by_groups(*ranks):
    counts = Counter(ranks)
    order = sorted(counts, key=lambda rank: (counts[rank], rank), reverse=True)
    return SHAPES[tuple(counts[rank] for rank in order)], order


def five(cards, short_deck=False, wheel=True):
    kind, ranks = by_groups(*sorted(card // 4 for card in cards))
    if wheel and ranks == ([12, 7, 6, 5, 4] if short_deck else [12, 3, 2, 1, 0]):
        ranks = [*ranks[1:], ranks[-1] - 1]
    straight = len(ranks) == 5 and ranks[0] - ranks[4] == 4
    flush = len({card % 4 for card in cards}) == 1
    if straight or flush:
        kind = 8 if straight and flush else 5 if flush else 4
    return ({5: 6, 6: 5}.get(kind, kind) if short_deck else kind, *ranks)


def ace_low(card):
    return (card // 4 + 1) % 13


def ace_to_five(cards):
    kind, ranks = by_groups(*sorted(map(ace_low, cards)))
    return tuple(-x for x in (kind, *ranks))


def eight_or_better(cards):
    """() for no low."""
    value = ace_to_five(cards)
    return value if value[0] == 0 and -value[1] <= 7 else ()


def deuce_to_seven(cards):
    return tuple(-x for x in five(cards, wheel=False))


def badugi(cards):
    return max(
        (size, *sorted(-ace_low(card) for card in some))
        for size in range(1, 5)
        for some in combinations(cards, size)
        if len({card // 4 for card in some}) == len({card % 4 for card in some}) == size
    )


def choices(hand, board, game):
    if game.startswith("omaha"):
        return (a + b for a in combinations(hand, 2) for b in combinations(board, 3))
    return combinations([*hand, *board], 4 if game == "badugi" else 5)


def best(hand, board=(), game="holdem"):
    lowball = {"razz": ace_to_five, "deuce_seven": deuce_to_seven, "badugi": badugi}
    value = lowball.get(game, lambda cards: five(cards, game == "shortdeck"))
    return max(map(value, choices(hand, board, game)))


def best_low(hand, board, game):
    return max(map(eight_or_better, choices(hand, board, game))) if "hilo" in game else ()


def shares(hands, board, game, contenders=None):
    """Each seat's part of one pot."""
    contenders = range(len(hands)) if contenders is None else contenders
    parts = [{seat: f(hands[seat], board, game) for seat in contenders} for f in (best, best_low)]
    parts = [values for values in parts if max(values.values())]
    result = [Fraction(0)] * len(hands)
    for values in parts:
        winners = [seat for seat in contenders if values[seat] == max(values.values())]
        for seat in winners:
            result[seat] += Fraction(1, len(parts) * len(winners))
    return result


def winnings(hands, board, game, folded, stakes):
    """Whole stakes, settled one chip's height at a time."""
    live = [seat for seat in range(len(hands)) if not folded[seat]]
    result = [0] * len(hands)
    for height in range(1, max(stakes) + 1):
        needed = min(height, max(stakes[seat] for seat in live))
        paid = shares(hands, board, game, [seat for seat in live if stakes[seat] >= needed])
        chips = sum(stake >= height for stake in stakes)
        result = [so_far + chips * share for so_far, share in zip(result, paid, strict=True)]
    return result
