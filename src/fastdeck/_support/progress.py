"""Progress bars."""

import contextlib
import sys
from collections.abc import Callable, Iterator
from typing import TypeAlias

from fastdeck._support.checks import brief
from fastdeck.errors import InputTypeError

Advance: TypeAlias = Callable[[int], object]
Progress: TypeAlias = bool | Advance | None


def check_progress(progress: object) -> None:
    if not (progress is None or isinstance(progress, bool) or callable(progress)):
        raise InputTypeError(f"progress must be None, a bool or a function, not {brief(progress)}")


@contextlib.contextmanager
def progress_bar(progress: Progress, total: int | None, unit: str) -> Iterator[Advance]:
    """Yields a function to call with each amount of work done.

    None shows a bar only on a terminal, and only once a run has taken a second. A function of
    the caller's own is used in place of a bar.
    """
    check_progress(progress)
    if callable(progress):
        yield progress
    elif progress or (progress is None and sys.stderr is not None and sys.stderr.isatty()):
        from tqdm import tqdm

        delay = 0 if progress else 1
        with tqdm(total=total, unit=f" {unit}", unit_scale=True, delay=delay, leave=False) as bar:
            yield bar.update
    else:
        yield lambda amount: None
