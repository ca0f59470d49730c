"""Chooses and sets up the sampler for plain holdings. docs/stream.md defines every choice here."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from fastdeck._core.plan import PILOT_DEALS, Sampler
from fastdeck._support.progress import progress_bar
from fastdeck.cards.names import UNKNOWN
from fastdeck.errors import InputError
from fastdeck.holdings.conditions import SeatHolding
from fastdeck.holdings.quotas import NO_QUOTA, Quota, points_and_lengths, quota_of
from fastdeck.holdings.sampler import CountingSampler, TryingSampler
from fastdeck.holdings.shapes import SHAPE_SUITS, shapes_of_codes
from fastdeck.holdings.tables import HoldingTables

if TYPE_CHECKING:
    from fractions import Fraction

_COMMON = 32  # successes in the pilot
_BLOCKS = 625  # that `HoldingTables` counts
_MOST_NAMED = 5  # seats in a message


def _tables(quotas: tuple[Quota, ...], unseen: bytes) -> HoldingTables:
    """Count the deals, with the quotas and the other places shared between two sides of two."""
    other_places = len(unseen) - sum(quota.size for quota in quotas)
    rest = Quota(other_places) if other_places else NO_QUOTA
    sides: tuple[Quota, ...]
    match quotas:
        case (only,):
            sides = (only, NO_QUOTA, rest, NO_QUOTA)
        case (first, second):
            sides = (first, NO_QUOTA, second, rest)
        case (first, second, third):
            sides = (first, second, third, rest)
        case _:
            sides = quotas
    progress = None if len(quotas) > 1 else False
    with progress_bar(progress, _BLOCKS, "parts counted") as advance:
        return HoldingTables(sides, unseen, advance)


# Kept, because it can take seconds and every task of a cluster run asks for the same.
@functools.lru_cache(maxsize=2)
def _counted(quotas: tuple[Quota, ...], unseen: bytes) -> tuple[CountingSampler, int]:
    """Return the sampler that counts, and the number of deals that fit."""
    tables = _tables(quotas, unseen)
    seats = [0, 2] if len(quotas) == 2 else range(len(quotas))  # where `_tables` put them
    sampler = CountingSampler(tables, seats, unseen)
    sampler.deal_ns = 200 if len(quotas) == 1 else 800 * len(quotas)
    return sampler, tables.deals


def whose(names: list[str], seats: Iterable[int]) -> str:
    """Name the holdings of some seats for a message, as in "Holdings of North and South"."""
    *others, last = (names[seat] for seat in seats)
    if not others:
        return f"Holding of {last}"
    if len(others) > _MOST_NAMED:
        last = f"{len(others) + 1 - _MOST_NAMED:,} more seats"
        others = others[:_MOST_NAMED]
    return f"Holdings of {', '.join(others)} and {last}"


def no_deal(names: list[str], seats: Iterable[int], reason: str = "") -> InputError:
    """Return the error for seats whose holdings no deal meets."""
    return InputError(f"no deal fits the {whose(names, seats)}{reason}")


def unknown_columns(seats: Iterable[int], hands: list[bytes]) -> list[int]:
    """List the columns of a row in which these seats have unknown cards."""
    size = len(hands[0])
    return [
        seat * size + place
        for seat in seats
        for place in range(size)
        if hands[seat][place] == UNKNOWN
    ]


def nominal_cost(attempts: float) -> float:
    """Return the frozen cost of a deal that takes so many attempts, which are 0 if it counts."""
    return 100 * attempts if attempts else 2000


class PlainSampling:
    """How a deal's plain holdings are met. Making one refuses those that no deal meets.

    `sampler` picks the cards of `columns`, in about `attempts` attempts if it does not count.
    """

    def __init__(
        self, holdings: Iterable[SeatHolding], hands: list[bytes], names: list[str], unseen: bytes
    ) -> None:
        self._names = names
        self._unseen = bytes(sorted(unseen))
        quotas = {held.seat: quota_of(hands[held.seat], held) for held in holdings}
        # The commonest slips need no counting, and have a reason to give.
        for seat, quota in quotas.items():
            self._refuse_impossible(seat, quota)
        self._refuse_excess(quotas)
        self._open = {seat: quota for seat, quota in quotas.items() if quota.size}
        self._quotas = tuple(self._open.values())
        self.columns = unknown_columns(self._open, hands)
        self._deals: int | None = None if self.columns else 1
        self.attempts = 0.0
        self.sampler = self._choose_sampler() if self.columns else None

    def _refuse_impossible(self, seat: int, quota: Quota) -> None:
        """Refuse one seat's quota if no cards at all could meet it."""
        if 1 not in quota.shape_fits:
            raise no_deal(
                self._names, [seat], ": no shape meets its lengths, shape and known cards"
            )
        if 0 <= quota.most < quota.least:
            raise no_deal(self._names, [seat])
        if quota.most < 0 or (quota.least and not quota.size):
            raise no_deal(self._names, [seat], ": its known cards have the wrong points")

    def _refuse_excess(self, quotas: dict[int, Quota]) -> None:
        """Refuse quotas that together want more than is left, or have no room for all of it."""
        # By seat, its points and then its lengths.
        least = {}
        most = {}
        for seat, quota in quotas.items():
            shapes = shapes_of_codes(np.flatnonzero(np.frombuffer(quota.shape_fits, np.bool_)))
            least[seat] = [quota.least, *shapes.min(axis=0).tolist()]
            most[seat] = [quota.most, *shapes.max(axis=0).tolist()]
        take_all = sum(quota.size for quota in quotas.values()) == len(self._unseen)
        supply = zip(("points", *SHAPE_SUITS), points_and_lengths(self._unseen), strict=True)
        for index, (what, left) in enumerate(supply):
            needed = sum(needs[index] for needs in least.values())
            if needed > left:
                seats = [seat for seat, needs in least.items() if needs[index]]
                raise no_deal(
                    self._names, seats, f": {needed} {what} are wanted, of {left} to be dealt"
                )
            room = sum(limits[index] for limits in most.values())
            if take_all and room < left:
                raise no_deal(
                    self._names, quotas, f": they allow {room} {what}, of {left} to be dealt"
                )

    def _can_be_counted(self) -> bool:
        """Say whether the tables have room: they take four quotas, and spare cards need one."""
        return len(self._quotas) < 4 or len(self.columns) == len(self._unseen)

    def _choose_sampler(self) -> Sampler:
        """Try at random if a pilot finds that several seats fit often enough, or else count."""
        if len(self._quotas) > 1:
            tried = TryingSampler(self._quotas, self._unseen)
            successes = tried.successes(PILOT_DEALS)
            enough = _COMMON if self._can_be_counted() else 1
            if successes >= enough:
                self.attempts = PILOT_DEALS / successes
                tried.deal_ns = 80 * self.attempts
                return tried
            for seat, quota in self._open.items():
                if not _tables((quota,), self._unseen).deals:
                    raise no_deal(self._names, [seat])
        if not self._can_be_counted():
            raise self._uncountable(f"fit under about one deal in {PILOT_DEALS:,}, and")
        sampler, self._deals = _counted(self._quotas, self._unseen)
        if not self._deals:
            raise no_deal(self._names, self._open)
        return sampler

    def _uncountable(self, verb: str) -> InputError:
        return InputError(
            f"the Holdings of {', '.join(self._names)} {verb} cannot be counted while some cards "
            "go to no seat: make those cards dead, or leave one seat's condition to where="
        )

    def check_sampled(self) -> None:
        """Do nothing, since plain holdings that cannot be dealt have been refused already."""

    def nominal_cost(self) -> float:
        """Return what these holdings add to a deal's frozen cost."""
        return nominal_cost(self.attempts)

    def probability(self) -> Fraction:
        """Return the share of all the deals that meet the holdings."""
        from fractions import Fraction  # slow to import

        if self._deals is None:
            if not self._can_be_counted():
                raise self._uncountable("can be dealt, but")
            self._deals = _tables(self._quotas, self._unseen).deals
        orders = math.prod(math.factorial(quota.size) for quota in self._quotas)
        return Fraction(self._deals * orders, math.perm(len(self._unseen), len(self.columns)))
