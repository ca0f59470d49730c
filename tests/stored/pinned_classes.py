"""Every public class, the exports and the command's seeded answers, as the second release had them.

That release ran this file once, to write fixtures/v2/classes.*, choices.json and the exports.
"""

import contextlib
import io
import json
import pickle

import numpy as np

import fastdeck as fd
from fastdeck.cli.main import main
from stored import first_release, pinned_holdings, pinned_loops, pinned_poker

V2 = first_release.FIXTURES / "v2"
MEMBERS = """board burned by_card cards category combos counts deck edges equity exact game hands
histogram labels low low_scores max_players mean n names number numbers p_value passed players
position reached remaining reshuffles score scores seats shares stage stderr tie total trials tried
weights win winners winnings"""


def objects():
    try:
        fd.Card("1x")
    except fd.FastdeckError as caught:
        error = caught
    return {
        **{f"first: {name}": kept for name, kept in first_release.objects().items()},
        **{f"holdings: {name}": kept for name, kept in pinned_holdings.objects().items()},
        **{f"loops: {name}": kept for name, kept in pinned_loops.objects().items()},
        **{f"poker: {name}": kept for name, kept in pinned_poker.objects().items()},
        "card": fd.Card("Ah"),
        "category": fd.Category.FLUSH,
        "error": error,
        "base error": fd.FastdeckError("any"),
        "hand": fd.Deck(rng=1).shuffle().draw(3),
        "report": first_release.report(),
        "round": fd.Round("flop", 1, 0, 3),
        "stage": fd.Stage.RIVER,
        "exact equity": fd.equity(["AhKh", "QQ+"], board="2h7h9c"),
        "exact equities": fd.equities([["AhKh", "QsQd"], ["7c7d", "Ac"]], "2h7h9c"),
    }


def members(kept):
    """The class's name, and the plain value of each member that it has."""
    found = {"class": type(kept).__name__}
    for name in MEMBERS.split():
        if (value := getattr(kept, name, None)) is not None and not callable(value):
            found[name] = json.loads(json.dumps(np.asarray(value).tolist(), default=str))
    return found if len(found) > 1 else {**found, "text": repr(kept)}


def exports():
    """By file name."""
    notrump = fd.Holding("As", points=(15, 17), shape="balanced")
    dealt = {
        "holdings": fd.Dealer("bridge", hands={"N": notrump}, rng=42, start=2**40),
        "ranges": fd.Dealer(
            "omaha_hilo", hands=["AAxx$ds", "Kd"], board="2c", dead="3c", rng=[4, 2]
        ),
        "labels": fd.Dealer(first_release.own_game(), hands={"A": "Bolt"}, rng=42),
    }
    return {
        f"{name}.{suffix}": deals
        for name, deals in ((name, dealer.deal(3)) for name, dealer in dealt.items())
        for suffix in first_release.FORMATS
        if suffix != "pbn" or name == "holdings"
    }


COMMANDS = ("AhAs QQ+ random --trials 5000",)


def choices():
    """Whether each position is enumerated or sampled, how often, and what that finds."""
    found = {}
    for line in COMMANDS:
        for flag in ("", " --json"):
            with contextlib.redirect_stdout(io.StringIO()) as printed:
                main(["equity", *(line + flag).split(), "--seed", "42"])
            found[line + flag] = (json.loads if flag else str)(printed.getvalue())
    for game, seats in [
        ("holdem", ["AhAs", "random"]),
        ("holdem", ["AhAs", "Kd", "Qs"]),
        ("holdem", ["AhAs", "random", "random"]),
        ("omaha", ["AsKsQdJd", "2c2d3h4h"]),
        ("omaha_hilo", ["AsKsQdJd", "2c2d3h"]),
        ("razz", ["As2s3d4d5c", "2c2d3h4h7c"]),
    ]:
        for result in (fd.equity(seats, game, rng=42), fd.equities(seats, game=game, rng=42)):
            figures = [int(result.trials), bool(result.exact), result.equity.tolist()]
            found[f"{type(result).__name__}: {game} {seats}"] = figures
    return found


def write_json(name, values):
    rows = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in values.items())
    with open(V2 / name, "x") as file:
        file.write("{\n" + ",\n".join(rows) + "\n}\n")


if __name__ == "__main__":
    write_json("classes.json", {name: members(kept) for name, kept in objects().items()})
    write_json("choices.json", choices())
    (V2 / "classes.pickle").write_bytes(pickle.dumps(objects(), 4))
    for name, deals in exports().items():
        deals.save(V2 / name)
