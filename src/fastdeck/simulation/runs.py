"""Which deals a result was made from."""

from __future__ import annotations

import bisect
from typing import Any, Self, TypeAlias

from numpy.random import SeedSequence

from fastdeck._core.key import Key
from fastdeck._support.results import Convertible
from fastdeck._support.seeds import restore_seed, seed_state, seed_text
from fastdeck.dealing.known_cards import Known
from fastdeck.errors import InputError

Run: TypeAlias = tuple[SeedSequence, range]
# By the words of a key: its seed, and the start and stop of each of its runs, rising.
Runs: TypeAlias = dict[tuple[int, ...], tuple[SeedSequence, list[tuple[int, int]]]]


def _merged(runs: Runs, more: list[Run], results: str) -> Runs:
    merged = dict(runs)
    for seed, span in more:
        words = Key(seed).words
        seed, spans = merged.get(words, (seed, []))
        place = bisect.bisect(spans, (span.start, span.stop))
        for start, stop in spans[max(place - 1, 0) : place + 1]:
            if start < span.stop and span.start < stop:
                raise InputError(
                    f"both {results} hold deals {max(start, span.start):,} to "
                    f"{min(stop, span.stop) - 1:,} of seed {seed_text(seed)}; "
                    "give each run its own start= or a spawned dealer"
                )
        merged[words] = seed, [*spans[:place], (span.start, span.stop), *spans[place:]]
    return merged


class Simulated(Convertible):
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
        return sum(stop - start for _, spans in self._runs.values() for start, stop in spans)

    @property
    def runs(self) -> list[Run]:
        """Each seed, with a range of its deal numbers. An exact result has none."""
        runs: list[Run] = []
        for seed, spans in () if isinstance(self._runs, int) else self._runs.values():
            for k, (start, stop) in enumerate(spans):
                joins_the_last = k and spans[k - 1][1] == start
                runs.append((seed, range(runs.pop()[1].start if joins_the_last else start, stop)))
        return runs

    @property
    def seed(self) -> SeedSequence | None:
        """None for an exact result, and once results of several seeds have been merged."""
        if isinstance(self._runs, int) or len(self._runs) != 1:
            return None
        return next(iter(self._runs.values()))[0]

    def _fields(self) -> dict[str, Any]:
        return {"tried": self.tried, "exact": self.exact, "seed": self.seed}

    def _runs_with(self, other: Simulated) -> Runs:
        results = f"{type(self).__name__.lower()}s"
        if isinstance(self._runs, int) or isinstance(other._runs, int):
            raise InputError(f"exact {results} hold every deal already, so nothing adds to them")
        if self._known != other._known:
            raise InputError(f"these {results} are of different games, seats or known cards")
        return _merged(self._runs, other.runs, results)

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
        self._runs = state.get("every_deal") or _merged({}, runs, "results")
