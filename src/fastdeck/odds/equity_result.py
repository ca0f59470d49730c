"""The result of an equity calculation."""

from __future__ import annotations

import functools
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.random import SeedSequence
from numpy.typing import NDArray

from fastdeck._core.key import Key
from fastdeck._support.lazy import LazyAttribute
from fastdeck._support.pickling import Pickled
from fastdeck._support.seeds import restore_seed, seed_state, seed_text
from fastdeck.cards.display import cards_text
from fastdeck.cards.names import UNKNOWN
from fastdeck.dealing.known import Known
from fastdeck.scoring.pots import NoStakesError, payouts
from fastdeck.simulation.column_sums import mean_payouts

Floats = NDArray[np.float64]
FIGURES = ("equity", "win", "tie", "low", "stderr", "winnings")


@functools.cache
def _divisors(seats: int, outcomes: int, payout: str) -> tuple[tuple[int, ...], tuple[float, ...]]:
    """The outcomes that pay something, and 1 over that. Dividing by 3 rounds just once."""
    paid = getattr(payouts(seats, 1 + (outcomes > seats + 1)), payout)
    return tuple(np.flatnonzero(paid).tolist()), tuple((1 / paid[paid > 0]).tolist())


def shown_cards(board: Sequence[int], dead: Sequence[int]) -> dict[str, str]:
    return {name: cards_text(cards) for name, cards in (("board", board), ("dead", dead)) if cards}


def equity_table(found: EquityFigures, seats: Sequence[str], shown: Mapping[str, str]) -> str:
    """For one position. Every column but the winnings is a share."""
    unused = ["low"] * (not found.low.any()) + ["stderr"] * bool(found.exact)
    columns = {name: figure for name, figure in found._figures().items() if name not in unused}
    trials, seed = int(found.trials), found.seed
    names = [seat if len(seat) <= 40 else seat[:37] + "..." for seat in seats]
    width = max(map(len, ["seat", *names]))
    lines = [f"{'seat':{width}}" + "".join(f"{title:>10}" for title in columns)]
    for seat, name in enumerate(names):
        cells = (
            f" {column[seat]:9,.2f}" if title == "winnings" else f"{column[seat]:10.3%}"
            for title, column in columns.items()
        )
        lines.append(f"{name:{width}}" + "".join(cells))
    if shown:
        lines.append("; ".join(f"{name} {cards}" for name, cards in shown.items()))
    if seed is None:
        return "\n".join([*lines, f"exact, over {trials:,} deals"])
    return "\n".join([*lines, f"sampled, {trials:,} trials, seed {seed_text(seed)}"])


def _member(name: str, doc: str) -> LazyAttribute[Floats]:
    def figure(self: EquityFigures) -> Floats:
        return self._figure(name)

    figure.__name__, figure.__doc__ = name, doc
    return LazyAttribute(figure)


class EquityFigures(Pickled):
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

    def to_dict(self) -> dict[str, Any]:
        """The attributes as a dict of plain values, ready for JSON."""
        plain = {k: np.where(np.isnan(a), None, a).tolist() for k, a in self._figures().items()}
        how = {name: np.asarray(getattr(self, name)).tolist() for name in ("trials", "exact")}
        return {**plain, **how, "seed": self.seed and seed_text(self.seed)}


class Equity(EquityFigures):
    """What `equity` found. Each array has one float a seat. It prints as a table.

    Attributes
    ----------
    trials : int
        The deals that were sampled, or enumerated.
    exact : bool
        Whether every deal was enumerated.
    reached : bool or None
        Whether `target_stderr` was met; None without one.
    """

    def __init__(
        self,
        known: Known,
        pots: Floats,
        total: float,
        trials: int,
        key: Key | None = None,
        reached: bool | None = None,
    ) -> None:
        # pots[seat, outcome] is that outcome's part of the `total` weight; see scoring/pots.py.
        self._known, self._pots, self._total = known, pots, total
        self.trials, self._key, self.reached = trials, key, reached
        self.exact = key is None

    @LazyAttribute
    def seats(self) -> tuple[str, ...]:
        """Each seat's cards or range, as text."""
        known, names = self._known, []
        for seat in range(known.players):
            cards = [known.row[column] for column in known.hand_columns(seat)]
            given = cards_text(cards).replace(" ", "") if set(cards) != {UNKNOWN} else "random"
            names.append(str(dict(known.ranges).get(seat, given)))
        return tuple(names)

    @LazyAttribute
    def _shown(self) -> dict[str, str]:
        board = self._known.row[self._known.board_columns().start :].rstrip(bytes([UNKNOWN]))
        return shown_cards(board, self._known.dead)

    def _figure(self, name: str) -> Floats:
        if name == "winnings":
            raise NoStakesError
        if name != "stderr":
            payout = name.replace("equity", "share")
            return mean_payouts(self._pots, *_divisors(*self._pots.shape, payout), self._total)
        if self.exact or self.trials < 2:
            return np.full(len(self._pots), 0.0 if self.exact else np.nan)
        outcomes, divisors = _divisors(*self._pots.shape, "share")
        counts, trials = self._pots.take(outcomes, 1), self.trials
        losses = (trials - counts.sum(axis=1)) / trials
        squares = (counts / trials * (1 / np.array(divisors) - self.equity[:, None]) ** 2).sum(
            axis=1
        )
        errors: Floats = np.sqrt((squares + losses * self.equity**2) / (trials - 1))
        return errors

    def to_dict(self) -> dict[str, Any]:
        """The attributes as a dict of plain values, ready for JSON."""
        known = {name: self._shown.get(name) for name in ("board", "dead")}
        return {"seats": list(self.seats), **known, **super().to_dict(), "reached": self.reached}

    def __repr__(self) -> str:
        table = equity_table(self, self.seats, self._shown)
        return table + "; the target error was not reached" * (self.reached is False)

    def _state(self) -> dict[str, Any]:
        return {
            "seats": self.seats,
            "shown": self._shown,
            "pots": self._pots,
            "total": self._total,
            "trials": self.trials,
            "seed": self.seed and seed_state(self.seed),
            "reached": self.reached,
        }

    def _restore(self, state: dict[str, Any]) -> None:
        self._pots, self.trials, self.reached = state["pots"], state["trials"], state["reached"]
        self._key = state["seed"] and Key(restore_seed(state["seed"]))
        self.exact = self._key is None
        vars(self).update(seats=state["seats"], _shown=state.get("shown", {}))
        self._total = state.get("total", self.trials)
        if self.exact and "total" not in state:  # from the first release
            ways = np.arange(1, self._pots.shape[1])
            self._total = (self._pots[:, 1:].sum(axis=0) / ways).sum()
