"""Whole simulations: an ordinary NumPy statistic through `simulate`, against a loop in C."""

import numpy as np
import pytest
from native import scalar_study
from targets import COUNTING_C
from works import SIX_SCORES, STUDY

import fastdeck as fd

N = 4_000_000
PACK, LIBRARY = np.arange(52, dtype=np.uint8), np.repeat(np.uint8([0, 1, 2, 3]), [24, 4, 4, 28])
LAND, FIRST, SECOND = np.eye(4, dtype=int)[:3]


def any_pair(deals):
    r = deals.cards // 4
    return (r[:, 0::2] == r[:, 1::2]).any(axis=1)


def hits_the_flop(deals):
    r = deals.cards // 4
    return (r[:, :2, None] == r[:, None, 2:]).any(axis=(1, 2))


def keepable(deals):
    k = (deals.cards == 0).sum(axis=1)
    return (k >= 2) & (k <= 4)


def combo(deals):
    c = deals.cards
    return (c == 1).any(axis=1) & (c == 2).any(axis=1) & ((c == 0).sum(axis=1) >= 4)


def neighbours(deals):
    r = deals.cards // 4
    return (r[:, 1:] == r[:, :-1]).any(axis=1)


def keepable_by_tally(deals):
    k = fd.tally(deals.cards, LAND)
    return (k >= 2) & (k <= 4)


def combo_by_tally(deals):
    c = deals.cards
    return (fd.tally(c, FIRST) > 0) & (fd.tally(c, SECOND) > 0) & (fd.tally(c, LAND) >= 4)


def any_pair_by_ranks(deals):
    r = fd.ranks(deals.cards)
    return (r[:, 0::2] == r[:, 1::2]).any(axis=1)


# The deck, the cards dealt, and the chance.
STUDIES = {
    "any_pair": (PACK, 12, 0.3043),
    "hits_the_flop": (PACK, 5, 0.3122),
    "keepable": (LIBRARY, 7, 0.7746),
    "combo": (LIBRARY, 11, 0.1875),
    "neighbours": (PACK, 52, 0.9545),
}


@pytest.mark.parametrize(("keep", "batch"), [(0, 6), (1, 6), (1, 4)])  # the best one counts
@pytest.mark.parametrize("name", STUDIES)
def test_scalar_c(timed, tmp_path, name, keep, batch):
    deck, cards, chance = STUDIES[name]
    count, n = scalar_study(tmp_path, name, keep, batch), 5 * N // cards
    found = timed(STUDY + name, "scalar C", n, lambda: count(deck, n))
    assert found / n == pytest.approx(chance, abs=0.003)


@pytest.mark.parametrize("name", ["keepable", "hits_the_flop"])
def test_counting_c(timed, tmp_path, name):
    deck, _, chance = STUDIES[name]
    count = scalar_study(tmp_path, f"{name}_by_counts", 0, 6)
    found = timed(STUDY + name, COUNTING_C, N, lambda: count(deck, N))
    assert found / N == pytest.approx(chance, abs=0.003)


def through_simulate(timed, name, who, statistic, **options):
    deck, cards, chance = STUDIES[name]
    dealer, n = fd.Dealer.from_deck(deck, cards, rng=1), 25 * N // cards
    found = timed(STUDY + name, who, n, lambda: fd.simulate(statistic, dealer, n, **options), 8)
    assert found.mean == pytest.approx(chance, abs=0.003)


@pytest.mark.parametrize("statistic", [any_pair, hits_the_flop, keepable, combo, neighbours])
def test_plain_numpy(timed, ours, statistic):
    through_simulate(timed, statistic.__name__, ours, statistic, threads=1)


@pytest.mark.parametrize(
    ("name", "how", "statistic", "options"),
    [
        ("keepable", "with tally", keepable_by_tally, {}),
        ("combo", "with tally", combo_by_tally, {}),
        ("any_pair", "with ranks", any_pair_by_ranks, {}),
        ("any_pair", "two threads", any_pair, {"threads": 2}),
        ("neighbours", "in batches of 4,096", neighbours, {"batch": 4096}),
    ],
)
def test_other_ways(timed, name, how, statistic, options):
    through_simulate(timed, name, f"fastdeck, {how}", statistic, **{"threads": 1} | options)


@pytest.mark.parametrize("order", ["F", "C"])
def test_the_tutorial(timed, order):
    dealer = fd.Dealer.from_deck(fd.Deck(), 5, rng=1)

    def two_pair_or_better(deals):
        return fd.category(fd.evaluate(deals.cards)) >= fd.Category.TWO_PAIR

    def run():
        return fd.simulate(two_pair_or_better, dealer, N, threads=1, order=order).mean

    who = "fastdeck" if order == "F" else "fastdeck, in rows"
    assert timed(STUDY + "two pair or better", who, N, run) == pytest.approx(0.07625, abs=0.001)


@pytest.mark.parametrize("who", ["fastdeck, through simulate", "fastdeck, by batches"])
def test_a_statistic_that_does_nothing(timed, who):
    dealer = fd.Dealer("holdem", 6, rng=1)

    def run():
        if "batches" in who:
            return sum(map(len, dealer.batches(N, order="F", threads=1)))
        return fd.simulate(lambda deals: np.zeros(len(deals), bool), dealer, N, threads=1).n

    assert timed("deal hold'em to six, in columns", who, N, run) == N


def test_a_condition_that_keeps_half(timed, ours):
    dealer = fd.Dealer("holdem", 6, rng=1)

    def low_card(deals):
        return deals.cards[:, 0] < 26

    def run():
        return fd.simulate(low_card, dealer, N, where=low_card, threads=1)

    assert timed(STUDY + "with a where= that keeps half", ours, N, run).mean == 1


def test_a_hundred_named_columns(timed, ours):
    dealer = fd.Dealer("holdem", 6, rng=1)

    def columns(deals):
        return {name: deals.cards[:, name % 17] > name // 3 for name in range(100)}

    def run():
        return fd.simulate(columns, dealer, 120_000, threads=1)

    found = timed(STUDY + "with 100 named columns", ours, 120_000, run, 5)
    assert found[0].mean == pytest.approx(51 / 52, abs=0.003)


def test_seventeen_cards(timed):
    out = np.empty((1_000_000, 17), np.uint8, "F")
    who = "fastdeck, in columns"
    timed("deal 17 cards", who, len(out), lambda: fd.deal(len(out), 17, rng=1, threads=1, out=out))
    assert len(set(out[-1])) == 17


WEAK_TWO = fd.Holding(points="6-10", spades=6)
READERS = {
    "score seven cards": (7, lambda cards: fd.evaluate(cards, threads=1)),
    "points of 13 cards": (13, lambda cards: fd.tally(cards, fd.HCP)),
    "floats of 13 cards": (13, lambda cards: fd.tally(cards, fd.HCP / 2)),
    "suit lengths of 13 cards": (13, fd.suit_lengths),
    "counts of 7 cards": (7, fd.counts),
    "masks of 13 cards": (13, fd.masks),
    "losers of 13 cards": (13, fd.losers),
    "fits of 13 cards": (13, WEAK_TWO.fits),
    "ranks of 7 cards": (7, fd.ranks),
    "the suit index of 7 cards": (7, fd.SuitIndex(2, 5).number),
}


@pytest.mark.parametrize("order", ["F", "C"])
@pytest.mark.parametrize("work", READERS)
def test_readers(timed, work, order):
    size, read = READERS[work]
    cards = fd.deal(30_000, size, rng=1, order=order)
    who = "fastdeck, from columns" if order == "F" else "fastdeck, from rows"
    found = timed(f"a batch: {work}", who, len(cards), lambda: read(cards), iterations=5)
    assert np.array_equal(found, read(cards.copy()))


def test_a_showdowns_scores(timed):
    deals = fd.Dealer("holdem", 6, rng=1).deal(200_000, order="F")
    who = "fastdeck, in columns"
    found = timed(SIX_SCORES, who, len(deals), lambda: deals.showdown(threads=1).scores)
    assert np.array_equal(found[:, 0], fd.evaluate(np.hstack([deals.hand(0), deals.board])))
