"""What `Equity` and `Equities` have in common."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.random import SeedSequence
from numpy.typing import NDArray

from fastdeck._core.key import Key
from fastdeck._support.lazy import LazyAttribute
from fastdeck._support.results import Convertible, never_varied
from fastdeck._support.seeds import restore_seed, seed_state, seed_text
from fastdeck.odds.seating import TableSeats

Floats = NDArray[np.float64]
SHARE_FIGURES = ("equity", "win", "tie", "low", "stderr")
FIGURES = (*SHARE_FIGURES, "winnings")  # in the order that row_solver.pyx writes them

_LONGEST_NAME = 40  # of a seat, in a table


def _member(name: str, doc: str) -> LazyAttribute[Floats]:
    """Return the attribute for one figure, which is worked out when it is first read."""

    def figure(self: EquityFigures) -> Floats:
        return self._figure(name)

    figure.__name__ = name
    figure.__doc__ = doc
    return LazyAttribute(figure)


class EquityFigures(Convertible):
    """The figures that `Equity` and `Equities` have in common."""

    _key: Key | None
    exact: bool | NDArray[np.bool_]
    trials: int | NDArray[np.int64]
    equity = _member("equity", "Each seat's mean share of the main pot.")
    win = _member("win", "The chance of taking all of the main pot.")
    tie = _member("tie", "The chance of taking only a part of the main pot.")
    low = _member("low", "The part of `equity` that comes from the low halves of split pots.")
    stderr = _member("stderr", "The standard error of `equity`; 0 where that is exact.")
    winnings = _member("winnings", "What each seat takes from all the pots, with its own stake.")

    def _figure(self, name: str) -> Floats:
        raise NotImplementedError

    def _figures(self) -> dict[str, Floats]:
        """Return the figures by name, without the winnings if there is no money."""
        return {name: getattr(self, name) for name in FIGURES if hasattr(self, name)}

    @property
    def seed(self) -> SeedSequence | None:
        """The seed that replays the sampling if it is passed as `rng=`; None if there was none."""
        return self._key.seed if self._key else None

    def _stored_seed(self) -> object:
        """Return the seed as a pickle holds it."""
        seed = self.seed
        return None if seed is None else seed_state(seed)

    def _fields(self) -> dict[str, object]:
        return {**self._figures(), "trials": self.trials, "exact": self.exact, "seed": self.seed}


def stored_key(state: dict[str, Any]) -> Key | None:
    """Return the key of a pickled result, or None if nothing in it was sampled."""
    return Key(restore_seed(state["seed"])) if state["seed"] else None


def shortened(text: str, longest: int) -> str:
    """Cut text that is too long, and end it with dots."""
    return text if len(text) <= longest else text[: longest - 3] + "..."


def _cell(title: str, value: float) -> str:
    """Format one figure. Every column but the winnings is a share."""
    return f" {value:9,.2f}" if title == "winnings" else f"{value:10.3%}"


def _method_lines(result: EquityFigures, names: list[str], folded: tuple[int, ...]) -> list[str]:
    """Say how the figures were worked out."""
    trials = int(result.trials)
    if result.seed is None:
        return [f"exact, over {trials:,} deals"]
    lines = []
    steady = [names[seat] for seat in np.flatnonzero(result.stderr == 0) if seat not in folded]
    if steady:
        lines.append(f"the share of {' and '.join(steady)} {never_varied(trials)}")
    lines.append(f"sampled, {trials:,} trials, seed {seed_text(result.seed)}")
    return lines


def equity_table(result: EquityFigures, seating: TableSeats) -> str:
    """Lay out the figures of one position as text, with a line for each seat."""
    columns = result._figures()
    if not result.low.any():
        del columns["low"]
    if result.exact:
        del columns["stderr"]
    names = [shortened(name, _LONGEST_NAME) for name in seating.names]
    for seat in seating.folded:
        names[seat] += " (folded)"

    width = max(map(len, ["seat", *names]))
    lines = [f"{'seat':{width}}" + "".join(f"{title:>10}" for title in columns)]
    for seat, name in enumerate(names):
        cells = (_cell(title, column[seat]) for title, column in columns.items())
        lines.append(f"{name:{width}}" + "".join(cells))
    if seating.shown:
        lines.append("; ".join(f"{name} {cards}" for name, cards in seating.shown.items()))
    return "\n".join(lines + _method_lines(result, names, seating.folded))
