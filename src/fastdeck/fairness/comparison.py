"""Compares the audited deals' answers to some questions with those of fair deals."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from fastdeck._support.progress import Progress, progress_bar
from fastdeck.cards.arrays import Cards
from fastdeck.cards.composition import Composition
from fastdeck.dealing.bulk import deal
from fastdeck.fairness.audited_deck import AuditedDeck
from fastdeck.fairness.outcome import Outcome, in_share
from fastdeck.fairness.questions import Seating, Statistics, game_questions, statistic_question
from fastdeck.fairness.tails import worst_event

_FIRST_LOOK = 4096  # fair deals that show what is usual
_BATCH_CARDS = 1 << 19
_GAME_CAUSE = "The deals are picked, dealt again or rearranged with the game in mind."
_OWN_CAUSE = "Whatever this statistic measures is favoured or avoided."


def fair_deals_for(n: int) -> int:
    """Enough that their own error costs little power, without slowing a long audit much."""
    return max(20_000, min(8 * n, 1_000_000), n // 2)


class Comparison:
    def __init__(self, deck: AuditedDeck, seating: Seating | None, statistics: Statistics) -> None:
        self._deck = deck
        usual = self._fair(_FIRST_LOOK, 0, 0)
        self._questions = [statistic_question(*each, usual) for each in statistics.items()]
        self._own = len(self._questions)
        self._questions += game_questions(seating, deck.cards, usual) if seating else ()
        self._seen: defaultdict[tuple[int, str], Counter[str]] = defaultdict(Counter)

    def _fair(self, n: int, seed: int, start: int) -> Cards:
        deck = Composition(self._deck.cards)
        return deal(n, self._deck.dealt, deck=deck, rng=seed, start=start, threads=1)

    def _ask(self, rows: Cards, answers: defaultdict[tuple[int, str], Counter[str]]) -> None:
        for index, question in enumerate(self._questions):
            for name, events in question(rows):
                answers[index, name].update(events)

    def add(self, rows: Cards) -> None:
        """Of kinds, as `Counts` numbers them."""
        if self._questions:
            codes = rows.tobytes().translate(self._deck.code_of.tobytes())
            self._ask(np.frombuffer(codes, np.uint8).reshape(rows.shape), self._seen)

    def outcomes(self, places: NDArray[np.int64], n: int, progress: Progress) -> Iterator[Outcome]:
        if not self._questions:
            return
        # With one seed for every audit, the fair deals' error would always lean the same way.
        seed = 2**32 + zlib.crc32(places.astype("<i8").tobytes())
        fair: defaultdict[tuple[int, str], Counter[str]] = defaultdict(Counter)
        total, step = fair_deals_for(n), _BATCH_CARDS // self._deck.dealt
        with progress_bar(not callable(progress) and progress, total, "fair deals") as advance:
            for start in range(0, total, step):
                self._ask(rows := self._fair(min(step, total - start), seed, start), fair)
                advance(len(rows))
        for (index, name), seen in self._seen.items():
            events, usual = list(seen), fair[index, name]
            tail, worst = worst_event([*seen.values()], n, [usual[e] for e in events], total)
            finding = in_share(events[worst], seen[events[worst]] / n, usual[events[worst]] / total)
            yield Outcome(name, tail, finding, _OWN_CAUSE if index < self._own else _GAME_CAUSE)
