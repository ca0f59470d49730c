import functools
import itertools
from collections import Counter

import numpy as np
import pytest
from helpers import assert_distributed
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from reference import stream

import fastdeck as fd

KEY = stream.key_from_seed(7)


def deck_of(size):
    return tuple(range(size)) if size == 52 else tuple(11 * card % 255 for card in range(size))


@functools.cache
def expected(number, size=52):
    return stream.shuffled(KEY, number, deck_of(size))


def dealt(n, size=52, width=None, **options):
    return fd.deal(n, width or size, deck=deck_of(size), rng=7, **options).tolist()


@pytest.mark.parametrize("n", [0, 1, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 128, 129])
def test_lane_boundaries(kernel, n):
    for start in (0, 1, 31):
        assert dealt(n, start=start) == [expected(start + i) for i in range(n)]


@pytest.mark.parametrize("edge", [2**16, 2**17, 2**32, 2**48, 2**64 - 35])
@pytest.mark.parametrize("size", [52, 70])
def test_block_boundaries(kernel, edge, size):
    for before in (35, 1, 0):
        numbers = range(edge - before, edge + 35)
        assert dealt(len(numbers), size, start=numbers[0]) == [expected(i, size) for i in numbers]


@pytest.mark.parametrize("size", [*range(1, 68), 255, 256, 257, 258, 312, 4095, 4096])
def test_deck_sizes(kernel, size):
    decks = dealt(67, size, start=5)
    for row in (0, 66) if size > 312 else (0, 15, 31, 32, 63, 66):
        assert decks[row] == expected(5 + row, size)


@pytest.mark.parametrize("size", [52, 64, 100, 300])
def test_fewer_cards_are_the_first_of_the_same_shuffle(kernel, size):
    whole = np.array(dealt(131, size))
    for width in range(1, min(size, 70) + 1):
        assert dealt(131, size, width) == whole[:, :width].tolist()


@functools.cache
def redrawn(size):
    numbers = (i for i in range(100, 10**6) if stream.needs_redraw(KEY, i, size))
    return list(itertools.islice(numbers, 3 if size <= 64 else 1))


@pytest.mark.parametrize("size", [52, 64, 256, 2000])
def test_deals_that_need_a_redraw(kernel, size, monkeypatch):
    for number in redrawn(size):
        for lane in range(0, 70, 1 if size == 52 else 13):
            assert dealt(70, size, start=number - lane)[lane] == expected(number, size)
    monkeypatch.setattr(stream, "is_fair", lambda *_: True)
    assert stream.shuffled(KEY, number, deck_of(size)) != expected(number, size)


@pytest.mark.parametrize("size", [52, 64, 200, 312])
def test_long_runs_match_the_portable_kernel(kernel, size):
    n = 8_000_000 // size
    ours = fd.shuffled(n, deck=deck_of(size), rng=7)
    fd._core.kernels.use("portable")
    assert np.array_equal(ours, fd.shuffled(n, deck=deck_of(size), rng=7))
    assert ours[-1].tolist() == expected(n - 1, size)


@pytest.mark.parametrize("threads", [2, 3, 8, None])
def test_thread_boundaries(kernel, threads):
    for n in (1, 7, 127, 128, 129, 191, 192, 193, 140_001):
        one = fd.shuffled(n, rng=7, start=65_500, threads=1)
        assert np.array_equal(fd.shuffled(n, rng=7, start=65_500, threads=threads), one)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(1, 200), st.integers(1, 90), st.integers(0, 2**64 - 200), st.data())
def test_nothing_is_written_outside_out(kernel, n, size, start, data):
    width, offset = data.draw(st.integers(1, size)), data.draw(st.integers(0, 64))
    memory = np.full(offset + n * width + 256, 255, np.uint8)
    out = memory[offset : offset + n * width].reshape(n, width)
    assert fd.deal(n, width, deck=deck_of(size), rng=7, start=start, out=out) is out
    assert np.count_nonzero(memory != 255) == np.count_nonzero(out != 255) == n * width
    assert out[-1].tolist() == expected(start + n - 1, size)[:width]


@pytest.mark.parametrize("deck", [range(5), [0, 0, 1, 1, 2, 3]])
def test_every_order_of_a_small_deck_is_as_likely(kernel, deck):
    assert_distributed(
        fd.shuffled(100_000, deck=deck, rng=1), Counter(itertools.permutations(deck))
    )


def read_only():
    array = np.zeros((4, 52), np.uint8)
    array.flags.writeable = False
    return array


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"n": -1}, "n must be at least 0"),
        ({"n": 10**15}, "GB"),
        ({"n": 10**5000}, "n must be at most"),
        ({"n": 4.5}, "n must be an integer"),
        ({"n": True}, "n must be an integer"),
        ({"size": 53}, "too many cards"),
        ({"start": 2**64 - 3}, "last deal number"),
        ({"start": 2**64}, "start must be at most"),
        ({"start": -1}, "start must be at least"),
        ({"threads": 0}, "threads"),
        ({"deck": []}, "empty"),
        ({"deck": [0] * 4097}, "4,096"),
        ({"deck": [1, 255]}, "unknown"),
        ({"deck": [1, 256]}, "256"),
        ({"out": np.zeros((4, 51), np.uint8)}, "shape"),
        ({"out": np.zeros((4, 52), np.int8)}, "dtype"),
        ({"out": np.zeros((4, 104), np.uint8)[:, ::2]}, "strided"),
        ({"out": read_only()}, "read-only"),
        ({"out": bytearray(208)}, "NumPy array"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_named_and_changes_nothing(options, message):
    generator = np.random.default_rng(1)
    with pytest.raises(fd.FastdeckError, match=message) as caught:
        fd.deal(**{"n": 4, "size": 52, "rng": generator, **options})
    assert isinstance(caught.value, ValueError | TypeError)
    assert generator.random() == np.random.default_rng(1).random()
    assert not np.any(options.get("out", 0))


@pytest.mark.every_case
@pytest.mark.parametrize("size", [65, 99, 156, 157, 255, 256, 257, 312, 512, 513])
@pytest.mark.parametrize("dealt", [1, 7, 39, 40, 41, 65, 154, 156, 157])
def test_deals_on_each_side_of_what_is_traced(kernel, size, dealt):
    deck, dealt = [(7 * card + size) % 255 for card in range(size)], min(dealt, size)
    cards = fd.deal(70, dealt, deck=deck, rng=3, start=65_500)
    for row in (0, 37, 69):
        assert (
            cards[row].tolist()
            == stream.shuffled(stream.key_from_seed(3), 65_500 + row, deck)[:dealt]
        )
    assert np.array_equal(cards, fd.shuffled(70, deck=deck, rng=3, start=65_500)[:, :dealt])
