"""Pinned deals of holdings and hidden hands, and pickles. Running it writes them to fixtures/v2."""

import json
import pickle
from pathlib import Path

import numpy as np
from auctions import AUCTIONS

import fastdeck as fd

DEALS = Path(__file__).parents[1] / "fixtures/v2/holdings.json"
OBJECTS = DEALS.with_suffix(".pickle")


def seeded_deals():
    pinned = {}
    for name, (hands, _) in AUCTIONS.items():
        dealer = fd.Dealer("bridge", hands=hands, rng=42)
        pinned[name] = fd.format_cards(dealer[73_512_004].cards)
        pinned[f"{name}: batch"] = len(next(dealer.batches(10**6)))
    voids, two_packs = np.eye(6, 4, dtype=bool), [*range(52)] * 2
    allowed = np.arange(28) % np.arange(2, 5)[:, None] > 0
    worlds = {
        "hearts": fd.deal_hidden(range(39), [13] * 3, 4097, voids=voids[:3], rng=42),
        "two packs": fd.deal_hidden(two_packs, [9] * 6, voids=voids, rng=42, start=2**64 - 1),
        "tiles": fd.deal_hidden(range(21), [7, 5, 6], allowed=allowed, rng=42),
    }
    return pinned | {name: fd.format_cards(cards[-1].ravel()) for name, cards in worlds.items()}


def objects():
    text = fd.Holding("As", points=(15, 17), shape="balanced", hearts=4)
    function = fd.Holding(shape=lambda spades, hearts, diamonds, clubs: spades > hearts + 2)
    dealer = fd.Dealer("bridge", hands={"N": text, "E": function}, rng=42)
    return {"text": text, "function": function, "deals": dealer.deal(2), "dealer": dealer}


if __name__ == "__main__":
    DEALS.parent.mkdir(exist_ok=True)
    DEALS.write_text(json.dumps(seeded_deals(), indent=1) + "\n")
    OBJECTS.write_bytes(pickle.dumps(objects(), 4))
