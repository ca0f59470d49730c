"""The result of an equity calculation."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np

from fastdeck._core.key import Key
from fastdeck._support.lazy import LazyAttribute
from fastdeck._support.results import Frame
from fastdeck.dealing.known_cards import Known
from fastdeck.odds.figures import EquityFigures, Floats, equity_table, stored_key
from fastdeck.odds.seating import TableSeats, plain_seating
from fastdeck.scoring.pots import NoStakesError, payouts
from fastdeck.scoring.settling import mean_shares

_PAYOUTS = {"equity": "share", "win": "win", "tie": "tie", "low": "low"}


@functools.cache
def _paid(shape: tuple[int, ...], payout: str) -> Floats:
    """Return one kind of payout for each outcome, in tallies of this shape."""
    seats, outcomes = shape
    rankings = 1 if outcomes == seats + 1 else 2
    return np.asarray(getattr(payouts(seats, rankings), payout))


class Equity(EquityFigures):
    """The result of `equity`, which prints as a table. Each array has one float a seat.

    Attributes
    ----------
    trials : int
        The deals that were sampled, or enumerated.
    exact : bool
        Whether every deal was enumerated.
    reached : bool or None
        Whether `target_stderr` was met; None without one.
    """

    exact: bool
    trials: int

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
        self._known = known
        # pots[seat, outcome] is that outcome's part of the `total` weight; see scoring/pots.py.
        # It has the dealt seats of each contested pot in turn.
        self._pots = pots
        self._total = total
        self.trials = trials
        self._key = key
        self.reached = reached
        self.exact = key is None
        self._dealt = seating.dealt if seating else ()  # empty if every seat is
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
        """Return each dealt seat's mean payout, from the tallies of one pot."""
        return mean_shares(pots, _paid(pots.shape, payout), self._total)

    def _stderr(self, pots: Floats) -> Floats:
        """Return the standard error of each dealt seat's share, from the tallies of one pot."""
        if self.exact or self.trials < 2:
            return np.full(len(pots), 0.0 if self.exact else np.nan)
        mean = self._mean(pots, "share")
        gaps = _paid(pots.shape, "share") - mean[:, None]
        losses = self.trials - pots[:, 1:].sum(axis=1)  # which are not tallied
        squares = (pots * gaps**2)[:, 1:].sum(axis=1) + losses * mean**2
        errors: Floats = np.sqrt(squares / self.trials / (self.trials - 1))
        return errors

    def _winnings(self) -> Floats:
        """Return what each dealt seat takes from all the pots."""
        seating = self._seating
        if not seating.amounts:
            raise NoStakesError
        seats = len(self._dealt)
        won = np.zeros(seats)
        pots = zip(seating.amounts, seating.contenders, strict=True)
        for pot, (amount, contenders) in enumerate(pots):
            if contenders.bit_count() == 1:
                won[contenders.bit_length() - 1] += amount
            else:
                won += amount * self._mean(self._pots[pot * seats : (pot + 1) * seats], "share")
        return won

    def _figure(self, name: str) -> Floats:
        main_pot = self._pots[: len(self._dealt)] if self._dealt else self._pots
        if name in _PAYOUTS:
            by_dealt_seat = self._mean(main_pot, _PAYOUTS[name])
        elif name == "stderr":
            by_dealt_seat = self._stderr(main_pot)
        else:
            by_dealt_seat = self._winnings()
        if not self._dealt:
            return by_dealt_seat
        by_seat = np.zeros(len(self.seats))
        by_seat[list(self._dealt)] = by_dealt_seat
        return by_seat

    def _fields(self) -> dict[str, object]:
        return {**self._seating.fields(), **super()._fields(), "reached": self.reached}

    def _frame(self) -> Frame:
        return Frame({"seat": range(len(self.seats))}, {"hand": self.seats, **self._figures()})

    def __repr__(self) -> str:
        table = equity_table(self, self._seating)
        return f"{table}; the target error was not reached" if self.reached is False else table

    def _state(self) -> dict[str, object]:
        seating = self._seating
        return {
            "seats": seating.names,
            "shown": seating.shown,
            "seating": (seating.folded, seating.dealt, seating.contenders, seating.amounts),
            "pots": self._pots,
            "total": self._total,
            "trials": self.trials,
            "seed": self._stored_seed(),
            "reached": self.reached,
        }

    def _restore(self, state: dict[str, Any]) -> None:
        seating = TableSeats(state["seats"], state.get("shown", {}), *state.get("seating", ()))
        vars(self)["_seating"] = seating
        self._dealt = seating.dealt
        self._pots = state["pots"]
        self.trials = state["trials"]
        self.reached = state["reached"]
        self._key = stored_key(state)
        self.exact = self._key is None
        self._total = state.get("total", self.trials)
        if self.exact and "total" not in state:  # from the first release
            sharers = np.arange(1, self._pots.shape[1])
            self._total = (self._pots[:, 1:].sum(axis=0) / sharers).sum()
