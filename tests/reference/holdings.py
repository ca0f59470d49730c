"""Holdings in plain Python, by listing every placement: so only for one seat, or a few cards."""

from collections import defaultdict
from functools import cache
from itertools import combinations, count, product
from math import comb, prod

from reference.stream import BLOCK, draws, is_fair, pcg_output, pcg_stream

HOLDINGS = 5


def words_of(key, number, size):
    stream = pcg_stream(key, HOLDINGS, number // BLOCK, size, number % BLOCK, 0)
    return (pcg_output(*stream, steps) for steps in count())


def draw(words, bounds):
    return list(draws(next(w for w in words if is_fair(w, prod(bounds))), bounds))


def wide_draw(words, bound):
    while True:
        point = (next(words) | next(words) << 32 | next(words) << 64) % 2 ** bound.bit_length()
        if point < bound:
            return point


def swap_to_front(words, cards, first, wanted):
    places = range(first, first + wanted)
    for p, offset in zip(places, draw(words, [len(cards) - p for p in places]), strict=True):
        cards[p], cards[p + offset] = cards[p + offset], cards[p]


def pick(words, cards, first, wanted):
    for done in range(0, wanted, 5):
        swap_to_front(words, cards, first + done, min(5, wanted - done))


def points(cards):
    return sum(max(card // 4 - 8, 0) for card in cards)


def shape(cards):
    return tuple(sum(card % 4 == suit for card in cards) for suit in (3, 2, 1, 0))


def plus(*shapes):
    return tuple(map(sum, zip(*shapes, strict=True)))


# A seat is (known cards, unknown places, a test of its points, a test of its shape).
def attempt(words, cards, seats):
    hands, first = [], 0
    for known, size, points_fit, shape_fits in seats:
        pick(words, cards, first, size)
        hands.append(cards[first : first + size])
        first += size
        if not (
            points_fit(points([*known, *hands[-1]])) and shape_fits(*shape([*known, *hands[-1]]))
        ):
            return None
    return hands


def is_tried(unseen, seats):
    if len(seats) == 1:
        return False
    streams = (words_of((0, 0, 0, 0), number, len(unseen)) for number in range(4096))
    successes = sum(attempt(words, sorted(unseen), seats) is not None for words in streams)
    has_stock = len(seats) == 4 and sum(seat[1] for seat in seats) < len(unseen)
    return successes >= (1 if has_stock else 32)


def tried(key, number, unseen, seats):
    words, cards = words_of(key, number, len(unseen)), sorted(unseen)
    while (hands := attempt(words, cards, seats)) is None:
        pass
    return hands


def honour_placements(honours, seats):
    if not seats:
        yield ()
        return
    known, size, points_fit, _ = seats[0]
    for held in (h for k in range(size + 1) for h in combinations(honours, k)):
        if points_fit(points([*known, *held])):
            for others in honour_placements([c for c in honours if c not in held], seats[1:]):
                yield held, *others


def spot_placements(spots, seats, honours):
    """Each seat's lengths in spot cards, with the ways to choose such cards."""
    if not seats:
        yield (), 1
        return
    known, size, _, shape_fits = seats[0]
    for three in product(*(range(n + 1) for n in spots[:3])):
        taken = (*three, size - sum(honours[0]) - sum(three))
        if 0 <= taken[3] <= spots[3] and shape_fits(*plus(shape(known), honours[0], taken)):
            left = [n - k for n, k in zip(spots, taken, strict=True)]
            for others, ways in spot_placements(left, seats[1:], honours[1:]):
                yield (taken, *others), ways * prod(map(comb, spots, taken))


def in_order(by_seat, join):
    return (join(*by_seat[:2]), *by_seat) if len(by_seat) > 2 else by_seat


def as_number(*hands):
    return sum(1 << card % 4 * 4 + card // 4 - 9 for hand in hands for card in hand)


@cache
def cases(unseen, seats):
    """((placements of honours, (spot lengths, weight) pairs), weight) for each case, in order."""
    by_lengths, found = defaultdict(list), []
    for hands in honour_placements([card for card in unseen if card >= 36], seats):
        by_lengths[tuple(map(shape, hands))].append(hands)
    for lengths in sorted(by_lengths, key=lambda lengths: in_order(lengths, plus)):
        honours = sorted(
            by_lengths[lengths], key=lambda h: in_order([*map(as_number, h)], int.__add__)
        )
        spots = spot_placements(shape([card for card in unseen if card < 36]), seats, lengths)
        spots = sorted(spots, key=lambda pair: in_order(pair[0], plus))
        found.append(((honours, spots), len(honours) * sum(ways for _, ways in spots)))
    return found


def by_weight(words, weighted):
    point = wide_draw(words, sum(weight for _, weight in weighted))
    for item, weight in weighted:
        if point < weight:
            return item
        point -= weight


def counted(key, number, unseen, seats):
    words = words_of(key, number, len(unseen))
    placements, spot_lengths = by_weight(words, cases(tuple(unseen), tuple(seats)))
    honours = placements[draw(words, [len(placements)])[0]]
    spots = [sorted(c for c in unseen if c < 36 and c % 4 == suit) for suit in range(4)]
    hands = []
    for held, lengths in zip(honours, by_weight(words, spot_lengths), strict=True):
        hand = sorted(held, key=lambda card: (card % 4, card))
        for cards, wanted in zip(spots, reversed(lengths), strict=True):
            swap_to_front(words, cards, 0, wanted)
            hand += cards[:wanted]
            del cards[:wanted]
        pick(words, hand, 0, len(hand) - 1)
        hands.append(hand)
    return hands
