"""The compiled reader either agrees with the full one, or leaves the cards to it."""

from unittest import mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fastdeck as fd
from fastdeck.cards import arrays
from fastdeck.cards.notation import read_text
from fastdeck.cards.reader import card_array, plain_cards, row_codes

PIECES = [*"A2T9jhscH ,?♥♤.-1", "10", "Ah", "2c", "td", "KS", "Kh ", "??", "10♦", "N:", "of"]
TEXT = st.lists(st.sampled_from(PIECES), max_size=6).map("".join)
SUIT = st.text("AKqT92", max_size=4)
DOTTED = st.lists(SUIT, min_size=3, max_size=5).map(".".join)
BRIDGE_HAND = st.lists(SUIT, min_size=4, max_size=4).map(".".join)
DEAL = st.tuples(
    st.sampled_from(["N:", "E:", "W:", "s:", "X:", "N: "]),
    st.lists(BRIDGE_HAND, min_size=3, max_size=5).map(" ".join),
).map("".join)
NUMBERS = st.lists(st.integers(-1, 256) | st.just(2**32), max_size=70)
LABELS = ("Land", "land", "Big Bear", "7", "As")
OWN_TEXT = st.lists(st.sampled_from([*LABELS, *', "\n', ", ", "LAND", "??"]), max_size=4).map(
    "".join
)
ITEMS = st.sampled_from(
    [0, 51, 255, 256, True, 1.0, None, "As", "As Kd", "", fd.Card("2d"), fd.Rank.ACE, np.uint8(7)]
)


def read_in_python(cards, labels=None):
    with mock.patch.object(arrays, "card_array", lambda *_: None):
        return arrays.as_cards(cards, labels)


@settings(max_examples=1000)
@given(TEXT | DOTTED | DEAL)
def test_text(text):
    cards = plain_cards(text)
    assert cards is None or list(cards) == read_text(text)


@settings(max_examples=300)
@given(OWN_TEXT, st.sampled_from([LABELS, (*LABELS, "Land, 7")]))
def test_own_names(text, labels):
    cards = row_codes(text, labels)
    assert cards is None or list(cards) == read_text(text, labels)


@given(NUMBERS, st.sampled_from(["u1", "i1", "i8", ">i8", "u8", "f8", "?", "M8[s]"]))
def test_numbers(numbers, dtype):
    array = np.array(numbers, np.int64).astype(dtype)[::-2]
    for cards in (numbers, array, list(array)):
        read = plain_cards(cards)
        assert read is None or read == read_in_python(cards).tobytes()


@settings(max_examples=500)
@given(st.recursive(ITEMS, lambda inner: st.lists(inner, max_size=3) | st.tuples(inner, inner)))
def test_nested_lists(cards):
    read = card_array(cards)
    assert read is None or np.array_equal(read, read_in_python(cards))


@pytest.mark.parametrize(
    "hand", ["Ah Kd", "ahKD", "A♥, K♦", ".A.K.", ["Ah", 45], fd.Hand("Ah Kd"), np.array([50, 45])]
)
def test_it_takes_the_common_forms(hand):
    assert plain_cards(hand) == bytes([50, 45])
    assert card_array([[hand] * 3] * 2).tolist() == [[[50, 45]] * 3] * 2
