"""Progress bars."""

from __future__ import annotations

import contextlib
import sys
import threading
import time
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NoReturn, TypeAlias

from fastdeck._support.checks import brief
from fastdeck.errors import InputTypeError

if TYPE_CHECKING:
    from tqdm import tqdm

Advance: TypeAlias = Callable[[int], object]
Progress: TypeAlias = bool | Advance | None


def check_progress(progress: object) -> None:
    """Refuse a `progress=` that is not None, a bool or a function."""
    if not (progress is None or isinstance(progress, bool) or callable(progress)):
        raise InputTypeError(f"progress must be None, a bool or a function, not {brief(progress)}")


def _on_a_terminal() -> bool:
    try:
        return sys.stderr.isatty()
    except (AttributeError, ValueError):  # it may be None, closed, or anything that has `write`
        return False


def _bar_class() -> type[tqdm[NoReturn]]:
    """Return a subclass of tqdm that leaves the process as it is.

    tqdm's own class leaves a thread running, and its lock settles how multiprocessing starts.
    """
    from tqdm import tqdm

    return type("Bar", (tqdm,), {"monitor_interval": 0, "_lock": threading.RLock()})


class _Bar:
    """A bar that imports tqdm only once `delay` has passed, since most runs are shorter."""

    def __init__(self, total: int | None, unit: str, delay: float) -> None:
        self._total = total
        self._unit = unit
        self._due = time.monotonic() + delay
        self._done = 0
        self._bar: tqdm[NoReturn] | None = None

    def advance(self, amount: int) -> None:
        """Count so much more work as done, and show the bar if it is due."""
        self._done += amount
        if self._bar is not None:
            self._bar.update(amount)
        elif time.monotonic() >= self._due:
            self._bar = _bar_class()(
                total=self._total,
                initial=self._done,
                unit=f" {self._unit}",
                unit_scale=True,
                leave=False,
                miniters=1,
            )

    def close(self) -> None:
        """Take the bar away, if it was ever shown."""
        if self._bar is not None:
            self._bar.close()


@contextlib.contextmanager
def progress_bar(progress: Progress, total: int | None, unit: str) -> Iterator[Advance]:
    """Yield a function to call with each amount of work done.

    None shows a bar only on a terminal, and only once a run has taken a second. A function of
    the caller's own is used in place of a bar.
    """
    check_progress(progress)
    if callable(progress):
        yield progress
    elif (progress and sys.stderr is not None) or (progress is None and _on_a_terminal()):
        delay = 0 if progress else 1  # seconds
        with contextlib.closing(_Bar(total, unit, delay)) as bar:
            bar.advance(0)
            yield bar.advance
    else:
        yield lambda amount: None
