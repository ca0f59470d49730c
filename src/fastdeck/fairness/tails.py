"""How surprising a count is for a fair shuffle."""

import bisect
import math
from types import ModuleType
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastdeck._support.extras import need

_Floats: TypeAlias = NDArray[np.float64]

# How many of the most surprising counts have their exact tails worked out.
_CANDIDATES = 32
_FISHER_CANDIDATES = 4
_LEAST_SKEW = 5e-3  # below it the gamma's shape is so large that SciPy's tails lose digits
_POWER = 0.9


class Tail(NamedTuple):
    """A test's p-value, and a measure that still tells results apart once p has rounded to 0."""

    p: float
    surprise: float  # about -log(p)


class Cell(NamedTuple):
    """The least likely count of a table."""

    tail: Tail
    at: tuple[int, ...]
    ratio: float  # to what is expected


class WorstEvent(NamedTuple):
    """The count of a table that agrees least with its counterpart in another."""

    tail: Tail
    at: tuple[int, ...]


class Cumulants(NamedTuple):
    """The first three cumulants of a quantity, for one fair deck."""

    mean: float
    variance: float
    third: float


def special() -> ModuleType:
    """Import and return `scipy.special`."""
    return need("scipy.special", "the audit")


def least_of(p: float, tries: int) -> float:
    """Return the chance that the least of so many p-values is this small (Šidák's correction)."""
    return 1.0 if p >= 1 else -math.expm1(tries * math.log1p(-p))


def either(*tails: Tail) -> Tail:
    """Combine several tests into one that fails if any of them does."""
    p = least_of(min(tail.p for tail in tails), len(tails))
    return Tail(p, max(tail.surprise for tail in tails))


def chi_square(statistic: float, freedom: int) -> Tail:
    """Return the upper tail of the chi-square distribution with so many degrees of freedom."""
    ratio = max(statistic / freedom, 1.0)
    p = float(special().chdtrc(freedom, max(statistic, 0.0)))
    return Tail(p, freedom * (ratio - 1 - math.log(ratio)) / 2)


def _at_least(count: int | _Floats, trials: int | _Floats, chance: float | _Floats) -> _Floats:
    """Return the upper tail of the binomial distribution."""
    tail = special().betainc(np.maximum(count, 1), trials - count + 1, chance)
    return np.where(count > 0, tail, 1.0)


def _chernoff_surprise(
    count: NDArray[np.number], trials: NDArray[np.number], chance: _Floats
) -> _Floats:
    """Return -log of Chernoff's bound, which is cheap and ranks counts nearly as exact tails do."""
    entropy = special().rel_entr
    of_hits: _Floats = entropy(count, trials * chance)
    of_misses: _Floats = entropy(trials - count, trials * (1 - chance))
    return of_hits + of_misses


def _most_surprising(surprise: _Floats, most: int) -> NDArray[np.intp]:
    """Return the places of up to `most` of the greatest surprises, in no order."""
    return np.argpartition(-surprise, min(most, len(surprise) - 1))[:most]


def _place(flat_place: int, shape: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(map(int, np.unravel_index(flat_place, shape)))


def worst_cell(counts: ArrayLike, trials: ArrayLike, chances: ArrayLike) -> Cell:
    """Run the exact two-sided binomial test on each count whose outcome is not certain."""
    counts, trials, chances = np.broadcast_arrays(*map(np.atleast_1d, (counts, trials, chances)))
    uncertain = np.flatnonzero((trials > 0) & (chances > 0) & (chances < 1))
    seen = counts.ravel()[uncertain].astype(float)
    n = trials.ravel()[uncertain].astype(float)
    chance = chances.ravel()[uncertain].astype(float)

    surprise = _chernoff_surprise(seen, n, chance)
    candidates = _most_surprising(surprise, _CANDIDATES)
    candidates = candidates[np.argsort(-surprise[candidates], kind="stable")]
    above = _at_least(seen[candidates], n[candidates], chance[candidates])
    below = _at_least(n[candidates] - seen[candidates], n[candidates], 1 - chance[candidates])
    p = 2 * np.minimum(above, below)

    worst = candidates[p.argmin()]
    tail = Tail(least_of(float(p.min()), len(uncertain)), float(surprise[worst]))
    ratio = float(seen[worst] / (n[worst] * chance[worst]))
    return Cell(tail, _place(uncertain[worst], counts.shape), ratio)


def upper_tail(excess: float, variance: float, third: float) -> float:
    """Return the chance that a whole-numbered sum lies `excess` or more above its mean.

    It comes from the gamma distribution with the same variance and third cumulant.
    """
    z = (excess - 0.5) / math.sqrt(variance)
    skew = third / variance**1.5
    if abs(skew) < _LEAST_SKEW:
        return float(special().ndtr(-z))
    shape = 4 / skew**2
    point = max(shape + 2 * z / skew, 0.0)
    if skew > 0:
        return float(special().gammaincc(shape, point))
    return float(special().gammainc(shape, point))


def total_of(total: float, n: int, mean: float, variance: float, third: float) -> Tail:
    """Run the two-sided test of a sum over `n` decks, from the cumulants of one."""
    excess = total - n * mean
    p = 2 * upper_tail(abs(excess), n * variance, n * third * math.copysign(1, excess))
    return Tail(min(p, 1.0), excess**2 / (2 * n * variance))


def bias_in_reach(n: int, chance: float, level: float) -> float:
    """Return the share by which a count must be too likely to fail at `level` nine times in ten."""

    def fails(count: int) -> bool:
        return bool(2 * _at_least(count, n, chance) < level)

    fewest_failing = bisect.bisect_left(range(n), True, int(n * chance), key=fails)
    biased_chance = float(special().betaincinv(fewest_failing, n - fewest_failing + 1, _POWER))
    return biased_chance / chance - 1


def _log_ways(size: int, chosen: int | NDArray[np.int64]) -> _Floats:
    """Return the log of the binomial coefficient."""
    gammaln = special().gammaln
    ways: _Floats = gammaln(size + 1) - gammaln(chosen + 1) - gammaln(size - chosen + 1)
    return ways


def _fisher(seen: int, n: int, events: int, total: int) -> float:
    """Return the smaller tail of `seen` of the `events` falling among `n` of `total` rows."""
    outward = 1 if seen * total > events * n else -1
    terms = 20 + int(4 * math.sqrt(min(n, events)))  # 8 deviations or more
    counts = seen + outward * np.arange(terms)
    is_possible = (max(0, events + n - total) <= counts) & (counts <= min(n, events))
    counts = counts[is_possible]
    ways = _log_ways(n, counts) + _log_ways(total - n, events - counts)
    return float(np.exp(ways - _log_ways(total, events)).sum())


def worst_event(
    seen: ArrayLike, n: ArrayLike, other: ArrayLike, other_n: ArrayLike, tries: ArrayLike = 1
) -> WorstEvent:
    """Run Fisher's exact test of each count against another, whose own error it allows for.

    Each count may be the worst of some `tries`.
    """
    tables = np.broadcast_arrays(seen, n, other, other_n, tries)
    shape = tables[0].shape
    seen, n, other, other_n, tries = (table.ravel() for table in tables)
    events = seen + other
    total = n + other_n
    share = events / np.maximum(total, 1)
    uncertain = max(int(np.count_nonzero(share % 1)), 1)

    surprise = _chernoff_surprise(seen, n, share) + _chernoff_surprise(other, other_n, share)
    surprise -= np.log(tries)
    candidates = _most_surprising(surprise, _FISHER_CANDIDATES)
    one_sided = [
        _fisher(seen.item(at), n.item(at), events.item(at), total.item(at)) for at in candidates
    ]
    p = 2 * tries[candidates] * one_sided

    worst = candidates[p.argmin()]
    tail = Tail(least_of(float(p.min()), uncertain), float(surprise[worst]))
    return WorstEvent(tail, _place(worst, shape))
