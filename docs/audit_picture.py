"""Draws audit.png beside this file. Top to random takes most of a minute."""

import functools
import random
from pathlib import Path

from matplotlib.figure import Figure

import fastdeck as fd
from fastdeck.fairness.audit import audit

DECKS, SEED = 10_000, 1
SHUFFLES = {
    "fastdeck": fd.shuffled(DECKS, rng=SEED),
    "top to random": functools.partial(fd.naive.top_to_random, rng=random.Random(SEED)),
    "nearest free slot": functools.partial(fd.naive.nearest_free_slot, rng=random.Random(SEED)),
}

figure = Figure((13, 4.4), 110, layout="constrained")
axes = figure.subplots(1, 3, sharey=True)
for ax, (name, shuffle) in zip(axes, SHUFFLES.items(), strict=True):
    report = audit(shuffle, n=DECKS)
    report.plot(ax=ax)
    verdict = f"passed, p = {report.p_value:.2g}" if report else f"failed: {report.largest_bias}"
    ax.set_title(f"{name}\n{verdict}")
# One scale serves all three.
for ax in axes[:-1]:
    ax.images[0].colorbar.remove()
    ax.images[0].set_clim(axes[-1].images[0].get_clim())
for ax in axes[1:]:
    ax.set_ylabel("")
figure.suptitle(f"Where each card lands in {DECKS:,} shuffles")
figure.savefig(Path(__file__).with_name("audit.png"))
