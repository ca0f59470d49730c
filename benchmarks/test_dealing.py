"""Games, known cards, conditions, redeals and shoes."""

import os
import random
import shutil
import subprocess

import compiled
import numpy as np
import pytest
from sorted_keys import shuffle_rows
from targets import BEST_NUMBA, PERMUTED, SORTED_KEYS
from works import HOLDEM, REDEAL, SHOES

import fastdeck as fd

N = 2_000_000


def ready(dealer, n=N):
    deals = dealer.deal(n, threads=1)
    return deals.hands, deals.board


def test_holdem(timed, ours):
    dealer = fd.Dealer("holdem", 6, rng=1)
    n = N // 4 if "portable" in ours else N
    assert timed(HOLDEM, ours, n, lambda: ready(dealer, n))[0].shape == (n, 6, 2)


def test_holdem_with_known_cards(timed):
    dealer = fd.Dealer("holdem", 6, hands={0: "AsKs", 3: "Qd"}, board="2h", dead="2c 9d", rng=1)
    assert (
        timed(HOLDEM, "fastdeck, known and dead cards", N, lambda: ready(dealer), 30)[1][-1, 0] == 2
    )


def test_holdem_with_known_cards_numpy(timed):
    n, rng = 50_000, np.random.default_rng(1)
    row = fd.parse_cards("As Ks ?? ?? ?? ?? Qd ?? ?? ?? ?? ?? 2h ?? ?? ?? ??")
    decks = np.tile(fd.Deck(without="As Ks Qd 2h 2c 9d").cards, (n, 1))
    unknown = np.flatnonzero(row == fd.UNKNOWN)

    def run():
        cards = np.tile(row, (n, 1))
        cards[:, unknown] = rng.permuted(decks, axis=1, out=decks)[:, : len(unknown)]
        return cards

    assert len(set(timed(HOLDEM, "NumPy, known and dead cards", n, run)[-1])) == 17


def test_holdem_floor(timed):
    assert timed(HOLDEM, "only writing the output", N, lambda: np.full((N, 17), 7, "u1")).any()


def test_holdem_numba(timed):
    def run():
        return compiled.seventeen_cards(np.empty((N // 4, 17), np.uint8))

    assert len(set(timed(HOLDEM, BEST_NUMBA, N // 4, run)[-1])) == 17


def test_holdem_by_removal(timed):
    cards, rng = list(range(52)), random.Random(1)

    def run():
        rng.shuffle(cards)
        return fd.naive.deal_by_removal(cards, 6)

    assert len(timed(HOLDEM, "random.shuffle, deal by removal", 1, run, 5, 1000)[1]) == 5


def test_holdem_treys(timed):
    deck = pytest.importorskip("treys").Deck(1)

    def run():
        deck.shuffle()
        return deck.draw(17)

    assert len(timed(HOLDEM, "treys", 1, run, 5, 1000)) == 17


def test_holdem_eval7(timed):
    deck = pytest.importorskip("eval7").Deck()
    assert len(timed(HOLDEM, "eval7", 1, lambda: deck.sample(17), 5, 2000)) == 17


BRIDGE = "try a bridge deal against a condition"
SOUTH = "Ks 9s 7s 5s 3s Qh 8h 4h Jd 6d 2d 7c 3c"


def test_bridge(timed):
    def strong_notrump(deals):
        north = deals.hands[:, 0]
        points, lengths = fd.tally(north, fd.HCP), fd.suit_lengths(north)
        return (points >= 15) & (points <= 17) & ((lengths * lengths).sum(axis=-1) <= 47)

    def run():
        dealer = fd.Dealer("bridge", hands={"S": SOUTH}, rng=1)
        dealer.deal(100_000, where=strong_notrump, threads=1)
        return dealer.position

    assert timed(BRIDGE, "fastdeck", run(), run) > 1_000_000


def test_bridge_numpy(timed):
    n, rng = 200_000, np.random.default_rng(1)
    decks = np.tile(fd.Deck(without=SOUTH).cards, (n, 1))
    counters = (1 << 4 * (np.arange(52) % 4)) | fd.HCP << 16

    def run():
        sums = counters[rng.permuted(decks, axis=1, out=decks)[:, :13]].sum(axis=1)
        squares = sum((sums >> 4 * suit & 15) ** 2 for suit in range(4))
        return decks[(sums >> 16 >= 15) & (sums >> 16 <= 17) & (squares <= 47)]

    assert 0.07 < len(timed(BRIDGE, "NumPy", n, run, 5)) / n < 0.08


def test_bridge_dealer(timed):
    program = shutil.which("dealer", path=os.environ["PATH"] + ":/usr/games")
    if not program:
        pytest.skip("needs Debian's dealer")
    n = 300_000
    script = f"""generate {n} produce {n}
predeal south SK9753, HQ84, DJ62, C73
condition hcp(north) >= 15 and hcp(north) <= 17 and shape(north, any 4333 + any 4432 + any 5332)
action average hcp(north)
"""

    def run():
        return subprocess.run(
            [program, "-v"], input=script, capture_output=True, text=True, check=True
        )

    assert 15 < float(timed(BRIDGE, "dealer", n, run, 15).stdout.split()[0]) < 17


def half_known(n, deck=None):
    cards = fd.deal(n, 17, deck=deck, rng=1)
    cards[np.random.default_rng(2).random(cards.shape) < 0.5] = fd.UNKNOWN
    return cards


def assert_redealt(known, filled):
    assert ((known == filled) | (known == fd.UNKNOWN)).all() and len(set(filled[-1])) == 17


def test_redeal(timed, ours):
    known = half_known(N // 10 if "portable" in ours else N)
    filled = timed(REDEAL, ours, len(known), lambda: fd.redeal(known, rng=3, threads=1))
    assert_redealt(known, filled)


def test_redeal_two_packs(timed):
    deck = fd.Deck(packs=2)
    known = half_known(N // 4, deck)

    def run():
        return fd.redeal(known, deck=deck, rng=3, threads=1)

    assert timed(REDEAL, "fastdeck, from two packs", len(known), run, 15).max() < fd.UNKNOWN


def test_redeal_numpy(timed):
    """Sorts random keys with the card in their low bits, a cache-sized batch at a time. That
    beats `permuted` and `argsort`, at the price of a tie, and so a slight bias, now and then."""
    known, rng = half_known(200_000), np.random.default_rng(3)
    codes, rows = np.arange(64, dtype=np.uint32), np.arange(2000)[:, None] * 64

    def run():
        filled = known.copy()
        for batch in filled.reshape(-1, 2000, 17):
            keys = rng.bit_generator.random_raw((2000, 32)).view(np.uint32)
            keys &= 0x7FFFFFC0
            keys |= codes
            keys[:, 52:] = 2**32 - 1
            keys.ravel()[rows + (batch & 63)] = 2**32 - 1
            keys.sort(axis=1)
            np.copyto(batch, keys[:, :17] & 63, where=batch == fd.UNKNOWN, casting="unsafe")
        return filled

    assert_redealt(known, timed(REDEAL, "NumPy", len(known), run))


TABLES, STEPS = 4096, 600
COUNTS = np.random.default_rng(1).integers(0, 5, (STEPS, TABLES))


def test_shoes(timed):
    shoes = fd.Shoes(TABLES, deck=fd.Deck(packs=6), cut=234, rng=1)

    def run():
        for counts in COUNTS:
            cards = shoes.draw(counts)
            shoes.reshuffle(where=shoes.past_cut)
        return cards

    assert ((timed(SHOES, "fastdeck", STEPS, run, 15) < 52).sum(axis=1) == COUNTS[-1]).all()


@pytest.mark.parametrize("who", [PERMUTED, SORTED_KEYS])
def test_shoes_numpy(timed, who):
    bits = np.random.SFC64(1)
    rng, dealt = np.random.default_rng(1), np.zeros(TABLES, np.int64)
    shoes = rng.permuted(np.tile(np.arange(52, dtype=np.uint8), (TABLES, 6)), axis=1)
    starts = np.arange(TABLES) * 312
    # Four cards are read as one unaligned word, and padded with one mask.
    words = np.ndarray(shoes.size - 3, "<u4", shoes, strides=1)
    padding = np.array([2**32 - 256**count for count in range(5)], "<u4")

    def run():
        for counts in COUNTS:
            cards = words[starts + dealt] | padding[counts]
            dealt[:] += counts
            spent = np.flatnonzero(dealt >= 234)
            dealt[spent] = 0
            if who == PERMUTED:
                shoes[spent] = rng.permuted(shoes[spent], axis=1)
            else:
                shoes[spent] = shuffle_rows(shoes[spent], bits, 6)
        return cards.view(np.uint8).reshape(TABLES, 4)

    assert ((timed(SHOES, who, STEPS, run, 15) < 52).sum(axis=1) == COUNTS[-1]).all()
