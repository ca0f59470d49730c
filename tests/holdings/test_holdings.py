"""Dealers with holdings: against known counts, enumeration, rejection and the reference."""

import itertools
import json
import math
import multiprocessing
import pickle
import random
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction

import numpy as np
import pytest
from auctions import ALL_DEALS, AUCTIONS, STRONG_TWO, longest
from helpers import assert_distributed, assert_near
from reference import holdings as reference
from reference.stream import key_from_seed, shuffled, swap_in
from stored import pinned_holdings

import fastdeck as fd
from fastdeck import Holding
from fastdeck.cards.composition import STANDARD
from fastdeck.cli.main import main
from fastdeck.holdings import sampler_choice
from fastdeck.holdings.holding import seat_holding
from fastdeck.holdings.shapes import all_shapes

NOTRUMP = AUCTIONS["15-17 balanced"][0]
RARE = AUCTIONS["25-27 balanced"][0]


def game_of(size, deck=None):
    return fd.Game("tricks", [fd.Round("deal", hand=size)], deck=deck, seats="NESW")


@pytest.mark.parametrize("name", AUCTIONS)
def test_known_counts(name):
    hands, count = AUCTIONS[name]
    dealer = fd.Dealer("bridge", hands=hands, rng=1)
    assert dealer.probability == Fraction(count, ALL_DEALS)
    deals = dealer.deal(2000)
    assert (np.sort(deals.cards) == np.arange(52)).all()
    for seat, holding in hands.items():
        _, (least, most), shapes, *_ = seat_holding(holding, 0, 13, STANDARD, True)[1]
        dealt = deals.hands[:, "NESW".index(seat)]
        assert set(fd.tally(dealt, fd.HCP)) <= set(range(least, most + 1))
        assert set(map(tuple, fd.suit_lengths(dealt)[:, ::-1].tolist())) <= set(shapes)


def test_known_cards_count_towards_a_holding():
    hands = {
        "N": "Q74.K92.AJ53.862",
        "S": "AKJ85.A4.Q72.J93",
        "E": Holding("Kc", points=(12, 14), shape="balanced"),
        "W": Holding(points=(0, 7), hearts=(5, 13)),
    }
    assert fd.Dealer("bridge", hands=hands).probability == Fraction(222_045, 5_200_300)


def random_position(seed):
    """A game with eight or nine unseen cards, and conditions near to what one deal has."""
    rng = random.Random(seed)
    size, spare = rng.choice([3, 5, 13]), rng.randrange(2)
    pack = rng.sample(range(52) if size == 13 else range(20, 52), 4 * size + spare * (size < 13))
    held = rng.sample(range(4), 1 + seed % (3 if len(pack) % 4 else 4))
    places = rng.choice([[2, 2, 2, 2], [3, 3, 1, 1], [3, 2, 3, 0], [1, 3, 2, 2]])
    known = [pack[k * size : (k + 1) * size - places[k]] for k in range(4)]
    hands, seats = list(known), {}
    for k in sorted(held):
        hand = pack[k * size : (k + 1) * size]
        least = max(reference.points(hand) - rng.randrange(3), 0)
        points = range(least, reference.points(hand) + 1 + rng.randrange(3))
        shapes = {reference.shape(hand), *rng.sample(all_shapes(size), size * 4)}
        fits = rng.choice([lambda *shape: True, lambda *shape, s=shapes: shape in s])
        hands[k] = Holding(known[k], points=(points[0], points[-1]), shape=fits)
        seats[k] = (tuple(known[k]), places[k], points.__contains__, fits)
    dead = [] if size == 13 else sorted(set(range(52)) - set(pack))
    unseen = sorted(set(pack) - {card for cards in known for card in cards})
    dealer = fd.Dealer(game_of(size), hands=hands, dead=dead, rng=seed)
    return dealer, known, unseen, seats


def divisions(cards, sizes):
    if not sizes:
        yield ()
        return
    for hand in itertools.combinations(cards, sizes[0]):
        for others in divisions([card for card in cards if card not in hand], sizes[1:]):
            yield hand, *others


@pytest.fixture(params=["as chosen", "counted"])
def method(request, monkeypatch):
    """So few cards are mostly tried, which would leave the counting untested."""
    if request.param == "counted":
        monkeypatch.setattr(sampler_choice, "_COMMON", math.inf)
    return request.param


@pytest.mark.parametrize("seed", range(24))
def test_against_enumeration(seed, method):
    dealer, known, unseen, seats = random_position(seed)
    sizes = [dealer.game.hand_size - len(cards) for cards in known]
    every, fitting = list(divisions(unseen, sizes)), {}
    for hands in every:
        whole = [[*a, *b] for a, b in zip(known, hands, strict=True)]
        if all(
            points_fit(reference.points(whole[k])) and shape_fits(*reference.shape(whole[k]))
            for k, (_, _, points_fit, shape_fits) in seats.items()
        ):
            fitting[tuple(card for hand in whole for card in sorted(hand))] = 1
    assert dealer.probability == Fraction(len(fitting), len(every))
    dealt = np.sort(dealer.deal(20 * len(fitting)).hands)
    if len(fitting) > 1:
        assert_distributed(dealt, fitting)
    assert tuple(dealt[0].ravel()) in fitting


def reference_deal(dealer, seed, number, known, unseen, seats, pick):
    key, seats = key_from_seed(seed), {k: seat for k, seat in seats.items() if seat[1]}
    picked = dict(
        zip(seats, pick(key, number, unseen, [*seats.values()]) if seats else (), strict=True)
    )
    order = shuffled(key, number, unseen)
    places = [(k, i) for i in range(dealer.game.hand_size) for k in range(4) if i >= len(known[k])]
    for k, hand in picked.items():
        for i, card in enumerate(hand, len(known[k])):
            swap_in(order, places.index((k, i)), card)
    hands = [list(hand) for hand in known]
    for (k, _), card in zip(places, order, strict=False):
        hands[k].append(card)
    return hands


@pytest.mark.parametrize("seed", range(16))
def test_against_the_reference(seed, method):
    dealer, known, unseen, seats = random_position(seed)
    conditions = [seat for k, seat in seats.items() if seat[1]]
    is_tried = method != "counted" and conditions and reference.is_tried(unseen, conditions)
    pick = reference.tried if is_tried else reference.counted
    for number in (0, 1, 2, 65_535, 65_536, 2**64 - 1):
        expected = reference_deal(dealer, seed, number, known, unseen, seats, pick)
        assert dealer[number].hands.tolist() == expected


def test_a_whole_pack_against_the_reference():
    seats = {0: ((), 13, range(25, 28).__contains__, lambda *s: sum(n * n for n in s) <= 47)}
    dealer = fd.Dealer("bridge", hands=RARE, rng=7)
    for deal in dealer[65_530:65_540]:
        arguments = int(deal.numbers), [[]] * 4, list(range(52)), seats, reference.counted
        assert deal.hands.tolist() == reference_deal(dealer, 7, *arguments)


def summaries(hands):
    """Two seats' points and spades together, and each seat's points with its shape."""
    points, lengths = fd.tally(hands, fd.HCP), fd.suit_lengths(hands)
    for pair in itertools.combinations(range(4), 2):
        yield np.hstack([points[:, pair] // 2, lengths[:, pair, 3]])
    for seat in range(4):
        yield np.hstack([points[:, [seat]] // 2, lengths[:, seat]])


def homogeneity(a, b):
    """How many standard deviations two samples of one size lie apart, by chi-square."""
    first, second = (Counter(map(bytes, rows.astype(np.uint8))) for rows in (a, b))
    cells = [(first[k], second[k]) for k in first | second if first[k] + second[k] >= 10]
    assert len(cells) > 50
    statistic = sum((x - y) ** 2 / (x + y) for x, y in cells)
    return (statistic - len(cells)) / math.sqrt(2 * len(cells))


@pytest.mark.parametrize(("seats", "common"), [(2, 1), (2, math.inf), (3, math.inf), (4, math.inf)])
@pytest.mark.slow
def test_against_plain_rejection(seats, common, monkeypatch):
    monkeypatch.setattr(sampler_choice, "_COMMON", common)
    points = np.array([(13, 17), (0, 9), (8, 12), (4, 12)])[:seats]
    spades = np.array([(4, 6), (0, 3), (2, 4), (0, 5)])[:seats]

    def fits(deals):
        held, long = (
            f(deals.hands[:, :seats]) for f in (lambda h: fd.tally(h, fd.HCP), fd.suit_lengths)
        )
        right = (held >= points[:, 0]) & (held <= points[:, 1])
        return (right & (long[..., 3] >= spades[:, 0]) & (long[..., 3] <= spades[:, 1])).all(axis=1)

    hands = {k: Holding(points=points[k], spades=spades[k]) for k in range(seats)}
    ours = fd.Dealer("bridge", hands=hands, rng=1).deal(8000)
    plain = fd.Dealer("bridge", rng=2).deal(8000, where=fits)
    assert fits(ours).all()
    assert max(map(homogeneity, summaries(ours.hands), summaries(plain.hands))) < 4.5


@pytest.mark.parametrize("left_out", ["honours", "spots", "lengths"])
def test_leaving_out_a_weight_is_noticed(left_out, monkeypatch):
    unseen = fd.parse_cards("As Ks Qs Ah Kd 2s 3s 4s 2h 2d").tolist()
    seats = (((), 4, range(4, 8).__contains__, lambda s, h, d, c: s >= 2),)
    right = {
        hand: 1
        for hand in itertools.combinations(sorted(unseen), 4)
        if 4 <= reference.points(hand) <= 7 and reference.shape(hand)[0] >= 2
    }

    def check():
        hands = [sorted(reference.counted((1, 2, 3, 4), i, unseen, seats)[0]) for i in range(1500)]
        assert_distributed(np.array(hands, np.uint8), right)

    check()
    spoilt = {
        "honours": lambda honours, spots, weight: ((honours, spots), weight // len(honours)),
        "spots": lambda honours, spots, weight: ((honours, spots), len(honours) * bool(weight)),
        "lengths": lambda honours, spots, weight: ((honours, [(s, 1) for s, _ in spots]), weight),
    }[left_out]
    cases = [spoilt(*case, weight) for case, weight in reference.cases(tuple(unseen), seats)]
    monkeypatch.setattr(reference, "cases", lambda *_: cases)
    with pytest.raises(AssertionError):
        check()


@pytest.mark.slow
def test_spot_cards_with_over_64_bits_of_ways():
    """With points alone, four honours each leave 36! / 9!^4 ways."""
    hands = Counter({((0, 0),) * 3: 1})  # each seat's honours and points
    for value in [4, 3, 2, 1] * 4:
        before, hands = hands, hands.copy()
        for (seats, ways), k in itertools.product(before.items(), range(3)):
            if seats[k][1] + value <= 10:
                hands[*seats[:k], (seats[k][0] + 1, seats[k][1] + value), *seats[k + 1 :]] += ways
    count = 0
    for seats, ways in hands.items():
        if all(points == 10 for _, points in seats):
            honours = [n for n, _ in seats]
            orders = math.prod(math.factorial(13 - n) for n in (*honours, 16 - sum(honours)))
            count += ways * math.factorial(36) // orders
    dealer = fd.Dealer("bridge", hands=[Holding(points=10)] * 4, rng=1)
    assert dealer.probability == Fraction(count, ALL_DEALS)
    lengths = fd.suit_lengths(dealer.deal(10_000).hands)
    assert abs(lengths.mean(axis=0) - 13 / 4).max() < 4.5 * lengths.std() / 100


def test_a_hand_comes_in_any_order(method):
    hands = [Holding(points=(7, 9)), Holding(spades=2), None, None]
    deck = fd.parse_cards("As Ks Qh Jd 2s 3s 4s 2h 3h 2d 3d 2c 3c 4c 5c 6c")
    deals = fd.Dealer(game_of(4, deck), hands=hands, rng=1).deal(10_000)
    for seat in range(4):
        orders = np.argsort(deals.hands[:, seat]).astype(np.uint8)
        assert_distributed(orders, dict.fromkeys(itertools.permutations(range(4)), 1))


def test_a_deal_depends_on_its_number_alone(kernel):
    for hands in (RARE, STRONG_TWO, AUCTIONS["passed out"][0]):
        dealer = fd.Dealer("bridge", hands=hands, rng=3, start=64_000)
        cards = dealer.deal(2000, threads=3).cards
        assert (cards[::97] == dealer[64_000:66_000:97].cards).all()
        assert (dealer.table().deal().hands == dealer[66_000].hands).all()


@pytest.mark.slow
def test_pinned_deals_and_pickles():
    assert json.loads(pinned_holdings.DEALS.read_text("utf-8")) == pinned_holdings.seeded_deals()
    kept, fresh = pickle.loads(pinned_holdings.OBJECTS.read_bytes()), pinned_holdings.objects()
    assert (kept["text"], kept["function"]) == (fresh["text"], fresh["function"])
    assert (kept["deals"].cards == fresh["deals"].cards).all()
    assert (kept["dealer"].deal(3).cards == fresh["dealer"].deal(3).cards).all()


def north_points(deals):
    return fd.tally(deals.hands[:, 0], fd.HCP)


def test_spawn_where_simulate_and_executors():
    def dealer():
        return fd.Dealer("bridge", hands={"N": longest(5, (25, 27))}, rng=1)

    child = dealer().spawn(1)[0]
    kept = child.deal(50, where=lambda deals: north_points(deals) == 27)
    assert (north_points(kept) == 27).all() and child.probability == dealer().probability
    here = fd.simulate(north_points, dealer(), 50_000)
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        assert fd.simulate(north_points, dealer(), 50_000, executor=pool).mean == here.mean
    chances = {n: fd.Dealer("bridge", hands={"N": longest(5, n)}).probability for n in (25, 26, 27)}
    mean = sum(n * chance for n, chance in chances.items()) / dealer().probability
    assert abs(here.mean - mean) < 4.5 * here.stderr


def test_a_game_with_a_board_and_burns():
    dealer = fd.Dealer("holdem", 4, hands={1: Holding(points=8)}, dead="Ac", rng=1)
    deals = dealer.deal(20_000)
    assert dealer.probability == Fraction(3, math.comb(51, 2)) and (deals.hands[:, 1] > 48).all()
    assert_near((deals.board >= 48).any(axis=1).mean(), 5 / 49, 20_000)


def test_four_holdings_and_a_stock_are_dealt_only_if_common():
    dealer = fd.Dealer(game_of(12), hands=[Holding(points=(8, 11))] * 4, rng=1)
    points = fd.tally(dealer.deal(100).hands, fd.HCP)
    assert (points.min(), points.max()) == (8, 11)
    with pytest.raises(ValueError, match="cannot be counted"):
        _ = dealer.probability
    with pytest.raises(ValueError, match="cannot be counted"):
        fd.Dealer(game_of(12), hands=[Holding(points=10, shape="3333")] * 4)


def test_conditions_that_rule_out_nothing():
    plain = fd.Dealer("bridge", hands={"N": "As"}, rng=1)
    free = fd.Dealer("bridge", hands={"N": Holding("As", spades=(0, 13))}, rng=1)
    whole = fd.Dealer("bridge", hands={"N": Holding("KJ4.AQ8.T932.765", points=10)})
    assert (plain[5].cards == free[5].cards).all()
    assert plain.probability == free.probability == whole.probability == 1


@pytest.mark.parametrize(
    ("hands", "message"),
    [
        ({"N": Holding(points=(22, 37)), "S": Holding(points=(19, 37))}, "of N and S: 41 points"),
        ({"E": Holding(spades=7), "W": Holding(shape="7xxx"), "N": Holding(points=3)}, "E and W"),
        ({"N": Holding(points=38)}, "Holding of N"),
        ({"N": Holding(points=0, spades=10), "S": Holding(points=9)}, "Holding of N"),
        ({"W": Holding("As Ah", points=(0, 7))}, "of W: its known cards"),
        ({"W": Holding("KJ4.AQ8.T932.765", points=11)}, "of W: its known cards"),
        ({"S": Holding(spades=7, hearts=7)}, "of S: no shape"),
        ({"S": Holding(shape="4333, 4332")}, "of S: the shape 4332 has 12 cards"),
        ({"S": Holding("As"), "N": "As"}, "As is used more often"),
        ([Holding(points=(0, 9))] * 4, "N, E, S and W: they allow 36 points"),
        ([Holding(shape="any 7222")] * 3 + [Holding(shape="4333")], "N, E, S and W"),
        ({"N": Holding(points=37), "E": Holding(points=(0, 3), shape="0x00", hearts=13)}, "of E"),
    ],
)
def test_impossible_holdings_name_their_seats(hands, message):
    with pytest.raises(ValueError, match=message):
        fd.Dealer("bridge", hands=hands)


def test_other_games_refuse_a_holding():
    strong = Holding(points=(6, 8))
    for call in (
        lambda: fd.Dealer("holdem", 6, hands={0: strong}),
        lambda: fd.Dealer("holdem", 4, hands={0: strong, 1: "QQ+"}),
        lambda: fd.Dealer(game_of(13, fd.Deck(packs=2)), 4, hands={0: strong}),
        lambda: fd.Dealer(game_of(13, fd.Deck(jokers=2)), hands={0: strong}),
        lambda: fd.equity([strong, "AsKs", "random", "random"]),
    ):
        with pytest.raises(fd.FastdeckError, match="Holding"):
            call()


def test_an_export_says_how_to_deal_it_again(tmp_path):
    hands = {"N": Holding("As", points=(15, 17), shape="balanced"), "W": longest(6, (3, 9))}
    fd.Dealer("bridge", hands=hands, rng=5).save(tmp_path / "a.pbn", 4)
    notes = [
        line[11:].split(": ", 1) for line in (tmp_path / "a.pbn").read_text("utf-8").splitlines()
    ]
    about = {note[0]: json.loads(note[1]) for note in notes if note[0] in ("hands", "holdings")}
    assert about["holdings"][:2] == [{"points": [15, 17], "shape": "balanced"}, None]
    again = [Holding(c, **h or {}) for c, h in zip(about["hands"], about["holdings"], strict=True)]
    cards = fd.Dealer("bridge", hands=again, rng=5).deal(4).hands
    assert (np.sort(cards) == np.sort(fd.load(tmp_path / "a.pbn").reshape(4, 4, 13))).all()


def test_the_command(capsys):
    line = "deal --game bridge --seed 1 -n 2 --points N=15-17 --shape north=balanced --hand 0=As"
    assert main([*line.split(), "--points", "S=12+", "--points", "e=3"]) == 0
    hands = [Holding("As", points=(15, 17), shape="balanced"), Holding(points=3)]
    dealer = fd.Dealer("bridge", 4, hands=[*hands, Holding(points=(12, 37))], rng=1)
    assert capsys.readouterr().out == str(dealer[0:2]).split("\n", 1)[1] + "\n"
    for flags, message in [
        ("--points 15", "needs a seat"),
        ("--points S=lots", 'like "5-7" or "5+"'),
        ("--points 0=3", "given twice"),
        ("--shape S=flat", "not a shape"),
    ]:
        assert main([*line.split(), *flags.split()]) == 2
        assert message in capsys.readouterr().err
