"""Distinct deals with ranges, against a plain enumeration and against equity's own."""

import itertools
import math
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction

import numpy as np
import pytest

import fastdeck as fd


def shares(deals):
    return deals.showdown().shares


@pytest.mark.parametrize(
    ("seats", "board", "game"),
    [
        (["AhKh", "QQ+"], "2h7h9c", "holdem"),
        (["AKs,QQ:0.25", "QQ+:0.5,AQs", "Jd"], "2h7h9cTs", "holdem"),
        (["random", "AA:0.000001,KK,AK:0.3"], "Ah7h9cTs", "holdem"),
        (["AA:0.999999,KK"] * 2 + ["QQ:0.777777,JJ"] * 2, "2h7h9cTs", "holdem"),
        (["22+", "top20%"], "2h7h9cTs3d", "holdem"),
        (["AK", "99+"], "6h7h9c", "shortdeck"),
        (["AAKK", "JT98$ds"], "2h7h9cTs", "omaha"),
    ],
)
def test_against_equity(seats, board, game):
    dealer = fd.Dealer(game, hands=seats, board=board, dead="8c")
    found = fd.simulate(shares, dealer, exact=True)
    expected = fd.equity(seats, game, board=board, dead="8c", exact=True)
    assert found.mean == pytest.approx(expected.equity, 1e-12)
    assert found.n == found.tried == sum(int(deals.ways.sum()) for deals in dealer.every_deal())


def test_a_range_takes_only_the_deals_that_it_has():
    dealer = fd.Dealer(hands=["AhKh", "QQ+"], board="2h7h9c")
    assert dealer.distinct == 11_880 * 2  # the turn and the river are rounds of their own
    assert fd.simulate(shares, dealer, exact=True).n == dealer.distinct


SMALL = fd.Game(
    "small",
    [fd.Round("deal", hand=2), fd.Round("flop", board=2)],
    deck=range(40, 52),
    max_players=3,
)


@pytest.mark.parametrize("size", [1, 37, 420, 1000, None])
def test_against_a_plain_enumeration(size):
    first, last = fd.Range("AA:0.5,KQs"), fd.Range("AK,QQ:0.2")
    expected = Counter()
    for one, one_weight in zip(first.combos.tolist(), first.weights * 2, strict=True):
        for other, other_weight in zip(last.combos.tolist(), last.weights * 5, strict=True):
            left = sorted(set(range(40, 52)) - {*one, *other})
            if len(left) == 8:
                for hand in itertools.combinations(left, 2):
                    for board in itertools.combinations(sorted(set(left) - set(hand)), 2):
                        expected[*one, *hand, *other, *board] = round(one_weight * other_weight)
    dealer = fd.Dealer(SMALL, hands=[first, "random", last])
    batches = itertools.islice(dealer.every_deal(size), 2000)
    found = [
        (tuple(row), ways)
        for deals in batches
        for row, ways in zip(deals.cards.tolist(), deals.ways.tolist(), strict=True)
    ]
    assert dealer.distinct == len(expected)
    assert found == list(expected.items())[: 2000 * (size or len(expected))]


def first_card(deals):
    return deals.hand(0)[:, 0]


def test_a_ranged_hand_lies_as_it_is_dealt():
    dealer = fd.Dealer(hands=["AKo:0.5,KQs", "random"], board="2h7h9cTs3d", rng=1)
    found = fd.simulate(first_card, dealer, exact=True)
    assert found.fraction == Fraction(6 * 99 + 4 * 91, 2 * 10)
    assert fd.simulate(first_card, dealer, 100_000).mean == pytest.approx(found.mean, abs=0.05)
    with pytest.raises(ValueError, match="depends on the order"):
        fd.simulate(lambda deals: deals.hand(1)[:, 0], dealer, exact=True)


@pytest.mark.forks
def test_histograms_executors_and_checkpoints(tmp_path):
    dealer = fd.Dealer(hands=["AKo:0.5,KQs", "22+"], board="2h7h9c")
    expected = fd.histogram(first_card, dealer, exact=True, bins=52)
    with ProcessPoolExecutor(2) as pool:
        found = fd.histogram(
            first_card, dealer, exact=True, bins=52, executor=pool, checkpoint=tmp_path / "study"
        )
    assert np.array_equal(found.counts, expected.counts)
    assert math.isclose(found.mean, fd.simulate(first_card, dealer, exact=True).mean)


@pytest.mark.parametrize("seats", [["top50%"] * 3, ["top30%", "top30%", "random"]])
def test_too_many_are_refused(seats):
    with pytest.raises(ValueError, match="narrow the ranges"):
        fd.simulate(shares, fd.Dealer(hands=seats), exact=True)
