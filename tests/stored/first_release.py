"""What users may have stored. fixtures/v1 holds it as the first release wrote it.

Never regenerate a released fixture. Running this file with a folder's name writes a new one.
"""

import json
import pickle
import sys
from pathlib import Path

import numpy as np

import fastdeck as fd

FIXTURES = Path(__file__).parents[1] / "fixtures"
GAMES = ("holdem", "omaha", "omaha5", "omaha6", "shortdeck", "stud", "draw", "bridge")
FORMATS = ("npy", "csv", "parquet", "pbn")


def own_game():
    deck = fd.Deck.from_counts({"Land": 24, "Bolt": 4, "Other": 32})
    return fd.Game(
        "duel", [fd.Round("open", 1, 7), fd.Round("show", 0, 1, 2)], deck=deck, seats="AB"
    )


def seeded_deals():
    def deal(game="holdem", **options):
        return fd.Dealer(game, rng=42, **options)[73_512_004].cards

    shoes = fd.Shoes(2, deck=fd.Deck(packs=6), rng=42)
    shoes.reshuffle([False, True])
    cards = {
        **{f"shuffled {i}": fd.shuffled(1, rng=42, start=i) for i in (0, 65_536, 2**64 - 1)},
        **{f"{n} packs": fd.deal(1, 40, deck=fd.Deck(packs=n, jokers=2), rng=42) for n in (2, 6)},
        **{game: deal(game) for game in GAMES},
        "own game": deal(own_game(), hands={"A": "Bolt"}),
        "known cards": deal(hands={0: "AsKs", 3: "2d"}, board="2h7h9c", dead="2c"),
        "no burns": deal("stud", players=7),
        "ranges": deal(hands=["QQ+,AKs", "22+:0.5,A2s+"]),
        "crowded ranges": deal(hands=["JJ+,AK:0.3"] * 8),
        "redeal": fd.redeal(["As ?? Kd ??", "?? ?? 2c ??"], rng=42),
        "redeal, two packs": fd.redeal("As ?? As ?? ??", deck=fd.Deck(packs=2), rng=42),
        "shoes": shoes.draw(20),
        "spawned": fd.Dealer(rng=42).spawn(3)[2][0].cards,
        "generator": fd.deal(1, 20, rng=np.random.Generator(np.random.PCG64(42))),
        "table's deck": fd.Dealer(rng=42).table().deck.shuffle().cards,
    }
    return {name: array.tobytes().hex() for name, array in cards.items()}


SAMPLED = {
    "heads-up": (["AhAs", "KdKc"], {}),
    "nine seats": (["AhKh", *["random"] * 8], {"board": "2h7h9c", "dead": "2c"}),
    "ranges": (["QQ+,AKs", "22+:0.5,A2s+"], {}),
    "crowded ranges": (["JJ+,AK:0.3"] * 8, {}),
    "omaha": (["AsKsQdJd", "random", "2c"], {"game": "omaha"}),
    "omaha6": (["random"] * 7, {"game": "omaha6"}),
    "shortdeck": (["AK", "random"], {"game": "shortdeck"}),
    "stud": (["AsAh", "random", "random"], {"game": "stud"}),
}


def stopping_points():
    """Where seeded runs end when the caller gives no count, and what they have found by then."""
    points = {}
    for name, (seats, options) in SAMPLED.items():
        for title, goal in {
            "default": {"exact": False},
            "rough": {"target_stderr": 0.004},
            "fine": {"target_stderr": 0.002 if "crowded" in name else 0.0005},
        }.items():
            found = fd.equity(seats, rng=42, **options, **goal)
            points[f"equity, {name}, {title}"] = [found.trials, found.equity[0], found.stderr[0]]
    dealers = {
        name: fd.Dealer(hands=seats, rng=42, **options)
        for name, (seats, options) in SAMPLED.items()
    }
    dealers["bridge"] = fd.Dealer("bridge", rng=42)
    dealers["own game"] = fd.Dealer(own_game(), rng=42)
    shoe = fd.Game("shoe", [fd.Round("deal", hand=50)], deck=fd.Deck(packs=6))
    dealers["shoe"] = fd.Dealer(shoe, 6, rng=42)
    for name, dealer in dealers.items():
        points[f"batch, {name}"] = len(next(dealer.batches(10**6)))
        found = fd.simulate(
            lambda deals: (deals.cards[:, -1] % 7) / 7, dealer, 10**9, target_stderr=0.0006
        )
        points[f"simulate, {name}"] = [found.n, found.mean, found.stderr]
    return points


def objects():
    deck, shoes = fd.Deck(jokers=2, rng=1).shuffle(), fd.Shoes(3, cut=[5, 9, 20], rng=2)
    deck.draw(4), shoes.reshuffle([True, False, False]), shoes.draw([1, 9, 0])
    dealer = fd.Dealer(hands={0: "As", 1: "QQ+,AK:0.5"}, dead="2c", rng=3)
    dealer.spawn(2)
    return {
        "deck": deck,
        "cards": [fd.Card("Ah"), fd.Deck.from_counts({"Land": 1}).draw(), fd.Stage.FLOP],
        "range": fd.Range("QQ+,AK:0.5"),
        "game": own_game(),
        "deals": dealer.deal(3, where=lambda deals: deals.board[:, 0] > 20),
        "table": dealer.table().deal(),
        "dealer": dealer,
        "shoes": shoes,
        "showdown": dealer[0:3].showdown(),
        "description": fd.describe("As Ks Qs Js 9s"),
        "equity": fd.equity(["AK", "22"], trials=1000, rng=4),
        "estimate": fd.simulate(lambda deals: deals.board, dealer, 100, start=0),
    }


def report():
    return fd.audit(fd.shuffled(300, deck=range(5), rng=1))


def exported():
    return fd.Dealer("bridge", hands={"S": "As Ks"}, rng=42, start=14).deal(3)


if __name__ == "__main__":
    folder = FIXTURES / sys.argv[1]
    folder.mkdir()
    (folder / "deals.json").write_text(json.dumps(seeded_deals(), indent=2) + "\n")
    (folder / "stops.json").write_text(json.dumps(stopping_points(), indent=2) + "\n")
    (folder / "objects.pickle").write_bytes(pickle.dumps(objects(), 4))
    (folder / "report.pickle").write_bytes(pickle.dumps(report(), 4))
    for suffix in FORMATS:
        exported().save(folder / f"export.{suffix}")
