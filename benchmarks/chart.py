"""The headline chart."""

from targets import PERMUTED, SCALAR_C, SORTED_KEYS
from works import SHUFFLE, STUDIES, STUDY

BATCH_LINES = ("fastdeck", PERMUTED, SORTED_KEYS, "only writing the output")
OURS, PEER, FLOOR = "#1764ab", "#d9772b", "#999999"


def duration(ns):
    scale, unit = (1e6, "ms") if ns >= 1e6 else (1e3, "µs") if ns >= 1e3 else (1, "ns")
    return f"{ns / scale:.3g} {unit}" if ns / scale < 999.5 else f"{ns / scale:,.0f} {unit}"


def colour(who):
    return OURS if who.startswith("fastdeck") else FLOOR if who.startswith("only") else PEER


def draw(results, path):
    from matplotlib.figure import Figure

    figure = Figure(figsize=(14, 3.8), layout="constrained")
    studies, bars, lines = figure.subplots(1, 3, width_ratios=(4, 5, 4))

    names = [*reversed(STUDIES)]
    values = [results.ratio(STUDY + name, SCALAR_C) for name in names]
    drawn = studies.barh([name.replace("_", " ") for name in names], values, color=OURS)
    studies.bar_label(drawn, [f"{value:.1f}" for value in values], padding=3)
    studies.axvline(1, color=PEER)
    studies.set(title="A whole simulation, in NumPy", xlabel="times as fast as a loop in C")
    studies.margins(x=0.12)

    rows = sorted(results.times_of(SHUFFLE).items(), key=lambda row: -row[1])
    names, values = zip(*rows, strict=True)
    drawn = bars.barh(
        [who.replace("`", "") for who in names],
        values,
        color=[colour(who) for who in names],
        log=True,
    )
    bars.bar_label(drawn, [duration(value) for value in values], padding=3)
    bars.set(title="Time to shuffle 52 cards", xlabel="ns a deck", xlim=(0.5, values[0] * 30))

    for who in BATCH_LINES:
        by_size = {
            int(row.work.removeprefix("batch of ")): each
            for row, each in results.times.items()
            if row.work.startswith("batch of ") and row.who == who
        }
        sizes = sorted(by_size)
        style = "s--" if who == SORTED_KEYS else "o-"
        label = who.replace("`", "")
        lines.loglog(sizes, [by_size[n] for n in sizes], style, color=colour(who), label=label)
    lines.set(title="By the size of the batch", xlabel="decks in one call", ylabel="ns a deck")
    lines.margins(y=0.25)  # room for the legend
    lines.legend(frameon=False, loc="upper right", fontsize=9)
    for axes in (studies, bars, lines):
        axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=110)
