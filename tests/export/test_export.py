import csv
import json
import os
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from helpers import output_of

import fastdeck as fd

FORMATS = ["npy", "csv", "parquet", "pbn"]


def read_csv(path):
    with open(path, newline="", encoding="utf-8-sig") as file:
        return list(csv.reader(file))


@pytest.mark.parametrize("n", [0, 1, 70_000])
def test_npy_csv_and_parquet_read_back(tmp_path, n):
    parquet = pytest.importorskip("pyarrow.parquet")
    options = {"hands": {0: "As", 1: "QQ+"}, "dead": "2c", "rng": 2**100, "start": 2**64 - 70_000}
    deals = fd.Dealer(**options).deal(n)
    for suffix in FORMATS[:3]:
        deals.save(tmp_path / f"a.{suffix}")
        fd.Dealer(**options).save(tmp_path / f"b.{suffix}", n)
    for suffix in FORMATS[:2]:
        assert (tmp_path / f"a.{suffix}").read_bytes() == (tmp_path / f"b.{suffix}").read_bytes()
    assert np.array_equal(np.load(tmp_path / "b.npy"), deals.cards)

    header, *rows = read_csv(tmp_path / "b.csv")
    names = [rank + suit for rank in "23456789TJQKA" for suit in "cdhs"]
    assert header[:3] + header[-1:] == ["deal", "seat0_0", "seat0_1", "board_4"]
    assert [int(row[0]) for row in rows] == deals.numbers.tolist()
    assert [row[1:] for row in rows] == np.array(names)[deals.cards].tolist()

    for name in ("a.parquet", "b.parquet"):
        table = parquet.read_table(tmp_path / name)
        assert table.column_names == header
        assert table["deal"].to_pylist() == deals.numbers.tolist()
        assert np.array_equal(np.array([c.to_numpy() for c in table.columns[1:]]).T, deals.cards)
    about = json.loads(table.schema.metadata[b"fastdeck"])
    known = {key: about[key] for key in ("game", "hands", "board", "dead")}
    again = fd.Dealer(**known, rng=int(about["seed"]), start=options["start"]).deal(n)
    assert about["stream"] == 1 and np.array_equal(again.cards, deals.cards)


def test_pbn_reads_back_in_endplay(tmp_path):
    pbn, types = pytest.importorskip("endplay.parsers.pbn"), pytest.importorskip("endplay.types")
    deals = fd.Dealer("bridge", hands={"South": "As Ks"}, rng=5).deal(
        40, where=lambda d: d.cards[:, 0] > 9
    )
    deals.save(tmp_path / "boards.pbn")
    with open(tmp_path / "boards.pbn") as file:
        boards = pbn.load(file)
    assert '% fastdeck seed: "5"' in (tmp_path / "boards.pbn").read_text("utf-8")
    for board, deal in zip(boards, deals, strict=True):
        assert board.board_num == deal.numbers + 1
        assert board.dealer == types.Player.from_board(board.board_num)
        assert board.vul == types.Vul.from_board(board.board_num)
        for seat, hand in zip(types.Player, deal.hands, strict=True):
            read = [card.rank.abbr + card.suit.name[0] for card in board.deal[seat]]
            assert sorted(fd.parse_cards(read)) == sorted(hand)


def test_in_memory():
    pytest.importorskip("pandas"), pytest.importorskip("pyarrow")
    deals = fd.Dealer("stud", 2, rng=1, start=7).deal(5)
    frame, named = deals.to_pandas(), deals.to_pandas(names=True)
    assert np.array_equal(frame, deals.cards) and frame.index.tolist() == [7, 8, 9, 10, 11]
    assert " ".join(named.loc[8]) == fd.format_cards(deals.cards[1])
    assert deals.to_arrow()["seat1_6"].to_pylist() == deals.hands[:, 1, 6].tolist()
    assert deals[1].to_arrow(names=True)["seat0_0"].to_pylist() == [named.loc[8, "seat0_0"]]


def test_labels_stay_text_in_a_spreadsheet(tmp_path):
    risky = ["=1+1", "+x", "-x", "@x", "\tx", "007", "1/2", "TRUE", "Mar 1", " =x"]
    plain = ['Say "hi", twice', "Æther\nVial", "Marsh", "a;=b"]
    deck = fd.Deck.from_counts(dict.fromkeys(risky + plain, 1))
    game = fd.Game("mine", [fd.Round("deal", hand=14)], deck=deck, seats=["=me"])
    fd.Dealer(game, hands=[range(14)])[0].save(tmp_path / "deal.csv")
    header, row = read_csv(tmp_path / "deal.csv")
    assert header[1] == "'=me_0" and row == ["0", *("'" + label for label in risky), *plain]


@pytest.mark.parametrize("suffix", FORMATS)
def test_an_interrupted_save_changes_nothing(tmp_path, suffix):
    if suffix == "parquet":
        pytest.importorskip("pyarrow")
    path, dealer = tmp_path / f"deals.{suffix}", fd.Dealer("bridge", rng=1)
    path.write_text("precious")

    def interrupt(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        dealer.save(path, 100_000, progress=interrupt)
    assert (os.listdir(tmp_path), path.read_text("utf-8"), dealer.position) == (
        [path.name],
        "precious",
        0,
    )


@pytest.mark.skipif(os.name != "posix", reason="limits the size of files")
def test_a_full_disk_changes_nothing(tmp_path):
    pytest.importorskip("pyarrow")
    code = f"""
import pathlib, resource
resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))
for suffix in {FORMATS}:
    path = pathlib.Path("deals." + suffix)
    path.write_text("precious")
    try:
        fd.Dealer("bridge").save(path, 50_000)
    except OSError as error:
        print(path.read_text("utf-8") * str(error).endswith(path.name + "'"))
"""
    assert output_of(code, cwd=tmp_path).split() == ["precious"] * 4
    assert len(os.listdir(tmp_path)) == 4


@pytest.mark.skipif(os.name != "posix", reason="needs links and modes")
def test_a_link_and_the_mode_survive(tmp_path):
    (tmp_path / "real.npy").touch(0o600)
    (tmp_path / "link.npy").symlink_to("real.npy")
    fd.Dealer().save(tmp_path / "link.npy", 3)
    assert np.load(tmp_path / "real.npy").shape == (3, 17)
    assert (tmp_path / "real.npy").stat().st_mode & 0o777 == 0o600


@pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="only root gives files away")
def test_the_owner_survives(tmp_path):
    (path := tmp_path / "a.npy").touch()
    os.chown(path, 1234, 5678)
    fd.Dealer().save(path, 3)
    assert (path.stat().st_uid, path.stat().st_gid, len(np.load(path))) == (1234, 5678, 3)


def test_a_file_system_that_reports_no_size(tmp_path, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(total=0, used=0, free=0))
    fd.Dealer().save(tmp_path / "a.npy", 3)
    assert np.load(tmp_path / "a.npy").shape == (3, 17)


@pytest.mark.parametrize(
    ("name", "n", "message"),
    [("a.txt", 1, "must end in"), ("a.pbn", 1, "PBN is for bridge"), ("a.npy", 10**16, "GB free"),
     ("missing/a.csv", 1, "missing")],
)  # fmt: skip
def test_bad_requests(tmp_path, name, n, message):
    with pytest.raises((ValueError, OSError), match=message):
        fd.Dealer().save(tmp_path / name, n)
    assert not os.listdir(tmp_path)


def test_a_missing_extra_is_named(tmp_path, monkeypatch):
    for module in ("pyarrow", "pandas"):
        monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(ImportError, match="pip install pyarrow"):
        fd.Dealer().save(tmp_path / "a.parquet", 1)
    with pytest.raises(ImportError, match="pip install pandas"):
        fd.Dealer()[0].to_pandas()
    assert not os.listdir(tmp_path)
