"""Tables that other libraries hold or have written."""

import json

import numpy as np
import pytest
from helpers import output_of

import fastdeck as fd
from fastdeck.reading.frames import read_table
from fastdeck.reading.selection import Selection

DEALS = fd.Dealer("holdem", 2, rng=1).deal(200)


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


@pytest.mark.parametrize("indent", [None, 2])
def test_json(tmp_path, indent):
    names = [line.split() for line in fd.format_cards(DEALS.cards).splitlines()]
    records = [{"hands": row[:4], "board": row[4:]} for row in names]
    for rows in (DEALS.cards.tolist() * 50, [[row[:4], row[4:]] for row in names], records):
        (tmp_path / "deals").write_text(json.dumps(rows, indent=indent))
        cards = fd.load(tmp_path / "deals")
        assert np.array_equal(cards, np.tile(DEALS.cards, (len(rows) // 200, 1)))


def cards_in(frame, labels=None, **options):
    stream = read_table(frame, labels, Selection(**options))
    return np.concatenate([rows.cards for rows in stream.batches]).tolist()


@pytest.mark.parametrize("names", [False, True])
@pytest.mark.parametrize(
    "deck",
    [
        fd.Deck(packs=6),
        *(fd.Deck.from_counts(dict.fromkeys(x, 9)) for x in (["Land", "a b"], "321")),
    ],
)
def test_a_frame_of_any_game_keeps_its_own_columns(tmp_path, deck, names):
    pytest.importorskip("pandas"), pytest.importorskip("pyarrow")
    game = fd.Game("own", [fd.Round("deal", hand=2)], deck=deck, seats=["player", "house"])
    deals = fd.Dealer(game, rng=1).deal(200)
    frame = deals.to_pandas(names=names).assign(bet=np.arange(200) % 40, note="ok")
    frame.to_parquet(tmp_path / "deals")
    assert cards_in(frame) == fd.load(tmp_path / "deals").tolist() == deals.cards.tolist()


@pytest.fixture(
    params=["pandas.DataFrame", "polars.DataFrame", "pyarrow.table", "pyarrow.record_batch"]
)
def frame(request):
    library, name = request.param.split(".")
    return getattr(pytest.importorskip(library), name)


def test_frames_follow_the_rule(frame):
    two = [[51, 45], [20, 21]]
    assert cards_in(frame({"deal": [0, 1], "seat0_1": [45, 21], "seat0_0": [51, 20]})) == two
    assert cards_in(frame({"seat0_0": [51, None, 20], "seat0_1": [45, None, 21]})) == two
    assert cards_in(frame({"pot": [5, 6, 7], "hand": ["As Kd", None, "7c 7d"]})) == two
    assert cards_in(frame({"hand": [["As", "Kd"], ["7c", "7d"]]})) == two
    assert cards_in(frame({"id": [1, 2], "hand": two}), columns=("hand",)) == two
    assert cards_in(frame({"0": [51, 20], "1": [45, 21]})) == two
    for columns, message in (
        ({"a": [51, 20], "b": [45, 21], "stake": [5, 9]}, r"'stake' \('5'\).*columns=\[\.\.\.\]$"),
        ({"0": [1, 2], "1": [45, 21]}, "counts the rows"),
        ({"seat0_0": [51, 300]}, "row 1, column 'seat0_0': '300'"),
        ({"seat0_0": [51, 20], "seat0_1": [45, None]}, "row 1, column 'seat0_1'"),
        ({"seat0_0": [5] * 151, "x": [""] * 150 + ["As"]}, "row 150, column 'x'"),
    ):
        with pytest.raises(fd.FastdeckError, match=message):
            cards_in(frame(columns))


def test_the_audit_takes_frames_and_streams_of_them(frame):
    pytest.importorskip("scipy")
    cards = fd.deal(300, 2, rng=1)
    table = frame({"deal": np.arange(300), "seat0_0": cards[:, 0], "seat0_1": cards[:, 1]})
    assert (
        fd.audit(table).tests == fd.audit([table[:99], table[99:]]).tests == fd.audit(cards).tests
    )


def test_narwhals_is_imported_only_for_a_frame():
    pytest.importorskip("scipy")
    code = "import sys; fd.audit(fd.deal(300, 2).tolist()); print('narwhals' in sys.modules)"
    assert output_of(code) == "False"


@pytest.mark.parametrize("names", [False, True])
def test_pandas_default_json_has_a_row_for_each_deal(tmp_path, names):
    pytest.importorskip("pandas")
    DEALS[:3].to_pandas(names=names).to_json(tmp_path / "deals")
    assert np.array_equal(fd.load(tmp_path / "deals"), DEALS.cards[:3])
