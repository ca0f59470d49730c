"""Every hand of one range against another, a pair of hands at a time. Before the flop, that is
quicker than sweeping the boards if either range is narrow."""

import numpy as np
from numpy.typing import NDArray

from fastdeck._core.kernels import kernel
from fastdeck._support.progress import Progress
from fastdeck.cards.names import UNKNOWN
from fastdeck.dealing.known_cards import Known
from fastdeck.odds.equities import equities
from fastdeck.odds.range_sweep import Weights, live_weights, suit_images
from fastdeck.ranges.combos import all_combos

# Either way gives the same whole numbers, so the choice may follow the machine.
_PAIR_NS, _PORTABLE_PAIR_NS = 300_000, 2_500_000
_EXCHANGES = 24


def play_pairs(
    known: Known,
    hands: Weights,
    against: Weights,
    sweep_ns: float,
    threads: int | None,
    progress: Progress,
) -> NDArray[np.uint64] | None:
    """As `BoardSums.by_hand`; None if a sweep would be quicker."""
    board, unseen = known.row.replace(bytes([UNKNOWN]), b""), known.unseen()
    ours, theirs = (np.flatnonzero(live_weights(seat, unseen)) for seat in (hands, against))
    pair_ns = (_PORTABLE_PAIR_NS if kernel() == "portable" else _PAIR_NS) // 8 ** len(board)
    if len(ours) * len(theirs) / _EXCHANGES * pair_ns > sweep_ns:
        return None
    combos, sets = all_combos(2)
    first, second = np.nonzero(sets[ours, None] & sets[theirs] == 0)
    ours, theirs = ours[first], theirs[second]
    # Of pairs that differ only in suits, one is played for all.
    images = np.array([*suit_images(board, unseen).values()], np.int32)
    keys = np.min([image[ours] << 16 | image[theirs] for image in images], 0)
    played, stand_ins = np.unique(keys, return_inverse=True)
    if len(played) * pair_ns >= sweep_ns:
        return None
    pairs = combos[np.stack([played >> 16, played & 0xFFFF], axis=1)]
    shown, dead = (np.frombuffer(cards, np.uint8) for cards in (board, known.dead))
    found = equities(
        pairs, shown, known.game, dead=dead, exact=True, threads=threads, progress=progress
    )
    boards = np.rint([found.win[:, 0], found.tie[:, 0], np.ones(len(pairs))] * found.trials)
    by_hand = np.zeros((3, len(combos)), np.uint64)
    np.add.at(by_hand.T, ours, (boards.astype(np.uint64)[:, stand_ins] * against[theirs]).T)
    return by_hand
