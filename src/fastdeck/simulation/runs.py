"""The record of which deals a result was made from."""

from __future__ import annotations

import bisect
import operator
from typing import Any, NamedTuple, Self, TypeAlias

from numpy.random import SeedSequence

from fastdeck._core.key import Key
from fastdeck._support.results import Convertible
from fastdeck._support.seeds import restore_seed, seed_state, seed_text
from fastdeck.dealing.known_cards import Known
from fastdeck.errors import InputError


class SeedRuns(NamedTuple):
    """The deals of one seed that a result holds."""

    seed: SeedSequence
    spans: list[range]  # of deal numbers: rising, with no deal in two


Run: TypeAlias = tuple[SeedSequence, range]
Runs: TypeAlias = dict[tuple[int, ...], SeedRuns]  # by the words of the seed's key


def _with_span(held: SeedRuns, span: range, results: str) -> SeedRuns:
    """Return `held` with one more span, and refuse a deal that it holds already."""
    place = bisect.bisect(held.spans, span.start, key=operator.attrgetter("start"))
    for neighbour in held.spans[max(place - 1, 0) : place + 1]:
        shared = range(max(neighbour.start, span.start), min(neighbour.stop, span.stop))
        if shared:
            raise InputError(
                f"both {results} hold deals {shared.start:,} to {shared.stop - 1:,} of seed "
                f"{seed_text(held.seed)}; give each run its own start= or a spawned dealer"
            )
    return SeedRuns(held.seed, [*held.spans[:place], span, *held.spans[place:]])


def _merged(runs: Runs, more: list[Run], results: str) -> Runs:
    """Return the runs of both. `results` is what a refusal calls their owners."""
    merged = dict(runs)
    for seed, span in more:
        words = Key(seed).words
        if words in merged:
            merged[words] = _with_span(merged[words], span, results)
        else:
            merged[words] = SeedRuns(seed, [span])
    return merged


def _joined(spans: list[range]) -> list[range]:
    """Return rising spans, with each that begins where the last stops joined to it."""
    joined: list[range] = []
    for span in spans:
        if joined and joined[-1].stop == span.start:
            joined[-1] = range(joined[-1].start, span.stop)
        else:
            joined.append(span)
    return joined


class Simulated(Convertible):
    """A result that knows its deals: what estimates, groups and histograms have in common."""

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
        return sum(span.stop - span.start for held in self._runs.values() for span in held.spans)

    @property
    def runs(self) -> list[Run]:
        """Each seed, with a range of its deal numbers. An exact result has none."""
        if isinstance(self._runs, int):
            return []
        return [(held.seed, span) for held in self._runs.values() for span in _joined(held.spans)]

    @property
    def seed(self) -> SeedSequence | None:
        """The deals' seed. It is None for an exact result, or one merged from several seeds."""
        if isinstance(self._runs, int) or len(self._runs) != 1:
            return None
        (held,) = self._runs.values()
        return held.seed

    def _fields(self) -> dict[str, object]:
        return {"tried": self.tried, "exact": self.exact, "seed": self.seed}

    def _runs_with(self, other: Simulated) -> Runs:
        """Return the runs of both results, and refuse two that cannot be added."""
        results = type(self).__name__.lower().removesuffix("s") + "s"
        if isinstance(self._runs, int) or isinstance(other._runs, int):
            raise InputError(f"exact {results} hold every deal already, so nothing adds to them")
        if self._known != other._known:
            raise InputError(f"these {results} are of different games, seats or known cards")
        return _merged(self._runs, other.runs, results)

    def __radd__(self, zero: int) -> Self:
        """Take the 0 that `sum` begins with."""
        return self if isinstance(zero, int) and zero == 0 else NotImplemented

    def _state(self) -> dict[str, object]:
        return {
            "known": self._known.state(),
            "runs": [(seed_state(seed), span) for seed, span in self.runs],
            "every_deal": self.tried if self.exact else None,
        }

    def _restore(self, state: dict[str, Any]) -> None:
        runs = [(restore_seed(seed), span) for seed, span in state["runs"]]
        self._known = Known.from_state(state["known"])
        if state.get("every_deal") is not None:
            self._runs = state["every_deal"]
        else:
            self._runs = _merged({}, runs, "results")
