"""Prints the benchmarks' figures, and their ratios beside the targets.

python benchmarks/report.py RESULTS.json [--write]

With --write it also replaces the figures in the README, docs/benchmarks.md and docs/articles.md,
and draws docs/benchmarks.png.
"""

import json
import re
import sys
from pathlib import Path

import chart
import works
from results import Results
from targets import BEST_NUMBA, PERMUTED, SCALAR_C, SORTED_KEYS, Row

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "docs/benchmarks.md", ROOT / "docs/articles.md"]
PART = r"(?s)(<!-- (\w+): `make results` writes this part -->\n).*?(<!-- end -->)"
PEERS = {"deal": "the program `deal`", "dealer": "the program `dealer`"}

# The rows that the page leads with, each with its peers. The first of those is the best.
MAIN = {
    works.SHOWDOWN_LOOP: ["pkrbot"],
    works.CATEGORY_LOOP: ["pkrbot"],
    **{works.STUDY + name: [SCALAR_C] for name in works.STUDIES},
    works.SHUFFLE: [SCALAR_C, SORTED_KEYS, PERMUTED],
    works.HOLDEM: [BEST_NUMBA],
    "reshuffle a pile of 52": [SORTED_KEYS, PERMUTED],
    "one call: shuffle and draw 17": ["NumPy", "random.sample"],
    works.SEVEN_CARDS: [SCALAR_C, "pokerfast", "pkrbot, a call for each hand"],
    works.SIX_SCORES: [SCALAR_C],
    works.HEADS_UP: ["pokerfast"],
    works.RANGES: ["pokerfast"],
    works.BRIDGE + "15-17 balanced": ["dealer"],
    works.TWO_SEATS: ["deal", "dealer"],
    works.FIRST_THOUSAND: ["deal"],
    works.HEARTS: ["Numba"],
}
FURTHER = [
    "deal 17 cards",
    "seven cards of 60",
    "shuffle 99 cards",
    "shuffle six packs",
    works.REDEAL,
    works.SHOES,
    works.SIX_HANDS,
    "equity trial, Omaha",
    "exact equity, AhAs v KdKc",
    "exact equity, range v range",
    works.EVERY_HAND + "flop",
    "different heads-up flops, exact",
    "all-ins of top20% v top15% before the flop, exact",
    works.BRIDGE + "37 points",
    "points of a bridge seat",
    "a heads-up share by starting hand",
    "score and count a seven-card hand",
    works.WITH_COPIES,
    "SuitIndex(2, 5).number",
    works.ONE_DECK,
    "one call: score seven cards as text",
]
ARTICLES = [
    "top to random, compiled",
    "nearest free slot, compiled",
    "top to random, Python",
    "nearest free slot, Python",
    "Numba Fisher-Yates",
    "random.shuffle",
]
COLUMNS = ["work", "time", "against", "times as fast"]


def table(header, rows):
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def figure(ratio):
    """Two digits are all that another run would repeat."""
    return f"{ratio:.2g}" if ratio < 9.95 else f"{ratio:,.0f}"


def our_name(row):
    return row.work + row.who.removeprefix("fastdeck")


def peer_name(who):
    return PEERS.get(who, who)


def scorecard(results):
    rows = []
    for race in results.races:
        against = peer_name(race.peer.who)
        if race.peer.work != race.ours.work:
            against += f", timed on '{race.peer.work}'"
        verdict = "**missed**" if race.ratio < race.least else ""
        if race.least:
            rows.append(
                [our_name(race.ours), against, f"{race.ratio:.3g}", f"{race.least:.3g}", verdict]
            )
    return table(["work", "against", "times as fast", "target", ""], rows)


def main_rows(results):
    for work, peers in MAIN.items():
        if (work, "fastdeck") not in results.times:
            continue
        timed = [peer for peer in peers if Row(work, peer) in results.times]
        for place, peer in enumerate(timed):
            ours = ["", ""] if place else [work, chart.duration(results.times[work, "fastdeck"])]
            yield [*ours, peer_name(peer), figure(results.ratio(work, peer))]


def further_rows(results):
    for work in FURTHER:
        if time := results.times.get((work, "fastdeck")):
            peer = results.best_peer(work)
            against = [peer_name(peer), figure(results.ratio(work, peer))] if peer else ["", ""]
            yield [work, chart.duration(time), *against]


def losses(results):
    """Yield each row of ours that is slower than the best peer, whether or not it has a target."""
    for row in results.times:
        peer = results.best_peer(row.work)
        if peer and row.who.startswith("fastdeck"):
            ratio = results.ratio(row.work, peer, row.who)
            if ratio < 1:
                yield [our_name(row), peer_name(peer), f"{1 / ratio:.2f}"]


def headline(results):
    def times(work, peer):
        return figure(results.ratio(work, peer))

    def time(work):
        return chart.duration(results.times[work, "fastdeck"])

    studies = [results.ratio(works.STUDY + name, SCALAR_C) for name in works.STUDIES]
    return (
        f"On one core of an {results.processor}, with the `{results.kernel}` kernel:\n\n"
        f"- A deck is shuffled in {time(works.SHUFFLE)}. That is {times(works.SHUFFLE, SCALAR_C)} "
        f"times as fast as the best scalar C that we could write, "
        f"{times(works.SHUFFLE, SORTED_KEYS)} times NumPy at its best, and "
        f"{times(works.SHUFFLE, PERMUTED)} times its usual `permuted`.\n"
        f"- A whole simulation, with its question in a line or two of NumPy, runs "
        f"{figure(min(studies))} to {figure(max(studies))} times as fast as such C.\n"
        f"- A heads-up equity trial takes {time(works.HEADS_UP)}, which is "
        f"{times(works.HEADS_UP, 'pokerfast')} times as fast as the C++ library OMPEval.\n"
        f"- A plain Python loop that shuffles, draws and sees who wins runs "
        f"{times(works.SHOWDOWN_LOOP, 'pkrbot')} times as fast as in pkrbot."
    )


def every_time(results):
    ours = (row for row in results.times if row.who.startswith("fastdeck"))
    return table(
        ["work", "time"], ([our_name(row), chart.duration(results.times[row])] for row in ours)
    )


def parts(results):
    """Return the tables by their names in the pages."""
    shuffles = results.times_of(works.SHUFFLE)
    articles = [[who, chart.duration(shuffles[who])] for who in ARTICLES if who in shuffles]
    machine = (
        f"They were measured on an {results.processor} ({results.model}) with Python "
        f"{results.python}. Its users get the `{results.kernel}` kernel, which every row has "
        "unless it names another."
    )
    return {
        "main": f"{table(COLUMNS, main_rows(results))}\n\n{machine}",
        "losses": table(["work", "to", "times as slow"], losses(results)),
        "others": table(COLUMNS, further_rows(results)),
        "articles": table(["shuffle", "time for 52 cards"], articles),
    }


def write(results):
    texts = parts(results) | {"headline": headline(results)}
    for page in PAGES:
        before = page.read_text("utf-8")
        after = re.sub(PART, lambda part: f"{part[1]}\n{texts[part[2]]}\n\n{part[3]}", before)
        page.write_text(after, "utf-8")
    chart.draw(results, ROOT / "docs/benchmarks.png")


if __name__ == "__main__":
    results = Results(json.loads(Path(sys.argv[1]).read_text("utf-8")))
    printed = parts(results) | {"times": every_time(results), "targets": scorecard(results)}
    for name, text in printed.items():
        print(f"\n## {name.title()}\n\n{text}")
    if "--write" in sys.argv:
        write(results)
