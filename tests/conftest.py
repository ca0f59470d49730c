import pytest
from hypothesis import settings

import fastdeck as fd
from fastdeck._core import kernels

collect_ignore = ["fuzz"]  # programs for atheris, which few environments have

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--one-kernel", action="store_true", help="test only the kernel in use")


def pytest_generate_tests(metafunc):
    if "kernel" in metafunc.fixturenames:
        names = [fd.kernel()] if metafunc.config.getoption("one_kernel") else fd.kernels()
        metafunc.parametrize("kernel", names, indirect=True)


@pytest.fixture
def kernel(request):
    """Runs a test on each kernel that this processor has."""
    before = fd.kernel()
    kernels.use(request.param)
    yield request.param
    kernels.use(before)
