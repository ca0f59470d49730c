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


def _with_round(rows: NDArray[Any], size: int, ranks: int) -> NDArray[Any] | None:
    """`rows` is (splits, 4, 3): each suit's pattern, ranks left, and ways to choose ranks."""
    base = min(size, ranks) + 1
    three = itertools.product(range(base), repeat=3)
    lengths = np.array([(*t, size - sum(t)) for t in three if 0 <= size - sum(t) < base])
    is_tied, parts, count = rows[:, 1:, 0] == rows[:, :-1, 0], [], 0
    choose = np.array([[math.comb(n, k) for k in range(base)] for n in range(ranks + 1)])
    for taken in lengths:
        check_stopped()
        # Suits that are alike so far take falling lengths, which keeps each split falling.
        fits = (rows[..., 1] >= taken).all(axis=1) & ~(is_tied & (np.diff(taken) > 0)).any(axis=1)
        if (count := count + int(fits.sum())) > _MOST_ROWS:
            return None
        pattern, left, choices = np.moveaxis(rows[fits], -1, 0)
        parts.append(
            np.stack([pattern * base + taken, left - taken, choices * choose[left, taken]], -1)
        )
    return np.concatenate(parts)


def splits_of(rounds: Sequence[int], ranks: int) -> Splits:
    deals = math.perm(4 * ranks, sum(rounds)) // math.prod(map(math.factorial, rounds))
    too_large = _too_many(rounds, "have more classes than 64 bits can number")
    if deals >= 24 * 2**64:
        raise too_large
    too_varied = _too_many(rounds, "fall into suits in too many ways to list; join some rounds")
    if math.prod(min(size, ranks) + 1 for size in rounds) > 1 << _PATTERN_BITS:
        raise too_varied
    rows = np.array([[[0, ranks, 1]] * 4], np.int64)
    for size in rounds:
        if (longer := _with_round(rows, size, ranks)) is None:
            raise too_varied
        rows = longer
    rows = rows[
        np.argsort(rows[:, :3, 0] @ (1 << _PATTERN_BITS * np.arange(2, -1, -1, dtype=np.int64)))
    ]
    patterns, choices = rows[..., 0], rows[..., 2]
    classes, alike = np.ones(patterns.shape, object), np.ones(len(rows), np.int64)
    multisets = np.frompyfunc(lambda n, k: math.comb(n + k - 1, k), 2, 1)
    for suit in range(4):
        ends = patterns[:, suit] != patterns[:, suit + 1] if suit < 3 else alike > 0
        classes[ends, suit] = choices[ends, suit]
        several = ends & (alike > 1)
        classes[several, suit] = multisets(choices[several, suit], alike[several])
        alike = np.where(ends, 1, alike + 1)
    sizes = classes.prod(axis=1)
    if (size := sizes.sum()) >= 2**64:
        raise too_large
    firsts = np.cumsum(sizes.astype(np.uint64)) - sizes.astype(np.uint64)
    return Splits(patterns.astype("u4", "C"), classes.astype("u8"), firsts, size)
