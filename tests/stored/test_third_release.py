"""What the third release added to pickles and exports. Running this wrote them to fixtures/v3."""

import json
import pickle

import numpy as np
import pytest

import fastdeck as fd
from stored.first_release import FIXTURES
from stored.pinned_classes import members
from stored.records import recorded

V3 = FIXTURES / "v3"


def objects():
    dealer = fd.Dealer.from_deck(fd.Deck.from_counts({"Land": 24, "Other": 36}), [7, 1], rng=1)
    money = {"stakes": [40, 100], "pot": 30}

    def lands(deals):
        return {"first": (deals.cards[:, :7] == 0).sum(axis=1), "all": (deals.cards == 0).sum(1)}

    exact = fd.simulate(lands, dealer, exact=True)
    return {
        "dealer": dealer,
        "distinct deals": next(dealer.every_deal()),
        "estimate": exact["all"],
        "ratio": exact.ratio("first", "all"),
        "histogram": fd.histogram(lambda deals: lands(deals)["all"], dealer, bins=9, exact=True),
        "showdown": fd.showdown(["AhAs", "KdKc"], "3c8d9s4h2h", **money),
        "equity": fd.equity(["AhAs", "QQ+"], board="2c7d9h", **money),
        "equities": fd.equities([["AhKh", "QQ+"], ["7c7d", "AK"]], "2h7h9c", **money),
        "report": fd.audit(fd.Dealer("holdem", 2, rng=1).deal(300)),
    }


def described(kept):
    return members(kept) | {name: str(getattr(kept, name, "")) for name in ("fraction", "ways")}


def exported():
    holding = fd.Holding.count("Ah Kh Qh", "2+") | fd.Holding.total(fd.CONTROLS, "5+")
    return fd.Dealer("bridge", hands={"N": holding}, rng=42).deal(3)


def test_each_pickle_opens_whole_and_can_be_stored_again():
    then = recorded(V3 / "classes.json")
    for name, kept in pickle.loads((V3 / "classes.pickle").read_bytes()).items():
        for opened in (kept, pickle.loads(pickle.dumps(kept))):
            assert then[name].items() <= described(opened).items()


@pytest.mark.parametrize("suffix", ["pbn", "parquet"])
def test_exports_of_a_combined_holding(tmp_path, suffix):
    old, new = V3 / f"combined.{suffix}", tmp_path / f"combined.{suffix}"
    parquet = pytest.importorskip("pyarrow.parquet") if suffix == "parquet" else None
    (deals := exported()).save(new)
    assert np.array_equal(np.sort(fd.load(old).reshape(-1, 4, 13)), np.sort(deals.hands))
    if parquet:
        assert parquet.read_table(old).equals(parquet.read_table(new), check_metadata=True)
    else:
        assert old.read_bytes() == new.read_bytes()


if __name__ == "__main__":
    with open(V3 / "classes.json", "x") as file:
        json.dump({name: described(kept) for name, kept in objects().items()}, file)
    (V3 / "classes.pickle").write_bytes(pickle.dumps(objects(), 4))
    for suffix in ("pbn", "parquet"):
        exported().save(V3 / f"combined.{suffix}")
