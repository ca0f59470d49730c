"""Dask, with a real scheduler on loopback."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import fastdeck as fd

LOOPBACK = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp://"}
LOOPBACK["processes"] = False


class Finished(Exception):
    pass


@pytest.mark.slow
def test_an_adaptive_cluster_grows():
    distributed = pytest.importorskip("distributed")

    def slow(deals):
        time.sleep(0.1)
        return deals.board

    def stop_once_grown(count):
        if len(cluster.workers) > 2:
            raise Finished

    options = {"n_workers": 0, "threads_per_worker": 1, **LOOPBACK}
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as client:
        cluster.adapt(minimum=0, maximum=3, interval="200ms")
        with pytest.raises(Finished):
            fd.simulate(slow, fd.Dealer(), 500, batch=1, executor=client, progress=stop_once_grown)


@pytest.mark.slow
def test_a_client_is_sized_by_its_cluster(monkeypatch):
    distributed = pytest.importorskip("distributed")

    def columns(deals):
        return {"a": np.sqrt(deals.board[:, 0] + 0.1), "b": deals.another(0).board[:, 0]}

    def run(**options):
        ratio = fd.simulate(columns, fd.Dealer(rng=1), 9000, batch=100, **options).ratio("a", "b")
        found = fd.histogram(lambda d: d.board, fd.Dealer(rng=1), 10**5, bins=52, **options)
        return ratio.mean, ratio.stderr, found.counts.tolist()

    options = {"n_workers": 1, "threads_per_worker": 19, **LOOPBACK}
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as client:
        sent, told, submit = [], [], client.submit
        monkeypatch.setattr(client, "submit", lambda *a, **k: sent.append(k) or submit(*a, **k))
        assert run(executor=client, progress=lambda _: told.append(len(sent))) == run()
        assert told[0] == 4 * 19
        assert run(executor=client.get_executor(retries=2)) == run() and sent[-1]["retries"] == 2


def test_a_targets_checkpoints_travel_together():
    class Counting(ThreadPoolExecutor):
        tasks = 0

        def submit(self, *task):
            self.tasks += 1
            return super().submit(*task)

    options, checked = {"target_stderr": 1.5e-4, "rng": 1}, []
    with Counting(1) as pool:
        found = fd.equity(["AhKh", "2c2d"], **options, executor=pool, progress=checked.append)
    assert found.to_dict() == fd.equity(["AhKh", "2c2d"], **options).to_dict()
    assert 4 * pool.tasks < len(checked)


def test_threads_sizes_an_executor_that_does_not_say():
    class Bare:
        sent = 0

        def submit(self, function, *arguments):
            self.sent += 1
            return pool.submit(function, *arguments)

    def stop(count):
        raise Finished

    with ThreadPoolExecutor(1) as pool, pytest.raises(Finished):
        bare = Bare()
        fd.simulate(
            lambda d: d.board, fd.Dealer(), 999, batch=1, executor=bare, threads=50, progress=stop
        )
    assert bare.sent == 200


@pytest.mark.slow
def test_equities_run_on_a_client_and_one_that_cannot_serve_is_refused():
    distributed = pytest.importorskip("distributed")
    rows, options = [["AhKh", "QQ+"], ["7c7d", "Ac"]], {"trials": 9999, "rng": 1}
    with (
        distributed.LocalCluster(n_workers=1, **LOOPBACK) as cluster,
        distributed.Client(cluster) as client,
    ):
        found = fd.equities(rows, **options, executor=client)
    assert found.to_dict() == fd.equities(rows, **options).to_dict()
    with pytest.raises(ValueError, match="closed"):
        fd.equities(rows, **options, executor=client)

    async def asynchronously():
        async with (
            distributed.LocalCluster(n_workers=0, asynchronous=True, **LOOPBACK) as cluster,
            distributed.Client(cluster, asynchronous=True) as client,
        ):
            with pytest.raises(ValueError, match="asynchronous=False"):
                fd.equity(rows[0], **options, executor=client)

    asyncio.run(asynchronously())
