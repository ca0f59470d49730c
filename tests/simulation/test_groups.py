"""simulate(by=), against pandas, against a where= run for each group, and against closed forms."""

import json
import math
import pickle
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fastdeck as fd

DEALER = fd.Dealer("holdem", 2, rng=1)
FIVE = fd.Dealer.from_deck(fd.Deck(), 5, rng=1)


def share(deals):
    return deals.showdown().shares[:, 0]


def first_hand(deals):
    return fd.starting_hands(deals.hand(0))


def first_suit(deals):
    return fd.suits(deals.cards[:, 0])


def bets(deals):
    bet = 1 + (deals.cards[:, 1] > 30)
    return {"win": share(deals) * bet, "bet": bet}


def run(statistic, by, n=20_000, **options):
    return fd.simulate(statistic, DEALER, n, by=by, **{"start": 0} | options)


KEYS = {
    "int16": first_hand,
    "boolean": lambda deals: deals.cards[:, 0] < 9,
    "uint8": lambda deals: deals.cards[:, 0],
    "negative": lambda deals: (first_suit(deals) - 2).astype(np.int8),
    "far apart": lambda deals: (first_suit(deals).astype(np.int64) - 2) * 2**62,
    "near the top": lambda deals: np.uint64(2**64 - 1) - deals.cards[:, 0],
    "over the top, rarely": lambda deals: (deals.numbers == 15_000) * np.uint64(2**63),
    "mostly alone": lambda deals: fd.masks(deals.cards[:, :3]),
    "a list": lambda deals: first_suit(deals).tolist(),
    "swapped bytes": lambda deals: first_suit(deals).astype(">i2"),
}


@pytest.mark.parametrize("batch", [None, 777])
@pytest.mark.parametrize("kind", KEYS)
def test_against_pandas(kind, batch):
    pandas = pytest.importorskip("pandas")
    deals = DEALER[:20_000]
    keys = np.asarray(KEYS[kind](deals))
    keys = keys.astype(keys.dtype.newbyteorder("="))
    expected = pandas.Series(share(deals)).groupby(keys).agg(["mean", "std", "sem", "size"])
    found = run(share, KEYS[kind], batch=batch)
    assert list(found.groups) == expected.index.tolist() == list(found)
    assert type(found.groups[0]) is (bool if kind == "boolean" else int)
    assert found.n.tolist() == expected["size"].tolist()
    for ours, theirs in ((found.mean, "mean"), (found.std, "std"), (found.stderr, "sem")):
        assert np.allclose(ours, expected[theirs], 1e-12, 1e-15, equal_nan=True)
    frame = found.to_pandas()
    assert frame.index.tolist() == list(found.groups) and frame["n"].sum() == 20_000


@given(st.lists(st.integers(-(2**63), 2**63 - 1) | st.integers(-3, 3), min_size=1, max_size=30))
def test_any_keys(keys):
    found = run(lambda d: d.numbers, lambda d: np.array(keys)[d.numbers], len(keys), batch=4)
    assert list(found) == sorted(set(keys))
    for key, estimate in found.items():
        assert estimate.mean == pytest.approx(np.flatnonzero(np.array(keys) == key).mean())


@pytest.mark.parametrize("statistic", [share, bets, lambda deals: deals.board])
def test_each_group_is_what_a_condition_gives(statistic):
    found = run(statistic, first_suit, 200_000)
    for suit in fd.Suit:
        alone = run(statistic, None, 200_000, where=lambda d, suit=suit: first_suit(d) == suit)
        assert found[suit].n == alone.n and found[suit].tried == alone.tried
        for figure in ("mean", "stderr", "std"):
            assert getattr(found[suit], figure) == pytest.approx(getattr(alone, figure), 1e-13)
            assert np.array_equal(getattr(found, figure)[suit], getattr(found[suit], figure))
        for how in ("ratio", "difference") if statistic is bets else ():
            ours = getattr(found[suit], how)("win", "bet")
            theirs = getattr(alone, how)("win", "bet")
            assert (ours.mean, ours.stderr) == pytest.approx((theirs.mean, theirs.stderr), 1e-12)


def test_large_values_and_close_columns_keep_their_digits():
    def close(deals):
        luck = 1e12 * first_suit(deals) + deals.board[:, 0] * 1e7
        columns = {"a": luck + (deals.board[:, 1] > 9), "b": luck}
        return columns if deals.numbers[0] % 2 else dict(reversed(columns.items()))

    gap = run(close, first_suit, batch=1001)[3].difference("a", "b")
    expected = run(lambda deals: deals.board[:, 1] > 9, first_suit)[3]
    assert (gap.mean, gap.stderr) == pytest.approx((expected.mean, expected.stderr), 1e-6)


@pytest.mark.forks
def test_threads_and_executors_give_the_same_bits():
    expected = pickle.dumps(run(bets, first_hand, 2_500_000).to_dict())
    assert pickle.dumps(run(bets, first_hand, 2_500_000, threads=3).to_dict()) == expected
    for kind in (ThreadPoolExecutor, ProcessPoolExecutor):
        with kind(2) as pool:
            assert (
                pickle.dumps(run(bets, first_hand, 2_500_000, executor=pool).to_dict()) == expected
            )


def test_by_and_the_statistic_cannot_disturb_each_other():
    def sorting(deals):
        deals.cards.sort(axis=1)
        return deals.cards[:, 0]

    found = run(sorting, lambda deals: deals.cards[:, 0])
    assert found.n.tolist() == np.bincount(DEALER[:20_000].cards[:, 0]).tolist()
    with pytest.raises(ValueError, match="read-only"):
        run(share, sorting)


def test_names_and_groups_without_deals():
    names = ["clubs", "<b>", "hearts", "spades", "stars"]
    found = run(bets, first_suit, names=names, where=lambda deals: first_suit(deals) != 0)
    assert found.groups == tuple(names) and found.names == ("win", "bet") and len(found) == 5
    assert (found.n == 0).tolist() == [True, False, False, False, True]
    assert np.isnan(found.mean[[0, 4]]).all() and found.mean.shape == (5, 2)
    assert found["stars"].n == 0 and math.isnan(found["stars"].ratio("win", "bet").mean)
    assert list(dict(found)) == names and [each.n for each in found.values()] == list(found.n)
    assert "hearts" in found and 2 not in found and [] not in found
    assert "&lt;b&gt;" in found._repr_html_() and "<b>" in repr(found)
    assert json.loads(json.dumps(found.to_dict()))["mean"][0] == [None, None]
    with pytest.raises(KeyError, match=r"found\[group\]\['win'\]"):
        found["win"]


@pytest.mark.parametrize("names", [None, ["no", "yes"]])
def test_no_deal_counts(names):
    found = run(share, lambda d: d.cards[:, 0] < 9, names=names, where=lambda d: d.cards[:, 0] > 99)
    assert found.n.tolist() == [0] * len(names or ()) and "0 of 20,000 deals" in repr(found)
    later = run(share, lambda d: d.cards[:, 0] < 9, names=names, start=20_000)
    assert (found + later).mean.tolist() == later.mean.tolist()


def test_a_target_holds_for_every_group():
    found = run(share, first_hand, 10**9, target_stderr=0.01, names=[*fd.STARTING_HANDS, "none"])
    assert found.reached and np.nanmax(found.stderr) <= 0.01 and found.tried < 5_000_000
    assert run(share, first_hand, target_stderr=0.01).reached is False


def test_results_add_up_and_are_left_as_they_were():
    first = run(bets, first_hand, 100)
    second = run(bets, first_hand, 19_900, start=100)
    before = first.to_dict()
    total = sum([first, pickle.loads(pickle.dumps(second))])
    whole = run(bets, first_hand)
    assert first.to_dict() == before and total.groups == whole.groups
    assert np.allclose(total.stderr, whole.stderr) and np.allclose(total.mean, whole.mean)
    with pytest.raises(ValueError, match="both"):
        first + whole
    with pytest.raises(ValueError, match="different names"):
        first + run(bets, first_hand, start=100, names=fd.STARTING_HANDS)


@pytest.mark.parametrize("how", [{"n": 1000}, {"exact": True}])
def test_a_checkpoint_goes_on_and_knows_its_by(tmp_path, how):
    dealer = fd.Dealer.from_deck(list(range(8)) * 3, 4, rng=1)
    options = {"batch": 50, "checkpoint": tmp_path / "study", **how}
    options |= {} if "exact" in how else {"start": 0}

    def study(least, **more):
        def by(deals):
            return np.minimum(deals.cards.min(axis=1), least)

        return fd.simulate(lambda deals: deals.cards.sum(axis=1), dealer, by=by, **options | more)

    twice = [0]
    with pytest.raises(IndexError):
        study(5, progress=lambda _: twice.pop())
    with pytest.raises(ValueError, match="another study"):
        study(6)
    with pytest.raises(ValueError, match="another by="):
        fd.simulate(lambda deals: deals.cards.sum(axis=1), dealer, **options)
    assert study(5).to_dict() == study(5, checkpoint=None).to_dict()


def test_exactly_the_lands_to_come_by_the_lands_in_hand():
    dealer = fd.Dealer.from_deck(fd.Deck.from_counts({"Land": 24, "Other": 36}), [7, 1])
    found = fd.simulate(
        lambda deals: deals.cards[:, 7] == 0,
        dealer,
        exact=True,
        by=lambda deals: (deals.cards[:, :7] == 0).sum(axis=1),
    )
    for lands in range(8):
        assert found[lands].fraction == Fraction(24 - lands, 53)
        assert found.n[lands] == math.comb(24, lands) * math.comb(36, 7 - lands) * 53
    assert found.exact and not found.stderr.any()
    assert pickle.loads(pickle.dumps(found)).to_dict() == found.to_dict()


def test_exactly_the_published_counts_of_poker_hands():
    def kind(deals):
        return fd.category(fd.evaluate(deals.cards))

    found = fd.simulate(lambda deals: {"one": 1}, FIVE, exact=True, by=kind)
    assert found.n.tolist() == [1302540, 1098240, 123552, 54912, 10200, 5108, 3744, 624, 40]
    with pytest.raises(ValueError, match="one value for every distinct deal"):
        fd.simulate(lambda deals: {"none": 0}, FIVE, exact=True, by=kind)


def test_an_exact_job_refuses_keys_that_depend_on_the_order():
    with pytest.raises(ValueError, match="by depends on the order"):
        fd.simulate(lambda deals: deals.cards.sum(axis=1), FIVE, exact=True, by=first_suit)


def test_the_most_groups():
    found = run(share, lambda deals: deals.numbers % 100_000 * 10**9, 300_000)
    assert len(found) == 100_000 and (found.n == 3).all() and len(repr(found).splitlines()) == 13
    with pytest.raises(ValueError, match="at most 100,000"):
        run(share, lambda deals: deals.numbers, 10**12)
    with pytest.raises(ValueError, match="at most 256 groups"):
        run(lambda deals: dict.fromkeys(range(256), 1), lambda deals: deals.numbers)


@pytest.mark.parametrize(
    ("by", "options", "fault"),
    [
        (share, {}, "np.digitize"),
        (lambda deals: ["a"] * len(deals), {}, "names="),
        (lambda deals: deals.board, {}, "one key a deal"),
        ("seat", {}, "by must be a function"),
        (None, {"names": ["a"]}, "groups of by="),
        (first_suit, {"names": ["a", "b"]}, "by gave 3 for deal .* 0 to 1"),
        (lambda deals: -first_suit(deals), {"names": range(4)}, "by gave -3"),
        (first_suit, {"names": "cdhs"}, "must be a list"),
        (first_suit, {"names": {"c", "d"}}, "must be a list"),
        (first_suit, {"names": []}, "1 to 100,000"),
        (first_suit, {"names": range(10**30)}, "1 to 100,000"),
        (first_suit, {"names": ["a", "a"]}, "twice"),
        (first_suit, {"names": [0.5]}, "text or an int"),
    ],
)
def test_bad_input(by, options, fault):
    dealer = fd.Dealer(rng=1)
    with pytest.raises(fd.FastdeckError, match=fault):
        fd.simulate(share, dealer, 1000, by=by, **options)
    assert dealer.position == 0


@pytest.mark.parametrize("value", [np.nan, np.inf, 1e200])
def test_a_value_that_is_not_finite_is_named(value):
    with pytest.raises(ValueError, match="column 'b' gave .* for deal 77"):
        run(lambda deals: {"a": 1, "b": np.where(deals.numbers == 77, value, 0)}, first_suit)


@pytest.mark.parametrize("names", [None, ["$a$", "b", "c", "$\\d$"]])
def test_the_picture_has_each_mean_and_its_bar(tmp_path, names):
    pytest.importorskip("matplotlib")
    found = run(bets, first_suit, names=names)
    dots, _, (bars,) = found.plot(tmp_path / "groups.png").axes[0].containers[1]
    assert dots.get_ydata().tolist() == found.mean[:, 1].tolist()
    lengths = [top[1] - bottom[1] for bottom, top in bars.get_segments()]
    assert lengths == pytest.approx(2 * found.stderr[:, 1])


def test_a_histograms_mean():
    def counted(**options):
        return fd.histogram(lambda deals: deals.board, DEALER, 1000, start=0, **options)

    assert counted(bins=52).mean.tolist() == DEALER[:1000].board.mean(axis=0).tolist()
    assert math.isnan(counted(bins=52, where=lambda deals: deals.cards[:, 0] > 99).mean)
    for bins in (51, [0, 26, 52]):
        with pytest.raises(ValueError, match="use simulate"):
            counted(bins=bins).mean  # noqa: B018
