import copy
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reference.pbn import pbn_text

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
     ("Ah\0", r"\\x00"), ("ace of heartsy", "e' in 'ace"), ("İh", "i̇h"), ("50 45", "50"),
     ("Ah s", "s"), ("HA D10 S C4", "S"), ("♠AK♥", "♥"), ("♠AKx", "♠AKx"), ("S H D", "S"),
     ("AKx.Q.J.2", "AKx.Q.J.2"), ("Ah ...", "..."), ("AK.Q.J", "AK.Q.J"), ("cat", "cat"),
     ("c52", "c52"), ("xxx", "x"), ("Xh", "h"), ("- Ah", "-"), ("Ah - - Kd", "-"),
     ("A.K.Q.J - 2.3.4.5", "A.K.Q.J"), ("2c-5c", "2c-5c"), ("JhJd-9h9d", "-9h9d"),
     ("S:AhKd", "S:AhKd")],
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
     b"Ah", {"Ah": 1}, iter([1]), ["AhKd", "2c"], np.ma.array([1], mask=True), nested()],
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
    ranks = [letter for letter in text.replace("10", "T") if letter in "AKT29"]
    assert ranks == [letter for letter in fd.format_cards(cards) if letter in "AKT29"]
    assert (fd.UNKNOWN in cards) == ("?" in text or "x" in text)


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


HAND = "Ks Js 4s Ah Qh 8h Td 9d 3d 2d 7c 6c 5c"
NO_HEARTS = "As Ks Qs 2s Td 9d 8d 6d 4d 3d Jc 4c 2c"


@pytest.mark.parametrize(
    ("cards", "texts"),
    [
        (HAND, ["KJ4.AQ8.T932.765", "SKJ4HAQ8DT932C765", "♠KJ4 ♥AQ8 ♦T932 ♣765",
                "S:KJ4 H:AQ8 D:10932 C:765", "kj4.aq8.10932.765", "skj4haq8dt932c765",
                "♠ K J 4\n♥ A Q 8\n♦ 10 9 3 2\n♣ 7 6 5", "S KJ4, H AQ8, D T932, C 765"]),
        (NO_HEARTS, ["AKQ2..T98643.J42", "AKQ2.-.T98643.J42", "♠AKQ2 ♥— ♦T98643 ♣J42",
                     "SAKQ2HDT98643CJ42", "S:AKQ2 H:- D:T98643 C:J42", "SAKQ2 DT98643 CJ42"]),
        ("As Ks Qd", ["♠AK♥ ♦Q", "♠AK ♥ ♦Q ♣", "AK..Q.", "♠A K♠ Q♦", "♠ A K ♦ Q"]),
        ("As Kh Qd 9c", ["♠A ♥K ♦Q 9♣", "SA HK DQ 9 of clubs", "As-Kh-Qd-9c"]),
        ("9c", ["NINE OF CLUBS (9c)", "9c (nine of clubs)", "nine of clubs [9♣]"]),
        ("9c 9c", ["9c (9c)", "nine of clubs 9c", "nine of clubs (9c), nine of clubs (9c)"]),
        ("3s ??", ["[TREY OF SPADES (3s), UNKNOWN OF UNKNOWNS (??)]", "3sXx", "3s __"]),
        ("9c 4d Kh", ["9c - 4d - Kh", "C9 - D4 - HK", "9c (4d) Kh"]),
        ("Qs Jd 5c 5h 2d 8h 9s", ["QsJd|5c5h/2d8h9s"]),
        ("?? ??", ["X X", "XxXx", "__ __"]),
        ("??", ["Xx", "__", "x"]),
    ],
)  # fmt: skip
def test_forms_from_bridge_and_from_other_tools(cards, texts):
    for text in texts:
        assert fd.format_cards(text) == cards, text


@pytest.mark.parametrize("first", "NESW")
def test_a_deal_has_norths_hand_first_as_in_endplay(first):
    types = pytest.importorskip("endplay.types")
    ranks = "AKQJT98765432"
    suits = [ranks[:4], ranks[4:7], ranks[7:10], ranks[10:]]
    text = f"{first}:" + " ".join(".".join(suits[k:] + suits[:k]) for k in range(4))
    for seat, hand in zip(types.Player, fd.parse_cards(text).reshape(4, 13), strict=True):
        assert fd.format_cards(hand, "pbn") == types.Deal(text)[seat].to_pbn()


def test_a_deal_may_leave_cards_out():
    hands = fd.parse_cards("W:KJ4.AQ8.T932.765 - A... -").reshape(4, 13)
    lines = ["-", "A..." + " ??" * 12, "-", "KJ4.AQ8.T932.765"]
    assert fd.format_cards(hands, "pbn").split("\n") == lines
    assert fd.format_cards(hands.ravel(), "pbn") == "N:- A... - KJ4.AQ8.T932.765"
    for text, message in [("N:- - -", "four hands"), ("N:AKQJT98765432.A.. - - -", "14 cards")]:
        with pytest.raises(ValueError, match=message):
            fd.parse_cards(text)


@given(st.lists(st.sampled_from([*range(52), 255]), max_size=14))
def test_pbn_reads_back_sorted(cards):
    expected = sorted(cards, key=lambda card: (card == 255, -(card % 4), -card))
    assert fd.parse_cards(fd.format_cards(cards, "pbn")).tolist() == expected


def test_labels():
    assert fd.parse_cards(["b, a", "a ??"], labels=["a", "b"]).tolist() == [[1, 0], [0, 255]]
    for cards, labels in [("Ah", ["a"]), ([1], ["a"]), ("a", "a")]:
        with pytest.raises(fd.FastdeckError):
            fd.parse_cards(cards, labels=labels)


def test_hands_keep_their_own_names():
    deck, other = fd.Deck.from_counts({"Land": 3, "Bolt": 3}), fd.Deck.from_counts({"Skip": 2})
    hands = [deck.draw(2), deck.draw(2), other.draw(2)]
    assert fd.format_cards(hands) == "Land, Land\nLand, Bolt\nSkip, Skip"
    assert fd.format_cards([deck, other.shuffle()]) == "Bolt, Bolt\nSkip, Skip"
    assert fd.format_cards([hands[0][0], "Ah"]) == "Land, Ah"
    for cards in (hands, "Ah BJ"):
        with pytest.raises(ValueError, match="PBN"):
            fd.format_cards(cards, "pbn")


@pytest.mark.parametrize("text", ["TEN OF HEARTS (9h)", "9h [ten of hearts]"])
def test_a_card_with_two_names_that_differ_is_refused(text):
    with pytest.raises(ValueError, match="two names"):
        fd.parse_cards(text)


@pytest.mark.parametrize("text", ["92 74 AK7542 964", "AKQJT AKQJ AKQJ -", "- a1098765432 k qj"])
def test_a_bridge_hand_with_spaces_between_its_suits(text):
    assert fd.parse_cards(text).tolist() == fd.parse_cards(text.replace(" ", ".")).tolist()
    with pytest.raises(ValueError, match="not a card"):
        fd.parse_cards(text.replace("Q", "").replace("k", "").replace("K", ""))


@given(
    st.lists(st.text('ab, "', min_size=1, max_size=4), min_size=1, max_size=5, unique=True),
    st.lists(st.integers(0, 4), max_size=5),
)
def test_any_names_read_back(labels, cards):
    cards = [card % len(labels) for card in cards]
    assert fd.parse_cards(fd.format_cards(cards, labels=labels), labels=labels).tolist() == cards


def test_names_with_commas_need_no_quotes_unless_they_are_ambiguous():
    labels = ["Jace, the Mind Sculptor", "Basic Land"]
    text = fd.format_cards([[0, 1], [1, 0]], labels=labels)
    assert text.startswith("Jace, the Mind Sculptor, Basic Land\n")
    assert fd.parse_cards(text, labels=labels).tolist() == [0, 1, 1, 0]


@pytest.mark.parametrize(
    "call",
    [
        lambda deck: deck.remove([7]),
        lambda deck: fd.redeal([7], deck=deck),
        lambda deck: fd.tally([7], [1, 0]),
        lambda deck: fd.counts([7], kinds=2),
    ],
)
def test_a_decks_own_cards_are_not_named_as_poker_cards(call):
    with pytest.raises(ValueError, match="#7"):
        call(fd.Deck.from_counts({"Land": 3, "Bolt": 1}))


@given(
    st.sampled_from([1, 5, 13, 14, 52, 60]).flatmap(
        lambda size: st.lists(
            st.lists(st.integers(0, 51) | st.just(255), min_size=size, max_size=size)
            | st.just([255] * size),
            min_size=1,
            max_size=3,
        )
    )
)
def test_pbn_text_is_that_of_the_reference(rows):
    expected = "\n".join(map(pbn_text, rows))
    assert fd.format_cards(rows, "pbn") == fd.format_cards(np.uint8(rows), "pbn") == expected


def test_a_memoryview_of_rows_is_read_as_an_array():
    cards = fd.deal(300, 7, rng=1)
    assert np.array_equal(fd.evaluate(memoryview(cards)), fd.evaluate(cards))
    seats = fd.Dealer("stud", 2, rng=1).deal(3).hands
    for judge, name in ((fd.showdown, "shares"), (fd.equities, "equity")):
        found = getattr(judge(memoryview(seats), game="stud"), name)
        assert np.array_equal(found, fd.showdown(seats, game="stud").shares)
