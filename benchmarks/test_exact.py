"""Distinct deals, and exact answers from them. Each call makes its dealer and counts afresh."""

import itertools
import math

import numpy as np
import pytest
from works import WITH_COPIES

import fastdeck as fd

LIST, SEVENS = "list a five-card hand", "score and count a seven-card hand"
LIBRARY = fd.Deck(list(range(15)) * 4)
COSTS = np.arange(15) % 6


def test_every_deal(timed):
    def run():
        return sum(map(len, fd.Dealer.from_deck(range(52), 5).every_deal()))

    assert timed(LIST, "fastdeck", int, run) == math.comb(52, 5)


def test_itertools(timed):
    def run():  # the quickest way from its tuples to an array
        hands = itertools.chain.from_iterable(itertools.combinations(range(52), 5))
        return np.frombuffer(bytes(hands), np.uint8).reshape(-1, 5)

    assert len(timed(LIST, "itertools", len, run, 3)) == math.comb(52, 5)


@pytest.mark.parametrize("who", ["fastdeck", "fastdeck, sampled"])
def test_seven_cards(timed, who):
    def kind(deals):
        return fd.category(fd.evaluate(deals.cards, threads=1))

    def run():
        method = {"n": math.comb(52, 7)} if "sampled" in who else {"exact": True}
        return fd.histogram(kind, fd.Dealer.from_deck(range(52), 7), **method, bins=9, threads=1)

    found = timed(SEVENS, who, math.comb(52, 7), run, 1)
    assert found.counts[8] == pytest.approx(41_584, 0.03)


@pytest.mark.parametrize("who", ["fastdeck", "fastdeck, a million sampled", "icepool"])
def test_a_hand_with_copies(timed, who):
    def cheap(deals):
        return fd.tally(deals.cards, COSTS) <= 14

    def ours():
        method = {"n": 10**6} if "sampled" in who else {"exact": True}
        return fd.simulate(cheap, fd.Dealer.from_deck(LIBRARY, 7), **method, threads=1).mean

    def peer():
        icepool.evaluator.sum_evaluator._cache = {}  # or it would only look its answer up
        total = icepool.Deck(COSTS.tolist() * 4).deal(7).sum()
        return float((total <= 14).probability(True))

    icepool = pytest.importorskip("icepool") if who == "icepool" else None
    found = timed(WITH_COPIES, who, 1, peer if icepool else ours)
    assert found == pytest.approx(ours(), abs=0.003)


@pytest.mark.parametrize("who", ["fastdeck", "fastdeck, with a checkpoint"])
def test_a_long_study(timed, tmp_path, who):
    n, path = 400_000_000, tmp_path / "study.pickle"

    def run():
        path.unlink(missing_ok=True)
        dealer, saved = fd.Dealer.from_deck(LIBRARY, 7, rng=1), path if "with" in who else None
        return fd.simulate(lambda d: d.cards[:, 0] == 0, dealer, n, threads=1, checkpoint=saved)

    assert timed("a deal of a long study", who, n, run, 3).mean == pytest.approx(1 / 15, 0.01)
