"""Files whose own structure, or whose reader, says where the cards are."""

import json

import numpy as np
import pytest
from conditions import OPENING, WEAK_TWO

import fastdeck as fd

DEALS = fd.Dealer("holdem", 2, rng=1).deal(200)
HAND = "N:AQ.9.AJ972.J9762 K9763.3.KQ86.AT4 4.JT8654.T4.KQ83 JT852.AKQ72.53.5"


@pytest.fixture
def load(tmp_path):
    def load(text, **options):
        (tmp_path / "deals").write_text(text, "utf-8")
        return fd.load(tmp_path / "deals", **options)

    return load


@pytest.mark.parametrize("names", [False, True])
@pytest.mark.parametrize("form", ["csv", "semicolons", "no index", "parquet"])
@pytest.mark.parametrize(("game", "players"), [("holdem", 2), ("holdem", 12), ("bridge", 4)])
def test_own_column_names_decide(tmp_path, form, names, game, players):
    pytest.importorskip("pandas"), pytest.importorskip("pyarrow")
    deals, path = fd.Dealer(game, players, rng=1).deal(200), tmp_path / "deals"
    frame = deals.to_pandas(names=names)
    frame = frame.sort_values(frame.columns[0])
    for changed in (frame, frame.sort_index(axis=1), frame.assign(won=np.arange(200) % 2)):
        if form == "parquet":
            changed.to_parquet(path)
        else:
            changed.to_csv(path, sep=";" if form == "semicolons" else ",", index=form != "no index")
        assert np.array_equal(fd.load(path), deals.cards[frame.index])


@pytest.mark.parametrize("form", ["csv", "parquet"])
@pytest.mark.parametrize("names", [False, True])
def test_renamed_columns_are_still_read(tmp_path, form, names):
    pytest.importorskip("pandas"), pytest.importorskip("pyarrow")
    frame = DEALS.to_pandas(names=names).assign(points=fd.tally(DEALS.cards, fd.HCP))
    renamed = {"seat0_0": "hero_0", "seat0_1": "hero_1", "board_3": "turn", "board_4": "river"}
    getattr(frame.rename(columns=renamed), f"to_{form}")(tmp_path / "deals")
    assert np.array_equal(fd.load(tmp_path / "deals"), DEALS.cards)


@pytest.mark.parametrize(
    "text",
    [
        "| seat0_0 | seat0_1 |\n|---|---|\n| As | Kd |\n| 7c | 2d |\n",
        '"seat0_0","seat0_1"\n"1","As","Kd"\n"2","7c","2d"\n',
        "# seat0_0,seat0_1\n51 45\n20 1\n",
        "hand,seat0_0,seat0_1\n#101,51,45\n# a remark\n#102,20,1\n",
        '[[0,"As","Kd"],\n[1,"7c","2d"]]',
        '[["ann","As","Kd"],["ann","7c","2d"]]',
        '[{"seat0_1": 45, "seat0_0": 51}, {"seat0_1": 1, "seat0_0": 20}]',
        json.dumps({"deals": [[51, 45], [20, 1]]}, indent=1),
    ],
)
def test_other_programs_layouts(load, text):
    assert load(text).tolist() == [[51, 45], [20, 1]]


def test_titles_footers_and_slips_around_own_columns(load):
    header, rows = "won,Board 0,seat0_0,SEAT0_1\n", "1,5,6,7\n0,8,9,10.0\n"
    text = f"My deals\n\n{header}{rows},,,\n{header}{rows}Total,,,\n"
    assert load(text).tolist() == [[6, 7, 5], [9, 10, 8]] * 2
    for slip, message in (
        ("1,5,q,7", "column 'seat0_0'"),
        ("1,,,", "no card"),
        ("1,5,6,7,8", "5 columns"),
    ):
        with pytest.raises(ValueError, match=f"line 2.*{message}"):
            load(f"{header}{slip}\n{rows}")
    with pytest.warns(fd.AmbiguousInputWarning, match="'won'.*columns="):
        assert load(header + "Kd,Kd,Qd,Jd\n").shape == (1, 3)
    assert load("seat0_0,seat0_1,flop\nAs,Kd,2c 3c 4c\n").shape == (1, 5)


@pytest.mark.parametrize("indent", [None, 0, 2])
def test_json(load, indent):
    names = [line.split() for line in fd.format_cards(DEALS.cards).splitlines()]
    records = [{"hands": row[:4], "board": row[4:]} for row in names]
    for rows in (DEALS.cards.tolist(), names, [[row[:4], row[4:]] for row in names], records):
        assert np.array_equal(load(json.dumps(rows, indent=indent) + "\n\n"), DEALS.cards)
    assert load("[[9, 2], [3]]\n[[4, 5], [6]]\n").tolist() == [[9, 2, 3], [4, 5, 6]]
    assert load(json.dumps(DEALS.cards.tolist() * 50, indent=indent)).shape == (10_000, 9)
    with pytest.raises(ValueError, match="cut short"):
        load(json.dumps(DEALS.cards.tolist(), indent=indent)[:-9])
    with pytest.raises(ValueError, match="row 1, card 1: 'null'"):
        load(json.dumps([[1, 2], [3, None]], indent=indent))


def test_columns_and_patterns_guess_nothing(load):
    text = 'note,c1,hand,c2\n"As, by\nKd",5,Ah Kh,7\n\n3s,6,"2c, 2d",8\n'
    assert load(text, columns=["c2", "c1"]).tolist() == [[7, 5], [8, 6]]
    assert load(text, columns=[2]).tolist() == load("9;AhKh\n9;2c2d", columns=[1]).tolist()
    for columns in ([1, 2], ["1", "2"]):
        for first in ("1", "T1", "#1"):
            assert load(f"{first},As,Kd\n2,7c,2d", columns=columns).tolist() == [[51, 45], [20, 1]]
    assert load(",0,1\n0,51,45\n", columns=["0", "1"]).tolist() == [[51, 45]]
    assert load("1,2\n2,3\n3,4\n", columns=[0]).tolist() == [[1], [2], [3]]
    assert load("a,b\nx,Bolt\n", columns=["b"], labels=["Land", "Bolt"]).tolist() == [[1]]
    log = "As joins\nhand Kd board [2c 2d] 3s\nhand Qd board [2h 2s]\n"
    assert load(log, pattern=r"board \[(.*?)\]").tolist() == [[0, 1], [2, 3]]
    assert load(log, pattern=r"hand (\w+).*\[(.*)\]").shape == (2, 3)


def test_pbn_after_comments(load):
    for start in ("; a remark\n" * 120, "{\n" + "As Kd\n" * 120 + "}\n", "{x} "):
        assert load(f'{start}[Deal "{HAND}"]\n').tolist() == [fd.parse_cards(HAND).tolist()]
    with pytest.warns(fd.AmbiguousInputWarning, match="line 1 has As twice"):
        load(f'[Deal "{HAND.replace("K9763", "A9763")}"]')


def test_pbn_lines_are_short_and_keep_the_holdings(tmp_path):
    dealer = fd.Dealer("bridge", hands={"N": WEAK_TWO, "E": OPENING}, rng=1)
    dealer.save(tmp_path / "a.pbn", 3)
    lines = (tmp_path / "a.pbn").read_bytes().decode().splitlines(True)
    assert max(map(len, lines)) <= 255 and fd.load(tmp_path / "a.pbn").shape == (3, 52)
    parts = [line[:-2].split(": ", 1)[1] for line in lines if line.startswith("% fastdeck hold")]
    assert len(parts) > 1 and json.loads("".join(parts))[0] == {"expression": repr(WEAK_TWO)}


def hand_history(slip):
    rows = [
        f"2024-03-{k + 1:02},{'me' if k < 25 else 'U'},{slip if k == 25 else line[:5]},{line[12:]}"
        for k, line in enumerate(fd.format_cards(DEALS.cards[:30]).splitlines())
    ]
    return "\n".join(["date,player,hand,board", *rows])


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("pn|a,b,c,d|md|3S2479H35TD68QC2JK,,,|mb|1C|pc|S2|\n", {}, "a LIN file"),
        (f'[Deal "{HAND.replace(".AT4", ".AT.4")}"]', {}, "seat E .*'K9763.3.KQ86.AT.4'"),
        ("// deals\n" + json.dumps([[1, 2]] * 3, indent=1), {}, "not valid"),
        (hand_history("AhKx"), {}, "line 27: 'AhKx'.*columns="),
        (hand_history("Ax Kh"), {}, "line 27: 'Ax'"),
        ("a,b\n1,2\n", {"columns": ["c"]}, r"no column 'c' among \['a', 'b'\]"),
        ("a,a\n1,2\n", {"columns": ["a"]}, "more than one column"),
        ("a,b\n1,2\n", {"columns": ["a", 0]}, "twice"),
        ("a,b\n1,2\n", {"columns": "a"}, "must be a list"),
        ("a,b\n1,2\n300,2\n4,5", {"columns": ["a"]}, "line 3, column 'a': '300'"),
        ("x [As Zz]", {"pattern": r"\[(.*)\]"}, "line 1, group 1: 'Zz'"),
        ("As Ks", {"pattern": "board"}, "matches no line"),
        ("As Ks", {"pattern": "("}, "not a regular expression"),
        ("As Ks", {"pattern": "x", "columns": [0]}, "not both"),
    ],
)
def test_refusals(load, text, options, message):
    with pytest.raises(fd.FastdeckError, match=message):
        load(text, **options)
