"""The result of `equities`."""

from __future__ import annotations

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fastdeck._core.key import Key
from fastdeck._support.results import Frame, ResultWithRows, never_varied
from fastdeck._support.seeds import seed_text
from fastdeck.odds.figures import FIGURES, EquityFigures, Floats, stored_key
from fastdeck.scoring.pots import NoStakesError


class Equities(EquityFigures, ResultWithRows):
    """The result of `equities`, which is indexed as `Deals` is.

    Each figure has shape (..., players).

    Attributes
    ----------
    exact : ndarray of bool, shape (...)
        Whether every deal of the position was enumerated.
    trials : ndarray of int64, shape (...)
        The deals that were sampled, or enumerated.
    """

    exact: NDArray[np.bool_]
    trials: NDArray[np.int64]

    def __init__(
        self, means: Floats, exact: NDArray[np.bool_], trials: NDArray[np.int64], key: Key | None
    ) -> None:
        self._means = means  # its first axis runs through FIGURES
        self.exact = exact
        self.trials = trials
        self._key = key
        self._shape = means.shape[1:]

    def _figure(self, name: str) -> Floats:
        place = FIGURES.index(name)
        if place >= len(self._means):
            raise NoStakesError
        return np.asarray(self._means[place])

    def _frame(self) -> Frame:
        method = {"trials": self.trials[..., None], "exact": self.exact[..., None]}
        return Frame(self._axes(), {**self._figures(), **method})

    def _take(self, index: tuple[slice | NDArray[np.intp], ...]) -> Self:
        means = np.stack([figure[index] for figure in self._means])
        exact = np.asarray(self.exact[index])
        trials = np.asarray(self.trials[index])
        return type(self)(means, exact, trials, None if exact.all() else self._key)

    def _heading(self) -> str:
        """Say how many positions there are, and how they were worked out."""
        count = self.exact.size
        enumerated = int(self.exact.sum())
        positions = "1 position" if count == 1 else f"{count:,} positions"
        method = "exact" if enumerated == count else f"{enumerated:,} exact"
        if self.seed is not None:
            method += f", {count - enumerated:,} sampled, seed {seed_text(self.seed)}"
        return f"{positions}: {method}"

    def __repr__(self) -> str:
        lines = [self._heading()]
        for name in ("equity", "winnings"):
            if hasattr(self, name):
                label = f"{name} "
                text = np.array2string(getattr(self, name), precision=4, threshold=40, prefix=label)
                lines.append(label + text)
        steady = ~self.exact & (self.stderr == 0).all(axis=-1)
        if steady.any():
            fewest_trials = int(self.trials[steady].min())
            lines.append(f"{steady.sum():,} sampled {never_varied(fewest_trials)}")
        return "\n".join(lines)

    def _state(self) -> dict[str, object]:
        seed = self._stored_seed()
        return {"means": self._means, "exact": self.exact, "trials": self.trials, "seed": seed}

    def _restore(self, state: dict[str, Any]) -> None:
        Equities.__init__(self, state["means"], state["exact"], state["trials"], stored_key(state))
