"""How surprising a count is for a fair shuffle."""

import bisect
import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from fastdeck._support.extras import need

_CANDIDATES, _FISHER_CANDIDATES = 32, 4


class Tail(NamedTuple):
    """`surprise` is about -log(p), and still tells results apart once p has rounded to 0."""

    p: float
    surprise: float


class Cell(NamedTuple):
    """The least likely count of a table."""

    tail: Tail
    at: tuple[int, ...]
    ratio: float  # to what is expected


def special() -> Any:
    return need("scipy.special", "the audit")


def least_of(p: float, tries: int) -> float:
    """The chance that the least of so many p-values is this small (Šidák's correction)."""
    return 1.0 if p >= 1 else -math.expm1(tries * math.log1p(-p))


def either(*tails: Tail) -> Tail:
    return Tail(least_of(min(t.p for t in tails), len(tails)), max(t.surprise for t in tails))


def chi_square(statistic: float, freedom: int) -> Tail:
    ratio = max(statistic / freedom, 1.0)
    p = float(special().chdtrc(freedom, max(statistic, 0.0)))
    return Tail(p, freedom * (ratio - 1 - math.log(ratio)) / 2)


def at_least(count: Any, trials: Any, chance: Any) -> Any:
    """The upper tail of the binomial distribution."""
    tail = special().betainc(np.maximum(count, 1), trials - count + 1, chance)
    return np.where(count > 0, tail, 1.0)


def worst_cell(counts: ArrayLike, trials: ArrayLike, chances: ArrayLike) -> Cell:
    """The exact two-sided binomial test of each count whose outcome is not certain."""
    every = np.broadcast_arrays(*map(np.atleast_1d, (counts, trials, chances)))
    open_ = np.flatnonzero((every[1] > 0) & (every[2] > 0) & (every[2] < 1))
    seen, n, chance = (array.ravel()[open_].astype(float) for array in every)
    entropy = special().rel_entr
    surprise = entropy(seen, n * chance) + entropy(n - seen, n * (1 - chance))
    # Chernoff's bound is cheap and ranks the cells nearly as their exact tails do.
    top = np.argpartition(-surprise, min(_CANDIDATES, len(seen) - 1))[:_CANDIDATES]
    top = top[np.argsort(-surprise[top], kind="stable")]
    seen, n, chance = seen[top], n[top], chance[top]
    p = 2 * np.minimum(at_least(seen, n, chance), at_least(n - seen, n, 1 - chance))
    worst = int(p.argmin())
    tail = Tail(least_of(float(p[worst]), len(open_)), float(surprise[top[worst]]))
    at = tuple(map(int, np.unravel_index(open_[top[worst]], every[0].shape)))
    return Cell(tail, at, float(seen[worst] / (n[worst] * chance[worst])))


def upper_tail(excess: float, variance: float, third: float) -> float:
    """The chance that a whole-numbered sum lies `excess` or more above its mean.

    It comes from the gamma distribution with the same variance and third cumulant.
    """
    z, skew = (excess - 0.5) / math.sqrt(variance), third / variance**1.5
    if abs(skew) < 5e-3:  # SciPy's gamma tails lose digits at larger shapes
        return float(special().ndtr(-z))
    shape = 4 / skew**2
    point = max(shape + 2 * z / skew, 0.0)
    return float((special().gammaincc if skew > 0 else special().gammainc)(shape, point))


def total_of(total: float, n: int, mean: float, variance: float, third: float) -> Tail:
    """The two-sided test of a sum over `n` decks, from the cumulants of one."""
    excess = total - n * mean
    p = 2 * upper_tail(abs(excess), n * variance, n * third * math.copysign(1, excess))
    return Tail(min(p, 1.0), excess**2 / (2 * n * variance))


def bias_in_reach(n: int, chance: float, level: float) -> float:
    """The share by which a count must be too likely to fail at `level` nine times in ten."""
    low = bisect.bisect_left(
        range(n), True, int(n * chance), key=lambda count: 2 * at_least(count, n, chance) < level
    )
    return float(special().betaincinv(low, n - low + 1, 0.9)) / chance - 1


def _fisher(seen: int, n: int, both: int, total: int) -> float:
    """The smaller tail of `seen` of `both` events falling among `n` of `total` rows by chance."""
    gammaln, step = special().gammaln, 1 if seen * total > both * n else -1
    counts = seen + step * np.arange(20 + int(4 * math.sqrt(min(n, both))))  # 8 deviations or more
    counts = counts[(max(0, both + n - total) <= counts) & (counts <= min(n, both))]

    def log_ways(size: Any, chosen: Any) -> Any:
        return gammaln(size + 1) - gammaln(chosen + 1) - gammaln(size - chosen + 1)

    ways = log_ways(n, counts) + log_ways(total - n, both - counts)
    return float(np.exp(ways - log_ways(total, both)).sum())


def worst_event(
    seen: ArrayLike, n: ArrayLike, other: ArrayLike, other_n: ArrayLike, tries: ArrayLike = 1
) -> tuple[Tail, tuple[int, ...]]:
    """Fisher's exact test of each count against another, whose own error it allows for. Each may be
    the worst of some `tries`. Returns the least likely one, and where it is."""
    every = np.broadcast_arrays(seen, n, other, other_n, tries)
    seen, n, other, other_n, tries = (array.ravel() for array in every)
    share, entropy = (seen + other) / np.maximum(n + other_n, 1), special().rel_entr
    surprise: Any = sum(
        entropy(count, rows * share) + entropy(rows - count, rows * (1 - share))
        for count, rows in ((seen, n), (other, other_n))
    ) - np.log(tries)
    top = np.argpartition(-surprise, min(_FISHER_CANDIDATES, len(seen) - 1))[:_FISHER_CANDIDATES]
    tables = np.array([seen, n, seen + other, n + other_n])[:, top].T.tolist()
    tails = 2 * tries[top] * [_fisher(*table) for table in tables]
    worst, open_ = top[tails.argmin()], max(int(np.count_nonzero(share % 1)), 1)
    at = tuple(map(int, np.unravel_index(worst, every[0].shape)))
    return Tail(least_of(float(tails.min()), open_), float(surprise[worst])), at
