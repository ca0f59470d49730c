"""Bridge auctions, and the hidden hands of hearts."""

import os
import pickle
import random
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import compiled_hidden
import numpy as np
import pytest
from hearts_positions import hearts_positions
from works import A_FIT, FIRST_DEAL, FIRST_THOUSAND, HEARTS, TWO_SEATS

import fastdeck as fd

pytestmark = pytest.mark.slow

TESTS = Path(__file__).parent.parent / "tests"
AUCTIONS = runpy.run_path(str(TESTS / "auctions.py"))["AUCTIONS"]
COMBINED = runpy.run_path(str(TESTS / "conditions.py"))
# A peer makes as many deals as we do, unless its set-up counts for nothing.
STACKED_DEALS = 400_000
NOTRUMP_DEALS = 50_000
TWO_SEAT_DEALS = 20_000


def kept(name):
    return f"a bridge deal: {name}"


def installed(name):
    program = shutil.which(name, path=os.environ["PATH"] + ":/usr/games")
    if not program:
        pytest.skip(f"needs Debian's {name}")
    return program


def output(command, script=None):
    settings = {
        **os.environ,
        "PYTHONDONTWRITEBYTECODE": "",
    }  # an installation compiles modules once
    options = {"capture_output": True, "text": True, "check": True, "env": settings}
    return subprocess.run(command, input=script, **options).stdout


def deals_from_scratch(hands, n):
    """Count the set-up, as the peers' times do: nothing is left from an earlier call."""
    for name, module in list(sys.modules.items()):
        if name.startswith(("fastdeck.holdings", "fastdeck.dealing")):
            for cached in vars(module).values():
                if hasattr(cached, "cache_clear"):
                    cached.cache_clear()
    return fd.Dealer("bridge", hands=pickle.loads(hands), rng=1).deal(n, threads=1)


def with_set_up(timed, work, who, hands, n, rounds):
    stored = pickle.dumps(hands)
    deals = timed(work, who, n, lambda: deals_from_scratch(stored, n), rounds)
    assert len(set(deals.cards[-1])) == 52


@pytest.mark.parametrize("name", AUCTIONS)
def test_auction(timed, name):
    n = NOTRUMP_DEALS if name == "15-17 balanced" else STACKED_DEALS
    with_set_up(timed, kept(name), "fastdeck", AUCTIONS[name][0], n, 2)


@pytest.mark.parametrize("name", AUCTIONS)
def test_first_deal(timed, name):
    with_set_up(timed, FIRST_DEAL, f"fastdeck, {name}", AUCTIONS[name][0], 1, 3)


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
    with_set_up(timed, kept(name), "fastdeck", {"N": COMBINED["CONDITIONS"][name][0]}, 50_000, 5)


@pytest.mark.parametrize("name", COMBINED["CONDITIONS"])
def test_combined_dealer(timed, name):
    n = 300_000 * COMBINED["CONDITIONS"][name][2] // COMBINED["ALL_HANDS"]
    by_dealer(timed, kept(name), COMBINED["in_dealers_words"](name, "north"), n)


TWO_HANDS = {"N": COMBINED["WEAK_TWO"], "E": COMBINED["OPENING"]}
# North is stacked by shape and points, and the rest of the conditions are tried.
TWO_HANDS_IN_TCL = """shapecond sixHearts {$h == 6 && $s <= 3}
shapecond long {$s >= 6 || $h >= 6 || $d >= 6 || $c >= 6}
defvector top3 1 1 1
deal::input smartstack north sixHearts hcp 5 10
main {
    reject if {[top3 north hearts] < 2}
    set points [hcp east]
    accept if {$points >= 12 || ($points >= 10 && [long east])}
}
proc write_deal {} {}
deal_finished {puts [hearts north]}
"""


def test_two_seats(timed):
    with_set_up(timed, TWO_SEATS, "fastdeck", TWO_HANDS, TWO_SEAT_DEALS, 5)


def test_first_thousand(timed):
    """Python's start and the imports count too."""
    program = f"""import pickle, fastdeck
hands = pickle.loads({pickle.dumps(TWO_HANDS)!r})
print(len(fastdeck.Dealer("bridge", hands=hands).deal(1000, threads=1)))"""
    command = [sys.executable, "-c", program]
    assert int(timed(FIRST_THOUSAND, "fastdeck", 1, lambda: output(command), 5)) == 1000


@pytest.mark.parametrize("work", [TWO_SEATS, FIRST_THOUSAND])
def test_two_seats_deal(timed, tmp_path, work):
    script = tmp_path / "stack.tcl"
    script.write_text(TWO_HANDS_IN_TCL)
    n = TWO_SEAT_DEALS if work == TWO_SEATS else 1000
    command = [installed("deal"), "-i", str(script), str(n)]
    assert int(timed(work, "deal", n if work == TWO_SEATS else 1, lambda: output(command), 3)) == 6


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
def test_one_hand(timed, ours, name):
    hands = fd.Dealer("bridge", rng=1).deal(20_000).hand("N")
    call = COMBINED["WEAK_TWO"].fits if "fits" in name else fd.losers
    assert timed(name, ours, len(hands), lambda: call(hands)).any()


def test_smart_stacking(timed, tmp_path):
    script, n = tmp_path / "stack.tcl", STACKED_DEALS
    script.write_text("""shapecond flat {$s*$s+$h*$h+$d*$d+$c*$c<=47}
deal::input smartstack north flat hcp 25 27
proc write_deal {} {}
deal_finished {puts [hcp north]}
""")
    command = [installed("deal"), "-i", str(script), str(n)]
    assert 25 <= int(timed(kept("25-27 balanced"), "deal", n, lambda: output(command), 1)) <= 27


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
