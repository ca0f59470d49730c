"""Asks some questions of the audited deals, and compares the answers with those of fair deals."""

import zlib
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastdeck._support.progress import Progress, progress_bar
from fastdeck.cards.arrays import Cards
from fastdeck.fairness.answers import Answer, Question
from fastdeck.fairness.audited_deck import AuditedDeck
from fastdeck.fairness.card_marks import card_marks
from fastdeck.fairness.outcome import Outcome, in_share
from fastdeck.fairness.stretches import Stretches
from fastdeck.fairness.tails import worst_event

_BATCH_CARDS = 1 << 19
_MARKED_CARDS = 25


def fair_deals_for(n: int) -> int:
    """Enough that their own error costs little power, without slowing a long audit much."""
    return max(20_000, min(8 * n, 1_000_000), n // 2)


class Survey:
    def __init__(self, deck: AuditedDeck, questions: tuple[Question, ...]) -> None:
        self._deck, self._questions = deck, questions
        self._seen: dict[int, Any] = {}
        self._stretches: Stretches | None = None

    def _ask(self, rows: Cards, totals: dict[int, Any]) -> list[Answer]:
        answers = [answer for question in self._questions for answer in question(rows)]
        for index, answer in enumerate(answers):
            totals[index] = totals.get(index, 0) + answer.counts
        return answers

    def add(self, rows: Cards, columns: Cards) -> None:
        """Of kinds, as `Counts` numbers them, and the same by position."""
        marks = card_marks(self._deck, columns[:_MARKED_CARDS])
        if self._questions:
            for answer in self._ask(self._deck.renamed(rows, self._deck.code_of), self._seen):
                marks |= answer.marks
        self._stretches = self._stretches or Stretches(list(marks))
        self._stretches.add(np.array([*marks.values()]))

    def outcomes(self, places: NDArray[np.int64], n: int, progress: Progress) -> Iterator[Outcome]:
        if self._questions:
            yield from self._against_fair_deals(places, fair_deals_for(n), progress)
        if self._stretches:
            yield from self._stretches.outcomes()

    def _against_fair_deals(
        self, places: NDArray[np.int64], n: int, progress: Progress
    ) -> Iterator[Outcome]:
        # With one seed for every audit, the fair deals' error would always lean the same way.
        seed = 2**32 + zlib.crc32(places.astype("<i8").tobytes())
        fair: dict[int, Any] = {}
        step = _BATCH_CARDS // self._deck.dealt
        with progress_bar(not callable(progress) and progress, n, "fair deals") as advance:
            for start in range(0, n, step):
                answers = self._ask(
                    rows := self._deck.fair(min(step, n - start), seed, start), fair
                )
                advance(len(rows))
        for index, answer in enumerate(answers):
            both = np.array([self._seen[index], fair[index]])
            tail, (worst,) = worst_event(*both[0], *both[1])
            shares = both[:, 0, worst] / np.maximum(both[:, 1, worst], 1)
            finding = in_share(answer.events[worst], *shares)
            yield Outcome(answer.test, tail, finding, answer.cause)
