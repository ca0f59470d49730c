"""Tests of ranks and suits by position. Each asks one narrow question, so a rig that is spread over
many cards shows here long before it shows in the table of cards."""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastdeck.cards.arrays import Cards
from fastdeck.fairness.alike import count_alike
from fastdeck.fairness.audited_deck import AuditedDeck
from fastdeck.fairness.outcome import Outcome, in_share
from fastdeck.fairness.tails import Tail, least_of, total_of, worst_cell

_PICKED = "Some deals are picked, dealt again or rearranged for their {}, or the shuffle is weak."


def _within(size: int, count: int, span: int) -> NDArray[np.int32]:
    """Each `count` positions that lie within `span` in a row."""
    offsets = np.array([(0, *rest) for rest in itertools.combinations(range(1, span), count - 1)])
    found = (np.arange(size)[:, None, None] + offsets).reshape(-1, count)
    return np.asarray(found[found[:, -1] < size], np.int32)


def _alike(copies: NDArray[Any], count: int) -> int:
    """The ways to draw so many cards in order, all from one of the groups with these sizes."""
    return sum(math.perm(n, count) for n in copies.tolist())


class RanksAndSuits:
    """Long rows are tested only in positions near each other, to keep the time in proportion."""

    def __init__(self, deck: AuditedDeck, codes: Cards) -> None:
        self._deck, size, self._codes = deck, deck.dealt, codes
        self._cards = codes[: deck.kinds].repeat(deck.copies)
        self._span = max(8, min(size, 11_000 // size))
        near = 25 if size <= 25 else 8 if size <= 64 else 4
        self._pairs, self._threes = _within(size, 2, self._span), _within(size, 3, near)
        starts = _within(size - 1, 2, near)
        self._two_pairs = (
            starts[starts[:, 1] > starts[:, 0] + 1].repeat(2, axis=1) + np.arange(4) % 2
        )
        fours = [self._threes[:, [0, 1, 0, 2]] + size, self._two_pairs]
        self._fours = np.ascontiguousarray(np.concatenate(fours), np.int32)
        self._by_pair = np.zeros((len(self._pairs), 3), np.int64)
        self._by_four = np.zeros(len(self._fours), np.int64)

    def add(self, columns: Cards) -> None:
        """Of kinds, as `Counts` numbers them, by position and row."""
        cards = self._deck.renamed(columns, self._codes)
        count_alike(cards, self._pairs, self._by_pair, self._fours, self._by_four)

    def _named(self, positions: Sequence[int]) -> str:
        *others, last = (self._deck.position_names[position] for position in positions)
        if others and last.startswith("card "):
            return "cards " + f"{', '.join(others)} and {last}".replace("card ", "")
        return f"{', '.join(others)} and {last}" if others else last

    def _mean_rank(self, places: NDArray[np.int64], n: int) -> Iterator[Outcome]:
        size, ranks = self._deck.size, self._cards // 4 + 2.0
        runs = _within(self._deck.dealt + 1, 2, min(self._span + 1, size))
        if not ranks.var():
            return
        sums = np.cumsum([0, *places @ (self._codes[: self._deck.kinds] // 4 + 2)])
        totals, lengths = sums[runs[:, 1]] - sums[runs[:, 0]], runs[:, 1] - runs[:, 0]
        # The cumulants of a sum of cards that are drawn without replacement.
        spread = lengths * (size - lengths) / (size - 1)
        third = (
            spread * (size - 2 * lengths) / max(size - 2, 1) * np.mean((ranks - ranks.mean()) ** 3)
        )
        worst = np.argmax((totals - n * ranks.mean() * lengths) ** 2 / spread)
        (first, stop), length = runs[worst].tolist(), int(lengths[worst])
        cumulants = length * ranks.mean(), spread[worst] * ranks.var(), third[worst]
        tail = total_of(totals[worst], n, *cumulants)
        where = self._named(range(first, stop)) if length < 3 else self._named([first, stop - 1])
        where = where if length < 3 else where.replace(" and ", " to ")
        digits = max(2, math.ceil(math.log10(n * length) / 2))
        yield Outcome(
            "mean rank",
            Tail(least_of(tail.p, len(runs)), tail.surprise),
            f"the mean rank of {where} is {totals[worst] / n / length:.{digits}f}, not "
            f"{ranks.mean():.{digits}f}",
            "Some positions are favoured with high or low cards, by design or by a weak shuffle.",
        )

    def outcomes(self, places: NDArray[np.int64], n: int) -> Iterator[Outcome]:
        ranks, suits = np.bincount(self._cards // 4), np.bincount(self._cards % 4)
        same_rank, same_suit, higher = self._by_pair.T
        threes, twice = np.split(self._by_four, [len(self._threes)])
        paired = [math.perm(copies, 2) for copies in ranks.tolist()]
        ways_twice = sum(paired) ** 2 - sum(ways**2 for ways in paired) + _alike(ranks, 4)

        def worst(
            name: str, counts: Any, chance: float, positions: Any, event: str, trials: Any = n
        ) -> Iterator[Outcome]:
            if len(counts) and 0 < chance < 1 and np.any(trials):
                cell = worst_cell(counts, trials, chance)
                where = map(self._named, np.atleast_2d(positions[cell.at[0]]).tolist())
                finding = in_share(event.format(*where), cell.ratio * chance, chance)
                cause = _PICKED.format("suits" if "suit" in name else "ranks")
                yield Outcome(name, cell.tail, finding, cause)

        pairs, fours = self._pairs, self._two_pairs.reshape(-1, 2, 2)
        two, three, four = (max(math.perm(self._deck.size, drawn), 1) for drawn in (2, 3, 4))
        yield from self._mean_rank(places, n)
        yield from worst("same rank", same_rank, sum(paired) / two, pairs, "{} are a pair")
        yield from worst("same suit", same_suit, _alike(suits, 2) / two, pairs, "{} are suited")
        event = "ties apart, {} outranks {}"
        yield from worst("higher card", higher, 0.5, pairs[..., None], event, n - same_rank)
        event = "{} are of one suit"
        yield from worst("suits in threes", threes, _alike(suits, 3) / three, self._threes, event)
        event = "{} are a pair, and so are {},"
        yield from worst("two pairs", twice, ways_twice / four, fours, event)
