"""The mean of a statistic over many deals."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Callable
from typing import SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from fastdeck._core.key import Key
from fastdeck._support.checks import (
    brief,
    check_callable,
    deal_count,
    first_deal,
    plain_array,
    positive_number,
)
from fastdeck._support.executors import Executor, check_executor
from fastdeck._support.progress import Progress, check_progress, progress_bar
from fastdeck._support.seeds import seed_text
from fastdeck._support.tasks import check_threads, results, threads_for
from fastdeck.dealing.checkpoints import batch_size, simulation_spans
from fastdeck.dealing.dealer import Dealer, parts_of
from fastdeck.dealing.deals import Deals
from fastdeck.dealing.reservations import Reservation
from fastdeck.dealing.search import Condition, meeting
from fastdeck.dealing.setup import Setup
from fastdeck.errors import InputError, InputTypeError
from fastdeck.montecarlo.estimate import Estimate
from fastdeck.montecarlo.moments import NO_ROWS, Moments, moments_of

Statistic: TypeAlias = Callable[[Deals], ArrayLike]

_VARIED_ENOUGH = 100  # rows off the usual value, before a standard error is believed


def _measure_batch(statistic: Statistic, where: Condition | None, deals: Deals) -> Moments:
    if where is not None:
        deals = deals[meeting(where, deals)]
        if not deals:
            return NO_ROWS
    values = plain_array(statistic(deals), "the statistic's result")
    if values.dtype.kind not in "biuf":
        raise InputTypeError(f"the statistic must give numbers or booleans, not {values.dtype}")
    if values.ndim not in (1, 2) or len(values) != len(deals) or not values.size:
        raise InputError(
            f"the statistic must give shape ({len(deals)},) or ({len(deals)}, k), "
            f"a row for each deal, not {values.shape}"
        )
    moments = moments_of(values)
    if not np.isfinite(moments.squares).all():
        row = int(np.abs(values).reshape(len(values), -1).max(axis=1).argmax())
        raise InputError(
            f"the statistic gave {values[row]} for deal {deals.numbers[row]}: "
            "its values, and their squares, must be finite"
        )
    return moments


def _measure(
    statistic: Statistic,
    where: Condition | None,
    setup: Setup,
    key: Key,
    size: int,
    stopped: list[bool],
    first: int,
    stop: int,
) -> tuple[int, Moments]:
    """`stopped` is shared with threads, which leave early once it has an entry."""
    total = NO_ROWS
    for start in range(first, stop, size):
        if stopped:
            break
        count = min(size, stop - start)
        try:
            total = total.merge(_measure_batch(statistic, where, setup.deals(key, start, count, 1)))
        except Exception as error:
            error.add_note(
                f"in deals {start} to {start + count - 1} of seed {seed_text(key.seed)}: "
                f"dealer[{start}:{start + count}] gives them again"
            )
            raise
    return stop, total


def _meets(moments: Moments, target: float) -> bool:
    varied = moments.n - moments.usual_rows >= _VARIED_ENOUGH
    return bool(np.all(varied & (moments.stderr <= target)))


def simulate(
    statistic: Statistic,
    dealer: Dealer,
    n: SupportsIndex,
    *,
    start: SupportsIndex | None = None,
    where: Condition | None = None,
    target_stderr: float | None = None,
    threads: int | None = None,
    executor: Executor | None = None,
    progress: Progress = None,
) -> Estimate:
    """Average a statistic over many deals, in constant memory.

    The answer is the same to the last bit on any number of threads and on any executor.

    Parameters
    ----------
    statistic : function
        From `Deals` to numbers or booleans of shape (rows,) or (rows, k). It is called from
        several threads unless `threads` is 1.
    dealer : Dealer
        Its next `n` deals are used, and its position moves on.
    n : int
        How many deals are dealt.
    start : int, optional
        Begin at this deal, and leave the dealer's position alone.
    where : function, optional
        From `Deals` to one boolean a row. Only those of the `n` deals that meet it count.
    target_stderr : float, optional
        End early, once every column's standard error is this small.
    threads : int, optional
        By default, as many as the job gains from.
    executor : concurrent.futures executor or Dask Client, optional
        Runs the tasks in place of threads.
    progress : bool, function or None
        True shows a bar, and None shows one on a terminal. A function is called with each count
        of deals done.

    Returns
    -------
    Estimate

    Examples
    --------
    >>> def pair(deals):
    ...     return deals.hands[:, 0, 0] // 4 == deals.hands[:, 0, 1] // 4
    >>> round(simulate(pair, Dealer("holdem", 2, rng=1), 1_000_000).mean, 2)
    0.06
    """
    check_callable(statistic, "statistic")
    if not isinstance(dealer, Dealer):
        raise InputTypeError(f"dealer must be a Dealer, not {brief(dealer)}")
    if where is not None:
        check_callable(where, "where")
    n, threads = deal_count(n, least=1), check_threads(threads)
    target = None if target_stderr is None else positive_number(target_stderr, "target_stderr")
    check_executor(executor)
    check_progress(progress)

    setup, key, cursor = parts_of(dealer)
    size = batch_size(setup)
    stopped: list[bool] = []
    task = functools.partial(_measure, statistic, where, setup, key, size, stopped)
    with Reservation(cursor) as reserved:
        done = first = reserved.take(n) if start is None else first_deal(start, n)
        cuts = simulation_spans(first, n, size)
        workers = threads_for(threads, n * setup.deal_ns / 4)
        total, parts = NO_ROWS, results(task, cuts, workers, executor, stopped)
        with contextlib.closing(parts), progress_bar(progress, n, "deals") as advance:
            for stop, moments in parts:
                total = total.merge(moments)
                advance(stop - done)
                done = stop
                if target is not None and _meets(total, target):
                    break
        if start is None:
            reserved.keep_only_to(done)
    reached = None if target is None else _meets(total, target)
    return Estimate(total, setup.known, [(key.seed, range(first, done))], reached)
