"""Counts the hands that meet a formula of sums, in integers of any size.

Cards with the same values are taken together. After each such group, the hands so far are sorted by
what they still need, which is the formula with its bounds moved and its settled parts dropped.
"""

import math
from collections import Counter, defaultdict

from fastdeck._support.tasks import check_stopped
from fastdeck.holdings.conditions import Formula, leaves

_MOST_STEPS = 300_000_000
_MOST_KEPT = 3_000_000  # partial counts
_LEAF_STEPS = 20  # the cost of moving one bound, in additions


def _numbered(formula: Formula, tables: list[tuple[int, ...]]) -> Formula:
    """With a place among the `tables` for each table, as that is quicker to hash."""
    word, *parts = formula
    if word == "sum":
        return word, tables.index(parts[0]), *parts[1:]
    return word, *(_numbered(part, tables) for part in parts)


def _still_needed(
    formula: Formula | bool, added: list[int], reach: list[tuple[int, int]]
) -> Formula | bool:
    """Once each table's sum has grown by `added`, and can change by only so much more."""
    if isinstance(formula, bool):
        return formula
    word, *parts = formula
    if word == "sum":
        table, least, most = parts[0], parts[1] - added[parts[0]], parts[2] - added[parts[0]]
        low, high = reach[table]
        if least > high or most < low:
            return False
        if least <= low and high <= most:
            return True
        return word, table, least if least > low else -math.inf, most if most < high else math.inf
    needed = [_still_needed(part, added, reach) for part in parts]
    if word == "not":
        return not needed[0] if isinstance(needed[0], bool) else (word, *needed)
    deciding: bool = word == "or"
    if deciding in needed:
        return deciding
    unsettled = [part for part in needed if not isinstance(part, bool)]
    return (word, *unsettled) if unsettled else not deciding


def fitting_hands(formula: Formula, known: bytes, unseen: bytes, size: int) -> int | None:
    """For `size` of the `unseen` cards, beside the `known`. None if that is too much work."""
    sums = list(leaves(formula))
    if any(leaf[0] != "sum" for leaf in sums):
        return None
    tables = list(dict.fromkeys(leaf[1] for leaf in sums))
    groups = Counter(tuple(table[card] for table in tables) for card in unseen)
    held = [sum(table[card] for card in known) for table in tables]
    start = _still_needed(_numbered(formula, tables), held, [(-(2**62), 2**62)] * len(tables))
    states = {start: Counter({0: 1})}  # the ways, by the number of cards taken
    hands, left = 0, len(unseen)
    for values in sorted(groups, key=lambda values: [*map(abs, values)], reverse=True):
        steps = sum(len(so_far) + _LEAF_STEPS * len(sums) for so_far in states.values())
        if steps * sum(min(copies, size) + 1 for copies in groups.values()) > _MOST_STEPS:
            return None  # at this rate, so that a refusal comes early
        copies = groups.pop(values)
        left -= copies
        later = [[0, *(each[k] for each in groups)] for k in range(len(tables))]
        extremes = [(min(each), max(each)) for each in later]
        choices = [math.comb(copies, n) for n in range(copies + 1)]
        following: dict[Formula | bool, Counter[int]] = defaultdict(Counter)
        for needed, so_far in states.items():
            check_stopped()
            room = size - min(so_far)
            for n in range(min(copies, room) + 1):
                if len(following) * size > _MOST_KEPT:
                    return None
                reach = [(low * (room - n), high * (room - n)) for low, high in extremes]
                rest = _still_needed(needed, [n * value for value in values], reach)
                for taken, ways in so_far.items() if rest else ():
                    if size - left <= taken + n <= size:
                        following[rest][taken + n] += ways * choices[n]
        for taken, ways in following.pop(True, {}).items():
            hands += ways * math.comb(left, size - taken)
        states = following
    return hands
