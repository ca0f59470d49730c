import copy
import pickle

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


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: library().draw(2).count("land"), "not one of this deck's"),
        (lambda: "Land" in fd.Deck().draw(2), "not a card"),
        (lambda: "2c2d" in fd.Deck().draw(2), "2 cards"),
        (lambda: "2c2d" in fd.Deck(), "2 cards"),
        (lambda: fd.Deck().draw(2).remove("As"), "not in the hand"),
    ],
)
def test_a_slip_is_not_a_card_that_is_absent(call, message):
    with pytest.raises(ValueError, match=message):
        call()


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
    "compare",
    [
        lambda: fd.Card("As") == "As",
        lambda: fd.Card("2c") != "ace of spades",
        lambda: "As" in sorted(fd.Deck().draw(52)),
        lambda: fd.Deck().draw(2) == ["2c", "2d"],
        lambda: library().draw()[0] == "Land",
        lambda: library().draw()[0] == "Bolt",
        lambda: fd.Card(0, "Land") == "Land",
    ],
)
def test_a_card_is_not_compared_with_a_name(compare):
    with pytest.raises(TypeError, match=r'Card\("As"\).*\.label'):
        compare()


def test_a_hand_is_not_compared_with_names():
    for hand, text in [(fd.Deck().draw(2), "2c 2d"), (library().draw(2), "Land, Land")]:
        with pytest.raises(TypeError, match="format_cards"):
            _ = hand == text


def test_other_comparisons_are_those_of_an_int_and_a_list():
    card, hand = fd.Card("2h"), fd.Deck().draw(2)
    assert card == 2 == fd.Card(2) and card != "pass" and card != "" and 1.5 < card < fd.Card("As")
    assert {2: "found"}[card] == "found" and card not in (None, "x", 3)
    assert hand == [0, 1] == copy.copy(hand) == pickle.loads(pickle.dumps(hand, 0))
    assert hand != "pass" and hand < [0, 2]
    with pytest.raises(TypeError, match="unhashable"):
        hash(hand)
