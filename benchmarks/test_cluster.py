"""A run on a local Dask cluster with its default settings, by the worker's processor time."""

import contextlib
import sys
import time

import numpy as np
import pytest
from works import ON_A_CLUSTER

import fastdeck as fd
from fastdeck._core import kernels

N = 100_000_000


def showdowns(deals):
    return deals.showdown(threads=1).shares[:, 0]


def temporaries(deals):
    ranks = (deals.cards // 4).astype(np.float32)
    return np.sqrt(ranks + 1).sum(axis=1) > (ranks * ranks).max(axis=1) / 3


@contextlib.contextmanager
def local_cluster():
    """It lives for one round only, since even an idle one would disturb the other rows."""
    distributed = pytest.importorskip("distributed")
    pytest.importorskip("cloudpickle").register_pickle_by_value(sys.modules[__name__])
    options = {"n_workers": 1, "threads_per_worker": 1, "host": "127.0.0.1"}
    with (
        distributed.LocalCluster(dashboard_address="127.0.0.1:0", **options) as cluster,
        distributed.Client(cluster) as client,
    ):
        client.run(kernels.use, fd.kernel())
        yield client


def processor_time(statistic, client):
    def clock():
        return sum(client.run(time.process_time).values()) if client else time.process_time()

    dealer = fd.Dealer("holdem", 6, rng=1)
    fd.simulate(statistic, dealer, 1000, executor=client)  # a new worker has its imports to do
    began = clock()
    fd.simulate(statistic, dealer, N, threads=1, executor=client)
    return clock() - began


@pytest.mark.slow
@pytest.mark.parametrize("statistic", [showdowns, temporaries])
@pytest.mark.parametrize("who", ["fastdeck", "fastdeck, on Dask"])
def test_processor_time(timed, statistic, who):
    def run():
        """Return a count that makes the time for each item come out as processor time."""
        began = time.perf_counter()
        with local_cluster() if "Dask" in who else contextlib.nullcontext() as client:
            used = processor_time(statistic, client)
        return N * (time.perf_counter() - began) / used

    assert timed(ON_A_CLUSTER + statistic.__name__, who, lambda count: count, run, 1) > 0
