"""The headline chart."""

from targets import HEADLINE, STUDIES, STUDY

BATCH_LINES = ("fastdeck", "NumPy", "only writing the output")
OURS, PEER, FLOOR = "#1764ab", "#d9772b", "#999999"


def duration(ns):
    scale, unit = (1e6, "ms") if ns >= 1e6 else (1e3, "µs") if ns >= 1e3 else (1, "ns")
    return f"{ns / scale:.3g} {unit}" if ns / scale < 999.5 else f"{ns / scale:,.0f} {unit}"


def colour(who):
    return OURS if who.startswith("fastdeck") else FLOOR if who.startswith("only") else PEER


def as_a_user_gets_it(rows, best):
    """The row of the best kernel is named just "fastdeck", and the others by their kernels."""
    if best == "fastdeck":
        return rows
    names = {best: "fastdeck", "fastdeck": f"fastdeck, {HEADLINE}"}
    return {names.get(who, who): each for who, each in rows.items()}


def draw(times, ratios, best, path):
    from matplotlib.figure import Figure

    figure = Figure(figsize=(14, 3.8), layout="constrained")
    studies, bars, lines = figure.subplots(1, 3, width_ratios=(4, 5, 4))

    names = [*reversed(STUDIES)]
    values = [ratios[STUDY + name, best, "scalar C"]["ratio"] for name in names]
    drawn = studies.barh([name.replace("_", " ") for name in names], values, color=OURS)
    studies.bar_label(drawn, [f"{value:.1f}" for value in values], padding=3)
    studies.axvline(1, color=PEER)
    studies.set(title="A whole simulation, in NumPy", xlabel="times as fast as a loop in C")
    studies.margins(x=0.12)

    rows = sorted(
        as_a_user_gets_it(times["shuffle 52 cards"], best).items(), key=lambda row: -row[1]
    )
    names, values = zip(*rows, strict=True)
    drawn = bars.barh(names, values, color=[colour(who) for who in names], log=True)
    bars.bar_label(drawn, [duration(value) for value in values], padding=3)
    bars.set(title="Time to shuffle 52 cards", xlabel="ns a deck", xlim=(0.5, values[0] * 30))

    batches = {int(w.split()[-1]): rows for w, rows in times.items() if w.startswith("batch of")}
    for who in BATCH_LINES:
        sizes = sorted(size for size, rows in batches.items() if who in rows)
        lines.loglog(sizes, [batches[n][who] for n in sizes], "o-", color=colour(who), label=who)
    lines.set(title="By the size of the batch", xlabel="decks in one call", ylabel="ns a deck")
    lines.margins(y=0.25)  # room for the legend
    lines.legend(frameon=False, loc="upper right", fontsize=9)
    for axes in (studies, bars, lines):
        axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=110)
