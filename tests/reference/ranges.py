"""Hands from ranges, as docs/stream.md defines them. A seat maps (high, low) to millionths."""

import functools
from math import gcd

from reference.stream import RANGES, is_fair, word


def lowest_terms(seat, unseen):
    live = {hand: weight for hand, weight in sorted(seat.items()) if set(hand) <= set(unseen)}
    unit = gcd(*live.values())
    return {hand: weight // unit for hand, weight in live.items()}


def hand_at(point, shares):
    for hand, share in shares.items():
        if point < share:
            return hand
        point -= share
    return None


def free_attempt(seats, size, key, number, attempt):
    hands = []
    for k, seat in enumerate(seats):
        w, total = word(key, RANGES, number, size, k, attempt), sum(seat.values())
        if not is_fair(w, total):
            return None
        hands.append(hand_at(w * total >> 32, seat))
        if len({card for hand in hands for card in hand}) < 2 * len(hands):
            return None
    return hands


def contested(seats):
    def demand(card):
        wanted = [sum(w for hand, w in seat.items() if card in hand) for seat in seats]
        totals = [2 * sum(seat.values()) for seat in seats]
        return sum((w << 32) // total for w, total in zip(wanted, totals, strict=True)), card

    cards = [c for c in range(52) if sum(any(c in hand for hand in seat) for seat in seats) > 1]
    return sorted(cards, key=demand, reverse=True)


def guided_attempts(seats, tracked):
    scales = {}

    def shares(k, used):
        return {
            hand: weight * ways(k + 1, used | tracked & set(hand))
            for hand, weight in seats[k].items()
            if not used & set(hand)
        }

    @functools.cache
    def ways(k, used):
        return 1 if k == len(seats) else -(-sum(shares(k, used).values()) // scales[k])

    for k in reversed(range(len(seats))):  # the largest sum is the one with nothing used
        scales[k] = max(1, -(-sum(shares(k, frozenset()).values()) // 2**30))

    def guided_attempt(seats, size, key, number, attempt):
        hands, held = [], frozenset()
        for k in range(len(seats)):
            bound = ways(k, held & tracked) * scales[k]
            for slot in range(2 * k, 1 << 16, 64):
                high, low = (word(key, RANGES, number, size, slot + i, attempt) for i in (0, 1))
                if is_fair(w := high << 32 | low, bound, 64):
                    break
            hand = hand_at(w * bound >> 64, shares(k, held & tracked))
            if hand is None or held & set(hand):
                return None
            hands.append(hand)
            held |= set(hand)
        return hands

    return guided_attempt


def method_for(seats, size):
    def good_enough(method):
        pilot = (method(seats, size, (0, 0, 0, 0), number, 0) for number in range(4096))
        successes = filter(None, pilot)
        return all(next(successes, None) for _ in range(16))

    method = free_attempt
    for count in (12, 16, 20):
        if good_enough(method):
            break
        method = guided_attempts(seats, frozenset(contested(seats)[:count]))
    return method


def hand_picker(seats, unseen, key):
    """A function from a deal number to the ranged seats' hands."""
    seats = [lowest_terms(seat, unseen) for seat in seats]
    method = method_for(seats, len(unseen))

    def pick(number):
        attempts = (method(seats, len(unseen), key, number, attempt) for attempt in range(2**32))
        return next(filter(None, attempts))

    return pick


def four_card_hands(seats, unseen, key, number):
    seats = [lowest_terms(seat, unseen) for seat in seats]

    def pick(k, attempt):
        total = sum(seats[k].values())
        for slot in range(2 * k, 1 << 16, 64):
            high, low = (word(key, 7, number, len(unseen), slot + i, attempt) for i in (0, 1))
            if is_fair(w := high << 32 | low, total, 64):
                return hand_at(w * total >> 64, seats[k])

    for attempt in range(2**32):
        hands = [pick(k, attempt) for k in range(len(seats))]
        if len({card for hand in hands for card in hand}) == 4 * len(seats):
            return hands
