"""Hidden hands in plain Python. See docs/stream.md."""

from functools import cache
from itertools import count
from math import factorial, prod

from reference.stream import BLOCK, UNKNOWN, is_fair, pcg_output, pcg_stream

HIDDEN = 6


def halves_of(key, number, size, attempt):
    stream = pcg_stream(key, HIDDEN, number // BLOCK, size, number % BLOCK, attempt)
    for steps in count():
        yield from reversed(divmod(pcg_output(*stream, steps), 2**16))


def take(halves, members):
    index = next(h for h in halves if is_fair(h, len(members), 16)) * len(members) >> 16
    members[index], members[-1] = members[-1], members[index]
    return members.pop()


def wide_draw(halves, bound):
    bits = bound.bit_length()
    while True:
        point = sum(next(halves) << shift for shift in range(0, bits, 16)) % 2**bits
        if point < bound:
            return point


def grouped(items, others, linked):
    groups = {}
    for item in items:
        groups.setdefault(tuple(linked(item, other) for other in others), []).append(item)
    return list(groups.values())


def plan(choosing, chosen, linked):
    """The table's entries; each restricted chooser with its options; and the free choosers."""
    steps, free = [], []
    for item in (item for group in choosing for item in group):
        options = [g for g, group in enumerate(chosen) if linked(item, group[0])]
        if len(options) == len(chosen):
            free.append(item)
        else:
            steps.append((item, options))
    wanted = [sum(g in options for _, options in steps) for g in range(len(chosen))]
    entries = prod(1 + min(len(group), k) for group, k in zip(chosen, wanted, strict=True))
    return entries, steps, free, chosen


def worlds(key, number, unseen, sizes, may_hold, n, first=0):
    """Worlds `first`, a multiple of 4,096, to `n`. `may_hold(seat, card)` says what is allowed."""
    cards = [card for card in unseen if card != UNKNOWN]
    places = [(seat, k) for seat, size in enumerate(sizes) for k in range(size)]
    places += [None] * (len(cards) - len(places))

    def holds(place, card):
        return place is None or bool(may_hold(place[0], card))

    def goes_to(card, place):
        return holds(place, card)

    card_groups, place_groups = grouped(cards, places, goes_to), grouped(places, cards, holds)
    plans = plan(place_groups, card_groups, holds), plan(card_groups, place_groups, goes_to)
    cards_choose = plans[1][0] < plans[0][0]
    _, steps, free, chosen = plans[cards_choose]

    def less_one(left, group):
        return tuple(k - (g == group) for g, k in enumerate(left))

    @cache
    def weight(left):
        if min(left, default=0) < 0:
            return 0
        if sum(left) == len(free):
            pairs = zip(chosen, left, strict=True)
            return prod(factorial(min(len(g), len(free))) // factorial(k) for g, k in pairs)
        return sum(weight(less_one(left, g)) for g in steps[len(cards) - sum(left)][1])

    found = []
    for index in range(first, n):
        if index % 4096 == 0:
            halves = halves_of(key, number, len(cards), index // 4096)
        groups, matches = [list(group) for group in chosen], []
        point = wide_draw(halves, weight(tuple(map(len, groups)))) if steps else 0
        for item, options in steps:
            for group in options:
                if point < (share := weight(less_one(map(len, groups), group))):
                    break
                point -= share
            matches.append((item, take(halves, groups[group])))
        rest = [member for group in groups for member in group]
        matches += [(item, take(halves, rest)) for item in free if item is not None]
        world = [[UNKNOWN] * max(sizes) for _ in sizes]
        for match in matches:
            place, card = reversed(match) if cards_choose else match
            if place is not None:
                world[place[0]][place[1]] = card
        found.append(world)
    return found
