"""The file from which an interrupted run goes on.

It is a pickled dict of plain values, and then that pickle's SHA-256. Users store it, so every
later release must go on from it; tests/fixtures has one of each kind. Format 1 has no "parts", and
is known by its first batch alone.
"""

import errno
import hashlib
import logging
import os
import pickle
import time
from typing import Any, TypedDict

from fastdeck.dealing.known_cards import Known
from fastdeck.errors import InputError
from fastdeck.export.files import PathLike, remove_unfinished_copies, replacing
from fastdeck.simulation.examination import Examination, Fingerprint, are_alike
from fastdeck.simulation.parts import Part, first_change, with_writes

FORMAT = 2
SECONDS_APART = 10
_RUN_TIME_FOR_EACH_SAVE = 100  # a slow save is made so seldom that it takes a hundredth of the time
_PICKLE_PROTOCOL = 4
_DIGEST_BYTES = 32
_SHOWN = ("function", "exact", "rng", "start", "n", "batch", "target_stderr")  # in a refusal
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class Saved(TypedDict, total=False):
    """The dict in a checkpoint's file, or a part of it."""

    format: int
    call: dict[str, Any]  # the arguments, by name
    known: tuple[object, ...]  # as `Known.state` gives it
    size: int  # of a batch
    probed: int  # the `n` that the run began with
    fingerprint: Fingerprint
    python: str
    parts: list[tuple[Any, ...]]  # the fields of each `Part`
    total: object  # as the summary's `state` gives it
    tried: int
    stop: int
    may_end: bool


class Checkpoint:
    """One run's file. `saved` is what it held at the start, and is empty if there was none."""

    def __init__(self, path: PathLike) -> None:
        self._name = os.fspath(path)
        self._path = os.path.realpath(path)
        self._due = 0.0
        self._about: Saved = {}  # what is the same in every save
        self._parts: list[Part] = []
        self.saved: Saved = self._read() if os.path.exists(self._path) else {}

    def _refusal(self, fault: str) -> InputError:
        return InputError(
            f"the checkpoint {self._name} {fault}. It was left as it is; to begin afresh, "
            "delete it or give another name"
        )

    def _read(self) -> Saved:
        """Return what the file holds, and refuse one that is damaged or too new."""
        if not os.path.isfile(self._path):
            raise self._refusal("is not an ordinary file")
        with open(self._path, "rb") as file:
            stored = file.read()
        if hashlib.sha256(stored[:-_DIGEST_BYTES]).digest() != stored[-_DIGEST_BYTES:]:
            raise self._refusal("is damaged, or is some other kind of file")
        saved: Saved = pickle.loads(stored)
        if saved["format"] > FORMAT:
            raise self._refusal("is from a later release: upgrade fastdeck")
        return saved

    def _may_differ(self, name: str, call: dict[str, Any]) -> bool:
        """Say whether an argument of `call` may differ as it does from the saved one.

        A run may be made longer. It cannot be made to end before the deals that it has done.
        """
        earlier = self.saved["call"]
        if name == "n":
            return bool(earlier["start"] + call["n"] >= self.saved["stop"])
        if name == "target_stderr":  # no target is as strict as one of 0
            return (call[name] or 0) <= (earlier[name] or 0)
        return False

    def check_call(self, call: dict[str, object], known: Known, size: int) -> None:
        """Refuse the file of any other call. `size` is the batch, for a new file to record."""
        earlier: dict[str, Any] = self.saved.get("call", call)
        self._about = {
            "call": call,
            "known": known.state(),
            "size": self.saved.get("size", size),
            "probed": self.saved.get("probed", earlier["n"]),
        }
        for name, now in call.items():
            before = earlier.get(name, False)
            if before != now and not self._may_differ(name, call):
                shown = f"{name}={before}, not {now}" if name in _SHOWN else f"another {name}="
                raise self._refusal(f"is from a run with {shown}")
        if self.saved and Known.from_state(self.saved["known"]) != known:
            raise self._refusal("is from a dealer with another game, or other seats or known cards")

    @property
    def size(self) -> int:
        """The batch that the run began with."""
        return self._about["size"]

    @property
    def first_batch_size(self) -> int:
        """How many deals the fingerprint is of. It is fewer if the run began with a small `n`."""
        deals = self._about["probed"]  # which is 0 for an exact job
        return min(self.size, deals) if deals else self.size

    def check_functions(self, examined: Examination) -> None:
        """Refuse the file of functions that do something else."""
        earlier = [Part(*part) for part in self.saved.get("parts", ())]
        if earlier:
            is_same_python = self.saved.get("python") == examined.python
            change = first_change(earlier, examined.parts, is_same_python)
            if change:
                raise self._refusal(f"is from another study: {change} has changed")
        fingerprint = self.saved.get("fingerprint", examined.fingerprint)
        if not are_alike(fingerprint, examined.fingerprint):
            raise self._refusal("is from another study: its first batch differs")
        written = {part.name for part in earlier if part.is_written}
        self._parts = [
            part._replace(is_written=part.is_written or part.name in written)
            for part in examined.parts
        ]
        self._about["fingerprint"] = fingerprint
        self._about["python"] = examined.python
        remove_unfinished_copies(self._path)

    def note_writes(self, parts: list[Part]) -> None:
        """Take what the functions reach at the end, since some of their writes are rare."""
        self._parts = with_writes(self._parts, parts)

    def is_due(self) -> bool:
        """Say whether to save now. The first is due at once, so that a bad path is found early."""
        return time.monotonic() >= self._due

    def _may_pass_over(self, error: OSError, is_finished: bool) -> bool:
        """Say whether a failed save should only be logged. A finished result is worth more."""
        has_earlier_file = os.path.exists(self._path)
        is_full = error.errno in _NO_ROOM
        if is_finished:
            return is_full or has_earlier_file
        return is_full and has_earlier_file

    def save(self, totals: Saved, is_finished: bool) -> None:
        """Write the file. A full disk leaves the earlier one, and does not end the run."""
        began = time.monotonic()
        parts = [tuple(part) for part in self._parts]
        contents = {"format": FORMAT, **self._about, "parts": parts, **totals}
        stored = pickle.dumps(contents, _PICKLE_PROTOCOL)
        try:
            with replacing(self._path) as file:
                file.writelines([stored, hashlib.sha256(stored).digest()])
        except OSError as error:
            if not self._may_pass_over(error, is_finished):
                raise
            logging.getLogger("fastdeck").warning("The checkpoint was not saved: %s", error)
        seconds = time.monotonic() - began
        self._due = began + max(SECONDS_APART, _RUN_TIME_FOR_EACH_SAVE * seconds)
