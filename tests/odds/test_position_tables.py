"""Tables of positions whose rows have different seats, from lists, pandas, polars and Arrow."""

import pickle
import subprocess
import sys

import numpy as np
import pytest

import fastdeck as fd

pd, pl, pa = map(pytest.importorskip, ["pandas", "polars", "pyarrow"])

HANDS = [["AhAs", "KdKc"], ["2c2d", "3c3d", "4c4d", "AdQh"], ["Th9h", "Js8s", "QdQc"]]
STAKES = [[50, 80], [10, 20, 30, 40], [7, 7, 2]]
STREETS = {"flop": ["2h7c9d", "5h6h7s", "Jh8h2s"], "turn": [None, "Kd", "Qs"], "river": [None] * 3}
BOARDS = ["2h7c9d", "5h6h7s Kd", "Jh8h2s Qs"]
SEATS, MONEY = ["a", "b", "c", "d", "e"], ["s0", "s1", "s2", "s3", "s4"]


def by_seat(names, rows):
    return {name: [[*row, *[None] * 5][k] for row in rows] for k, name in enumerate(names)}


COLUMNS = {
    "hands": HANDS,
    "stakes": STAKES,
    "board": BOARDS,
    "pot": [0, 1, 2],
    **STREETS,
    "cards": [[[seat[:2], seat[2:]] for seat in seats] for seats in HANDS],
    "codes": [fd.parse_cards(board).tolist() for board in BOARDS],
    "folded": [[False] * len(seats) for seats in HANDS],
    **by_seat(SEATS, HANDS),
    **by_seat(MONEY, STAKES),
}
TEXT = [*SEATS[:4], "board", "flop", "turn"]
ARROW = pa.table(COLUMNS)
TABLES = {
    "pandas": pd.DataFrame(COLUMNS, [30, 10, 20]),
    "pandas, nullable": pd.DataFrame(COLUMNS).convert_dtypes(),
    "pandas, categories": pd.DataFrame(COLUMNS).astype(dict.fromkeys(TEXT, "category")),
    "pandas, from Arrow": ARROW.to_pandas(),
    "pandas, on Arrow": ARROW.to_pandas(types_mapper=pd.ArrowDtype),
    "polars": pl.DataFrame(COLUMNS),
    "polars, categories": pl.DataFrame(COLUMNS).cast(dict.fromkeys(TEXT, pl.Categorical)),
    "Arrow": pa.concat_tables([ARROW[:1], ARROW[1:]]),
    "Arrow, a batch": ARROW.to_batches()[0],
    "Arrow, dictionaries": pa.table(COLUMNS | {k: ARROW[k].dictionary_encode() for k in TEXT}),
}
FORMS = [
    (SEATS, "board", MONEY, None),
    (SEATS, list(STREETS), "stakes", "folded"),
    ("hands", "codes", "stakes", "folded"),
    ("cards", ["board"], MONEY, None),
]
H = pd.DataFrame({"a": ["AhAs", "2c7d"], "b": ["KdKc", "QhQs"]})
FLOPS = ["3c8d9s", "2h2d7s"]


def pick(table, names):
    if names is None:
        return None
    is_frame = isinstance(names, list) and isinstance(table, pa.Table | pa.RecordBatch)
    return table.select(names) if is_frame else table[names]


def row_by_row(call, seats):
    rows = zip(HANDS, BOARDS, STAKES, COLUMNS["pot"], strict=True)
    won = (call(hands, board=board, stakes=s, pot=pot).winnings for hands, board, s, pot in rows)
    return [[*row, *[0] * (seats - len(row))] for row in won]


@pytest.mark.parametrize("call", [fd.equities, fd.showdown])
@pytest.mark.parametrize("library", TABLES)
def test_every_form_gives_what_each_row_gives_alone(call, library):
    for form in FORMS:
        hands, board, stakes, folded = (pick(TABLES[library], names) for names in form)
        found = call(hands, board, stakes=stakes, folded=folded, pot=TABLES[library]["pot"])
        assert found.winnings.tolist() == row_by_row(call, 5 if form[0] is SEATS else 4)


@pytest.mark.parametrize("call", [fd.equities, fd.showdown])
def test_ragged_lists(call):
    for hands in (HANDS, COLUMNS["cards"], TABLES["pandas"]["hands"].to_numpy()):
        found = call(hands, BOARDS, stakes=STAKES, pot=[0, 1, 2])
        assert found.winnings.tolist() == row_by_row(call, 4)


@pytest.mark.parametrize("gap", [np.nan, "", " \t", pd.NA])
def test_an_empty_cell_is_an_empty_seat(gap):
    seats, known = ["AhAs", "KdKc", gap], pytest.approx([0.91616162, 0.08383838, 0])
    assert fd.equities(seats, "2h7c9d").equity == known == fd.equity(seats, board="2h7c9d").equity
    assert fd.equity(pd.Series([*seats[:2], None]), board="2h7c9d").equity == known
    assert fd.equities([[*seats[:2], None], [*seats[:2], "????"]], "2h7c9d").equity[0] == known


def test_a_row_is_exact_or_sampled_whatever_the_other_rows_hold():
    wide = ["AhAs", *(fd.format_cards(pair) for pair in np.arange(40).reshape(20, 2))]
    found = fd.equities([["AhKs", "random"], wide], ["", "KsKhKd"])
    assert found.exact.all()


def test_a_column_has_a_cell_for_each_position():
    boards = pa.array(["3c8d9s", None]).dictionary_encode()
    assert fd.equities(H, boards).equity[1, 0] == pytest.approx(0.12434065)
    found = fd.equities([["AhKh", "QsQd"]] * 2, "2h7h9c", dead=pd.Series(["3h", "4c"]))
    assert found.equity[:, 0] == pytest.approx([0.52008457, 0.55073996])
    with pytest.raises(ValueError, match="as many single cards"):
        fd.equities(H, FLOPS, dead=pd.Series(["3h", "4c"]).array)
    found = fd.equities(H, FLOPS, dead=pd.Series([5, None]), pot=pd.DataFrame({"pot": [1, 2]}))
    assert found.to_dict() == fd.equities(H, FLOPS, dead=["3d", ""], pot=[1, 2]).to_dict()


@pytest.mark.parametrize("call", [fd.equities, fd.showdown])
def test_the_streets_of_a_row_are_one_board(call):
    assert call(H, [[flop] for flop in FLOPS]).to_dict() == call(H, FLOPS).to_dict()
    whole = call([["AhAs", "KdKc"]], "3c4c5d Kh Td").to_dict()
    assert call(["AhAs", "KdKc"], [["3c4c5d", "Kh", "Td"]]).to_dict() == whole


def test_lists_of_single_cards_are_hands():
    hands, board = [["Ah", "Kh"], ["Qs", "Qd"]], ["2h", "7h", "9h"]
    assert fd.showdown(hands, board).shares.tolist() == [1, 0]
    with pytest.raises(ValueError, match=r'\["AsKd", "QhJc"\].*\["As\?\?", "Kd\?\?"\]'):
        fd.equities(hands, board)
    for same in (fd.parse_cards(hands).tolist(), [hands[0], "QsQd"]):
        assert fd.equities(same, board).equity == pytest.approx(
            fd.equity(hands, board=board).equity
        )


@pytest.mark.parametrize("call", [fd.equities, fd.showdown])
@pytest.mark.parametrize(
    "index",
    [
        pd.Index([10, 20]),
        pd.Index(["x", "x"], name="hand"),
        pd.date_range("2024-01-01", periods=2, tz="Asia/Tokyo"),
        pd.MultiIndex.from_tuples([("a", 1), ("b", 1)], names=["table", "hand"]),
    ],
)
def test_the_result_keeps_the_index(call, index):
    found = call(H.set_axis(index), FLOPS, pot=[1, 2])
    for result in (found, pickle.loads(pickle.dumps(found))):
        second = result.to_pandas().xs(1, level="seat")
        assert list(second.index) == list(index)
        assert second["winnings"].tolist() == found.winnings[:, 1].tolist()
        assert list(result[[False, True]].to_pandas().index.droplevel("seat")) == [index[1]] * 2
        assert list(result[1].to_pandas().index) == [0, 1]


@pytest.mark.parametrize("call", [fd.equities, fd.showdown])
@pytest.mark.parametrize(
    ("hands", "options", "message"),
    [
        (HANDS[:2], {"stakes": [1, 1, 0, 5]}, "seat 3 in row 0 is empty, but has a stake"),
        (HANDS[:2], {"stakes": [[1, 1], [1, 1, 1]]}, "stake must be finite.* in row 1"),
        (HANDS[:2], {"stakes": [[1, 1], [1] * 5]}, "each of 4 seats"),
        (HANDS[:2], {"folded": [[1, 1], [0] * 4]}, "every seat has folded in row 0"),
        ([["AhAs", "KdKc"], ["AhAs"]], {}, "fewer than two players in row 1"),
        ([["AhAs", "KdKc", None]] * 2, {}, 'seat 2 is None in every row: write "random"'),
        (H, {"board": pd.Series({1: "2h2d7s", 0: "3c8d9s"})}, "indexes of hands and board differ"),
        (H, {"board": pl.Series(FLOPS[:1])}, "board has one row, but there are 2"),
        (H, {"board": ["3c4c5d", "Kh"]}, "single cards beside others"),
        (H, {"board": pl.Series(["3c4c5d", "K"])}, "row 1 of board: 'K'"),
        (H, {"stakes": pd.DataFrame({"b": [1, 2], "a": [3, 4]})}, r"stakes\[\['a', 'b'\]\]"),
        (H, {"folded": pd.Series([1, 0])}, "a column has a cell for each position"),
        (H, {"stakes": [pd.Series([1, 2])] * 2}, "stakes is a list of columns"),
        ([["AhAs", "KdKc", []]] * 2, {}, "seat 2 is None in every row"),
        (H.a, {}, "a column has a cell for each position"),
        (H[["a", "a"]], {}, "two columns have one name"),
        ([H.a, H.b], {}, "hands is a list of columns"),
        (pl.DataFrame({"a": ["Ah", "2c"], "b": ["As", "7d"]}), {}, "join the cards of a hand"),
        (pd.DataFrame([[50, 51], [0, 21]]), {}, "join the cards of a hand"),
    ],
)
def test_refusals(call, hands, options, message):
    with pytest.raises(fd.FastdeckError, match=message):
        call(hands, **{"board": "5h6h8s", **options})


def test_the_rows_of_a_frame_are_paired_by_name_in_equity_too():
    with pytest.raises(ValueError, match="'b' is seat 1 in hands and seat 0 in stakes"):
        fd.equity(H.iloc[0], stakes=pd.Series({"b": 1, "a": 2}))
    with pytest.raises(ValueError, match="equities takes those"):
        fd.equity(H, "stud")


def test_lists_and_arrays_do_not_import_narwhals():
    code = (
        f"import sys, fastdeck as fd; fd.equities({HANDS}, {BOARDS}, stakes={STAKES});"
        "fd.Dealer().deal(2).showdown(pot=1); assert 'narwhals' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
