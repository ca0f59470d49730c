"""The card-by-position picture."""

import math
import os
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastdeck._support.pictures import drawing
from fastdeck.errors import InputError

_MOST_LABELS = 14
_NOISE_ERRORS = 12  # the scale spans at least this many standard errors, so noise stays pale
_WIDEST = 4.0  # doublings


def heat_map(
    counts: NDArray[np.int64],
    expected: NDArray[np.float64],
    cards: Sequence[str],
    title: str,
    path: str | os.PathLike[str] | None,
    ax: Any,
) -> Any:
    if not counts.any():
        raise InputError("there is nothing to draw: no deck has the right cards")
    doublings = np.log2(np.maximum(counts / expected[:, None], 2**-_WIDEST))
    noise = math.log2(1 + _NOISE_ERRORS / math.sqrt(expected.min()))
    reach = min(max(noise, float(np.abs(doublings).max())), _WIDEST)
    kinds, dealt = counts.shape
    with drawing(path, ax, (7, 5.8)) as ax:
        image = ax.imshow(
            doublings,
            cmap="RdBu_r",
            vmin=-reach,
            vmax=reach,
            aspect="auto",
            interpolation="nearest",
            extent=(0.5, dealt + 0.5, kinds - 0.5, -0.5),
        )
        labelled = range(kinds - 1, -1, -math.ceil(kinds / _MOST_LABELS))
        ax.set_yticks(labelled, [cards[kind] for kind in labelled], parse_math=False)
        ax.locator_params(axis="x", integer=True, min_n_ticks=1)
        ax.set(title=title, xlabel="position after the shuffle", ylabel="card, in starting order")
        ticks = np.linspace(-reach, reach, 5)
        bar = ax.figure.colorbar(
            image, ax=ax, ticks=ticks, label="how often, against a fair shuffle"
        )
        digits = max(2, 1 - math.floor(math.log10(reach)))
        bar.set_ticklabels([f"×{round(2**tick, digits):g}" for tick in ticks.tolist()])
    return ax.figure
