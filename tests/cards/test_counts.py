"""Counts and masks, and tallies of enough hands to use the kernel or several blocks."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

import fastdeck as fd
from fastdeck._support import blocks

hands = arrays(
    np.uint8, array_shapes(max_dims=4, min_side=0), elements=st.sampled_from([*range(52), 255])
)


def copies(cards, kinds=52):
    return (cards[..., None] == np.arange(kinds)).sum(axis=-2)


@given(hands, st.sampled_from(["u1", "i1", "i2", "u4", "i8", "f2", "f4", "f8", ">i4", bool]))
def test_counts_are_copies_of_each_kind(cards, dtype):
    for view in (cards, cards.T, cards[..., ::-1]):
        found, expected = fd.counts(view, dtype=dtype), copies(view).astype(dtype)
        assert np.array_equal(found, expected) and found.dtype == dtype
        wide = np.ones((*view.shape[:-1], 60), dtype)
        assert fd.counts(view, dtype=dtype, out=found) is found
        fd.counts(view, dtype=dtype, out=wide[..., :52])
        assert np.array_equal(wide[..., :52], found) and wide[..., 52:].all()


def test_masks_have_a_bit_for_each_card():
    cards = fd.deal(300, 8, deck=range(64), rng=1)
    cards[::3, -2:] = fd.UNKNOWN
    expected = [sum(1 << card for card in row if card < 64) for row in cards.tolist()]
    assert fd.masks(cards.reshape(100, 3, 8)).ravel().tolist() == expected
    assert fd.masks("As") == 1 << 51 and fd.masks([]).dtype == np.uint64


@pytest.mark.parametrize("size", [1, 2, 5, 7, 8, 13, 15, 16, 17, 51, 64, 65])
def test_many_hands_on_each_kernel(kernel, size):
    random = np.random.default_rng(size)
    cards = random.choice(np.array([*range(54), 255], np.uint8), (2100, 3, size))
    cards[0], cards[1], cards[2] = 51, 0, 255
    for view in (
        cards,
        cards[:, 1],
        cards[:17, 0],
        cards[::-1],
        np.broadcast_to(cards[5], (40, 3, size)),
    ):
        held = copies(view, 54)
        assert np.array_equal(fd.counts(view, kinds=54), held)
        for values in (np.r_[fd.HCP, 0, 0], np.arange(54) % 3 - 1, np.arange(54) - 60, [5] * 54):
            assert np.array_equal(fd.tally(view, values), held @ values)
        by_suit = held[..., :52].reshape(*held.shape[:-1], 13, 4).sum(axis=-2)
        assert np.array_equal(fd.suit_lengths(view), by_suit)
    cards[2099, 2, -1] = 64
    assert np.array_equal(fd.tally(cards, np.arange(65) == 64), (cards == 64).sum(axis=-1))
    for call in (fd.suit_lengths, lambda cards: fd.tally(cards, [1] * 54)):
        with pytest.raises(ValueError, match=r"#64 in row \(2099, 2\)"):
            call(cards)


@pytest.mark.parametrize("items", [5, 30, 200, 1000])
def test_blocks_cover_any_shape(monkeypatch, items):
    cards = fd.deal(120, 7, rng=1).reshape(2, 5, 3, 4, 7).transpose(2, 0, 3, 1, 4)
    calls = [fd.counts, fd.masks, fd.suit_lengths, lambda cards: fd.tally(cards, fd.HCP)]
    expected = [call(cards) for call in calls]
    monkeypatch.setattr(blocks, "_ITEMS", items)
    assert all(map(np.array_equal, [call(cards) for call in calls], expected))
    cards[2, 1, 2, 3, 6] = 99
    for call in calls:
        with pytest.raises(ValueError, match=r"#99 in row \(2, 1, 2, 3\)"):
            call(cards)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda out: fd.counts([[0, 1], [2, 52]], out=out), "BJ in row 1 is not one of 52"),
        (lambda out: fd.counts([[1] * 255 + [0], [1] * 256], out=out), "2d in row 1 has more"),
        (lambda out: fd.counts([1] * 128, dtype="i1"), "more copies than int8"),
        (lambda out: fd.counts([0], out=out), "shape"),
        (lambda out: fd.counts([[0], [1]], dtype="f4", out=out), "dtype"),
        (lambda out: fd.counts([0], dtype="U1"), "dtype"),
        (lambda out: fd.counts([0], dtype="nonsense"), "dtype"),
        (lambda out: fd.counts([0], kinds=256), "kinds"),
        (lambda out: fd.masks([[0, 1], [5, 5]]), "3d in row 1 is there twice"),
        (lambda out: fd.masks([64]), "has no bit"),
    ],
)
def test_bad_input_leaves_out_alone(call, message):
    out = np.full((2, 52), 9, np.uint8)
    with pytest.raises(fd.FastdeckError, match=message):
        call(out)
    assert (out == 9).all()
