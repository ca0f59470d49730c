"""Sets up and shares out board_sweep.pyx, which takes time in step with the hands, and not with
their pairs."""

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


class BoardSums(NamedTuple):
    """As sweep_boards gives them."""

    by_hand: NDArray[np.uint64]
    by_card: NDArray[np.float64]
    histogram: NDArray[np.int64]

    def add(self, more: "BoardSums") -> "BoardSums":
        return BoardSums(*map(np.add, self, more, self))


def can_sweep(game: Game) -> bool:
    scoring = scoring_of(game)
    high = scoring.rankings in ((Ranking.HIGH,), (Ranking.SHORT_DECK,))
    return high and not scoring.own and (game.hand_size, game.board_size) == (2, 5)


def weights_of(seat: bytes | Range) -> Weights:
    """For a range, or for every hand that holds some known cards."""
    if isinstance(seat, Range):
        return millionths_of(seat)
    needed = as_set(seat)
    return ANY_HAND * (all_combos(2).sets & needed == needed) if needed else ANY_HAND


def live_weights(weights: Weights, deck: bytes) -> Weights:
    """With 0 for the hands that `deck` cannot deal."""
    live: Weights = weights * (all_combos(2).sets & ~as_set(deck) == 0)
    return live


@functools.lru_cache(maxsize=4)
def suit_images(board: bytes, unseen: bytes) -> dict[bytes, NDArray[np.intp]]:
    """For each exchange of suits that changes neither of these, the image of every hand."""
    cards, images = np.arange(PACK), {}
    for suits in permutations(range(4)):
        moved = cards - cards % 4 + np.take(suits, cards % 4)
        if all(set(moved[list(some)].tolist()) == set(some) for some in (board, unseen)):
            images[bytes(suits)] = combo_numbers(moved[all_combos(2).cards])
    return images


class Sweep:
    """Each of `hands` against a range, on every way to complete `board` from `unseen`."""

    def __init__(
        self, scoring: Scoring, hands: Weights, against: Weights, board: bytes, unseen: bytes
    ) -> None:
        self._scorer, self._board, self._unseen = scorer_for(scoring, 1, 7, 0), board, unseen
        self._boards = math.comb(len(unseen), 5 - len(board))
        self._wanted = self._hands = hands
        self._against = against
        self._exchanges, self._images = bytes(range(4)), None
        if len(board) < 3:
            # The hands' look-alikes are swept too, so that only the opponent need be symmetric.
            self._images = self._keep_symmetries(live_weights(against, unseen))
            self._hands = hands[self._images].max(axis=0)
        board_ns = 2000 + 3 * int(np.count_nonzero(self._hands) + np.count_nonzero(against))
        self.nanoseconds = 100_000 + self._boards * (30 + board_ns * 4 // len(self._exchanges))

    def _keep_symmetries(self, weights: Weights) -> NDArray[np.intp]:
        """Finds the exchanges of suits that change nothing. Returns each hand's image by each."""
        images = suit_images(self._board, self._unseen).items()
        kept = {suits: image for suits, image in images if np.array_equal(weights[image], weights)}
        self._exchanges = b"".join(kept)
        return np.array([*kept.values()])

    def run(self, bins: int, threads: int | None, progress: Progress) -> BoardSums:
        """`by_card` is right only from the flop on."""

        def sweep(first: int, stop: int) -> BoardSums:
            by_hand, by_card = np.zeros((3, len(ANY_HAND)), np.uint64), np.zeros((2, PACK))
            sums = BoardSums(by_hand, by_card, np.zeros((len(ANY_HAND), bins), np.int64))
            boards = self._board, self._unseen, first, stop, self._exchanges
            sweep_boards(self._scorer, *boards, self._hands, self._against, *sums)
            return sums

        # The spans are fixed, so that `by_card` rounds alike on any threads.
        spans = even_spans(self._boards, 200 if len(self._board) >= 3 else 4096 if bins else 16_384)
        if self._boards <= 200 and not progress:
            total = sweep(0, self._boards)
        else:
            workers = threads_for(threads, self.nanoseconds)
            bar = progress_bar(progress, self._boards, "boards")
            total, _ = run_tasks(sweep, spans, workers, bar, merge=BoardSums.add)
        if (images := self._images) is None:
            return total
        by_hand = total.by_hand[:, images].sum(axis=1) // len(images) * (self._wanted > 0)
        histogram = sum(total.histogram[image] for image in images) // len(images)
        return BoardSums(by_hand, total.by_card, np.asarray(histogram))
