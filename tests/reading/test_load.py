import json

import numpy as np
import pytest
from conditions import OPENING, WEAK_TWO
from stored import first_release

import fastdeck as fd
from fastdeck.cli.main import main
from fastdeck.export.files import save
from fastdeck.export.schema import Schema

LABELS = ["Basic Land", "Land", "7", "0", "=1+1", 'Say "hi", twice', "Æther\nVial", " x", "deal"]
LABELS += ["y ", "land", "-", "#1", "a,b\r\nc,d,e,f,g,h,i,j", "?"]
DECK = fd.Deck.from_counts(dict.fromkeys(LABELS, 2))
GAMES = {
    "holdem": "holdem",
    "jokers": fd.Game("wild", [fd.Round("deal", hand=9)], deck=fd.Deck(jokers=2)),
    "one card": fd.Game("cut", [fd.Round("deal", hand=1)], max_players=1),
    "no names": fd.Game("tiles", [fd.Round("deal", hand=2)], deck=range(50, 200)),
    "odd seats": fd.Game("five", [fd.Round("deal", hand=2)], seats=[*"NESW", "a\nb"]),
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


@pytest.mark.parametrize("n", [0, 1, 2, 500])
@pytest.mark.parametrize("suffix", ["npy", "csv", "parquet"])
@pytest.mark.parametrize("game", GAMES)
def test_whatever_is_saved_reads_back(tmp_path, game, suffix, n):
    if suffix == "parquet":
        pytest.importorskip("pyarrow")
    deals = fd.Dealer(GAMES[game], {"one card": 1, "odd seats": 5}.get(game, 2), rng=1).deal(n)
    deals.save(tmp_path / f"deals.{suffix}")
    cards = fd.load(tmp_path / f"deals.{suffix}", labels=deals.game.labels)
    assert np.array_equal(cards, deals.cards) and cards.dtype == np.uint8 and cards.flags.writeable


@pytest.mark.parametrize("suffix", first_release.FORMATS)
def test_released_exports(suffix):
    if suffix == "parquet":
        pytest.importorskip("pyarrow")
    cards = fd.load(first_release.FIXTURES / f"v1/export.{suffix}")
    assert by_hand(cards) == by_hand(first_release.exported().cards)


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
     (f'{{ [Deal "{DEAL}"]', "line 2: .*brace"), ("", "no Deal tag"),
     (f'{{ a\n[Deal "{DEAL}"]\n{{ b }}\n[Deal "{DEAL}"]', "line 2: .*brace"),
     (f'[Deal "{DEAL.replace("JT98", "AT98")}"]', "line 2: .*As twice"),
     (f'[Deal "{DEAL.replace(".KQ742", ".KQ.742")}"]', "seat E ")],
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
    deals = fd.Dealer(fd.Game("whist", [fd.Round("deal", hand=13)], seats=seats), 4, rng=1).deal(5)
    deals.save(tmp_path / "boards.pbn")
    assert by_hand(fd.load(tmp_path / "boards.pbn")) == by_hand(deals.hands[:, order])


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
@pytest.mark.parametrize("size", [2, 13])
def test_compass_seats_keep_the_order_of_their_game(tmp_path, suffix, size):
    if suffix == "parquet":
        pytest.importorskip("pyarrow")
    game = fd.Game("whist", [fd.Round("deal", hand=size)], seats="SWNE")
    deals = fd.Dealer(game, 4, rng=1).deal(5)
    deals.save(tmp_path / f"deals.{suffix}")
    assert np.array_equal(fd.load(tmp_path / f"deals.{suffix}"), deals.cards)


def test_compass_seats_that_were_sorted_are_put_back(loaded):
    assert loaded("deal,E_0,N_0,S_0,W_0\n0,1,0,2,3").tolist() == [[0, 1, 2, 3]]


def test_pbn_refuses_seats_that_it_cannot_place(tmp_path):
    game = fd.Game("whist", [fd.Round("deal", hand=13)], seats=["South", "b", "c", "d"])
    with pytest.raises(ValueError, match="cannot place"):
        fd.Dealer(game).save(tmp_path / "boards.pbn", 1)


def test_pbn_after_comments(loaded):
    for start in ("; a remark\n" * 120, "{\n" + "As Kd\n" * 120 + "}\n", "{x} "):
        assert loaded(f'{start}[Deal "{DEAL}"]\n').tolist() == [fd.parse_cards(DEAL).tolist()]


def test_a_card_twice_in_pbn_fails_the_audit(tmp_path):
    pytest.importorskip("scipy")
    fd.Dealer("bridge", rng=1).save(path := tmp_path / "a.pbn", 300)
    with path.open("a") as file:
        file.write(f'\n[Deal "{DEAL.replace("JT98", "AT98")}"]')
    report = fd.audit(path)
    assert not report.passed and "repeats As" in report.faults[0]


def test_pbn_lines_are_short_and_keep_the_holdings(tmp_path):
    dealer = fd.Dealer("bridge", hands={"N": WEAK_TWO, "E": OPENING}, rng=1)
    dealer.save(tmp_path / "a.pbn", 3)
    lines = (tmp_path / "a.pbn").read_bytes().decode().splitlines(True)
    assert max(map(len, lines)) <= 255 and fd.load(tmp_path / "a.pbn").shape == (3, 52)
    parts = [line[:-2].split(": ", 1)[1] for line in lines if line.startswith("% fastdeck hold")]
    assert len(parts) > 1 and json.loads("".join(parts))[0] == {"expression": repr(WEAK_TWO)}


@pytest.mark.parametrize("suffix", ["parquet", "pbn"])
def test_a_record_that_would_be_refused_as_input_still_opens(tmp_path, suffix):
    if suffix == "parquet":
        pytest.importorskip("pyarrow")
    deals, path = fd.Dealer("bridge", rng=1).deal(3), tmp_path / f"a.{suffix}"
    schema = Schema([f"{s}_{k}" for s in "NESW" for k in range(13)], [], {}, list("NESW"))
    schema.about["hands"] = ["AA@0.5", "AA:0,55", "AxKx", "AKQ.-.T98.J4"]
    save(path, schema, [deals], 3)
    assert b"AA@0.5" in path.read_bytes() and by_hand(fd.load(path)) == by_hand(deals.cards)


def test_a_pbn_deal_may_repeat_the_last(loaded):
    assert (
        loaded(f'[Deal "{DEAL}"]\n\n[Deal "#"]\n').tolist() == [fd.parse_cards(DEAL).tolist()] * 2
    )


@pytest.mark.parametrize("again", ['[Board "{0}"]\n[Deal "{1}"]', '[Deal "#"] [Board "#"]'])
def test_the_audit_counts_a_board_once_and_load_gives_every_table(tmp_path, again):
    pytest.importorskip("scipy")
    deals = enumerate(fd.format_cards(fd.shuffled(300, rng=1), "pbn").splitlines(), 1)
    tables = "\n\n".join(['[Board "{0}"]\n[Deal "{1}"]', again, again])
    (path := tmp_path / "pairs.pbn").write_text("\n\n".join(tables.format(*deal) for deal in deals))
    report = fd.audit(path)
    assert report.passed and report.n == 300 and "600 such games" in " ".join(report.notes)
    assert len(fd.load(path)) == 900


def test_a_lottery_of_51_is_not_taken_for_a_pack():
    pytest.importorskip("scipy")
    draws = fd.deal(1000, 5, deck=range(1, 52), rng=1)
    with pytest.raises(ValueError, match="deck="):
        fd.audit(draws)
    assert fd.audit(draws, deck=range(1, 52)).passed
