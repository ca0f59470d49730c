"""Turns deal numbers into cards, for one game, what is known of it and a seed. Never changes."""

from typing import Any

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
        self._set_up(known, rng)

    def _set_up(self, known: Known, rng: Rng) -> None:
        self.known, self.unseen = known, known.unseen()
        self.steps = steps_of(known, len(self.unseen))
        places, self._stacked_places = places_of(known, self.steps, len(self.unseen))
        self.deal_ns = deal_ns(len(self.unseen), max(*places, len(places)))
        self._pinned = [places[c] for seat, _ in known.ranges for c in known.hand_columns(seat)]
        self._picker = None
        if known.ranges:
            self._picker, pick_ns = joint_draw(live_hands(known, self.unseen), len(self.unseen))
            self.deal_ns += pick_ns
        self.seed = seed_from(rng)
        self._key = key_of(self.seed)
        self.plan = self._plan(places)

    def _plan(self, places: list[int]) -> Plan:
        return Plan(self._key, self.unseen, places, self._pinned, self._picker)

    def rows(self, start: int, n: int, threads: int | None) -> Cards:
        out: Cards = allocate((n, len(self.known.row)))
        fill_rows(self.plan, start, out, self.deal_ns, threads)
        return out

    def deals(self, start: int, n: int, threads: int | None) -> Deals:
        return Deals(self.known, self.seed, self.rows(start, n, threads), range(start, start + n))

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
        self._set_up(Known(*state["known"]), restore_seed(state["seed"]))
