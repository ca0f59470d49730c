"""The survey, which asks questions of the audited deals and of fair ones, and compares answers."""

import zlib
from collections.abc import Iterator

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
_MARKED_CARDS = 25  # the first of each row


def _fair_deals_for(n: int) -> int:
    """Choose enough that their own error costs little power, without slowing a long audit much."""
    return max(20_000, min(8 * n, 1_000_000), n // 2)


class Survey:
    """The running answers to some questions, in all and between stretches of the deals."""

    def __init__(self, deck: AuditedDeck, questions: tuple[Question, ...]) -> None:
        self._deck = deck
        self._questions = questions
        self._seen: list[NDArray[np.int64]] = []  # the total of each answer's counts
        self._stretches: Stretches | None = None

    def _ask(self, rows: Cards, totals: list[NDArray[np.int64]]) -> list[Answer]:
        """Return the answers for some rows, and add their counts to `totals`."""
        answers = [answer for question in self._questions for answer in question(rows)]
        if not totals:
            totals.extend(np.zeros_like(answer.counts) for answer in answers)
        for total, answer in zip(totals, answers, strict=True):
            total += answer.counts
        return answers

    def add(self, rows: Cards, columns: Cards) -> None:
        """Count rows of kinds, as `Counts` numbers them. `columns` holds the same by position."""
        marks = card_marks(self._deck, columns[:_MARKED_CARDS])
        if self._questions:
            cards = self._deck.renamed(rows, self._deck.code_of)
            for answer in self._ask(cards, self._seen):
                marks |= answer.marks
        if self._stretches is None:
            self._stretches = Stretches(list(marks))
        self._stretches.add(np.array(list(marks.values())))

    def outcomes(self, places: NDArray[np.int64], n: int, progress: Progress) -> Iterator[Outcome]:
        """Run the tests, after the last of `n` deals. The table of `places` seeds the fair ones."""
        if self._questions:
            yield from self._against_fair_deals(places, _fair_deals_for(n), progress)
        if self._stretches is not None:
            yield from self._stretches.outcomes()

    def _against_fair_deals(
        self, places: NDArray[np.int64], n: int, progress: Progress
    ) -> Iterator[Outcome]:
        """Compare each answer with that of `n` fair deals."""
        # With one seed for every audit, the fair deals' error would always lean the same way.
        seed = 2**32 + zlib.crc32(places.astype("<i8").tobytes())
        fair: list[NDArray[np.int64]] = []
        step = _BATCH_CARDS // self._deck.dealt
        if callable(progress):  # the user's function counts only the decks that are read
            progress = False
        with progress_bar(progress, n, "fair deals") as advance:
            for start in range(0, n, step):
                rows = self._deck.fair(min(step, n - start), seed, start)
                answers = self._ask(rows, fair)
                advance(len(rows))
        for answer, seen_counts, fair_counts in zip(answers, self._seen, fair, strict=True):
            yield _compare(answer, seen_counts, fair_counts)


def _compare(answer: Answer, seen: NDArray[np.int64], fair: NDArray[np.int64]) -> Outcome:
    """Find the answer's event whose counts differ most between the audited deals and fair ones."""
    happened, possible = seen
    fair_happened, fair_possible = fair
    worst = worst_event(happened, possible, fair_happened, fair_possible)
    (event,) = worst.at
    share = happened[event] / max(possible[event], 1)
    fair_share = fair_happened[event] / max(fair_possible[event], 1)
    finding = in_share(answer.events[event], share, fair_share)
    return Outcome(answer.test, worst.tail, finding, answer.cause)
