from unittest import mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from stored import first_release

import fastdeck as fd
from fastdeck.cli.main import main
from fastdeck.reading.text.text_rows import TextRows

LABELS = ["Basic Land", "Land", "7", "0", "=1+1", 'Say "hi", twice', "Æther\nVial", " x", "deal"]
DECK = fd.Deck.from_counts(dict.fromkeys(LABELS, 2))
GAMES = {
    "holdem": "holdem",
    "jokers": fd.Game("wild", [fd.Round("deal", hand=9)], deck=fd.Deck(jokers=2)),
    "one card": fd.Game("cut", [fd.Round("deal", hand=1)], max_players=1),
    "no names": fd.Game("tiles", [fd.Round("deal", hand=2)], deck=range(50, 200)),
    "labels": fd.Game("duel", [fd.Round("deal", hand=3)], deck=DECK, seats=["=me", "b, c"]),
}


def by_hand(cards):
    return np.sort(np.reshape(cards, (-1, 4, 13))).tolist()


@pytest.fixture
def loaded(tmp_path):
    def load(text, **options):
        (tmp_path / "deals").write_bytes(text.encode())
        return fd.load(tmp_path / "deals", **options)

    return load


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("n", [0, 1, 2, 11, 12, 500])
@pytest.mark.parametrize("suffix", ["npy", "csv", "parquet"])
@pytest.mark.parametrize("game", GAMES)
def test_whatever_is_saved_reads_back(tmp_path, game, suffix, n):
    if suffix == "parquet":
        pytest.importorskip("pyarrow")
    deals = fd.Dealer(GAMES[game], rng=1).deal(n)
    deals.save(tmp_path / f"deals.{suffix}")
    cards = fd.load(tmp_path / f"deals.{suffix}", labels=deals.game.labels)
    assert np.array_equal(cards, deals.cards) and cards.dtype == np.uint8 and cards.flags.writeable


@pytest.mark.parametrize("suffix", first_release.FORMATS)
def test_released_exports(suffix):
    if suffix == "parquet":
        pytest.importorskip("pyarrow")
    cards = fd.load(first_release.FIXTURES / f"v1/export.{suffix}")
    assert by_hand(cards) == by_hand(first_release.exported().cards)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("style", ["short", "symbols", "long", "pbn"])
@pytest.mark.parametrize(("game", "n"), [("bridge", 150), ("holdem", 1)])
def test_printed_deals(loaded, capsys, game, n, style):
    main(f"deal -n {n} --game {game} --seed 3 --style {style}".split())
    cards, dealt = loaded(capsys.readouterr().out), fd.Dealer(game, rng=3).deal(n).cards
    assert np.array_equal(*(np.sort(x) if style == "pbn" else x for x in (cards, dealt)))


@pytest.mark.parametrize("labels", [["Red 1", "Red 2", "Blue 3"], ["1", "2", "3"], ["Land", "Elf"]])
@pytest.mark.parametrize("size", [1, 2, 4])
def test_a_labelled_csv_asks_for_its_labels(tmp_path, labels, size):
    deck = fd.Deck.from_counts(dict.fromkeys(labels, 4))
    game = fd.Game("own", [fd.Round("deal", hand=size)], deck=deck, max_players=1)
    fd.Dealer(game, rng=1).save(tmp_path / "deals.csv", 50)
    with pytest.raises(ValueError, match="labels="):
        fd.load(tmp_path / "deals.csv")


@pytest.mark.parametrize("n", [3, 200])
@pytest.mark.parametrize("index", [True, False])
def test_files_from_pandas(tmp_path, index, n):
    pd, _ = pytest.importorskip("pandas"), pytest.importorskip("pyarrow")
    deals = fd.Dealer(players=2, rng=1).deal(n, where=lambda deals: deals.board[:, 0] > 20)
    for frame in (pd.DataFrame(deals.cards), deals.to_pandas(), deals.to_pandas(names=True)):
        frame.to_csv(tmp_path / "a.csv", index=index)
        frame.rename(columns=str).to_parquet(tmp_path / "a.parquet", index=index)
        for name in ("a.csv", "a.parquet"):
            assert np.array_equal(fd.load(tmp_path / name), deals.cards)


@pytest.mark.parametrize(
    ("text", "message"),
    [("", "holds no cards"), ("Ah Kd\nQs Qd\n2c\n", "line 3 has 1 cards, but line 1 has 2"),
     ("Ah Kx\nQs Qd\n2c 3c\n", "line 1: 'Kx'"), ("Ah Kd\nQs Qd\n2c 3\n", "line 3: '3'"),
     ("Ah Kd\nmore\nQs Qd\n", "line 2: 'more'"), ("PAR1 no", "Parquet"),
     ("a=AhKdQ b=2c 3c\n" * 3, "line 1: 'AhKdQ'")],
)  # fmt: skip
def test_refusals(loaded, text, message):
    with pytest.raises((ValueError, ImportError), match=message):
        loaded(text)


@pytest.mark.parametrize("first", ["# Ah Kd", "Deals in which one seat has Ah"])
def test_skipped_cards_are_pointed_out(loaded, first):
    with pytest.warns(UserWarning, match="line 1"):
        assert fd.format_cards(loaded(f"{first}\n2c 3c\n4c 5c\n")) == "2c 3c\n4c 5c"


@pytest.mark.filterwarnings("ignore:Skipped")
@pytest.mark.parametrize("size", [5, 52])
@pytest.mark.parametrize(
    "form",
    ["Dealt as follows: {names}", "As dealt: {names}", "{names} (took 3s)", "in 3s: {names}",
     "2024-01-02 12:30:05,137 INFO deck: {codes}", "12:30:05,{i:03} {codes}",
     '{{"table": {table}, "hand": {codes}}}', '{{"hand": {codes}, "table": 10{table}}}',
     "table 3 deck {i}: {codes}", "table {table} {codes}", "game {id}: {names}", "{id} {names}",
     "game {id} {codes}", "worker={table} cards={codes}", '{{"table": 3, "hand": {codes}}}'],
)  # fmt: skip
def test_words_that_look_like_cards(loaded, form, size):
    rows = fd.deal(300, size, rng=1)
    ids = [{7: "2c3d", 9: "0012", 200: "acad"}.get(i, f"{i * 211:04x}") for i in range(300)]
    lines = [
        form.format(names=fd.format_cards(row), codes=row.tolist(), i=i, table=i % 5, id=ids[i])
        for i, row in enumerate(rows)
    ]
    assert np.array_equal(loaded("\n".join(lines)), rows)


@pytest.mark.parametrize(
    ("text", "doubt", "shape"),
    [("".join(f"{card} 50 51\n" for card in range(40)), "counts up", (40, 2)),
     ("0,1,2\n9,30,4\n7,8,41\n5,3,20\n", "header or a deal, and was skipped", (3, 3)),
     ("0,1,2\n2,1,0\n1,0,2\n", "header or a deal, and was read", (3, 3)),
     ("0\n9\n30\n", "header or a deal, and was read", (3, 1)),
     ("Dealt as follows: 2c 3c\nDealt as follows: 4c 5c\n", "as a card: word 2.*'as'", (2, 3))],
)  # fmt: skip
def test_what_could_be_taken_either_way_is_pointed_out(loaded, text, doubt, shape):
    with pytest.warns(UserWarning, match=doubt):
        assert loaded(text).shape == shape


NORTH, EAST = "JT98.K7643.743.T", "42.QJ985.9.KQ742"
SOUTH, WEST = "AK65.2.AT82.A653", "Q73.AT.KQJ65.J98"
DEAL = f"N:{NORTH} {EAST} {SOUTH} {WEST}"
PBN = f"""% PBN 2.1
% [Deal "N:- - - -"]
[Event "Pairs; {{round \\"one\\""] [Site "C:\\\\"]
[Deal "W:{WEST} {NORTH} {EAST} {SOUTH}"] ; not {{ commentary
[Deal "{DEAL}"]
{{ A remark; it runs on

[Deal "N:- - - -"] }}
[Auction "N"]
1S Pass 4S! =1= AP
[Play "E"]
D9 DA D5 D3

[ Deal
  "e:- {SOUTH} - {NORTH}" ]

[Deal "{DEAL}"]
[OptimumResultTable "Declarer;Denomination\\2R;Result\\2R"]
N NT 7

[Deal "?"]
"""


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_pbn_in_import_format(loaded, end):
    assert fd.format_cards(loaded(PBN.replace("\n", end)), "pbn").split("\n") == [
        DEAL, f"N:{NORTH} - {SOUTH} -", DEAL, "N:- - - -",
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("text", "message"),
    [(f"[Deal {DEAL}]", "line 2: a Deal must"), (f'[Deal "{DEAL}]', "line 2: a Deal must"),
     (f'[Deal "N:{NORTH}"]', "line 2: .*four hands"), ('[Deal "#"]', "line 2: a Deal must"),
     (f'[Deal "{DEAL.replace("K", "X")}"]', "line 2: "), (f'Deal "{DEAL}"]', "not in a Deal tag"),
     (f'{{ [Deal "{DEAL}"]', "line 2: .*brace"), ("", "no Deal tag")],
)  # fmt: skip
def test_faulty_pbn(loaded, text, message):
    with pytest.raises(ValueError, match=message):
        loaded(f'[Board "1"]\n{text}\n')


def test_pbn_from_endplay(loaded):
    pbn, types = pytest.importorskip("endplay.parsers.pbn"), pytest.importorskip("endplay.types")
    hands = fd.Dealer("bridge", rng=2).deal(8).hands
    boards = [types.Board(types.Deal(), board_num=number + 1) for number in range(8)]
    for board, held in zip(boards, hands, strict=True):
        for seat, hand in zip(types.Player, held, strict=True):
            board.deal[seat].extend([name[::-1].upper() for name in fd.format_cards(hand).split()])
    assert by_hand(loaded(pbn.dumps(boards))) == by_hand(hands)


@pytest.mark.parametrize(
    ("seats", "order"),
    [("SWNE", [2, 3, 0, 1]), (["north", "West", "South", "East"], [0, 3, 2, 1]), (None, range(4))],
)
def test_pbn_places_hands_by_seat_name(tmp_path, seats, order):
    deals = fd.Dealer(fd.Game("whist", [fd.Round("deal", hand=13)], seats=seats), rng=1).deal(5)
    deals.save(tmp_path / "boards.pbn")
    assert by_hand(fd.load(tmp_path / "boards.pbn")) == by_hand(deals.hands[:, order])


def test_pbn_refuses_seats_that_it_cannot_place(tmp_path):
    game = fd.Game("whist", [fd.Round("deal", hand=13)], seats=["South", "b", "c", "d"])
    with pytest.raises(ValueError, match="cannot place"):
        fd.Dealer(game).save(tmp_path / "boards.pbn", 1)


@pytest.mark.slow
@given(
    st.sampled_from(["{i}: {a} {b} board {c}", "{i},{a},{b},{c},ok", "09:30 {a}{b} {c}"]),
    st.sampled_from([str, lambda card: fd.format_cards([card], "symbols")]),
    st.integers(0, 25),
    st.sampled_from(["", " ", "7", ":", ",", "A", "♥", " 2♥ ", " 2.3.4.5 ", " ok ", "\0", "-"]),
)
def test_looking_words_up_agrees_with_parsing_them(form, spell, at, slip):
    rows = fd.deal(300, 3, deck=range(8), rng=1).tolist()
    lines = [
        form.format(i=i, a=spell(a), b=spell(b), c=spell(c)) for i, (a, b, c) in enumerate(rows)
    ]
    lines[-2] = lines[-2][:at] + slip + lines[-2][at + 1 :]

    def read():
        try:
            batches = TextRows(enumerate(lines), None).stream.batches
            return [row for rows in batches for row in rows.cards.tolist()]
        except ValueError as error:
            return str(error)

    quickly = read()
    with mock.patch.object(TextRows, "_learn"):
        assert read() == quickly
