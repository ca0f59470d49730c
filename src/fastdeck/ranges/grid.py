"""The 169 kinds of two-card hand as a grid: aces first, and suited hands above the diagonal."""

from __future__ import annotations

import math
import os
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastdeck._support.pictures import drawing
from fastdeck.cards.arrays import Cards
from fastdeck.cards.display import table_html
from fastdeck.ranges.starting_hands import CELLS, RANKS_DOWN, SIDE, STARTING_HANDS, cells_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# Orange through white to blue, which colour-blind readers can tell apart. Black shows on them all.
_SCALE = np.array([[235, 130, 60], [250, 248, 240], [80, 150, 220]])
_EMPTY_GREY = 228


def cell_names(combos: Cards) -> list[str]:
    """Name the kind of each hand, such as AKs. Hands have their higher card first."""
    return [STARTING_HANDS[cell] for cell in cells_of(combos)]


def mean_by_cell(
    combos: Cards, values: NDArray[np.float64], weights: NDArray[np.float64]
) -> NDArray[np.float64]:
    """Return the grid of the weighted means of the hands' values, with NaN where no weight is."""
    cells = cells_of(combos)
    sums = np.bincount(cells, values * weights, CELLS)
    totals = np.bincount(cells, weights, CELLS)
    return (sums / np.where(totals > 0, totals, math.nan)).reshape(SIDE, SIDE)


def _colours(values: ArrayLike) -> NDArray[np.intp]:
    """Return the red, green and blue of each value from 0 to 1, along a new last axis."""
    shares = np.nan_to_num(np.asarray(values, float), nan=0.5)
    channels = [np.interp(shares, [0, 0.5, 1], channel) for channel in _SCALE.T]
    return np.stack(channels, -1).astype(np.intp)


def _text_cell(value: float, colour: bool) -> str:
    if math.isnan(value):
        return "    ."
    decimals = 1 if value < 0.9995 else 0
    text = f"{100 * value:5.{decimals}f}"
    if not colour:
        return text
    # Most terminals have 256 colours, of which those from 16 on are six levels of each channel.
    red, green, blue = (_colours(value) * 5 + 127) // 255
    background = 16 + 36 * red + 6 * green + blue
    return f"\x1b[38;5;16;48;5;{background}m{text}\x1b[0m"


def grid_text(grid: NDArray[np.float64], colour: bool) -> str:
    """Write a grid of shares as percentages, for a terminal."""
    lines = [" " + "".join(f"{rank:>5}" for rank in RANKS_DOWN)]
    for rank, row in zip(RANKS_DOWN, grid, strict=True):
        lines.append(rank + "".join([_text_cell(value, colour) for value in row]))
    lines.append("per cent; suited hands are above the diagonal")
    return "\n".join(lines)


def _html_cell(name: str, value: float) -> str:
    if math.isnan(value):
        return f'<div style="color:#999;text-align:center">{name}<br>&nbsp;</div>'
    red, green, blue = _colours(value)
    style = f"background:rgb({red},{green},{blue});color:#111;text-align:center"
    return f'<div style="{style}"><b>{name}</b><br>{100 * value:.1f}</div>'


def grid_html(grid: NDArray[np.float64], title: str) -> str:
    """Write a grid of shares as a coloured table, for a notebook."""
    cells = list(map(_html_cell, STARTING_HANDS, grid.flat))
    rows = (cells[first : first + SIDE] for first in range(0, CELLS, SIDE))
    return table_html([], rows, title)


def grid_picture(
    grid: NDArray[np.float64], title: str, path: str | os.PathLike[str] | None, ax: Axes | None
) -> Figure:
    """Draw a grid of shares on `ax` or on new axes, save it to any `path`, and return it."""
    with drawing(path, ax, (6.4, 6.7)) as axes:
        colours = np.where(np.isnan(grid)[..., None], _EMPTY_GREY, _colours(grid))
        axes.imshow(colours, interpolation="nearest")
        for cell, (name, value) in enumerate(zip(STARTING_HANDS, grid.flat, strict=True)):
            if math.isnan(value):
                text = name
                ink = "#888"
            else:
                text = f"{name}\n{100 * value:.1f}"
                ink = "#111"
            row, column = divmod(cell, SIDE)
            axes.text(column, row, text, color=ink, size=8, ha="center", va="center")
        edges = np.arange(SIDE + 1) - 0.5
        axes.hlines(edges, -0.5, SIDE - 0.5, "white")
        axes.vlines(edges, -0.5, SIDE - 0.5, "white")
        axes.set_title(title, parse_math=False, size=10, wrap=True)
        axes.set_axis_off()
    figure: Figure = axes.figure.figure
    return figure
