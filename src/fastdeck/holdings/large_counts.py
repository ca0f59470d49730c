"""Counts the hands that meet a formula of sums, in integers of any size.

Cards with the same values are taken together. After each such group, the hands so far are sorted by
what they still need, which is the formula with its bounds moved and its settled parts dropped.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Collection
from typing import TypeAlias

from fastdeck._support.tasks import check_stopped
from fastdeck.holdings.bounds import Bounds
from fastdeck.holdings.conditions import CardValues, Formula, leaf_words, summed_values

_Need: TypeAlias = Formula | bool  # True once every hand fits, and False once none does
_Group: TypeAlias = tuple[int, ...]  # the value of its cards in each table
# The ways to choose the cards so far, by what they still need and then by how many they are.
_Ways: TypeAlias = dict[_Need, Counter[int]]

_MOST_STEPS = 300_000_000
_MOST_KEPT = 3_000_000  # partial counts
_LEAF_STEPS = 20  # the cost of moving one bound, in additions
_ANY_CHANGE = (-(2**62), 2**62)


def _numbered(formula: Formula, tables: list[CardValues]) -> Formula:
    """Replace each table of values by its place among the `tables`, as that is quicker to hash."""
    word, *parts = formula
    if word == "sum":
        values, least, most = parts
        return word, tables.index(values), least, most
    return word, *(_numbered(part, tables) for part in parts)


def _still_needed(formula: _Need, added: list[int], reach: list[Bounds]) -> _Need:
    """Return what is left of a formula once each table's sum has grown by `added`.

    Each sum can then change by only its `reach`.
    """
    if isinstance(formula, bool):
        return formula
    word, *parts = formula
    if word == "sum":
        table, least, most = parts
        least -= added[table]
        most -= added[table]
        low, high = reach[table]
        if least > high or most < low:
            return False
        if least <= low and high <= most:
            return True
        # An end that can no longer be passed is opened, so that more needs are equal.
        if least <= low:
            least = -math.inf
        if most >= high:
            most = math.inf
        return word, table, least, most

    needs = [_still_needed(part, added, reach) for part in parts]
    if word == "not":
        (need,) = needs
        if isinstance(need, bool):
            return not need
        return word, need
    deciding: bool = word == "or"  # one true part decides an "or", and one false part an "and"
    if deciding in needs:
        return deciding
    unsettled = [need for need in needs if not isinstance(need, bool)]
    if not unsettled:
        return not deciding
    return word, *unsettled


def _extremes(groups: Collection[_Group], table_count: int) -> list[Bounds]:
    """Return, for each table, the least and the most that one more card or none can add."""
    extremes = []
    for table in range(table_count):
        values = [0, *(group[table] for group in groups)]
        extremes.append((min(values), max(values)))
    return extremes


def _offer_group(
    so_far: _Ways, group: _Group, copies: int, later: Counter[_Group], size: int
) -> _Ways | None:
    """Let each hand take any number of a group's cards. Return None if that is too much to keep.

    `later` counts the cards of each group that is yet to be offered.
    """
    fewest_taken = size - later.total()
    extremes = _extremes(later, len(group))
    choices = [math.comb(copies, chosen) for chosen in range(copies + 1)]
    following: _Ways = defaultdict(Counter)
    for need, ways_by_taken in so_far.items():
        check_stopped()
        room = size - min(ways_by_taken)
        for chosen in range(min(copies, room) + 1):
            if len(following) * size > _MOST_KEPT:
                return None
            room_left = room - chosen
            reach = [(low * room_left, high * room_left) for low, high in extremes]
            rest = _still_needed(need, [chosen * value for value in group], reach)
            if rest is False:
                continue
            for taken, ways in ways_by_taken.items():
                if fewest_taken <= taken + chosen <= size:
                    following[rest][taken + chosen] += ways * choices[chosen]
    return following


def fitting_hands(formula: Formula, known: bytes, unseen: bytes, size: int) -> int | None:
    """Count the ways to choose `size` of the `unseen` cards that fit, beside the `known`.

    Return None if that is too much work, or if the formula has more than sums.
    """
    words = leaf_words(formula)
    if any(word != "sum" for word in words):
        return None
    tables = summed_values(formula)
    groups = Counter(tuple(table[card] for table in tables) for card in unseen)
    held = [sum(table[card] for card in known) for table in tables]
    first_need = _still_needed(_numbered(formula, tables), held, [_ANY_CHANGE] * len(tables))
    so_far: _Ways = {first_need: Counter({0: 1})}
    hands = 0
    for group in sorted(groups, key=lambda values: [*map(abs, values)], reverse=True):
        steps_a_choice = sum(len(ways) + _LEAF_STEPS * len(words) for ways in so_far.values())
        choices_left = sum(min(copies, size) + 1 for copies in groups.values())
        if steps_a_choice * choices_left > _MOST_STEPS:
            return None  # at this rate, so that a refusal comes early
        copies = groups.pop(group)
        following = _offer_group(so_far, group, copies, groups, size)
        if following is None:
            return None
        cards_left = groups.total()
        for taken, ways in following.pop(True, {}).items():
            hands += ways * math.comb(cards_left, size - taken)
        so_far = following
    return hands
