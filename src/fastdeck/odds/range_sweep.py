"""Sets up a sweep of the boards, and shares it out among threads.

A sweep takes time in step with the hands, and not with their pairs; see board_sweep.pyx.
"""

import functools
import math
from itertools import permutations
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastdeck._support.progress import Progress, progress_bar
from fastdeck._support.tasks import even_spans, run_tasks, threads_for
from fastdeck.cards.names import PACK
from fastdeck.dealing.game import Game
from fastdeck.odds.board_sweep import sweep_boards
from fastdeck.ranges.combos import all_combos, as_set, combo_numbers
from fastdeck.ranges.range import Range, millionths_of
from fastdeck.rules import Ranking, Scoring
from fastdeck.scoring.scorers import scorer_for, scoring_of

Weights: TypeAlias = NDArray[np.uint32]  # for each of the 1,326 hands

ANY_HAND: Weights = np.ones(math.comb(PACK, 2), np.uint32)
FLOP = 3  # cards
BOARD = 5

# The boards in a task are fixed, so that `by_card` rounds alike on any threads.
_BOARDS_AFTER_FLOP = 200
_BOARDS_WITH_BINS = 4096
_BOARDS_WITHOUT_BINS = 16_384

_SWEEP_NS = 100_000
_LISTED_BOARD_NS = 30
_PLAYED_BOARD_NS = 2000
_HAND_NS = 3  # on each board that is played


class BoardSums(NamedTuple):
    """The sums that `sweep_boards` adds to."""

    by_hand: NDArray[np.uint64]  # (3, hands): the weight that each beats, ties and faces
    by_card: NDArray[np.float64]  # (2, cards): twice the weight that is won, and that faced
    histogram: NDArray[np.int64]  # (hands, bins)

    def add(self, more: "BoardSums") -> "BoardSums":
        """Add `more` to these sums in place, and return them."""
        for sums, more_sums in zip(self, more, strict=True):
            np.add(sums, more_sums, out=sums)
        return self


def can_sweep(game: Game) -> bool:
    """Say whether a game is played for high alone, from any of two hole cards and a full board."""
    scoring = scoring_of(game)
    is_high = scoring.rankings in ((Ranking.HIGH,), (Ranking.SHORT_DECK,))
    return is_high and not scoring.own and game.hand_size == 2 and game.board_size == BOARD


def weights_of(seat: bytes | Range) -> Weights:
    """Return a range's weights, or a weight of 1 for every hand that holds some known cards."""
    if isinstance(seat, Range):
        return millionths_of(seat)
    needed = as_set(seat)
    if not needed:
        return ANY_HAND
    holds_them: NDArray[np.bool_] = (all_combos(2).sets & needed) == needed
    return holds_them.astype(np.uint32)


def live_weights(weights: Weights, deck: bytes) -> Weights:
    """Return these weights, with 0 for the hands that `deck` cannot deal."""
    can_be_dealt = (all_combos(2).sets & ~as_set(deck)) == 0
    live: Weights = weights * can_be_dealt
    return live


@functools.lru_cache(maxsize=4)
def suit_images(board: bytes, unseen: bytes) -> dict[bytes, NDArray[np.intp]]:
    """Return the image of every hand, for each exchange of suits that changes neither of these."""
    pack = np.arange(PACK)
    images = {}
    for suits in permutations(range(4)):
        moved = pack - pack % 4 + np.take(suits, pack % 4)
        if all(set(moved[list(cards)].tolist()) == set(cards) for cards in (board, unseen)):
            images[bytes(suits)] = combo_numbers(moved[all_combos(2).cards])
    return images


class Sweep:
    """Each of `hands` against a range, on every way to complete `board` from `unseen`."""

    def __init__(
        self, scoring: Scoring, hands: Weights, against: Weights, board: bytes, unseen: bytes
    ) -> None:
        self._scorer = scorer_for(scoring, 1, BOARD + 2, 0)
        self._board = board
        self._unseen = unseen
        self._boards = math.comb(len(unseen), BOARD - len(board))
        self._wanted = hands
        self._swept = hands
        self._against = against
        self._exchanges = bytes(range(4))
        self._images: NDArray[np.intp] | None = None  # of each hand, by each of the exchanges
        if len(board) < FLOP:
            self._use_symmetries()

        hands_played = int(np.count_nonzero(self._swept) + np.count_nonzero(against))
        played_ns = _PLAYED_BOARD_NS + _HAND_NS * hands_played
        symmetries = len(self._exchanges) // 4
        self.nanoseconds = _SWEEP_NS + self._boards * (_LISTED_BOARD_NS + played_ns // symmetries)

    def _use_symmetries(self) -> None:
        """Find the exchanges of suits that change nothing, so that one board can count for many."""
        theirs = live_weights(self._against, self._unseen)
        kept = {
            suits: image
            for suits, image in suit_images(self._board, self._unseen).items()
            if np.array_equal(theirs[image], theirs)
        }
        self._exchanges = b"".join(kept)
        self._images = np.array([*kept.values()])
        # The hands' look-alikes are swept too, so that only the opponent need be symmetric.
        self._swept = self._wanted[self._images].max(axis=0)

    def _sweep(self, bins: int, first: int, stop: int) -> BoardSums:
        """Return the sums over boards `first` to `stop`."""
        by_hand = np.zeros((3, len(ANY_HAND)), np.uint64)
        by_card = np.zeros((2, PACK))
        histogram = np.zeros((len(ANY_HAND), bins), np.int64)
        sweep_boards(
            self._scorer,
            self._board,
            self._unseen,
            first,
            stop,
            self._exchanges,
            self._swept,
            self._against,
            by_hand,
            by_card,
            histogram,
        )
        return BoardSums(by_hand, by_card, histogram)

    def _boards_in_a_task(self, bins: int) -> int:
        if len(self._board) >= FLOP:
            return _BOARDS_AFTER_FLOP
        return _BOARDS_WITH_BINS if bins else _BOARDS_WITHOUT_BINS

    def run(self, bins: int, threads: int | None, progress: Progress) -> BoardSums:
        """Return the sums over all the boards. `by_card` is right only from the flop on."""
        if self._boards <= _BOARDS_AFTER_FLOP and not progress:
            total = self._sweep(bins, 0, self._boards)
        else:
            total, _ = run_tasks(
                functools.partial(self._sweep, bins),
                even_spans(self._boards, self._boards_in_a_task(bins)),
                threads_for(threads, self.nanoseconds),
                progress_bar(progress, self._boards, "boards"),
                merge=BoardSums.add,
            )
        images = self._images
        if images is None:
            return total

        # One board counted for its look-alikes, so each hand takes the mean of its own.
        by_hand = total.by_hand[:, images].sum(axis=1) // len(images)
        by_hand[:, self._wanted == 0] = 0
        histogram = sum(total.histogram[image] for image in images) // len(images)
        return BoardSums(by_hand, total.by_card, np.asarray(histogram))
