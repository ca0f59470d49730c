import random
from collections import defaultdict

import numpy as np
import pytest
from hypothesis import settings

import fastdeck as fd
from fastdeck._core import kernels

collect_ignore = ["fuzz"]  # programs for atheris, which few environments have

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--one-kernel", action="store_true", help="test only the kernel in use")
    parser.addoption("--few-cases", action="store_true", help="of each test, on each kernel")


def pytest_collection_modifyitems(config, items):
    """Where only the compiler or the platform differs, a spread of each test's cases will do."""
    if not config.getoption("few_cases"):
        return
    cases = defaultdict(list)
    for item in items:
        kernel = getattr(item, "callspec", None) and item.callspec.params.get("kernel")
        cases[item.nodeid.partition("[")[0], kernel].append(item)
    kept = set()
    for alike in cases.values():
        is_whole = (
            alike[0].get_closest_marker("every_case") or alike[0].path.parent.name == "stored"
        )
        kept.update(alike if is_whole else random.Random(1).sample(alike, min(len(alike), 4)))
    config.hook.pytest_deselected(items=[item for item in items if item not in kept])
    items[:] = [item for item in items if item in kept]


def pytest_generate_tests(metafunc):
    if "kernel" in metafunc.fixturenames:
        names = [fd.kernel()] if metafunc.config.getoption("one_kernel") else fd.kernels()
        metafunc.parametrize("kernel", names, indirect=True)


@pytest.fixture
def rng():
    return np.random.default_rng(1)


@pytest.fixture
def kernel(request):
    """Runs a test on each kernel that this processor has."""
    before = fd.kernel()
    kernels.use(request.param)
    yield request.param
    kernels.use(before)
