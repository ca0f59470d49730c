"""Compares the deals with each other, to see a rig that comes and goes.

Fair deals are as likely in one order as in another. So, given how many deals have an event, the
number in a stretch of them is hypergeometric, and so is the number that follow one another.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastdeck.fairness.outcome import Outcome, shares_apart
from fastdeck.fairness.scans import count_marks
from fastdeck.fairness.tails import worst_event

_BLOCK = 16  # the deals in the smallest block, whose marks are the bits of a word
_WIDTHS = range(3, 8)  # a stretch is so many blocks of one size
_LONGEST = 0.6  # of all the deals: past that, it is the rest that should be named
_LAGS = 2
_AT_ONCE = 2**18  # deals


class _Scale:
    """Each event's fewest and most in a stretch of blocks of one size, and where those start."""

    def __init__(self, block: int, events: int) -> None:
        self.block, self.blocks = block, 0
        self.counts = np.zeros((len(_WIDTHS), 2, events), np.int64)
        self.counts[:, 0] = block * max(_WIDTHS)
        self.starts = np.zeros_like(self.counts)
        self._last = np.zeros((events, 0), np.min_scalar_type(block * max(_WIDTHS)))

    def add(self, blocks: NDArray[Any]) -> Any:
        """Takes counts by event and block, and gives those of the new blocks of twice the size."""
        first, paired = self.blocks - self._last.shape[1], self.blocks - self.blocks % 2
        sums = held = np.hstack([self._last, blocks.astype(self._last.dtype, copy=False)])
        for width in range(2, min(max(_WIDTHS), held.shape[1]) + 1):
            sums = sums[:, :-1] + held[:, width - 1 :]
            if width in _WIDTHS:
                self._keep_extremes(_WIDTHS.index(width), sums, first)
        self.blocks += blocks.shape[1]
        self._last = held[:, 1 - max(_WIDTHS) :].copy()
        return np.add(held[:, paired - first : -1 : 2], held[:, paired - first + 1 :: 2])

    def _keep_extremes(self, width: int, sums: NDArray[Any], first: int) -> None:
        found, (fewest, most) = (sums.min(axis=1), sums.max(axis=1)), self.counts[width]
        for side, beyond in enumerate([found[0] < fewest, found[1] > most]):
            self.counts[width, side, beyond] = counts = found[side][beyond]
            self.starts[width, side, beyond] = first + (sums[beyond] == counts[:, None]).argmax(1)


class Stretches:
    def __init__(self, events: list[str]) -> None:
        self._events, self._n = events, 0
        self._scales: list[_Scale] = []
        self._totals = np.zeros((1 + _LAGS, len(events)), np.int64)  # in all, and again by lag
        self._waiting = [np.zeros((len(events), 2), np.uint8)]  # after the last word counted

    def add(self, marks: NDArray[np.bool_]) -> None:
        """By event and deal. Only the last call may have deals that do not fill a block."""
        self._n += marks.shape[1]
        self._waiting.append(np.packbits(marks, axis=1, bitorder="little"))
        if self._n % _AT_ONCE == 0:
            self._count()

    def _count(self) -> None:
        filler = self._waiting[0][:, : (self._n + 7) // 8 % 2] * 0
        held = np.hstack([*self._waiting, filler])
        words = held.view("<u2")
        blocks = np.empty((len(words), words.shape[1] - 1), np.uint8)
        count_marks(words, blocks, self._totals)
        self._waiting = [held[:, -2:].copy()]
        while _BLOCK << len(self._scales) <= 2 * self._n:
            self._scales.append(_Scale(_BLOCK << len(self._scales), len(held)))
        blocks = blocks[:, :-1] if self._n % _BLOCK else blocks
        for scale in self._scales:
            if blocks.size:
                blocks = scale.add(blocks)

    def _worst_stretch(self) -> Outcome:
        n, totals = self._n, self._totals[0]
        kept = [
            (width * scale.block, scale.blocks - width + 1, counts, starts * scale.block)
            for scale in self._scales
            for width, counts, starts in zip(_WIDTHS, scale.counts, scale.starts, strict=True)
            if width * scale.block <= _LONGEST * n
        ]
        lengths, tried, counts, starts = map(np.array, zip(*kept, strict=True))
        # The fewest and the most are each one side of a two-sided test.
        sizes, tries = lengths[:, None, None], tried[:, None, None] / 2
        tail, at = worst_event(counts, sizes, totals - counts, n - sizes, tries)
        length, count, start = lengths[at[0]], counts[at], starts[at]
        inside, outside = shares_apart(count / length, (totals[at[2]] - count) / (n - length))
        return Outcome(
            "stretches",
            tail,
            f"in deals {start + 1:,} to {start + length:,}, {self._events[at[2]]} {inside} of the "
            f"time, against {outside} elsewhere",
            "The deals were not all made in one way: a rig or a flaw comes and goes, or the record "
            "joins different sources or has been put in another order.",
        )

    def _worst_neighbours(self) -> Outcome:
        n, totals, again = self._n, self._totals[0], self._totals[1:]
        followed = np.maximum(totals - 1, 0)
        # Deals a lag apart form that many chains. The law is that of one chain, so the joints
        # that would make them one are counted in whichever way is the least surprising.
        usual = np.rint(totals / n * followed).astype(np.int64)
        again = np.clip(usual, again, again + np.arange(_LAGS)[:, None])
        tail, (lag, event) = worst_event(again, totals, followed - again, n - totals)
        after, always = shares_apart(again[lag, event] / max(totals[event], 1), totals[event] / n)
        later = f"{lag + 1} deals later" if lag else "in the next deal"
        return Outcome(
            "neighbouring deals",
            tail,
            f"when {self._events[event]}, that happens again {later} {after} of the time, not "
            f"{always}",
            "A deal depends on those just before it: a rig takes turns or runs in streaks, or the "
            "record repeats deals or has been put in another order.",
        )

    def outcomes(self) -> Iterator[Outcome]:
        """Call it once, after the last deal."""
        self._count()
        yield self._worst_stretch()
        yield self._worst_neighbours()
