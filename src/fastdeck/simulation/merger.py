"""The merging of a run's tasks into one total, and the saving of that in a checkpoint."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Callable, Iterable
from typing import Any, Generic, Protocol

from fastdeck._core.key import Key
from fastdeck._support.executors import workers_of
from fastdeck._support.progress import progress_bar
from fastdeck._support.repeats import Ledger
from fastdeck._support.seeds import seed_text
from fastdeck._support.tasks import Span, run_tasks
from fastdeck.dealing.setup import Setup
from fastdeck.simulation.batches import Adder, Total, Totals
from fastdeck.simulation.checkpoint import Checkpoint, Saved
from fastdeck.simulation.examination import Fingerprint, examine, reached_by
from fastdeck.simulation.job import Job

MOST_BATCHES_SENT = 128  # to an executor at once
_SECONDS_SENT = 2  # of work at once, if a checkpoint has timed a batch
_SENDINGS_FOR_A_WORKER = 8  # at least, so that all of them finish at about the same time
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
        workers = 1 if job.executor is None else workers_of(job.executor, job.threads)
        even_share = (self._rows.stop - begun) // (_SENDINGS_FOR_A_WORKER * workers)
        most_rows_sent = min(self._most_sent * size, even_share)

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
