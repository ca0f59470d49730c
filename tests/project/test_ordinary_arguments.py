"""Arguments as a Python programmer gives them from habit, and advice for those that cannot work."""

import numpy as np
import pytest

import fastdeck as fd

SEATS, BOARD = ["AsKs", "QhQd", "7c2d"], "Qs 9s 3s 4d 8h"


def dealer():
    return fd.Dealer("holdem", 2, rng=1)


def first_card(deals):
    return deals.cards[:, 0]


@pytest.mark.parametrize(
    "call",
    [
        lambda n: dealer().deal(n).cards,
        lambda n: fd.shuffled(n, rng=1),
        lambda n: fd.Deck().draw(n),
        lambda n: fd.Shoes(n, rng=1).draw(n),
        lambda n: fd.simulate(first_card, dealer(), n).mean,
        lambda n: fd.histogram(first_card, dealer(), n, bins=n).counts,
        lambda n: fd.equity(SEATS, trials=n, rng=1).equity,
    ],
)
def test_a_count_may_be_a_whole_float(call):
    assert np.array_equal(call(1e1), call(10))
    for wrong in (10.5, float("nan"), float("inf"), 1e17):
        with pytest.raises(fd.FastdeckError):
            call(wrong)


@pytest.mark.parametrize(
    "call",
    [
        fd.parse_cards,
        fd.format_cards,
        lambda cards: list(fd.Deck(cards)),
        lambda cards: fd.Deck().remove(cards),
        lambda cards: fd.Dealer(hands=[cards, "random"], rng=1)[0].cards,
        lambda cards: fd.showdown([cards, "QhQd"], BOARD).scores,
        lambda cards: fd.showdown(["QhQd", "7c7d"], {*cards, "3s"}).scores,
        lambda cards: fd.equity([cards, "QhQd"], board=BOARD).equity,
        lambda cards: fd.equities([[cards, "QhQd"]], board=BOARD).equity,
        lambda cards: fd.equity(["QhQd", "7c7d"], board="Qs 9s 3s", dead=cards).equity,
        lambda cards: fd.reshuffle([cards], rng=1),
    ],
)
def test_a_set_of_cards_is_read_in_rising_order(call):
    for cards in ({"As", "2c"}, frozenset(fd.Hand("As 2c")), {51, 0}):
        assert np.array_equal(call(cards), call(fd.Hand("2c As")))


def test_an_estimate_is_its_mean_as_a_float():
    found = fd.simulate(lambda d: {0: first_card(d) < 13, np.int64(7): 2, "x": 0.5}, dealer(), 999)
    assert found.names == (0, 7, "x") and float(found[7]) == 2 and 7 in found
    assert f"{found[0]:.2%}" == f"{found.mean[0]:.2%}" and f"{found}" == str(found)
    assert float(found.ratio(0, 7)) == found.mean[0] / 2
    assert f"{found.difference(7, 'x'):.1f}" == "1.5"
    with pytest.raises(TypeError, match="3 means"):
        float(found)


def test_one_stake_is_for_every_seat():
    assert fd.showdown(SEATS, BOARD, stakes=10).winnings.tolist() == [30, 0, 0]
    assert fd.equity(SEATS, board=BOARD, stakes=2.5).winnings.tolist() == [7.5, 0, 0]
    pd = pytest.importorskip("pandas")
    frame = pd.DataFrame([SEATS, [*SEATS[:2], None]]).assign(stake=[10, 3])
    for function in (fd.showdown, fd.equities):
        found = function(frame[[0, 1, 2]], board=BOARD, stakes=frame.stake)
        assert found.winnings.tolist() == [[30, 0, 0], [6, 0, 0]]


def test_a_range_takes_a_list_or_a_dict():
    assert fd.Range(["QQ+", "AKs:0.5"]) == fd.Range("QQ+, AKs:0.5")
    assert fd.Range({"QQ+": 1, "AKs, 55": 0.25, "KK": 0}) == fd.Range("AA,QQ,AKs:0.25,55:0.25")
    with pytest.raises(ValueError, match="from 0 to 1"):
        fd.Range({"AA": 50})
    with pytest.raises(TypeError, match="from_combos"):
        fd.Range([[0, 1]])


@pytest.mark.parametrize(
    ("spelt_out", "term"),
    [
        ("5=3=3=2", "5332"),
        ("5-3-3-2", "any 5332"),
        ("4-4-3-2 - 4=4=3=2, 10=1=1=1", "any 4432 - 4432, x111"),
        ("any 5=4=x=x", "any 54xx"),
    ],
)
def test_a_shape_may_be_spelt_out(spelt_out, term):
    assert fd.Holding(shape=spelt_out) == fd.Holding(shape=term)


def padded():
    return fd.Shoes(2, rng=1).draw([0, 1])


@pytest.mark.parametrize(
    ("mistake", "advice", "followed"),
    [
        (lambda: fd.category(fd.Hand("As Ks Qs Js 2d")), r"category\(evaluate", None),
        (lambda: fd.category(fd.deal(3, 5, rng=1) | 1), r"category\(evaluate", None),
        (lambda: fd.equity(fd.Hand("As Ks")), r'\[hand, "random"\]',
         lambda: fd.equity([fd.Hand("As Ks"), "random"], board=BOARD)),
        (lambda: fd.equity("AsKs", "QhQd"), r"equity\(\['AsKs', 'QhQd'\]\)",
         lambda: fd.equity(["AsKs", "QhQd"], board=BOARD)),
        (lambda: fd.equity("AsKs", "holdem"), r"equity\(\['AsKs', 'random'\]\)", None),
        (lambda: fd.describe(SEATS), "for hand in hands",
         lambda: [fd.describe(hand, board=BOARD) for hand in SEATS]),
        (lambda: fd.describe(fd.deal(2, 5, rng=1)), "one hand, not 2", None),
        (lambda: fd.describe(4404), r"category\(score\).name", lambda: fd.category(4404).name),
        (lambda: fd.ranks(padded()), r"cards\[cards != UNKNOWN\]",
         lambda: fd.ranks(padded()[padded() != fd.UNKNOWN]).size),
    ],
)  # fmt: skip
def test_a_mistake_gets_advice_that_works(mistake, advice, followed):
    with pytest.raises(fd.FastdeckError, match=advice):
        mistake()
    assert followed is None or followed()
