"""Turns deal numbers into cards, for one game, what is known of it and a seed. Never changes."""

from typing import Any, Self

from numpy.random import SeedSequence

from fastdeck._core.plan import Plan
from fastdeck._support.lazy import LazyAttribute
from fastdeck._support.machine import allocate
from fastdeck._support.pickling import Pickled
from fastdeck._support.seeds import Rng, key_of, restore_seed, seed_from, seed_state
from fastdeck.cards.arrays import Cards
from fastdeck.dealing.bulk import deal_ns, fill_rows
from fastdeck.dealing.deals import Deals
from fastdeck.dealing.joint import joint_draw, live_hands
from fastdeck.dealing.known import Known
from fastdeck.dealing.layout import places_of, steps_of


class Source(Pickled):
    def __init__(self, known: Known, rng: Rng) -> None:
        self.known, self.unseen = known, known.unseen()
        self.steps = steps_of(known, len(self.unseen))
        places, self._stacked_places = places_of(known, self.steps, len(self.unseen))
        self._places, self.live_hands = places, live_hands(known, self.unseen)
        self.deal_ns = deal_ns(len(self.unseen), max(*places, len(places)))
        self._pinned = [places[c] for seat, _ in known.ranges for c in known.hand_columns(seat)]
        self._picker = None
        if known.ranges:
            self._picker, pick_ns = joint_draw(self.live_hands, len(self.unseen))
            self.deal_ns += pick_ns
        self._seed_with(seed_from(rng))

    def _seed_with(self, seed: SeedSequence) -> None:
        self.seed, self._key = seed, key_of(seed)
        self.plan = self._plan(self._places)

    def reseeded(self, seed: SeedSequence) -> Self:
        """The same deal under another seed. The two share all that the seed does not decide."""
        twin = type(self).__new__(type(self))
        vars(twin).update(vars(self))
        vars(twin).pop("_stacking_plan", None)
        twin._seed_with(seed)
        return twin

    def _plan(self, places: list[int]) -> Plan:
        return Plan(self._key, self.unseen, places, self._pinned, self._picker)

    def deals(self, start: int, n: int, threads: int | None) -> Deals:
        out: Cards = allocate((n, len(self.known.row)))
        fill_rows(self.plan, start, out, self.deal_ns, threads)
        return Deals(self.known, self.seed, out, range(start, start + n))

    @LazyAttribute
    def _stacking_plan(self) -> Plan:
        return self._plan(self._stacked_places)

    def stacked_deck(self, number: int) -> bytes:
        """Every live card, in the order that gives this deal when it is dealt by hand."""
        out = allocate((1, len(self._stacked_places)))
        self._stacking_plan.deal(number, out)
        return out.tobytes()

    def _state(self) -> dict[str, Any]:
        return {"known": tuple(self.known), "seed": seed_state(self.seed)}

    def _restore(self, state: dict[str, Any]) -> None:
        Source.__init__(self, Known(*state["known"]), restore_seed(state["seed"]))
