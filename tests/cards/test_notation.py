import copy
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fastdeck as fd

SPELLINGS = [
    "AhTd", "Ah Td", "AH TD", "ah td", "Ah,10d", "Ah, Td", "[Ah Td]", "A♥ 10♦", "A♡ T♢", "♥A ♦T",
    "HA D10", "A♥\ufe0f T♦\ufe0f", "♥\ufe0fA♦\ufe0f10", "\U0001f0b1\U0001f0ca", "['Ah', 'Td']",
    "ace of hearts, ten of diamonds", "Ace of Hearts 10 of diamonds", "ace_hearts 10_diamonds",
]  # fmt: skip


@pytest.mark.parametrize("text", SPELLINGS)
@pytest.mark.parametrize("edge", ["", "\t", "\xa0", "\ufeff", "\r\n"])
def test_spellings(text, edge):
    assert fd.parse_cards(
        edge + text.replace(" ", edge.strip("\ufeff") or " ") + edge
    ).tolist() == [50, 33]


def test_glyphs_agree_with_their_unicode_names():
    import unicodedata

    for glyph in map(chr, range(0x1F0A1, 0x1F0DF)):
        name = unicodedata.name(glyph, "KNIGHT").removeprefix("PLAYING CARD ")
        if "KNIGHT" in name:
            with pytest.raises(ValueError, match="not a card"):
                fd.Card(glyph)
        else:
            assert f"{fd.Card(glyph):long}" == name.lower()


@pytest.mark.parametrize(
    ("text", "part"),
    [("1h", "1h"), ("0H", "0H"), ("Ah Kx", "Kx"), ("AhK", "K"), ("AKs", "AKs"), ("Ah 11d", "11d"),
     ("Ah\0", r"\\x00"), ("ace of heartsy", "e' in 'ace"), ("İh", "i̇h"), ("50 45", "50")],
)  # fmt: skip
def test_refusals_name_the_part_at_fault(text, part):
    with pytest.raises(ValueError, match=f"^'{part}'"):
        fd.parse_cards(text)


@pytest.mark.parametrize(
    "cards",
    [[50, 33], ["Ah", 33], (fd.Card("Ah"), np.int8(33)), np.array(["Ah", "Td"]),
     np.array([50, 0, 33], ">u8")[::2], np.array([50, "Td"], object)],
)  # fmt: skip
def test_other_forms(cards):
    parsed = fd.parse_cards(cards)
    assert (parsed.tolist(), parsed.dtype) == ([50, 33], np.uint8)


def nested():
    endless = []
    endless.append(endless)
    return endless


@pytest.mark.parametrize(
    "cards",
    [[256], [-1], [54], np.array([306]), np.array([-206]), [2**70], [1.0], np.ones(2), [True], None,
     b"Ah", {"Ah"}, iter([1]), ["AhKd", "2c"], np.ma.array([1], mask=True), nested()],
    ids=lambda cards: type(cards).__name__,
)  # fmt: skip
def test_nothing_wraps_or_is_guessed(cards):
    with pytest.raises(fd.FastdeckError):
        fd.parse_cards(cards)


@given(
    st.lists(st.sampled_from([*range(54), 255])),
    st.sampled_from(["short", "symbols", "long", "file"]),
)
def test_every_style_reads_back(cards, style):
    assert fd.parse_cards(fd.format_cards(cards, style)).tolist() == cards


@given(st.text("AKT2910hdsc♥ ,?x", max_size=12))
def test_text_is_never_dropped(text):
    try:
        cards = fd.parse_cards(text)
    except fd.FastdeckError:
        return
    plain = text.replace("10", "T").replace("♥", "h").strip()
    assert sorted(filter(str.isalnum, plain)) == sorted(filter(str.isalnum, fd.format_cards(cards)))


def test_card():
    card = fd.Card("2c")
    assert card and card == 0 and (card.rank, card.suit) == (0, 0)
    assert (f"{card}", f"{card:>3}", f"{card:02d}", f"{card:file}") == (
        "2c",
        " 2c",
        "00",
        "2_clubs",
    )
    assert (fd.Card("Qs").rank_name, fd.Card("Qs").suit_name) == ("queen", "spades")
    assert fd.Card(53).rank is fd.Card(53).suit_name is None
    assert repr(pickle.loads(pickle.dumps(card))) == repr(copy.copy(card)) == "2c"
    for bad in ("AhKd", "", 54):
        with pytest.raises(ValueError):
            fd.Card(bad)
