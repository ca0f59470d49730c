"""Each benchmark records a piece of work, who did it, and how many items one call makes.

report.py turns those into times per item, and into ratios between rows of the same run.
"""

from types import SimpleNamespace

import pytest

import fastdeck as fd
from fastdeck._core import kernels

# The targets are set for AVX2, so that kernel has the rows that are named just "fastdeck".
HEADLINE = "avx2" if "avx2" in fd.kernels() else fd.kernels()[0]


@pytest.fixture(autouse=True)
def headline_kernel():
    kernels.use(HEADLINE)


@pytest.fixture(params=fd.kernels())
def ours(request, headline_kernel):
    """Runs a benchmark on each kernel; gives the name of its row."""
    kernels.use(request.param)
    return "fastdeck" if request.param == HEADLINE else f"fastdeck, {request.param}"


@pytest.fixture
def timed(benchmark):
    def run(work, who, count, call, rounds=30, iterations=1):
        benchmark.group = work
        benchmark.extra_info.update(who=who, count=count, kernel=HEADLINE)
        warmup = int(rounds > 1)
        return benchmark.pedantic(call, rounds=rounds, iterations=iterations, warmup_rounds=warmup)

    return run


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
