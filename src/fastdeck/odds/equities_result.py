"""The result of `equities`."""

from __future__ import annotations

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fastdeck._core.key import Key
from fastdeck._support.results import Frame, ResultWithRows, never_varied
from fastdeck._support.seeds import restore_seed, seed_state, seed_text
from fastdeck.odds.figures import FIGURES, EquityFigures, Floats
from fastdeck.scoring.pots import NoStakesError


class Equities(EquityFigures, ResultWithRows):
    """What `equities` found. Each figure has shape (..., players). Index it as you would `Deals`.

    Attributes
    ----------
    exact : ndarray of bool, shape (...)
        Whether every deal of the position was enumerated.
    trials : ndarray of int64, shape (...)
        The deals that were sampled, or enumerated.
    """

    def __init__(
        self, means: Floats, exact: NDArray[np.bool_], trials: NDArray[np.int64], key: Key | None
    ) -> None:
        self._means, self.exact, self.trials, self._key = means, exact, trials, key
        self._shape = means.shape[1:]

    def _figure(self, name: str) -> Floats:
        if FIGURES.index(name) >= len(self._means):
            raise NoStakesError
        return np.asarray(self._means[FIGURES.index(name)])

    def _frame(self) -> Frame:
        how = {"trials": self.trials[..., None], "exact": self.exact[..., None]}
        return Frame(self._axes(), {**self._figures(), **how})

    def _take(self, index: tuple[Any, ...]) -> Self:
        means = np.stack([figure[index] for figure in self._means])
        exact, trials = np.asarray(self.exact[index]), np.asarray(self.trials[index])
        return type(self)(means, exact, trials, None if exact.all() else self._key)

    def __repr__(self) -> str:
        count, exact = self.exact.size, int(self.exact.sum())
        how = "exact" if exact == count else f"{exact:,} exact"
        if self.seed is not None:
            how += f", {count - exact:,} sampled, seed {seed_text(self.seed)}"
        shown = {
            name: getattr(self, name) for name in ("equity", "winnings") if hasattr(self, name)
        }
        lines = [
            f"{name} " + np.array2string(array, precision=4, threshold=40, prefix=f"{name} ")
            for name, array in shown.items()
        ]
        steady = ~self.exact & (self.stderr == 0).all(axis=-1)
        if steady.any():
            lines.append(f"{steady.sum():,} sampled {never_varied(int(self.trials[steady].min()))}")
        positions = "1 position" if count == 1 else f"{count:,} positions"
        return "\n".join([f"{positions}: {how}", *lines])

    def _state(self) -> dict[str, Any]:
        seed = self.seed and seed_state(self.seed)
        return {"means": self._means, "exact": self.exact, "trials": self.trials, "seed": seed}

    def _restore(self, state: dict[str, Any]) -> None:
        key = state["seed"] and Key(restore_seed(state["seed"]))
        Equities.__init__(self, state["means"], state["exact"], state["trials"], key)
