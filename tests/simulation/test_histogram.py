import math
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from helpers import assert_near

import fastdeck as fd

DEALER = fd.Dealer("bridge", rng=1)
DEALS = DEALER[0:50_000]


def points(deals):
    return fd.tally(deals.hands[:, 0], fd.HCP)


def run(statistic=points, n=50_000, start=0, **options):
    return fd.histogram(statistic, DEALER, n, start=start, **options)


@pytest.mark.parametrize("dtype", ["i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f4", "f8", "?"])
def test_whole_numbers_match_bincount(dtype):
    def statistic(deals):
        return (points(deals) - 3).astype(dtype)

    found, values = run(statistic, bins=12), statistic(DEALS)
    inside = values[(values >= 0) & (values < 12)].astype(int)
    assert np.array_equal(found.counts, np.bincount(inside, minlength=12))
    assert (found.below, found.above) == ((values < 0).sum(), (values >= 12).sum())
    assert found.n == 50_000 and found.edges.tolist() == list(range(13))


@pytest.mark.parametrize(
    "edges", [[1, 2], [0.5, 1, 1.25, 3, 5], np.linspace(0, 5, 101), [-np.inf, 2, np.inf]]
)
def test_edges_match_numpy(edges):
    found, values = run(lambda d: points(d) / 4, bins=edges), points(DEALS) / 4
    assert np.array_equal(found.counts, np.histogram(values, edges)[0])
    assert (found.below, found.above) == ((values < edges[0]).sum(), (values > edges[-1]).sum())


def test_suit_lengths_by_column_have_the_known_chances():
    found = run(lambda d: fd.suit_lengths(d.hands[:, 0]), bins=14)
    for length in range(8):
        chance = math.comb(13, length) * math.comb(39, 13 - length) / math.comb(52, 13)
        for count in found.counts[:, length]:
            assert_near(count / found.n, chance, found.n)
    assert found.quantile([0.5, 0.9]).tolist() == [[3, 5]] * 4 and found.above.tolist() == [0] * 4


def test_quantiles():
    q = np.linspace(0, 1, 101)
    expected = np.quantile(points(DEALS), q, method="inverted_cdf")
    assert np.array_equal(run(bins=38).quantile(q), expected)
    even = run(lambda d: d.numbers + 0.5, 1000, bins=[100, 200, 200.25, 900])
    assert even.quantile([0.05, 0.15, 0.2, 0.95]).tolist() == [-np.inf, 150, 200, np.inf]
    assert np.isnan(run(bins=3, where=lambda d: points(d) > 40).quantile(0.5))
    for bad in (-0.1, 50, np.nan, "half"):
        with pytest.raises(fd.FastdeckError, match="q must"):
            even.quantile(bad)


def test_the_same_counts_however_they_are_made():
    whole = run(bins=20, threads=1)
    parts = [run(n=25_000, start=start, bins=20) for start in (25_000, 0)]
    with ThreadPoolExecutor(2) as pool:
        others = [run(bins=20, threads=3, batch=777), run(bins=20, executor=pool)]
    for other in [*others, sum(pickle.loads(pickle.dumps(parts)))]:
        assert np.array_equal(other.counts, whole.counts) and repr(other) == repr(whole)
    with pytest.raises(ValueError, match="both histograms hold deals 0 to 24,999"):
        whole + parts[1]
    with pytest.raises(ValueError, match="different bins"):
        parts[0] + run(n=9, bins=range(21))


@pytest.mark.parametrize(
    ("statistic", "bins", "message"),
    [
        (points, 0, "bins"),
        (points, 10**12, "bins"),
        (points, 2.5, "bins"),
        (points, [1], "edges"),
        (points, [1, 1], "rise"),
        (points, [1, np.nan], "rise"),
        (lambda d: d.cards, 2**20, "in all its columns"),
        (lambda d: d.numbers / 2, 5, "0.5 for deal 1: for fractions"),
        (lambda d: np.where(d.numbers == 7, np.nan, 1), [0, 2], "nan for deal 7"),
        (lambda d: {"a": points(d)}, 5, "no named columns"),
        (lambda d: d.cards[:, : 1 + (d.numbers[0] > 0)], 5, "rows of shape"),
    ],
)
def test_bad_input(statistic, bins, message):
    with pytest.raises(fd.FastdeckError, match=message):
        run(statistic, bins=bins)


def test_the_picture(tmp_path):
    pytest.importorskip("matplotlib")
    found = run(bins=20)
    axes = found.plot(tmp_path / "points.png").axes[0]
    heights, edges, _ = axes.patches[0].get_data()
    assert np.allclose(heights * found.n, found.counts) and edges[0] == -0.5
    assert "not shown" in axes.get_title()
    assert (tmp_path / "points.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("edges", [False, True])
def test_very_many_bins_count_as_few_do(edges):
    def spread(deals):
        return deals.board[:, :2].astype(int) * 5000 - 5000

    bins = np.arange(200_001) if edges else 200_000
    found = fd.histogram(spread, fd.Dealer(rng=1), 600_000, bins=bins, threads=2)
    values = spread(fd.Dealer(rng=1).deal(600_000))
    for k, column in enumerate(values.T):
        assert np.array_equal(
            found.counts[k], np.histogram(column, np.arange(200_001) - 0.5 * (not edges))[0]
        )
        assert (
            found.below[k] == (column < 0).sum()
            and found.above[k] == (column > 200_000 - (not edges)).sum()
        )
