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
from fastdeck.simulation.checkpoint import Checkpoint
from fastdeck.simulation.examination import Fingerprint, Fingerprinter, examine, reached_by
from fastdeck.simulation.job import Job
from fastdeck.simulation.order_check import OrderCheck
from fastdeck.simulation.runs import Runs

MOST_ROWS = 10**11  # of an exact job
# A run is saved, and shows progress, only between tasks. So these are few enough to take under ten
# seconds at ten microseconds a deal. An exact job calls the statistic several times on each batch.
_BATCHES_IN_A_TASK = 16
_BATCHES_IN_A_SAVED_EXACT_TASK = 4
_MOST_BATCHES_SENT = 128  # to an executor at once
_SECONDS_SENT = 2


class Summary(Adder[Total], Protocol[Total]):
    """What is kept of a statistic."""

    def call(self) -> dict[str, Any]:
        """Return the arguments that decide what is kept, for a checkpoint to hold."""

    def state(self, total: Total) -> Any:
        """Return a total in plain values."""

    def restored(self, state: Any) -> Total:
        """Read what `state` gave."""

    def merge(self, total: Total, part: Total) -> Total:
        """Add a later part. It may change `total`."""

    def is_enough(self, total: Total) -> bool:
        """Say whether a target has been met."""

    def is_constant(self, total: Total) -> bool:
        """Say whether every deal of an exact job is known to have had the same value."""


class Summarised(NamedTuple, Generic[Total]):
    """A finished run."""

    total: Total
    known: Known
    runs: Runs | int  # or for an exact job, the number of the dealer's deals


class _Run:
    """Merges the tasks of one call, and saves their totals if there is a checkpoint."""

    def __init__(self, summary: Summary[Any], job: Job, file: Checkpoint | None, rows: range):
        self._summary = summary
        self._job = job
        self._file = file
        self._rows = rows
        self._ledger = Ledger()
        self._unsaved: Totals | None = None
        self._most_sent = _MOST_BATCHES_SENT
        self.totals = Totals(summary.empty(), 0, rows.start)

    def check_call(self, setup: Setup, key: Key | None, size: int) -> int:
        """Refuse the checkpoint of another call. Return the size of a batch, by default `size`."""
        job = self._job
        if job.batch:
            size = min(job.batch, self._rows.stop - self._rows.start)
        if self._file is None:
            return size
        call = self._summary.call() | {
            "exact": key is None,
            "rng": key and seed_text(key.seed),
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
        found, _ = run_tasks(task, [(0, 1)], 1, executor=self._job.executor)
        self._file.check_functions(found)
        self._most_sent = int(min(self._most_sent, _SECONDS_SENT / max(found.seconds, 1e-6)))
        if saved := self._file.saved:
            total = self._summary.restored(saved["total"])
            self.totals = Totals(total, saved["tried"], saved["stop"], saved.get("may_end", True))

    def _is_finished(self, totals: Totals) -> bool:
        is_enough = totals.may_end and self._summary.is_enough(totals.total)
        return is_enough or totals.stop == self._rows.stop

    def _save(self) -> None:
        if self._file and (totals := self._unsaved):
            state = totals._asdict() | {"total": self._summary.state(totals.total)}
            del state["uses"]
            self._file.save(state, self._is_finished(totals))

    def _merge(self, so_far: Totals, part: Totals) -> Totals:
        if part.uses:
            self._ledger.enter(part.uses)
        # Ctrl-C here may leave a total half changed, and then the last file stands.
        self._unsaved = None
        total = self._summary.merge(so_far.total, part.total)
        self._unsaved = Totals(total, so_far.tried + part.tried, part.stop, part.may_end)
        if self._file and self._file.is_due():
            self._save()
        return self._unsaved

    def finish(self, task: Callable[..., Totals], spans: Iterable[Span], size: int) -> None:
        """Run the tasks that are left. `size` is that of a batch."""
        job = self._job
        if self._is_finished(self.totals):
            return
        begun = self.totals.stop

        def rows_sent(first: int) -> int:
            """Start small, so that a short run is shared out, but soon make few calls."""
            most = min(self._most_sent * size, (self._rows.stop - begun) // 32)
            return 0 if job.batch else min((first - begun) // 2, most)

        unit = "deals" if job.n else "distinct deals"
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
                if self._file and job.executor is None:
                    self._file.note_writes(reached_by(job.question).parts)
                self._save()


def _sampled_spans(job: Job, rows: range, done: int, size: int) -> Iterator[Span]:
    """Each says whether a target is checked at its end. Those ends are frozen."""
    if job.batch:  # the statistic may be slow, so each call of it is a task
        for first, stop in even_spans(rows.stop - done, size):
            yield done + first, done + stop, True
        return
    step = _BATCHES_IN_A_TASK * size
    for start, end in simulation_spans(rows.start, job.n, size):
        for first in range(max(start, done), end, step):
            yield first, min(first + step, end), first + step >= end


def _sample(
    summary: Summary[Total], job: Job, file: Checkpoint | None, setup: Setup, key: Key, first: int
) -> Summarised[Total]:
    rows = range(first, first + job.n)
    run = _Run(summary, job, file, rows)
    size = run.check_call(setup, key, batch_size(setup))
    threads = 1 if job.threads else None
    task = SampledTask(summary, job.question, setup, key, size, threads, job.order)
    if file is not None:
        probe = task._replace(adder=Fingerprinter(), size=file.first_batch_size)
        run.resume(functools.partial(probe.first_batch, first))
    run.finish(task.summarise, _sampled_spans(job, rows, run.totals.stop, size), size)
    runs = {key.words: (key.seed, [(first, run.totals.stop)])}
    return Summarised(run.totals.total, setup.known, runs)


def _summarise_sample(
    summary: Summary[Total], dealer: Dealer, job: Job, file: Checkpoint | None
) -> Summarised[Total]:
    setup, key, cursor = parts_of(dealer)
    earlier = file.saved.get("call") if file else None
    if earlier and earlier["rng"] and not cursor.is_seeded:
        key = Key(seed_from_text(earlier["rng"]))
        first = first_deal(earlier["start"] if job.start is None else job.start, job.n)
        found = _sample(summary, job, file, setup, key, first)
        take_seed(dealer, key, _end_of(found) if job.start is None else dealer.position)
        return found
    if job.start is not None:
        return _sample(summary, job, file, setup, key, first_deal(job.start, job.n))
    with Reservation(cursor) as reserved:
        found = _sample(summary, job, file, setup, key, reserved.take(job.n))
        reserved.keep_only_to(_end_of(found))
    return found


def _end_of(sample: Summarised[Total]) -> int:
    assert isinstance(sample.runs, dict)
    [(_, [(_, stop)])] = sample.runs.values()
    return stop


def _summarise_every_deal(
    summary: Summary[Total], dealer: Dealer, job: Job, file: Checkpoint | None
) -> Summarised[Total]:
    setup, _, _ = parts_of(dealer)
    every = DistinctDeals(setup.known)
    rows = every.count(MOST_ROWS, "exact=True")
    run = _Run(summary, job, file, range(rows))
    size = run.check_call(setup, None, every.batch)
    # With `batch` the statistic may be slow, so each call of it is a task.
    step = size if job.batch else size * min(max(rows // (64 * size), 2), _MOST_BATCHES_SENT)
    new_check = functools.partial(
        OrderCheck, every, job.question, setup, rows, job.batch, job.order
    )
    if file is not None:
        # The first distinct deals are much alike, so the job is known by random ones if it can be.
        if setup.can_be_dealt():
            sample = SampledTask(Fingerprinter(), job.question, setup, Key(0), size, 1, job.order)
            run.resume(functools.partial(sample.first_batch, 0))
        else:
            probe = ExactTask(Fingerprinter(), every, new_check(), size)
            run.resume(functools.partial(probe.first_batch, rows, step))
        step = min(step, _BATCHES_IN_A_SAVED_EXACT_TASK * size)
    check = new_check()
    firsts = range(run.totals.stop, rows, step)
    spans = ((first, min(first + step, rows), every.kinds_of(first)) for first in firsts)
    run.finish(ExactTask(summary, every, check, size).summarise, spans, size)
    if not check.tries_every_order and summary.is_constant(run.totals.total):
        raise InputError(
            "the statistic had one value for every distinct deal, and not every order of their "
            "cards was tried. If it looks for cards in a certain order, deal those in rounds of "
            "their own, as Dealer.from_deck(deck, [1, 1, 3]) does. To find a card, compare with "
            'Card("As") and not with text. To count the deals that meet a condition, give the '
            "condition as the statistic"
        )
    tried = run.totals.tried if every.is_filtered else every.total_ways
    return Summarised(run.totals.total, setup.known, tried)


def summarise(summary: Summary[Total], dealer: Dealer, job: Job) -> Summarised[Total]:
    """Run a job."""
    file = None if job.checkpoint is None else Checkpoint(job.checkpoint)
    return (_summarise_sample if job.n else _summarise_every_deal)(summary, dealer, job, file)
