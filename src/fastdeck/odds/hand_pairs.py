"""Every hand of one range against another, a pair of hands at a time. Before the flop, that is
quicker than sweeping the boards if either range is narrow."""

import numpy as np
from numpy.typing import NDArray

from fastdeck._core.kernels import kernel
from fastdeck._support.progress import Progress
from fastdeck.dealing.known import Known
from fastdeck.odds.equities import equities
from fastdeck.odds.range_sweep import Weights, suit_images
from fastdeck.ranges.combos import all_combos

# Either way gives the same whole numbers, so the choice may follow the machine.
_PAIR_NS, _PORTABLE_PAIR_NS = 300_000, 2_500_000
_EXCHANGES = 24


class HandPairs:
    """Of pairs that differ only in suits, one is played for all."""

    def __init__(self, known: Known, hands: Weights, against: Weights, board: bytes) -> None:
        self._known, self._board, self._against = known, board, against
        self._ours, self._theirs = np.flatnonzero(hands), np.flatnonzero(against)
        self._pair_ns = _PORTABLE_PAIR_NS if kernel() == "portable" else _PAIR_NS
        self._pair_ns //= 8 ** len(board)

    def is_quicker_than(self, nanoseconds: float) -> bool:
        if len(self._ours) * len(self._theirs) / _EXCHANGES * self._pair_ns > nanoseconds:
            return False
        sets = all_combos(2).sets
        first, second = np.nonzero(sets[self._ours, None] & sets[self._theirs] == 0)
        self._pairs = self._ours[first], self._theirs[second]
        images = np.array([*suit_images(self._board, self._known.unseen()).values()], np.int32)
        keys = np.min([image[self._pairs[0]] << 16 | image[self._pairs[1]] for image in images], 0)
        self._played, self._stand_ins = np.unique(keys, return_inverse=True)
        return len(self._played) * self._pair_ns < nanoseconds

    def run(self, threads: int | None, progress: Progress) -> NDArray[np.uint64]:
        """As `Sums.by_hand`, once `is_quicker_than` has found them so."""
        combos, known = all_combos(2).cards, self._known
        hands = combos[np.stack([self._played >> 16, self._played & 0xFFFF], axis=1)]
        board, dead = (np.frombuffer(cards, np.uint8) for cards in (self._board, known.dead))
        found = equities(
            hands, board, known.game, dead=dead, exact=True, threads=threads, progress=progress
        )
        boards = np.rint([found.win[:, 0], found.tie[:, 0], np.ones(len(hands))] * found.trials)
        weighted = boards.astype(np.uint64)[:, self._stand_ins] * self._against[self._pairs[1]]
        by_hand = np.zeros((3, len(combos)), np.uint64)
        np.add.at(by_hand.T, self._pairs[0], weighted.T)
        return by_hand
