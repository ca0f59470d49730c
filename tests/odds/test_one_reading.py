"""One table of positions, in every form, through every entry point."""

import json
from decimal import Decimal
from itertools import combinations, product

import numpy as np
import pytest
from reference import poker

import fastdeck as fd
from fastdeck.cli.main import main

pd = pytest.importorskip("pandas")

# The seats, the board, the stakes and the pot. None is an empty seat.
TABLE = [
    (["AhAs", "KdKc", "QdQc"], "3c8d9s4h2h", [40, 100, 100], 100),
    (["AhKh", "QsQd", None], "2h7h9c3d", [50, 80, None], 7.5),
    (["AhKd", "AsKc", "7c7d"], "Ks9h4h2c", [0, 30, 20], 12),
    (["2c2d", None, "Th9h"], "Jh8h2sQc", [10, None, 10], 0),
    ([None, "AcAd", None], "Jh8h2s", [None, 3, None], 1),
]
SEATS, BOARDS, STAKES, POTS = map(list, zip(*TABLE, strict=True))
FOLDED = [[seat is None for seat in seats] for seats in SEATS]


def codes(text, size):
    return [*fd.parse_cards(text or "").tolist(), *[fd.UNKNOWN] * size][:size]


def names(text):
    return [*fd.format_cards(text).split(), None, None][:5]


def money(kind, gap):
    return [[gap if stake is None else kind(stake) for stake in row] for row in STAKES]


BOARD_CODES = np.array([codes(board, 5) for board in BOARDS])
HAND_CODES = np.array([[codes(seat, 2) for seat in seats] for seats in SEATS], np.uint8)
FORMS = {
    "text": (SEATS, BOARDS, FOLDED, STAKES, POTS),
    "lists": (
        [[seat and [seat[:2], fd.Card(seat[2:])] for seat in seats] for seats in SEATS],
        [fd.format_cards(board, "symbols").split() for board in BOARDS],
        np.array(FOLDED, int).tolist(),
        money(Decimal, None),
        list(map(Decimal, POTS)),
    ),
    "arrays": (
        HAND_CODES,
        BOARD_CODES,
        np.array(FOLDED),
        np.array(money(float, np.nan)),
        np.array(POTS),
    ),
    "frames": (
        pd.DataFrame(SEATS),
        pd.Series(BOARDS),
        pd.DataFrame(FOLDED),
        pd.DataFrame(STAKES),
        pd.Series(POTS),
    ),
    "a card a column": (
        pd.DataFrame(SEATS).convert_dtypes(),
        pd.DataFrame(map(names, BOARDS)),
        pd.DataFrame(FOLDED).astype("Int64"),
        pd.DataFrame(STAKES).convert_dtypes(),
        POTS,
    ),
    "codes with gaps": (
        HAND_CODES,
        pd.DataFrame(BOARD_CODES).where(BOARD_CODES < 52),
        FOLDED,
        STAKES,
        POTS,
    ),
}


def by_reference(hands, board, folded, stakes, pot):
    shares = poker.shares(hands, board, "holdem", [k for k, out in enumerate(folded) if not out])
    won = poker.winnings(hands, board, "holdem", folded, stakes)
    return np.array(won, float) + pot * np.array(shares, float)


def expected(row, finish):
    seats, board, _, pot = TABLE[row]
    hands, shown = [fd.parse_cards(s or "").tolist() for s in seats], fd.parse_cards(board).tolist()
    finish &= FOLDED[row].count(False) > 1
    left = set(range(52)).difference(shown, *hands)
    boards = [[*shown, *more] for more in combinations(left, 5 - len(shown) if finish else 0)]
    stakes = money(int, 0)[row]
    return np.mean([by_reference(hands, each, FOLDED[row], stakes, pot) for each in boards], axis=0)


@pytest.fixture(scope="module")
def winnings():
    return np.array([expected(row, True) for row in range(len(TABLE))])


@pytest.mark.parametrize("form", FORMS)
def test_every_form_agrees_with_the_reference(form, winnings):
    hands, board, folded, stakes, pot = FORMS[form]
    settled = fd.showdown(hands, board, "holdem", folded, stakes, pot).winnings
    assert settled[0].tolist() == [220, 120, 0]
    assert settled == pytest.approx(np.array([expected(row, False) for row in range(len(TABLE))]))
    many = fd.equities(hands, board, folded=folded, stakes=stakes, pot=pot)
    assert many.exact.all() and many.winnings == pytest.approx(winnings)
    for row in range(len(TABLE)):
        seats, *rest = (getattr(column, "iloc", column)[row] for column in FORMS[form])
        one = fd.equity(seats, **dict(zip(("board", "folded", "stakes", "pot"), rest, strict=True)))
        assert one.exact and one.trials == many.trials[row]
        for name in ("equity", "win", "tie", "winnings"):
            assert getattr(one, name) == pytest.approx(getattr(many, name)[row])


@pytest.mark.parametrize("row", range(len(TABLE)))
def test_the_command_agrees(row, winnings, capsys):
    line = [*(seat or "random" for seat in SEATS[row]), "--board", BOARDS[row], "--json"]
    line += ["--pot", str(POTS[row]), "--stakes", ",".join(money(str, "0")[row])]
    line += [f"--folded={seat}" for seat in np.flatnonzero(FOLDED[row])]
    assert main(["equity", *line]) == 0
    assert json.loads(capsys.readouterr().out)["winnings"] == pytest.approx(winnings[row])


def test_ranges_with_side_pots(kernel, capsys):
    seats, options = ["AhAs", "QQ+,AK", "JJ,TT"], {"stakes": [50, 100, 100], "pot": 30}
    known = pytest.approx([146.07498813, 75.49016506, 58.43484681])
    assert fd.equity(seats, board="2c7d9h", **options).winnings == known
    assert fd.equities(seats, "2c7d9h", **options).winnings == known
    main(["equity", *seats, "--board=2c7d9h", "--stakes=50,100,100", "--pot=30", "--json"])
    assert json.loads(capsys.readouterr().out)["winnings"] == known
    dealt = fd.Dealer(hands=seats, board="2c7d9h", rng=5).deal(3000).showdown(**options)
    sampled = fd.equity(seats, board="2c7d9h", **options, trials=3000, rng=5)
    assert sampled.winnings == pytest.approx(dealt.winnings.mean(axis=0))


def test_a_folded_range_takes_cards_from_the_others():
    board, folded = "2c7d9h3s", [False, True, False]
    rows = [
        ["KhKd", a, b]
        for a, b in product(fd.Range("AK"), fd.Range("AA,QQ"))
        if len({*a, *b, *fd.parse_cards("KhKd")}) == 6
    ]
    found = fd.equity(["KhKd", "AK", "AA,QQ"], board=board, folded=folded)
    assert found.equity == pytest.approx(fd.equities(rows, board, folded=folded).equity.mean(0))
    assert found.equity[0] > fd.equity(["KhKd", "AA,QQ"], board=board).equity[0] + 0.1


@pytest.mark.parametrize("game", ["stud", "razz", "stud_hilo"])
def test_eight_seats_of_stud_where_folds_leave_enough_cards(game):
    deck, folded = fd.shuffled(1, rng=3)[0].tolist(), [True, False] * 4
    hands = [deck[10 * (k // 2) + 3 :][:7] if k % 2 else deck[5 * k :][:3] for k in range(8)]
    money = {"folded": folded, "stakes": [1, 9, 2, 4, 3, 9, 1, 6]}
    won = pytest.approx(np.array(poker.winnings(hands, [], game, **money), float))
    assert fd.showdown(hands, None, game, **money).winnings == won
    assert fd.equities(hands, None, game, **money).winnings == won
    assert fd.equity(hands, game, **money).winnings == won
    with pytest.raises(ValueError, match="can deal to 7 players, but 8 have not folded"):
        fd.equities(["random"] * 8, None, game, folded=[False] * 8)


def test_columns_with_no_cards_or_no_rows():
    frame = pd.DataFrame({"a": ["AhAs", "2c2d"], "b": ["KdKc", "7h8h"], "board": np.nan})
    found = fd.equities(frame[["a", "b"]], frame.board)
    assert found.equity == pytest.approx(fd.equities(frame[["a", "b"]].to_numpy().tolist()).equity)
    none = pd.DataFrame(columns=["a", "b", "board", "pot"])
    for call in (fd.showdown, fd.equities):
        result = call(none[["a", "b"]], none.board, folded=none[["a", "b"]], pot=none.pot)
        assert result and len(result) == len(result.to_pandas()) == 0
        assert result.winnings.shape == (0, 2)


@pytest.mark.parametrize("call", [fd.showdown, fd.equities])
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"pot": [1, -1]}, "pot must be finite and at least 0, not -1 in row 1"),
        ({"pot": "3"}, "pot must be numbers"),
        ({"pot": [1, 2, 3]}, r"leading axes do not match: board \(2,\), pot \(3,\)"),
        ({"stakes": [[1, 1], [1, None]]}, "stake must be finite.* in row 1"),
        ({"stakes": [1, 10**400]}, "finite"),
        ({"folded": [0, np.nan]}, "True or False"),
        ({"board": ["2c7d9h", "2c7d9hAh"]}, "Ah in row 1 is used more often"),
        ({"board": "omaha"}, "game='omaha'"),
        ({"stakes": np.broadcast_to(1, (10**12, 1, 2))}, "GB"),
    ],
)
def test_bad_input_is_refused_alike(call, options, message):
    with pytest.raises(fd.FastdeckError, match=message):
        call(["AhAs", "KdKc"], **{"board": ["2c7d9h", "2c7d9h3s"], **options})


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: fd.equity(["AhAs", "KdKc"], "2h7h9c"), "board="),
        (lambda: fd.equity(["AhAs", "KdKc"], [1, 2, 3]), "board="),
        (lambda: fd.equity(["AA", "KKxx"], "omaha"), "write AAxx"),
        (lambda: fd.equity(["AAxx", "KKxx"]), "--game omaha"),
        (lambda: fd.equities(["AhAsKhKs", "2c2d3c3d"]), "--game omaha"),
        (lambda: fd.equity(["A23", "random"], "razz"), "cards with suits"),
        (lambda: fd.equity(["AA", "KK"], stakes=[[1, 1], [2, 2]]), "equities takes"),
        (lambda: fd.showdown(["AhAs", "QQ+"], "2h7h9c"), "seat 1 has a range.*equities"),
        (lambda: fd.showdown(["AhAs", "2c2d"], ["2h7h9c", "2h3h"]), "5 to 7 cards.* in row 1"),
        (lambda: fd.showdown(["AhAs", "2c2d"], "2h??7h9c"), "the board has"),
        (lambda: fd.equities([["AhAs", "KK"], ["AhAs", "AhAd,AsAd"]]), "no hand left.* in row 1"),
        (lambda: fd.range_equity("AA", ["QQ+", "AK"]), "use equity"),
        (lambda: fd.range_equity("AsAc", ["AhQh", "9s9d"]), 'like "AhQh,9s9d".*use equity'),
        (lambda: fd.range_equity("AsAc", [["Ah", "Qh"], [30, 31]]), "use equity"),
        (lambda: fd.equities(["AhAs", "KdKc"], dead=range(10**12)), "too many cards"),
    ],
)
def test_refusals_point_the_way(call, message):
    with pytest.raises(fd.FastdeckError, match=message):
        call()
