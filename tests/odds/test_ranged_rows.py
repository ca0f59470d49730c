"""Ranges and executors in `equities`."""

import json
import multiprocessing
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest
from reference.positions import ranged_seed
from reference.stream import key_from_seed
from stored.first_release import FIXTURES

import fastdeck as fd
from fastdeck.odds.exact import EnumerationJob

ROWS = [["AhKh", "QQ+"], ["7c7d", "Ac"], [fd.Range("AK,TT+:0.5"), "22+"]] * 3


def test_known_answers():
    found = fd.equities([["AhKh", "QQ+"], ["7c7d", "AK,TT+"]], ["2h7h9c", "Ks9h4h2c"])
    assert found.equity[:, 0] == pytest.approx([0.46994949, 0.04137529]) and found.exact.all()
    assert found.trials[0] == fd.equity(["AhKh", "QQ+"], board="2h7h9c").trials


def test_a_sampled_row_is_equity_under_a_seed_of_its_own(kernel):
    start = 2**64 - len(ROWS)
    found = fd.equities(ROWS, trials=500, rng=42, start=start)
    for row in (0, 2, 8):
        alone = fd.equity(ROWS[row], trials=500, rng=ranged_seed(key_from_seed(42), start + row))
        assert found.equity[row].tolist() == alone.equity.tolist()
    plain = fd.equities(ROWS[1], trials=500, rng=42, start=start + 1)
    assert found.equity[1].tolist() == plain.equity.tolist()
    assert found.win.tolist() == json.loads((FIXTURES / "v3/ranged_rows.json").read_text("utf-8"))


@pytest.mark.parametrize(("villain", "runs"), [("QQ+:0.3,AK", 2), ("QQ+:0.3,AhKh", 4)])
def test_look_alikes_are_enumerated_once_if_the_range_treats_suits_alike(
    villain, runs, monkeypatch
):
    rows = [("7h6h", "2h9h5c"), ("7h6c", "2h9h5c"), ("6s7s", "5d2s9s"), ("6d7c", "2c9c5d")] * 2
    alone = [fd.equity([hand, villain], board=board).equity for hand, board in rows]
    calls, run = [], EnumerationJob.run
    monkeypatch.setattr(EnumerationJob, "run", lambda *given: calls.append(1) or run(*given))
    monkeypatch.setattr("fastdeck.odds.equities.TASK_NS", 10**12)
    hands, boards = [[hand, villain] for hand, _ in rows], [board for _, board in rows]
    found = fd.equities(hands, boards, pot=range(8))
    assert found.winnings == pytest.approx(np.arange(8)[:, None] * alone) and len(calls) == runs


@pytest.mark.slow
def test_executors_and_threads_give_the_same_figures():
    options = {"trials": 2_000_000, "rng": 1, "stakes": [3, 5], "pot": range(len(ROWS))}
    alone, told = fd.equities(ROWS, **options, threads=1), []
    assert fd.equities(ROWS, **options, threads=3).to_dict() == alone.to_dict()
    for pool in ThreadPoolExecutor(2), ProcessPoolExecutor(2, multiprocessing.get_context("spawn")):
        with pool:
            found = fd.equities(ROWS, **options, executor=pool, progress=told.append)
        assert found.to_dict() == alone.to_dict()
    assert sum(told) == 2 * len(ROWS) and len(told) > 2 and np.all(alone.trials == 2_000_000)
