"""Handing out deal numbers, so that threads which share a dealer never get the same deal."""

from collections.abc import Callable, Iterator
from types import TracebackType
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastdeck._core.cursor import Cursor
from fastdeck._support.checks import DEAL_NUMBERS, past_the_last_deal, row_mask
from fastdeck._support.machine import allocate
from fastdeck.dealing.deals import Deals
from fastdeck.dealing.source import Source
from fastdeck.errors import InputError

Condition: TypeAlias = Callable[[Deals], NDArray[Any]]

_BATCH_BYTES = 1 << 20  # a batch and what is computed from it should stay in the cache
_BATCH_NS = 50_000_000  # crowded ranges deal slowly, and Ctrl-C is seen between batches


def batch_size(source: Source) -> int:
    rows = min(1 << 16, _BATCH_BYTES // len(source.known.row), int(_BATCH_NS / source.deal_ns))
    return rows // 64 * 64 or max(rows, 1)  # whole groups of lanes, if there is time for one


class Claim:
    """The deal numbers that one call takes. If the call fails they are given back, as far as
    no other thread has dealt since."""

    def __init__(self, cursor: Cursor) -> None:
        self._cursor, self._start, self._stop = cursor, 0, -1

    def take(self, n: int) -> int:
        start = self._cursor.take(n, DEAL_NUMBERS)
        if start is None:
            raise past_the_last_deal(self._cursor.position, n)
        if start != self._stop:
            self._start = start
        self._stop = start + n
        return start

    def keep_only_to(self, stop: int) -> None:
        self._cursor.give_back(stop, self._stop)
        self._stop = stop

    def left(self) -> int:
        return DEAL_NUMBERS - self._cursor.position

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: object, traceback: TracebackType | None
    ) -> None:
        if kind is not None:
            self._cursor.give_back(self._start, self._stop)


def meeting(where: Condition, deals: Deals) -> NDArray[np.bool_]:
    deals.cards.flags.writeable = False  # a condition that sorts in place would change them
    return row_mask(where(deals), len(deals), "where")


def _kept_rows(
    source: Source, claim: Claim, n: int, where: Condition, limit: int, threads: int | None
) -> Iterator[tuple[NDArray[np.uint8], NDArray[np.uint64]]]:
    # Small batches first, so that a request for a few deals does not pay for thousands.
    size, kept, tried, since_kept = max(256, 2 * n), 0, 0, 0
    while kept < n:
        if since_kept >= limit:
            raise InputError(
                f"none of the last {since_kept:,} deals met the condition ({tried:,} tried, "
                f"{kept:,} kept); if it is that rare, raise limit="
            )
        size = max(1, min(size, batch_size(source), limit - since_kept, claim.left()))
        start = claim.take(size)
        deals = source.deals(start, size, threads)
        rows = np.flatnonzero(meeting(where, deals))[: n - kept]
        kept, tried, since_kept = kept + len(rows), tried + size, since_kept + size
        if len(rows):
            since_kept = size - 1 - int(rows[-1])
            if kept == n:
                claim.keep_only_to(start + int(rows[-1]) + 1)
            yield deals.cards.take(rows, axis=0), rows.astype(np.uint64) + np.uint64(start)
        size *= 4


def next_deals(
    source: Source, claim: Claim, n: int, where: Condition | None, limit: int, threads: int | None
) -> Deals:
    """The next `n` deals, or the next `n` that meet the condition."""
    if where is None:
        return source.deals(claim.take(n), n, threads)
    cards, numbers = allocate((n, len(source.known.row))), allocate((n,), np.uint64)
    done = 0
    for rows, row_numbers in _kept_rows(source, claim, n, where, limit, threads):
        cards[done : done + len(rows)], numbers[done : done + len(rows)] = rows, row_numbers
        done += len(rows)
    return Deals(source.known, source.seed, cards, numbers)
