"""The one runner of `simulate` and `histogram`, over sampled deals or over distinct ones."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Generic, NamedTuple, Protocol

from fastdeck._core.key import Key
from fastdeck._support.checks import first_deal
from fastdeck._support.progress import progress_bar
from fastdeck._support.repeats import Ledger
from fastdeck._support.seeds import seed_from_text, seed_text
from fastdeck._support.tasks import Span, even_spans, run_tasks
from fastdeck.dealing.dealer import Dealer, parts_of, take_seed
from fastdeck.dealing.every_deal import DistinctDeals
from fastdeck.dealing.frozen_counts import batch_size, simulation_spans
from fastdeck.dealing.known_cards import Known
from fastdeck.dealing.reservations import Reservation
from fastdeck.dealing.setup import Setup
from fastdeck.errors import InputError
from fastdeck.simulation.batches import Adder, ExactTask, SampledTask, Total, Totals
from fastdeck.simulation.checkpoint import Checkpoint, Saved
from fastdeck.simulation.examination import Fingerprint, Fingerprinter, examine, reached_by
from fastdeck.simulation.job import Job
from fastdeck.simulation.order_check import OrderCheck
from fastdeck.simulation.runs import Runs, SeedRuns

MOST_ROWS = 10**11  # of an exact job
# A run is saved, and shows progress, only between tasks. So these are few enough to take under ten
# seconds at ten microseconds a deal. An exact job calls the statistic several times on each batch.
_BATCHES_IN_A_TASK = 16
_BATCHES_IN_A_SAVED_EXACT_TASK = 4
_LEAST_BATCHES_IN_AN_EXACT_TASK = 2
_EXACT_TASKS = 64  # that a job is cut into, if the limits on a task's batches allow
MOST_BATCHES_SENT = 128  # to an executor at once
_SECONDS_SENT = 2  # of work at once, if a checkpoint has timed a batch
_LEAST_SENDINGS = 32  # that a run is cut into, so that the workers end together
_LEAST_SECONDS = 1e-6  # for a batch that was too quick for the clock


class Summary(Adder[Total], Protocol[Total]):
    """What is kept of a statistic."""

    def call(self) -> dict[str, object]:
        """Return the arguments that decide what is kept, for a checkpoint to hold."""

    def state(self, total: Total) -> object:
        """Return a total in plain values."""

    def restored(self, state: Any) -> Total:
        """Read what `state` gave."""

    def merge(self, total: Total, part: Total) -> Total:
        """Add a later part. It may change `total`."""

    def is_enough(self, total: Total) -> bool:
        """Say whether a target has been met."""

    def is_constant(self, total: Total) -> bool:
        """Say whether every deal of an exact job is known to have had the same value."""


class Merger(Generic[Total]):
    """The totals of one call, into which its tasks are merged, and which a checkpoint saves."""

    def __init__(
        self, summary: Summary[Total], job: Job, file: Checkpoint | None, rows: range
    ) -> None:
        self._summary = summary
        self._job = job
        self._file = file
        self._rows = rows
        self._ledger = Ledger()
        self._unsaved: Totals[Total] | None = None
        self._most_sent = MOST_BATCHES_SENT
        self.totals = Totals(summary.empty(), tried=0, stop=rows.start)

    def check_call(self, setup: Setup, key: Key | None, size: int) -> int:
        """Refuse the checkpoint of another call. Return the size of a batch, by default `size`.

        An exact job has no `key`.
        """
        job = self._job
        if job.batch:
            size = min(job.batch, self._rows.stop - self._rows.start)
        if self._file is None:
            return size
        call = self._summary.call() | {
            "exact": key is None,
            "rng": None if key is None else seed_text(key.seed),
            "start": self._rows.start,
            "n": job.n,
            "batch": job.batch,
            "where": job.question.where is not None,
            "by": job.question.by is not None,
        }
        self._file.check_call(call, setup.known, size)
        return self._file.size

    def resume(self, first_batch: Callable[[], Fingerprint]) -> None:
        """Refuse the checkpoint of other functions, and take up its totals."""
        assert self._file is not None
        task = functools.partial(examine, self._job.question, first_batch)
        examined, _ = run_tasks(task, [(0, 1)], threads=1, executor=self._job.executor)
        self._file.check_functions(examined)
        batches_in_time = _SECONDS_SENT / max(examined.seconds, _LEAST_SECONDS)
        self._most_sent = int(min(self._most_sent, batches_in_time))
        saved = self._file.saved
        if saved:
            total = self._summary.restored(saved["total"])
            self.totals = Totals(total, saved["tried"], saved["stop"], saved.get("may_end", True))

    def _is_finished(self, totals: Totals[Total]) -> bool:
        is_enough = totals.may_end and self._summary.is_enough(totals.total)
        return is_enough or totals.stop == self._rows.stop

    def _save(self) -> None:
        """Write the checkpoint, if there is one and the totals are whole and new."""
        totals = self._unsaved
        if self._file is None or totals is None:
            return
        state: Saved = {
            "total": self._summary.state(totals.total),
            "tried": totals.tried,
            "stop": totals.stop,
            "may_end": totals.may_end,
        }
        self._file.save(state, self._is_finished(totals))

    def _merge(self, so_far: Totals[Total], part: Totals[Total]) -> Totals[Total]:
        """Add the next task's totals, and save them if it is time to."""
        if part.uses:
            self._ledger.enter(part.uses)
        # Ctrl-C here may leave a total half changed, and then the last file stands.
        self._unsaved = None
        total = self._summary.merge(so_far.total, part.total)
        self._unsaved = Totals(total, so_far.tried + part.tried, part.stop, part.may_end)
        if self._file is not None and self._file.is_due():
            self._save()
        return self._unsaved

    def finish(self, task: Callable[..., Totals[Total]], spans: Iterable[Span], size: int) -> None:
        """Run the tasks that are left. `size` is that of a batch."""
        job = self._job
        if self._is_finished(self.totals):
            return
        begun = self.totals.stop
        most_rows_sent = min(self._most_sent * size, (self._rows.stop - begun) // _LEAST_SENDINGS)

        def rows_sent(first: int) -> int:
            """Start small, so that a short run is shared out, but soon make few calls."""
            return 0 if job.batch else min((first - begun) // 2, most_rows_sent)

        unit = "distinct deals" if job.is_exact else "deals"
        with progress_bar(job.progress, self._rows.stop - self._rows.start, unit) as advance:
            if begun > self._rows.start:
                advance(begun - self._rows.start)
            try:
                self.totals, _ = run_tasks(
                    task,
                    spans,
                    job.threads,
                    contextlib.nullcontext(advance),
                    merge=self._merge,
                    total=self.totals,
                    until=lambda so_far, _: self._is_finished(so_far),
                    executor=job.executor,
                    bundle=rows_sent,
                )
            finally:
                if self._file is not None and job.executor is None:
                    self._file.note_writes(reached_by(job.question).parts)
                self._save()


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
