"""What `Equity` and `Equities` have in common."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.random import SeedSequence
from numpy.typing import NDArray

from fastdeck._core.key import Key
from fastdeck._support.lazy import LazyAttribute
from fastdeck._support.results import Convertible, never_varied
from fastdeck._support.seeds import seed_text
from fastdeck.odds.seating import TableSeats

Floats = NDArray[np.float64]
FIGURES = ("equity", "win", "tie", "low", "stderr", "winnings")


def _member(name: str, doc: str) -> LazyAttribute[Floats]:
    def figure(self: EquityFigures) -> Floats:
        return self._figure(name)

    figure.__name__, figure.__doc__ = name, doc
    return LazyAttribute(figure)


class EquityFigures(Convertible):
    """What `Equity` and `Equities` have in common."""

    _key: Key | None
    exact: Any
    trials: Any
    equity = _member("equity", "Each seat's mean share of the main pot.")
    win = _member("win", "The chance of taking all of the main pot.")
    tie = _member("tie", "The chance of taking a part of it.")
    low = _member("low", "The part of `equity` that comes from the low halves of split pots.")
    stderr = _member("stderr", "The standard error of `equity`; 0 where that is exact.")
    winnings = _member("winnings", "What each seat takes from all the pots, with its own stake.")

    def _figure(self, name: str) -> Floats:
        raise NotImplementedError

    def _figures(self) -> dict[str, Floats]:
        return {name: getattr(self, name) for name in FIGURES if hasattr(self, name)}

    @property
    def seed(self) -> SeedSequence | None:
        """Pass it as `rng=` to replay the sampling. None if there was none."""
        return self._key.seed if self._key else None

    def _fields(self) -> dict[str, Any]:
        return {**self._figures(), "trials": self.trials, "exact": self.exact, "seed": self.seed}


def equity_table(found: EquityFigures, seating: TableSeats) -> str:
    """For one position. Every column but the winnings is a share."""
    unused = {"low": not found.low.any(), "stderr": found.exact}
    columns = {name: figure for name, figure in found._figures().items() if not unused.get(name)}
    short = [name if len(name) <= 40 else name[:37] + "..." for name in seating.names]
    names = [f"{name} (folded)" if k in seating.folded else name for k, name in enumerate(short)]
    width, trials = max(map(len, ["seat", *names])), int(found.trials)
    lines = [f"{'seat':{width}}" + "".join(f"{title:>10}" for title in columns)]
    for seat, name in enumerate(names):
        cells = (
            f" {column[seat]:9,.2f}" if title == "winnings" else f"{column[seat]:10.3%}"
            for title, column in columns.items()
        )
        lines.append(f"{name:{width}}" + "".join(cells))
    if seating.shown:
        lines.append("; ".join(f"{name} {cards}" for name, cards in seating.shown.items()))
    if found.seed is None:
        return "\n".join([*lines, f"exact, over {trials:,} deals"])
    steady = [names[k] for k in np.flatnonzero(found.stderr == 0) if k not in seating.folded]
    if steady:
        lines.append(f"the share of {' and '.join(steady)} {never_varied(trials)}")
    return "\n".join([*lines, f"sampled, {trials:,} trials, seed {seed_text(found.seed)}"])
