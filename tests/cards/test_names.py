"""A card, a rank, a suit, a category and a hand each equal the texts that name them."""

import copy
import json
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fastdeck as fd
from fastdeck import Card, Category, Hand, Rank, Suit

NAMED = fd.Deck.from_counts({"Land": 2, "Storm Crow": 1, "As": 1, "x": 1, "X": 1})


@pytest.mark.parametrize(
    ("thing", "names", "others"),
    [
        (Card("Th"), ["Th", "10♥", "ten of hearts", "TH", " h10 "], ["Ts", "T", "", "Th Ts"]),
        (Card("RJ"), ["RJ", "red joker", "Joker"], ["BJ"]),
        (NAMED[0], ["Land", "land"], ["2c", "Storm Crow", "Lands"]),
        (NAMED[3], ["As"], ["2h", "A♠"]),
        (NAMED[4], ["x"], ["X", "??"]),
        (pickle.loads(pickle.dumps(NAMED[2])), ["Storm Crow", "STORM CROW"], ["2d", "Land"]),
        (Rank.TEN, ["T", "t", "10", "Ten", "tens"], ["8", "Th", ""]),
        (Suit.SPADES, ["s", "S", "♠", "♠\ufe0f", "Spades", "spade"], ["3", "h"]),
        (Category.TWO_PAIR, ["two pair", "TWO_PAIR", "Two-Pair"], ["pair", "2"]),
        (Hand("As Ks"), ["AsKs", "A♠, K♠"], ["Ks As", "As", "quit"]),
        (NAMED[:3], ["Land, Land, Storm Crow"], ["2c 2c 2d", "Land"]),
        (Hand(), [""], ["quit"]),
    ],
    ids=repr,
)
def test_a_thing_equals_its_names_and_no_other_text(thing, names, others):
    for text in names + others:
        is_name = text in names
        assert (thing == text, text == thing, thing != text) == (is_name, is_name, not is_name)


@given(st.text("AKs♥ 10,:.-x?of[(", max_size=12), st.integers(0, 51))
def test_a_card_equals_just_the_text_that_is_read_as_it(text, code):
    try:
        read = fd.parse_cards(text).tolist()
    except ValueError:
        read = None
    assert (Card(code) == text) == (Hand([code]) == text) == (read == [code])
    assert all(Card(each) == text for each in read or () if len(read) == 1)


def test_python_finds_cards_by_name():
    hand = Hand("4c Js")
    assert list(hand).count("4c") == 1 and "Js" in sorted(hand) and hand == ["4c", "Js"]
    assert hand[1].rank in ("J", "Q", "K") and list(NAMED).count("Land") == 2
    match hand:
        case ["4c", Card(rank="jack", suit=Suit.SPADES)]:
            pass
        case _:
            pytest.fail("the pattern did not match")


def test_ranks_and_suits_are_still_their_numbers():
    for code in range(52):
        card = Card(code)
        rank, suit = divmod(code, 4)
        assert card.rank is Rank(rank) and card.suit is Suit(suit)
        assert Card(card.rank, card.suit) == Card(card.rank_name, card.suit_name) == code
        assert (str(card.rank), f"{card.suit}") == (str(rank), str(suit))
        assert json.dumps({card.rank: card.suit}) == json.dumps({rank: suit})
        assert {rank: 1}[card.rank] == 1 and "cdhs"[card.suit] == str(card)[1]
    assert pickle.loads(pickle.dumps(Rank.ACE)) is copy.deepcopy(Rank("A")) is Rank.ACE
    cards = fd.deal(100, 5, rng=1)
    assert ((fd.suits(cards) == Suit.HEARTS) == (cards % 4 == 2)).all()
    assert (fd.ranks(cards) - Rank.TEN).dtype == np.int16


def test_a_rank_or_a_suit_is_a_set_of_cards_and_never_a_code():
    assert len(fd.Deck(packs=2, without=[Rank.TEN, Suit.CLUBS])) == 72
    assert fd.Deck().values({Rank.ACE: 11, Rank.FIVE: 5})[[12, 13, 51]].tolist() == [5, 5, 11]
    assert fd.evaluate("As Ah Ad Ac 3c", wild=Rank.THREE) == 7475
    assert fd.Holding.count(Suit.HEARTS, 2) == fd.Holding.count(["hearts"], 2)
    for as_a_card in (fd.Card, fd.Deck().remove, fd.format_cards, fd.ranks):
        with pytest.raises(TypeError, match="Rank.ACE is not a card"):
            as_a_card(Rank.ACE)
    with pytest.raises(TypeError, match=r"Card\(Rank.TEN, Suit.HEARTS\)"):
        Card(10, Suit.HEARTS)
    with pytest.raises(ValueError, match="'Z' is no Rank"):
        Card("Z", "s")


@pytest.mark.parametrize(
    "use",
    [
        lambda cards: fd.Deck(packs=6, without=cards),
        lambda cards: fd.Holding.count(cards, 1),
        lambda cards: fd.Deck().values(cards),
        lambda cards: fd.evaluate("As Ks Qs Js 9d", wild=cards),
    ],
)
def test_numbers_that_could_be_ranks_are_refused_in_every_set(use):
    for numbers in ([10], [8, 9, 10], {2, 7}, np.array([2, 7])):
        with pytest.raises(ValueError, match="could be a rank or a code"):
            use(numbers)
    for plain in ("2 7", np.uint8([2, 7]), Hand([2, 7])):
        use(plain)


def test_the_text_of_a_holding_of_low_codes_reads_back():
    holding = fd.Holding.count(np.uint8([2, 7]), 1)
    assert eval(repr(holding), {"Holding": fd.Holding, "np": np}) == holding


def test_pandas_holds_categories():
    pd = pytest.importorskip("pandas")
    kinds = pd.Series([Category.FLUSH, Category.PAIR])
    assert kinds.map({Category.FLUSH: 6, Category.PAIR: 1}).tolist() == [6, 1]
    assert pd.Series([4404, 7462]).apply(fd.category).tolist() == [2, 8]
    assert kinds.iloc[Category.PAIR] == 1 and (kinds == Category.FLUSH).tolist() == [True, False]
