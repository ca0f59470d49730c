"""Each benchmark records a piece of work, who did it, and how many items one call makes.

At the end, the rows that targets.py compares are timed again, in alternation, so that a slow spell
of the machine falls on both. report.py prints it all.
"""

import gc
import math
import statistics
import time
from collections.abc import Callable
from types import SimpleNamespace
from typing import NamedTuple

import pytest
from targets import RACES, on

import fastdeck as fd
from fastdeck._core import kernels

BEST_KERNEL = fd.kernels()[0]


@pytest.fixture(autouse=True)
def best_kernel():
    kernels.use(BEST_KERNEL)


@pytest.fixture(
    params=[
        pytest.param(name, marks=[] if name in (BEST_KERNEL, "avx2") else [pytest.mark.slow])
        for name in fd.kernels()
    ]
)
def ours(request, best_kernel):
    """Runs a benchmark on each kernel, and gives the name of its row."""
    kernels.use(request.param)
    return on(request.param)


class Timed(NamedTuple):
    each: float  # seconds an item
    one_round: Callable[[], float]  # times it again


RACED = {row for race in RACES for row in race.rows}
TIMED = {}
ROUNDS = range(3, 16)
SECONDS = 0.6  # for each race
SHORTEST_ROUND = 0.01


@pytest.fixture
def timed(benchmark):
    """`count` is the items that a call makes, or a function from its result to that."""

    def run(work, who, count, call, rounds=15, iterations=1):
        benchmark.group = work
        kernel = fd.kernel()
        warmup = int(rounds > 1)
        result = benchmark.pedantic(
            call, rounds=rounds, iterations=iterations, warmup_rounds=warmup
        )
        count_of = count if callable(count) else lambda _: count
        benchmark.extra_info.update(who=who, count=count_of(result))

        def one_round():
            # Long enough that the other side's round has not emptied the caches for most of it.
            calls = math.ceil(SHORTEST_ROUND / median)
            kernels.use(kernel)
            began = time.perf_counter()
            for _ in range(calls):
                found = call()
            return (time.perf_counter() - began) / calls / count_of(found)

        if (work, who) in RACED and benchmark.stats:
            median = benchmark.stats.stats.median
            each = median / count_of(result)
            if (work, who) not in TIMED or each < TIMED[work, who].each:
                TIMED[work, who] = Timed(each, one_round)  # the quicker of rows that share a name
        return result

    return run


def median_ratios(our_rows, peer):
    """A round of the peer, then one of each of our rows, and so on."""
    rounds = []
    end = time.perf_counter() + SECONDS * len(our_rows)
    while len(rounds) < ROUNDS.start or (len(rounds) + 1 in ROUNDS and time.perf_counter() < end):
        theirs = TIMED[peer].one_round()
        rounds.append([theirs / TIMED[ours].one_round() for ours in our_rows])
    return dict(zip(our_rows, map(statistics.median, zip(*rounds, strict=True)), strict=True))


def pytest_benchmark_update_json(output_json):
    gc.freeze()  # the rows' inputs are kept, and collections should not have to walk them
    by_peer = {}
    for race in RACES:
        ours, peer = race.rows
        if ours in TIMED and peer in TIMED and ours != peer:
            by_peer.setdefault(peer, {})[ours] = race.least
    output_json["kernel"] = BEST_KERNEL
    output_json["ratios"] = [
        {"ours": ours, "peer": peer, "least": targets[ours], "ratio": ratio}
        for peer, targets in by_peer.items()
        for ours, ratio in median_ratios(list(targets), peer).items()
    ]


def pytest_collection_modifyitems(items):
    """Shuffling goes first, and the article algorithms first in that."""
    items.sort(key=lambda item: (item.path.stem != "test_shuffling", "article" not in item.name))


@pytest.fixture
def xiapl():
    """That peer's calls, set to enumerate on one thread."""
    simulation = pytest.importorskip("xiapl.simulation")
    from xiapl.card import Card
    from xiapl.range import Range
    from xiapl.utils import cards_to_mask

    exact = simulation.SimulationOptions.exact()
    exact.threads = 1
    return SimpleNamespace(
        mask=lambda text: cards_to_mask([Card.from_string(card) for card in text.split()]),
        exact=exact,
        equity=simulation.calculate_equity,
        range_equity=simulation.calculate_range_equity,
        Range=Range,
    )
