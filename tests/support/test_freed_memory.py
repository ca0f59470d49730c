"""The allocator that a run's tasks use."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy._core.multiarray import get_handler_name

import fastdeck as fd
from fastdeck._support.freed_memory import ReusedMemory


def test_a_freed_block_is_used_again_and_zeros_are_still_zeros():
    with ReusedMemory():
        first = np.full(100_000, 7, np.uint8)
        address = first.ctypes.data
        del first
        zeros = np.zeros(99_000, np.uint8)
    assert zeros.ctypes.data == address and not zeros.any()


def arrays_of_many_sizes():
    rng, kept = np.random.default_rng(1), {}
    with ReusedMemory():
        for value in range(2000):
            array = np.full(int(2 ** rng.uniform(0, 18)), value, np.int16)
            if value % 7 == 0:
                array.resize(2 * len(array), refcheck=False)
                array[:] = value
            kept[rng.integers(400)] = array, value
    return kept


def test_arrays_keep_their_values_and_outlive_their_thread_and_its_pool():
    with ThreadPoolExecutor(1) as pool:
        kept = pool.submit(arrays_of_many_sizes).result()
    assert all((array == value).all() for array, value in kept.values())


def test_only_the_run_has_it():
    before, inside = get_handler_name(), []
    fd.simulate(lambda deals: inside.append(get_handler_name()) or deals.board, fd.Dealer(), 9)
    assert inside == ["fastdeck"] and get_handler_name() == before
