"""The mean of a statistic over many deals."""

from __future__ import annotations

from collections.abc import Sequence
from typing import SupportsIndex, overload

from fastdeck._support.checks import positive_number
from fastdeck._support.executors import Executor
from fastdeck._support.orders import Order
from fastdeck._support.progress import Progress
from fastdeck.dealing.dealer import Dealer
from fastdeck.dealing.search import Condition
from fastdeck.errors import InputError
from fastdeck.export.files import PathLike
from fastdeck.simulation.estimate import Estimate
from fastdeck.simulation.group_keys import checked_names
from fastdeck.simulation.groups import Groups
from fastdeck.simulation.job import Job, read_job
from fastdeck.simulation.means import ExactMean, GroupMeans, SampledMean
from fastdeck.simulation.runner import summarise
from fastdeck.simulation.statistic import Grouper, Name, Question, Statistic


def _exact_estimate(dealer: Dealer, job: Job) -> Estimate:
    sums, known, tried = summarise(ExactMean(), dealer, job)
    return Estimate(sums, known, tried)


def _sampled_estimate(dealer: Dealer, job: Job, target: float | None) -> Estimate:
    mean = SampledMean(target)
    moments, known, runs = summarise(mean, dealer, job)
    reached = None if target is None else mean.is_enough(moments)
    return Estimate(moments.with_numpy_numbers(), known, runs, reached)


def _groups(dealer: Dealer, job: Job, target: float | None, names: object) -> Groups:
    group_names = None if names is None else checked_names(names)
    named = 0 if group_names is None else len(group_names)
    means = GroupMeans(job.is_exact, target, named)
    total, known, runs = summarise(means, dealer, job)
    reached = None if target is None else means.is_enough(total)
    return Groups(total, group_names, known, runs, reached)


@overload
def simulate(
    statistic: Statistic,
    dealer: Dealer,
    n: SupportsIndex | None = None,
    *,
    exact: bool = False,
    start: SupportsIndex | None = None,
    where: Condition | None = None,
    by: None = None,
    names: None = None,
    target_stderr: float | None = None,
    batch: SupportsIndex | None = None,
    threads: int | None = None,
    executor: Executor | None = None,
    checkpoint: PathLike | None = None,
    progress: Progress = None,
    order: Order = "F",
) -> Estimate: ...


@overload
def simulate(
    statistic: Statistic,
    dealer: Dealer,
    n: SupportsIndex | None = None,
    *,
    exact: bool = False,
    start: SupportsIndex | None = None,
    where: Condition | None = None,
    by: Grouper,
    names: Sequence[Name] | None = None,
    target_stderr: float | None = None,
    batch: SupportsIndex | None = None,
    threads: int | None = None,
    executor: Executor | None = None,
    checkpoint: PathLike | None = None,
    progress: Progress = None,
    order: Order = "F",
) -> Groups: ...


def simulate(
    statistic: Statistic,
    dealer: Dealer,
    n: SupportsIndex | None = None,
    *,
    exact: bool = False,
    start: SupportsIndex | None = None,
    where: Condition | None = None,
    by: Grouper | None = None,
    names: Sequence[Name] | None = None,
    target_stderr: float | None = None,
    batch: SupportsIndex | None = None,
    threads: int | None = None,
    executor: Executor | None = None,
    checkpoint: PathLike | None = None,
    progress: Progress = None,
    order: Order = "F",
) -> Estimate | Groups:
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
    by : function, optional
        From `Deals` to a whole number or a boolean for each, which is the key of its group. Each
        group then gets an estimate of its own.
    names : list of str or int, optional
        A name for each group. The keys are then places in this list.
    target_stderr : float, optional
        End early, once the standard error of every column is this small, in every group that has
        occurred. Each must also have left its usual value 100 times, so one that is constant never
        meets a target.
    batch : int, optional
        The deals in each call of the statistic. Give it for a slow one: each call is then shared
        out, shown and checked against the target by itself. By default, what fits the cache.
    threads : int, optional
        Call your functions from so many threads at once, or from every core for -1. They must
        then keep no state. By default they are called on the caller's thread alone, and only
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
    Estimate, or Groups if `by` is given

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
        Question(statistic, where, by),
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
    if by is not None:
        return _groups(dealer, job, target, names)
    if names is not None:
        raise InputError("names are for the groups of by=; to name columns, return a dict")
    if job.is_exact:
        return _exact_estimate(dealer, job)
    return _sampled_estimate(dealer, job, target)
