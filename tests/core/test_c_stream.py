"""The scalar C, built as a compiler without GNU extensions would see it."""

from collections import Counter
from itertools import product
from math import prod

import numpy as np
import pytest
from c_driver import Driver, counted, rules
from reference import stream

import fastdeck as fd

pytestmark = pytest.mark.checkout


@pytest.fixture(scope="module")
def driver(tmp_path_factory):
    compiler = ["cc", "-std=c99", "-pedantic", "-DFD_PLAIN_C"]
    return Driver(tmp_path_factory.mktemp("plain"), compiler, kernel="portable")


def test_pcg32_gives_its_published_outputs(driver):
    # The PCG demo program's seed 42 and sequence 54, after that program's seeding steps.
    increment = 54 << 1 | 1
    state = ((increment + 42) * stream.PCG_MULTIPLIER + increment) % 2**64
    published = [0xA15C02B7, 0x7B47F409, 0xBA1D3330, 0x83D2F293, 0xBFA4784B, 0xCBED606E]
    assert driver.ask("pcg", state, increment, 6) == published
    assert [stream.pcg_output(state, increment, steps) for steps in range(6)] == published


@pytest.mark.parametrize("seed", range(5))
def test_philox_matches_numpy(driver, seed):
    words = np.random.SeedSequence(seed).generate_state(6, np.uint64)
    expected = np.random.Philox(counter=words[:4], key=words[4:]).random_raw(4).tolist()
    assert driver.ask("philox", int(words[0]) + 1, *words[1:]) == expected


@pytest.mark.parametrize("size", [2, 5, 52, 64, 65, 256, 257, 4096])
def test_each_slot_rejects_exactly_the_remainder(driver, size):
    outcomes = [prod(bounds) for bounds in stream.slots(size)]
    assert driver.ask("odds", size) == [n for each in outcomes for n in (each, 2**32 % each)]


@pytest.mark.slow
def test_all_fair_32_bit_words_fall_evenly(driver):
    outcomes = 52 * 51 * 50 * 49
    assert driver.ask("exhaust") == [outcomes, 2**32 // outcomes, 2**32 // outcomes]


@pytest.mark.parametrize("bounds", [(3, 2), (7, 6, 5, 4), (15, 14, 13, 12), (52, 51), (255, 254)])
def test_16_bit_words_fall_evenly_only_with_the_redraw(bounds):
    outcome = {w: tuple(stream.draws(w, bounds, 16)) for w in range(2**16)}
    fair = Counter(outcome[w] for w in outcome if stream.is_fair(w, prod(bounds), 16))
    assert fair == dict.fromkeys(product(*map(range, bounds)), 2**16 // prod(bounds))
    assert len(set(Counter(outcome.values()).values())) == 2


def test_plain_c_scores_alike(driver):
    cards = fd.deal(2000, 7, rng=1)
    answer = driver.ask("score", *rules("holdem", 1, 7, 0), *counted(cards))
    assert answer == [0, *fd.evaluate(cards).tolist()]
