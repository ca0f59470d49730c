"""The tests that compare the deals with each other, to see a rig that comes and goes.

Fair deals are as likely in one order as in another. So, given how many deals have an event, the
number in a stretch of them is hypergeometric, and so is the number that follow one another.
"""

from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastdeck.fairness.outcome import Outcome, shares_apart
from fastdeck.fairness.scans import count_marks
from fastdeck.fairness.tails import worst_event

_BlockCounts: TypeAlias = NDArray[np.unsignedinteger]  # by event and block

_BLOCK = 16  # the deals in the smallest block, whose marks are the bits of a word
_WORD_BYTES = _BLOCK // 8
_WIDTHS = range(3, 8)  # a stretch is so many blocks of one size
_WIDEST = max(_WIDTHS)
_LONGEST = 0.6  # of all the deals: past that, it is the rest that should be named
_LAGS = 2
_AT_ONCE = 2**18  # deals
_FEWEST = 0
_MOST = 1


class _Extremes(NamedTuple):
    """The stretches of one length that have the fewest and the most of each event."""

    length: int  # in deals
    tried: int  # the stretches of that length
    counts: NDArray[np.int64]  # by fewest and then most, and by event
    starts: NDArray[np.int64]  # the first deal of each


class _Scale:
    """Each event's fewest and most in a stretch of blocks of one size, and where those start."""

    def __init__(self, block: int, events: int) -> None:
        self.block = block  # the deals in each
        self.blocks = 0
        # By width, by fewest and then most, and by event. The starts are in blocks.
        self.counts = np.zeros((len(_WIDTHS), 2, events), np.int64)
        self.counts[:, _FEWEST] = block * _WIDEST
        self.starts = np.zeros_like(self.counts)
        # The latest blocks, in which a stretch that ends in later ones can start.
        self._last: _BlockCounts = np.zeros((events, 0), np.min_scalar_type(block * _WIDEST))

    def add(self, blocks: _BlockCounts) -> _BlockCounts:
        """Take the counts of some more blocks, and return those of new blocks of twice the size."""
        first_held = self.blocks - self._last.shape[1]
        first_unpaired = self.blocks - self.blocks % 2
        held = np.hstack([self._last, blocks.astype(self._last.dtype, copy=False)])
        sums = held
        for width in range(2, min(_WIDEST, held.shape[1]) + 1):
            sums = sums[:, :-1] + held[:, width - 1 :]
            if width in _WIDTHS:
                self._keep_extremes(width, sums, first_held)
        self.blocks += blocks.shape[1]
        self._last = held[:, 1 - _WIDEST :].copy()
        unpaired = held[:, first_unpaired - first_held :]
        return unpaired[:, :-1:2] + unpaired[:, 1::2]

    def _keep_extremes(self, width: int, sums: _BlockCounts, first_block: int) -> None:
        """Note new records among the `sums` of `width` blocks, which start from `first_block`."""
        counts = self.counts[_WIDTHS.index(width)]
        starts = self.starts[_WIDTHS.index(width)]
        fewest = sums.min(axis=1)
        most = sums.max(axis=1)
        for side, extremes, is_record in (
            (_FEWEST, fewest, fewest < counts[_FEWEST]),
            (_MOST, most, most > counts[_MOST]),
        ):
            records = extremes[is_record]
            counts[side, is_record] = records
            starts[side, is_record] = first_block + (sums[is_record] == records[:, None]).argmax(1)

    def extremes(self) -> Iterator[_Extremes]:
        """Yield the records for each width."""
        for width, counts, starts in zip(_WIDTHS, self.counts, self.starts, strict=True):
            yield _Extremes(
                length=width * self.block,
                tried=self.blocks - width + 1,
                counts=counts,
                starts=starts * self.block,
            )


class Stretches:
    """The running counts of some events, in stretches of every scale and in neighbouring deals."""

    def __init__(self, events: list[str]) -> None:
        self._events = events
        self._n = 0
        self._scales: list[_Scale] = []
        self._totals = np.zeros((1 + _LAGS, len(events)), np.int64)  # in all, and again by lag
        # The last word that was counted, and then the marks that wait, eight to a byte.
        self._waiting = [np.zeros((len(events), _WORD_BYTES), np.uint8)]

    def add(self, marks: NDArray[np.bool_]) -> None:
        """Take marks by event and deal. Only the last call may leave a block unfilled."""
        self._n += marks.shape[1]
        self._waiting.append(np.packbits(marks, axis=1, bitorder="little"))
        if self._n % _AT_ONCE == 0:
            self._count()

    def _count(self) -> None:
        """Count the marks that wait, at every scale."""
        events = len(self._events)
        all_bytes = (self._n + 7) // 8
        rest_of_word = np.zeros((events, all_bytes % _WORD_BYTES), np.uint8)
        held = np.hstack([*self._waiting, rest_of_word])
        self._waiting = [held[:, -_WORD_BYTES:].copy()]
        words = held.view("<u2")
        smallest_blocks = np.empty((events, words.shape[1] - 1), np.uint8)
        count_marks(words, smallest_blocks, self._totals)

        while _BLOCK << len(self._scales) <= 2 * self._n:
            self._scales.append(_Scale(_BLOCK << len(self._scales), events))
        blocks: _BlockCounts = smallest_blocks
        if self._n % _BLOCK:  # the last is not full
            blocks = blocks[:, :-1]
        for scale in self._scales:
            if blocks.size:
                blocks = scale.add(blocks)

    def _worst_stretch(self) -> Outcome:
        """Find the stretch and the event that are least like the rest of the deals."""
        n = self._n
        totals = self._totals[0]
        by_length = [
            extremes
            for scale in self._scales
            for extremes in scale.extremes()
            if extremes.length <= _LONGEST * n
        ]
        counts = np.array([extremes.counts for extremes in by_length])
        lengths = np.array([extremes.length for extremes in by_length])[:, None, None]
        tried = np.array([extremes.tried for extremes in by_length])[:, None, None]
        # The fewest and the most are each one side of a two-sided test.
        worst = worst_event(counts, lengths, totals - counts, n - lengths, tried / 2)

        which_length, side, event = worst.at
        length = by_length[which_length].length
        start = by_length[which_length].starts[side, event]
        count = counts[worst.at]
        inside, outside = shares_apart(count / length, (totals[event] - count) / (n - length))
        return Outcome(
            "stretches",
            worst.tail,
            f"in deals {start + 1:,} to {start + length:,}, {self._events[event]} {inside} of the "
            f"time, against {outside} elsewhere",
            "The deals were not all made in one way: a rig or a flaw comes and goes, or the record "
            "joins different sources or has been put in another order.",
        )

    def _worst_neighbours(self) -> Outcome:
        """Find the event that depends most on whether it happened one or two deals before."""
        n = self._n
        totals = self._totals[0]
        again = self._totals[1:]
        followed = np.maximum(totals - 1, 0)
        # Deals a lag apart form that many chains. The law is that of one chain, so the joints
        # that would make them one are counted in whichever way is the least surprising.
        joints = np.arange(_LAGS)[:, None]
        usual = np.rint(totals / n * followed).astype(np.int64)
        again = np.clip(usual, again, again + joints)
        worst = worst_event(again, totals, followed - again, n - totals)

        between, event = worst.at
        after, always = shares_apart(again[worst.at] / max(totals[event], 1), totals[event] / n)
        later = f"{between + 1} deals later" if between else "in the next deal"
        return Outcome(
            "neighbouring deals",
            worst.tail,
            f"when {self._events[event]}, that happens again {later} {after} of the time, not "
            f"{always}",
            "A deal depends on those just before it: a rig takes turns or runs in streaks, or the "
            "record repeats deals or has been put in another order.",
        )

    def outcomes(self) -> Iterator[Outcome]:
        """Run the two tests. Call it once, after the last deal."""
        self._count()
        yield self._worst_stretch()
        yield self._worst_neighbours()
