"""Which deals a result was made from."""

from __future__ import annotations

import bisect
from collections.abc import Iterable
from typing import Any, NamedTuple, Self, TypeAlias

from numpy.random import SeedSequence

from fastdeck._core.key import Key
from fastdeck._support.results import Result
from fastdeck._support.seeds import restore_seed, seed_state, seed_text
from fastdeck.dealing.known import Known
from fastdeck.errors import InputError

Run: TypeAlias = tuple[SeedSequence, range]


class _Entry(NamedTuple):
    words: tuple[int, ...]
    start: int
    stop: int
    order: int  # seeds are listed as they were added
    seed: SeedSequence


def _joined(entries: Iterable[_Entry]) -> list[_Entry]:
    """Sorted, with neighbours joined."""
    joined: list[_Entry] = []
    for entry in sorted(entries):
        last = joined[-1] if joined else None
        if last and (last.words, last.stop) == (entry.words, entry.start):
            joined[-1] = last._replace(stop=entry.stop, order=min(last.order, entry.order))
        else:
            joined.append(entry)
    return joined


class Runs(NamedTuple):
    """Runs that share no deal. They lie in sorted lists, each under half as long as the one before.
    A sum shares the long lists with its larger part, so adding many results is not quadratic."""

    lists: tuple[list[_Entry], ...]
    orders: range

    @classmethod
    def of(cls, runs: list[Run]) -> Runs:
        entries = (
            _Entry(Key(seed).words, span.start, span.stop, order, seed)
            for order, (seed, span) in enumerate(runs)
        )
        return cls((_joined(entries),), range(len(runs)))

    def entries(self) -> list[_Entry]:
        return [entry for entries in self.lists for entry in entries]

    def listed(self) -> list[Run]:
        by_seed: dict[tuple[int, ...], list[_Entry]] = {}
        for entry in _joined(self.entries()):
            by_seed.setdefault(entry.words, []).append(entry)
        groups = sorted(by_seed.values(), key=lambda group: min(entry.order for entry in group))
        return [(group[0].seed, range(e.start, e.stop)) for group in groups for e in group]

    def _refuse_shared(self, new: _Entry, results: str) -> None:
        for entries in self.lists:
            before = bisect.bisect_left(entries, (new.words, new.stop)) - 1
            old = entries[before]
            if before >= 0 and old.words == new.words and old.stop > new.start:
                raise InputError(
                    f"both {results} hold deals {max(old.start, new.start):,} to "
                    f"{min(old.stop, new.stop) - 1:,} of seed {seed_text(new.seed)}; "
                    "give each run its own start= or a spawned dealer"
                )

    def merge(self, other: Runs, results: str) -> Runs:
        if len(self.orders) >= len(other.orders):
            large, small, shift = self, other, self.orders.stop - other.orders.start
            orders = range(self.orders.start, self.orders.stop + len(other.orders))
        else:
            large, small, shift = other, self, other.orders.start - self.orders.stop
            orders = range(other.orders.start - len(self.orders), other.orders.stop)
        added = [entry._replace(order=entry.order + shift) for entry in small.entries()]
        for entry in added:
            large._refuse_shared(entry, results)
        lists = list(large.lists)
        while lists and len(lists[-1]) <= 2 * len(added):
            added += lists.pop()
        return Runs((*lists, _joined(added)), orders)


class Simulated(Result):
    """What an estimate and a histogram have in common."""

    _known: Known
    _runs: Runs | int  # or for an exact result, the number of all the deals

    @property
    def exact(self) -> bool:
        """Whether every deal was counted, and none sampled."""
        return isinstance(self._runs, int)

    @property
    def tried(self) -> int:
        """The number of deals, with those that `where` refused."""
        if isinstance(self._runs, int):
            return self._runs
        return sum(entry.stop - entry.start for entry in self._runs.entries())

    @property
    def runs(self) -> list[Run]:
        """Each seed, with a range of its deal numbers. An exact result has none."""
        return [] if isinstance(self._runs, int) else self._runs.listed()

    @property
    def seed(self) -> SeedSequence | None:
        """None for an exact result, and once results of several seeds have been merged."""
        entries = [] if isinstance(self._runs, int) else self._runs.entries()
        seeds = {entry.words: entry.seed for entry in entries}
        return next(iter(seeds.values())) if len(seeds) == 1 else None

    def _fields(self) -> dict[str, Any]:
        return {"tried": self.tried, "exact": self.exact, "seed": self.seed}

    def _runs_with(self, other: Simulated) -> Runs:
        results = f"{type(self).__name__.lower()}s"
        if isinstance(self._runs, int) or isinstance(other._runs, int):
            raise InputError(f"exact {results} hold every deal already, so nothing adds to them")
        if self._known != other._known:
            raise InputError(f"these {results} are of different games, seats or known cards")
        return self._runs.merge(other._runs, results)

    def __radd__(self, zero: int) -> Self:
        return self if isinstance(zero, int) and zero == 0 else NotImplemented

    def _state(self) -> dict[str, Any]:
        return {
            "known": self._known.state(),
            "runs": [(seed_state(seed), span) for seed, span in self.runs],
            "every_deal": self.tried if self.exact else None,
        }

    def _restore(self, state: dict[str, Any]) -> None:
        runs = [(restore_seed(seed), span) for seed, span in state["runs"]]
        self._known = Known.from_state(state["known"])
        self._runs = state.get("every_deal") or Runs.of(runs)
