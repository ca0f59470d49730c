"""Sets up the joint drawing of hands from ranges. docs/stream.md defines every choice here."""

import functools
import math
from collections import Counter
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastdeck._core.picker import Picker
from fastdeck.dealing.known import Known
from fastdeck.errors import InputError

Hands: TypeAlias = tuple[tuple[int, int, int], ...]  # high card, low card, whole weight

_PILOT_DEALS = 4096
_GOOD_ENOUGH = 16  # successes in the pilot
_TRACKED_COUNTS = (12, 16, 20)
_MOST_WAYS = 2**30


class JointDraw(NamedTuple):
    picker: Picker
    deal_ns: float


def live_hands(known: Known, unseen: bytes) -> tuple[Hands, ...]:
    """What is left of each range once the known cards are out, with weights in lowest terms."""
    seats = []
    for seat, hands in known.ranges:
        live = hands.within(unseen)
        if not live:
            raise InputError(f"seat {seat} has no hand left in its range, {str(hands)[:60]!r}")
        unit = math.gcd(*(weight for _, _, weight in live))
        seats.append(tuple((high, low, weight // unit) for high, low, weight in live))
    return tuple(seats)


def _contested(seats: tuple[Hands, ...]) -> list[int]:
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
    seats: tuple[Hands, ...], tracked: list[int]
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
def _guided(seats: tuple[Hands, ...], size: int) -> tuple[Picker, int]:
    """Kept, because it can take seconds and every task of a cluster run asks for the same."""
    impossible = InputError("no such deal exists: these ranges cannot all be dealt at once")
    if len({card for hands in seats for hand in hands for card in hand[:2]}) < 2 * len(seats):
        raise impossible
    contested = _contested(seats)
    for count in _TRACKED_COUNTS:
        ways, scales = _count_ways(seats, contested[:count])
        if not ways[0, 0]:
            raise impossible
        picker = Picker(seats, contested[:count], ways, scales)
        successes = picker.successes(size, _PILOT_DEALS)
        if successes >= _GOOD_ENOUGH or count >= len(contested):
            break
    if not successes:
        raise InputError(
            f"these ranges cannot be dealt together, or need over {_PILOT_DEALS:,} attempts a "
            "deal: widen them, or seat fewer players"
        )
    return picker, successes


def joint_draw(seats: tuple[Hands, ...], size: int) -> JointDraw:
    picker, attempt_ns = Picker(seats), 4 * len(seats)
    successes = picker.successes(size, _PILOT_DEALS)
    if successes < _GOOD_ENOUGH:
        picker, successes = _guided(seats, size)
        attempt_ns = sum(20 + 2 * len(hands) for hands in seats)
    return JointDraw(picker, attempt_ns * _PILOT_DEALS / successes)
