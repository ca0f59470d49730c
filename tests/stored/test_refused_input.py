"""What the third release made of input that is refused today. That release ran this file once, to
write fixtures/v3/refused_input.*."""

import json
import pickle
import warnings
from pathlib import Path

import numpy as np

import fastdeck as fd

STORED = Path(__file__).parents[1] / "fixtures/v3/refused_input"
STAGES = [fd.Round("deal", hand=5)]


def objects():
    numbered = fd.Deck.from_counts({str(number): 4 for number in range(1, 11)})
    removed = fd.Deck(rng=1)
    removed.remove("As Ks")
    real_names = fd.Deck.from_counts({"As": 2, "Ks": 2})
    negative = fd.Holding(shape=lambda s, h, d, c: ~(h >= 4))
    return {
        "real names": fd.Deck(real_names, rng=1),
        "dealer of real names": fd.Dealer.from_deck(real_names, 2, rng=1),
        "removed": removed,
        "negative shape": negative,
        "dealer of a negative shape": fd.Dealer("bridge", hands={"N": negative}, rng=1),
        "count of None": fd.Holding.count([None, 3], 1),
        "void": fd.Dealer("bridge", hands={"N": "AKQ.-.T98.J4"}, rng=1),
        "holding with a void": fd.Holding("AKQ.-.T98.J4"),
        "wild codes": fd.Dealer(fd.Game("own", STAGES, scoring="high", wild=[2, 7]), 2, rng=1),
        "codes like names": fd.Dealer.from_deck(numbered, 3, hands={0: [8, 8]}, rng=1),
        "rows": fd.Dealer.from_deck(np.arange(8).reshape(2, 4), 3, rng=1),
        "six seats": fd.Dealer(fd.Game("own", STAGES), rng=1),
        "table of six": fd.Table(fd.Game("own", STAGES), deck=fd.Deck(rng=1)),
    }


def outcome(kept):
    if isinstance(kept, fd.Deck):
        return [str(list(kept)), str(list(kept.shuffle()))]
    if isinstance(kept, fd.Table):
        return kept.deal().hands.tolist()
    if isinstance(kept, fd.Holding):
        kept = fd.Dealer("bridge", hands={"N": kept}, rng=1)
    return [kept[:3].cards.tolist(), kept.game.wild, kept.game.labels and list(kept.game.labels)]


def test_each_pickle_opens_as_it_was_and_can_be_stored_again():
    recorded = json.loads(STORED.with_suffix(".json").read_text("utf-8"))
    opened = pickle.loads(STORED.with_suffix(".pickle").read_bytes())
    for kept in (pickle.loads(pickle.dumps(opened)), opened):
        assert {name: outcome(each) for name, each in kept.items()} == recorded


def test_an_export_with_the_names_of_real_cards_loads_as_it_was():
    cards = json.loads(STORED.with_suffix(".json").read_text("utf-8"))["dealer of real names"][0]
    assert fd.load(STORED.with_suffix(".csv"), labels=["As", "Ks"]).tolist() == cards


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    with open(STORED.with_suffix(".json"), "x") as file:
        json.dump({name: outcome(kept) for name, kept in objects().items()}, file)
    STORED.with_suffix(".pickle").write_bytes(pickle.dumps(objects(), 4))
    objects()["dealer of real names"][:3].save(STORED.with_suffix(".csv"))
