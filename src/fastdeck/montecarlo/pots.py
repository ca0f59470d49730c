"""The result of an equity calculation."""

from typing import Any

import numpy as np
from numpy.random import SeedSequence
from numpy.typing import NDArray

from fastdeck._support.pickling import Pickled
from fastdeck._support.seeds import restore_seed, seed_state, seed_text


class Equity(Pickled):
    """`equity` (the share of the pot), `win`, `tie` and `stderr`: one float for each seat.

    `trials` counts the deals sampled, or enumerated if `exact`. `seed` replays a sampled run,
    and `reached` says whether it met its `target_stderr`; each is None where it does not apply.
    """

    def __init__(
        self,
        seats: tuple[str, ...],
        pots: NDArray[np.float64],
        trials: int,
        seed: SeedSequence | None = None,
        reached: bool | None = None,
    ) -> None:
        """pots[seat, k] is the weight of the pots shared k ways; k = 0 is not read."""
        self.seats, self.trials, self.seed, self.reached = seats, trials, seed, reached
        self.exact, self._pots = seed is None, pots
        ways = np.arange(1, pots.shape[1])
        total = (pots[:, 1:].sum(axis=0) / ways).sum() if self.exact else trials
        chances = pots[:, 1:] / total
        self.win: NDArray[np.float64] = chances[:, 0]
        self.tie: NDArray[np.float64] = chances[:, 1:].sum(axis=1)
        self.equity: NDArray[np.float64] = (chances / ways).sum(axis=1)
        self.stderr: NDArray[np.float64] = np.full(len(seats), 0.0 if self.exact else np.nan)
        if not self.exact and trials > 1:
            losses = (trials - pots[:, 1:].sum(axis=1)) / trials
            squares = (chances * (1 / ways - self.equity[:, None]) ** 2).sum(axis=1)
            self.stderr = np.sqrt((squares + losses * self.equity**2) / (trials - 1))

    def to_dict(self) -> dict[str, Any]:
        """Plain values, ready for JSON."""
        return {
            "seats": list(self.seats),
            "equity": self.equity.tolist(),
            "win": self.win.tolist(),
            "tie": self.tie.tolist(),
            "stderr": [None if np.isnan(error) else error for error in self.stderr.tolist()],
            "trials": self.trials,
            "exact": self.exact,
            "reached": self.reached,
            # Text, because a JSON reader may round a large number.
            "seed": self.seed and seed_text(self.seed),
        }

    def __repr__(self) -> str:
        names = [seat if len(seat) <= 40 else seat[:37] + "..." for seat in self.seats]
        width = max(map(len, ["seat", *names]))
        columns = {"equity": self.equity, "win": self.win, "tie": self.tie}
        summary = f"exact, over {self.trials:,} deals"
        if self.seed is not None:
            columns["stderr"] = self.stderr
            missed = "; the target error was not reached" * (self.reached is False)
            summary = f"sampled, {self.trials:,} trials, seed {seed_text(self.seed)}{missed}"
        lines = [f"{'seat':{width}}" + "".join(f"{title:>10}" for title in columns)]
        for seat, name in enumerate(names):
            lines.append(f"{name:{width}}" + "".join(f"{c[seat]:10.3%}" for c in columns.values()))
        return "\n".join([*lines, summary])

    def _state(self) -> dict[str, Any]:
        return {
            "seats": self.seats,
            "pots": self._pots,
            "trials": self.trials,
            "seed": self.seed and seed_state(self.seed),
            "reached": self.reached,
        }

    def _restore(self, state: dict[str, Any]) -> None:
        seed = state["seed"] and restore_seed(state["seed"])
        Equity.__init__(
            self, state["seats"], state["pots"], state["trials"], seed, state["reached"]
        )
