"""Chooses and sets up the sampler for some ranges. docs/stream.md defines every choice here."""

import functools
from collections import Counter
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastdeck._core.plan import PILOT_DEALS
from fastdeck.errors import InputError
from fastdeck.ranges.range import PackedRange, Range, hand_size_of, packed
from fastdeck.ranges.sampler import RangeSampler

WeightedHands: TypeAlias = tuple[tuple[int, int, int], ...]  # high card, low card, whole weight

_SHORT_PILOT_DEALS = 64
_LONG_PILOT_DEALS = 2**18
_GOOD_ENOUGH = 16  # successes in the pilot
_TRACKED_COUNTS = (12, 16, 20)
_MOST_WAYS = 2**30


def _contested(seats: tuple[WeightedHands, ...]) -> list[int]:
    """List the cards that are in more than one range, the most wanted first."""
    demand: Counter[int] = Counter()
    rivals: Counter[int] = Counter()
    for hands in seats:
        wanted: Counter[int] = Counter()
        for high, low, weight in hands:
            wanted[high] += weight
            wanted[low] += weight
        total = wanted.total()
        demand.update({card: (weight << 32) // total for card, weight in wanted.items()})
        rivals.update(wanted.keys())
    cards = [card for card, count in rivals.items() if count > 1]
    return sorted(cards, key=lambda card: (demand[card], card), reverse=True)


def _ways_with_seat(
    hands: WeightedHands, axis_of: dict[int, int], later: NDArray[np.int64]
) -> NDArray[np.int64]:
    """Return the ways for one more seat, given those of the `later` seats.

    Both have an axis for each tracked card, on which 1 means that the card is used.
    """
    by_footprint: Counter[tuple[int, ...]] = Counter()
    for high, low, weight in hands:
        footprint = tuple(axis_of[card] for card in (high, low) if card in axis_of)
        by_footprint[footprint] += weight
    ways = np.zeros_like(later)
    axes = range(later.ndim)
    for footprint, weight in by_footprint.items():
        free = tuple(0 if axis in footprint else slice(None) for axis in axes)
        taken = tuple(1 if axis in footprint else slice(None) for axis in axes)
        ways[free] += weight * later[taken]
    return ways


def _count_ways(
    seats: tuple[WeightedHands, ...], tracked: list[int]
) -> tuple[NDArray[np.uint32], list[int]]:
    """Return the table of ways that guides the sampler, and each seat's scale.

    `ways[seat][used]` is the weight of all the hands for that seat onwards that avoid the tracked
    cards in `used` and each other's, rounded up in each seat's own scale.
    """
    # One axis of length 2 for each tracked card; the first card is the lowest bit.
    axis_of = {card: len(tracked) - 1 - index for index, card in enumerate(tracked)}
    ways = np.ones((len(seats) + 1,) + (2,) * len(tracked), np.uint32)
    scales = [1] * len(seats)
    for seat in reversed(range(len(seats))):
        total = _ways_with_seat(seats[seat], axis_of, ways[seat + 1].astype(np.int64))
        # Both divisions round up.
        scales[seat] = max(1, -(-int(total.max()) // _MOST_WAYS))
        ways[seat] = -(-total // scales[seat])
    return ways.reshape(len(seats) + 1, -1), scales


# Kept, because it can take seconds and every task of a cluster run asks for the same.
@functools.lru_cache(maxsize=2)
def _guided(ranges: tuple[PackedRange, ...], unseen: bytes) -> RangeSampler:
    """Make a sampler that steers round the contested cards, and tracks as few as will do."""
    seats = RangeSampler(ranges, 2, unseen).live_hands()
    impossible = InputError("no such deal exists: these ranges cannot all be dealt at once")
    cards = {card for hands in seats for high, low, _ in hands for card in (high, low)}
    if len(cards) < 2 * len(seats):
        raise impossible
    contested = _contested(seats)
    for count in _TRACKED_COUNTS:
        tracked = contested[:count]
        ways, scales = _count_ways(seats, tracked)
        if not ways[0, 0]:
            raise impossible
        sampler = RangeSampler(ranges, 2, unseen, tracked, ways, scales)
        successes = sampler.successes(len(unseen), PILOT_DEALS)
        if successes >= _GOOD_ENOUGH or count >= len(contested):
            break
    if not successes:
        raise InputError(
            f"these ranges cannot be dealt together, or need over {PILOT_DEALS:,} attempts a "
            "deal: widen them, or seat fewer players"
        )
    sampler.deal_ns = sum(20 + 2 * len(hands) for hands in seats) * PILOT_DEALS / successes
    return sampler


def range_sampler(seats: tuple[tuple[int, Range], ...], unseen: bytes) -> RangeSampler:
    """Make the sampler for some seats' ranges, and refuse those that cannot be dealt together."""
    ranges = tuple([packed(hands) for _, hands in seats])
    _, first_range = seats[0]
    size = hand_size_of(first_range)
    sampler = RangeSampler(ranges, size, unseen)
    if 0 in sampler.sizes:
        seat, hands = seats[sampler.sizes.index(0)]
        raise InputError(f"seat {seat} has no hand left in its range, {str(hands)[:60]!r}")
    pilots = [_SHORT_PILOT_DEALS, PILOT_DEALS]  # the first few deals mostly decide it
    if size != 2:  # four-card hands have no guided way
        pilots.append(_LONG_PILOT_DEALS)
    for deals in pilots:
        successes = sampler.successes(len(unseen), deals)
        if successes >= _GOOD_ENOUGH:
            sampler.deal_ns = 2 * size * len(seats) * deals / successes
            return sampler
    if size == 2:
        return _guided(ranges, unseen)
    most_attempts = _LONG_PILOT_DEALS // _GOOD_ENOUGH
    raise InputError(
        f"these ranges cannot be dealt together, or need over {most_attempts:,} attempts a deal: "
        'widen them, or make some seats "random"'
    )
