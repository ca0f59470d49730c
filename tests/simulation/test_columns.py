"""Named columns, `batch=`, and sums of many estimates."""

import math
import pickle
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from helpers import assert_near

import fastdeck as fd
from fastdeck.simulation.moments import moments_of


def wager(deals):
    """The bet is 1 to 4 by the first card's suit, and is won if its rank is in the top 7 of 13."""
    card = deals.board[:, 0].astype(int)
    bet = card % 4 + 1
    return {"bet": bet, "win": np.where(card >= 24, bet, -bet) / 1, "high": card >= 20}


def figures(estimate):
    found = [estimate["win"], estimate.ratio("win", "bet"), estimate.difference("win", "high")]
    return [(each.mean, each.stderr, each.n) for each in found]


@pytest.mark.parametrize("n", [1, 7, 8, 9, 127, 128, 129, 143, 144, 8193, 70_001])
def test_sums_are_accurate_for_any_length_type_and_stride(n):
    table = np.random.default_rng(n).lognormal(0, 3, (n, 3))
    shorts = (table.view(np.int64) >> 9).astype(np.int16)
    whole = (shorts[:, 0], shorts[::-1, 1], np.full(n, -32768, "i2"), shorts[:, 2].astype("u1"))
    for values in (table[:, 1], table[::-1, 0], table[:, 2].astype("f4"), table[:, 0] > 9, *whole):
        moments, floats = moments_of(values), values.astype(np.float64)
        mean = math.fsum(floats) / n
        assert moments.mean == pytest.approx(mean, rel=1e-14, abs=1e-11)
        assert moments.squares == pytest.approx(math.fsum((floats - mean) ** 2), rel=1e-13)
        assert moments.usual_rows == (floats == moments.usual).sum()


@pytest.mark.parametrize("kind", [bool, np.int16, np.float32, np.float64])
def test_the_memory_order_of_a_statistic_changes_no_bit(kind):
    def run(order):
        def shares(deals):
            return np.array(deals.showdown().shares * 7.7, kind, order=order)

        call = shares, fd.Dealer(players=3, rng=1), 9001
        counts = fd.histogram(*call, bins=[0, 0.5, 3, 7], start=0).counts
        return fd.simulate(*call).to_dict(), counts.tolist()

    assert run("C") == run("F")


@pytest.mark.parametrize("spread", [1, 1e4, 1e8, 1e11])
@pytest.mark.parametrize("factor", [1, 3])
def test_errors_of_columns_that_vary_closely_together(spread, factor):
    def close(deals):
        luck = (deals.board[:, 0] + 9.0) * spread
        return {"a": factor * luck + (deals.board[:, 1] > 40), "b": luck}

    dealer, n = fd.Dealer(rng=1), 30_000
    a, b = close(dealer[0:n]).values()
    gap = a - factor * b
    parts = [fd.simulate(close, dealer, n // 2, batch=size) for size in (None, 999)]
    found, shift = sum(pickle.loads(pickle.dumps(parts))), gap.mean() / b.mean()
    expected = (gap - shift * b).std(ddof=1) / n**0.5 / b.mean()
    assert found.ratio("a", "b").stderr == pytest.approx(expected, rel=1e-3, abs=0)
    for pair in ("ab", "ba"):
        assert found.difference(*pair).stderr == pytest.approx((a - b).std(ddof=1) / n**0.5, 1e-3)


@pytest.mark.parametrize("batch", [None, 999, 100_000])
def test_figures_match_numpy(batch):
    n, dealer = 150_000, fd.Dealer(rng=1)
    bet, win, high = wager(dealer[0:n]).values()
    estimate = fd.simulate(wager, dealer, n, batch=batch)
    ratio = win.sum() / bet.sum()
    expected = [
        (mean, spread.std(ddof=1) / n**0.5, n)
        for mean, spread in [
            (win.mean(), win),
            (ratio, (win - ratio * bet) / bet.mean()),
            (np.mean(win - high), win - high),
        ]
    ]
    assert np.allclose(figures(estimate), expected, rtol=1e-11, atol=0)
    assert estimate.names == ("bet", "win", "high") and "high 0.61" in repr(estimate)
    assert estimate["high"].mean == estimate.mean[2] == pytest.approx(high.mean())
    assert estimate.std == pytest.approx(np.std([bet, win, high], axis=1, ddof=1), 1e-12)
    assert estimate.difference("win", "win").stderr == 0


def test_intervals_cover_the_truth_as_often_as_they_should():
    found = [figures(fd.simulate(wager, d, 400)) for d in fd.Dealer(rng=2).spawn(1500)]
    means, errors, _ = np.transpose(found, (2, 0, 1))
    misses = np.abs(means - [2.5 / 13, 1 / 13, 2.5 / 13 - 8 / 13]) / errors
    for reach, chance in [(1, 0.6827), (1.96, 0.95)]:
        for covered in (misses < reach).mean(axis=0):
            assert_near(covered, chance, 1500)


@pytest.mark.parametrize("options", [{}, {"batch": 700}, {"batch": 700, "target_stderr": 0.02}])
def test_the_same_bits_everywhere(options):
    def run(**how):
        statistic = lambda deals: wager(deals.another(0))  # noqa: E731
        return figures(fd.simulate(statistic, fd.Dealer(rng=1), 200_000, **options, **how))

    with ThreadPoolExecutor(2) as pool:
        assert run(threads=1) == run(threads=3) == run(executor=pool)


def test_a_batch_is_shared_out_shown_and_stopped_at():
    meeting, sizes, told = threading.Barrier(2, timeout=60), [], []

    def slow(deals):
        if deals.numbers[0] < 100:
            meeting.wait()  # the first two calls must overlap
        sizes.append(len(deals))
        return deals.board[:, 0]

    dealer = fd.Dealer("holdem", rng=1)
    options = {"batch": 50, "threads": 2, "target_stderr": 0.5, "progress": told.append}
    estimate = fd.simulate(slow, dealer, 20_000, **options)
    assert set(sizes) == set(told) == {50}
    assert estimate.reached and 800 < estimate.n == sum(told) == dealer.position < 1100


def test_named_estimates_add_up_in_any_order_of_names():
    dealer = fd.Dealer(rng=1)
    first = fd.simulate(wager, dealer, 1000)
    second = fd.simulate(lambda d: dict(reversed(wager(d).items())), dealer, 500)
    whole = figures(fd.simulate(wager, dealer, 1500, start=0))
    assert np.allclose(figures(pickle.loads(pickle.dumps(first + second))), whole)
    assert (first["win"] + second["win"]).mean == pytest.approx(whole[0][0])
    with pytest.raises(ValueError, match="names"):
        first + second["win"]
    with pytest.raises(KeyError, match="no column 'lose', only"):
        first["lose"]


def test_figures_that_do_not_exist_are_nan():
    none = fd.simulate(wager, fd.Dealer(), 10, where=lambda d: d.board[:, 0] > 99)
    assert np.isnan(figures(none))[:, :2].all()
    zero = fd.simulate(lambda d: {"a": d.board[:, 0], "b": d.board[:, 0] > 99}, fd.Dealer(), 10)
    assert np.isnan(zero.ratio("a", "b").mean)


@pytest.mark.parametrize(
    ("statistic", "options", "message"),
    [
        (lambda d: {}, {}, "1 to 256"),
        (lambda d: {1.5: d.numbers}, {}, "must be text"),
        (lambda d: {"a": d.board}, {}, r"column 'a' must give shape \(9,\),"),
        (lambda d: {"a": d.numbers, "b": np.where(d.numbers == 7, np.inf, 1)}, {}, "'b' gave inf"),
        (lambda d: {str(d.numbers[0]): d.numbers}, {"batch": 5}, "names"),
        (wager, {"batch": 0}, "batch"),
    ],
)
def test_bad_input(statistic, options, message):
    with pytest.raises(fd.FastdeckError, match=message):
        fd.simulate(statistic, fd.Dealer(), 9, **options)


@pytest.mark.parametrize("spawned", [True, False])
def test_adding_many_estimates(spawned):
    dealer, n = fd.Dealer(rng=1), 600
    dealers = dealer.spawn(n) if spawned else [dealer] * n
    parts = [fd.simulate(lambda d: d.numbers, d, 2, start=3 * k) for k, d in enumerate(dealers)]
    total = sum(parts[:100]) + sum(parts[100:])
    assert total.runs == [part.runs[0] for part in parts] and total.tried == 2 * n
    for k in (0, 99, 333, n - 1):
        with pytest.raises(ValueError, match=f"hold deals {3 * k:,} to"):
            parts[k] + total
