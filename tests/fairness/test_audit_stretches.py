"""Rigs that come and go, or that act on some starting hands."""

import itertools
import re
import threading
from collections import Counter

import numpy as np
import pytest
from flawed_shuffles import fair
from rigged_deals import HIDDEN_RIGS

import fastdeck as fd
from fastdeck.cards.arrays import as_cards
from fastdeck.fairness import stretches
from fastdeck.fairness.starting_hands import wins_by_start
from fastdeck.fairness.stretches import Stretches

stats = pytest.importorskip("scipy.stats")


@pytest.mark.parametrize("rig", HIDDEN_RIGS)
def test_each_rig_is_caught_and_named(rig, rng):
    deals, words = HIDDEN_RIGS[rig]
    report = fd.audit(deals(rng, 8000), game="holdem")
    assert not report.passed and re.search(words, report.largest_bias)


def named_stretch(report):
    found = re.match(r"in deals (\d+) to (\d+) ", report.largest_bias.replace(",", ""))
    return [int(end) for end in found.groups()]


def test_a_short_stretch_is_found_in_a_long_source_without_a_game(rng):
    rows = fd.deal(140_000, 5, rng=1)
    more = fair(rng, 1000, dealt=5)
    rows[131_020:131_120] = more[fd.suits(more[:, 2]) == fd.suits(more[:, 3])][:100]
    report = fd.audit(rows)
    assert "card 3 and card 4 are suited" in report.largest_bias
    assert named_stretch(report) == pytest.approx([131_020, 131_120], abs=16)


def test_a_statistic_of_ones_own_is_compared_between_stretches(rng):
    def odd(cards):
        return cards.sum(axis=1) % 2 == 1

    rows = fair(rng, 2000, range(30), 5)
    rows[500:900] = rows[500:900][odd(rows[500:900]).argsort(kind="stable")]
    assert fd.audit(rows, deck=range(30)).passed
    assert "'odd' is true" in fd.audit(rows, deck=range(30), statistics={"odd": odd}).largest_bias


@pytest.mark.parametrize(("n", "step"), [(1003, 2048), (1003, 64), (1024, 256), (600, 16)])
def test_stretches_and_neighbours_match_plain_counting(rng, monkeypatch, n, step):
    monkeypatch.setattr(stretches, "_AT_ONCE", 256)
    marks = rng.random((3, n)) < [[0.5], [0.02], [0.99]]
    found = Stretches(["a", "b", "c"])
    for first in range(0, n, step):
        found.add(marks[:, first : first + step])
    list(found.outcomes())
    for lag, totals in enumerate(found._totals):
        assert (totals == (marks[:, lag:] & marks[:, : n - lag]).sum(axis=1)).all()
    for scale, (index, width) in itertools.product(found._scales, enumerate(stretches._WIDTHS)):
        length = width * scale.block
        if starts := range(0, n - length + 1, scale.block):
            sums = np.array([marks[:, start : start + length].sum(axis=1) for start in starts])
            assert (scale.counts[index] == [sums.min(axis=0), sums.max(axis=0)]).all()
            assert (scale.starts[index] == [sums.argmin(axis=0), sums.argmax(axis=0)]).all()


def test_the_law_of_neighbours_matches_enumeration():
    again = Counter(
        sum(b == a + 1 for a, b in itertools.pairwise(marked))
        for marked in itertools.combinations(range(16), 6)
    )
    found = Stretches(["a"])
    found.add(np.isin([range(16)], [3, 4, 5, 9, 10, 11]))
    found._count()
    tail = (again[4] + again[5]) / again.total()
    assert found._worst_neighbours().tail.p == pytest.approx(1 - (1 - 2 * tail) ** stretches._LAGS)


def test_starting_hands_are_counted_as_they_are_named():
    deals = [
        ("AsAh KsKh 7c2d", 1),
        ("AsKh AdQd 9c8c", 0),
        ("QsJh 5s5h 3c2d", 0),
        ("AsKh AdKc 7c7d", 2),
    ]
    cards = np.array([as_cards(hands).reshape(3, 2) for hands, _ in deals])
    won = np.arange(3)[:, None] == [winner for _, winner in deals]
    events, counts, marks = wins_by_start("XYZ", cards.T, won)
    found = dict(zip(events, counts.T.tolist(), strict=True))
    for hand, seat, expected in [
        ("AA", "X", [0, 1]),
        ("KK or a higher pair", "a seat", [1, 2]),
        ("the lower of two pairs", "Y", [1, 1]),
        ("the only pair", "a seat", [1, 2]),
        ("a dominating hand", "a seat", [1, 1]),
        ("a dominated hand", "Y", [0, 1]),
        ("two higher cards against a pair", "X", [1, 2]),
        ("no pair and no card over 7", "Z", [0, 2]),
        ("suited cards", "a seat", [0, 2]),
    ]:
        assert found[f"starting with {hand}, {seat} wins or shares the pot"] == expected
    assert marks["the highest starting hand loses"].tolist() == [True, False, True, False]


@pytest.mark.parametrize(("game", "players"), [("holdem", 6), ("omaha", 2), ("stud", 3)])
def test_aces_that_lose_are_seen_at_other_tables(game, players):
    deals = fd.Dealer(game, players, rng=1).deal(6000)
    opening = {"holdem": 2, "omaha": 4, "stud": 3}[game]
    aces = (fd.ranks(deals.hands[..., :opening]) == 12).sum(axis=2) > 1
    won = (aces & deals.showdown().winners).any(axis=1)
    report = fd.audit(deals.cards[~won], game=game)
    assert re.match("starting with (AA|KK or a higher pair), a seat", report.largest_bias)


def test_functions_are_called_on_the_callers_thread(rng):
    threads = set()

    def noting(function):
        return lambda cards: threads.add(threading.get_ident()) or function(cards)

    fd.audit(noting(rng.shuffle), n=300, statistics={"first": noting(lambda cards: cards[:, 0])})
    assert threads == {threading.get_ident()}


def test_cards_may_lie_in_any_order_in_memory(rng):
    rows = fair(rng, 600, dealt=9)
    expected = fd.audit(rows.copy(), game="holdem").tests
    for cards in (rows, np.asfortranarray(rows), rows.repeat(2, axis=0)[::2]):
        assert fd.audit(cards, game="holdem").tests == expected
