"""A run that goes on from its checkpoint ends as an unbroken run does."""

import errno
import functools
import os
import pickle
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import fastdeck as fd
from fastdeck.export.files import replacing
from fastdeck.simulation.bins import Bins


def columns(deals):
    roots = np.sqrt(deals.cards.max(axis=1) + 0.1)
    return {"root": roots, "low": deals.cards.min(axis=1)}


def highest(deals):
    return deals.cards.max(axis=1)


def no_twos(deals):
    return deals.cards.min(axis=1) > 0


def holdem(**options):
    return fd.Dealer(**{"players": 2, "hands": {1: "TT+"}, "rng": 1, "start": 5} | options)


def held():
    return fd.Dealer.from_deck(range(24), 3, hands={0: fd.Holding.count("2c 2d 3h 7s", "1+")})


def stop_after(count):
    left = iter(range(count - 1))

    def progress(_):
        if next(left, None) is None:
            raise KeyboardInterrupt

    return progress


RUNS = {
    "mean": (fd.simulate, columns, holdem, {"n": 700_000}),
    "target": (fd.simulate, columns, holdem, {"n": 10**9, "batch": 500, "target_stderr": 0.05}),
    "where": (fd.simulate, highest, holdem, {"n": 5000, "batch": 400, "where": no_twos}),
    "counts": (fd.histogram, highest, holdem, {"n": 700_000, "bins": [9, 45.5, 52], "start": 77}),
    "many bins": (fd.histogram, highest, holdem, {"n": 9000, "batch": 999, "bins": 300_000}),
    "exact": (fd.simulate, columns, held, {"exact": True, "batch": 99}),
    "exact counts": (
        fd.histogram,
        highest,
        lambda: fd.Dealer.from_deck([0, 1, 2] * 50, 30),
        {"exact": True, "batch": 40, "bins": 3, "where": no_twos},
    ),
}


@pytest.mark.parametrize("name", RUNS)
def test_going_on_gives_the_unbroken_run(tmp_path, name):
    function, statistic, new_dealer, options = RUNS[name]
    unbroken, dealer, told = new_dealer(), new_dealer(), []
    expected = function(statistic, unbroken, **options)
    run = functools.partial(function, statistic, **options, checkpoint=tmp_path / "study.pickle")
    with ThreadPoolExecutor(2) as pool:
        for how in ({}, {"threads": 3}, {"executor": pool}):
            with pytest.raises(KeyboardInterrupt):
                run(dealer, progress=stop_after(2), **how)
    found = run(dealer, progress=told.append)
    assert found.to_dict() == expected.to_dict() and dealer.position == unbroken.position
    assert told[0] > told[1] and sum(told) == (dealer.distinct if found.exact else found.tried)
    assert repr(found.runs) == repr(expected.runs)

    finished, dealer = (tmp_path / "study.pickle").read_bytes(), new_dealer()
    assert run(dealer, progress=stop_after(1)).to_dict() == expected.to_dict()
    assert dealer.position == unbroken.position and os.listdir(tmp_path) == ["study.pickle"]
    assert (tmp_path / "study.pickle").read_bytes() == finished


def test_an_error_in_the_statistic_keeps_what_was_done(tmp_path):
    firsts, failures = [], [MemoryError]

    def fragile(deals):
        firsts.append(int(deals.numbers[0]))
        if firsts[-1] == 305 and failures:
            raise failures.pop()
        return highest(deals)

    options = {"n": 500, "batch": 100, "checkpoint": str(tmp_path / "study")}
    with pytest.raises(MemoryError):
        fd.simulate(fragile, holdem(), **options)
    firsts.clear()
    assert fd.simulate(fragile, holdem(), **options).n == 500 and firsts == [5, 5, 305, 405]


def test_ctrl_c_in_the_middle_of_adding_counts_nothing_twice(tmp_path, monkeypatch):
    merge, interrupt = Bins.merge, stop_after(3)
    run = functools.partial(fd.histogram, highest, holdem(), 500, bins=52, batch=100, start=0)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Bins, "merge", lambda *a: [merge(*a), interrupt(0)][0])
        run(checkpoint=tmp_path / "study")
    assert run(checkpoint=tmp_path / "study").to_dict() == run().to_dict()


SCRIPT = """
import sys, numpy as np, fastdeck as fd, fastdeck.simulation.checkpoint as checkpoint
checkpoint.Checkpoint.is_due = lambda self: True  # so that most of the time goes on writing
def roots(deals):
    return np.sqrt(deals.board + 0.1)
threads, path = int(sys.argv[1]), sys.argv[2] or None
found = fd.simulate(roots, fd.Dealer(rng=1), 15_000, batch=50, threads=threads, checkpoint=path)
print(found.to_dict())
"""


@pytest.mark.slow
def test_a_process_killed_at_any_moment(tmp_path):
    script, path = tmp_path / "study.py", tmp_path / "study.pickle"
    script.write_text(SCRIPT)

    def done():
        return pickle.loads(path.read_bytes())["stop"] if path.exists() else 0

    for threads, deals in [("1", 50), ("3", 2000), ("2", 5000)]:
        goal = max(deals, done() + 50)
        with subprocess.Popen([sys.executable, script, threads, path]) as process:
            while done() < goal and process.poll() is None:
                time.sleep(0.001)
            process.kill()
    assert 5000 <= done() < 15_000
    resumed, unbroken = (
        subprocess.check_output([sys.executable, script, *rest])
        for rest in (["2", path], ["1", ""])
    )
    assert resumed == unbroken and b"15000" in resumed


def paying(prize):
    return lambda deals: (deals.cards[:, 0] == 0) * prize


def paying_later(deals):
    return (deals.cards[:, 0] == 0) * 2 + (deals.numbers == 900)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"dealer": holdem(rng=2)}, "rng=1, not 2"),
        ({"dealer": holdem(start=1005)}, "start=5, not 1005"),
        ({"dealer": holdem(hands={1: "JJ+"})}, "other seats or known cards"),
        ({"n": 999}, "n=1000, not 999"),
        ({"batch": None}, "batch=500, not None"),
        ({"target_stderr": 1}, "target_stderr=None"),
        ({"where": no_twos}, "another where="),
        ({"bins": 3}, "function=simulate, not histogram"),
        ({"statistic": paying(2.000001)}, "prize has changed"),
        ({"statistic": paying_later}, "the statistic has changed"),
    ],
)
def test_the_file_of_another_call_is_refused(tmp_path, change, message):
    path = tmp_path / "study.pickle"
    call = {"statistic": paying(2), "dealer": holdem(), "n": 1000, "batch": 500, "checkpoint": path}
    fd.simulate(**call)
    stored, call = path.read_bytes(), call | {"dealer": holdem()} | change
    position = call["dealer"].position
    with pytest.raises(fd.FastdeckError, match=f"study.pickle is from .*{message}"):
        (fd.histogram if "bins" in call else fd.simulate)(**call)
    assert path.read_bytes() == stored and call["dealer"].position == position


def test_what_shares_a_line_with_a_lambda_may_change(tmp_path):
    run = functools.partial(fd.simulate, n=9, start=0, checkpoint=tmp_path / "study")
    first = run(lambda deals: deals.board, holdem(), threads=1)
    again = run(lambda deals: deals.board, holdem(), threads=2, progress=lambda count: None)
    assert again.to_dict() == first.to_dict()
    with pytest.raises(ValueError, match="the statistic has changed"):
        run(lambda deals: deals.board + 0, holdem())


@pytest.mark.parametrize(
    "damage",
    [
        lambda stored: b"",
        lambda stored: stored[:-40],
        lambda stored: stored[:200] + bytes([stored[200] ^ 1]) + stored[201:],
        lambda stored: pickle.dumps({"format": 1}),
    ],
)
def test_a_damaged_file_is_refused_and_kept(tmp_path, damage):
    path = tmp_path / "study.pickle"
    fd.simulate(highest, holdem(), 9, checkpoint=path)
    path.write_bytes(damaged := damage(path.read_bytes()))
    with pytest.raises(fd.FastdeckError, match=r"study\.pickle is damaged"):
        fd.simulate(highest, holdem(), 9, checkpoint=path)
    assert path.read_bytes() == damaged


def test_a_path_that_cannot_serve_is_found_at_once(tmp_path):
    for path, kind, message in [
        (tmp_path, ValueError, "not an ordinary file"),
        (tmp_path / "missing/study", FileNotFoundError, "missing"),
        (True, TypeError, "file name"),
    ]:
        with pytest.raises(kind, match=message):
            fd.simulate(highest, holdem(), 10**15, checkpoint=path)


def test_a_longer_run_goes_on_from_the_file(tmp_path):
    run = functools.partial(fd.simulate, highest, start=0, checkpoint=tmp_path / "study")
    done = 0
    for n in (10, 100_000, 700_000):
        told = []
        found = run(holdem(), n, progress=told.append)
        assert found.mean == pytest.approx(holdem()[0:n].cards.max(axis=1).mean(), rel=1e-13)
        assert found.n == sum(told) == n and told[0] == (done or n)
        done = n


def test_a_smaller_target_goes_on_to_where_it_would_have_stopped(tmp_path):
    run = functools.partial(fd.simulate, highest, holdem(), 10**9, start=0)
    rough = run(target_stderr=0.01, checkpoint=tmp_path / "study")
    fine = run(target_stderr=0.003, checkpoint=tmp_path / "study")
    assert rough.n < fine.n and fine.to_dict() == run(target_stderr=0.003).to_dict()
    with pytest.raises(ValueError, match=r"target_stderr=0\.003, not 0\.01"):
        run(target_stderr=0.01, checkpoint=tmp_path / "study")


@pytest.mark.parametrize("rng", [None, np.random.SeedSequence([1, 2], spawn_key=(3,))])
def test_an_unseeded_dealer_takes_the_files_seed(tmp_path, rng):
    run = functools.partial(fd.simulate, highest, n=900, batch=100, checkpoint=tmp_path / "study")
    first, second = fd.Dealer(rng=rng, start=7), fd.Dealer()
    with pytest.raises(KeyboardInterrupt):
        run(first, progress=stop_after(3))
    assert run(second).to_dict() == fd.simulate(highest, first, 900, batch=100).to_dict()
    assert (second.deal(1).cards == first.deal(1).cards).all()


def test_a_run_can_be_saved_after_every_sixteen_batches():
    told, dealer = [], fd.Dealer.from_deck(range(52), 1)
    fd.simulate(lambda d: np.ones(len(d), bool), dealer, 10**8, progress=told.append)
    assert max(told) == 16 * told[0]


def test_a_full_disk_loses_neither_the_answer_nor_the_earlier_file(tmp_path, monkeypatch, caplog):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / "study"
    run = functools.partial(fd.simulate, highest, holdem(), 900, start=0, batch=100)
    with pytest.raises(KeyboardInterrupt):
        run(checkpoint=path, progress=stop_after(3))
    earlier = path.read_bytes()
    monkeypatch.setattr(os, "fsync", full)
    assert run(checkpoint=path).to_dict() == run().to_dict()
    assert path.read_bytes() == earlier and os.listdir(tmp_path) == ["study"]
    assert "No space left" in caplog.text


@pytest.mark.parametrize("name", ["study", "a long name, " * 5])
def test_the_next_run_removes_what_a_killed_one_left(tmp_path, name):
    killed = [replacing(str(tmp_path / each)) for each in (name, name + "2")]
    for writing in killed:
        writing.__enter__().close()
    fd.simulate(highest, holdem(), 9, checkpoint=tmp_path / name)
    assert len(list(tmp_path.glob(".*.part"))) == 1  # the other run's
