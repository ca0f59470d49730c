"""Equity by enumeration."""

import contextlib

import numpy as np
from numpy.typing import NDArray

from fastdeck._core.scorer import Scorer
from fastdeck._support.progress import Progress, progress_bar
from fastdeck._support.tasks import WORTH_A_THREAD_NS, even_spans, results, threads_for
from fastdeck.dealing.setup import Setup
from fastdeck.montecarlo.enumeration import Enumeration

# These are in estimated costs, not measured times, so that every machine decides alike. The
# estimates may fall as the code gets quicker, but must not rise: an exact answer stays exact.
QUICK_NS = 10**9
HOUR_NS = 3600 * 10**9


class ExactJob:
    """An enumeration, sized before it is run."""

    def __init__(self, setup: Setup, scorer: Scorer, score_ns: float) -> None:
        self._setup, self._scorer = setup, scorer
        self._walk = self._new_walk()
        self.deals, rows, self._parts = self._walk.size()  # at most so many: ranges collide
        self.nanoseconds = rows * int(6 + score_ns)

    def _new_walk(self) -> Enumeration:
        setup, walk = self._setup, Enumeration(self._scorer)
        ranged = [seat for seat, _ in setup.known.ranges]
        walk.set_position(setup.known.row, setup.unseen, ranged, setup.sampler)
        return walk

    def run(
        self, threads: int | None, progress: Progress
    ) -> tuple[NDArray[np.float64], float, int]:
        """The weight of each seat's outcomes, the weight of all the deals, and their number."""
        if self._parts == 1 and progress is False:
            return self._walk.run(0, [])
        stopped: list[bool] = []
        small = self.nanoseconds < WORTH_A_THREAD_NS
        workers = 1 if small else threads_for(threads, self.nanoseconds)

        def run_part(part: int, _: int) -> tuple[NDArray[np.float64], float, int]:
            return (self._walk if workers == 1 else self._new_walk()).run(part, stopped)

        found = results(run_part, even_spans(self._parts, 1), workers, None, stopped)
        with contextlib.closing(found), progress_bar(progress, self._parts, "parts") as advance:
            pots, total, deals = next(found)
            advance(1)
            for more_pots, weight, more_deals in found:
                pots, total, deals = pots + more_pots, total + weight, deals + more_deals
                advance(1)
        return pots, total, deals
