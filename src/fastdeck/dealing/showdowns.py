"""The way from dealing to scoring, which is loaded only when a showdown is first asked for."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fastdeck.scoring.showdown_result import Showdown


@functools.cache  # an import statement would take a fifth as long as one deal's showdown
def showdown_function() -> Callable[..., Showdown]:
    """Return `fastdeck.showdown`."""
    from fastdeck.scoring.showdown import showdown

    return showdown
