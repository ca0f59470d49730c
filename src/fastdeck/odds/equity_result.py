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
from fastdeck.scoring.pots import payouts
from fastdeck.simulation.column_sums import mean_payouts


@functools.cache
def _divisors(seats: int, outcomes: int, payout: str) -> tuple[tuple[int, ...], tuple[float, ...]]:
    """The outcomes that pay something, and 1 over that. Dividing by 3 rounds just once."""
    paid = getattr(payouts(seats, 1 + (outcomes > seats + 1)), payout)
    return tuple(np.flatnonzero(paid).tolist()), tuple((1 / paid[paid > 0]).tolist())


def shown_cards(board: Sequence[int], dead: Sequence[int]) -> dict[str, str]:
    return {name: cards_text(cards) for name, cards in (("board", board), ("dead", dead)) if cards}


def equity_table(
    seats: Sequence[str],
    columns: Mapping[str, Any],
    shown: Mapping[str, str],
    trials: int,
    seed: SeedSequence | None,
) -> str:
    """Every column but the winnings is a share."""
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


class Equity(Pickled):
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
        pots: NDArray[np.float64],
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

    @property
    def seed(self) -> SeedSequence | None:
        """Pass it as `rng=` to replay a sampled run. None for an exact one."""
        return self._key.seed if self._key else None

    def _mean(self, payout: str) -> NDArray[np.float64]:
        return mean_payouts(self._pots, *_divisors(*self._pots.shape, payout), self._total)

    @LazyAttribute
    def equity(self) -> NDArray[np.float64]:
        """Each seat's mean share of the pot."""
        return self._mean("share")

    @LazyAttribute
    def win(self) -> NDArray[np.float64]:
        """The chance of taking the whole pot."""
        return self._mean("win")

    @LazyAttribute
    def tie(self) -> NDArray[np.float64]:
        """The chance of taking a part of it."""
        return self._mean("tie")

    @LazyAttribute
    def low(self) -> NDArray[np.float64]:
        """The part of `equity` that comes from the low halves of split pots."""
        return self._mean("low")

    @LazyAttribute
    def stderr(self) -> NDArray[np.float64]:
        """The standard error of `equity`; 0 if that is exact."""
        if self.exact or self.trials < 2:
            return np.full(len(self._pots), 0.0 if self.exact else np.nan)
        outcomes, divisors = _divisors(*self._pots.shape, "share")
        counts, trials = self._pots.take(outcomes, 1), self.trials
        losses = (trials - counts.sum(axis=1)) / trials
        squares = (counts / trials * (1 / np.array(divisors) - self.equity[:, None]) ** 2).sum(
            axis=1
        )
        errors: NDArray[np.float64] = np.sqrt((squares + losses * self.equity**2) / (trials - 1))
        return errors

    def to_dict(self) -> dict[str, Any]:
        """The attributes as a dict of plain values, ready for JSON."""
        return {
            "seats": list(self.seats),
            "board": self._shown.get("board"),
            "dead": self._shown.get("dead"),
            "equity": self.equity.tolist(),
            "win": self.win.tolist(),
            "tie": self.tie.tolist(),
            "low": self.low.tolist(),
            "stderr": [None if np.isnan(error) else error for error in self.stderr.tolist()],
            "trials": self.trials,
            "exact": self.exact,
            "reached": self.reached,
            # Text, because a JSON reader may round a large number.
            "seed": self.seed and seed_text(self.seed),
        }

    def __repr__(self) -> str:
        columns = {"equity": self.equity, "win": self.win, "tie": self.tie}
        if self._pots.shape[1] > len(self._pots) + 1:
            columns["low"] = self.low
        if not self.exact:
            columns["stderr"] = self.stderr
        table = equity_table(self.seats, columns, self._shown, self.trials, self.seed)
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
