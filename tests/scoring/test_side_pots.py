import pickle

import numpy as np
import pytest
from reference import poker

import fastdeck as fd


def test_a_known_hand_with_a_folded_seat():
    seats, folded = ["AhAs", "KdKc", "QhJh", "7c2d"], [False, False, False, True]
    for calculate in (fd.showdown, fd.equities):
        found = calculate(seats, "3c8d9s4hKh", folded=folded, stakes=[50, 100, 200, 20])
        assert pickle.loads(pickle.dumps(found)).winnings.tolist() == [0, 270, 100, 0]


def test_known_all_in_winnings():
    found = fd.equities(["AhAs", "KdKc", "QhJh"], stakes=[50, 100, 200])
    assert found.winnings == pytest.approx([100.01437165, 108.07796293, 141.90766542], abs=1e-8)


@pytest.mark.parametrize("game", ["shortdeck", "stud_hilo", "badugi"])
def test_pots_are_settled_as_chip_by_chip(kernel, game):
    rng, deals = np.random.default_rng(1), fd.Dealer(game, 5, rng=1).deal(70)
    stakes, folded = rng.integers(0, 4, (70, 5)), rng.random((70, 5)) < 0.4
    folded[np.arange(70), rng.integers(0, 5, 70)] = False
    rows = zip(deals.hands.tolist(), deals.board.tolist(), folded, stakes.tolist(), strict=True)
    expected = np.array([poker.winnings(h, b, game, *rest) for h, b, *rest in rows], float)
    deals.hands[folded & (rng.random((70, 5)) < 0.5)] = fd.UNKNOWN
    finished = deals.showdown(folded, stakes, threads=2)
    unfinished = fd.equities(deals.hands, deals.board, game, folded=folded, stakes=stakes)
    assert finished.winnings == pytest.approx(expected) == unfinished.winnings
    assert finished.shares == pytest.approx(unfinished.equity)
    assert not finished.scores[folded].any() and not finished.winners[folded].any()


def test_one_deal_serves_many_stakes():
    found = fd.showdown(["AhAs", "KdKc"], "2c7d9h", stakes=[[1, 1], [0.5, 4]])
    assert found.winnings.tolist() == [[2, 0], [1, 3.5]]


@pytest.mark.parametrize("calculate", [fd.showdown, fd.equities])
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"stakes": [[1, 1], [1, -1]]}, "at least 0, not -1 in row 1"),
        ({"stakes": [1, np.nan]}, "finite"),
        ({"stakes": [1, 2, 3]}, "each of 2 seats"),
        ({"stakes": ["1", "2"]}, "numbers"),
        ({"folded": [[False, True], [True, True]]}, "every seat has folded in row 1"),
        ({"folded": [0, 2]}, "True or False"),
        ({"folded": [[False] * 2] * 2, "stakes": [[1, 1]] * 3}, r"folded \(2,\), stakes \(3,\)"),
        ({}, "need stakes="),
    ],
)
def test_bad_input(calculate, options, message):
    with pytest.raises(fd.FastdeckError, match=message):
        _ = calculate(["AhAs", "KdKc"], "2c7d9h3s3d", **options).winnings


def test_only_a_folded_seat_may_be_unknown():
    with pytest.raises(ValueError, match=r"\?\?"):
        fd.showdown(["AhAs", "????"], "2c7d9h", folded=[True, False])
