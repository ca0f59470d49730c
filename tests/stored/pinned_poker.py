"""What users may have stored of equities, ranges and the split-pot and lowball games.

Never regenerate a released fixture. `python tests/pinned_poker.py v2` wrote these.
"""

import json
import pickle
import sys

import fastdeck as fd
from stored.first_release import FIXTURES

GAMES = ("omaha_hilo", "omaha5_hilo", "stud_hilo", "razz", "deuce_seven", "badugi")


def seeded():
    def deal(game, **options):
        return fd.Dealer(game, rng=42, **options)[73_512_004].cards.tobytes().hex()

    def stop(seats, game):
        found = fd.equity(seats, game, target_stderr=0.002, rng=42)
        return [found.trials, found.equity[0]]

    rows = [["AhKh", "Qs", "random"], ["2c2d", "7h", "random"]]
    options = {"folded": [[False] * 3, [False, True, False]], "trials": 70_000, "start": 2**40}
    return {
        **{game: deal(game) for game in GAMES},
        **{f"stop, {game}": stop(["As", "random"], game) for game in GAMES},
        "four-card ranges": deal("omaha", hands=["AAxx$ds,KKxx:0.3", "JT98"]),
        "stop, four-card ranges": stop(["AAxx", "KKxx"], "omaha"),
        "top hands": deal("holdem", hands=["top15%", "top60%"]),
        "order of hands": [len(fd.Range.top(p) & fd.Range("22+,A2s+,K2o+")) for p in range(1, 101)],
        "equities": fd.equities(rows, ["2h7s9c", ""], rng=42, **options).win.tolist(),
    }


def objects():
    seats, board = ["As2dKhKc", "Ah2cQdJd", "9s9dTcTh"], "3c4h8s"
    return {
        "ranges": [fd.Range("AAKK$ds:0.5"), fd.Range("QQ+") - fd.Range("AhAs")],
        "showdown": fd.showdown(seats, board, "omaha_hilo", [False, True, False], [5, 2, 9]),
        "description": fd.describe(seats[0], "omaha_hilo", board),
        "equity": fd.equity(seats, "omaha_hilo", board, "2h"),
        "equities": fd.equities(seats, board, "omaha_hilo", stakes=[5, 2, 9], trials=99, rng=1),
        "range equity": fd.range_equity("AK", "QQ+", board, bins=3),
        "game": fd.Game("mine", [fd.Round("deal", hand=4)], scoring="badugi"),
    }


if __name__ == "__main__":
    folder = FIXTURES / sys.argv[1]
    folder.mkdir(exist_ok=True)
    with open(folder / "poker.json", "x") as text, open(folder / "poker.pickle", "xb") as file:
        text.write(json.dumps(seeded()).replace(', "', ',\n"') + "\n")
        pickle.dump(objects(), file, 4)
