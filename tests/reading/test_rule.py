"""The rule for where a file has its cards: what is read, and what is refused."""

import json

import numpy as np
import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

import fastdeck as fd
from fastdeck.reading import csv_file, text_file

TWO = [[51, 45], [20, 21]]  # As Kd and 7c 7d
NAMES = [["As", "Kd"], ["7c", "7d"]]


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    path = tmp_path_factory.mktemp("rule") / "deals"

    def load(text, encoding="utf-8", **options):
        path.write_bytes(text.replace(" / ", "\n").encode(encoding))
        return fd.load(path, **options).tolist()

    return load


READ = [
    "As Kd / 7c 7d",
    "AS,KD, / ,, / 7c\t7D",
    "As - Kd / seven of clubs, 7♦",
    "[As Kd] / ['7c', '7d']",
    "My deals, March / seed: 42 / # Ah Kh / As Kd / --- / 7c 7d",
    "#1001 As Kd / #1002 7c 7d",
    "12:30:05,137 INFO table 3: As Kd / 12:30:06,002 INFO table 4: 7c 7d",
    "#7 house: As player:Kd / #8 house: 7c player:7d",
    "N: As S: Kd / N: 7c S: 7d",
    "51 45 / 20.0 2.1e+01",
    "Shuffles of 3 May / seed: 42 / 51,45 / 20,21",
    "deal 1: [51, 45] / deal 2: [20, 21]",
    "# seat0_0,seat0_1 / 51 45 / 20 21",
    "0,1 / 51,45 / 20,21",
    ";0;1 / 7;51;45 / 3;20;21",
    "ts,hand,won / 12:30,As Kd,x / 12:31,7c 7d,",
    "#,c1,c2 / 1,As,Kd / 2,7c,7d",
    "Unnamed: 0,0,1 / 7,51,45 / 3,20,21",
    "Unnamed: 0,hand / 0,As Kd / 1,7c 7d",
    "1,2 / As,Kd / 7c,7d",
    'Hands,, / date,hand,note / Mon,As Kd,"big\npot" / Tue,,missed / ,, / Wed,"7c,7d",won with As',
    '"who","hand" / "ann","As Kd" /   # bob,Ah Kh / "say ""7c""","7c 7d"',
    "Mon;As,Kd;1,50 / Tue;7c,7d;2,25",
    "| seat0_0 | seat0_1 | / |---|---| / | As | Kd | / | 7c | 7d |",
    "Deals / won,Seat0 1,SEAT0_0 / 1,45,51 / # a remark / won,Seat0 1,SEAT0_0 / 0,21,20.0",
    "hand,seat0_0,seat0_1 / #101,51,45 / #102,20,21",
    "deal,me_0,me_1,bet / 0,51,45,5 / 1,20,21,10",
    "deal,seat0_0,seat0_1,bet_0,bet_1 / 0,51,45,5,10 / 1,20,21,10,5",
    "room,hand / #poker,As Kd / #cash game,7c 7d",
    "#poker: As Kd / #seed: none / #cash: 7c 7d",
    'As Kd,"a, b / c" / 7c 7d,d',
    'hand,note / As Kd,"a, b / c" / 7c 7d,',
    "hand,won / As Kd,1 / \ufeffhand,won / -,- / [], / 7c 7d,0",
    "As Kd / \ufeff# more / \ufeff7c 7d",
    json.dumps({"seat0_0": {"5": "As", "9": "7c"}, "seat0_1": {"5": "Kd", "9": "7d"}}),
    json.dumps({"seat0_0": [51, 20], "seat0_1": [45, 21]}),
    json.dumps([["A♠", "K♦"], ["7♣", "7♦"]]),
    json.dumps(["As Kd", "7c 7d"]),
    json.dumps([[[51], [45]], [[20], [21]]], indent=1),
    "// deals / " + json.dumps(NAMES),
    "// deals / " + json.dumps(NAMES, indent=2),
    '["As", "Kd"] / ["7c", "7d"]',
    "[[51], [45]] / [[20], [21]]",
    '{"id": 1, "a": "As", "b": "Kd"} / {"b": "7d", "a": "7c", "id": 2}',
    '{"board_0": 45, "deal": 0, "seat0_0": 51} / {"board_0": 21, "deal": 1, "seat0_0": 20}',
    json.dumps([{"pot": 5, "seats": [{"name": "ann", "cards": row}]} for row in NAMES]),
]


@pytest.mark.parametrize("text", READ)
def test_what_is_read(load, text):
    assert load(text) == TWO
    assert load(text.replace(" / ", "\r\n") + "\r\n\r\n", "utf-8-sig") == TWO


@pytest.mark.parametrize(
    ("text", "columns", "cards"),
    [
        ("date,set,1,2 / Mon,7,9,34", ["1", "2"], [[9, 34]]),
        ("date,set,1,2 / Mon,7,9,34", ["2", 1], [[34, 7]]),
        ("My hands, / date,hand / Mon,As Kd", [1], TWO[:1]),
        ("Mon,51,45, / Tue,20,21,late", [1, 2], TWO),
        ("#1,As,Kd / T2,7c,7d", [1, 2], TWO),
        (",0,1 / 0,51,45", [1, 2], TWO[:1]),
        ("1,2 / 2,3 / 3,4", [0], [[1], [2], [3]]),
        ("As dealt / Hand / As Kd / 7c 7d", ["hand"], TWO),
        ('note,c1,c2 / "As, by\nKd",45,51 / 3s,21,20', ["c2", "c1"], TWO),
        ('{"id": 7, "hand": [51, 45]} / {"hand": [20, 21], "id": 8}', ["hand"], TWO),
    ],
)
def test_columns(load, text, columns, cards):
    assert load(text, columns=columns) == cards


def test_patterns(load):
    log = "As joins / hand Kd board [2c 2d] 3s / hand Qd board [2h 2s]"
    assert load(log, pattern=r"board \[(.*?)\]") == [[0, 1], [2, 3]]
    assert load(log, pattern=r"hand (\w+).*\[(.*)\]") == [[45, 0, 1], [41, 2, 3]]
    assert load("<09-34> <13-02>", pattern="<(.*?)>") == [[9, 34], [13, 2]]


def test_unknown_cards_keep_their_places(load):
    assert load("?? ?? / As Kd") == [[255, 255], [51, 45]]
    assert load("a,b / As,?? / Kd,??") == [[51, 255], [45, 255]]


def test_own_names(load):
    labels, cards = ["Basic Land", "Circle: Red", "7"], [[0, 1], [2, 0]]
    for text in (
        "My deck / 0: Basic Land, Circle: Red / 7: 7, basic land",
        "bet;a;b / 7.0;Basic Land;Circle: Red / 8;7;Basic Land",
        json.dumps([["Basic Land", "Circle: Red"], ["7", "Basic Land"]]),
    ):
        assert load(text, labels=labels) == cards


def late(header, row, slip):
    """The slip comes long after the rows from which the layout is taken."""
    return " / ".join([header, *[row] * 150, slip])


LISTED, PATTERN = r".*\. Say which hold the cards, with columns=\[\.\.\.\]$", ".*give pattern=$"
NO_MORE = "[^=]*$"
RANDOM_CODES = " / ".join(",".join(map(str, row)) for row in fd.deal(30, 3, rng=1).tolist())
REFUSED = [
    ("date,main,extra / 1/2/2020,4|9|17,9", r"'main' \('4\|9\|17'\), 'extra' \('9'\)" + LISTED),
    ("numbers,bonus / 09-34-40,19 / 13-31-02,7", "line 2: no column" + LISTED),
    ("year,month,day,a,b / 2019,1,5,9,34", "line 2: no column" + LISTED),
    ("month day a b / 1 5 9 34", "line 1: 'month'" + PATTERN),
    ("a;b;prize / 9;34;1,10", "line 2: no column" + LISTED),
    ("9;34;1,10 / 5;2;2,20", "line 1, column 2: '1,10' is not one card" + LISTED),
    ("c1,c2,stake / 51,45,5 / 20,21,10", "line 2: no column" + LISTED),
    ("1,51,45 / 2,20,21", "line 1: the first column counts" + LISTED),
    ("9 51 45 / 8 20 21", "line 1: the first column counts" + PATTERN),
    ("0,1,2 / 1,51,45 / 2,20,21", "line 2: the first column counts" + LISTED),
    ("Mon,51,45 / Tue,20,21", "line 1, column 0: 'Mon'" + LISTED),
    ("As Kd took 3s / 7c 7d took 4s", "line 1: 'took'" + PATTERN),
    ("As dealt: As Kd / As dealt: 7c 7d", "line 1: the label 'As dealt:' holds a card" + PATTERN),
    ("in 3s: A♠ K♦ / in 4s: 7♣ 7♦", "line 1: the label" + PATTERN),
    ("ann shows As, Kd / bob shows 7c, 7d", "line 1: 'ann'" + PATTERN),
    ("12:30 house=As player=Kd / 12:31 house=7c player=7d", "line 1: '12:30'" + PATTERN),
    ("game 7 [51, 45] / game 9 [20, 21]", "line 1.*'game'" + PATTERN),
    ('deal 1 "E:K743.AKQT.32.K93 - - -"', "line 1: " + PATTERN),
    ("K7o / 88 / T4s / 55", "line 1: " + PATTERN),
    ("As Kd 7c / 2h 3h 9s / Qd Jc", "line 3 has 2 cards, but line 1 has 3$"),
    ("As Kd / Ah Kx / 7c 7d", "line 2: 'Kx'" + PATTERN),
    ("hand / AKs / As Kd / 7c 7d", "line 2: 'AKs'" + PATTERN),
    ("hand,won / AKs,1 / As Kd,0 / 7c 7d,1", "line 2, column 'hand'" + NO_MORE),
    ("c1,c2,c3 / As,Kd,2c / 7c,Jx,9h", "line 3, column 'c2': 'Jx'" + NO_MORE),
    ("51-45 / 20-21", "line 1: '51-45'" + PATTERN),
    ("01/05/19 51 45 / 02/05/19 20 21", "line 1: " + PATTERN),
    ("AhKx / AsKd / 7c7d", "line 1: 'Kx'" + PATTERN),
    ("As Kd / 7c 7d / Total 2", "line 3: 'Total'" + PATTERN),
    ("hand,board / As Kd,2c 7d 9h / AKs,", "line 3, column 'hand': 'AKs'" + NO_MORE),
    ("hand,board / As Kd,2c 7d 9h / 7c 7d,", "line 3, column 'board'" + NO_MORE),
    ("hand,board / As Kd,2c 7d 9h / 7c 7d,2c 2d 2h 2s", "line 3 has 6 cards" + NO_MORE),
    ("hand,x / As Kd,2c / 7c 7d,77", "line 3, column 'x': '77'" + NO_MORE),
    ("hand,think_time / As Kd,3s / 7c 7d,5s", "'think_time' may be cards or times" + LISTED),
    ("hand,took / As Kd,3s / 7c 7d,5s / 2c 2d,10s", "'took' may be cards or times" + LISTED),
    ("deal,seat0_0,seat0_1 / 0,As, / 1,7c,", "line 2, column 'seat0_1'" + NO_MORE),
    ("seat0_1,seat0_0,river / Kd,As,2c", "line 2, column 'river': '2c'" + LISTED),
    ("seat0_0,seat0_1,river / 51,45,2c", "line 2, column 'river': '2c'" + LISTED),
    ("seat0_0,seat0_1,river / 51,45,0", "'river' could be a card of every row" + LISTED),
    ("seat0_0,seat0_1,last / " + RANDOM_CODES, "'last' could be a card of every row" + LISTED),
    ("deal,seat0_1,board_0 / 0,51,45", "seat0_0 is missing" + LISTED),
    ("seat0_1,seat1_0,seat1_1 / As,Kd,2c", "seat0_0 is missing" + LISTED),
    ("seat0_0,board_0,board_2 / As,Kd,2c", "board_1 is missing" + LISTED),
    (late("hand,note", "As Kd,", "As Kd,7c"), "line 152, column 'note'" + LISTED),
    (late("a,b", "As,Kd", "As,Kd 7c"), "line 152 has 3 cards" + NO_MORE),
    ('{"id": 7, "hand": [51, 45]} / {"id": 8, "hand": [20, 21]}', "line 1: no column" + LISTED),
    ('{"g1": ["As", "Kd"], "g2": ["7c", "7d"]}', 'line 1: this JSON is one object.*"records"$'),
    ("deals: [['As', 'Kd'], ['7c', '7d']]", "line 1: lists within lists" + PATTERN),
]


@pytest.mark.parametrize(("text", "message"), REFUSED, ids=[case[0][:40] for case in REFUSED])
def test_a_refusal_names_the_cause_and_chooses_nothing(load, text, message):
    with pytest.raises(fd.FastdeckError, match=message):
        load(text)


@given(st.lists(st.tuples(st.integers(1, 3), st.integers(0, 5)), min_size=1, max_size=8))
def test_chosen_columns_are_padded_to_their_longest(load, sizes):
    rows = [(list(range(hand)), list(range(9, 9 + board))) for hand, board in sizes * 2]
    lines = [f"{fd.format_cards(hand)},{fd.format_cards(board) or '-'}" for hand, board in rows]
    widths = np.max(sizes, axis=0)
    padded = [
        [card for part, n in zip(row, widths, strict=True) for card in [*part, *[255] * 5][:n]]
        for row in rows
    ]
    assert load(" / ".join(["hand,board", *lines]), columns=["hand", "board"]) == padded


HAND = {"columns": ["hand"]}


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", {}, "holds no cards"),
        ('hand,note / As Kd,"big pot / 7c 7d, / 2c 3c,', HAND, "line 2: a quote is left open"),
        ('hand,note / As Kd," / 7c 7d," / 2c 3c,', HAND, "line 2: a quote is left open"),
        ('note,hand / ",As Kd / ",7c 7d', {}, "line 2: a quote is left open"),
        (late("hand,note", "As Kd,", 'As Kd,"a / 7c 7d,b"'), {}, "line 152: a quote"),
        ("hand,note / As Kd,a,b", HAND, "line 2 has 3 cells, not 2"),
        ("As Kd,1 / hand,won / 7c 7d,0", HAND, "line 1 holds cards"),
        ("hand,won / As Kd,1 / 77,0", HAND, "line 3, column 'hand': '77'"),
        ("date,1,2,3 / Mon,9,34,40", {"columns": [1, 2, 3]}, "may be a header.*names, as text"),
        ("a,b / 1,2", {"columns": ["c"]}, r"no column 'c' among \['a', 'b'\]"),
        ("a,b / 1,2", {"columns": ["1"]}, "no column '1'"),
        ("Mon,As,Kd / Tue,7c,7d", {"columns": ["1", "2"]}, r"no header.*1 \('As'\), 2 \('Kd'\)"),
        ("," * 9000 + "a / " + "," * 9000 + "As", {}, "8,192 columns"),
        ("a,a / 1,2", {"columns": ["a"]}, "more than one column"),
        ("a,b / 1,2", {"columns": ["a", 0]}, "twice"),
        ("a,b / 1,2", {"columns": "a"}, "must be a list"),
        ("a,b / 1,2 / 300,2", {"columns": ["a"]}, "line 3, column 'a': '300'"),
        ("départ,b / As,2", {"columns": ["départ"], "encoding": "cp1252"}, "encoding.*UTF-8"),
        ("4 Lightning Bolt / 20 Mountain", {}, "line 1: .*labels="),
        ("4 Bolt / 20 Mountain", {"labels": ["Bolt", "Mountain"]}, "line 1: '4'"),
        ("```json / " + json.dumps(NAMES) + " / ```", {}, "line 3 is not valid JSON"),
        ("[[1, 2], / [3, ", {}, "line 2 is not valid JSON"),
        ("[[1, 2], [3, null]]", {}, "item 1.*'null'"),
        ("[" * 10**5, {}, "too deeply"),
        (json.dumps(NAMES), HAND, "not a list of deals"),
        ("pn|a,b,c,d|md|3S2479H35TD68QC2JK,,,|mb|1C|pc|S2|", {}, "a LIN file"),
        ("x [As Zz]", {"pattern": r"\[(.*)\]"}, "line 1: 'Zz'"),
        ("As Ks", {"pattern": "board"}, "matches no line"),
        ("As Ks", {"pattern": "("}, "not a regular expression"),
        ("As Ks", {"pattern": "x", "columns": [0]}, "not both"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_other_refusals(load, text, options, message):
    with pytest.raises(fd.FastdeckError, match=message):
        load(text, **options)


class NeverKnows:
    def __init__(self, *_):
        self.read = lambda line: b""


SLIPS = ["", " ", "7", ":", ",", ";", '"', "A", "♥", " 2♥ ", " 2.3.4.5 ", " ok ", "\0", "-", "\n"]


@seed(1)
@settings(max_examples=150, deadline=None)
@given(
    st.sampled_from(
        [
            *("{a} {b} {c}", "{i}: {a} | {b}  board {c}", "#{i} {a};{b}"),
            *("{i},{a},{b},{c}", '"no. {i}","{a}",{b},"{c}"'),
        ]
    ),
    st.sampled_from([str, fd.Card, lambda card: fd.format_cards([card], "symbols")]),
    st.lists(st.tuples(st.integers(1, 60), st.sampled_from(SLIPS)), max_size=3),
)
def test_damaged_text_is_read_alike_quickly_and_slowly(load, form, spell, slips):
    rows = fd.deal(12, 3, deck=range(6), rng=1).tolist()
    lines = [
        form.format(i=i, a=spell(a), b=spell(b), c=spell(c)) for i, (a, b, c) in enumerate(rows)
    ]
    text = "\n".join(["deal,seat0_0,seat0_1,seat0_2"] * ("," in form) + lines)
    for back, slip in slips:
        text = text[:-back] + slip + text[len(text) - back + 1 :]

    def outcome():
        try:
            return load(text)
        except fd.FastdeckError as error:
            return str(error).partition(" (a deck")[0].partition("; to")[0]

    quickly = outcome()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(csv_file, "Lookup", NeverKnows)
        patch.setattr(text_file, "Lookup", NeverKnows)
        assert outcome() == quickly
    assert slips or np.array_equal(quickly, np.array(rows)[:, : form.count("{") - form.count("{i")])
