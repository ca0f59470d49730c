"""Bridge auctions, and the hidden hands of hearts."""

import os
import random
import runpy
import shutil
import subprocess
from pathlib import Path

import compiled_hidden
import numpy as np
import pytest
from hearts_positions import hearts_positions
from targets import A_FIT, FIRST_DEAL, TWO_SEATS

import fastdeck as fd
from fastdeck.holdings import sampler_choice

pytestmark = pytest.mark.slow

TESTS = Path(__file__).parent.parent / "tests"
AUCTIONS = runpy.run_path(str(TESTS / "auctions.py"))["AUCTIONS"]
COMBINED = runpy.run_path(str(TESTS / "conditions.py"))


def kept(name):
    return f"a bridge deal: {name}"


def installed(name):
    program = shutil.which(name, path=os.environ["PATH"] + ":/usr/games")
    if not program:
        pytest.skip(f"needs Debian's {name}")
    return program


def output(command, script=None):
    return subprocess.run(command, input=script, capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize("name", AUCTIONS)
def test_auction(timed, name):
    dealer = fd.Dealer("bridge", hands=AUCTIONS[name][0], rng=1)
    assert len(timed(kept(name), "fastdeck", 20_000, lambda: dealer.deal(20_000, threads=1), 10))


@pytest.mark.parametrize("name", AUCTIONS)
def test_first_deal(timed, name):
    def run():
        sampler_choice._counted.cache_clear()
        return fd.Dealer("bridge", hands=AUCTIONS[name][0], rng=1)[0]

    assert len(set(timed(FIRST_DEAL, f"fastdeck, {name}", 1, run, 3).cards)) == 52


def test_notrump_dealer(timed):
    command, n = [installed("dealer"), "-v"], 15_000
    script = f"""generate {100 * n} produce {n}
condition hcp(north) >= 15 and hcp(north) <= 17 and shape(north, any 4333 + any 4432 + any 5332)
action average hcp(north)
"""
    text = timed(kept("15-17 balanced"), "dealer", n, lambda: output(command, script), 10)
    assert 15 < float(text.split()[0]) < 17


def by_dealer(timed, work, condition, n):
    command = [installed("dealer"), "-v"]
    script = f"generate {10**9} produce {n} condition {condition} action average hcp(north)"
    assert 0 < float(timed(work, "dealer", n, lambda: output(command, script), 3).split()[0]) < 37


@pytest.mark.parametrize("name", COMBINED["CONDITIONS"])
def test_combined(timed, name):
    dealer = fd.Dealer("bridge", hands={"N": COMBINED["CONDITIONS"][name][0]}, rng=1)
    assert len(timed(kept(name), "fastdeck", 50_000, lambda: dealer.deal(50_000, threads=1), 10))


@pytest.mark.parametrize("name", COMBINED["CONDITIONS"])
def test_combined_dealer(timed, name):
    n = 300_000 * COMBINED["CONDITIONS"][name][2] // COMBINED["ALL_HANDS"]
    by_dealer(timed, kept(name), COMBINED["in_dealers_words"](name, "north"), n)


def test_two_seats(timed):
    dealer = fd.Dealer("bridge", hands={"N": COMBINED["WEAK_TWO"], "E": COMBINED["OPENING"]}, rng=1)
    assert len(timed(TWO_SEATS, "fastdeck", 20_000, lambda: dealer.deal(20_000, threads=1), 10))


def test_two_seats_dealer(timed):
    words = COMBINED["in_dealers_words"]
    both = f"{words('a weak two', 'north')} and {words('an opening hand', 'east')}"
    by_dealer(timed, TWO_SEATS, both, 1000)


def test_a_fit(timed):
    dealer, fit = fd.Dealer("bridge", rng=1), fd.Holding(spades="8+") | fd.Holding(hearts="8+")

    def has_a_fit(deals):
        return fit.fits(deals.hands[:, ::2].reshape(-1, 26))

    assert len(
        timed(A_FIT, "fastdeck", 50_000, lambda: dealer.deal(50_000, where=has_a_fit, threads=1))
    )


def test_a_fit_dealer(timed):
    either = " or ".join(f"{s}(north) + {s}(south) >= 8" for s in ("spades", "hearts"))
    by_dealer(timed, A_FIT, either, 150_000)


@pytest.mark.parametrize("name", ["fits of a weak two", "losers of a hand"])
def test_one_hand(timed, name):
    hands = fd.Dealer("bridge", rng=1).deal(20_000).hand("N")
    call = COMBINED["WEAK_TWO"].fits if "fits" in name else fd.losers
    assert timed(name, "fastdeck", len(hands), lambda: call(hands)).any()


def test_smart_stacking(timed, tmp_path):
    """Enough deals that the tables, which Deal builds at the start, count for little."""
    script, n = tmp_path / "stack.tcl", 400_000
    script.write_text("""shapecond flat {$s*$s+$h*$h+$d*$d+$c*$c<=47}
deal::input smartstack north flat hcp 25 27
proc write_deal {} {}
deal_finished {puts [hcp north]}
""")
    command = [installed("deal"), "-i", str(script), str(n)]
    assert 25 <= int(timed(kept("25-27 balanced"), "deal", n, lambda: output(command), 1)) <= 27


HEARTS = "a world of hearts, 100 a position"
UNSEEN, SIZES, VOIDS = hearts_positions(1200)


def assert_legal(worlds):
    lengths = fd.suit_lengths(worlds[:, -1])
    assert (lengths.sum(axis=-1) == SIZES).all() and not lengths[VOIDS].any()


def test_hearts(timed):
    def run():
        return fd.deal_hidden(UNSEEN, SIZES, 100, voids=VOIDS, rng=1, threads=1)

    assert_legal(timed(HEARTS, "fastdeck", 100 * len(UNSEEN), run))


def test_hearts_numba(timed):
    def run():
        return compiled_hidden.hidden_hands(UNSEEN, SIZES, VOIDS, 100)

    assert_legal(timed(HEARTS, "Numba", 100 * len(UNSEEN), run))


ONE_WORLD = "one call: one world of hearts"


def test_one_world(timed):
    positions = list(zip(UNSEEN, SIZES, VOIDS, strict=True))

    def run():
        return [
            fd.deal_hidden(cards, sizes, voids=voids, rng=1) for cards, sizes, voids in positions
        ]

    assert np.shape(timed(ONE_WORLD, "fastdeck", len(positions), run)[0]) == (1, 3, 13)


def test_one_shuffle(timed):
    cards, rng = list(range(52)), random.Random(1)
    timed(ONE_WORLD, "random.shuffle of 52", 1, lambda: rng.shuffle(cards), 30, 1000)
    assert cards != sorted(cards)
