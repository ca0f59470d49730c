"""What every picture needs of matplotlib."""

import contextlib
import os
from collections.abc import Iterator
from typing import Any

from fastdeck._support.checks import brief
from fastdeck._support.extras import need
from fastdeck.errors import InputError, InputTypeError


def check_picture_path(path: str | os.PathLike[str]) -> None:
    if not isinstance(path, str | os.PathLike):
        raise InputTypeError(f"path must be a file name, not {brief(path)}")
    canvas = need("matplotlib.backend_bases", "a picture").FigureCanvasBase
    folder, name = os.path.split(path)
    if os.path.splitext(name)[1][1:].lower() not in canvas.get_supported_filetypes():
        raise InputError(f"cannot draw to {name}: end the name in .png, .svg or .pdf")
    if not os.path.isdir(folder or "."):
        raise InputError(f"cannot draw to {os.fspath(path)}: there is no folder {folder}")


@contextlib.contextmanager
def drawing(
    path: str | os.PathLike[str] | None, ax: Any, size: tuple[float, float]
) -> Iterator[Any]:
    """New axes are on a bare Figure, which needs no display and leaves pyplot's state alone."""
    if path is not None:
        check_picture_path(path)
    ax = (
        ax
        or need("matplotlib.figure", "a picture").Figure(size, 130, layout="constrained").subplots()
    )
    yield ax
    if path is not None:
        ax.figure.figure.savefig(path)
