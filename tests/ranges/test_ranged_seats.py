import functools
import itertools
import math

import numpy as np
import pytest
from helpers import assert_distributed, assert_near
from reference import stream, table
from reference.ranges import hand_picker

import fastdeck as fd


def millionths(text):
    hands = fd.Range(text)
    weights = [round(weight * 1e6) for weight in hands.weights]
    return dict(zip(map(tuple, hands.combos.tolist()), weights, strict=True))


@functools.cache
def picker_for(ranges, key, seen):
    return hand_picker(map(millionths, ranges), sorted(set(range(52)) - set(seen)), key)


@pytest.mark.parametrize(
    "ranges",
    [
        {1: "QQ+,AKs", 3: "22+,A2s+,KTs+"},
        {0: "AA:0.123457,KK,AK:0.5", 1: "random:0.999999,AA", 2: "AQ+:0.3,JJ+"},
        {0: "AA,72o:0.000001", 1: "AA,KK:0.0001", 2: "AA,QQ:0.0003"},  # these two are guided
        dict.fromkeys(range(6), "QQ+"),
    ],
    ids=["plain", "weighted", "lopsided", "crowded"],
)
def test_matches_the_reference(kernel, ranges):
    key, dead = stream.key_from_seed(5), [0, 1]
    pick = picker_for(tuple(ranges.values()), key, (*dead, 9))
    dealer = fd.Dealer("holdem", 6, hands=ranges, board=[9], dead=dead, rng=5, start=64_000)
    deals = dealer.deal(3000, threads=2)
    for row in (0, 63, 1023, 1024, 1499, 1535, 1536, 2999):
        picked = dict(zip(ranges, pick(64_000 + row), strict=True))
        hands, board = table.deal(
            key, 64_000 + row, table.STAGES["holdem"], range(52), [[]] * 6, [9], dead, picked
        )
        assert (deals.hands[row].tolist(), deals.board[row].tolist()) == (hands, board)
        assert np.array_equal(dealer[64_000 + row].cards, deals.cards[row])


@pytest.mark.parametrize(
    "ranges",
    [["AA,KK:0.25", "AKs,AA"], ["AhAs,AhKh,KsKd", "AhKs,QsQd,AsKd", "KK,AsQs"],
     ["AA,KhKs:0.001", "AA,KhQs:0.002,JhJs:0.001", "AA,JhTs:0.003"]],
)  # fmt: skip
def test_seats_are_drawn_jointly(ranges):
    seats, weights = list(map(millionths, ranges)), {}
    for hands in itertools.product(*seats):
        cards = tuple(itertools.chain(*hands))
        if len(set(cards)) == len(cards):
            weights[cards] = math.prod(s[h] for s, h in zip(seats, hands, strict=True))
    assert_distributed(fd.Dealer(hands=ranges, rng=6).deal(150_000).hands, weights)


def test_the_other_cards_are_uniform_given_the_ranges():
    game = fd.Game("tiny", [fd.Round("a", hand=2), fd.Round("b", 1, board=2)], deck="AsAhAdKsKh2c")
    deals = fd.Dealer(game, hands=["AA,KK:0.5"], rng=7).deal(50_000)
    weights = {
        (*hand, *board): weight
        for hand, weight in millionths("AA,KK:0.5").items()
        for board in itertools.permutations({51, 50, 49, 47, 46, 0} - set(hand), 2)
        if set(hand) < {51, 50, 49, 47, 46}
    }
    assert_distributed(deals.cards, weights)


def test_ranges_of_one_hand_and_of_every_hand_are_plain_cards():
    ranged = fd.Dealer(hands=[fd.Range("KhAh:0.5"), *[fd.Range("random")] * 21], rng=1)
    assert np.array_equal(
        ranged[5].cards, fd.Dealer("holdem", 22, hands={0: "AhKh"}, rng=1)[5].cards
    )


@pytest.mark.slow
def test_ranges_that_barely_fit_still_deal():
    deals = fd.Dealer(hands=["TT+"] * 10, rng=8).deal(50_000)
    assert (np.sort(deals.hands.reshape(-1, 20)) == np.arange(32, 52)).all()
    assert_near(np.mean(deals.hands[:, 9, 0] >= 48), 1 / 5, 50_000)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"hands": ["AA"] * 3}, "no such deal"),
        ({"hands": ["A2+"] * 5}, "no such deal"),
        ({"hands": ["TT+"] * 11}, "no such deal"),
        ({"hands": ["AsAh", "AA"], "board": "Ad7c2h"}, "seat 1 has no hand left"),
        ({"game": "omaha", "hands": {0: fd.Range("AA")}}, "two-card"),
    ],
)
def test_impossible_ranges_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        fd.Dealer(**options)
