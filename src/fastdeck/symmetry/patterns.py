"""The ways that rounds of cards can fall into suits, and how many classes of deal each way has."""

import itertools
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastdeck._support.tasks import check_stopped
from fastdeck.errors import InputError

_MOST_ROWS = 8_000_000  # while a round is added
_PATTERN_BITS = 21


class Splits(NamedTuple):
    """A suit's *pattern* is how many cards it has in each round, as one number with the first round
    highest. A *split* is the four suits' patterns, falling. Splits are in rising order."""

    patterns: NDArray[np.uint32]  # (splits, 4)
    classes: NDArray[np.uint64]  # (splits, 4): of the equal patterns that end here; else 1
    firsts: NDArray[np.uint64]  # (splits,): the number of its first class
    size: int


def _too_many(rounds: Sequence[int], what: str) -> InputError:
    return InputError(f"rounds of {', '.join(map(str, rounds))} cards {what}")


def _with_round(
    rows: NDArray[Any], left: NDArray[Any], size: int, base: int
) -> NDArray[Any] | None:
    """`rows` is (4, splits), of patterns. `left` has the ranks that each pattern has not had."""
    three = itertools.product(range(base), repeat=3)
    lengths = np.array([(*t, size - sum(t)) for t in three if 0 <= size - sum(t) < base], np.int32)
    is_tied, room, parts, count = rows[1:] == rows[:-1], left[rows], [], 0
    for taken in lengths:
        check_stopped()
        # Suits that are alike so far take falling lengths, which keeps each split falling.
        fits = (room >= taken[:, None]).all(axis=0) & ~is_tied[np.diff(taken) > 0].any(axis=0)
        if (count := count + int(np.count_nonzero(fits))) > _MOST_ROWS:
            return None
        parts.append(rows.compress(fits, axis=1) * base + taken[:, None])
    return np.concatenate(parts, axis=1)


def splits_of(rounds: Sequence[int], ranks: int) -> Splits:
    deals = math.perm(4 * ranks, sum(rounds)) // math.prod(map(math.factorial, rounds))
    too_large = _too_many(rounds, "have more classes than 64 bits can number")
    if deals >= 24 * 2**64:
        raise too_large
    too_varied = _too_many(rounds, "fall into suits in too many ways to list; join some rounds")
    if math.prod(min(size, ranks) + 1 for size in rounds) > 1 << _PATTERN_BITS:
        raise too_varied
    rows = np.zeros((4, 1), np.int32)
    left, choices = np.array([ranks], np.int8), np.ones(1, np.uint64)  # by pattern
    for size in rounds:
        base = min(size, ranks) + 1
        if (longer := _with_round(rows, left, size, base)) is None:
            raise too_varied
        choose = np.array([[math.comb(n, k) for k in range(base)] for n in range(ranks + 1)], "u8")
        rows, choices = longer, (choices[:, None] * choose[left]).ravel()
        left = (left[:, None] - np.arange(base, dtype=np.int8)).clip(0).ravel()
    order = np.argsort((1 << _PATTERN_BITS * np.arange(2, -1, -1, dtype=np.int64)) @ rows[:3])
    patterns = np.ascontiguousarray(rows.T, np.uint32).take(order, axis=0)
    classes, alike = choices[patterns], np.ones(len(patterns), np.uint8)
    multisets = np.frompyfunc(lambda n, k: min(math.comb(n + k - 1, k), 2**64 - 1), 2, 1)
    for suit in range(4):
        ends = patterns[:, suit] != patterns[:, suit + 1] if suit < 3 else alike > 0
        several = ends & (alike > 1)
        classes[several, suit] = multisets(classes[several, suit], alike[several])
        classes[~ends, suit], alike = 1, alike * ~ends + 1
    if classes.prod(axis=1, dtype=np.float64).sum() >= 2.0**64:
        raise too_large
    sizes = classes.prod(axis=1)
    return Splits(patterns, classes, np.cumsum(sizes) - sizes, int(sizes.sum()))
