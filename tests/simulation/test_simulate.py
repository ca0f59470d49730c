import multiprocessing
import operator
import os
import pickle
import signal
import threading
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest
from helpers import output_of

import fastdeck as fd

BOARD = operator.attrgetter("board")  # a statistic that a new process can unpickle


def roots(deals):
    return np.sqrt(deals.board[:, :2] + 0.1)


def high(deals):
    return deals.cards[:, 0] > 30


def dealer():
    return fd.Dealer(hands={1: "TT+"}, rng=1, start=5)


def bits(estimate):
    return estimate.n, np.array([estimate.mean, estimate.stderr]).tobytes()


@pytest.mark.parametrize(
    "statistic",
    [
        roots,
        high,
        lambda d: d.board,
        lambda d: 1e12 + d.board[:, 0],
        lambda d: -d.board.astype("i1"),
    ],
)
@pytest.mark.parametrize("where", [None, high])
def test_matches_numpy(statistic, where):
    source = dealer()
    deals = source[5:200_005]
    values = statistic(deals[where(deals)] if where else deals).astype(np.longdouble)
    estimate = fd.simulate(statistic, source, 200_000, where=where)
    assert (estimate.n, estimate.tried, source.position) == (len(values), 200_000, 200_005)
    assert estimate.mean == pytest.approx(values.mean(axis=0), rel=1e-14)
    assert estimate.stderr == pytest.approx(
        values.std(axis=0, ddof=1) / len(values) ** 0.5, rel=1e-7
    )


@pytest.mark.parametrize("target", [None, 0.0012])
def test_the_same_bits_everywhere(target):
    def run(**options):
        source = dealer()
        estimate = fd.simulate(roots, source, 3_000_000, target_stderr=target, **options)
        return bits(estimate), source.position

    expected = run(threads=1)
    assert run(threads=3) == run(threads=-1) == run() == expected
    assert (expected[1] < 3_000_005) == bool(target)
    with ThreadPoolExecutor(2) as pool:
        assert run(executor=pool) == expected


def test_a_statistic_may_keep_a_buffer():
    buffer = np.empty(1 << 16)

    def five_ranks(deals):
        total = buffer[: len(deals)]
        total[:] = 0
        for cards in deals.cards.T:
            total += cards >> 2
        return total

    found = fd.simulate(five_ranks, fd.Dealer.from_deck(range(52), 5, rng=1), 4_000_000)
    assert abs(found.mean - 30) < 4 * found.stderr < 0.02


@pytest.mark.parametrize(
    "options", [{"n": 10**6}, {"n": 5000, "batch": 50}, {"exact": True, "batch": 1000}]
)
def test_the_users_functions_stay_on_the_callers_thread(options):
    seen, source = set(), fd.Dealer.from_deck(range(52), 3)

    def noted(deals):
        seen.add(threading.current_thread())
        return deals.cards.max(axis=1) > 9

    fd.simulate(noted, source, where=noted, **options)
    fd.histogram(noted, source, where=noted, bins=2, **options)
    assert seen == {threading.current_thread()}
    fd.simulate(noted, source, threads=2, **options)
    assert len(seen) > 1


@pytest.mark.parametrize(("threads", "shared"), [(None, True), (1, False)])
def test_slow_dealing_is_shared_out_by_default(monkeypatch, threads, shared):
    started, start = [], threading.Thread.start
    monkeypatch.setattr("fastdeck._support.tasks.usable_cores", lambda: 2)
    monkeypatch.setattr(threading.Thread, "start", lambda t: started.append(t) or start(t))
    source = fd.Dealer("bridge", hands={"N": fd.Holding(points=(15, 17))})
    fd.simulate(high, source, 40_000, threads=threads)
    assert bool(started) == shared


def test_worker_processes():
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        apart = fd.simulate(BOARD, dealer(), 10**6, executor=pool)
        equity = fd.equity(["AK", "22"], trials=10**6, rng=1, executor=pool)
    assert bits(apart) == bits(fd.simulate(BOARD, dealer(), 10**6))
    assert equity.to_dict() == fd.equity(["AK", "22"], trials=10**6, rng=1).to_dict()


def test_tasks_are_small_and_few_are_in_flight():
    class Recorder:
        _max_workers = 2
        waiting = most = largest = 0

        def submit(self, task, *span):
            self.waiting += 1
            self.most = max(self.most, self.waiting)
            self.largest = max(self.largest, len(pickle.dumps((task, span))))
            future = Future()
            future.set_result(task(*span))
            return future

        def collected(self, _):
            self.waiting -= 1

    recorder = Recorder()
    fd.simulate(high, dealer(), 5_000_000, executor=recorder, progress=recorder.collected)
    assert recorder.most == 8 and recorder.largest < 2000


@pytest.mark.slow
def test_a_dask_worker_killed_during_the_run():
    distributed = pytest.importorskip("distributed")
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
    }

    def statistic(deals):  # local, so that it is sent by value
        return np.sqrt(deals.board[:, 0] + 0.1)

    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as client:
        victims, finished = [min(client.run(os.getpid).values())], []

        def kill_one(count):
            finished.append(count)
            if len(finished) == 10:
                os.kill(victims.pop(), signal.SIGKILL)

        estimate = fd.simulate(statistic, dealer(), 20_000_000, executor=client, progress=kill_one)
        equity = fd.equity(["AK", "22"], target_stderr=3e-4, rng=1, executor=client)
        with pytest.raises(ZeroDivisionError, match="in deals 5 to"):
            fd.simulate(lambda deals: 1 // 0, dealer(), 1000, executor=client)
    assert not victims and len(finished) > 40
    assert bits(estimate) == bits(fd.simulate(statistic, dealer(), 20_000_000, threads=1))
    assert equity.to_dict() == fd.equity(["AK", "22"], target_stderr=3e-4, rng=1).to_dict()


def test_estimates_add_up_but_never_count_a_deal_twice():
    source = dealer()
    parts = [fd.simulate(roots, source, 1000, start=start) for start in (2000, 0, 1000)]
    total, whole = sum(pickle.loads(pickle.dumps(parts))), fd.simulate(roots, source, 3000, start=0)
    assert (total.n, total.runs[0][1], source.position) == (3000, range(3000), 5)
    assert (total.mean, total.stderr) == (pytest.approx(whole.mean), pytest.approx(whole.stderr))
    with pytest.raises(ValueError, match="both estimates hold deals 2,999 to 2,999"):
        total + fd.simulate(roots, dealer(), 10, start=2999)
    with pytest.raises(ValueError, match="different games"):
        total + fd.simulate(roots, fd.Dealer(rng=2), 10)
    assert (total + fd.simulate(roots, source.spawn(1)[0], 10)).seed is None


def test_a_target_is_not_met_before_the_statistic_has_varied():
    def royal(deals):
        return fd.evaluate(deals.board) == 7462

    estimate = fd.simulate(royal, fd.Dealer(rng=1), 500_000, target_stderr=0.01)
    assert (estimate.n, estimate.reached) == (500_000, False)
    estimate = fd.simulate(high, fd.Dealer(rng=1), 10**12, target_stderr=0.001)
    assert estimate.reached and estimate.n < 400_000


def test_a_target_is_met_by_continuous_and_by_rarely_kept_statistics():
    values = np.random.default_rng(0).random(52)
    estimate = fd.simulate(lambda d: fd.tally(d.cards, values), dealer(), 10**6, target_stderr=1)
    assert estimate.reached and estimate.n < 10**5
    options = {"where": lambda d: d.numbers % 50_000 == 0, "target_stderr": 0.1}
    assert fd.simulate(high, fd.Dealer(rng=1), 10**8, **options).reached


def test_stop_iteration_in_the_statistic_is_an_error():
    with pytest.raises(RuntimeError, match="StopIteration"):
        fd.simulate(lambda deals: next(iter(())), dealer(), 10, threads=1)


def test_no_kept_deals_give_no_mean():
    estimate = fd.simulate(high, dealer(), 100, where=lambda d: d.cards[:, 0] > 99)
    assert estimate.n == 0 and np.isnan(estimate.mean)


@pytest.mark.parametrize(
    ("statistic", "message"),
    [
        (lambda d: {}[0] if 100_000 in d.numbers else high(d), r"dealer\[\d{5}:1\d{5}\]"),
        (lambda d: np.where(d.numbers == 77, np.nan, 1), "nan for deal 77"),
        (lambda d: 1.0, "shape"),
        (lambda d: np.ma.array(high(d), mask=high(d)), "masked"),
        (lambda d: [[1], [1, 2]], "one length"),
        (lambda d: d.hands, "shape"),
        (lambda d: d.board.astype(str), "numbers or booleans"),
        (lambda d: d.board[:, : 1 + (d.numbers[0] > 5)], "shape"),
    ],
)
def test_an_error_names_its_deals_and_leaves_the_dealer(statistic, message):
    source = dealer()
    with pytest.raises((fd.FastdeckError, KeyError), match=message):
        fd.simulate(statistic, source, 300_000, threads=2)
    assert source.position == 5


def test_progress_is_quiet_off_a_terminal_unless_asked_for(capsys):
    fd.simulate(high, dealer(), 1000)
    assert capsys.readouterr().err == ""
    fd.simulate(high, dealer(), 1000, progress=True)
    assert "deals" in capsys.readouterr().err


def test_progress_needs_only_write_and_leaves_nothing_behind():
    code = """
import multiprocessing, sys, threading, types
shown = []
sys.stderr = types.SimpleNamespace(write=shown.append)
for progress in (None, True):
    fd.simulate(lambda deals: deals.board, fd.Dealer(), 1000, progress=progress)
sys.stderr = sys.__stderr__
multiprocessing.set_start_method("spawn")
print(threading.active_count(), "deals" in "".join(shown))
"""
    assert output_of(code) == "1 True"


def test_a_tuple_of_columns_is_not_read_as_rows():
    with pytest.raises(TypeError, match="tuple of arrays"):
        fd.simulate(lambda d: (d.cards[:, 0], d.cards[:, 1]), fd.Dealer("holdem", 2, rng=1), 2)
