"""Inputs that must mean the same, or be refused alike, in whatever form they come."""

import pickle

import numpy as np
import pytest

import fastdeck as fd


def library():
    return fd.Deck.from_counts({"Land": 3, "Bolt": 3})


def test_a_pickled_hand_keeps_its_decks_names():
    hand = pickle.loads(pickle.dumps(library().peek(2)))
    hand.extend("Bolt")
    hand.extend(np.uint8([1]))
    assert list(map(str, hand)) == ["Land", "Land", "Bolt", "Bolt"]


def test_a_hand_does_not_find_another_decks_card_by_its_code():
    lands = library().peek(2)
    assert fd.Card("2c") not in lands and lands[0] not in fd.Hand("2c")
    assert lands.count(lands[0]) == lands.count(fd.Card(0, "Land")) == 2
    assert int(fd.Card("2c")) in lands


@pytest.mark.parametrize(
    "call",
    [
        fd.suit_lengths,
        fd.losers,
        lambda hand: fd.deal_hidden([hand], [1], voids=np.zeros((1, 4), bool)),
    ],
)
def test_cards_with_names_of_their_own_have_no_suit(call):
    with pytest.raises(ValueError, match="have no suit"):
        call(library().peek(1))
    assert np.size(call(np.asarray(library().peek(1))))


def test_another_decks_card_is_refused_in_a_tuple():
    with pytest.raises(ValueError, match="another kind of deck"):
        fd.redeal((fd.Card("2c"), fd.UNKNOWN), deck=library())


@pytest.mark.parametrize("card", ["Ah", np.int16(12)])
def test_a_suit_after_a_whole_card(card):
    with pytest.raises(ValueError, match="cannot be its suit"):
        fd.Card(card, "hearts")
    assert fd.Card(fd.Rank(np.int16(12)), "hearts") == "Ah"


def test_deals_are_not_cards():
    with pytest.raises(TypeError, match=r"\.hand\(0\)"):
        fd.starting_hands(fd.Dealer().deal(3))


def test_a_rows_default_trials_do_not_depend_on_other_rows():
    row = ["AsKsQd2c", "random"]
    alone = fd.equities([row], game="omaha", rng=1)
    beside = fd.equities([row, ["random"] * 11], game="omaha", rng=1)
    assert alone.trials[0] == beside.trials[0] > beside.trials[1]
    assert alone.equity[0, 0] == beside.equity[0, 0]


def test_a_ranges_text_reads_back_as_four_cards():
    hands = fd.Range("random:0.5", "omaha")
    assert fd.Range(str(hands)) == hands


def test_in_reads_several_hands_as_a_range():
    assert "AhKh,QsQd" in fd.Range("AK,QQ") and "AhKh,QsQd" not in fd.Range("AK")
    assert "Ah Kh Qs" not in fd.Range("random")


@pytest.mark.parametrize("hands", [pickle.loads(pickle.dumps(fd.Range("top10%"))), "top1e1%"])
def test_top_is_refused_in_short_deck_in_any_form(hands):
    with pytest.raises(ValueError, match="hold'em's order"):
        fd.Dealer("shortdeck", hands=[hands, "random"])


def test_a_frame_of_weights_goes_by_its_ranks():
    pandas = pytest.importorskip("pandas")
    hands = fd.Range("AA,KQs,T9o:0.5")
    ranks = list("AKQJT98765432")
    frame = pandas.DataFrame(hands.grid(), ranks, ranks).sort_index().sort_index(axis=1)
    assert fd.Range.from_weights(frame) == fd.Range.from_weights(hands.grid().tolist()) == hands


def test_a_quantile_at_the_very_end_of_a_bin():
    dealer = fd.Dealer.from_deck(range(25), 1)
    found = fd.histogram(lambda deals: deals.cards[:, 0], dealer, exact=True, bins=25)
    assert found.quantile([0.28, 0.281]).tolist() == [6, 7]


def test_a_card_without_a_name_is_read_late_in_a_long_file(tmp_path, monkeypatch):
    monkeypatch.setattr("fastdeck.reading.notations.MOST_REMEMBERED", 50)
    rows = [f"{deal},As,Kd,note {deal}" for deal in range(500)]
    path = tmp_path / "deals.csv"
    path.write_text("\n".join(["deal,seat0_0,seat0_1,note", *rows, "500,As,#60,last"]))
    assert fd.load(path)[-1].tolist() == [51, 60]
