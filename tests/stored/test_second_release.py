"""What the second release wrote stays readable, and means the same."""

import pickle

import numpy as np
import pytest

import fastdeck as fd
from stored.pinned_classes import V2, choices, exports, members
from stored.records import recorded

RECORDED = recorded(V2 / "classes.json")


@pytest.fixture(scope="module")
def kept():
    return pickle.loads((V2 / "classes.pickle").read_bytes())


@pytest.mark.parametrize("name", RECORDED)
def test_each_pickle_opens_whole_and_can_be_stored_again(kept, name):
    for opened in (kept[name], pickle.loads(pickle.dumps(kept[name]))):
        assert RECORDED[name].items() <= members(opened).items()


def test_the_pickles_cover_that_release_s_classes(kept):
    released = """Card Category Comparison Dealer Deals Deck Description Equities Equity Estimate
    FastdeckError Game Hand Histogram Holding Range RangeEquity Report Round Shoes Showdown Stage
    Table"""
    assert {getattr(fd, name) for name in released.split()} <= set(map(type, kept.values()))


@pytest.mark.parametrize(("name", "deals"), exports().items(), ids=list(exports()))
def test_exports_are_read_and_written_as_they_were(tmp_path, name, deals):
    old, new = V2 / name, tmp_path / name
    if name.endswith("parquet"):
        parquet = pytest.importorskip("pyarrow.parquet")
    loaded = fd.load(old, labels=deals.game.labels)
    deals.save(new)
    if name.endswith("pbn"):  # which sorts each hand
        assert np.array_equal(np.sort(loaded.reshape(-1, 4, 13)), np.sort(deals.hands))
    else:
        assert np.array_equal(loaded, deals.cards)
    if name.endswith("parquet"):
        assert parquet.read_table(old).equals(parquet.read_table(new), check_metadata=True)
    elif not name.endswith("npy"):
        assert old.read_bytes() == new.read_bytes()


@pytest.mark.slow
def test_positions_are_enumerated_or_sampled_as_they_were():
    records = recorded(V2 / "choices.json")
    for name, now in choices().items():
        then = records[name]
        assert then.items() <= now.items() if isinstance(then, dict) else then == now
