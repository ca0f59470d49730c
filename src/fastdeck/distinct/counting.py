"""The count of distinct deals, and the search for one by its number.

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
_MOST_BOUND_BITS = 1000  # a lower bound that is larger tells no more


class TooVariedError(Exception):
    """Counting would take more states than were allowed."""


class _State(NamedTuple):
    """A point part of the way through a group.

    The copies of each kind are sorted, and are cut down to as many as could still be dealt.
    """

    group: int
    needed: int  # cards that the group still lacks
    passed: tuple[int, ...]  # the copies of kinds that only later groups may have
    offered: tuple[int, ...]  # the copies of kinds that this group may still have


def multisets(copies: Iterable[int], size: int) -> int:
    """Return the number of different hands of `size` cards, from kinds with so many copies."""
    hands = [1] + [0] * size  # of each size, from the kinds so far
    for most in copies:
        sums = list(itertools.accumulate(hands))
        window_ends = zip(sums[most + 1 :], sums, strict=False)
        hands = sums[: most + 1] + [high - low for high, low in window_ends]
    return hands[size]


def at_least(copies: Sequence[int], sizes: Sequence[int]) -> int:
    """Return a quick lower bound on the number of deals.

    A group has the fewest hands to choose from if those before it took the rarest cards.
    """
    left = sorted(copies)
    deals = 1
    for size in sizes:
        deals *= multisets(left, size)
        if deals.bit_length() > _MOST_BOUND_BITS:
            break
        needed = size
        while needed:
            taken = min(needed, left[0])
            needed -= taken
            left[0] -= taken
            if not left[0]:
                del left[0]
    return deals


def has_few_orders(copies: Iterable[int], size: int, most: int) -> bool:
    """Say whether `size` cards can come off the deck in at most so many different orders.

    Further kinds and further cards never make them fewer, so counting can end early.
    """
    orders = [1]  # of each number of cards, from the kinds so far
    for added in sorted(copies):
        before = orders
        orders = []
        for cards in range(min(size + 1, len(before) + added)):
            of_earlier_kinds = range(max(cards - added, 0), min(cards + 1, len(before)))
            count = sum(math.comb(cards, earlier) * before[earlier] for earlier in of_earlier_kinds)
            if count > most:
                return False
            orders.append(count)
    return True


def _cut(copies: Iterable[int], most: int) -> tuple[int, ...]:
    """Sort the copies, leave out the kinds that have none, and cut the rest down to `most`."""
    ordered = sorted(copies) if most else []
    first = bisect.bisect(ordered, 0)
    stop = bisect.bisect(ordered, most)
    return tuple(ordered[first:stop] + [most] * (len(ordered) - stop))


class DealCounter:
    """A counter of the deals from kinds with so many `copies`, to groups of these `sizes`.

    The deck must have enough cards.
    """

    def __init__(self, copies: Sequence[int], sizes: Sequence[int]) -> None:
        self._copies = copies
        self._sizes = sizes
        self._cards_after = [sum(sizes) - dealt for dealt in itertools.accumulate(sizes)]
        self._counts: dict[_State, int] = {}

    def _state(
        self, group: int, needed: int, passed: Iterable[int], offered: Iterable[int]
    ) -> _State:
        """Return a state in its one standard form. A full group gives way to the next."""
        if not needed and group + 1 < len(self._sizes):
            group += 1
            needed = self._sizes[group]
            offered = [*passed, *offered]
            passed = ()
        later = self._cards_after[group]
        return _State(group, needed, _cut(passed, later), _cut(offered, later + needed))

    def _count_by_formula(self, state: _State) -> int | None:
        """Return the number of ways to finish the deal, or None if no formula gives it."""
        group, needed, passed, offered = state
        later = self._cards_after[group]
        if needed > sum(offered) or not later:
            return multisets(offered, needed)
        if max(passed[-1:] + offered[-1:]) > 1:  # some kind has copies
            return None
        left = len(passed) + len(offered) - needed
        orders_within_groups = math.prod(map(math.factorial, self._sizes[group + 1 :]))
        later_deals = math.perm(left, later) // orders_within_groups
        return math.comb(len(offered), needed) * later_deals

    def _branches(self, state: _State) -> list[_State]:
        """List the state after each number of the last offered kind that the group could take."""
        group, needed, passed, offered = state
        *others, copies = offered
        fewest = max(needed - sum(others), 0)
        return [
            self._state(group, needed - taken, (*passed, copies - taken), others)
            for taken in range(fewest, min(copies, needed) + 1)
        ]

    def _count(self, wanted: _State, most_states: int = MOST_STATES) -> int:
        """Return the number of ways to finish the deal, counting at most so many new states."""
        counts = self._counts
        most_states += len(counts)
        # Recursion would go too deep for a long deal. A state that needs its branches counted
        # waits again with them, beneath them.
        waiting: list[tuple[_State, list[_State]]] = [(wanted, [])]
        while waiting:
            state, branches = waiting.pop()
            if branches:
                counts[state] = sum(counts[branch] for branch in branches)
                continue
            if state in counts:
                continue
            count = self._count_by_formula(state)
            if count is not None:
                counts[state] = count
                continue
            if len(counts) + len(waiting) > most_states:
                raise TooVariedError
            check_stopped()
            branches = self._branches(state)
            waiting.append((state, branches))
            waiting += [(branch, []) for branch in branches]
        return counts[wanted]

    def total(self, most_states: int = MOST_STATES) -> int:
        """Return the number of deals, or raise TooVariedError if it takes over so many states."""
        if not self._sizes:
            return 1
        return self._count(self._state(0, self._sizes[0], (), self._copies), most_states)

    def kinds_of(self, number: int) -> bytes:
        """Return the kind of each card of the deal with this number."""
        left = list(self._copies)
        kinds = bytearray()
        for group, needed in enumerate(self._sizes):
            for kind in range(len(left)):
                # Deals with more of this kind come first, so skip those that end before `number`.
                taken = min(left[kind], needed)
                while taken:
                    passed = (*left[:kind], left[kind] - taken)
                    deals = self._count(
                        self._state(group, needed - taken, passed, left[kind + 1 :])
                    )
                    if number < deals:
                        break
                    number -= deals
                    taken -= 1
                left[kind] -= taken
                needed -= taken
                kinds += bytes([kind]) * taken
                if not needed:
                    break
        return bytes(kinds)
