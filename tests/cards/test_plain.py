"""The compiled shortcut either agrees with the full reader, or leaves the cards to it."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from fastdeck.cards.arrays import as_cards
from fastdeck.cards.notation import read_text
from fastdeck.cards.plain import plain_cards

WORDS = st.sampled_from([*"A2T9hscH ,?♥", "10", "Ah", "2c", "Td", "Ks", "Kh "])
TEXT = st.lists(WORDS, max_size=5).map("".join)
NUMBERS = st.lists(st.integers(-1, 256) | st.just(2**32), max_size=70)


@given(TEXT)
def test_text(text):
    cards = plain_cards(text)
    assert cards is None or list(cards) == read_text(text)


@given(NUMBERS, st.sampled_from(["u1", "i1", "i8", ">i8", "u8", "f8", "?", "M8[s]"]))
def test_numbers(numbers, dtype):
    for cards in (numbers, np.array(numbers, np.int64).astype(dtype)[::-2]):
        read = plain_cards(cards)
        assert read is None or read == as_cards(cards).tobytes()


def test_it_takes_the_common_forms():
    forms = ["Ah Kd", "AhKd", ["Ah", 45], np.array([50, 45]), np.array([50, 45], np.uint8)]
    assert {plain_cards(cards) for cards in forms} == {bytes([50, 45])}
