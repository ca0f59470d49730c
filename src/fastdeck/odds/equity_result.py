"""The result of an equity calculation."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np

from fastdeck._core.key import Key
from fastdeck._support.lazy import LazyAttribute
from fastdeck._support.results import Frame
from fastdeck._support.seeds import restore_seed, seed_state
from fastdeck.dealing.known_cards import Known
from fastdeck.odds.figures import EquityFigures, Floats, equity_table
from fastdeck.odds.seating import TableSeats, plain_seating
from fastdeck.scoring.pots import NoStakesError, payouts
from fastdeck.scoring.settling import mean_shares

_PAYOUTS = {"equity": "share", "win": "win", "tie": "tie", "low": "low"}


@functools.cache
def _paid(shape: tuple[int, ...], payout: str) -> Floats:
    """By outcome, for tallies of this shape."""
    seats, outcomes = shape
    return np.asarray(getattr(payouts(seats, 1 if outcomes == seats + 1 else 2), payout))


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
        seating: TableSeats | None = None,
    ) -> None:
        # pots[seat, outcome] is that outcome's part of the `total` weight; see scoring/pots.py.
        # It has the dealt seats of each contested pot in turn.
        self._known, self._pots, self._total = known, pots, total
        self.trials, self._key, self.reached = trials, key, reached
        self.exact, self._dealt = key is None, seating.dealt if seating else ()
        if seating:
            vars(self)["_seating"] = seating

    @LazyAttribute
    def _seating(self) -> TableSeats:
        return plain_seating(self._known)

    @property
    def seats(self) -> tuple[str, ...]:
        """Each seat's cards or range, as text."""
        return self._seating.names

    def _mean(self, pots: Floats, payout: str) -> Floats:
        return mean_shares(pots, _paid(pots.shape, payout), self._total)

    def _stderr(self, pots: Floats) -> Floats:
        if self.exact or self.trials < 2:
            return np.full(len(pots), 0.0 if self.exact else np.nan)
        mean = self._mean(pots, "share")
        gaps = _paid(pots.shape, "share") - mean[:, None]
        losses = self.trials - pots[:, 1:].sum(axis=1)  # which are not tallied
        squares = (pots * gaps**2)[:, 1:].sum(axis=1) + losses * mean**2
        errors: Floats = np.sqrt(squares / self.trials / (self.trials - 1))
        return errors

    def _winnings(self) -> Floats:
        seating, seats = self._seating, len(self._dealt)
        if not seating.amounts:
            raise NoStakesError
        won = np.zeros(seats)
        for pot, (amount, sets) in enumerate(zip(seating.amounts, seating.contenders, strict=True)):
            if sets.bit_count() == 1:
                won[sets.bit_length() - 1] += amount
            else:
                won += amount * self._mean(self._pots[pot * seats : (pot + 1) * seats], "share")
        return won

    def _figure(self, name: str) -> Floats:
        main = self._pots[: len(self._dealt)] if self._dealt else self._pots
        if name in _PAYOUTS:
            found = self._mean(main, _PAYOUTS[name])
        else:
            found = self._stderr(main) if name == "stderr" else self._winnings()
        if not self._dealt:
            return found
        by_seat = np.zeros(len(self.seats))
        by_seat[list(self._dealt)] = found
        return by_seat

    def _fields(self) -> dict[str, Any]:
        return {**self._seating.fields(), **super()._fields(), "reached": self.reached}

    def _frame(self) -> Frame:
        return Frame({"seat": range(len(self.seats))}, {"hand": self.seats, **self._figures()})

    def __repr__(self) -> str:
        table = equity_table(self, self._seating)
        return f"{table}; the target error was not reached" if self.reached is False else table

    def _state(self) -> dict[str, Any]:
        return {
            "seats": self.seats,
            "shown": self._seating.shown,
            "seating": self._seating[2:],
            "pots": self._pots,
            "total": self._total,
            "trials": self.trials,
            "seed": self.seed and seed_state(self.seed),
            "reached": self.reached,
        }

    def _restore(self, state: dict[str, Any]) -> None:
        self._pots, self.trials, self.reached = state["pots"], state["trials"], state["reached"]
        self._key = state["seed"] and Key(restore_seed(state["seed"]))
        seating = TableSeats(state["seats"], state.get("shown", {}), *state.get("seating", ()))
        self.exact, self._dealt, vars(self)["_seating"] = self._key is None, seating.dealt, seating
        self._total = state.get("total", self.trials)
        if self.exact and "total" not in state:  # from the first release
            ways = np.arange(1, self._pots.shape[1])
            self._total = (self._pots[:, 1:].sum(axis=0) / ways).sum()
