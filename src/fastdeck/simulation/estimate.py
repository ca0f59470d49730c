"""The result of a simulation."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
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

_NO_FRACTION = (
    "a fraction needs exact=True, some deal that counts, and one column of whole numbers or "
    "booleans; scale the statistic so that it is whole"
)


class NotFoundError(InputError, KeyError):
    """There is no such column or group."""

    __str__ = ValueError.__str__  # KeyError would put the message in quotes


def figure_text(mean: float, stderr: float | None) -> str:
    """Write a mean, with its standard error if it has one."""
    return f"{mean:.10g}" if stderr is None else f"{mean:.6g} ± {stderr:.2g}"


def _shown(mean: float, stderr: float, n: int, exact: bool) -> str:
    if stderr == 0 and not exact:
        return f"{mean:.6g} ({never_varied(n)})"
    return figure_text(mean, None if exact else stderr)


class NoFigureError(InputError, AttributeError):
    """It is an AttributeError so that hasattr and debuggers work."""


class _HasMean:
    """`float` and a format such as ``.2%`` give the mean, if there is just one."""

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
        self._title, self.mean, self.stderr, self.n = title, mean, stderr, n
        self.exact, self._fraction = exact, fraction

    @property
    def fraction(self) -> Fraction:
        """`mean` with no rounding, for an exact estimate of whole numbers or booleans."""
        if self._fraction is None:
            raise NoFigureError(_NO_FRACTION)
        return self._fraction

    def __repr__(self) -> str:
        figure = _shown(self.mean, self.stderr, self.n, self.exact)
        return f"<{self._title}: {figure}{' exactly,' if self.exact else ''} from {self.n:,} deals>"

    def _fields(self) -> dict[str, Any]:
        return {"name": self._title} | {
            k: getattr(self, k) for k in ("mean", "stderr", "n", "exact")
        }

    def _frame(self) -> Frame:
        return Frame(
            {"column": [self._title]}, {"mean": self.mean, "stderr": self.stderr, "n": self.n}
        )

    def _state(self) -> dict[str, Any]:
        return {"fields": (self._title, self.mean, self.stderr, self.n, self.exact, self._fraction)}

    def _restore(self, state: dict[str, Any]) -> None:
        Comparison.__init__(self, *state["fields"])


def _exact_comparison(
    title: str, pair: ExactSums, how: Callable[[Fraction, Fraction], Fraction]
) -> Comparison:
    if not pair.n or (how is operator.truediv and not pair.sums[1]):
        return Comparison(title, math.nan, math.nan, pair.n, True)
    figure = how(*pair.fractions())
    return Comparison(title, float(figure), 0.0, pair.n, True, figure if all(pair.whole) else None)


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
        self._moments, self._known, self._runs, self.reached = moments, known, runs, reached

    @property
    def mean(self) -> float | Floats:
        """The statistic's mean: a float, or an array for a statistic with columns."""
        mean = self._moments.mean
        return mean if np.ndim(mean) else float(mean)

    @property
    def fraction(self) -> Fraction:
        """`mean` with no rounding, for one exact column of whole numbers or booleans."""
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
        for name in map(column_name, names):
            if self.n and name not in self.names:  # with no deals, no names were seen
                has = f"only {brief(self.names)}" if self.names else "as the statistic gave no dict"
                raise NotFoundError(f"there is no column {brief(name)}, {has}")
        return self._moments.select(names) if self.n else self._moments

    def __getitem__(self, name: Name) -> Estimate:
        """The estimate of one named column."""
        return Estimate(self._columns(name).unnamed(), self._known, self._runs, self.reached)

    __iter__ = None  # or Python would try the columns 0, 1, ...

    def __contains__(self, name: object) -> bool:
        return name in self.names

    def ratio(self, numerator: Name, denominator: Name) -> Comparison:
        """One column's sum over another's, such as winnings for each unit bet.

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
        pair, title = self._columns(numerator, denominator), f"{numerator} / {denominator}"
        if isinstance(pair, ExactSums):
            return _exact_comparison(title, pair, operator.truediv)
        above, below = pair.mean.tolist() if self.n else (0, 0)
        if not below:
            return Comparison(title, math.nan, math.nan, self.n)
        return Comparison(
            title, above / below, pair.stderr_less(above / below) / abs(below), self.n
        )

    def difference(self, first: Name, second: Name) -> Comparison:
        """One column's mean less another's, such as two strategies' winnings on the same deals.

        Parameters
        ----------
        first, second : str or int
            The columns' names.

        Returns
        -------
        Comparison
            Its standard error is that of the deal-by-deal differences, so shared luck cancels.
        """
        pair, title = self._columns(first, second), f"{first} - {second}"
        if isinstance(pair, ExactSums):
            return _exact_comparison(title, pair, operator.sub)
        if not self.n:
            return Comparison(title, math.nan, math.nan, 0)
        mean = (pair.origin[0] - pair.origin[1]) + (pair.offset[0] - pair.offset[1])
        return Comparison(title, float(mean), pair.stderr_less(1), self.n)

    def __add__(self, other: Estimate) -> Estimate:
        if not isinstance(other, Estimate):
            return NotImplemented
        runs = self._runs_with(other)
        assert isinstance(self._moments, Moments) and isinstance(other._moments, Moments)
        return Estimate(self._moments.merge(other._moments), self._known, runs)

    def __repr__(self) -> str:
        mean, stderr = np.atleast_1d(self.mean, self.stderr)
        names = [f"{name} " for name in self.names] or [""] * 10
        shown = zip(names, mean[:10], stderr, strict=False)
        figures = ", ".join(name + _shown(m, e, self.n, self.exact) for name, m, e in shown)
        figures += ", ..." if len(mean) > 10 else ""
        figures += " exactly," if self.exact else ""
        tried = f" of {self.tried:,}" if self.tried != self.n else ""
        missed = "; target not reached" if self.reached is False else ""
        return f"<Estimate {figures} from {self.n:,}{tried} deals{missed}>"

    def _fields(self) -> dict[str, Any]:
        names = ("names", "mean", "stderr", "std", "n", "reached")
        fields = {name: getattr(self, name) for name in names if hasattr(self, name)}
        fraction = {"fraction": str(self.fraction)} if hasattr(self, "fraction") else {}
        return fields | fraction | super()._fields()

    def _frame(self) -> Frame:
        columns = self.names or range(np.size(self.mean))
        return Frame({"column": columns}, {"mean": self.mean, "stderr": self.stderr, "n": self.n})

    def _state(self) -> dict[str, Any]:
        return {"moments": tuple(self._moments), **super()._state(), "reached": self.reached}

    def _restore(self, state: dict[str, Any]) -> None:
        super()._restore(state)
        moments = state["moments"]
        self._moments = ExactSums(*moments) if self.exact else restored_moments(moments)
        self.reached = state["reached"]
