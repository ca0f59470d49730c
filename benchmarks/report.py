"""Prints the benchmarks' ratios beside their targets.

python benchmarks/report.py RESULTS.json ... [--write]

With --write it also replaces the tables in docs/benchmarks.md and draws docs/benchmarks.png.
"""

import json
import sys
from pathlib import Path

import chart

DOCS = Path(__file__).parent.parent / "docs"
MARK = "<!-- From here on, `make results` writes this page. -->"

SHUFFLE, HOLDEM, ONE_DECK = "shuffle 52 cards", "deal hold'em to six", "shuffle one deck a call"
EVERY_HAND = "every hand against every hand, on a "
AUCTIONS = ["15-17 balanced", "25-27 balanced", "37 points", "a strong two"]
AUCTIONS += ["a strong two, overcalled", "Stayman", "four freaks", "passed out"]
STACKED = ("a bridge deal: 25-27 balanced", "deal")
FIRST_DEAL = "the first bridge deal, over three million"
# The work, our row, the peer's row (with its work, if that is another), and the least ratio.
TARGETS = [
    (SHUFFLE, "fastdeck", "NumPy", 50),
    (HOLDEM, "fastdeck", (SHUFFLE, "NumPy"), 120),
    (HOLDEM, "fastdeck", "Numba Fisher-Yates", 3.5),
    ("shuffle six packs", "fastdeck", "NumPy", 10),
    (ONE_DECK, "fastdeck", "NumPy, int64", 10),
    (SHUFFLE, "fastdeck, two threads", "fastdeck", 1.7),
    ("batch of 4", "fastdeck", "NumPy", 1),
    (HOLDEM, "fastdeck, known and dead cards", "fastdeck", 0.8),
    (HOLDEM, "fastdeck, through simulate", "fastdeck", 0.8),
    ("try a bridge deal against a condition", "fastdeck", "dealer", 10),
    ("a bridge deal: 15-17 balanced", "fastdeck", "dealer", 40),
    (STACKED[0], "fastdeck", "deal", 2),
    *[(f"a bridge deal: {name}", "fastdeck", STACKED, 1) for name in AUCTIONS[2:]],
    *[(FIRST_DEAL, f"fastdeck, {name}", (SHUFFLE, "NumPy"), 1) for name in AUCTIONS],
    ("a world of hearts, 100 a position", "fastdeck", "Numba", 3),
    ("one call: one world of hearts", "fastdeck", "random.shuffle of 52", 1),
    ("redeal 17 places, about half known", "fastdeck", "NumPy", 30),
    ("step 4,096 shoes, reshuffles included", "fastdeck", "NumPy", 3),
    ("score seven cards", "fastdeck", "pkrbot", 35),
    ("equity trial, AhAs v KdKc", "fastdeck", "pokerfast", 7),
    ("equity trial, AhKh v five random", "fastdeck", "pokerfast", 5),
    ("equity trial, range v range", "fastdeck", "pokerfast", 3),
    ("exact equity, AhAs v KdKc", "fastdeck", "pokerfast", 1.5),
    ("exact equity, range v range", "fastdeck", "pokerfast", 1.5),
    ("equity trial, Omaha", "fastdeck", "poker-equity", 25),
    ("equity trial, Omaha, AAxx v KKxx", "fastdeck", "poker-equity", 10),
    ("equity trial, Omaha hi-lo", "fastdeck", "poker-equity", 15),
    *(
        (f"equity trial, {game}", "fastdeck", "poker-equity", 20)
        for game in ("stud hi-lo", "razz", "deuce-to-seven", "badugi")
    ),
    (EVERY_HAND + "flop", "fastdeck", "xiapl", 80),
    (EVERY_HAND + "turn", "fastdeck", "xiapl", 50),
    (EVERY_HAND + "river", "fastdeck", "xiapl", 40),
    ("about 200 hands against 300, on a flop", "fastdeck", "xiapl", 8),
    ("about 200 hands against 300, on a flop", "fastdeck, the total", "pokerfast", 15),
    (
        "every hand against any, before the flop",
        "fastdeck",
        (EVERY_HAND + "flop", "fastdeck"),
        0.001,
    ),
    ("different heads-up flops, exact", "fastdeck", "xiapl", 8),
    ("different rivers against any hand, exact", "fastdeck", "eval7", 20),
    (
        "equity trial, 1,000 in each of 10,000 positions",
        "fastdeck",
        ("equity trial, AhAs v KdKc", "fastdeck"),
        0.5,
    ),
    ("one call: score seven cards", "fastdeck, an array", "phevaluator", 4),
    ("one call: score seven cards", "fastdeck, a list", "phevaluator", 4),
    ("one call: score seven cards as text", "fastdeck", "phevaluator", 1),
    ("one call: exact equity of a heads-up flop", "fastdeck", "xiapl", 1),
    ("one call: 1,000 trials against a range", "fastdeck", "eval7", 2),
    ("one call: a table through four stages", "fastdeck", (SHUFFLE, "random.shuffle"), 2),
    ("one call: a deal", "fastdeck, deal(1)", (ONE_DECK, "NumPy, int64"), 1),
    ("one call: a deal", "fastdeck, by number", (ONE_DECK, "NumPy, int64"), 1),
    ("one call: shuffle and draw 17", "fastdeck", "random.sample", 8),
    (
        "a seat's share, six-handed",
        "fastdeck, through simulate",
        "fastdeck, by equity",
        0.5,
    ),
    ("points of a bridge seat", "fastdeck", (SHUFFLE, "fastdeck"), 3),
    ("suit lengths of a bridge seat", "fastdeck", (SHUFFLE, "fastdeck"), 3),
    ("counts of seven cards", "fastdeck", "NumPy", 2),
    ("histogram of 38 bins", "fastdeck", "a bincount loop", 1),
    ("histogram of 1,444 bins", "fastdeck", "a bincount loop", 1),
    ("score seven cards", "fastdeck, a hand at a time in Numba", "fastdeck", 0.25),
]


def read(passes):
    """{work: {who: nanoseconds an item}}, from each benchmark's fastest round."""
    times = {}
    for row in (row for results in passes for row in results["benchmarks"]):
        each = row["stats"]["min"] * 1e9 / row["extra_info"]["count"]
        rows, who = times.setdefault(row["group"], {}), row["extra_info"]["who"]
        rows[who] = min(each, rows.get(who, each))
    return times


def table(header, rows):
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def target_rows(times):
    for work, ours, peer, target in TARGETS:
        peer_work, who = peer if isinstance(peer, tuple) else (work, peer)
        if ours in times.get(work, ()) and who in times.get(peer_work, ()):
            ratio = times[peer_work][who] / times[work][ours]
            against = who if peer_work == work else f"{who}: {peer_work}"
            verdict = "" if ratio >= target else "**missed**"
            name = work + ours.removeprefix("fastdeck")
            yield [name, against, f"{ratio:.3g}", f"{target:g}", verdict]


def page(results, times):
    machine = results["machine_info"]
    kernel = results["benchmarks"][0]["extra_info"]["kernel"]
    sizes = {work: rows for work, rows in times.items() if work.startswith("batch of")}
    works = {work: rows for work, rows in times.items() if work not in sizes}
    time_rows = [
        [work if place == 0 else "", who, chart.duration(each)]
        for work, rows in works.items()
        for place, (who, each) in enumerate(sorted(rows.items(), key=lambda row: row[1]))
    ]
    size_rows = [
        [f"{int(work.split()[-1]):,}"]
        + [chart.duration(rows[who]) if who in rows else "" for who in chart.BATCH_LINES]
        + ["**NumPy wins**" if rows.get("NumPy", float("inf")) < rows["fastdeck"] else ""]
        for work, rows in sorted(sizes.items(), key=lambda item: int(item[0].split()[-1]))
    ]
    return "\n\n".join(
        [
            f"Measured on {machine['cpu']['brand_raw']} ({machine['cpu']['count']} cores), "
            f"Python {machine['python_version']}. Plain `fastdeck` is the {kernel} kernel.",
            "## Targets",
            table(["work", "against", "times as fast", "target", ""], target_rows(times)),
            "## Time for each item",
            table(["work", "who", "time"], time_rows),
            "## Time for each deck, by the size of the batch",
            table(["decks", *chart.BATCH_LINES, ""], size_rows),
        ]
    )


if __name__ == "__main__":
    passes = [json.loads(Path(name).read_text()) for name in sys.argv[1:] if name != "--write"]
    times = read(passes)
    text = page(passes[0], times)
    print(text)
    if "--write" in sys.argv:
        path = DOCS / "benchmarks.md"
        path.write_text(f"{path.read_text().partition(MARK)[0]}{MARK}\n\n{text}\n")
        chart.draw(times, DOCS / "benchmarks.png")
