"""Scores and equity. Nothing is cached between calls."""

import ctypes

import numpy as np
import pytest
from native import scalar_scores
from targets import SCALAR_C
from works import SEVEN_CARDS, SIX_SCORES

import fastdeck as fd


def test_evaluate(timed, ours):
    hands = fd.deal(2_000_000, 7, rng=1)
    assert timed(SEVEN_CARDS, ours, len(hands), lambda: fd.evaluate(hands, threads=1)).min() > 0


def test_scores_of_a_showdown(timed, ours):
    deals = fd.Dealer("holdem", 6, rng=1).deal(2_000_000 // (4 if "portable" in ours else 1))
    assert timed(SIX_SCORES, ours, len(deals), lambda: deals.showdown(threads=1).scores).min() > 0


def test_evaluate_scalar_c(timed, tmp_path):
    hands = fd.deal(2_000_000, 7, rng=1)
    scores = scalar_scores(tmp_path, "seven_cards", 1)
    found = timed(SEVEN_CARDS, SCALAR_C, len(hands), lambda: scores(hands))
    assert np.array_equal(found[:, 0], fd.evaluate(hands))


def test_showdown_scalar_c(timed, tmp_path):
    deals = fd.Dealer("holdem", 6, rng=1).deal(2_000_000)
    scores = scalar_scores(tmp_path, "six_seats", 6)
    found = timed(SIX_SCORES, SCALAR_C, len(deals), lambda: scores(deals.cards))
    assert np.array_equal(found, deals.showdown().scores)


def test_evaluate_pokerfast(timed):
    """Through its C function, which takes our array as it is."""
    library = pytest.importorskip("pokerfast.equity")._load()
    hands = fd.deal(2_000_000, 7, rng=1)

    def run():
        out = np.empty(len(hands), np.uint16)
        to = out.ctypes.data_as(ctypes.POINTER(ctypes.c_uint16))
        library.pf_evaluate(hands.ctypes.data_as(ctypes.c_char_p), len(hands), 7, to)
        return out

    found = timed(SEVEN_CARDS, "pokerfast", len(hands), run)
    assert np.array_equal(found[1:] > found[:-1], np.diff(fd.evaluate(hands)) > 0)


def test_deuces_wild(timed):
    hands = fd.deal(1_000_000, 7, rng=1)
    work = "score seven cards, deuces wild"
    assert timed(
        work, "fastdeck", len(hands), lambda: fd.evaluate(hands, wild="2", threads=1)
    ).all()


@pytest.mark.parametrize("way", ["number", "cards"])
def test_suit_index(timed, way):
    index, deals = fd.SuitIndex(2, 5), fd.deal(500_000, 7, rng=1)
    call, given = getattr(index, way), deals if way == "number" else index.number(deals)
    work = f"SuitIndex(2, 5).{way}"
    assert len(timed(work, "fastdeck", len(deals), lambda: call(given, threads=1))) == len(deals)


def test_evaluate_pkrbot(timed):
    pkrbot = pytest.importorskip("pkrbot")
    cards = [pkrbot.Card(str(card)) for card in fd.Deck()]
    hands = [[cards[code] for code in hand] for hand in fd.deal(200_000, 7, rng=1).tolist()]
    who = "pkrbot, a call for each hand"
    assert min(timed(SEVEN_CARDS, who, len(hands), lambda: list(map(pkrbot.evaluate, hands)))) > 0


CASES = {
    "AhAs v KdKc": (["AhAs", "KdKc"], 0.8125549),
    "AhKh v five random": (["AhKh", *["random"] * 5], 0.3107),
    "range v range": (["QQ+,AKs", "22+,A2s+,KTs+"], 0.7087774),
}
HEADS_UP = ["AhAs v KdKc", "range v range"]


@pytest.mark.parametrize("case", CASES)
def test_sampled(timed, ours, case):
    (seats, truth), trials = CASES[case], 500_000 if "portable" in ours else 10_000_000

    def run():
        return fd.equity(seats, trials=trials, rng=1, threads=1)

    assert abs(timed(f"equity trial, {case}", ours, trials, run, 20).equity[0] - truth) < 0.003


@pytest.mark.parametrize("case", CASES)
def test_sampled_pokerfast(timed, case):
    """Through its C function, since the Python wrapper drops the count of trials."""
    library, (seats, truth) = pytest.importorskip("pokerfast.equity")._load(), CASES[case]
    ranges = (ctypes.c_char_p * len(seats))(*(seat.encode() for seat in seats))
    equities, trials = (ctypes.c_double * len(seats))(), ctypes.c_uint64()

    def run():  # one thread, for a quarter of a second
        library.pf_equity(ranges, len(seats), b"", b"", 0, 0.0, 1, 0.25, equities, trials)
        return trials.value

    timed(f"equity trial, {case}", "pokerfast", int, run, 4)
    assert abs(equities[0] - truth) < 0.003


@pytest.mark.parametrize("case", HEADS_UP)
def test_exact(timed, ours, case):
    seats, truth = CASES[case]
    rounds = 40 if case == HEADS_UP[0] else 3
    result = timed(
        f"exact equity, {case}", ours, 1, lambda: fd.equity(seats, exact=True, threads=1), rounds
    )
    assert abs(result.equity[0] - truth) < 1e-7


@pytest.mark.parametrize("case", HEADS_UP)
def test_exact_pokerfast(timed, case):
    peer, (seats, truth) = pytest.importorskip("pokerfast.equity"), CASES[case]
    rounds = 40 if case == HEADS_UP[0] else 3
    result = timed(
        f"exact equity, {case}", "pokerfast", 1, lambda: peer.equity(seats, threads=1), rounds
    )
    assert abs(result[0] - truth) < 1e-7


# The game, its name in poker-equity, and the seats.
GAMES = {
    "Omaha": ("omaha", "omaha", ["AsKsQdJd", "2c7cJh9d"]),
    "Omaha, AAxx v KKxx": ("omaha", "omaha", ["AA**", "KK**"]),
    "Omaha hi-lo": ("omaha_hilo", "omaha_hi_lo", ["As2s3dKd", "AhAcKhQc"]),
    "stud hi-lo": ("stud_hilo", "stud_hi_lo", ["As2s3s", "KdKc9h"]),
    "razz": ("razz", "razz", ["As2d3c", "4s5d8h"]),
    "deuce-to-seven": ("deuce_seven", "deuce_seven", ["7s4d2h", "8d5c3s"]),
    "badugi": ("badugi", "badugi", ["As2d", "3c4h"]),
}


@pytest.mark.slow
@pytest.mark.parametrize("case", GAMES)
def test_other_games(timed, ours, case):
    (game, _, seats), trials = GAMES[case], 200_000 if "portable" in ours else 3_000_000

    def run():
        return fd.equity(seats, game, trials=trials, rng=1, threads=1)

    assert timed(f"equity trial, {case}", ours, trials, run, 10).trials == trials


@pytest.mark.slow
@pytest.mark.parametrize("case", GAMES)
def test_other_games_poker_equity(timed, case):
    peer, (game, name, seats) = pytest.importorskip("poker_equity"), GAMES[case]

    def run():
        return peer.chunk_from_text(name, seats, samples=100_000, threads=1)

    found = timed(f"equity trial, {case}", "poker-equity", 100_000, run, 7)
    ours = fd.equity(seats, game, trials=10**6, rng=1).equity[0]
    assert found["samples"] == 100_000 and abs(found["players"][0]["equity"] - ours) < 0.008
