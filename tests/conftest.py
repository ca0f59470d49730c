import pytest
from hypothesis import settings

import fastdeck as fd
from fastdeck._core import kernels

collect_ignore = ["fuzz"]  # programs for atheris, which few environments have

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(params=fd.kernels())
def kernel(request):
    """Runs a test on each kernel that this processor has."""
    before = fd.kernel()
    kernels.use(request.param)
    yield request.param
    kernels.use(before)
