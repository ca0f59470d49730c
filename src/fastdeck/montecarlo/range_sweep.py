"""Sets up and shares out board_sweep.pyx, which takes time in step with the hands, and not with
their pairs."""

import contextlib
import math
from itertools import permutations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastdeck._support.progress import Progress, progress_bar
from fastdeck._support.tasks import even_spans, results, threads_for
from fastdeck.cards.arrays import Cards
from fastdeck.cards.names import PACK
from fastdeck.dealing.games import Game
from fastdeck.montecarlo.board_sweep import sweep_boards
from fastdeck.ranges.combos import all_combos, as_set, combo_numbers
from fastdeck.ranges.range import Range, millionths_of
from fastdeck.rules import Ranking, Scoring
from fastdeck.scoring.scorers import scorer_for, scoring_of

ANY_HAND = None


class WeightedCombos(NamedTuple):
    numbers: NDArray[np.intp]  # in the order of all 1,326
    combos: Cards
    sets: NDArray[np.uint64]
    weights: NDArray[np.uint32]


class Sums(NamedTuple):
    """As sweep_boards gives them."""

    by_hand: NDArray[np.uint64]
    by_card: NDArray[np.float64]
    histogram: NDArray[np.int64]


def can_sweep(game: Game) -> bool:
    scoring = scoring_of(game)
    high = scoring.rankings in ((Ranking.HIGH,), (Ranking.SHORT_DECK,))
    return high and not scoring.own and (game.hand_size, game.board_size) == (2, 5)


def live_combos(hands: Range | None, deck: bytes) -> WeightedCombos:
    combos, cards = all_combos(2)
    weights = np.ones(len(combos), np.uint32) if hands is None else millionths_of(hands)
    numbers = np.flatnonzero((weights > 0) & (cards & ~as_set(deck) == 0))
    return WeightedCombos(numbers, combos.take(numbers, 0), cards[numbers], weights[numbers])


def _by_number(hands: WeightedCombos) -> NDArray[np.uint32]:
    weights = np.zeros(math.comb(PACK, 2), np.uint32)
    weights[hands.numbers] = hands.weights
    return weights


def _fields(numbers: NDArray[np.intp], *weights: NDArray[np.uint32]) -> NDArray[np.uint32]:
    fields = np.empty((len(numbers), 4), np.uint32)
    fields[:, :2] = all_combos(2).cards.take(numbers, 0)
    fields[:, 2], fields[:, 3] = (by_number[numbers] for by_number in weights)
    return fields


class Sweep:
    """Each of `hands` against a range, on every way to complete `board` from `unseen`."""

    def __init__(
        self,
        scoring: Scoring,
        hands: WeightedCombos,
        against: WeightedCombos,
        board: bytes,
        unseen: bytes,
    ) -> None:
        self._scorer, self._board, self._unseen = scorer_for(scoring, 1, 7, 0), board, unseen
        self._boards = math.comb(len(unseen), 5 - len(board))
        theirs, numbers = _by_number(against), hands.numbers
        self._exchanges, self._images = bytes(range(4)), None
        if len(board) < 3:
            # The hands' look-alikes are swept too, so that only the opponent need be symmetric.
            images = self._keep_symmetries(theirs)[:, numbers]
            numbers = np.unique(images)
            self._images = np.searchsorted(numbers, images)
        self._hands = _fields(numbers, _by_number(hands), theirs)
        self._against = _fields(against.numbers, theirs, theirs)
        board_ns = 2000 + 3 * (len(self._hands) + len(self._against))
        self.nanoseconds = 100_000 + self._boards * (30 + board_ns * 4 // len(self._exchanges))

    def _keep_symmetries(self, weights: NDArray[np.uint32]) -> NDArray[np.intp]:
        """Finds the exchanges of suits that change nothing. Returns each hand's image by each."""
        cards, images, self._exchanges = np.arange(PACK), [], b""
        for suits in permutations(range(4)):
            moved = cards - cards % 4 + np.take(suits, cards % 4)
            if all(
                set(moved[list(some)].tolist()) == set(some) for some in (self._board, self._unseen)
            ):
                image = combo_numbers(moved[all_combos(2).cards])
                if np.array_equal(weights[image], weights):
                    images.append(image)
                    self._exchanges += bytes(suits)
        return np.array(images)

    def run(self, bins: int, threads: int | None, progress: Progress) -> Sums:
        """`by_card` is right only from the flop on."""

        def sweep(first: int, stop: int) -> tuple[int, Sums]:
            count = len(self._hands)
            by_hand, histogram = np.zeros((count, 3), np.uint64), np.zeros((count, bins), np.int64)
            sums = Sums(by_hand, np.zeros((PACK, 2)), histogram)
            boards = self._board, self._unseen, first, stop, self._exchanges
            sweep_boards(self._scorer, *boards, self._hands, self._against, *sums)
            return stop - first, sums

        # The spans are fixed, so that `by_card` rounds alike on any threads.
        spans = even_spans(self._boards, 200 if len(self._board) >= 3 else 16_384)
        parts, total = results(sweep, spans, threads_for(threads, self.nanoseconds)), None
        with contextlib.closing(parts), progress_bar(progress, self._boards, "boards") as advance:
            for boards, sums in parts:
                total = sums if total is None else Sums(*map(np.add, total, sums))
                advance(boards)
        assert total is not None
        if (images := self._images) is None:
            return total
        by_hand, histogram = (
            sum(array[image] for image in images) // len(images)
            for array in (total.by_hand, total.histogram)
        )
        return Sums(np.asarray(by_hand), total.by_card, np.asarray(histogram))
