"""The pickles and exports of the fifth release. Running this wrote them to fixtures/v5."""

import json
import pickle

import numpy as np
import pytest

import fastdeck as fd
from stored import pinned_classes, test_fourth_release
from stored.first_release import FIXTURES
from stored.records import recorded

V5 = FIXTURES / "v5"


def bets(deals):
    return {"high": deals.cards.max(axis=1) / 7, 3: deals.cards.min(axis=1)}


def lowest_suit(deals):
    return fd.suits(deals.cards.min(axis=1))


def ranged_dealer():
    return fd.Dealer(hands=["AKs,QQ:0.5", "JJ"], board="2h7h9cTs", rng=42, start=7)


def objects():
    suits = ["clubs", "diamonds", "hearts", "spades", "none"]
    return {
        **{f"second: {name}": kept for name, kept in pinned_classes.objects().items()},
        **{f"fourth: {name}": kept for name, kept in test_fourth_release.objects().items()},
        "rank": fd.Rank.ACE,
        "suit": fd.Suit.HEARTS,
        "dealer": ranged_dealer(),
        "distinct deals": next(ranged_dealer().every_deal(5)),
        "groups": fd.simulate(bets, ranged_dealer(), 1000, by=lowest_suit, names=suits),
        "exact groups": fd.simulate(bets, ranged_dealer(), exact=True, by=lowest_suit),
        "boolean groups": fd.simulate(
            lowest_suit, ranged_dealer(), 1000, by=lambda deals: deals.board[:, 4] > 25
        ),
    }


def described(kept):
    found = pinned_classes.members(kept)
    if isinstance(kept, fd.Dealer):
        found["next deal"] = kept[kept.position].cards.tolist()
    if isinstance(kept, fd.Groups):
        found = kept.to_dict()
        found["ratios"] = [
            each.ratio("high", 3).to_dict() for _, each in kept.items() if kept.names
        ]
    return found


def test_each_pickle_opens_whole_and_can_be_stored_again():
    records = recorded(V5 / "classes.json")
    stored = pickle.loads((V5 / "classes.pickle").read_bytes())
    assert stored.keys() == records.keys()
    for name, kept in stored.items():
        for opened in (kept, pickle.loads(pickle.dumps(kept))):
            found = described(opened)
            assert records[name] == {member: found[member] for member in records[name]}


def test_stored_groups_add_to_new_ones():
    stored = pickle.loads((V5 / "classes.pickle").read_bytes())["groups"]
    options = {"by": lowest_suit, "names": stored.groups}
    total = stored + fd.simulate(bets, ranged_dealer(), 500, start=1007, **options)
    whole = fd.simulate(bets, ranged_dealer(), 1500, **options)
    assert np.allclose(total.stderr, whole.stderr, equal_nan=True)


@pytest.mark.parametrize("name", pinned_classes.exports())
def test_exports(name):
    if name.endswith("parquet"):
        pytest.importorskip("pyarrow")
    deals = pinned_classes.exports()[name]
    loaded = fd.load(V5 / name, labels=deals.game.labels)
    if name.endswith("pbn"):  # which sorts each hand
        assert np.array_equal(np.sort(loaded.reshape(deals.hands.shape)), np.sort(deals.hands))
    else:
        assert np.array_equal(loaded, deals.cards)


if __name__ == "__main__":
    stored = objects()
    with open(V5 / "classes.json", "x") as file:
        json.dump({name: described(kept) for name, kept in stored.items()}, file)
    (V5 / "classes.pickle").write_bytes(pickle.dumps(stored, 4))
    for name, deals in pinned_classes.exports().items():
        deals.save(V5 / name)
