"""Prints the benchmarks' figures, and their ratios beside the targets.

python benchmarks/report.py RESULTS.json [--write]

With --write it also replaces the tables in docs/benchmarks.md and draws docs/benchmarks.png.
"""

import json
import sys
from pathlib import Path

import chart

DOCS = Path(__file__).parent.parent / "docs"
MARK = "<!-- From here on, `make results` writes this page. -->"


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
    against = peer if peer_work == work else f"{peer}: {peer_work}"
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


def page(results, times):
    machine = results["machine_info"]
    cpu, kernel = machine["cpu"], results["benchmarks"][0]["extra_info"]["kernel"]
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
        for work, rows in sorted(sizes.items(), key=lambda item: int(item[0].split()[-1]))
    ]
    # A target below 1 is an allowance of time, not a race with the peer.
    raced = [found for found in results["ratios"] if found["least"] >= 1]
    with_peers = [found for found in raced if "fastdeck" not in found["peer"][1]]
    return "\n\n".join(
        [
            f"Measured on {cpu['brand_raw']} (family {cpu.get('family')}, "
            f"model {cpu.get('model')}; "
            f"{cpu['count']} cores), Python {machine['python_version']}. "
            f"Plain `fastdeck` is the {kernel} kernel.",
            "## Beside the peers",
            table(["work", "against", "times as fast"], map(ratio_row, with_peers)),
            "## Where fastdeck loses",
            table(["work", "to", "times as slow"], losses(results, times)),
            "## Time for each item",
            table(["work", "who", "time"], time_rows),
            "## Time for each deck, by the size of the batch",
            table(["decks", *chart.BATCH_LINES], size_rows),
        ]
    )


if __name__ == "__main__":
    results = json.loads(Path(sys.argv[1]).read_text("utf-8"))
    times = read(results)
    text = page(results, times)
    print(f"{text}\n\n## Targets\n\n{scorecard(results)}")
    if "--write" in sys.argv:
        path = DOCS / "benchmarks.md"
        path.write_text(f"{path.read_text('utf-8').partition(MARK)[0]}{MARK}\n\n{text}\n")
        chart.draw(times, DOCS / "benchmarks.png")
