import copy
import pickle

import numpy as np
import pytest

import fastdeck as fd


def library():
    return fd.Deck.from_counts({"Land": 3, "Storm Crow": 1, "Bolt": 2, "2c": 1})


@pytest.mark.parametrize(
    "form",
    [lambda h: h, lambda h: h[:], lambda h: h.copy(), lambda h: h[:1] + h[1:],
     lambda h: list(h) + h[:0], lambda h: pickle.loads(pickle.dumps(h))],
)  # fmt: skip
def test_cards_are_found_by_their_own_names(form):
    hand = form(library().draw(4))
    assert (hand.count("Land"), hand.count("Bolt"), hand.index("Storm Crow")) == (3, 0, 3)
    assert "Land" in hand and 0 in hand and "Bolt" not in hand and "2c" not in hand
    hand.remove("Land")
    assert str(hand) == "[Land, Land, Storm Crow]"


def test_cards_are_found_in_any_notation():
    hand = fd.Deck(packs=2).draw(53)
    assert (hand.count("2c"), hand.count("two of hearts"), hand.index("2c", 1)) == (2, 1, 52)
    assert "2♣" in hand and "BJ" not in hand and "Land" not in fd.Hand()


@pytest.mark.parametrize("holder", [fd.Deck(), fd.Deck().draw(52)], ids=["deck", "hand"])
def test_what_names_no_card_is_absent_and_what_names_several_is_refused(holder):
    for absent in ("quit", "", "BJ", None, 300, -1):
        assert absent not in holder and holder.count(absent) == 0
    for several in ("2c2d", "A", "hearts", fd.Rank.ACE, fd.Suit.CLUBS, fd.Hand("2c 2d")):
        with pytest.raises(ValueError, match="not one card"):
            _ = several in holder
    assert fd.Hand("2d") in holder and holder.index(np.uint8(7)) == 7
    with pytest.raises(ValueError, match="is not in the"):
        holder.index("2c", 1)


@pytest.mark.parametrize(
    "call",
    [
        lambda deck: fd.evaluate([deck.draw(5), deck.draw(5)]),
        lambda deck: fd.showdown([deck.draw(2), deck.draw(2)], "AhKhQh"),
        lambda deck: fd.showdown(["AhAs", "KhKs"], deck.draw(3)),
        lambda deck: fd.equity([deck.draw(2), deck.draw(2)]),
        lambda deck: fd.equity(["AhAs", "KhKs"], dead=deck.draw(2)),
    ],
)
def test_poker_refuses_cards_with_names_of_their_own(call):
    with pytest.raises(ValueError, match="names of their own"):
        call(fd.Deck.from_counts(dict.fromkeys("abcdefghij", 1)))


def test_a_name_that_was_appended_is_found():
    hand = fd.Deck(rng=1).draw(2)
    hand.append("pass")
    hand.remove("pass")
    assert len(hand) == 2


@pytest.mark.parametrize(
    "cards",
    ["As Ks", ["As", "Ks"], [51, 47], np.array([51, 47]), ("As Ks",), iter([51, "Ks"]),
     fd.Deck("As Ks")],
    ids=lambda cards: type(cards).__name__,
)  # fmt: skip
def test_a_hand_is_made_from_cards_in_any_form(cards):
    assert [(type(card), int(card)) for card in fd.Hand(cards)] == [(fd.Card, 51), (fd.Card, 47)]


def test_a_hand_is_extended_by_text():
    hand, named = fd.Hand({"Ks", "2c"}), library().draw(1)
    hand += "As Qd"
    named.extend("Bolt, Storm Crow")
    assert (str(hand), str(named)) == ("[2c, Ks, As, Qd]", "[Land, Bolt, Storm Crow]")


def test_hands_have_no_order():
    quads, king_high = fd.Hand("2c 2d 2h 2s 3c"), fd.Hand("Kc 9d 7h 5s 3d")
    for compare in (lambda: quads > king_high, lambda: [0] <= quads, lambda: max(quads, king_high)):  # noqa: SIM300
        with pytest.raises(TypeError, match="evaluate"):
            compare()
    assert max(quads, king_high, key=fd.evaluate) is quads


def test_other_comparisons_are_those_of_an_int_and_a_list():
    card, hand = fd.Card("2h"), fd.Deck().draw(2)
    assert card == 2 == fd.Card(2) and card != "pass" and card != "" and 1.5 < card < fd.Card("As")
    assert {2: "found"}[card] == "found" and card not in (None, "x", 3)
    assert hand == [0, 1] == copy.copy(hand) == pickle.loads(pickle.dumps(hand, 0))
    assert hand != "pass"
    with pytest.raises(TypeError, match="unhashable"):
        hash(hand)
