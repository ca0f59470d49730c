"""Warnings that point at the caller's own line."""

import sys
import warnings
from types import FrameType

from fastdeck.errors import AmbiguousInputWarning


def warn(message: str, category: type[Warning] = AmbiguousInputWarning) -> None:
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_globals.get("__name__", "").startswith("fastdeck."):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)
