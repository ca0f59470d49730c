"""Exact answers, against brute force over the physical cards and against published counts."""

import math
import multiprocessing
import operator
import pickle
import random
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction
from itertools import combinations, permutations

import numpy as np
import pytest

import fastdeck as fd
from fastdeck.dealing.dealer import parts_of
from fastdeck.dealing.every_deal import DistinctDeals
from fastdeck.distinct.counting import DealCounter

LIBRARY = fd.Deck.from_counts({"Land": 24, "Other": 36})
SHOE = fd.Deck.from_counts({"0": 128} | {str(value): 32 for value in range(1, 10)})
FIVE = fd.Dealer.from_deck(range(52), 5)


def small_game(seed):
    """A dealer, its unseen cards, its row, and the columns that each round gives each holder."""
    rng = random.Random(seed)
    while True:
        deck = [rng.randrange(rng.choice([2, 4, 40])) for _ in range(rng.randint(3, 9))]
        stages = [
            fd.Round(str(k), *(rng.randint(0, 2) for _ in "abc")) for k in range(rng.randint(1, 3))
        ]
        players = rng.randint(1, 2)
        hand, board = (sum(getattr(stage, k) for stage in stages) for k in ("hand", "board"))
        if 0 < players * hand + board < min(len(deck), 7):
            break
    left = rng.sample(deck, len(deck))
    row = [left.pop() if rng.random() < 0.2 else 255 for _ in range(players * hand + board)]
    dealer = fd.Dealer(
        fd.Game("small", stages, deck=deck, max_players=players),
        players,
        hands=[row[seat * hand :][:hand] for seat in range(players)],
        board=row[players * hand :],
        dead=[left.pop()] if seed % 2 else None,
    )
    rounds = [k for k, stage in enumerate(stages) for _ in range(stage.hand)]
    owners = [(k, seat) for seat in range(players) for k in rounds]
    owners += [(k, players) for k, stage in enumerate(stages) for _ in range(stage.board)]
    unknown = [column for column, card in enumerate(row) if card == 255]
    return dealer, left, row, [[c for c in unknown if owners[c] == o] for o in sorted(set(owners))]


def brute_force(left, row, groups):
    """Each distinct deal, and how many sets of physical cards give it."""
    found, columns = Counter(), [column for group in groups for column in group]
    for cards in permutations(left, len(columns)):
        dealt = dict(zip(columns, cards, strict=True))
        for group in groups:
            dealt.update(zip(group, sorted(dealt[column] for column in group), strict=True))
        found[tuple(dealt.get(column, card) for column, card in enumerate(row))] += 1
    orders = math.prod(math.factorial(len(group)) for group in groups)
    return {deal: count // orders for deal, count in found.items()}


@pytest.mark.parametrize("seed", range(80))
def test_small_games_agree_with_brute_force(seed):
    dealer, left, row, groups = small_game(seed)
    expected, batches = brute_force(left, row, groups), list(dealer.every_deal(seed % 7 + 1))
    rows = [(tuple(deal.cards.tolist()), deal.ways) for deals in batches for deal in deals]
    assert dict(rows) == expected and len(rows) == len(expected) == dealer.distinct
    assert np.concatenate([deals.numbers for deals in batches]).tolist() == list(range(len(rows)))

    factors = np.zeros(len(row), int)
    for k, group in enumerate(groups):
        factors[group] = 3 * k - 2
    options = {
        "exact": True,
        "where": lambda d: d.cards.sum(axis=1) % 3 > 0,
        "batch": seed % 5 + 40,
    }
    kept = {deal: ways for deal, ways in expected.items() if sum(deal) % 3}
    found = fd.simulate(lambda deals: deals.cards @ factors, dealer, **options)
    assert (found.n, found.tried) == (sum(kept.values()), sum(expected.values()))
    if kept:
        total = sum(int(deal @ factors) * ways for deal, ways in kept.items())
        assert found.fraction == Fraction(total, found.n) and found.stderr == 0
        squares = sum((int(deal @ factors) - found.fraction) ** 2 * w for deal, w in kept.items())
        assert found.std == pytest.approx(math.sqrt(squares / found.n), 1e-15)
    counts = fd.histogram(lambda deals: deals.cards.sum(axis=1) % 5, dealer, bins=5, **options)
    by_value = [sum(w for deal, w in kept.items() if sum(deal) % 5 == k) for k in range(5)]
    assert counts.counts.tolist() == by_value and counts.exact and dealer.position == 0


@pytest.mark.parametrize("seed", range(12))
def test_a_walk_can_begin_at_any_row(seed):
    rng = random.Random(seed)
    deck = [kind for kind in range(6) for _ in range(rng.choice([1, 2, 3, 9]))] + [7, 8]
    dealer = fd.Dealer.from_deck(deck, [rng.randint(1, 2), 1, rng.randint(0, 1)], 2)
    every = DistinctDeals(parts_of(dealer)[0].known)
    (whole,) = dealer.every_deal(10**7)
    for first in (*rng.sample(range(len(whole)), 20), len(whole) - 1):
        (part,) = every.batches(first, len(whole), every.kinds_of(first), len(whole))
        assert np.array_equal(part.cards[:99], whole.cards[first:][:99])
        assert np.array_equal(part.ways[:99], whole.ways[first:][:99])


def test_five_card_hands_by_category():
    found = fd.histogram(lambda d: fd.category(fd.evaluate(d.cards)), FIVE, bins=9, exact=True)
    counts = [1_302_540, 1_098_240, 123_552, 54_912, 10_200, 5_108, 3_744, 624, 40]
    assert found.counts.tolist() == counts and found.n == FIVE.distinct == 2_598_960
    first = next(FIVE.every_deal(500))
    assert list(map(tuple, first.cards.tolist())) == list(combinations(range(52), 5))[:500]


@pytest.mark.parametrize("size", [1, 7, 100, 10_000])
def test_a_deck_without_copies_is_walked_in_order_in_batches_of_any_size(size):
    batches = fd.Dealer.from_deck(range(12), [1, 4], dead=[5]).every_deal(size)
    left = {*range(12)} - {5}
    expected = [[a, *rest] for a in sorted(left) for rest in combinations(sorted(left - {a}), 4)]
    assert np.concatenate([deals.cards for deals in batches]).tolist() == expected


def lands(deals):
    return (deals.cards[:, :7] == 0).sum(axis=1), (deals.cards == 0).sum(axis=1)


def keepable(deals):
    first, later = lands(deals)
    keep = (first >= 2) & (first <= 4)
    return {"keep": keep, "curve": keep & (later >= 4), "rate": later / 7}


def test_trading_cards():
    found = fd.simulate(keepable, fd.Dealer.from_deck(LIBRARY, [7, 1, 1, 1]), exact=True)
    keep, curve = Fraction(125902, 162545), Fraction(181381634, 335980515)
    assert (found["keep"].fraction, found["curve"].fraction) == (keep, curve)
    assert found.ratio("curve", "keep").fraction == curve / keep
    assert found.difference("keep", "curve").fraction == keep - curve
    assert found["rate"].mean == pytest.approx(4 / 7) and not hasattr(found["rate"], "fraction")
    again = pickle.loads(pickle.dumps(found))
    assert again.to_dict() == found.to_dict() and "exactly" in repr(again) and again.seed is None
    with pytest.raises(ValueError, match="every deal already"):
        found + again

    def both(deals):
        held = fd.counts(deals.cards, kinds=4)
        return (held[:, 0] + held[:, 1] > 0) & (held[:, 0] + held[:, 2] > 0)

    deck = fd.Deck.from_counts({"dual": 4, "red": 8, "blue": 8, "other": 40})
    found = fd.simulate(both, fd.Dealer.from_deck(deck, 8), exact=True)
    assert found.fraction == Fraction(18998258, 25844655)


def test_bridge_points_from_five_kinds():
    dealer = fd.Dealer.from_deck([0] * 36 + [1, 2, 3, 4] * 4, 13)
    found = fd.histogram(lambda deals: deals.cards.sum(axis=1), dealer, bins=38, exact=True)
    assert (found.counts[15:18].sum(), found.n) == (64_112_827_328, 635_013_559_600)


@pytest.mark.slow
def test_cribbage():
    def points(deals):
        ranks, suits = np.divmod(deals.cards.T.copy(), 4)  # the ace is 0, and the starter last
        sums = [np.zeros_like(ranks[0])]
        for value in np.minimum(ranks + 1, 10):
            sums += [total + value for total in sums]
        score = 2 * sum((total == 15).view(np.uint8) for total in sums)
        score += 2 * sum((a == b).view(np.uint8) for a, b in combinations(ranks, 2))
        held, run = [0, *fd.counts(ranks.T, kinds=14).T.copy()], 0
        for low in range(1, 12):
            for size in range(3, min(6, 15 - low)):
                alone = (held[low - 1] == 0) & (held[low + size] == 0)
                run = run + size * math.prod(held[low : low + size]) * alone
        flush = (suits[:4] == suits[0]).all(axis=0) * (4 + (suits[4] == suits[0]))
        return score + run + flush + ((ranks[:4] == 10) & (suits[:4] == suits[4])).any(axis=0)

    found = fd.histogram(points, fd.Dealer.from_deck(range(52), [4, 1]), bins=30, exact=True)
    assert (found.counts[0], found.counts[29], found.n) == (1_009_008, 4, 12_994_800)
    assert Fraction(int(found.counts @ np.arange(30)), found.n) == Fraction(60759, 12740)


def test_holdings_hold():
    hands = {0: fd.Holding(points=(5, 7), spades=(1, 2)), 1: "2c2d", 2: "3c3d"}
    game = fd.Game("mini", [fd.Round("deal", hand=2)], deck=[*range(8), *range(36, 52)])
    dealer = fd.Dealer(game, 4, hands=hands)
    rows = sum(map(len, dealer.every_deal(100)))
    assert Fraction(rows, dealer.distinct) == dealer.probability
    assert fd.simulate(lambda deals: deals.cards[:, 2], dealer, exact=True).tried == rows


@pytest.mark.parametrize("cards", [[1] * 9, [60], [40, 2], [299], [290, 9]])
def test_ways_past_64_bits(cards):
    dealer, dealt = fd.Dealer.from_deck([0] * 150 + [1] * 100 + [2] * 50, cards), sum(cards)
    total, left = 1, 300
    for stage in dealer.game.stages:
        total, left = total * math.comb(left, stage.hand), left - stage.hand
    assert sum(deals.ways.sum() for deals in dealer.every_deal(1000)) == total
    assert next(dealer.every_deal())[:1].ways.dtype == (object if total >= 2**63 else np.int64)

    def twos(deals):
        return (deals.cards == 2).sum(axis=1)

    counts = fd.histogram(twos, dealer, bins=51, exact=True)
    chances = [
        math.comb(50, k) * math.comb(250, max(dealt - k, 0)) * (k <= dealt) for k in range(51)
    ]
    assert [count * math.comb(300, dealt) for count in counts.counts.tolist()] == [
        c * total for c in chances
    ]
    assert abs(counts.quantile(0.5) - dealt / 6) < 1 and counts.to_dict()["n"] == total
    for scale in (1, -(2**56), np.uint64(2**58), 2.0**900, -(2.0**-1060)):
        found = fd.simulate(
            lambda d, scale=scale: twos(d).astype(type(scale)) * scale, dealer, exact=True
        )
        assert found.mean == float(Fraction(dealt, 6) * Fraction(np.asarray(scale).item()))
        hypergeometric = math.sqrt(dealt * 5 / 36 * (300 - dealt) / 299)
        assert found.std == pytest.approx(hypergeometric * abs(float(scale)), 1e-14, 2.0**-1073)


@pytest.mark.parametrize("base", [np.int16(-32_000), 2**62, 1e15 + 0.5])
def test_an_exact_std_loses_nothing_beside_a_large_mean(base):
    def shifted(deals):
        return deals.cards.astype(type(base)) + base

    found = fd.simulate(shifted, fd.Dealer.from_deck(range(6), [1, 1]), exact=True)
    assert found.std.tolist() == pytest.approx([math.sqrt(35 / 12)] * 2, 1e-15)


def test_two_rounds_of_thousands_of_cards_are_counted_in_few_steps():
    assert DealCounter([2048, 2048], [2048, 2048]).total(most_states=5000) == 2049


def test_floats_are_the_same_to_the_bit_however_the_work_is_cut():
    dealer, told = fd.Dealer.from_deck(SHOE, [7, 1, 1]), []
    found = fd.simulate(keepable, dealer, exact=True, threads=1).to_dict()
    options = {"exact": True, "progress": told.append, "batch": 50_001}
    assert fd.simulate(keepable, dealer, threads=3, **options).to_dict() == found
    assert sum(told) == dealer.distinct == 1_144_000


@pytest.mark.slow
def test_executors():
    distributed = pytest.importorskip("distributed")
    dealer = fd.Dealer.from_deck(SHOE, [7, 1, 1])
    found = fd.simulate(keepable, dealer, exact=True).to_dict()
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        options = {"exact": True, "executor": pool, "bins": 10}
        assert fd.histogram(
            operator.attrgetter("cards"), fd.Dealer.from_deck(SHOE, [1] * 6), **options
        ).n == math.perm(416, 6)
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp://"}
    with (
        distributed.LocalCluster(n_workers=2, processes=False, **loopback) as cluster,
        distributed.Client(cluster) as client,
    ):
        assert fd.simulate(keepable, dealer, exact=True, executor=client).to_dict() == found


def suits_in_turn(deals):
    """True of under one deal in 100,000, so that only the job's own rows can show it."""
    return (deals.cards[:, 0] == 1) & (deals.cards[:, 1] == 2) & (deals.cards[:, 2] == 3)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"statistic": lambda deals: deals.hands[:, 0, 0] >= 48}, "order.*rounds of their own"),
        ({"statistic": lambda deals: {"a": deals.cards[:, 4] * 1e-9}}, "column 'a' depends"),
        ({"where": lambda deals: deals.cards[:, 0] < deals.cards[:, 1]}, "where depends"),
        (
            {"statistic": suits_in_turn, "dealer": fd.Dealer.from_deck([0] * 999 + [1, 2, 3], 3)},
            "order",
        ),
        ({"statistic": lambda deals: deals.another(0).cards}, "further cards"),
        (
            {"statistic": lambda deals: deals.numbers, "dealer": fd.Dealer.from_deck(SHOE, 1)},
            "deal numbers",
        ),
        ({"statistic": lambda deals: np.full(len(deals), np.nan)}, "finite"),
        ({"dealer": fd.Dealer(hands=["QQ+", "22+", "random"])}, "narrow the ranges"),
        (
            {"dealer": fd.Dealer("bridge")},
            "about 5.3e28 distinct deals.*Deck.grouped, or sample",
        ),
        ({"dealer": fd.Dealer.from_deck(fd.Deck(packs=6), 13, 4)}, "at least about.*or sample"),
        ({"n": 5}, "takes no n"),
        ({"target_stderr": 0.1}, "no target_stderr"),
        ({"exact": False}, "give n"),
    ],
)
def test_refusals(options, message):
    plain = {"statistic": lambda deals: deals.cards.max(axis=1), "dealer": FIVE, "exact": True}
    with pytest.raises(fd.FastdeckError, match=message):
        fd.simulate(**plain | options)


@pytest.mark.parametrize("kind", [np.float32, np.float64])
def test_rounding_is_not_taken_for_order(kind):
    values, dealer = np.linspace(-1, 1.1, 20, dtype=kind), fd.Dealer.from_deck(range(20), 6)
    found = fd.simulate(lambda deals: values[deals.cards].sum(axis=1), dealer, exact=True)
    assert found.mean == pytest.approx(0.3, 1e-5)


def test_every_deal_is_lazy_up_to_two_to_the_64():
    dealer = fd.Dealer.from_deck([0, 1] * 64, [1] * 64)
    first = next(dealer.every_deal(2))
    assert dealer.distinct == 2**64 and first.cards[:, -1].tolist() == [0, 1]
    assert pickle.loads(pickle.dumps(first[1])).ways == first.ways[1] == math.factorial(64) * 64
    with pytest.raises(ValueError, match="every_deal takes at most"):
        fd.Dealer("bridge").every_deal()
    assert fd.Dealer.from_deck([0] * 1500 + [1], [1] * 1501).distinct == 1501


def test_ways_go_into_tables_and_are_not_lost_in_files(tmp_path):
    (deals,) = fd.Dealer.from_deck(LIBRARY, 2).every_deal()
    with pytest.raises(ValueError, match="ways"):
        deals.save(tmp_path / "deals.csv")
    pytest.importorskip("pandas"), pytest.importorskip("pyarrow")
    assert (
        deals.to_pandas().ways.tolist() == deals.to_arrow()["ways"].to_pylist() == [276, 864, 630]
    )


def test_from_deck_deals_the_top_of_the_shuffle():
    dealer = fd.Dealer.from_deck(LIBRARY, [2, 1], 2, rng=1, start=5)
    top = fd.deal(9, 6, deck=LIBRARY, rng=1, start=5)
    assert np.array_equal(dealer.deal(9).hands, top.reshape(9, 3, 2).transpose(0, 2, 1))
    for call, message in [
        (lambda: fd.Dealer(LIBRARY), "from_deck"),
        (lambda: fd.Dealer.from_deck(LIBRARY, 31, 2), "needs 62"),
        (lambda: fd.Dealer.from_deck(fd.Deck(rng=1), 2), "would be ignored"),
    ]:
        with pytest.raises(fd.FastdeckError, match=message):
            call()
