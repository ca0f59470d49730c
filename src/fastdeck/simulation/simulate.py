"""The mean of a statistic over many deals."""

from __future__ import annotations

import math
from typing import Any, NamedTuple, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from fastdeck._support.checks import positive_number
from fastdeck._support.executors import Executor
from fastdeck._support.orders import Order
from fastdeck._support.progress import Progress
from fastdeck.dealing.dealer import Dealer
from fastdeck.dealing.deals import Deals, ways_of
from fastdeck.dealing.search import Condition
from fastdeck.errors import InputError
from fastdeck.export.files import PathLike
from fastdeck.simulation.estimate import Estimate
from fastdeck.simulation.exact_sums import NO_SUMS, ExactSums, exact_sums_of
from fastdeck.simulation.job import read_job
from fastdeck.simulation.moments import NO_ROWS, Moments, moments_of
from fastdeck.simulation.runner import summarise
from fastdeck.simulation.statistic import Answers, Question, Statistic, by_name

_LARGEST = np.finfo(np.float64).max
_VARIED_ENOUGH = 100  # rows off the usual value, before a standard error is believed


def _not_finite(values: NDArray[Any], deals: Deals, name: str) -> InputError:
    row = int(np.abs(values).reshape(len(values), -1).max(axis=1).argmax())
    return InputError(
        f"{name} gave {values[row]} for deal {deals.numbers[row]}: "
        "its values, and their squares, must be finite"
    )


class _Mean(NamedTuple):
    """Its totals are `ExactSums` for an exact job, and `Moments` for any other."""

    exact: bool
    target: float | None

    def call(self) -> dict[str, Any]:
        return {"function": "simulate", "target_stderr": self.target}

    def state(self, total: Any) -> tuple[Any, ...]:
        return tuple(total if self.exact else total.with_numpy_numbers())

    def restored(self, state: tuple[Any, ...]) -> Any:
        return ExactSums(*state) if self.exact else Moments(*state)

    def empty(self) -> Any:
        return NO_SUMS if self.exact else NO_ROWS

    def add(self, total: Any, answers: Answers) -> Any:
        _, deals, values = answers
        assert values is not None
        if self.exact:
            for name, column in by_name(values).items():
                if column.dtype.kind == "f" and not (np.abs(column) <= _LARGEST).all():
                    raise _not_finite(column, deals, name)
            return total.merge(exact_sums_of(values, ways_of(deals)))
        more = moments_of(values)
        if not math.isfinite(
            more.squares if isinstance(more.squares, float) else more.squares.max()
        ):
            place = np.isfinite(more.squares).argmin() if more.names else 0
            name, column = list(by_name(values).items())[place]
            raise _not_finite(column, deals, name)
        return total.merge(more)

    def merge(self, total: Any, part: Any) -> Any:
        return total.merge(part)

    def is_constant(self, total: Any) -> bool:
        return bool(total.n and not total.std.any())

    def is_enough(self, total: Any) -> bool:
        if self.target is None:
            return False
        varied = total.n - total.usual_rows >= _VARIED_ENOUGH
        return bool(np.all(varied & (total.stderr <= self.target)))


def simulate(
    statistic: Statistic,
    dealer: Dealer,
    n: SupportsIndex | None = None,
    *,
    exact: bool = False,
    start: SupportsIndex | None = None,
    where: Condition | None = None,
    target_stderr: float | None = None,
    batch: SupportsIndex | None = None,
    threads: int | None = None,
    executor: Executor | None = None,
    checkpoint: PathLike | None = None,
    progress: Progress = None,
    order: Order = "F",
) -> Estimate:
    """Average a statistic over many deals, in constant memory.

    The answer is the same to the last bit on any number of threads and on any executor.

    Parameters
    ----------
    statistic : function
        From `Deals` to numbers or booleans of shape (rows,) or (rows, k), or to a dict of named
        columns. A name is text or an int, and a column has shape (rows,), or is one number.
    dealer : Dealer
        Its next `n` deals are used, and its position moves on.
    n : int
        How many deals are dealt.
    exact : bool
        Go through `Dealer.every_deal` in place of `n` deals, for an answer with no error. The
        dealer's position stays. A statistic or condition that is found to depend on the order of
        the cards within a round is refused.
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
        Call `statistic` and `where` from so many threads at once, or from every core for -1. They
        must then keep no state. By default they are called on the caller's thread alone, and only
        fastdeck's own work is shared out.
    executor : concurrent.futures executor or Dask Client, optional
        Runs the tasks in place of threads. `threads` then says how many workers it has,
        if it does not say so itself.
    checkpoint : str or path, optional
        A file for the totals so far. It is written about every ten seconds, at Ctrl-C or an error,
        and at the end. The same call goes on from it, and gives what an unbroken run gives. So does
        one with a larger `n` or a smaller target. The file of any other study is refused.
    progress : bool, function or None
        True shows a bar, and None shows one on a terminal. A function is called with each count
        of deals done.
    order : "F" or "C"
        Whether the cards of a batch lie in columns, where NumPy is mostly several times faster,
        or in rows, which suit sorting and compiled code that wants a row's cards together.

    Returns
    -------
    Estimate

    Examples
    --------
    >>> from fastdeck import ranks
    >>> def pair(deals):
    ...     first, second = ranks(deals.hand(0)).T
    ...     return first == second
    >>> round(simulate(pair, Dealer("holdem", 2, rng=1), 1_000_000).mean, 2)
    0.06
    >>> simulate(pair, Dealer.from_deck(range(52), 2), exact=True).fraction
    Fraction(1, 17)
    """
    target = None if target_stderr is None else positive_number(target_stderr, "target_stderr")
    job = read_job(
        Question(statistic, where),
        n=n,
        exact=exact,
        start=start,
        batch=batch,
        threads=threads,
        executor=executor,
        checkpoint=checkpoint,
        progress=progress,
        order=order,
    )
    if exact and target is not None:
        raise InputError("exact=True leaves no error, so it takes no target_stderr")
    mean = _Mean(exact, target)
    total, known, runs = summarise(mean, dealer, job)
    reached = None if target is None else mean.is_enough(total)
    return Estimate(total if exact else total.with_numpy_numbers(), known, runs, reached)
