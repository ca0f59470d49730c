"""A blank cell means one thing, in every function and from every library."""

import numpy as np
import pytest

import fastdeck as fd

pd, pl, pa = map(pytest.importorskip, ("pandas", "polars", "pyarrow"))
SEATS, FLOP, HEADS_UP = ["AhAs", "KdKc"], "2h7c9d", 0.91616162
TEXT_BLANKS = ["", " ", "-", "--", "–", "[]", "[ ]", "()"]


@pytest.mark.parametrize("blank", [*TEXT_BLANKS, np.nan, pd.NA])
def test_a_blank_is_an_empty_seat_and_no_card(blank):
    seats = [*SEATS, blank]
    frame = pd.DataFrame([[*seats, FLOP, blank]], dtype=object)
    found = [
        fd.equity(seats, board=[FLOP, blank]).equity[0],
        fd.equities([seats], FLOP, stakes=[[1, 1, blank]]).equity[0, 0],
        fd.equities(frame[[0, 1, 2]], frame[[3, 4]]).equity[0, 0],
    ]
    assert found == pytest.approx([HEADS_UP] * 3)
    assert fd.showdown(seats, FLOP).shares.tolist() == [1, 0, 0]


@pytest.mark.parametrize("unset", [None, []])
def test_none_as_a_seat_of_equity_is_refused_and_the_advice_works(unset):
    with pytest.raises(ValueError, match=r'seat 2 is None: write "random".*leave it out'):
        fd.equity([*SEATS, unset], board=FLOP)
    assert fd.equity([*SEATS, "random"], board=FLOP).equity[0] == pytest.approx(0.77092632)


@pytest.mark.parametrize("turns", [["Qs", None], [None, None]])
def test_a_zero_that_fills_a_blank_is_refused(turns):
    streets = pd.DataFrame({"flop": [FLOP, FLOP], "turn": turns}, dtype=object).fillna(0)
    for board in (streets, streets.to_numpy(), streets.to_numpy().tolist()):
        with pytest.raises(ValueError, match=r"row . of board.* the number 0 among text"):
            fd.equities([SEATS] * 2, board)
    for call in (fd.parse_cards, lambda frame: fd.equity(SEATS, board=frame.iloc[1])):
        with pytest.raises(ValueError, match="the number 0 among text"):
            call(streets)


@pytest.mark.parametrize("kind", [pl.Float64, pl.Null, pl.String, pl.Int64, pl.Categorical])
def test_a_column_of_nulls_of_any_type(kind):
    board = pl.DataFrame({"flop": [FLOP], "turn": pl.Series([None], dtype=kind)})
    assert fd.equities([SEATS], board).equity[0, 0] == pytest.approx(HEADS_UP)


@pytest.mark.parametrize("call", [fd.evaluate, fd.parse_cards, fd.reshuffle, fd.ranks])
def test_a_null_never_gets_another_rows_cards(call):
    hands = ["As Ks Qs Js Ts", None]
    encoded = pa.array(hands).dictionary_encode()
    for column in (encoded, pa.chunked_array([encoded]), pl.Series(hands), pd.Series(hands)):
        with pytest.raises(fd.FastdeckError, match="not None"):
            call(column)


def test_cards_may_come_in_columns_that_share_a_name():
    cards = fd.deal(5, 6, rng=1)
    halves = pd.concat([pd.DataFrame(cards[:, :3]), pd.DataFrame(cards[:, 3:])], axis=1)
    assert np.array_equal(fd.evaluate(halves), fd.evaluate(cards))


@pytest.mark.parametrize("hands", ["top10%", "AA, TOP 5%", fd.Range.top(10)])
def test_the_top_of_holdem_is_refused_in_short_deck(hands):
    for call in (
        lambda: fd.equity(["AhAs", hands], "shortdeck"),
        lambda: fd.equities([["AhAs", hands]], game="shortdeck"),
        lambda: fd.range_equity("AhAs", hands, game="shortdeck"),
        lambda: fd.Dealer("shortdeck", hands={0: hands}),
        lambda: fd.Range(str(hands), "shortdeck"),
    ):
        with pytest.raises(ValueError, match="hold'em's order"):
            call()


def test_categories_and_ranks_are_made_as_other_results_are():
    deals = fd.Dealer(rng=1).deal(999)
    for result in (deals.showdown().categories, fd.ranks(deals.cards), fd.suits(deals.cards)):
        assert result.ctypes.data % 64 == 0
    with pytest.raises(fd.FastdeckError, match="GB"):
        fd.ranks(np.broadcast_to(np.uint8(3), (10**13, 7)))
