"""What the fourth release added to pickles and exports. Running this wrote them to fixtures/v4."""

import json
import pickle

import numpy as np
import pytest

import fastdeck as fd
from stored.first_release import FIXTURES
from stored.pinned_classes import members
from stored.records import recorded

V4 = FIXTURES / "v4"


def grouped_dealer():
    library = fd.Deck.from_counts({"Mountain": 12, "Island": 12, "Bolt": 4, "Opt": 32})
    deck = library.grouped({"Land": ["Mountain", "Island"]}, rest="Other")
    return fd.Dealer.from_deck(deck, 7, hands={0: fd.Holding.count("Land", "2+")}, rng=42)


def objects():
    import pandas

    def lands(deals):
        return {"lands": (deals.cards == 0).sum(axis=1), "one": np.ones(len(deals))}

    seats = {"a": ["AhAs", "2c7d"], "b": ["KdKc", "QhQs"], "c": [None, "9s8s"]}
    frame = pandas.DataFrame(seats, index=pandas.Index([10, 20], name="hand"))
    deck, shoes = fd.Deck(without="8 9 T", rng=42).shuffle(), fd.Shoes(2, rng=42)
    deck.remove("As")
    shoes.draw(3)
    return {
        "dealer": grouped_dealer(),
        "deals in columns": grouped_dealer().deal(3, order="F"),
        "deck": deck,
        "shoes": shoes,
        "estimate": fd.simulate(lands, grouped_dealer(), 1000)["lands"],
        "exact estimate": fd.simulate(lands, grouped_dealer(), exact=True)["lands"],
        "showdown": fd.showdown(frame, "3c8d9h4h2h"),
        "equities": fd.equities(frame, "3c8d9h"),
        "range equity": fd.range_equity("AhKh", "QQ,AA", "Qs7h2h3c", bins=4),
        "report": fd.audit(fd.Dealer("holdem", 2, rng=1).deal(300)),
    }


def described(kept):
    more = {name: getattr(kept, name, None) for name in ("std", "categories")}
    return members(kept) | {name: np.asarray(value).tolist() for name, value in more.items()}


def test_each_pickle_opens_whole_and_can_be_stored_again():
    records = recorded(V4 / "classes.json")
    for name, kept in pickle.loads((V4 / "classes.pickle").read_bytes()).items():
        for opened in (kept, pickle.loads(pickle.dumps(kept))):
            found = described(opened)
            assert records[name] == {member: found[member] for member in records[name]}


def test_results_keep_the_index_of_their_frame():
    pytest.importorskip("pandas")
    kept = pickle.loads((V4 / "classes.pickle").read_bytes())
    for name in ("showdown", "equities"):
        assert kept[name].to_pandas().index.unique("hand").tolist() == [10, 20]


@pytest.mark.parametrize("suffix", ["csv", "npy", "parquet"])
def test_exports_of_a_grouped_deck(suffix):
    if suffix == "parquet":
        pytest.importorskip("pyarrow")
    deals = grouped_dealer().deal(3)
    loaded = fd.load(V4 / f"grouped.{suffix}", labels=deals.game.labels)
    assert np.array_equal(loaded, deals.cards)


if __name__ == "__main__":
    with open(V4 / "classes.json", "x") as file:
        json.dump({name: described(kept) for name, kept in objects().items()}, file)
    (V4 / "classes.pickle").write_bytes(pickle.dumps(objects(), 4))
    for suffix in ("csv", "npy", "parquet"):
        grouped_dealer().deal(3, order="F").save(V4 / f"grouped.{suffix}")
