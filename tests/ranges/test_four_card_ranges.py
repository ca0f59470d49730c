import itertools
import math
import pickle
from collections import Counter

import numpy as np
import pytest
from helpers import assert_distributed
from reference import stream, table
from reference.ranges import four_card_hands

import fastdeck as fd


@pytest.mark.parametrize(
    ("texts", "count"),
    [
        (["AAxx", "aa**", "xAxA"], 6961),
        (["AAxx$ds", "AA**$DS"], 864),
        (["AAxx$ss"], 4392),
        (["xxxx", "random"], 270_725),
        (["AsKsxx", "A♠K♠**"], math.comb(50, 2)),
        (["AsAxx"], math.comb(51, 3) - math.comb(48, 3)),
        (["JT98", "J1098"], 256),
        (["JT98$ds"], 36),
        (["AAxx,AAAx:0", "AAxx AAAx@0"], 6 * math.comb(48, 2)),
        (["AhAsKdKc", "KKAA:0,KcKdAsAh"], 1),
        (["AAKK,AhAsKdKc:0"], 35),
    ],
)
def test_notations(texts, count):
    first, *others = (fd.Range(text, game="omaha") for text in texts)
    assert first.combos.shape == (count, 4) and all(hands == first for hands in others)
    for hands in (first, *others, first | first, first.without("2c")):
        assert fd.Range(str(hands)) == hands


def test_the_hands_themselves():
    def fits(hand):
        ranks, suits = [card // 4 for card in hand], Counter(card % 4 for card in hand)
        return 47 in hand and ranks.count(11) >= 2 and 0 in ranks and len(suits) == 3

    hands = fd.Range("KsK2x$ss:0.25", "omaha")
    expected = sorted(filter(fits, itertools.combinations(range(51, -1, -1), 4)))
    assert list(map(tuple, hands.combos.tolist())) == expected
    assert fd.Range.from_combos(expected, hands.weights) == pickle.loads(pickle.dumps(hands))
    assert "KsKd2s3c" in hands and "KsKd2s3d" not in hands and "KsK23$ss" in hands


@pytest.mark.parametrize(
    ("text", "message"),
    [("AA", "not four cards"), ("AAxxx", "not four cards"), ("15%", "percentage"),
     ("AAxx$ts", "keyword"), ("AA!K", "operators"), ("JT98+", "span"), ("AxAy", "variables"),
     ("AAsss", "suit without a rank"), ("AsAsxx", "twice"),
     ("AAAA$ds", "no hand fits"), ("banana", "not four"),
     ("xxxx," * 200, "too many broad")],
)  # fmt: skip
def test_other_syntax_is_refused_by_name(text, message):
    with pytest.raises(fd.FastdeckError, match=message):
        fd.Range(text, "omaha")


def as_dict(hands):
    weights = np.rint(hands.weights * 1e6).astype(int).tolist()
    return dict(zip(map(tuple, hands.combos.tolist()), weights, strict=True))


def test_matches_the_reference(kernel):
    ranges = [fd.Range("AAxx,KKxx:0.999999"), fd.Range("AKQx$ds")]  # the first totals over 2^32
    dealer = fd.Dealer("omaha", hands=[ranges[0], "7d", ranges[1]], dead="2c", rng=1)
    key, unseen = stream.key_from_seed(1), [card for card in range(1, 52) if card != 21]
    deals = dealer[65_530:65_540]
    for deal in deals:
        number = int(deal.numbers)
        picked = four_card_hands(list(map(as_dict, ranges)), unseen, key, number)
        by_seat = dict(zip((0, 2), picked, strict=True))
        stages, known = table.STAGES["omaha"], [[], [21], []]
        expected = table.deal(key, number, stages, range(52), known, dead=[0], picked=by_seat)
        assert (deal.hands.tolist(), deal.board.tolist()) == expected


def test_seats_are_drawn_jointly():
    ranges = [fd.Range("AsAKK$ds,AAKK$ss:0.3,AsKsQsQ"), fd.Range("AKQQ$ds:0.5,KKQsQh")]
    pairs = itertools.product(*(as_dict(hands).items() for hands in ranges))
    weights = {a + b: x * y for (a, x), (b, y) in pairs if not {*a} & {*b}}
    assert_distributed(fd.Dealer("omaha", hands=ranges, rng=1).deal(200_000).hands, weights)


@pytest.mark.slow
def test_exact_equity_weighs_each_pair_of_hands(kernel):
    ranges, board = [fd.Range("AAKK$ds,AsAhQx:0.123457"), fd.Range("JT98$ds,AJT9")], "7s8s2d3c"
    pairs = itertools.product(*(as_dict(hands.without(board)).items() for hands in ranges))
    hands, weights = zip(
        *(((a, b), x * y) for (a, x), (b, y) in pairs if not {*a} & {*b}), strict=True
    )
    for game, shown in (("omaha", board + "Kh"), ("omaha_hilo", board)):
        free = [fd.Card("Kh") not in (*a, *b) or shown == board for a, b in hands]
        each = fd.equities(np.array(hands)[free], shown, game).equity
        expected = np.average(each, axis=0, weights=np.array(weights, float)[free])
        assert fd.equity(ranges, game, shown).equity == pytest.approx(expected)


@pytest.mark.parametrize(
    ("game", "hands", "message"),
    [
        ("omaha", ["AAxx"] * 3, "cannot be dealt together"),
        ("omaha", ["QQ+", "KKxx"], "four-card ranges do not take a span"),
        ("omaha", [fd.Range("AA"), None], "needs two-card hands"),
        ("holdem", [fd.Range("AAxx"), None], "needs four-card hands"),
        ("omaha5", ["AAxxx", None], "two or four cards"),
    ],
)
def test_bad_seats(game, hands, message):
    with pytest.raises(fd.FastdeckError, match=message):
        fd.Dealer(game, hands=hands)
