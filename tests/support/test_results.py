"""Every result converts, and those with rows index, alike."""

import json
import pickle

import numpy as np
import pytest

import fastdeck as fd

DEALS = fd.Dealer("omaha_hilo", 3, rng=1).deal(70)
MONEY = {"stakes": np.arange(210).reshape(70, 3) % 11, "pot": np.arange(70)}
WITH_ROWS = {
    "showdown": lambda hands, board, **money: fd.showdown(hands, board, "omaha_hilo", **money),
    "equities": lambda hands, board, **money: fd.equities(
        hands, board[..., :4], "omaha_hilo", **money
    ),
}


def named(deals):
    return {"a": deals.board[:, 0], "b": deals.board[:, 1] > 99}


def results():
    dealer = fd.Dealer(rng=1)
    return [
        (DEALS.showdown(**MONEY), "winnings", "winnings"),
        (DEALS[0].showdown(), "shares", "shares"),
        (
            fd.equity(["AK", "22", "7h"], trials=1, rng=1, folded=[0, 0, 1], pot=2),
            "stderr",
            "stderr",
        ),
        (WITH_ROWS["equities"](DEALS.hands, DEALS.board, **MONEY), "low", "low"),
        (fd.range_equity("AK", "QQ+", "2c7d9h", bins=3), "weights", "weight"),
        (fd.simulate(named, dealer, 99), "mean", "mean"),
        (fd.simulate(lambda d: d.board[:, 0], dealer, 99), "stderr", "stderr"),
        (fd.simulate(named, dealer, 99).ratio("b", "a"), "mean", "mean"),
        (fd.histogram(lambda d: d.board, dealer, 99, bins=[-np.inf, 9, 30]), "counts", "count"),
    ]


@pytest.mark.parametrize(("result", "name", "column"), results())
def test_each_converts_to_json_and_to_a_frame(result, name, column):
    plain, figure = json.loads(json.dumps(result.to_dict(), allow_nan=False)), getattr(result, name)
    assert result and np.array_equal(np.array(plain[name], float), figure, equal_nan=True)
    assert pickle.loads(pickle.dumps(result)).to_dict() == result.to_dict()
    pytest.importorskip("pandas")
    assert np.array_equal(result.to_pandas()[column], np.ravel(figure), equal_nan=True)


@pytest.mark.parametrize("kind", WITH_ROWS)
@pytest.mark.parametrize("rows", [3, -1, slice(65, 2, -9), [5, 5, 69], DEALS.board[:, 0] > 40, []])
def test_rows_of_a_result_are_the_result_of_those_rows(kind, rows):
    whole = WITH_ROWS[kind](DEALS.hands, DEALS.board, **MONEY)
    money = {name: array[rows] for name, array in MONEY.items()}
    alone = WITH_ROWS[kind](DEALS[rows].hands, DEALS[rows].board, **money)
    assert len(whole) == 70 and whole[rows] and whole[rows].to_dict() == alone.to_dict()


@pytest.mark.parametrize("kind", WITH_ROWS)
def test_several_leading_axes_and_bad_indexes(kind):
    found = WITH_ROWS[kind](DEALS.hands.reshape(7, 10, 3, 4), DEALS.board.reshape(7, 10, 5), pot=1)
    mask = DEALS.board[:, 0].reshape(7, 10) > 30
    for index in (2, (2, 5), (slice(None), 5), mask):
        assert np.array_equal(found[index].winnings, found.winnings[index])
    assert [len(row) for row in found] == [10] * 7
    for index, error in [(7, IndexError), ((0, 0, 0), ValueError), ("a", TypeError)]:
        with pytest.raises(error):
            found[index]
    with pytest.raises(TypeError, match="no rows"):
        len(found[0, 0])


def test_what_never_varied_says_so_and_bounds_its_chance():
    bound = "never varied, so anything else has a chance under about 3 in 1,000"
    assert bound in str(fd.simulate(lambda d: d.board[:, 0] > 99, fd.Dealer(), 1000))
    assert "± 0 " not in str(fd.simulate(named, fd.Dealer(), 1000))
    seats, options = ["AhKh", "2c2d"], {"board": "QhJhTh", "trials": 1000}
    assert bound in str(fd.equity(seats, **options)) and bound in str(fd.equities(seats, **options))
    assert "never" not in str(fd.equity(seats, board="QhJhTh"))


def test_a_seat_by_name_or_number():
    deals = fd.Dealer("bridge", rng=1).deal(5)
    assert np.array_equal(deals.hand("S"), deals.hands[:, 2]) and deals[0].hand(3).shape == (13,)
    with pytest.raises(ValueError, match="no seat 'X'"):
        deals.hand("X")
