"""The ways that rounds of cards can fall into suits, and how many classes of deal each way has."""

import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastdeck._support.tasks import check_stopped
from fastdeck.errors import InputError

_MOST_ROWS = 8_000_000  # while a round is added
_PATTERN_BITS = 21
_RENAMINGS = 24  # of the four suits, and so the most deals in a class


class Splits(NamedTuple):
    """Every split of some rounds, in rising order.

    A suit's *pattern* is how many cards it has in each round, as one number with the first round
    highest. A *split* is the four suits' patterns, falling.
    """

    patterns: NDArray[np.uint32]  # (splits, 4)
    classes: NDArray[np.uint64]  # (splits, 4): of the equal patterns that end here; else 1
    firsts: NDArray[np.uint64]  # (splits,): the number of its first class
    size: int  # the classes in all


def _too_many(rounds: Sequence[int], what: str) -> InputError:
    return InputError(f"rounds of {', '.join(map(str, rounds))} cards {what}")


def _lengths_of_round(size: int, base: int) -> NDArray[np.int32]:
    """List the ways to share `size` cards among the four suits, with under `base` in each."""
    ways = []
    for three_suits in itertools.product(range(base), repeat=3):
        last_suit = size - sum(three_suits)
        if 0 <= last_suit < base:
            ways.append((*three_suits, last_suit))
    return np.array(ways, np.int32)


def _with_round(
    splits: NDArray[np.int32], ranks_left: NDArray[np.int8], size: int, base: int
) -> NDArray[np.int32] | None:
    """Return the splits after a further round of `size` cards, or None if there are too many.

    `splits` has a row of patterns for each suit. `ranks_left` is indexed by pattern.
    """
    is_tied = splits[1:] == splits[:-1]
    room = ranks_left[splits]
    parts = []
    count = 0
    for lengths in _lengths_of_round(size, base):
        check_stopped()
        has_room = (room >= lengths[:, None]).all(axis=0)
        # Suits that are alike so far take falling lengths, which keeps each split falling.
        would_rise = is_tied[np.diff(lengths) > 0].any(axis=0)
        fits = has_room & ~would_rise
        count += int(np.count_nonzero(fits))
        if count > _MOST_ROWS:
            return None
        parts.append(splits.compress(fits, axis=1) * base + lengths[:, None])
    return np.concatenate(parts, axis=1)


def _in_rising_order(splits: NDArray[np.int32]) -> NDArray[np.uint32]:
    """Return a row of patterns for each split, sorted, given a column for each."""
    place_values = 1 << (_PATTERN_BITS * np.arange(2, -1, -1, dtype=np.int64))
    order = np.argsort(place_values @ splits[:3])  # three patterns settle the fourth
    return np.ascontiguousarray(splits.T, np.uint32).take(order, axis=0)


def _multisets(choices: int, suits: int) -> int:
    """Count the ways for like suits to pick among `choices`, up to the most that 64 bits hold."""
    return min(math.comb(choices + suits - 1, suits), 2**64 - 1)


def _classes_of(patterns: NDArray[np.uint32], choices: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """Return `Splits.classes`, given the ways that one suit can have each pattern."""
    classes = choices[patterns]
    alike = np.ones(len(patterns), np.uint8)  # the suits so far that have this one's pattern
    multisets = np.frompyfunc(_multisets, 2, 1)
    for suit in range(4):
        if suit < 3:
            ends_group = patterns[:, suit] != patterns[:, suit + 1]
        else:
            ends_group = np.ones(len(patterns), bool)
        several = ends_group & (alike > 1)
        classes[several, suit] = multisets(classes[several, suit], alike[several])
        classes[~ends_group, suit] = 1
        alike = np.where(ends_group, 1, alike + 1)
    return classes


def splits_of(rounds: Sequence[int], ranks: int) -> Splits:
    """List the splits of these rounds, from suits of so many ranks, and count their classes."""
    too_large = _too_many(rounds, "have more classes than 64 bits can number")
    too_varied = _too_many(rounds, "fall into suits in too many ways to list; join some rounds")
    deals = math.perm(4 * ranks, sum(rounds)) // math.prod(map(math.factorial, rounds))
    if deals >= _RENAMINGS * 2**64:
        raise too_large
    bases = [min(size, ranks) + 1 for size in rounds]
    if math.prod(bases) > 1 << _PATTERN_BITS:
        raise too_varied

    splits: NDArray[np.int32] = np.zeros((4, 1), np.int32)
    ranks_left = np.array([ranks], np.int8)  # by pattern
    choices = np.ones(1, np.uint64)  # by pattern
    for size, base in zip(rounds, bases, strict=True):
        longer = _with_round(splits, ranks_left, size, base)
        if longer is None:
            raise too_varied
        splits = longer
        choose = [[math.comb(left, length) for length in range(base)] for left in range(ranks + 1)]
        choices = (choices[:, None] * np.array(choose, np.uint64)[ranks_left]).ravel()
        ranks_left = (ranks_left[:, None] - np.arange(base, dtype=np.int8)).clip(0).ravel()

    patterns = _in_rising_order(splits)
    classes = _classes_of(patterns, choices)
    if classes.prod(axis=1, dtype=np.float64).sum() >= 2.0**64:
        raise too_large
    sizes = classes.prod(axis=1)
    return Splits(patterns, classes, firsts=np.cumsum(sizes) - sizes, size=int(sizes.sum()))
