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
from typing import Any

from fastdeck.dealing.known_cards import Known
from fastdeck.errors import InputError
from fastdeck.export.files import PathLike, remove_unfinished_copies, replacing
from fastdeck.simulation.examination import Examination, are_alike
from fastdeck.simulation.reach import Part, first_change, with_writes

FORMAT = 2
SECONDS_APART = 10
_DIGEST_BYTES = 32
_SHOWN = ("function", "exact", "rng", "start", "n", "batch", "target_stderr")
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class Checkpoint:
    """`saved` is what the file holds. It is empty if there is no file yet."""

    def __init__(self, path: PathLike) -> None:
        self._name = os.fspath(path)
        self._path = os.path.realpath(path)
        self._due = 0.0
        self._about: dict[str, Any] = {}
        self._parts: list[Part] = []
        self.saved = self._read() if os.path.exists(self._path) else {}

    def _refusal(self, fault: str) -> InputError:
        return InputError(
            f"the checkpoint {self._name} {fault}. It was left as it is; to begin afresh, "
            "delete it or give another name"
        )

    def _read(self) -> dict[str, Any]:
        if not os.path.isfile(self._path):
            raise self._refusal("is not an ordinary file")
        with open(self._path, "rb") as file:
            stored = file.read()
        if hashlib.sha256(stored[:-_DIGEST_BYTES]).digest() != stored[-_DIGEST_BYTES:]:
            raise self._refusal("is damaged, or is some other kind of file")
        saved: dict[str, Any] = pickle.loads(stored)
        if saved["format"] > FORMAT:
            raise self._refusal("is from a later release: upgrade fastdeck")
        return saved

    def _may_differ(self, name: str, now: Any) -> bool:
        """A run may be made longer. It cannot be made to end before the deals that it has done."""
        then = self.saved["call"]
        if name == "n":
            return bool(then["start"] + now >= self.saved["stop"])
        return name == "target_stderr" and (now or 0) <= (then[name] or 0)

    def check_call(self, call: dict[str, Any], known: Known, size: int) -> None:
        """Refuse the file of any other call. `size` is the batch, for a new file to record."""
        self._about = {"call": call, "known": known.state(), "size": self.saved.get("size", size)}
        then = self.saved.get("call", call)
        self._about["probed"] = self.saved.get("probed", then["n"])
        for name, now in call.items():
            before = then.get(name, False)
            if before != now and not self._may_differ(name, now):
                shown = f"{name}={before}, not {now}" if name in _SHOWN else f"another {name}="
                raise self._refusal(f"is from a run with {shown}")
        if self.saved and Known.from_state(self.saved["known"]) != known:
            raise self._refusal("is from a dealer with another game, or other seats or known cards")

    @property
    def size(self) -> int:
        """The batch that the run began with."""
        return int(self._about["size"])

    @property
    def first_batch_size(self) -> int:
        """How many deals the fingerprint is of. It is fewer if the run began with a small `n`."""
        return min(self.size, int(self._about["probed"]) or self.size)

    def check_functions(self, found: Examination) -> None:
        """Refuse the file of functions that do something else."""
        earlier = [Part(*part) for part in self.saved.get("parts", ())]
        is_same_python = self.saved.get("python") == found.python
        if earlier and (change := first_change(earlier, found.parts, is_same_python)):
            raise self._refusal(f"is from another study: {change} has changed")
        fingerprint = self.saved.get("fingerprint", found.fingerprint)
        if not are_alike(fingerprint, found.fingerprint):
            raise self._refusal("is from another study: its first batch differs")
        written = {part.name for part in earlier if part.is_written}
        self._parts = [
            part._replace(is_written=part.is_written or part.name in written)
            for part in found.parts
        ]
        self._about |= {"fingerprint": fingerprint, "python": found.python}
        remove_unfinished_copies(self._path)

    def note_writes(self, parts: list[Part]) -> None:
        """Take what the functions reach at the end, since some of their writes are rare."""
        self._parts = with_writes(self._parts, parts)

    def is_due(self) -> bool:
        """It is at first, so that a path that cannot be written is found early."""
        return time.monotonic() >= self._due

    def save(self, totals: dict[str, Any], is_finished: bool) -> None:
        """Write the file. A full disk leaves the earlier one, and does not end the run."""
        began = time.monotonic()
        parts = [tuple(part) for part in self._parts]
        stored = pickle.dumps({"format": FORMAT, **self._about, "parts": parts, **totals}, 4)
        try:
            with replacing(self._path) as file:
                file.writelines([stored, hashlib.sha256(stored).digest()])
        except OSError as error:
            has_begun = os.path.exists(self._path)
            is_full = error.errno in _NO_ROOM
            if not ((is_full and has_begun) or (is_finished and (is_full or has_begun))):
                raise
            logging.getLogger("fastdeck").warning("The checkpoint was not saved: %s", error)
        self._due = began + max(SECONDS_APART, 100 * (time.monotonic() - began))
