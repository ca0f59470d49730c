"""The article algorithms, against the figures measured or derived for them."""

import math
import random
from collections import Counter
from itertools import permutations, product

import numpy as np
import pytest
from helpers import assert_near

import fastdeck as fd


class Scripted(random.Random):
    """Gives the picks that it is told to, or random ones, and counts them."""

    def __init__(self, picks=()):
        super().__init__(1)
        self.picks, self.count = list(picks), 0

    def randrange(self, *bounds):
        self.count += 1
        return self.picks.pop(0) if self.picks else super().randrange(*bounds)


def distance_after(moves, size):
    """Total variation from uniform, by the formula of Diaconis, Fill and Pitman (1992)."""
    touched = np.zeros(size + 1)  # the chance that so many cards have moved, in reversed time
    touched[0], counts = 1, np.arange(size + 1)
    for _ in range(moves):
        touched = touched * counts / size + np.roll(touched * (size - counts) / size, 1)
    # Relative to uniform, an order whose last `run` cards are in order has this density.
    density = np.cumsum([touched[size - j] * math.factorial(j) for j in range(size + 1)])
    share = [run / math.factorial(run + 1) for run in range(size)] + [1 / math.factorial(size)]
    return float(np.dot(share, abs(density - 1))) / 2


def test_top_to_random_mixes_as_slowly_as_its_figures_say():
    seen = Counter(
        tuple(fd.naive.top_to_random(range(4), Scripted(picks), moves=5))
        for picks in product(range(4), repeat=5)
    )
    exact = sum(abs(seen[order] / 4**5 - 1 / 24) for order in permutations(range(4))) / 2
    assert exact == pytest.approx(distance_after(5, 4))
    distances = [distance_after(moves, 52) for moves in (100, 200, 300, 500)]
    assert distances == pytest.approx([0.94, 0.145, 0.0048, 2.0e-6], rel=0.03)


def test_top_to_random_makes_ten_thousand_moves():
    cards, rng = list(range(52)), Scripted()
    assert sorted(fd.naive.top_to_random(cards, rng)) == cards == list(range(52))
    assert rng.count == 10_000
    assert fd.naive.top_to_random(cards, rng=5) == fd.naive.top_to_random(cards, rng=5) != cards


@pytest.mark.slow
def test_nearest_free_slot_is_as_biased_as_its_figures_say():
    rng, n = Scripted(), 25_000
    decks = np.array([fd.naive.nearest_free_slot(range(52), rng) for _ in range(n)])
    aces = decks >= 48
    assert rng.count / n == pytest.approx(56.19, abs=0.25)
    assert_near(np.mean(decks[:, 51] == 51), 0.3287, n)
    assert_near(np.mean(decks[:, 0] == 51), 0.2481, n)
    assert_near(np.mean(aces[:, 0] | aces[:, 6]), 0.434, n)
    assert_near(np.mean(aces[:, 0] & aces[:, 6]), 0.0365, n)
    assert_near(np.mean(aces[:, 5] | aces[:, 11]), 0.132, n)


@pytest.mark.parametrize("size", range(4, 12))
def test_nearest_free_slot_ends_on_small_decks(size):
    for seed in range(20):
        assert sorted(fd.naive.nearest_free_slot(range(size), seed)) == list(range(size))


@pytest.mark.parametrize("players", [2, 6, 22])
def test_deal_by_removal_agrees_with_the_dealer(players):
    cards, deal = fd.shuffled(1, rng=3)[0].tolist(), fd.Dealer("holdem", players, rng=3)[0]
    assert fd.naive.deal_by_removal(cards, players) == (deal.hands.tolist(), deal.board.tolist())
    assert len(cards) == 52


@pytest.mark.parametrize(
    "call",
    [
        lambda: fd.naive.deal_by_removal(range(52), 1),
        lambda: fd.naive.deal_by_removal(None, 2),
        lambda: fd.naive.deal_by_removal(range(11), 2),
        lambda: fd.naive.nearest_free_slot(range(3)),
        lambda: fd.naive.top_to_random([]),
    ],
)
def test_bad_input(call):
    with pytest.raises(fd.FastdeckError):
        call()
