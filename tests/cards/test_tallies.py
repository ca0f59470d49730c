import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

import fastdeck as fd

hands = arrays(
    np.uint8, array_shapes(max_dims=4, min_side=0), elements=st.sampled_from([*range(54), 255])
)


@given(hands, st.sampled_from([bool, np.int8, np.uint64, np.float32]))
def test_tally_is_a_sum_of_values(cards, dtype):
    values = np.arange(54).astype(dtype)
    expected = np.append(values.astype(float), np.zeros(202))
    for view in (cards, cards.T, cards[..., ::-1]):
        total = fd.tally(view, values)
        assert np.array_equal(total, expected[view].sum(axis=-1))
        assert total.dtype == (np.float64 if dtype is np.float32 else np.int64)


@pytest.mark.parametrize("size", [2, 7, 13, 26])
def test_floats_add_up_alike_in_rows_and_columns(size):
    cards, values = fd.deal(1043, 2 * size, rng=1), np.random.default_rng(1).random(52)
    seats = cards.reshape(-1, 2, size)
    for hands in (seats, np.asfortranarray(seats)):
        assert np.array_equal(fd.tally(hands, values), values[seats].cumsum(axis=-1)[..., -1])
        for row in (3, 1042):
            wrong = hands.copy("K")
            wrong[row, 1, -1] = 52
            with pytest.raises(fd.FastdeckError, match=rf"BJ in row \({row}, 1\)"):
                fd.tally(wrong, values)


def test_a_very_long_hand_is_added_in_parts():
    assert fd.tally(np.full(2**22 + 5, 51, np.uint8), fd.HCP) == 4 * (2**22 + 5)


@given(hands)
def test_suit_lengths_count_each_suit(cards):
    expected = [((cards < 52) & (cards % 4 == suit)).sum(axis=-1) for suit in range(4)]
    assert np.array_equal(fd.suit_lengths(cards), np.stack(expected, axis=-1))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: fd.tally([[0, 1], [2, 52]], fd.HCP), "BJ in row 1 has no value"),
        (lambda: fd.tally([0, 1], [2**62, 2**62]), "overflow"),
        (lambda: fd.tally([0], {0: 1}), "list or array"),
        (lambda: fd.tally([0], np.ones((13, 4))), "one number for each card"),
        (lambda: fd.suit_lengths([0, 60]), "#60 has no suit"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(fd.FastdeckError, match=message):
        call()
