"""The 169 kinds of two-card hand as a grid: aces first, and suited hands above the diagonal."""

from __future__ import annotations

import math
import os
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastdeck._support.pictures import drawing
from fastdeck.cards.arrays import Cards
from fastdeck.cards.display import table_html
from fastdeck.ranges.starting_hands import RANKS_DOWN, STARTING_HANDS, cells_of

# Orange through white to blue, which colour-blind readers can tell apart. Black shows on them all.
_SCALE = np.array([[235, 130, 60], [250, 248, 240], [80, 150, 220]])


def cell_names(combos: Cards) -> list[str]:
    return [STARTING_HANDS[cell] for cell in cells_of(combos)]


def mean_by_cell(
    combos: Cards, values: NDArray[np.float64], weights: NDArray[np.float64]
) -> NDArray[np.float64]:
    cells = cells_of(combos)
    sums, totals = (np.bincount(cells, each, 169) for each in (values * weights, weights))
    return (sums / np.where(totals > 0, totals, math.nan)).reshape(13, 13)


def _colours(values: ArrayLike) -> NDArray[np.intp]:
    shares = np.nan_to_num(np.asarray(values, float), nan=0.5)
    return np.stack([np.interp(shares, [0, 0.5, 1], part) for part in _SCALE.T], -1).astype(np.intp)


def grid_text(grid: NDArray[np.float64], colour: bool) -> str:
    def cell(value: float) -> str:
        if math.isnan(value):
            return "    ."
        text = f"{100 * value:5.{1 if value < 0.9995 else 0}f}"
        if not colour:
            return text
        red, green, blue = (_colours(value) * 5 + 127) // 255  # most terminals have 256 colours
        return f"\x1b[38;5;16;48;5;{16 + 36 * red + 6 * green + blue}m{text}\x1b[0m"

    rows = [rank + "".join(map(cell, row)) for rank, row in zip(RANKS_DOWN, grid, strict=True)]
    header = " " + "".join(f"{rank:>5}" for rank in RANKS_DOWN)
    return "\n".join([header, *rows, "per cent; suited hands are above the diagonal"])


def grid_html(grid: NDArray[np.float64], title: str) -> str:
    def cell(name: str, value: float) -> str:
        if math.isnan(value):
            return f'<div style="color:#999;text-align:center">{name}<br>&nbsp;</div>'
        style = "background:rgb({},{},{});color:#111;text-align:center".format(*_colours(value))
        return f'<div style="{style}"><b>{name}</b><br>{100 * value:.1f}</div>'

    cells = list(map(cell, STARTING_HANDS, grid.flat))
    return table_html([], (cells[first : first + 13] for first in range(0, 169, 13)), title)


def grid_picture(
    grid: NDArray[np.float64], title: str, path: str | os.PathLike[str] | None, ax: Any
) -> Any:
    with drawing(path, ax, (6.4, 6.7)) as ax:
        ax.imshow(np.where(np.isnan(grid)[..., None], 228, _colours(grid)), interpolation="nearest")
        for cell, (name, value) in enumerate(zip(STARTING_HANDS, grid.flat, strict=True)):
            text, ink = (
                (name, "#888") if math.isnan(value) else (f"{name}\n{100 * value:.1f}", "#111")
            )
            ax.text(cell % 13, cell // 13, text, color=ink, size=8, ha="center", va="center")
        edges = np.arange(14) - 0.5
        ax.hlines(edges, -0.5, 12.5, "white")
        ax.vlines(edges, -0.5, 12.5, "white")
        ax.set_title(title, parse_math=False, size=10, wrap=True)
        ax.set_axis_off()
    return ax.figure.figure
