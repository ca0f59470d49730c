"""The one runner of `simulate` and `histogram`, over sampled deals or over distinct ones."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator
from typing import Generic, NamedTuple

from fastdeck._core.key import Key
from fastdeck._support.checks import first_deal
from fastdeck._support.seeds import seed_from_text
from fastdeck._support.tasks import Span, even_spans
from fastdeck.dealing.dealer import Dealer, parts_of, take_seed
from fastdeck.dealing.every_deal import DistinctDeals
from fastdeck.dealing.frozen_counts import batch_size, simulation_spans
from fastdeck.dealing.known_cards import Known
from fastdeck.dealing.reservations import Reservation
from fastdeck.dealing.setup import Setup
from fastdeck.errors import InputError
from fastdeck.simulation.batches import ExactTask, SampledTask, Total, Totals
from fastdeck.simulation.checkpoint import Checkpoint
from fastdeck.simulation.examination import Fingerprint, Fingerprinter
from fastdeck.simulation.job import Job
from fastdeck.simulation.merger import MOST_BATCHES_SENT, Merger, Summary
from fastdeck.simulation.order_check import OrderCheck
from fastdeck.simulation.runs import Runs, SeedRuns

MOST_ROWS = 10**11  # of an exact job
# A run is saved, and shows progress, only between tasks. So these are few enough to take under ten
# seconds at ten microseconds a deal. An exact job calls the statistic several times on each batch.
_BATCHES_IN_A_TASK = 16
_BATCHES_IN_A_SAVED_EXACT_TASK = 4
_LEAST_BATCHES_IN_AN_EXACT_TASK = 2
_EXACT_TASKS = 64  # that a job is cut into, if the limits on a task's batches allow


class Summarised(NamedTuple, Generic[Total]):
    """A finished run."""

    total: Total
    known: Known
    runs: Runs | int  # or for an exact job, the number of the dealer's deals


def _sampled_spans(job: Job, start: int, done: int, size: int) -> Iterator[Span]:
    """Yield a span for each task of a run from deal `start`, which has been done up to `done`.

    Each says whether a target is checked at its end. Those ends are frozen.
    """
    if job.batch:  # the statistic may be slow, so each call of it is a task
        for first, stop in even_spans(start + job.n - done, size):
            yield done + first, done + stop, True
        return
    step = _BATCHES_IN_A_TASK * size
    for frozen_start, frozen_stop in simulation_spans(start, job.n, size):
        for first in range(max(frozen_start, done), frozen_stop, step):
            stop = min(first + step, frozen_stop)
            may_end = stop == frozen_stop
            yield first, stop, may_end


def _sample(
    summary: Summary[Total], job: Job, file: Checkpoint | None, setup: Setup, key: Key, first: int
) -> Totals[Total]:
    """Run a job over the deals of `key`, from deal number `first`."""
    merger = Merger(summary, job, file, range(first, first + job.n))
    size = merger.check_call(setup, key, batch_size(setup))
    dealing_threads = 1 if job.threads else None
    if file is not None:
        probe = SampledTask(
            Fingerprinter(),
            job.question,
            setup,
            key,
            file.first_batch_size,
            dealing_threads,
            job.order,
        )
        merger.resume(functools.partial(probe.first_batch, first))
    task = SampledTask(summary, job.question, setup, key, size, dealing_threads, job.order)
    merger.finish(task.summarise, _sampled_spans(job, first, merger.totals.stop, size), size)
    return merger.totals


def _summarise_sample(
    summary: Summary[Total], dealer: Dealer, job: Job, file: Checkpoint | None
) -> Summarised[Total]:
    """Choose the seed and the first deal of a sample, run it, and move the dealer on."""
    setup, key, cursor = parts_of(dealer)
    earlier_call = None if file is None else file.saved.get("call")
    if earlier_call and earlier_call["rng"] and not cursor.is_seeded:
        # An unseeded dealer has a new seed in each process, so it takes that of the checkpoint.
        key = Key(seed_from_text(earlier_call["rng"]))
        start = earlier_call["start"] if job.start is None else job.start
        first = first_deal(start, job.n)
        totals = _sample(summary, job, file, setup, key, first)
        position = totals.stop if job.start is None else dealer.position
        take_seed(dealer, key, position)
    elif job.start is not None:
        first = first_deal(job.start, job.n)
        totals = _sample(summary, job, file, setup, key, first)
    else:
        with Reservation(cursor) as reserved:
            first = reserved.take(job.n)
            totals = _sample(summary, job, file, setup, key, first)
            reserved.keep_only_to(totals.stop)
    runs = {key.words: SeedRuns(key.seed, [range(first, totals.stop)])}
    return Summarised(totals.total, setup.known, runs)


def _exact_task_rows(job: Job, rows: int, size: int) -> int:
    """Return how many of an exact job's `rows` go in a task. `size` is that of a batch."""
    if job.batch:  # the statistic may be slow, so each call of it is a task
        return size
    batches = max(rows // (_EXACT_TASKS * size), _LEAST_BATCHES_IN_AN_EXACT_TASK)
    return min(batches, MOST_BATCHES_SENT) * size


def _exact_probe(
    job: Job, setup: Setup, every: DistinctDeals, rows: int, size: int
) -> Callable[[], Fingerprint]:
    """Return the call that takes the fingerprint of an exact job."""
    # The first distinct deals are much alike, so the job is known by random ones if it can be.
    if setup.can_be_dealt():
        sample = SampledTask(Fingerprinter(), job.question, setup, Key(0), size, 1, job.order)
        return functools.partial(sample.first_batch, 0)
    check = OrderCheck(every, job.question, setup, rows, job.batch, job.order)
    task = ExactTask(Fingerprinter(), every, check, size)
    return functools.partial(task.first_batch, rows, _exact_task_rows(job, rows, size))


def _summarise_every_deal(
    summary: Summary[Total], dealer: Dealer, job: Job, file: Checkpoint | None
) -> Summarised[Total]:
    """Run a job over all of a dealer's distinct deals."""
    setup, _, _ = parts_of(dealer)
    every = DistinctDeals(setup.known)
    rows = every.count(MOST_ROWS, "exact=True")
    merger = Merger(summary, job, file, range(rows))
    size = merger.check_call(setup, None, every.batch)
    step = _exact_task_rows(job, rows, size)
    if file is not None:
        merger.resume(_exact_probe(job, setup, every, rows, size))
        step = min(step, _BATCHES_IN_A_SAVED_EXACT_TASK * size)
    check = OrderCheck(every, job.question, setup, rows, job.batch, job.order)
    task = ExactTask(summary, every, check, size)
    firsts = range(merger.totals.stop, rows, step)
    spans = ((first, min(first + step, rows), every.kinds_of(first)) for first in firsts)
    merger.finish(task.summarise, spans, size)
    totals = merger.totals
    if not check.tries_every_order and summary.is_constant(totals.total):
        raise InputError(
            "the statistic had one value for every distinct deal, and not every order of their "
            "cards was tried. If it looks for cards in a certain order, deal those in rounds of "
            "their own, as Dealer.from_deck(deck, [1, 1, 3]) does. To find a card, compare with "
            'Card("As") and not with text. To count the deals that meet a condition, give the '
            "condition as the statistic"
        )
    tried = totals.tried if every.is_filtered else every.total_ways
    return Summarised(totals.total, setup.known, tried)


def summarise(summary: Summary[Total], dealer: Dealer, job: Job) -> Summarised[Total]:
    """Run a job over a dealer's deals, and return what `summary` keeps of them."""
    file = None if job.checkpoint is None else Checkpoint(job.checkpoint)
    if job.is_exact:
        return _summarise_every_deal(summary, dealer, job, file)
    return _summarise_sample(summary, dealer, job, file)
