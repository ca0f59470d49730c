"""Refuses a statistic or condition that a list of distinct deals would mislead.

That list has each round's cards in rising order. So deals are tried again with those cards in
other orders, and under other deal numbers, and must give the same answers. A job with few enough
orders tries them all. Any other tries each deal in a second order, and spends a little more where
a dependence can hide: on the deals that a rare condition keeps, and on those with rare values.
"""

import copy
import math
from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastdeck._core.copying import copy_cards
from fastdeck._core.key import Key
from fastdeck._support.orders import Order
from fastdeck._support.tasks import check_stopped
from fastdeck.cards.arrays import Cards
from fastdeck.cards.display import cards_text
from fastdeck.dealing.deals import Deals, ordered
from fastdeck.dealing.every_deal import DistinctDeals
from fastdeck.dealing.setup import Setup
from fastdeck.errors import InputError
from fastdeck.simulation.orders import find_rare, write_orders, write_random_orders
from fastdeck.simulation.statistic import Answers, Question, by_name, columns_of, rounding

Rows: TypeAlias = NDArray[np.int64] | slice
Trials: TypeAlias = Iterator[tuple[Rows, Cards]]  # rows of a batch, and their cards reordered

_MOST_ORDERS = 10_000_000  # that are all tried
_ORDERS_FOR_EACH_IN_A_BATCH = 160  # so that a slow statistic's proof takes about 16 seconds
_FIRST_TRIALS = 512
_OTHER_NUMBERS = 2**40  # past those of any job


def _largest(values: NDArray[Any]) -> Any:
    return np.abs(values, dtype=np.float64).max(0, where=np.isfinite(values), initial=0)


def _differing(first: NDArray[Any], second: NDArray[Any], usual: Any) -> NDArray[np.bool_]:
    """Floats that were added in another order round differently, by a share of their terms. Those
    may cancel, and are taken to be as large as any value here or the `usual` largest."""
    if first.shape != second.shape:
        return np.ones(len(first), bool)
    differs: NDArray[np.bool_] = first != second
    if (share := max(rounding(first), rounding(second))) and differs.any():
        with np.errstate(invalid="ignore", over="ignore"):
            gap = np.abs(np.subtract(first, second, dtype=np.float64))
            are_whole = (first == np.floor(first)) & (second == np.floor(second))
            differs &= ~(gap <= share * np.maximum(_largest(first), usual))
            differs &= ~(np.isnan(first) & np.isnan(second))
            differs |= are_whole & (gap > share * np.abs(first))
    return differs


def _compared(found: Answers) -> dict[str, NDArray[Any]]:
    """Return all that must not depend on the order of the cards, as messages name it."""
    assert found.values is not None
    return by_name(found.values) | ({} if found.keys is None else {"by": found.keys})


def _suspects(found: Answers, spare: int, most: int) -> NDArray[np.int64]:
    """Rows of `found.deals`, each repeated for up to `most` orders that it is to be tried in."""
    assert found.values is not None
    columns, room = columns_of(found.values), np.empty(len(found.deals), np.int64)
    if found.keys is not None:
        columns.append(found.keys)
    shares = [(np.arange(len(room) if len(room) <= spare else 0), spare)]
    for column in columns:
        bits = column.view(f"u{column.itemsize}") if column.itemsize <= 8 else column != 0
        shares.append((room[: find_rare(bits, room)].copy(), spare // len(columns)))
        shares.append((np.array([column.argmin(), column.argmax()]), spare // 4 // len(columns)))
    return np.concatenate([rows.repeat(min(n // max(len(rows), 1), most)) for rows, n in shares])


class OrderCheck:
    """For a job of so many `rows`. A `batch` is given for a slow statistic, which gets fewer
    trials. Making one tries some random deals, which are where a dependence matters most."""

    def __init__(
        self,
        every: DistinctDeals,
        question: Question,
        setup: Setup,
        rows: int,
        batch: int | None,
        order: Order,
    ) -> None:
        self._order = order
        self._known, self._question, self._size = every.known, question, batch or every.batch
        self._groups = [group for group in every.groups if len(group) > 1]
        self._columns = np.array([column for group in self._groups for column in group], np.int64)
        self._bounds = np.cumsum([0, *map(len, self._groups)], dtype=np.int64)
        self._orders = math.prod(math.factorial(len(group)) for group in self._groups)
        most = min(_MOST_ORDERS, _ORDERS_FOR_EACH_IN_A_BATCH * (batch or _MOST_ORDERS))
        self.tries_every_order = self._orders <= 2 or every.has_few_orders(most)
        self._tries_falling = rows <= most
        self._usual: dict[str, Any] = {}
        self._has_sample = setup.can_be_dealt()
        if self._has_sample:
            more = 0 if self.tries_every_order else min(every.batch // 2, 8 * self._size)
            self._try_random_deals(setup, more)

    def _try_random_deals(self, setup: Setup, more: int) -> None:
        """The first few show how large the values usually are, and are tried in other rows too."""

        def dealt(start: int, stop: int) -> Iterator[tuple[Cards, Answers, int]]:
            for first in range(start, stop, self._size):
                cards = setup.cards(
                    Key(0, is_watched=False), first, min(self._size, stop - first), 1
                )
                yield cards, self._answers_for(cards, first), first

        few = list(dealt(0, _FIRST_TRIALS))
        for _, found, _ in few:
            for name, column in by_name({} if found.values is None else found.values).items():
                self._usual[name] = max(self._usual.get(name, 0), _largest(column).max())
        for cards, found, first in few:
            rows = np.arange(len(cards))[len(cards) // 8 :]
            self._compare(cards, found, rows, self._shuffled(cards.take(rows, axis=0), first))
        for cards, found, first in dealt(_FIRST_TRIALS, more):
            self._compare(cards, found, slice(None), self._shuffled(cards, first))

    def _answers(self, deals: Deals) -> Answers:
        """The user's functions may write their next answers into the same arrays."""
        found = self._question.answers(deals, [])
        return found._replace(kept=copy.copy(found.kept), values=copy.deepcopy(found.values))

    def _answers_for(self, cards: Cards, first_number: int) -> Answers:
        check_stopped()
        numbers = range(first_number, first_number + len(cards))
        copied = np.empty(cards.shape, np.uint8, self._order)
        copy_cards(cards, copied)
        return self._answers(Deals(self._known, None, copied, numbers))

    def _refusal(self, name: str, one: Cards, other: Cards, floats: bool = False) -> InputError:
        texts = [cards_text(cards, self._known.game.labels) for cards in (one, other)]
        if np.array_equal(one, other):
            return InputError(
                f"{name} gave two answers for {texts[0]}: for an exact answer it must depend on "
                "the cards alone, and not on deal numbers, further draws or other rows"
            )
        return InputError(
            f"{name} depends on the order of the cards within a round, as in {texts[0]} and "
            f"{texts[1]} (or on more than the cards). For an exact answer, deal such cards in "
            "rounds of their own, as Dealer.from_deck(deck, [1, 1, 3]) does; or sample"
            + (". If only its rounding differs, sort each round's cards first" if floats else "")
        )

    def _compare(self, cards: Cards, found: Answers, rows: Rows, other: Cards) -> None:
        """`cards` gave `found`, and `other` reorders these `rows` of them."""
        again, places = self._answers_for(other, _OTHER_NUMBERS), rows
        kept: Any = slice(None)
        if found.kept is not None:
            if (differs := found.kept[rows] != (kept := again.kept)).any():
                raise self._refusal("where", cards[rows][differs][0], other[differs][0])
            if not isinstance(rows, slice):
                places = np.flatnonzero(found.kept).searchsorted(rows[kept])
        if found.values is None or again.values is None:
            return
        repeated = _compared(again)
        for name, values in _compared(found).items():
            usual = self._usual.get(name, 0)
            if (differs := _differing(values[places], repeated.get(name, values[:0]), usual)).any():
                row, floats = differs.nonzero()[0][0], values.dtype.kind == "f"
                raise self._refusal(name, cards[rows][kept][row], other[kept][row], floats)

    def _shuffled(self, cards: Cards, seed: int, in_runs: bool = False) -> Cards:
        other = np.empty(cards.shape, np.uint8)
        write_random_orders(cards, seed, self._columns, self._bounds, other, in_runs)
        return other

    def _every_order(self, cards: Cards) -> Trials:
        size = min(self._size, len(cards) * self._orders)
        other, rows = np.empty((size, cards.shape[1]), np.uint8), np.empty(size, np.int64)
        changing, row = cards.copy(), 0
        while row < len(cards):
            count, row = write_orders(changing, row, self._columns, self._bounds, other, rows)
            yield rows[:count], other[:count]

    def _some_orders(self, cards: Cards, found: Answers, first: int) -> Trials:
        yield slice(None), self._shuffled(cards, first, in_runs=not self._tries_falling)
        if self._tries_falling:
            falling = cards.copy("K")
            for group in self._groups:
                falling[:, group] = cards[:, group[::-1]]
            yield slice(None), falling
        if found.values is not None:
            rows = _suspects(found, self._size // 4, 16 * self._orders)
            rows = rows if found.kept is None else np.flatnonzero(found.kept)[rows]
            if len(rows):
                yield rows, self._shuffled(cards.take(rows, axis=0), first + 1)

    def answers(self, deals: Deals, first: int) -> Answers:
        """For a batch of distinct deals, which begins at row `first` of the job."""
        cards, deals = deals.cards, ordered(deals, self._order)
        if self._has_sample and not self._groups:
            return self._question.answers(deals, [])
        if cards is deals.cards:  # the statistic could change them
            cards = cards.copy()
        found = self._answers(deals)
        trials = (
            self._every_order(cards)
            if self.tries_every_order
            else self._some_orders(cards, found, first)
        )
        for rows, other in trials:
            self._compare(cards, found, rows, other)
        return found
