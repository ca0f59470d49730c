import threading

import numpy as np
import pytest

import fastdeck as fd
from fastdeck._support.machine import usable_cores
from fastdeck._support.tasks import check_threads, even_spans, run_rows, run_tasks


@pytest.mark.parametrize("threads", [1, 2, 7])
def test_results_come_in_order_up_to_the_first_error(threads):
    def task(first, stop):
        if first in (300, 330):
            raise KeyError(first)
        return first

    seen = []
    with pytest.raises(KeyError, match="300"):
        run_tasks(
            task, even_spans(10**9, 10), threads, merge=lambda _, n: seen.append(n) or 0, total=0
        )
    assert seen == list(range(0, 300, 10))
    assert not [thread for thread in threading.enumerate() if thread.name == "fastdeck"]


def test_minus_one_is_every_core():
    assert check_threads(-1) == check_threads(np.int8(-1)) == usable_cores()
    assert np.array_equal(fd.shuffled(999, rng=1, threads=-1), fd.shuffled(999, rng=1))
    for threads in (0, -2, -1.0, True):
        with pytest.raises(fd.FastdeckError, match="-1 for every core"):
            fd.shuffled(1, threads=threads)


def test_every_row_is_filled_when_no_thread_can_start(monkeypatch):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    rows = []
    run_rows(lambda first, stop: rows.extend(range(first, stop)), 1000, 10_000, 4)
    assert sorted(rows) == list(range(1000))
