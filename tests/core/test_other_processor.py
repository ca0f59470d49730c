"""The vector kernel that this machine lacks, cross-compiled and run under qemu-user."""

import json
import os
import platform
import shutil

import numpy as np
import pytest
from c_driver import Driver, counted, plan, rules
from helpers import ROOT
from reference import stream

import fastdeck as fd
from fastdeck.rules import RULES
from fastdeck.scoring.pots import payouts

pytestmark = pytest.mark.checkout

KEY = stream.key_from_seed(1)


@pytest.fixture(scope="module")
def driver(tmp_path_factory):
    on_arm = platform.machine() in ("aarch64", "arm64")
    machine, kernel = ("x86_64", "avx2") if on_arm else ("aarch64", "neon")
    compiler, emulator = f"{machine}-linux-gnu-gcc", f"qemu-{machine}"
    if not (shutil.which(compiler) and shutil.which(emulator)):
        assert not os.environ.get("FASTDECK_REQUIRE_QEMU"), f"no {compiler} or {emulator}"
        pytest.skip(f"needs {compiler} and {emulator}")
    folder = tmp_path_factory.mktemp(kernel)
    return Driver(folder, [compiler, "-static"], [emulator, "-cpu", "max"], kernel)


def test_pinned_deals(driver):
    pinned = json.loads((ROOT / "tests/fixtures/v1/deals.json").read_text("utf-8"))
    key = stream.key_from_seed(42)
    for number in (0, 65_536, 2**64 - 1):
        answer = driver.ask("deal", *plan(key, range(52), range(52)), number, 1, 0)
        assert answer == [0, *bytes.fromhex(pinned[f"shuffled {number}"])]


@pytest.mark.parametrize(
    ("size", "width", "n"),
    [(52, 52, 4001), (36, 5, 15), (64, 64, 17), (53, 17, 33), (2, 1, 16), (7, 2, 47), (20, 3, 50),
     (48, 9, 31), (65, 65, 300), (312, 7, 99),
     (256, 24, 33), (208, 208, 35), (257, 257, 99), (4096, 4096, 18)],
)  # fmt: skip
def test_deals(driver, size, width, n):
    deck, start = [(7 * card + 3) % 255 for card in range(size)], 2**40 + 12_345
    status, *cards = driver.ask("deal", *plan(KEY, deck, range(width)), start, n, 0)
    assert status == 0
    assert cards == fd.deal(n, width, deck=deck, rng=1, start=start).ravel().tolist()
    assert cards[-width:] == stream.shuffled(KEY, start + n - 1, deck)[:width]


@pytest.mark.parametrize(("width", "n"), [(52, 1001), (5, 15), (17, 48)])
def test_columns(driver, width, n):
    cards = fd.deal(n, width, rng=1)
    answer = driver.ask("columns", *plan(KEY, range(52), range(width)), n)
    assert answer == [*cards.ravel("F"), *cards.ravel()]


def test_words(driver):
    assert driver.ask("words", 12_345, 77) == [stream.pcg_output(12_345, 77, k) for k in range(128)]


@pytest.mark.parametrize("packs", [1, 2, 4])
def test_redeals(driver, packs):
    deck = [*range(52)] * packs
    known = fd.deal(333, 17, deck=deck, rng=2)
    known[np.random.default_rng(3).random(known.shape) < 0.5] = fd.UNKNOWN
    request = [*plan(KEY, deck, range(17), stream.REDEAL, range(17)), 0, len(known)]
    expected = fd.redeal(known, deck=deck, rng=1).ravel().tolist()
    assert driver.ask("deal", *request, *counted(known)) == [0, *expected]
    known[200, : packs + 1] = 7
    assert driver.ask("deal", *request, *counted(known))[0] == 1


def test_scores(driver):
    cards = fd.deal(20_001, 7, rng=1)
    answer = driver.ask("score", *rules("holdem", 1, 7, 0), *counted(cards))
    assert answer == [0, *fd.evaluate(cards).tolist()]


@pytest.mark.parametrize("game", [name for name, rules in RULES.items() if rules.scoring])
@pytest.mark.parametrize("seats", [2, 4])
def test_showdowns_and_pots(driver, game, seats):
    deals = fd.Dealer(game, seats, rng=4).deal(3001)
    shape = rules(game, seats, deals.hands.shape[2], deals.board.shape[1])
    paid = payouts(seats, len(RULES[game].scoring.rankings)).share

    def shares(rows):
        hands, board = np.split(rows, [deals.hands[0].size], axis=1)
        return fd.showdown(hands.reshape(len(rows), seats, -1), board, game).shares

    status, *found = driver.ask("showdown", *shape, *counted(deals.cards))
    found = np.reshape(found, (len(deals), seats, -1))
    assert status == 0 and np.array_equal(found[..., 0], deals.showdown().scores)
    assert np.array_equal(found[..., 1:-1].sum(axis=2), deals.showdown().low_scores)
    assert np.array_equal(paid[found[..., -1]], shares(deals.cards))
    deals.cards[77, -1] = deals.cards[77, 0]
    assert driver.ask("showdown", *shape, *counted(deals.cards[:99]))[0] == 1

    deck, width = RULES[game].deck.cards, deals.cards.shape[1]
    rows = fd.deal(5001, width, deck=list(deck), rng=1)
    status, *pots = driver.ask("play", *plan(KEY, list(deck), range(width)), *shape, 5001)
    assert status == 0
    assert np.reshape(pots, (seats, -1)) @ paid == pytest.approx(shares(rows).sum(axis=0))

    rows, weights = np.tile(rows[0], (64, 1)), np.arange(64) * 500
    rows[:, -1] = np.resize(np.setdiff1d(list(deck), rows[0, :-1]), 64)
    pots = driver.ask("play_out", *shape, *counted(rows[0], rows[:, -1], weights))
    assert np.reshape(pots, (seats, -1)) @ paid == pytest.approx(weights @ shares(rows))


@pytest.mark.parametrize("size", [1, 13, 64])
def test_tallies(driver, size):
    random = np.random.default_rng(size)
    values, cards = random.integers(256, size=(2, 64)), random.choice([*range(54), 255], (99, size))
    sums = values[:, cards % 64].sum(axis=2) % 256
    assert driver.ask("tally", 54, size, *counted(values, cards)) == [0, *sums.ravel()]
    cards[98, -1] = 54
    assert driver.ask("tally", 54, size, *counted(values, cards))[0] == 1


@pytest.mark.parametrize(("seats", "count"), [(1, 5), (2, 300), (3, 65)])
def test_hands_from_ranges(driver, seats, count):
    points, floor = 1000, 2**32 % 1000
    hands = fd.deal(points, 2, deck=range(12), rng=1)
    table = np.append(hands, [fd.UNKNOWN] * 2).astype(np.uint8).view("<u2")
    request, picked = [seats, count], []
    for seat in range(seats):
        request += [seat, 77, points, floor, *counted(table)]
        products = [stream.pcg_output(seat, 77, row) * points for row in range(count)]
        picked.append([points if each % 2**32 < floor else each >> 32 for each in products])
    cards = np.ascontiguousarray(table[picked].T).view(np.uint8)
    failed = [i for i, row in enumerate(cards) if len(set(row) - {fd.UNKNOWN}) < 2 * seats]
    assert driver.ask("pick_hands", *request) == [len(failed), *failed, *cards.ravel()]


@pytest.mark.parametrize("width", [5, 52, 64, 80])
def test_piles(driver, width):
    cards = fd.deal(3001, width, deck=fd.Deck(packs=2), rng=2)
    cards[::3, width // 2 :] = cards[::7, 1] = fd.UNKNOWN
    expected = fd.reshuffle(cards, rng=1).ravel().tolist()
    assert driver.ask("reshuffle", *KEY, width, *counted(cards)) == expected
