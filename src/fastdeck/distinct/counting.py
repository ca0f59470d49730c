"""Counts distinct deals, and finds one by its number.

A deal is a set of cards for each group in turn. Deals are in order of their cards, each group's
rising. How many ways remain depends only on how many kinds have each number of copies left, so few
states need counting.
"""

import bisect
import itertools
import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from fastdeck._support.tasks import check_stopped

MOST_STATES = 2_000_000


class TooVariedError(Exception):
    """Counting would take more states than were allowed."""


class _State(NamedTuple):
    """Part of the way through a group. The copies of each kind are sorted, and are cut down to as
    many as could still be dealt."""

    group: int
    needed: int
    passed: tuple[int, ...]  # kinds that only later groups may have
    open: tuple[int, ...]


def multisets(copies: Iterable[int], size: int) -> int:
    """The different hands of `size` cards, from kinds with so many copies."""
    ways = [1] + [0] * size
    for most in copies:
        sums = list(itertools.accumulate(ways))
        ways = sums[: most + 1] + [a - b for a, b in zip(sums[most + 1 :], sums, strict=False)]
    return ways[size]


def at_least(copies: Sequence[int], sizes: Sequence[int]) -> int:
    """A quick lower bound on the deals. A group has the fewest hands to choose from if those
    before it took the rarest cards."""
    left, deals = sorted(copies), 1
    for size in sizes:
        deals *= multisets(left, size)
        if deals >> 1000:
            break
        while size:
            taken = min(size, left[0])
            left[0], size = left[0] - taken, size - taken
            left = left if left[0] else left[1:]
    return deals


def has_few_orders(copies: Iterable[int], size: int, most: int) -> bool:
    """Whether `size` cards can come off the deck in at most so many different orders. Further
    kinds and further cards never make them fewer, so counting can end early."""
    orders = [1]  # of each number of cards, from the kinds so far
    for added in sorted(copies):
        before, orders = orders, []
        for n in range(min(size + 1, len(before) + added)):
            others = range(max(n - added, 0), min(n + 1, len(before)))
            orders.append(sum(math.comb(n, k) * before[k] for k in others))
            if orders[-1] > most:
                return False
    return True


class DealCounter:
    """For kinds with so many `copies`, and groups of so many cards. The deck must have enough."""

    def __init__(self, copies: Sequence[int], sizes: Sequence[int]) -> None:
        self._copies, self._sizes = copies, sizes
        self._later = [sum(sizes) - dealt for dealt in itertools.accumulate(sizes)]
        self._counts: dict[_State, int] = {}

    def _state(self, group: int, needed: int, passed: Iterable[int], open: Iterable[int]) -> _State:
        if not needed and group + 1 < len(self._sizes):
            group, needed, passed, open = group + 1, self._sizes[group + 1], (), [*passed, *open]
        return _State(
            group, needed, _cut(passed, self._later[group]), _cut(open, self._later[group] + needed)
        )

    def _at_once(self, state: _State) -> int | None:
        group, needed, passed, open = state
        if needed > sum(open) or not self._later[group]:
            return multisets(open, needed)
        if max(passed[-1:] + open[-1:]) > 1:
            return None
        left, later = len(passed) + len(open) - needed, self._sizes[group + 1 :]
        orders = math.perm(left, self._later[group]) // math.prod(map(math.factorial, later))
        return math.comb(len(open), needed) * orders

    def _count(self, wanted: _State, most_states: int = MOST_STATES) -> int:
        counts, waiting = self._counts, [(wanted, list[_State]())]
        most_states += len(counts)
        while waiting:  # not by recursion, which a long deal would take too deep
            state, branches = waiting.pop()
            if branches:
                counts[state] = sum(counts[branch] for branch in branches)
            elif state in counts:
                continue
            elif (found := self._at_once(state)) is not None:
                counts[state] = found
            elif len(counts) + len(waiting) > most_states:
                raise TooVariedError
            else:
                check_stopped()
                group, needed, passed, (*others, copies) = state
                branches = [
                    self._state(group, needed - taken, (*passed, copies - taken), others)
                    for taken in range(max(needed - sum(others), 0), min(copies, needed) + 1)
                ]
                waiting += [(state, branches), *((branch, []) for branch in branches)]
        return counts[wanted]

    def total(self, most_states: int = MOST_STATES) -> int:
        if not self._sizes:
            return 1
        return self._count(self._state(0, self._sizes[0], (), self._copies), most_states)

    def kinds_of(self, number: int) -> bytes:
        """The kind of each card of a deal."""
        left, kinds = list(self._copies), bytearray()
        for group, needed in enumerate(self._sizes):
            for kind in range(len(left)):
                for taken in range(min(left[kind], needed), -1, -1):
                    passed = (*left[:kind], left[kind] - taken)
                    rest = self._state(group, needed - taken, passed, left[kind + 1 :])
                    if not taken or number < (deals := self._count(rest)):
                        break
                    number -= deals
                left[kind], needed = left[kind] - taken, needed - taken
                kinds += bytes([kind]) * taken
                if not needed:
                    break
        return bytes(kinds)


def _cut(copies: Iterable[int], most: int) -> tuple[int, ...]:
    ordered = sorted(copies) if most else []
    first, stop = bisect.bisect(ordered, 0), bisect.bisect(ordered, most)
    return (*ordered[first:stop], *[most] * (len(ordered) - stop))
