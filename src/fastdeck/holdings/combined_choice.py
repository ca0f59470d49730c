"""Chooses the sampler for holdings that are not all plain. docs/stream.md defines every choice."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from fastdeck._core.plan import Sampler
from fastdeck._support.lazy import LazyAttribute
from fastdeck.cards.names import UNKNOWN
from fastdeck.errors import InputError
from fastdeck.holdings.candidates import CountedCandidates, FittingCandidates, ShuffledCandidates
from fastdeck.holdings.conditions import Formula, SeatHolding, leaves
from fastdeck.holdings.diagram import Diagram, diagram_of, is_simple
from fastdeck.holdings.large_counts import fitting_hands
from fastdeck.holdings.matching import HandTest, matcher_of
from fastdeck.holdings.sampler_choice import Holdings, no_deal, nominal_cost, unknown_columns, whose

if TYPE_CHECKING:
    from fractions import Fraction

_FITTING = 16  # candidates that a pilot looks for
# What a candidate costs, in shuffled ones.
_SHUFFLED, _COUNTED, _PLAIN = 1, 16, 64
_COMMON_SHUFFLED, _COMMON_COUNTED = 512, 4096  # pilots so short settle the choice
_PILOT_WORK = 1 << 30


class _Seat(NamedTuple):
    condition: Formula
    known: bytes
    unseen: bytes
    size: int  # its unknown places


class _Pilot(NamedTuple):
    cost: int
    candidates: int
    sampler: FittingCandidates


class CombinedHoldings:
    """As `Holdings`, for any conditions in any game. One seat that can be counted but is too rare
    to find has no `sampler`, and still has its probability."""

    def __init__(
        self, holdings: Sequence[SeatHolding], hands: list[bytes], names: list[str], unseen: bytes
    ) -> None:
        self._names, self._unseen = names, bytes(sorted(unseen))
        self._seats: dict[int, _Seat] = {}
        for held in holdings:
            hand, condition = hands[held.seat], held.whole_condition()
            known = hand.replace(bytes([UNKNOWN]), b"")
            if len(known) < len(hand):
                self._seats[held.seat] = _Seat(condition, known, self._unseen, hand.count(UNKNOWN))
            elif not HandTest(condition, len(hand))(np.frombuffer(hand, np.uint8)):
                raise no_deal(names, [held.seat], ": its known cards do not meet it")
        self.columns = unknown_columns(self._seats, hands)
        self.attempts, self.sampler = 0.0, None
        if not self._seats:
            return
        plain = [SeatHolding(*held[:3]) for held in holdings if held.seat in self._seats]
        if (best := self._choose(lambda: self._plain(plain, hands))) is None:
            if self._hands is None:
                self.check_sampled()
            if not self._hands:
                raise no_deal(names, self._seats)
            return
        cost, candidates, self.sampler = best
        together = 1024 if cost == candidates else 16  # candidates that a run of deals shares
        self.sampler.run = 1 << max(_FITTING * together // candidates, 1).bit_length() - 1
        self.sampler.tries, self.attempts = candidates / _FITTING, cost / _FITTING / 4
        self.sampler.deal_ns = self._work() * cost / _FITTING / 3

    def _work(self) -> int:
        """For one shuffled candidate."""
        terms = sum(len(list(leaves(seat.condition))) for seat in self._seats.values())
        return len(self._unseen) // 4 + len(self.columns) * (1 + terms // 4)

    def _pilot(self, candidates: Sampler | None, price: int, most_cost: int) -> _Pilot | None:
        if candidates is None:
            return None
        matchers = (matcher_of(s.condition, s.size, s.known) for s in self._seats.values())
        sampler = FittingCandidates(candidates, tuple(matchers))
        needed = sampler.needed(_FITTING, most_cost // price, len(self._unseen))
        return None if needed is None else _Pilot(needed * price, needed, sampler)

    def _diagram(self, seat: int) -> Diagram | None:
        diagram = diagram_of(*self._seats[seat])
        if diagram is not None and not diagram.hands:
            raise no_deal(self._names, [seat])
        return diagram

    def _share(self, seat: int, hands: int) -> Fraction:
        from fractions import Fraction  # slow to import

        return Fraction(hands, math.comb(len(self._unseen), self._seats[seat].size))

    def _counted(self, seats: Iterable[int]) -> Sampler | None:
        """Candidates that suit the one of these seats that fewest hands suit."""
        diagrams = {seat: found for seat in seats if (found := self._diagram(seat))}
        if not diagrams:
            return None
        rarest = min(diagrams, key=lambda seat: self._share(seat, diagrams[seat].hands))
        first = sum(each.size for seat, each in self._seats.items() if seat < rarest)
        size = self._seats[rarest].size
        return CountedCandidates(diagrams[rarest], first, size, len(self.columns))

    def _plain(self, plain: list[SeatHolding], hands: list[bytes]) -> Sampler | None:
        if not all(held.shapes for held in plain) or all(h.is_free(len(hands[0])) for h in plain):
            return None
        if len(plain) == 4 and len(self.columns) < len(self._unseen):
            return None
        return Holdings(plain, hands, self._names, self._unseen).sampler

    def _choose(self, plain: Callable[[], Sampler | None]) -> _Pilot | None:
        shuffled = ShuffledCandidates(self._unseen, len(self.columns))
        if best := self._pilot(shuffled, _SHUFFLED, _COMMON_SHUFFLED):
            return best
        counted = self._counted(seat for seat, each in self._seats.items() if is_simple(*each))
        if best := self._pilot(counted, _COUNTED, _COUNTED * _COMMON_COUNTED):
            return best
        most = max(_PILOT_WORK // self._work(), _COUNTED * _FITTING)
        for candidates, price in ((plain(), _PLAIN), (counted, _COUNTED), (shuffled, _SHUFFLED)):
            best = self._pilot(candidates, price, best.cost - 1 if best else most) or best
        return best or self._pilot(self._counted(self._seats), _COUNTED, most)

    def check_sampled(self) -> None:
        if self._seats and self.sampler is None:
            raise InputError(
                f"deals that fit the {whose(self._names, self._seats)} are too rare to find, if "
                "there are any: loosen the conditions, or make some cards known"
            )

    def nominal_cost(self) -> float:
        """Return what these holdings add to a deal's frozen cost."""
        return nominal_cost(self.attempts)

    @LazyAttribute
    def _hands(self) -> int | None:
        """How many fit, if just one seat has a condition and they can be counted."""
        seat, *others = self._seats
        if others:
            return None
        diagram = self._diagram(seat)
        return fitting_hands(*self._seats[seat]) if diagram is None else diagram.hands

    def probability(self) -> Fraction:
        from fractions import Fraction

        if not self._seats:
            return Fraction(1)
        if self._hands is None:
            raise InputError(
                f"the deals that fit the {whose(self._names, self._seats)} cannot be counted: "
                "estimate their share with simulate and Holding.fits"
            )
        return self._share(min(self._seats), self._hands)
