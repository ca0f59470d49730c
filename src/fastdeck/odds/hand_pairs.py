"""Every hand of one range against another, a pair of hands at a time.

Before the flop, that is quicker than sweeping the boards if either range is narrow.
"""

import numpy as np
from numpy.typing import NDArray

from fastdeck._core.kernels import kernel
from fastdeck._support.progress import Progress
from fastdeck.cards.names import UNKNOWN_BYTE
from fastdeck.dealing.known_cards import Known
from fastdeck.odds.equities import equities
from fastdeck.odds.range_sweep import Weights, live_weights, suit_images
from fastdeck.ranges.combos import all_combos

# Either way gives the same whole numbers, so the choice may follow the machine.
_PAIR_NS = 300_000
_PORTABLE_PAIR_NS = 2_500_000
_SPEED_UP_BY_CARD = 8  # of the board that is known
_EXCHANGES = 24
_HAND_BITS = 16  # a pair's key is our hand's number above theirs
_HAND_MASK = (1 << _HAND_BITS) - 1


def play_pairs(
    known: Known,
    hands: Weights,
    against: Weights,
    sweep_ns: float,
    threads: int | None,
    progress: Progress,
) -> NDArray[np.uint64] | None:
    """Return what `BoardSums.by_hand` would hold, or None if a sweep would be quicker."""
    board = known.row.replace(UNKNOWN_BYTE, b"")
    unseen = known.unseen()
    our_hands = np.flatnonzero(live_weights(hands, unseen))
    their_hands = np.flatnonzero(live_weights(against, unseen))
    preflop_ns = _PORTABLE_PAIR_NS if kernel() == "portable" else _PAIR_NS
    pair_ns = preflop_ns // _SPEED_UP_BY_CARD ** len(board)
    if len(our_hands) * len(their_hands) / _EXCHANGES * pair_ns > sweep_ns:
        return None

    combos, sets = all_combos(2)
    our_places, their_places = np.nonzero((sets[our_hands, None] & sets[their_hands]) == 0)
    ours = our_hands[our_places]
    theirs = their_hands[their_places]
    # Of pairs that differ only in suits, one is played for all.
    images = np.array([*suit_images(board, unseen).values()], np.int32)
    keys = np.min([(image[ours] << _HAND_BITS) | image[theirs] for image in images], axis=0)
    played, stand_ins = np.unique(keys, return_inverse=True)
    if len(played) * pair_ns >= sweep_ns:
        return None

    pairs = combos[np.stack([played >> _HAND_BITS, played & _HAND_MASK], axis=1)]
    result = equities(
        pairs,
        np.frombuffer(board, np.uint8),
        known.game,
        dead=np.frombuffer(known.dead, np.uint8),
        exact=True,
        threads=threads,
        progress=progress,
    )
    chances = np.array([result.win[:, 0], result.tie[:, 0], np.ones(len(pairs))])
    boards = np.rint(chances * result.trials).astype(np.uint64)
    by_pair = boards[:, stand_ins] * against[theirs]
    by_hand = np.zeros((3, len(combos)), np.uint64)
    np.add.at(by_hand.T, ours, by_pair.T)
    return by_hand
