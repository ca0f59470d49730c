"""Equity by enumeration."""

import math
import threading
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from fastdeck._core.enumeration import Enumeration
from fastdeck._core.scorer import Scorer
from fastdeck._support.parallel import run_tasks, threads_for
from fastdeck._support.progress import Progress, progress_bar
from fastdeck.cards.names import PACK, UNKNOWN
from fastdeck.dealing.joint import Hands
from fastdeck.dealing.source import Source
from fastdeck.scoring.rules import row_ns, scoring_of

_BOARD_CLASSES = 60_000  # about how many a whole board has; see _core/enumeration.pyx


def _symmetries(sets: list[set[int]], ranges: tuple[Hands, ...]) -> list[tuple[int, ...]]:
    """The ways to exchange suits that change none of the sets and none of the ranges."""
    weights = [{frozenset(hand[:2]): hand[2] for hand in hands} for hands in ranges]
    ranks = [
        [{card // 4 for card in cards if card % 4 == suit} for cards in sets] for suit in range(4)
    ]

    def changes_nothing(suits: tuple[int, ...]) -> bool:
        def moved(card: int) -> int:
            return card - card % 4 + suits[card % 4]

        return [ranks[suit] for suit in suits] == ranks and all(
            table.get(frozenset(map(moved, hand))) == weight
            for table in weights
            for hand, weight in table.items()
        )

    return list(filter(changes_nothing, permutations(range(4))))


class _StoppedError(Exception):
    """Ends one thread's part after another thread has failed or been interrupted."""


class ExactPlan:
    """An enumeration, sized before it is run."""

    def __init__(self, source: Source) -> None:
        known, ranges = source.known, source.live_hands
        self._known, self._unseen = known, source.unseen
        self._combos = [hand for hands in ranges for hand in hands]

        # Ranged seats go first, since the others take whatever those leave.
        self._groups: list[tuple[list[int], int, int]] = []
        first = 0
        for (seat, _), hands in zip(known.ranges, ranges, strict=True):
            self._groups.append((list(known.hand_columns(seat)), first, len(hands)))
            first += len(hands)
        counts = [len(hands) for hands in ranges]
        left, sets = len(self._unseen) - 2 * len(ranges), [set(self._unseen)]
        seats = [seat for seat in range(known.players) if seat not in dict(known.ranges)]
        for columns in (*map(known.hand_columns, seats), known.board_columns()):
            sets.append({known.row[column] for column in columns} - {UNKNOWN})
            if open_columns := [column for column in columns if known.row[column] == UNKNOWN]:
                self._groups.append((open_columns, 0, 0))
                counts.append(math.comb(max(left, 0), len(open_columns)))
                left -= len(open_columns)
        self._exchanges = _symmetries(sets, ranges)

        game, scoring = known.game, scoring_of(known.game)
        whole_board = game.board_size == 5 and not sets[-1]
        self._by_class = whole_board and game.hand_size == 2 and scoring != "omaha"
        self.deals = math.prod(counts)  # at most: ranges collide
        choices = math.prod(counts[:-1]) if self._by_class else self.deals
        rows = -(-choices // len(self._exchanges)) * (_BOARD_CLASSES if self._by_class else 1)
        self.nanoseconds = rows * int(6 + row_ns(scoring, known.players, game.hand_size))

    def _parts(self) -> int:
        if len(self._groups) <= self._by_class:
            return 1
        return self._groups[0][2] or PACK

    def run(
        self, scorer: Scorer, threads: int | None, progress: Progress
    ) -> tuple[int, NDArray[np.float64]]:
        """The number of deals, and the weight of the pots each seat shares in k ways, at k."""
        row = self._known.row.replace(bytes([UNKNOWN]), b"\0")
        unseen = sum(1 << card for card in self._unseen)
        combos = np.array(self._combos, np.int64).reshape(-1, 3)
        pairs, weights = combos[:, :2].astype(np.uint8), combos[:, 2].astype(np.float64)
        stop, parts = threading.Event(), self._parts()
        deals, pots = (
            np.zeros(parts),
            np.zeros((parts, self._known.players, self._known.players + 1)),
        )

        def poll() -> None:  # running any Python code also lets Ctrl-C through
            if stop.is_set():
                raise _StoppedError

        def run_part(part: int) -> None:
            walk = Enumeration(
                scorer,
                row,
                unseen,
                self._groups,
                pairs,
                weights,
                self._exchanges,
                self._by_class,
                poll,
            )
            try:
                deals[part], pots[part] = walk.run(part)
            except _StoppedError:
                return
            advance(1)

        with progress_bar(progress, parts, "parts") as advance:
            run_tasks(run_part, parts, threads_for(threads, self.nanoseconds), stop)
        return int(deals.sum()), pots.sum(axis=0)
