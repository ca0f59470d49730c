"""Combined holdings: against known counts, brute force, the reference and Debian's dealer."""

import functools
import itertools
import json
import math
import operator
import os
import pickle
import random
import shutil
import subprocess
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from conditions import ALL_HANDS, CONDITIONS, NOTRUMP, OPENING, WEAK_TWO, in_dealers_words
from helpers import assert_distributed, assert_near
from hypothesis import given
from hypothesis import strategies as st
from reference import conditions as reference
from reference.holdings import points, shape
from reference.stream import key_from_seed
from stored.first_release import FIXTURES

import fastdeck as fd
from fastdeck import Holding
from fastdeck.cli.main import main
from fastdeck.holdings import combined_choice

LIBRARY = fd.Deck.from_counts({"Land": 24, "Other": 36})


def random_condition(rng, cards, size, depth=2):
    """A Holding, and the same as a plain function of a hand."""
    if depth and rng.random() < 0.8:
        (a, f), (b, g) = (random_condition(rng, cards, size, depth - 1) for _ in range(2))
        return rng.choice(
            [
                (a | b, lambda hand: f(hand) or g(hand)),
                (a & b, lambda hand: f(hand) and g(hand)),
                (a & ~b, lambda hand: f(hand) and not g(hand)),
            ]
        )
    some, values = rng.sample(cards, len(cards) // 3), [rng.randrange(-3, 4) / 2 for _ in range(52)]
    typical = rng.sample(cards, size)
    if rng.random() < 0.15:
        pattern = sorted(shape(typical))
        text = "any " + "".join(map(str, pattern))
        return Holding(shape=text), lambda hand: sorted(shape(hand)) == pattern
    make, measure = rng.choice(
        [
            (lambda n: Holding(points=n), points),
            (lambda n: Holding(hearts=n), lambda hand: shape(hand)[1]),
            (lambda n: Holding(losers=n), reference.losers),
            (lambda n: Holding(controls=n), lambda hand: sum(max(c // 4 - 10, 0) for c in hand)),
            (lambda n: Holding.count(some, n), lambda hand: sum(c in some for c in hand)),
            (lambda n: Holding.total(values, n), lambda hand: sum(values[c] for c in hand)),
        ]
    )
    n = measure(typical)
    bounds, test = rng.choice(
        [(n, operator.eq), ((n, None), operator.ge), ((None, n), operator.le)]
    )
    return make(bounds), lambda hand: test(measure(hand), n)


@pytest.mark.parametrize("seed", range(30))
def test_fits_is_the_plain_function(seed):
    holding, fits = random_condition(random.Random(seed), range(52), 13, 4)
    hands = fd.shuffled(150, rng=seed).reshape(150, 4, 13)
    hands[:9, :, 10:] = fd.UNKNOWN
    wanted = [[fits([c for c in hand if c != 255]) for hand in deal] for deal in hands.tolist()]
    assert holding.fits(hands).tolist() == wanted == holding.fits(hands[..., ::-1]).tolist()
    assert holding.fits(hands[20, 1]) == wanted[20][1]
    for copy in (eval(repr(holding)), pickle.loads(pickle.dumps(holding))):
        assert copy == holding and hash(copy) == hash(holding)
        assert copy.fits(hands).tolist() == wanted


def test_open_ends_float32_and_jokers():
    assert Holding(controls="3+").fits("As As Ah Ah Ad Ad Kc")
    tenths = np.full(52, 0.1, "f4")
    assert Holding.total(tenths, tenths[0]).fits("As")
    assert Holding.count("jokers", 2).fits("BJ RJ As")


def test_losers():
    hands = fd.deal(2000, 13, rng=1)
    assert fd.losers(hands).tolist() == list(map(reference.losers, hands.tolist()))
    assert [fd.losers(text) for text in ("Ks", "Qs 2s", "Qs 3s 2s", "As Qs ??")] == [1, 2, 2, 1]


@pytest.mark.parametrize("name", CONDITIONS)
def test_known_counts(name):
    holding, _, count = CONDITIONS[name]
    dealer = fd.Dealer("bridge", hands={"E": holding}, rng=1)
    assert dealer.probability == Fraction(count, ALL_HANDS)
    deals = dealer.deal(3000)
    assert (np.sort(deals.cards) == np.arange(52)).all() and holding.fits(deals.hand("E")).all()


def test_alternatives_far_apart_are_dealt_in_proportion():
    rare = [Holding(points=37), Holding(spades=13), Holding(points=0, hearts=9)]
    either = fd.Dealer("bridge", hands={0: functools.reduce(operator.or_, rare)}, rng=1)
    chances = [fd.Dealer("bridge", hands={0: each}).probability for each in rare]
    assert either.probability == sum(chances)
    hands = either.deal(200_000).hand(0)
    for each, chance in zip(rare, chances, strict=True):
        assert_near(each.fits(hands).mean(), chance / sum(chances), 200_000)


def small_position(seed):
    """Two seats of three cards from thirteen, one of them known."""
    rng = random.Random(seed)
    cards = sorted(rng.sample(range(24, 52), 13))
    game = fd.Game("small", [fd.Round("deal", hand=3)], deck=cards, seats="NESW")
    (a, f), (b, g) = (random_condition(rng, cards, 3) for _ in range(2))
    known, *unseen = rng.sample(cards, 13)
    seats = ((known,), 2, f), ((), 3, g)
    wanted = {
        (*first, *second): 1
        for first in itertools.combinations(sorted(unseen), 2)
        if f([known, *first])
        for second in itertools.combinations(sorted(set(unseen) - set(first)), 3)
        if g(second)
    }
    return game, {"N": Holding([known]) & a, "S": b}, tuple(sorted(unseen)), seats, wanted


@pytest.mark.parametrize("method", ["shuffled", "counted", "the cheapest"])
@pytest.mark.parametrize("seed", range(12))
def test_against_brute_force(seed, method, monkeypatch):
    if method != "shuffled":
        monkeypatch.setattr(combined_choice, "_COMMON_SHUFFLED", 0)
    if method == "the cheapest":
        monkeypatch.setattr(combined_choice, "_COMMON_COUNTED", 0)
        monkeypatch.setattr(combined_choice, "_PLAIN", 1)
    game, hands, _, _, wanted = small_position(seed)
    if not wanted:
        with pytest.raises(ValueError, match="no deal fits|too rare"):
            fd.Dealer(game, hands=hands)
        return
    dealer = fd.Dealer(game, hands=hands, rng=seed)

    def held(deals):
        return np.hstack([np.sort(deals.hand("N")[:, 1:]), np.sort(deals.hand("S"))])

    assert_distributed(held(dealer.deal(40 * len(wanted))), wanted)
    if method == "shuffled":
        listed = np.vstack([held(deals) for deals in dealer.every_deal()])
        assert Counter(map(tuple, listed.tolist())) == dict.fromkeys(wanted, 7 * 5 * 4)


def test_copies_are_dealt_uniformly_in_every_place(kernel):
    deck = [0, 0, 0, 1, 1, 2]
    hands = {0: Holding.count([0], 1) | Holding.total([0, 1, 5], "6+"), 2: ~Holding.count("2d", 2)}
    orders = Counter(
        order
        for order in itertools.permutations(deck)
        if (order[:2].count(0) == 1 or {*order[:2]} == {1, 2}) and order[4:] != (1, 1)
    )
    dealer = fd.Dealer.from_deck(deck, [1, 1], 3, hands=hands, rng=1)
    assert_distributed(dealer.deal(30_000).cards, orders)


def reference_positions():
    cards = tuple(range(30, 52))
    game = fd.Game("small", [fd.Round("deal", hand=4)], deck=cards, seats="NESW")
    common = Holding(losers=(None, 2)), ((), 4, lambda hand: reference.losers(hand) <= 2)
    rare = Holding(controls="7+"), ((), 4, lambda hand: sum(max(c // 4 - 10, 0) for c in hand) > 6)
    return game, cards, [[common], [rare], [common, rare]]


@pytest.mark.parametrize("which", range(3))
def test_every_kernel_follows_the_reference(kernel, which):
    game, cards, positions = reference_positions()
    holdings, seats = zip(*positions[which], strict=True)
    dealer = fd.Dealer(game, hands=holdings + (None,) * (4 - len(seats)), rng=5, start=65_500)
    deals = dealer.deal(3000, threads=2)
    for row in (0, 35, 36, 50):
        picked = reference.picked(key_from_seed(5), 65_500 + row, cards, seats)
        assert deals.cards[row, : len(picked)].tolist() == picked
    assert np.array_equal(dealer[deals.numbers[::-97]].cards, deals.cards[::-97])


def pinned_dealers():
    rare = Holding(points=(9, 9), spades=7) & ~Holding.count("As", 1)
    bridge = {
        "shuffled": {"E": OPENING},
        "counted": {"N": WEAK_TWO, "E": OPENING},
        "plain": {"N": Holding(points="25+"), "S": rare},
    }
    dealers = {name: fd.Dealer("bridge", hands=hands, rng=42) for name, hands in bridge.items()}
    lands = {0: Holding.count("Land", "2-4") & Holding.total([0.5, 0], (None, 1.5))}
    return dealers | {"copies": fd.Dealer.from_deck(LIBRARY, [7, 1], hands=lands, rng=42)}


def pinned(dealers):
    return {
        name: [dealer[73_512_004].cards.tolist(), len(next(dealer.batches(10**6)))]
        for name, dealer in dealers.items()
    }


@pytest.mark.slow
def test_seeds_and_pickles_give_the_same_deals_for_ever():
    wanted = json.loads((FIXTURES / "v3/conditions.json").read_text("utf-8"))
    holdings, dealers = pickle.loads((FIXTURES / "v3/conditions.pickle").read_bytes())
    assert pinned(pinned_dealers()) == wanted == pinned(dealers)
    assert holdings == [holding for holding, _, _ in CONDITIONS.values()]


def test_lands_in_an_opening_hand():
    dealer = fd.Dealer.from_deck(LIBRARY, 7, hands={0: Holding.count("Land", "2-4")}, rng=1)
    assert dealer.probability == Fraction(125902, 162545)
    ways = {n: math.comb(24, n) * math.comb(36, 7 - n) for n in (2, 3, 4)}
    assert_distributed(
        (dealer.deal(50_000).cards == 0).sum(1, np.uint8), {(n,): w for n, w in ways.items()}
    )
    three = fd.simulate(lambda deals: (deals.cards == 0).sum(1) == 3, dealer, exact=True)
    assert three.fraction == Fraction(ways[3], sum(ways.values()))
    flooded = Holding.count(LIBRARY.peek(1), 7)
    assert flooded.fits(["Land"] * 7, LIBRARY.labels)
    assert not fd.Dealer.from_deck(LIBRARY, 7, hands=[flooded]).deal(99).cards.any()


def test_a_large_deck_and_hand():
    hands = {1: Holding.count("As Ks", "8+")}
    deals = fd.Dealer.from_deck(fd.Deck(packs=8), 100, 2, hands=hands, rng=1).deal(500)
    assert hands[1].fits(deals.hand(1)).all() and (fd.counts(deals.cards) <= 8).all()


@pytest.mark.slow
@pytest.mark.parametrize("name", list(CONDITIONS)[1:5])
def test_frequencies_agree_with_dealer(name):
    program = shutil.which("dealer", path=os.environ["PATH"] + ":/usr/games")
    if not program:
        pytest.skip("needs Debian's dealer")
    script = f"""generate 99000000 produce 2000
condition {in_dealers_words(name, "north")} and {in_dealers_words("an opening hand", "east")}
action average hcp(north), average spades(north), average loser(east), average hcp(south)"""
    printed = subprocess.run([program, "-v", "-s1"], input=script, capture_output=True, text=True)
    hands = fd.Dealer("bridge", hands=[CONDITIONS[name][0], OPENING, None, None], rng=1)[
        :50_000
    ].hands
    strength = fd.tally(hands, fd.HCP)
    ours = strength[:, 0], fd.suit_lengths(hands)[:, 0, 3], fd.losers(hands)[:, 1], strength[:, 2]
    for theirs, values in zip(printed.stdout.split()[:4], ours, strict=True):
        assert abs(float(theirs) - values.mean()) < 4.5 * values.std() / math.sqrt(2000)


def test_numba_fills_the_same_deals():
    numba = pytest.importorskip("numba")
    dealer, out = pinned_dealers()["counted"], np.empty((40, 52), np.uint8)
    numba.njit(lambda dealer, out: dealer.fill(out, 7))(dealer, out)
    assert np.array_equal(out, dealer[7:47].cards)


def test_an_export_records_the_condition(tmp_path):
    parquet = pytest.importorskip("pyarrow.parquet")
    fd.Dealer("bridge", hands={"E": OPENING}, rng=1).save(tmp_path / "a.parquet", 5)
    about = json.loads(parquet.read_schema(tmp_path / "a.parquet").metadata[b"fastdeck"])
    hands = fd.deal(9999, 13, rng=1)
    assert (eval(about["holdings"][1]["expression"]).fits(hands) == OPENING.fits(hands)).all()


def test_plain_holdings_joined_by_and_deal_as_one(capsys):
    joined = Holding(points="15+") & Holding(points=(None, 17), shape="balanced - 5xxx – x5xx")
    one, two = (fd.Dealer("bridge", hands={0: h}, rng=1)[0] for h in (NOTRUMP, joined))
    assert np.array_equal(one.cards, two.cards)
    flags = ["--points", "N=15-17", "--shape", "N=balanced-5xxx-x5xx", "--seed", "1"]
    main(["deal", "--game", "bridge", *flags])
    assert fd.format_cards(one.hand(0)) in capsys.readouterr().out


def test_shape_text_is_read_from_left_to_right():
    assert Holding(shape="5xxx - any 5332 + 5332") == Holding(
        shape=lambda *s: s == (5, 3, 3, 2) or (s[0] == 5 and sorted(s) != [2, 3, 3, 5])
    )


@given(st.text("0123456789x+-,. any–", max_size=14))
def test_any_text_is_read_or_refused(text):
    for make in (
        lambda: Holding(shape=text),
        lambda: Holding(spades=text),
        lambda: Holding.total([1], text),
    ):
        try:
            holding = make()
        except fd.FastdeckError:
            continue
        assert eval(repr(holding)) == holding


def bridge(**hands):
    return fd.Dealer("bridge", hands=hands)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Holding("As") | OPENING, r"Holding.count\('As', 1\)"),
        (lambda: OPENING or WEAK_TWO, r"a \| b, a & b and ~a"),
        (lambda: OPENING and WEAK_TWO, r"a \| b, a & b and ~a"),
        (lambda: not OPENING, r"a \| b, a & b and ~a"),
        (lambda: bridge(N=Holding(shape=lambda s, h, d, c: ~int(h >= 4))), "not -1.*`not`"),
        (lambda: bridge(N=Holding(shape=lambda s, h, d, c: (s > 4, h > 3))), "True or False"),
        (lambda: Holding.count([None, "3"], 1), "None is not a card"),
        (lambda: ~(Holding("As") & OPENING), "count"),
        (lambda: bridge(S=OPENING & ~OPENING), "no deal fits the Holding of S"),
        (lambda: bridge(S=Holding(points=3) & Holding(points=4)), "no deal fits the Holding of S"),
        (lambda: bridge(N="Ah Kh", W=WEAK_TWO), "no deal fits the Holding of W"),
        (lambda: bridge(N=WEAK_TWO, W=WEAK_TWO), "Holdings of N and W are too rare"),
        (lambda: bridge(N=Holding(range(13)) & WEAK_TWO), "N: its known cards"),
        (lambda: bridge(N=WEAK_TWO, W=OPENING).probability, "simulate"),
        (lambda: bridge(E=Holding.count("Land", 1)), "the Holding of E: .*Land"),
        (lambda: bridge(E=Holding.total([1, 2], 1)), "As has no value"),
        (lambda: bridge(E=Holding.total([10**9] * 52, 1)), r"2\*\*30"),
        (lambda: fd.Dealer(hands={0: OPENING}), "count and Holding.total serve any game"),
        (lambda: functools.reduce(operator.or_, [Holding(losers=1)] * 257), "at most 256"),
        (lambda: functools.reduce(lambda a, b: ~(a | b), [OPENING] * 40), "32 deep"),
        (lambda: Holding.total([math.pi], 1), "four decimal places"),
        (lambda: Holding.total([math.nan], 1), "finite"),
        (lambda: Holding.count("", 1), "some cards"),
        (lambda: Holding.count("As", "2.5"), "integer"),
        (lambda: Holding(losers="7-"), '"5-7" or "5\\+"'),
        (lambda: Holding(points="-5"), "at least 0"),
        (lambda: Holding(shape="5-4-3"), "'5' is not a shape"),
        (lambda: WEAK_TWO.fits([[0, 1], [2, 53]]), "RJ in row 1"),
        (lambda: Holding(losers=1).fits([[0, 1], [2, 2]]), "2h in row 1 is there twice"),
        (lambda: NOTRUMP.fits(np.zeros(52, int)), "at most 13 cards"),
        (lambda: OPENING.fits([0], ["Land"]), "names of their own"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(fd.FastdeckError, match=message):
        call()
