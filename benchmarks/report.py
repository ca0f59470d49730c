"""Prints the benchmarks' figures, and their ratios beside the targets.

python benchmarks/report.py RESULTS.json [--write]

With --write it also replaces the tables in docs/benchmarks.md and docs/articles.md, and draws
docs/benchmarks.png.
"""

import json
import re
import sys
from pathlib import Path

import chart
from targets import ARTICLES, BEST, LOOKED_UP, MAIN, SHUFFLE

DOCS = Path(__file__).parent.parent / "docs"
PEERS = {"deal": "the program `deal`", "dealer": "the program `dealer`"}
PART = r"(?s)(<!-- (\w+): `make results` writes this part -->\n).*?(<!-- end -->)"


def read(results):
    """{work: {who: nanoseconds an item}}, from each benchmark's median round."""
    times = {}
    for row in results["benchmarks"]:
        each = row["stats"]["median"] * 1e9 / row["extra_info"]["count"]
        rows, who = times.setdefault(row["group"], {}), row["extra_info"]["who"]
        rows[who] = min(each, rows.get(who, each))
    return times


def table(header, rows):
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def figure(ratio):
    return f"{ratio:.3g}" if ratio < 999.5 else f"{ratio:,.0f}"


def ratio_row(found):
    (work, ours), (peer_work, peer) = found["ours"], found["peer"]
    against = PEERS.get(peer, peer)
    if peer_work != work:
        against += f", timed on '{peer_work}'"
    return [work + ours.removeprefix("fastdeck"), against, figure(found["ratio"])]


def scorecard(results):
    rows = (
        [
            *ratio_row(found),
            f"{found['least']:.3g}",
            "**missed**" * (found["ratio"] < found["least"]),
        ]
        for found in results["ratios"]
        if found["least"]
    )
    return table(["work", "against", "times as fast", "target", ""], rows)


def losses(results, times):
    """Each row of ours that is slower than the best peer on the same work.

    One that targets.py does not list yet is judged by its time, so that none goes unreported.
    """
    ratios = {(*found["ours"], *found["peer"]): found["ratio"] for found in results["ratios"]}
    for work, rows in times.items():
        peers = {
            who: each for who, each in rows.items() if not who.startswith(("fastdeck", "only"))
        }
        best = min(peers, key=peers.get, default=None)
        for who, each in rows.items():
            if best and who.startswith("fastdeck"):
                ratio = ratios.get((work, who, work, best), peers[best] / each)
                if ratio < 1:
                    yield [work + who.removeprefix("fastdeck"), best, figure(1 / ratio)]


def machine_of(results):
    machine = results["machine_info"]
    cpu, kernel = machine["cpu"], results["benchmarks"][0]["extra_info"]["kernel"]
    return (
        f"They were measured on {cpu['brand_raw']} (family {cpu.get('family')}, model "
        f"{cpu.get('model')}) with Python {machine['python_version']}, and with the `{kernel}` "
        "kernel unless another is named."
    )


def ratios_by_row(results):
    return {(*found["ours"], found["peer"][1]): found for found in results["ratios"]}


def looked_up(results, times):
    for work in filter(times.get, LOOKED_UP):
        races = [
            found
            for found in results["ratios"]
            if list(found["ours"]) == [work, "fastdeck"]
            and found["peer"][0] == work
            and "fastdeck" not in found["peer"][1]
        ]
        closest = min(races, key=lambda found: found["ratio"], default=None)
        against = ratio_row(closest)[1:] if closest else ["", ""]
        yield [work, chart.duration(times[work]["fastdeck"]), *against]


def parts(results, times):
    """By their names in the pages, which leave out "times"."""
    ratios = ratios_by_row(results)
    main = [ratios[row] for row in MAIN if row in ratios]
    main_rows = [
        [work, chart.duration(times[found["ours"][0]][found["ours"][1]]), *rest]
        for found, (work, *rest) in zip(main, map(ratio_row, main), strict=True)
    ]
    shown = {tuple(found["ours"]) for found in main}
    other_times = [
        [work, who.removeprefix("fastdeck").lstrip(", "), chart.duration(each)]
        for work, rows in times.items()
        for who, each in sorted(rows.items())
        if who.startswith("fastdeck") and (work, who) not in shown and not work.startswith("batch")
    ]
    by_work = {work: [] for work, _, _ in other_times}
    for work, how, each in other_times:
        by_work[work].append(f"{how}: {each}" if how else each)
    shuffles = times.get(SHUFFLE, {})
    articles = [[who, chart.duration(shuffles[who])] for who in ARTICLES if who in shuffles]
    return {
        "main": table(["work", "time", "against", "times as fast"], main_rows)
        + f"\n\n{machine_of(results)}",
        "losses": table(["work", "to", "times as slow"], losses(results, times)),
        "others": table(["work", "time", "against", "times as fast"], looked_up(results, times)),
        "times": table(
            ["work", "time"], [[work, "; ".join(each)] for work, each in by_work.items()]
        ),
        "articles": table(["shuffle", "time for 52 cards"], articles),
    }


if __name__ == "__main__":
    results = json.loads(Path(sys.argv[1]).read_text("utf-8"))
    times = read(results)
    tables = parts(results, times)
    for name, text in (tables | {"targets": scorecard(results)}).items():
        print(f"\n## {name.title()}\n\n{text}")
    if "--write" in sys.argv:
        for path in (DOCS / "benchmarks.md", DOCS / "articles.md"):
            text = path.read_text("utf-8")
            text = re.sub(PART, lambda m: f"{m[1]}\n{tables[m[2]]}\n\n{m[3]}", text)
            path.write_text(text, "utf-8")
        chart.draw(times, ratios_by_row(results), BEST, DOCS / "benchmarks.png")
