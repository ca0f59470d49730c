"""Dealing until enough deals meet a condition."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastdeck._core.key import Key
from fastdeck._support.checks import row_mask
from fastdeck._support.machine import allocate
from fastdeck._support.orders import Order, take_rows
from fastdeck._support.repeats import Ledger, Use, watched
from fastdeck.dealing.deals import Deals, deals_from
from fastdeck.dealing.frozen_counts import batch_size
from fastdeck.dealing.reservations import Reservation
from fastdeck.dealing.setup import Setup
from fastdeck.errors import InputError

Condition: TypeAlias = Callable[[Deals], NDArray[np.bool_]]


def meeting(where: Condition, deals: Deals, uses: list[Use]) -> NDArray[np.bool_]:
    """Say which deals meet the condition. Any seeded deals that it makes are added to `uses`."""
    deals.cards.flags.writeable = False  # a condition that sorts in place would change them
    return row_mask(watched(where, deals, uses), len(deals), "where")


def next_deals(
    setup: Setup,
    key: Key,
    reserved: Reservation,
    n: int,
    where: Condition | None,
    limit: int,
    threads: int | None,
    order: Order = "C",
) -> Deals:
    """Deal the next `n` deals, or the next `n` that meet the condition."""
    if where is None:
        return deals_from(setup, key, reserved.take(n), n, threads, order)
    cards = allocate((n, len(setup.known.row)), order=order)
    numbers = allocate((n,), np.uint64)
    # Small batches first, so that a request for a few deals does not pay for thousands.
    size = max(256, 2 * n)
    kept = 0
    tried = 0
    since_kept = 0
    largest = batch_size(setup)
    ledger = Ledger()
    while kept < n:
        if since_kept >= limit:
            raise InputError(
                f"none of the last {since_kept:,} deals met the condition ({tried:,} tried, "
                f"{kept:,} kept); if it is that rare, raise limit="
            )
        size = max(1, min(size, largest, limit - since_kept, reserved.left()))
        start = reserved.take(size)
        # Deals past the last one that is kept are given back, and so are no repeats next time.
        tried_cards = setup.cards(key.unwatched(), start, size, threads, order)
        deals = Deals(setup.known, key, tried_cards, range(start, start + size), setup)
        uses: list[Use] = []
        rows = np.flatnonzero(meeting(where, deals, uses))[: n - kept]
        ledger.enter(uses)
        kept += len(rows)
        tried += size
        since_kept += size
        if len(rows):
            used = int(rows[-1]) + 1
            since_kept = size - used
            setup.plan.note(key, start, used)
            if kept == n:
                reserved.keep_only_to(start + used)
            new = slice(kept - len(rows), kept)
            take_rows(deals.cards, rows, cards[new])
            numbers[new] = rows.astype(np.uint64) + np.uint64(start)
        size *= 4
    return Deals(setup.known, key, cards, numbers, setup)
