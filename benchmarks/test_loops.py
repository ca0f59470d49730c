"""What a simulation does after the deal."""

import numpy as np
import pytest

import fastdeck as fd

SHARE, DEALS = "a seat's share, six-handed", 2_000_000
SEATS = ["AsKs", *["random"] * 5]


@pytest.mark.parametrize("who", ["fastdeck, through simulate", "fastdeck, by equity"])
def test_share(timed, who):
    dealer = fd.Dealer(hands=SEATS, rng=1)

    def share(deals):
        return deals.showdown(threads=1).shares[:, 0]

    def run():
        if "equity" in who:
            return fd.equity(SEATS, trials=DEALS, rng=1, threads=1).equity[0]
        return fd.simulate(share, dealer, DEALS, start=0, threads=1).mean

    assert timed(SHARE, who, DEALS, run, 15) == pytest.approx(0.311, abs=0.002)


BRIDGE = fd.Dealer("bridge", rng=1)
NORTH = next(fd.Dealer("bridge", rng=1).batches(10**6)).hands[:, 0]


def test_tally(timed, ours):
    work = "points of a bridge seat"
    found = timed(work, ours, len(NORTH), lambda: fd.tally(NORTH, fd.HCP), iterations=20)
    assert np.array_equal(found, fd.HCP[NORTH].sum(axis=1))


def test_suit_lengths(timed, ours):
    work = "suit lengths of a bridge seat"
    found = timed(work, ours, len(NORTH), lambda: fd.suit_lengths(NORTH), iterations=20)
    assert np.array_equal(found[:, 3], (NORTH % 4 == 3).sum(axis=1))


SEVENS = fd.deal(16_384, 7, rng=1)
ROW_STARTS = np.arange(len(SEVENS)) * 52
BITS = np.uint64(1) << np.arange(52, dtype=np.uint64)


def by_scattering():
    out = np.zeros(len(SEVENS) * 52, np.uint8)
    for column in SEVENS.T:
        out[ROW_STARTS + column] = 1
    return out.reshape(-1, 52)


def by_unpacking():
    masks = np.bitwise_or.reduce(BITS.take(SEVENS.T), axis=0)
    return np.unpackbits(masks.view(np.uint8), bitorder="little").reshape(-1, 64)[:, :52]


@pytest.mark.parametrize(
    ("who", "run"),
    # The report takes the faster of the rows that share a name.
    [("fastdeck", lambda: fd.counts(SEVENS)), ("NumPy", by_scattering), ("NumPy", by_unpacking)],
)
def test_counts(timed, who, run):
    found = timed("counts of seven cards", who, len(SEVENS), run, iterations=10)
    assert np.array_equal(found.nonzero()[1].reshape(-1, 7), np.sort(SEVENS))


def points(deals):
    return fd.tally(deals.hands[:, 0], fd.HCP)


def points_of_two(deals):
    return 38 * points(deals) + fd.tally(deals.hands[:, 2], fd.HCP)


@pytest.mark.parametrize("who", ["fastdeck", "a bincount loop"])
@pytest.mark.parametrize(("statistic", "bins"), [(points, 38), (points_of_two, 1444)])
def test_histogram(timed, who, statistic, bins):
    def run():
        if who == "fastdeck":
            return fd.histogram(statistic, BRIDGE, DEALS, bins=bins, threads=1).counts
        batches = BRIDGE.batches(DEALS, threads=1)
        return sum(np.bincount(statistic(deals), minlength=bins) for deals in batches)

    assert timed(f"histogram of {bins:,} bins", who, DEALS, run, 15).sum() == DEALS


def test_evaluate_in_numba(timed):
    numba = pytest.importorskip("numba")
    hands = fd.deal(1_000_000, 7, rng=1)

    @numba.njit
    def score_each(hands):
        scores = np.empty(len(hands), np.uint16)
        for row in range(len(hands)):
            scores[row] = fd.evaluate(hands[row])
        return scores

    who = "fastdeck, a hand at a time in Numba"
    found = timed("score seven cards", who, len(hands), lambda: score_each(hands))
    assert np.array_equal(found, fd.evaluate(hands))


BY_HAND = "a heads-up share by starting hand"


@pytest.mark.parametrize("who", ["fastdeck", "fastdeck, without by=", "a bincount loop"])
def test_groups(timed, who):
    dealer = fd.Dealer("holdem", 2, rng=1)

    def share(deals):
        return deals.showdown(threads=1).shares[:, 0]

    def first_hand(deals):
        return fd.starting_hands(deals.hand(0))

    def by_bincount():
        """It keeps the squares too, as error bars need them."""
        n, total, squares = np.zeros((3, 169))
        for deals in dealer.batches(DEALS, order="F", threads=1):
            keys = first_hand(deals).astype(np.intp)
            shares = share(deals)
            n += np.bincount(keys, minlength=169)
            total += np.bincount(keys, shares, 169)
            squares += np.bincount(keys, shares * shares, 169)
        return total / n

    def run():
        if who == "a bincount loop":
            return by_bincount()
        by = first_hand if who == "fastdeck" else None
        return fd.simulate(share, dealer, DEALS, by=by, threads=1).mean

    first = np.ravel(timed(BY_HAND, who, DEALS, run))[0]
    assert first == pytest.approx(0.5 if "without" in who else 0.852, abs=0.015)


@pytest.mark.parametrize("who", ["fastdeck", "a NumPy table"])
@pytest.mark.parametrize("work", ["Range.fits", "starting_hands"])
def test_two_card_hands(timed, work, who):
    hands = fd.Dealer("holdem", 2, rng=1).deal(50_000, order="F").hand(0)
    call = fd.Range("22+,AK").fits if work == "Range.fits" else fd.starting_hands
    pairs = np.argwhere(~np.eye(52, dtype=bool))
    table = np.zeros((52, 52), call(hands).dtype)
    table[*pairs.T] = call(pairs)

    def run():
        return call(hands) if who == "fastdeck" else table[hands[:, 0], hands[:, 1]]

    assert np.array_equal(timed(work, who, len(hands), run, iterations=10), call(hands.copy()))
