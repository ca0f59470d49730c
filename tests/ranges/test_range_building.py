"""Ranges from arrays, from the order of hands, and from each other."""

import itertools
import operator
import pickle
import warnings

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fastdeck as fd
from fastdeck.ranges.hand_order import HAND_ORDER

TERMS = ["AA", "22+", "77-44", "A2s+", "KTo+", "AhKh", "7c2d", "QJ", "top10%", "random", "32s"]
WEIGHTS = ["", "", ":0.5", ":0.000001", ":0.25"]
RANGES = st.lists(st.tuples(st.sampled_from(TERMS), st.sampled_from(WEIGHTS)), min_size=1).map(
    lambda terms: fd.Range(" ".join(map("".join, terms)))
)


def as_dict(hands):
    weights = np.rint(hands.weights * 1e6).tolist()
    return dict(zip(map(tuple, hands.combos.tolist()), weights, strict=True))


def assert_reads_back(hands):
    with warnings.catch_warnings(action="error"):
        assert fd.Range(str(hands)) == hands == pickle.loads(pickle.dumps(hands))


@pytest.mark.slow
@given(RANGES, RANGES)
def test_set_operations(a, b):
    x, y = as_dict(a), as_dict(b)
    for found, how in ((a | b, max), (a & b, min), (a - b, float.__sub__)):
        weights = {hand: how(x.get(hand, 0.0), y.get(hand, 0.0)) for hand in {*x, *y}}
        assert as_dict(found) == {hand: weight for hand, weight in weights.items() if weight > 0}
        assert_reads_back(found)
    assert as_dict(a.without("Ah 7c")) == {h: w for h, w in x.items() if not {50, 20} & {*h}}
    assert fd.Range.from_combos(a.combos[::-1, ::-1], a.weights[::-1]) == a


def test_weights_on_any_scale():
    weights = np.random.default_rng(1).random(1326) + 0.01
    for scale in (1e-12, 1, 1e9):
        hands = fd.Range.from_weights(weights * scale)
        assert np.array_equal(hands.combos, fd.Range("random").combos)
        assert hands.weights == pytest.approx(weights / weights.max(), abs=1e-6)
    assert_reads_back(hands)
    assert fd.Range.from_combos(["AhKh", "2c2d"], [30, 15]) == fd.Range("AhKh,2c2d:0.5")


def test_text_is_as_short_as_people_write_it():
    text = "QQ+,77-55:0.5,AJs+,A5s-A2s,AKo,KQs,7c2d"
    assert str(fd.Range(text) | fd.Range("AA")) == text


def test_an_empty_range_can_be_made_but_not_dealt():
    nothing = fd.Range("AA") & fd.Range("KK")
    assert not nothing and nothing.combos.shape == (0, 2)
    with pytest.raises(ValueError, match="no hand left"):
        fd.Dealer(hands={0: nothing})


def test_membership_iteration_and_the_grid():
    hands = fd.Range("AKs,QhQd,72o:0.5")
    assert "AKs" in hands and "KhAh" in hands and [42, 41] in hands
    assert "AK" not in hands and "QQ" not in hands and "AhAh" not in hands and "Ah" not in hands
    assert [list(hand) for hand in hands] == hands.combos.tolist()
    grid = hands.grid()
    assert (grid[0, 1], grid[2, 2], grid[12, 7]) == (1, pytest.approx(1 / 6), 0.5)
    assert np.isnan(grid).sum() == 166 and "<b>72o</b>" in hands._repr_html_()


@pytest.mark.parametrize("percent", [0.01, 5, 15, 62.5, 100])
def test_top(percent):
    hands = fd.Range.top(percent)
    assert abs(len(hands) - 13.26 * percent) <= 6 and "AA" in hands
    assert hands == fd.Range(f"top{percent}%") == fd.Range(f"Top {percent}%")
    assert not hands - fd.Range.top(min(percent + 3, 100))


@pytest.mark.slow
def test_the_order_of_hands_is_that_of_their_equity():
    assert fd.Range(",".join(HAND_ORDER)) == fd.Range("random") and len(HAND_ORDER) == 169
    runs = [fd.equity([name, *["random"] * 3], trials=400_000, rng=1) for name in HAND_ORDER]
    for better, worse in itertools.combinations(runs, 2):
        assert better.equity[0] > worse.equity[0] - 6 * better.stderr[0]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: fd.Range.from_combos(["AhKh", "2c2c"]), "2c in row 1 is used more"),
        (lambda: fd.Range.from_combos(["AhKh", "2c??"]), "in row 1 is not in the deck"),
        (lambda: fd.Range.from_combos(["AhKh", "2c2d", "KhAh"]), "rows 0 and 2 are both Ah Kh"),
        (lambda: fd.Range.from_combos(["AhKhQh"]), "shape"),
        (lambda: fd.Range.from_combos(["AhKh"], [-1]), "weight 0 must be"),
        (lambda: fd.Range.from_weights([np.nan] * 1326), "weight 0 must be"),
        (lambda: fd.Range.from_weights([1] * 169), r"\(1326,\)"),
        (lambda: fd.Range.top(101), "at most 100"),
        (lambda: fd.Range.top(0), "above 0"),
        (lambda: fd.Range("AA") | fd.Range("AAxx"), "cannot be combined"),
        (lambda: "banana" in fd.Range("AA"), "banana"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(fd.FastdeckError, match=message):
        call()


def test_combos_as_one_text_are_refused():
    with pytest.raises(TypeError, match="must be a list"):
        fd.Range.from_combos("AhKh, QsQd")


def test_weights_are_only_rounded_without_rescaling():
    assert fd.Range.from_combos(["AhKh"], [1 / 3]).weights.tolist() == [1]
    assert fd.Range.from_combos(["AhKh"], [1 / 3], rescale=False).weights.tolist() == [0.333333]
    assert set(fd.Range.from_weights(np.full(1326, 1 / 7), rescale=False).weights) == {0.142857}
    with pytest.raises(ValueError, match="weight 1 is 2"):
        fd.Range.from_combos(["AhKh", "2c2d"], [1, 2], rescale=False)


def test_weights_that_were_scaled_up_are_not_combined():
    everything, thirds = fd.Range("random"), np.full(1326, 1 / 3)
    scaled = fd.Range.from_weights(thirds)
    few = fd.Range.from_combos(["AhKh", "2c2d"], [1 / 3, 1 / 7])
    for hands in (scaled, scaled.without("Ah"), pickle.loads(pickle.dumps(scaled)), few):
        for combine in (operator.sub, operator.and_, operator.or_):
            for pair in ((everything, hands), (hands, everything)):
                with pytest.raises(ValueError, match="rescale=False"):
                    combine(*pair)
    assert set((everything - fd.Range.from_weights(thirds, rescale=False)).weights) == {0.666667}
    assert everything & fd.Range.from_combos(["AhKh", "2c2d"], [1, 3 / 7]) == few


def test_only_the_last_of_many_like_terms_counts():
    assert fd.Range("top99%:0.5,AA," * 7000) == fd.Range("top99%:0.5,AA")
    assert fd.Range("AhKh,AKs:0.5,AhKh") == fd.Range("AKs:0.5,AhKh") != fd.Range("AKs:0.5")
