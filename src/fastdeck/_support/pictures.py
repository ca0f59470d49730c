"""What every picture needs of matplotlib."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from fastdeck._support.checks import brief
from fastdeck._support.extras import need
from fastdeck.errors import InputError, InputTypeError

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_DOTS_PER_INCH = 130


def check_picture_path(path: str | os.PathLike[str]) -> None:
    """Refuse a path that no picture can be saved to."""
    if not isinstance(path, str | os.PathLike):
        raise InputTypeError(f"path must be a file name, not {brief(path)}")
    canvas = need("matplotlib.backend_bases", "a picture").FigureCanvasBase
    folder, name = os.path.split(path)
    _, extension = os.path.splitext(name)
    if extension.removeprefix(".").lower() not in canvas.get_supported_filetypes():
        raise InputError(f"cannot draw to {name}: end the name in .png, .svg or .pdf")
    if not os.path.isdir(folder or "."):
        raise InputError(f"cannot draw to {os.fspath(path)}: there is no folder {folder}")


@contextlib.contextmanager
def drawing(
    path: str | os.PathLike[str] | None, ax: Axes | None, size: tuple[float, float]
) -> Iterator[Any]:
    """Yield `ax` or new axes to draw on, and then save the picture if there is a `path`.

    New axes are on a bare Figure, which needs no display and leaves pyplot's state alone.
    """
    if path is not None:
        check_picture_path(path)
    if not ax:
        figures = need("matplotlib.figure", "a picture")
        ax = figures.Figure(size, _DOTS_PER_INCH, layout="constrained").subplots()
    yield ax
    if path is not None:
        ax.figure.figure.savefig(path)
