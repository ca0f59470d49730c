"""The mean of a statistic over many deals."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastdeck._support.checks import brief, check_callable, positive_number
from fastdeck._support.executors import Executor
from fastdeck._support.progress import Progress
from fastdeck.dealing.dealer import Dealer
from fastdeck.dealing.deals import Deals
from fastdeck.dealing.search import Condition
from fastdeck.errors import InputError, InputTypeError
from fastdeck.simulation.batches import checked_values, summarise
from fastdeck.simulation.estimate import Estimate
from fastdeck.simulation.moments import NO_ROWS, Moments, moments_of, named_moments_of

Statistic: TypeAlias = Callable[[Deals], ArrayLike | Mapping[str, ArrayLike]]

MOST_NAMES = 256  # each pair of them is summed too
_VARIED_ENOUGH = 100  # rows off the usual value, before a standard error is believed


def _named_columns(result: Mapping[Any, Any], rows: int) -> dict[str, NDArray[Any]]:
    if not 0 < len(result) <= MOST_NAMES:
        raise InputError(f"the statistic must name 1 to {MOST_NAMES} columns, not {len(result):,}")
    for name in result:
        if not isinstance(name, str):
            raise InputTypeError(f"a column's name must be text, not {brief(name)}")
    return {
        name: checked_values(values, rows, f"column {brief(name)}", columns=False)
        for name, values in result.items()
    }


def _not_finite(values: NDArray[Any], deals: Deals, name: str) -> InputError:
    row = int(np.abs(values).reshape(len(values), -1).max(axis=1).argmax())
    return InputError(
        f"{name} gave {values[row]} for deal {deals.numbers[row]}: "
        "its values, and their squares, must be finite"
    )


def _measure(result: object, deals: Deals) -> Moments:
    if isinstance(result, Mapping):
        columns = _named_columns(result, len(deals))
        moments = named_moments_of(columns, len(deals))
        for name, squares in zip(columns, moments.squares, strict=True):
            if not np.isfinite(squares):
                raise _not_finite(columns[name], deals, f"column {brief(name)}")
        return moments
    values = checked_values(result, len(deals))
    moments = moments_of(values)
    if not np.isfinite(moments.squares).all():
        raise _not_finite(values, deals, "the statistic")
    return moments


class _Mean(NamedTuple):
    statistic: Statistic
    target: float | None

    def empty(self) -> Moments:
        return NO_ROWS

    def add(self, total: Moments, deals: Deals) -> Moments:
        return total.merge(_measure(self.statistic(deals), deals))

    def merge(self, total: Moments, part: Moments) -> Moments:
        return total.merge(part)

    def is_enough(self, total: Moments) -> bool:
        if self.target is None:
            return False
        varied = total.n - total.usual_rows >= _VARIED_ENOUGH
        return bool(np.all(varied & (total.stderr <= self.target)))


def simulate(
    statistic: Statistic,
    dealer: Dealer,
    n: SupportsIndex,
    *,
    start: SupportsIndex | None = None,
    where: Condition | None = None,
    target_stderr: float | None = None,
    batch: SupportsIndex | None = None,
    threads: int | None = None,
    executor: Executor | None = None,
    progress: Progress = None,
) -> Estimate:
    """Average a statistic over many deals, in constant memory.

    The answer is the same to the last bit on any number of threads and on any executor.

    Parameters
    ----------
    statistic : function
        From `Deals` to numbers or booleans of shape (rows,) or (rows, k), or to a dict of named
        columns, each of shape (rows,). It is called from several threads unless `threads` is 1.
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
    batch : int, optional
        The deals in each call of the statistic. Give it for a slow one: each call is then shared
        out, shown and checked against the target by itself. By default, what fits the cache.
    threads : int, optional
        By default, as many as the job gains from.
    executor : concurrent.futures executor or Dask Client, optional
        Runs the tasks in place of threads. `threads` then says how many workers it has,
        if it does not say so itself.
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
    target = None if target_stderr is None else positive_number(target_stderr, "target_stderr")
    mean = _Mean(statistic, target)
    total, known, runs = summarise(
        mean, dealer, n, start, where, batch, threads, executor, progress
    )
    return Estimate(total, known, runs, None if target is None else mean.is_enough(total))
