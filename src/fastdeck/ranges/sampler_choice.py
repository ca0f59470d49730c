"""Chooses and sets up the sampler for some ranges. docs/stream.md defines every choice here."""

import functools
from collections import Counter
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastdeck._core.plan import PILOT_DEALS
from fastdeck.errors import InputError
from fastdeck.ranges.range import Range, hand_size_of, packed
from fastdeck.ranges.sampler import RangeSampler

WeightedHands: TypeAlias = tuple[tuple[int, int, int], ...]  # high card, low card, whole weight

_LONG_PILOT_DEALS = 2**18
_GOOD_ENOUGH = 16  # successes in the pilot
_TRACKED_COUNTS = (12, 16, 20)
_MOST_WAYS = 2**30


def _contested(seats: tuple[WeightedHands, ...]) -> list[int]:
    """The cards in more than one range, the most wanted first."""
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


def _count_ways(
    seats: tuple[WeightedHands, ...], tracked: list[int]
) -> tuple[NDArray[np.uint32], list[int]]:
    """ways[k][used]: the weight of all the hands for seats k onwards that avoid the tracked
    cards in `used` and each other's, rounded up in each seat's own scale."""
    # One axis of length 2 for each tracked card; the first card is the lowest bit.
    axis = {card: len(tracked) - 1 - index for index, card in enumerate(tracked)}
    ways = np.ones((len(seats) + 1,) + (2,) * len(tracked), np.uint32)
    scales = [1] * len(seats)
    for k in reversed(range(len(seats))):
        by_footprint: Counter[tuple[int, ...]] = Counter()
        for high, low, weight in seats[k]:
            by_footprint[tuple(axis[card] for card in (high, low) if card in axis)] += weight
        later = ways[k + 1].astype(np.int64)
        total = np.zeros_like(later)
        for footprint, weight in by_footprint.items():
            free, taken = (
                tuple(bit if a in footprint else slice(None) for a in range(len(tracked)))
                for bit in (0, 1)
            )
            total[free] += weight * later[taken]
        scales[k] = max(1, -(-int(total.max()) // _MOST_WAYS))
        ways[k] = -(-total // scales[k])
    return ways.reshape(len(seats) + 1, -1), scales


@functools.lru_cache(maxsize=2)
def _guided(ranges: tuple[tuple[bytes, bytes], ...], unseen: bytes) -> RangeSampler:
    """Kept, because it can take seconds and every task of a cluster run asks for the same."""
    seats = RangeSampler(ranges, 2, unseen).live_hands()
    impossible = InputError("no such deal exists: these ranges cannot all be dealt at once")
    if len({card for hands in seats for hand in hands for card in hand[:2]}) < 2 * len(seats):
        raise impossible
    contested = _contested(seats)
    for count in _TRACKED_COUNTS:
        ways, scales = _count_ways(seats, contested[:count])
        if not ways[0, 0]:
            raise impossible
        sampler = RangeSampler(ranges, 2, unseen, contested[:count], ways, scales)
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
    ranges = tuple([packed(hands) for _, hands in seats])
    size = hand_size_of(seats[0][1])
    sampler = RangeSampler(ranges, size, unseen)
    if 0 in sampler.sizes:
        seat, hands = seats[sampler.sizes.index(0)]
        raise InputError(f"seat {seat} has no hand left in its range, {str(hands)[:60]!r}")
    # The first few deals of a pilot mostly decide it. Four-card hands have no guided way.
    for deals in (64, PILOT_DEALS) if size == 2 else (64, PILOT_DEALS, _LONG_PILOT_DEALS):
        if (successes := sampler.successes(len(unseen), deals)) >= _GOOD_ENOUGH:
            sampler.deal_ns = 2 * size * len(seats) * deals / successes
            return sampler
    if size == 2:
        return _guided(ranges, unseen)
    raise InputError(
        f"these ranges cannot be dealt together, or need over "
        f"{_LONG_PILOT_DEALS // _GOOD_ENOUGH:,} "
        'attempts a deal: widen them, or make some seats "random"'
    )
