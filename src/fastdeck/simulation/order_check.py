"""Finds, by trial, a statistic or condition that a list of distinct deals would mislead.

That list has each round's cards in rising order. So deals are tried again with those cards in
another order, and under other deal numbers, and must give the same answers.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastdeck._core.key import Key
from fastdeck.cards.arrays import Cards
from fastdeck.cards.display import cards_text
from fastdeck.dealing.deals import Deals
from fastdeck.dealing.every_deal import DistinctDeals
from fastdeck.dealing.reshuffling import reshuffle
from fastdeck.dealing.setup import Setup
from fastdeck.errors import InputError
from fastdeck.simulation.statistic import Answers, Question, by_name

_FIRST_TRIALS = 4096
_OTHER_NUMBERS = 2**40  # past those of any job


def _differing(first: NDArray[Any], second: NDArray[Any]) -> NDArray[np.bool_]:
    """By row. Floats that were added up in another order may round differently."""
    if first.shape != second.shape:
        return np.ones(len(first), bool)
    differs = first != second
    floats = [array.dtype for array in (first, second) if array.dtype.kind == "f"]
    if floats and differs.any():
        slack = 64 * max(float(np.finfo(kind).eps) for kind in floats) ** 0.9
        scale = np.abs(first, dtype=np.float64).max(0, where=np.isfinite(first), initial=0)
        differs = ~np.isclose(first, second, slack, slack * scale, equal_nan=True)
    return np.asarray(differs.reshape(len(first), -1).any(axis=1))


class OrderCheck(NamedTuple):
    every: DistinctDeals
    question: Question

    def _answers_for(self, cards: Cards, first_number: int) -> Answers:
        numbers = range(first_number, first_number + len(cards))
        return self.question.answers(Deals(self.every.known, None, cards.copy(), numbers))

    def _refusal(self, name: str, one: Cards, other: Cards) -> InputError:
        texts = [cards_text(cards, self.every.known.game.labels) for cards in (one, other)]
        if np.array_equal(one, other):
            return InputError(
                f"{name} gave two answers for {texts[0]}: for an exact answer it must depend on "
                "the cards alone, and not on deal numbers, further draws or other rows"
            )
        return InputError(
            f"{name} depends on the order of the cards within a round, as in {texts[0]} and "
            f"{texts[1]} (or on more than the cards). For an exact answer, deal such cards in "
            "rounds of their own, as Dealer.from_deck(deck, [1, 1, 3]) does; or sample"
        )

    def compare(self, cards: Cards, rows: NDArray[np.intp], found: Answers, other: Cards) -> None:
        """`cards` are these `rows` of the deals that gave `found`. `other` reorders them."""
        again = self._answers_for(other, _OTHER_NUMBERS + int(rows[-1]))
        if found.kept is not None:
            for row in np.flatnonzero(found.kept[rows] != again.kept)[:1]:
                raise self._refusal("where", cards[row], other[row])
            cards, other = cards[again.kept], other[again.kept]
            rows = np.flatnonzero(found.kept).searchsorted(rows[again.kept])
        if found.values is None or again.values is None:
            return
        repeated = by_name(again.values)
        for name, values in by_name(found.values).items():
            for row in np.flatnonzero(_differing(values[rows], repeated.get(name, rows[:0])))[:1]:
                raise self._refusal(name, cards[row], other[row])

    def shuffled(self, cards: Cards, first: int) -> Cards:
        other = cards.copy()
        for k, group in enumerate(self.every.groups):
            if len(group) > 1:
                other[:, group] = reshuffle(cards.take(group, 1), rng=k, start=first, threads=1)
        return other

    def try_random_deals(self, setup: Setup, batch: int | None) -> None:
        """Before the job begins. A `batch` is given for a slow statistic, which gets fewer."""
        trials = min(_FIRST_TRIALS, max(256, 8 * (batch or _FIRST_TRIALS)))
        step = min(batch or self.every.batch, trials)
        for first in range(0, trials, step):
            dealt = setup.cards(Key(0), first, step, 1)
            rising, falling = dealt.copy(), dealt.copy()
            for group in self.every.groups:
                rising[:, group] = falling[:, group[::-1]] = np.sort(dealt[:, group])
            found = self._answers_for(rising, first)
            for other in (dealt, falling):
                self.compare(rising, np.arange(step), found, other)
