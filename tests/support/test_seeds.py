import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.random import RandomState, SeedSequence

import fastdeck as fd
from fastdeck._core.key import Key


@given(st.integers(0, 200).flatmap(lambda bits: st.integers(2**bits - 1, 2 ** (bits + 1))))
def test_a_key_is_numpys(number):
    assert list(Key(number).words) == SeedSequence(number).generate_state(4, np.uint64).tolist()
    assert Key(number).seed.entropy == number


@pytest.mark.parametrize(
    "rng", [[4, 99], (4, 99), np.array([4, 99]), np.array([4, 99], np.uint32), [[4], [99]]]
)
def test_a_list_of_numbers_is_its_seed_sequence(rng):
    dealer = pickle.loads(pickle.dumps(fd.Dealer(rng=rng)))
    assert np.array_equal(dealer[7].cards, fd.Dealer(rng=SeedSequence([4, 99]))[7].cards)


def test_a_random_state_is_drawn_from_like_a_generator():
    state, generator = RandomState(np.random.PCG64(1)), np.random.default_rng(1)
    with pytest.raises(ValueError, match="As"):
        fd.redeal("As As", rng=state)
    first, second = (fd.shuffled(1, rng=state).tolist() for _ in range(2))
    assert first != second
    assert [first, second] == [fd.shuffled(1, rng=generator).tolist() for _ in range(2)]


def endless():
    numbers = [1]
    numbers.append(numbers)
    return numbers


@pytest.mark.parametrize(
    "rng", [[4, -1], [1.5], np.ones(2), "12", endless(), range(10**12)], ids=type
)
def test_bad_seeds(rng):
    with pytest.raises(fd.FastdeckError, match="rng"):
        fd.shuffled(1, rng=rng)
