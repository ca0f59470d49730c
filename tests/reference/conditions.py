"""Combined holdings in plain Python. A seat is (known cards, unknown places, a hand's test)."""

from functools import cache
from itertools import combinations, count, islice
from math import comb

from reference.holdings import draw
from reference.stream import BLOCK, draws, is_fair, pcg_output, pcg_stream, shuffled

CANDIDATES, LEADING_HAND = 13, 14


def losers(hand):
    found = 0
    for suit in range(4):
        ranks = [card // 4 for card in hand if card % 4 == suit]
        found += sum(top not in ranks for top in [12, 11, 10][: len(ranks)])
    return found


def words_of(key, purpose, number, size):
    stream = pcg_stream(key, purpose, number // BLOCK, size, number % BLOCK, 0)
    return (pcg_output(*stream, steps) for steps in count())


def wide(words):
    return next(words) | next(words) << 32


def shuffled_candidate(key, number, unseen, seats):
    return shuffled(key, number, sorted(unseen))[: sum(size for _, size, _ in seats)]


def by_suit(cards):
    return sorted(cards, key=lambda card: (card % 4, card))


@cache
def fitting_places(unseen, seat):
    (known, size, fits), cards = seat, by_suit(unseen)
    chosen = combinations(range(len(cards)), size)
    return [places for places in chosen if fits([*known, *(cards[p] for p in places)])][::-1]


def counted_candidate(key, number, unseen, seats):
    words, cards = words_of(key, LEADING_HAND, number, len(unseen)), by_suit(unseen)
    shares = [len(fitting_places(unseen, seat)) / comb(len(cards), seat[1]) for seat in seats]
    lead = shares.index(min(shares))
    hands = fitting_places(unseen, seats[lead])
    word = next(w for w in iter(lambda: wide(words), None) if is_fair(w, len(hands), 64))
    places = hands[next(draws(word, [len(hands)], 64))]
    hand, rest = [cards[p] for p in places], [c for p, c in enumerate(cards) if p not in places]
    sizes = [size for _, size, _ in seats]
    others, first = sum(sizes) - len(hand), sum(sizes[:lead])
    for pile, wanted in ((hand, len(hand) - 1), (rest, others)):
        for p in range(wanted):
            other = p + draw(words, [len(pile) - p])[0]
            pile[p], pile[other] = pile[other], pile[p]
    return rest[:first] + hand + rest[first:others]


def fitting(candidate, key, unseen, seats, numbers):
    for number in numbers:
        left = iter(cards := candidate(key, number, unseen, seats))
        if all(fits([*known, *islice(left, size)]) for known, size, fits in seats):
            yield number, cards


def picked(key, number, unseen, seats):
    """The held seats' unknown cards, where the first or the second pilot settles the choice."""
    for candidate, most, together in (shuffled_candidate, 512, 1024), (counted_candidate, 4096, 16):
        pilot = list(islice(fitting(candidate, (0, 0, 0, 0), unseen, seats, range(most)), 16))
        if len(pilot) == 16:
            run = 2 ** (max(16 * together // (pilot[-1][0] + 1), 1).bit_length() - 1)
            words = words_of(key, CANDIDATES, number - number % run, len(unseen))
            own = tuple(wide(words) for _ in range(4))
            kept = fitting(candidate, own, unseen, seats, count())
            return next(islice(kept, number % run, None))[1]
    raise NotImplementedError
