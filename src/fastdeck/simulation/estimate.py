"""The result of a simulation."""

from __future__ import annotations

import math
from fractions import Fraction
from typing import Any

import numpy as np

from fastdeck._support.checks import brief
from fastdeck._support.results import Convertible, Frame, never_varied
from fastdeck.dealing.known_cards import Known
from fastdeck.errors import InputError, InputTypeError
from fastdeck.simulation.exact_sums import ExactSums
from fastdeck.simulation.moments import Floats, Moments, restored_moments
from fastdeck.simulation.runs import Runs, Simulated
from fastdeck.simulation.statistic import Name, column_name

_MOST_SHOWN = 10  # columns, in an estimate's text
_NO_FRACTION = (
    "a fraction needs exact=True, some deal that counts, and one column of whole numbers or "
    "booleans; scale the statistic so that it is whole"
)


class NotFoundError(InputError, KeyError):
    """There is no such column or group."""

    __str__ = ValueError.__str__  # KeyError would put the message in quotes


class NoFigureError(InputError, AttributeError):
    """A result lacks this figure. It is an AttributeError so that hasattr and debuggers work."""


def figure_text(mean: float, stderr: float | None) -> str:
    """Write a mean, with its standard error if it has one."""
    return f"{mean:.10g}" if stderr is None else f"{mean:.6g} ± {stderr:.2g}"


def _result_text(mean: float, stderr: float, deals: int, exact: bool) -> str:
    """Write a mean as `figure_text` does, but say what a sample that never varied does show."""
    if exact:
        return figure_text(mean, None)
    if stderr == 0:
        return f"{mean:.6g} ({never_varied(deals)})"
    return figure_text(mean, stderr)


class _HasMean:
    """A result for which `float` and a format such as ``.2%`` give the mean, if it has just one."""

    def __float__(self) -> float:
        mean = np.asarray(self.mean)  # type: ignore[attr-defined]
        if mean.size != 1:
            raise InputTypeError(
                f'this estimate has {mean.size} means: choose one, as in estimate["win"] or '
                "estimate.mean[0]"
            )
        return float(mean.item())

    def __format__(self, spec: str) -> str:
        return format(float(self), spec) if spec else str(self)


class Comparison(_HasMean, Convertible):
    """A ratio or a difference of two columns of an `Estimate`. To merge runs, add the estimates.

    Attributes
    ----------
    mean, stderr : float
        The figure and its standard error.
    n : int
        The number of deals that counted.
    exact : bool
        Whether the estimate was exact.
    """

    def __init__(
        self,
        title: str,
        mean: float,
        stderr: float,
        n: int,
        exact: bool = False,
        fraction: Fraction | None = None,
    ) -> None:
        self._title = title
        self.mean = mean
        self.stderr = stderr
        self.n = n
        self.exact = exact
        self._fraction = fraction

    @property
    def fraction(self) -> Fraction:
        """The `mean` with no rounding, for an exact estimate of whole numbers or booleans."""
        if self._fraction is None:
            raise NoFigureError(_NO_FRACTION)
        return self._fraction

    def __repr__(self) -> str:
        figure = _result_text(self.mean, self.stderr, self.n, self.exact)
        exactly = " exactly," if self.exact else ""
        return f"<{self._title}: {figure}{exactly} from {self.n:,} deals>"

    def _fields(self) -> dict[str, object]:
        return {
            "name": self._title,
            "mean": self.mean,
            "stderr": self.stderr,
            "n": self.n,
            "exact": self.exact,
        }

    def _frame(self) -> Frame:
        figures = {"mean": self.mean, "stderr": self.stderr, "n": self.n}
        return Frame({"column": [self._title]}, figures)

    def _state(self) -> dict[str, object]:
        return {"fields": (self._title, self.mean, self.stderr, self.n, self.exact, self._fraction)}

    def _restore(self, state: dict[str, Any]) -> None:
        Comparison.__init__(self, *state["fields"])


def _exact_comparison(title: str, pair: ExactSums, figure: Fraction) -> Comparison:
    """Return the comparison of two exact columns. It keeps the fraction if both are whole."""
    fraction = figure if all(pair.whole) else None
    return Comparison(title, float(figure), 0.0, pair.n, exact=True, fraction=fraction)


class Estimate(_HasMean, Simulated):
    """What `simulate` found. ``estimate["win"]`` is the estimate of one named column.

    ``float(estimate)`` and ``f"{estimate:.2%}"`` give its mean, if it has just one.
    ``+`` and `sum` merge estimates of the same statistic, and refuse to count a deal twice.

    Attributes
    ----------
    reached : bool or None
        Whether `target_stderr` was met; None without one.
    """

    def __init__(
        self,
        moments: Moments | ExactSums,
        known: Known,
        runs: Runs | int,
        reached: bool | None = None,
    ) -> None:
        self._moments = moments
        self._known = known
        self._runs = runs
        self.reached = reached

    @property
    def mean(self) -> float | Floats:
        """The statistic's mean: a float, or an array for a statistic with columns."""
        mean = self._moments.mean
        return mean if np.ndim(mean) else float(mean)

    @property
    def fraction(self) -> Fraction:
        """The `mean` with no rounding, for one exact column of whole numbers or booleans."""
        if not isinstance(self._moments, ExactSums) or self._moments.whole != (True,):
            raise NoFigureError(_NO_FRACTION)
        return self._moments.fractions()[0]

    @property
    def stderr(self) -> float | Floats:
        """The standard error of `mean`, in the same shape."""
        stderr = self._moments.stderr
        return stderr if np.ndim(stderr) else float(stderr)

    @property
    def std(self) -> float | Floats:
        """The standard deviation of one deal's value, in the shape of `mean`.

        For an exact result it is exact. For a sample, it is NumPy's with ``ddof=1``.
        """
        if self.n and not np.size(self._moments.squares):
            raise NoFigureError(
                "this exact estimate was stored by a release before 0.4, which kept no standard "
                "deviation; work it out again"
            )
        std = self._moments.std
        return std if np.ndim(std) else float(std)

    @property
    def n(self) -> int:
        """The number of deals that counted."""
        return self._moments.n

    @property
    def names(self) -> tuple[Name, ...]:
        """The columns' names, in the order of `mean`; empty unless the statistic gave a dict."""
        return self._moments.names

    def _columns(self, *names: Name) -> Moments | ExactSums:
        """Return the sums of these named columns, and refuse a name that is not among them."""
        for name in map(column_name, names):
            if self.n and name not in self.names:  # with no deals, no names were seen
                has = f"only {brief(self.names)}" if self.names else "as the statistic gave no dict"
                raise NotFoundError(f"there is no column {brief(name)}, {has}")
        return self._moments.select(names) if self.n else self._moments

    def __getitem__(self, name: Name) -> Estimate:
        """Return the estimate of one named column."""
        return Estimate(self._columns(name).unnamed(), self._known, self._runs, self.reached)

    __iter__ = None  # or Python would try the columns 0, 1, ...

    def __contains__(self, name: object) -> bool:
        return name in self.names

    def _undefined(self, title: str) -> Comparison:
        """Return a comparison whose figures are NaN."""
        return Comparison(title, math.nan, math.nan, self.n, self.exact)

    def ratio(self, numerator: Name, denominator: Name) -> Comparison:
        """Return one column's sum over another's, such as winnings for each unit bet.

        Parameters
        ----------
        numerator, denominator : str or int
            The columns' names.

        Returns
        -------
        Comparison
            Its standard error is by the delta method, which needs the denominator's mean to lie
            many standard errors from 0. Both figures are NaN if it is 0.
        """
        pair = self._columns(numerator, denominator)
        title = f"{numerator} / {denominator}"
        if not self.n:
            return self._undefined(title)
        if isinstance(pair, ExactSums):
            exact_above, exact_below = pair.fractions()
            if not exact_below:
                return self._undefined(title)
            return _exact_comparison(title, pair, exact_above / exact_below)
        above, below = pair.mean.tolist()
        if not below:
            return self._undefined(title)
        ratio = above / below
        return Comparison(title, ratio, pair.stderr_less(ratio) / abs(below), self.n)

    def difference(self, first: Name, second: Name) -> Comparison:
        """Return one column's mean less another's, as for two strategies on the same deals.

        Parameters
        ----------
        first, second : str or int
            The columns' names.

        Returns
        -------
        Comparison
            Its standard error is that of the deal-by-deal differences, so shared luck cancels.
        """
        pair = self._columns(first, second)
        title = f"{first} - {second}"
        if not self.n:
            return self._undefined(title)
        if isinstance(pair, ExactSums):
            first_mean, second_mean = pair.fractions()
            return _exact_comparison(title, pair, first_mean - second_mean)
        mean = (pair.origin[0] - pair.origin[1]) + (pair.offset[0] - pair.offset[1])
        return Comparison(title, float(mean), pair.stderr_less(1), self.n)

    def __add__(self, other: Estimate) -> Estimate:
        if not isinstance(other, Estimate):
            return NotImplemented
        runs = self._runs_with(other)
        assert isinstance(self._moments, Moments) and isinstance(other._moments, Moments)
        return Estimate(self._moments.merge(other._moments), self._known, runs)

    def _figures_text(self) -> str:
        """Write the figures of the first few columns, each after any name that it has."""
        means = np.atleast_1d(self.mean)
        errors = np.atleast_1d(self.stderr)
        texts = []
        for column in range(min(len(means), _MOST_SHOWN)):
            figure = _result_text(means[column], errors[column], self.n, self.exact)
            texts.append(f"{self.names[column]} {figure}" if self.names else figure)
        if len(means) > _MOST_SHOWN:
            texts.append("...")
        return ", ".join(texts)

    def __repr__(self) -> str:
        exactly = " exactly," if self.exact else ""
        tried = f" of {self.tried:,}" if self.tried != self.n else ""
        missed = "; target not reached" if self.reached is False else ""
        return f"<Estimate {self._figures_text()}{exactly} from {self.n:,}{tried} deals{missed}>"

    def _fields(self) -> dict[str, object]:
        names = ("names", "mean", "stderr", "std", "n", "reached")
        fields = {name: getattr(self, name) for name in names if hasattr(self, name)}
        if hasattr(self, "fraction"):
            fields["fraction"] = str(self.fraction)
        return fields | super()._fields()

    def _frame(self) -> Frame:
        columns = self.names or range(np.size(self.mean))
        return Frame({"column": columns}, {"mean": self.mean, "stderr": self.stderr, "n": self.n})

    def _state(self) -> dict[str, object]:
        return {"moments": tuple(self._moments), **super()._state(), "reached": self.reached}

    def _restore(self, state: dict[str, Any]) -> None:
        super()._restore(state)
        moments = state["moments"]
        self._moments = ExactSums(*moments) if self.exact else restored_moments(moments)
        self.reached = state["reached"]
