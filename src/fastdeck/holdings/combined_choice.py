"""Chooses the sampler for holdings that are not all plain. docs/stream.md defines every choice."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from fastdeck._core.plan import Sampler
from fastdeck._support.lazy import LazyAttribute
from fastdeck.cards.names import UNKNOWN, UNKNOWN_BYTE
from fastdeck.errors import InputError
from fastdeck.holdings.candidates import CountedCandidates, FittingCandidates, ShuffledCandidates
from fastdeck.holdings.conditions import Formula, SeatHolding, leaves
from fastdeck.holdings.diagram import Diagram, diagram_of, is_simple
from fastdeck.holdings.large_counts import fitting_hands
from fastdeck.holdings.matching import HandTest, matcher_of
from fastdeck.holdings.sampler_choice import (
    PlainSampling,
    no_deal,
    nominal_cost,
    unknown_columns,
    whose,
)

if TYPE_CHECKING:
    from fractions import Fraction

_FITTING = 16  # candidates that a pilot looks for
# What a candidate costs, in shuffled ones.
_SHUFFLED = 1
_COUNTED = 16
_PLAIN = 64
# Pilots with so few candidates settle the choice.
_COMMON_SHUFFLED = 512
_COMMON_COUNTED = 4096
_PILOT_WORK = 1 << 30
# About how many candidates a run of deals shares.
_SHUFFLED_IN_A_RUN = 1024
_OTHERS_IN_A_RUN = 16


class _Seat(NamedTuple):
    """A seat that has unknown places, as the arguments of the functions that count its hands."""

    condition: Formula
    known: bytes
    unseen: bytes
    size: int  # its unknown places


class _Pilot(NamedTuple):
    """What it took a sampler to find `_FITTING` candidates that fit."""

    cost: int
    candidates: int
    sampler: FittingCandidates


class CombinedSampling:
    """How a deal's holdings are met, as in `PlainSampling`, but for any conditions in any game.

    One seat that can be counted but is too rare to find has no `sampler`, and still has its
    probability.
    """

    def __init__(
        self, holdings: Sequence[SeatHolding], hands: list[bytes], names: list[str], unseen: bytes
    ) -> None:
        self._names = names
        self._unseen = bytes(sorted(unseen))
        self._seats = self._open_seats(holdings, hands)
        self.columns = unknown_columns(self._seats, hands)
        self.attempts = 0.0
        self.sampler: FittingCandidates | None = None
        if not self._seats:
            return
        best = self._best_pilot(holdings, hands)
        if best is not None:
            self._adopt(best)
        elif self._fitting_hands is None:
            self.check_sampled()
        elif self._fitting_hands == 0:
            raise no_deal(names, self._seats)

    def _open_seats(self, holdings: Sequence[SeatHolding], hands: list[bytes]) -> dict[int, _Seat]:
        """Return the seats that have unknown places, and refuse any other that does not fit."""
        seats = {}
        for held in holdings:
            hand = hands[held.seat]
            condition = held.whole_condition()
            known = hand.replace(UNKNOWN_BYTE, b"")
            if len(known) < len(hand):
                seats[held.seat] = _Seat(condition, known, self._unseen, hand.count(UNKNOWN))
            elif not HandTest(condition, len(hand))(np.frombuffer(hand, np.uint8)):
                raise no_deal(self._names, [held.seat], ": its known cards do not meet it")
        return seats

    def _adopt(self, pilot: _Pilot) -> None:
        """Take a pilot's sampler, and tune it by what the pilot found."""
        is_shuffled = pilot.cost == pilot.candidates * _SHUFFLED
        shared = _SHUFFLED_IN_A_RUN if is_shuffled else _OTHERS_IN_A_RUN
        deals = max(_FITTING * shared // pilot.candidates, 1)
        self.sampler = pilot.sampler
        self.sampler.run = 1 << (deals.bit_length() - 1)  # rounded down to a power of two
        self.sampler.tries = pilot.candidates / _FITTING
        self.sampler.deal_ns = self._work() * pilot.cost / _FITTING / 3  # only an estimate
        self.attempts = pilot.cost / _FITTING / 4  # nominal, and frozen

    def _work(self) -> int:
        """Return the work of dealing and testing one shuffled candidate."""
        terms = sum(len(list(leaves(seat.condition))) for seat in self._seats.values())
        return len(self._unseen) // 4 + len(self.columns) * (1 + terms // 4)

    def _pilot(self, candidates: Sampler | None, price: int, most_cost: int) -> _Pilot | None:
        """Run a pilot. Return None if there are no candidates, or they cost over `most_cost`."""
        if candidates is None:
            return None
        matchers = tuple(
            matcher_of(seat.condition, seat.size, seat.known) for seat in self._seats.values()
        )
        sampler = FittingCandidates(candidates, matchers)
        needed = sampler.needed(_FITTING, most_cost // price, len(self._unseen))
        if needed is None:
            return None
        return _Pilot(needed * price, needed, sampler)

    def _diagram(self, seat: int) -> Diagram | None:
        """Return a seat's diagram unless it is too large, and refuse one that has no hands."""
        diagram = diagram_of(*self._seats[seat])
        if diagram is not None and not diagram.hands:
            raise no_deal(self._names, [seat])
        return diagram

    def _share(self, seat: int, hands: int) -> Fraction:
        """Return the share that so many hands are of all those that a seat could get."""
        from fractions import Fraction  # slow to import

        return Fraction(hands, math.comb(len(self._unseen), self._seats[seat].size))

    def _counted_candidates(self, seats: Iterable[int]) -> Sampler | None:
        """Return candidates that suit the one of these seats that fewest hands suit."""
        diagrams = {}
        for seat in seats:
            diagram = self._diagram(seat)
            if diagram is not None:
                diagrams[seat] = diagram
        if not diagrams:
            return None
        rarest = min(diagrams, key=lambda seat: self._share(seat, diagrams[seat].hands))
        first = sum(self._seats[seat].size for seat in self._seats if seat < rarest)
        size = self._seats[rarest].size
        return CountedCandidates(diagrams[rarest], first, size, len(self.columns))

    def _plain_candidates(
        self, holdings: Sequence[SeatHolding], hands: list[bytes]
    ) -> Sampler | None:
        """Return candidates that have the points and shapes of every seat, if that can help."""
        plain = [
            SeatHolding(held.seat, held.points, held.shapes)
            for held in holdings
            if held.seat in self._seats
        ]
        if not all(held.shapes for held in plain):
            return None
        if all(held.is_free(len(hands[0])) for held in plain):
            return None
        if len(plain) == 4 and len(self.columns) < len(self._unseen):
            return None
        return PlainSampling(plain, hands, self._names, self._unseen).sampler

    def _best_pilot(self, holdings: Sequence[SeatHolding], hands: list[bytes]) -> _Pilot | None:
        """Find the cheapest candidates. Set up the slower kinds only if the quicker fall short."""
        shuffled = ShuffledCandidates(self._unseen, len(self.columns))
        best = self._pilot(shuffled, _SHUFFLED, _COMMON_SHUFFLED)
        if best is not None:
            return best

        simple_seats = (number for number, seat in self._seats.items() if is_simple(*seat))
        counted = self._counted_candidates(simple_seats)
        best = self._pilot(counted, _COUNTED, _COUNTED * _COMMON_COUNTED)
        if best is not None:
            return best

        plain = self._plain_candidates(holdings, hands)
        most_cost = max(_PILOT_WORK // self._work(), _COUNTED * _FITTING)
        for candidates, price in ((plain, _PLAIN), (counted, _COUNTED), (shuffled, _SHUFFLED)):
            pilot = self._pilot(candidates, price, most_cost)
            if pilot is not None:
                best = pilot
                most_cost = pilot.cost - 1
        if best is not None:
            return best

        return self._pilot(self._counted_candidates(self._seats), _COUNTED, most_cost)

    def check_sampled(self) -> None:
        """Refuse holdings for which no pilot found enough deals."""
        if self._seats and self.sampler is None:
            raise InputError(
                f"deals that fit the {whose(self._names, self._seats)} are too rare to find, if "
                "there are any: loosen the conditions, or make some cards known"
            )

    def nominal_cost(self) -> float:
        """Return what these holdings add to a deal's frozen cost."""
        return nominal_cost(self.attempts)

    @LazyAttribute
    def _fitting_hands(self) -> int | None:
        """The number of hands that fit, if just one seat has a condition and it can be counted."""
        seat, *others = self._seats
        if others:
            return None
        diagram = self._diagram(seat)
        return fitting_hands(*self._seats[seat]) if diagram is None else diagram.hands

    def probability(self) -> Fraction:
        """Return the share of all the deals that meet the holdings."""
        from fractions import Fraction  # slow to import

        if not self._seats:
            return Fraction(1)
        if self._fitting_hands is None:
            raise InputError(
                f"the deals that fit the {whose(self._names, self._seats)} cannot be counted: "
                "estimate their share with simulate and Holding.fits"
            )
        return self._share(min(self._seats), self._fitting_hands)
