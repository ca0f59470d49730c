"""The file from which an interrupted run goes on.

It is a pickled dict of plain values, and then that pickle's SHA-256. Users store it, so every
later release must go on from it; tests/fixtures has one of each kind.
"""

import ast
import hashlib
import inspect
import linecache
import os
import pickle
import time
from typing import Any

import numpy as np

from fastdeck.dealing.deals import Deals
from fastdeck.dealing.known import Known
from fastdeck.errors import InputError
from fastdeck.export.files import PathLike, replacing
from fastdeck.simulation.statistic import Question, Values, columns_of, rounding

FORMAT = 1
SECONDS_APART = 10
_SHOWN = ("function", "exact", "rng", "start", "n", "batch", "target_stderr")


def _source(function: Any) -> str | None:
    """Without comments, or whatever shares a line with a lambda. None if Python cannot give it."""
    try:
        function = inspect.unwrap(getattr(function, "func", function))
        code = getattr(function, "__code__", None) or type(function).__call__.__code__
        tree = ast.parse("".join(linecache.getlines(code.co_filename)))
    except (AttributeError, SyntaxError, ValueError):
        return None
    places = [(line, column) for line, _, column, _ in code.co_positions() if column]
    around = [
        node
        for node in ast.walk(tree)
        if isinstance(node, ast.FunctionDef | ast.Lambda)
        and getattr(node, "name", "<lambda>") == code.co_name
        and any(
            (node.lineno, node.col_offset) < at < (node.end_lineno, node.end_col_offset)
            for at in places
        )
    ]
    return ast.unparse(around[-1]) if around else None


class Fingerprint:
    """Stands for a summary. It keeps, for each column of one batch, a sum that any change of a
    value moves, and how far another processor's rounding might move it."""

    def empty(self) -> Any:
        return []

    def add(self, total: Any, values: Values, deals: Deals) -> Any:
        weights = 2 + np.sin(deals.numbers % 2**32)
        with np.errstate(all="ignore"):  # the run itself refuses what is not finite
            return [
                (float(c @ weights), float(np.abs(c * weights).sum()) * max(rounding(c), 1e-13))
                for c in columns_of(values)
            ]


class Checkpoint:
    """`saved` is what the file holds, if there is one. `size` is the batch that it was made with,
    or else the one given."""

    def __init__(self, path: PathLike, size: int) -> None:
        self._name, self._path, self._due = os.fspath(path), os.path.realpath(path), 0.0
        self.saved = self._read() if os.path.exists(self._path) else {}
        self.size: int = self.saved.get("size", size)
        self._about: dict[str, Any] = {}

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
        if hashlib.sha256(stored[:-32]).digest() != stored[-32:]:
            raise self._refusal("is damaged, or is some other kind of file")
        saved: dict[str, Any] = pickle.loads(stored)
        if saved["format"] != FORMAT:
            raise self._refusal("is from a later release: upgrade fastdeck")
        return saved

    def belongs_to(self, call: dict[str, Any], known: Known, question: Question) -> None:
        """Refuses the file of any other call."""
        sources = {name: _source(function) for name, function in question._asdict().items()}
        call = {**call, "where": question.where is not None}
        self._about = {"call": call, "known": known.state(), "sources": sources}
        if not self.saved:
            return
        for name, then in self.saved["call"].items():
            if then != call[name]:
                shown = f"{name}={then}, not {call[name]}" if name in _SHOWN else f"another {name}="
                raise self._refusal(f"is from a run with {shown}")
        if Known.from_state(self.saved["known"]) != known:
            raise self._refusal("is from a dealer with another game, or other seats or known cards")
        for name, then in self.saved["sources"].items():
            if then and sources[name] and then != sources[name]:
                raise self._refusal(f"is from another {name}: its source has changed")

    def begins_with(self, fingerprint: list[tuple[float, float]]) -> None:
        """Refuses a file whose first batch had other values."""
        then = self._about["fingerprint"] = self.saved.get("fingerprint", fingerprint)
        pairs = zip(then, fingerprint, strict=False)
        if len(then) != len(fingerprint) or any(abs(a - b) > slack for (a, slack), (b, _) in pairs):
            raise self._refusal("is from another statistic or where: its first batch differs")

    def is_due(self) -> bool:
        """It is at first, so that a path that cannot be written is found early."""
        return time.monotonic() >= self._due

    def save(self, totals: dict[str, Any]) -> None:
        began = time.monotonic()
        stored = pickle.dumps({"format": FORMAT, "size": self.size, **self._about, **totals}, 4)
        with replacing(self._path) as file:
            file.writelines([stored, hashlib.sha256(stored).digest()])
        self._due = began + max(SECONDS_APART, 100 * (time.monotonic() - began))
