"""What users may have stored of game loops. It wrote fixtures/v2/loops.*, once."""

import json
import pickle

import fastdeck as fd
from stored.first_release import FIXTURES

JSON, PICKLE = FIXTURES / "v2/loops.json", FIXTURES / "v2/loops.pickle"


def columns(deals):
    return {"a": deals.board[:, 0] / 7, "b": deals.another(0).board[:, 0] > 9}


def objects():
    deck, shoes = fd.Deck(packs=2, rng=42), fd.Shoes(3, deck=fd.Deck(packs=6), rng=42)
    deck.position = 123_456_789
    deck.put(deck.shuffle().draw(9)[:4], "random").shuffle(gather=False)
    shoes.draw(30)
    shoes.reshuffle([0, 2], in_play=[7, 0, 1])
    estimate = fd.simulate(columns, fd.Dealer(rng=42), 10**6, batch=1000, target_stderr=0.02)
    return {
        "deck": deck,
        "shoes": shoes,
        "another": fd.Dealer(hands=["QQ+", "As"], rng=42)[[5, 2**64 - 1]].another(3),
        "estimate": estimate,
        "ratio": estimate.ratio("a", "b"),
        "histogram": fd.histogram(lambda d: d.board[:, 0], fd.Dealer(rng=42), 999, bins=[3, 9, 40]),
    }


def what_it_does(kept):
    """Uses each object, so that all of its state shows."""
    deck, shoes, estimate, histogram = (kept[k] for k in ("deck", "shoes", "estimate", "histogram"))
    drawn = shoes.draw(5).tolist()
    shoes.reshuffle([0], in_play=9)
    difference = estimate.difference("a", "b")
    return {
        "deck": [deck.peek(9), deck.shuffle(gather=False).draw(9), deck.shuffle().draw(9)],
        "shoes": [drawn, shoes.draw(5).tolist(), shoes.remaining.tolist()],
        "another": [kept["another"].cards.tolist(), kept["another"].another(0).cards.tolist()],
        "estimate": [estimate.n, estimate["a"].mean, difference.mean, difference.stderr],
        "ratio": [kept["ratio"].mean, kept["ratio"].stderr],
        "histogram": [histogram.below, histogram.counts.tolist(), histogram.quantile(0.5)],
    }


if __name__ == "__main__":
    with JSON.open("x") as file:
        rows = (f'  "{name}": {json.dumps(row)}' for name, row in what_it_does(objects()).items())
        file.write("{\n" + ",\n".join(rows) + "\n}\n")
    PICKLE.write_bytes(pickle.dumps(objects(), 4))
