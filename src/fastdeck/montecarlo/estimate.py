"""The result of a simulation."""

from __future__ import annotations

from operator import attrgetter
from typing import Any

import numpy as np
from numpy.random import SeedSequence

from fastdeck._core.key import Key
from fastdeck._support.pickling import Pickled
from fastdeck._support.seeds import restore_seed, seed_state, seed_text
from fastdeck.dealing.known import Known
from fastdeck.errors import InputError
from fastdeck.montecarlo.moments import Floats, Moments

Run = tuple[SeedSequence, range]


def _joined(runs: list[Run]) -> list[Run]:
    """The runs with neighbours joined. Two that share a deal are refused."""
    by_key: dict[tuple[int, ...], list[Run]] = {}
    for run in runs:
        by_key.setdefault(Key(run[0]).words, []).append(run)
    joined = []
    for same_seed in by_key.values():
        seed, spans = (
            same_seed[0][0],
            sorted((span for _, span in same_seed), key=attrgetter("start")),
        )
        current = spans[0]
        for span in spans[1:]:
            if span.start < current.stop:
                raise InputError(
                    f"both estimates hold deals {span.start:,} to "
                    f"{min(span.stop, current.stop) - 1:,} of seed {seed_text(seed)}; "
                    "give each run its own start= or a spawned dealer"
                )
            if span.start > current.stop:
                joined.append((seed, current))
            current = range(current.start if span.start == current.stop else span.start, span.stop)
        joined.append((seed, current))
    return joined


class Estimate(Pickled):
    """What `simulate` found. ``+`` and `sum` merge estimates of the same statistic, and refuse to
    count a deal twice.

    Attributes
    ----------
    reached : bool or None
        Whether `target_stderr` was met; None without one.
    """

    def __init__(
        self, moments: Moments, known: Known, runs: list[Run], reached: bool | None = None
    ) -> None:
        self._moments, self._known, self._runs, self.reached = moments, known, runs, reached

    @property
    def mean(self) -> float | Floats:
        """The statistic's mean: a float, or an array for a statistic with columns."""
        mean = self._moments.mean
        return mean if np.ndim(mean) else float(mean)

    @property
    def stderr(self) -> float | Floats:
        """The standard error of `mean`, in the same shape."""
        stderr = self._moments.stderr
        return stderr if np.ndim(stderr) else float(stderr)

    @property
    def n(self) -> int:
        """The number of deals that counted."""
        return self._moments.n

    @property
    def tried(self) -> int:
        """The number dealt, with those that `where` refused."""
        return sum(span.stop - span.start for _, span in self._runs)

    @property
    def runs(self) -> list[Run]:
        """Each seed, with a range of its deal numbers."""
        return list(self._runs)

    @property
    def seed(self) -> SeedSequence | None:
        """None once estimates of several seeds have been merged."""
        seeds = {Key(seed).words: seed for seed, _ in self._runs}
        return self._runs[0][0] if len(seeds) == 1 else None

    def __add__(self, other: Estimate) -> Estimate:
        if not isinstance(other, Estimate):
            return NotImplemented
        if self._known != other._known:
            raise InputError("these estimates are of different games, seats or known cards")
        runs = _joined(self._runs + other._runs)
        return Estimate(self._moments.merge(other._moments), self._known, runs)

    def __radd__(self, zero: int) -> Estimate:
        return self if isinstance(zero, int) and zero == 0 else NotImplemented

    def __repr__(self) -> str:
        mean, stderr = np.atleast_1d(self.mean, self.stderr)
        figures = ", ".join(f"{m:.6g} ± {e:.2g}" for m, e in zip(mean[:10], stderr, strict=False))
        figures += ", ..." * (len(mean) > 10)
        tried = f" of {self.tried:,}" * (self.tried != self.n)
        missed = "; target not reached" * (self.reached is False)
        return f"<Estimate {figures} from {self.n:,}{tried} deals{missed}>"

    def _state(self) -> dict[str, Any]:
        return {
            "moments": tuple(self._moments),
            "known": tuple(self._known),
            "runs": [(seed_state(seed), span) for seed, span in self._runs],
            "reached": self.reached,
        }

    def _restore(self, state: dict[str, Any]) -> None:
        self._moments, self._known = Moments(*state["moments"]), Known(*state["known"])
        self._runs = [(restore_seed(seed), span) for seed, span in state["runs"]]
        self.reached = state["reached"]
