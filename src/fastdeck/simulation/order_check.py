"""The check that refuses a statistic or condition which a list of distinct deals would mislead.

That list has each round's cards in rising order. So deals are tried again with those cards in
other orders, and under other deal numbers, and must give the same answers. A job with few enough
orders tries them all. Any other tries each deal in a second order, and spends a little more where
a dependence can hide: on the deals that a rare condition keeps, and on those with rare values.
"""

import copy
from collections.abc import Iterator
from typing import NamedTuple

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
from fastdeck.simulation.moments import Floats
from fastdeck.simulation.orders import find_rare
from fastdeck.simulation.reordering import Reorderer, Trial
from fastdeck.simulation.statistic import Answers, Numbers, Question, by_name, columns_of, rounding

_MOST_ORDERS = 10_000_000  # that are all tried
_ORDERS_FOR_EACH_IN_A_BATCH = 160  # so that a slow statistic's proof takes about 16 seconds
_FIRST_TRIALS = 512
_MOST_RANDOM_BATCHES = 8
_TRIES_FOR_EACH_ORDER = 16  # of a suspect deal, whose orders are drawn at random
_OTHER_NUMBERS = 2**40  # past those of any job
_EVERY_ROW = slice(None)


class _Batch(NamedTuple):
    """Some deals as they were first shown to the user's functions, and what those said."""

    cards: Cards
    answers: Answers
    first: int  # the number of its first row


def _largest(values: Numbers) -> Floats:
    """Return the largest finite size in each column."""
    sizes = np.abs(values, dtype=np.float64)
    largest: Floats = sizes.max(axis=0, where=np.isfinite(values), initial=0)
    return largest


def _differing(first: Numbers, second: Numbers, usual_size: float) -> NDArray[np.bool_]:
    """Say which values differ by more than rounding.

    Floats that were added in another order round differently, by a share of their terms. Those
    may cancel, and are taken to be as large as any value here or the `usual_size`.
    """
    if first.shape != second.shape:
        return np.ones(len(first), bool)
    differs: NDArray[np.bool_] = first != second
    share = max(rounding(first), rounding(second))
    if not share or not differs.any():
        return differs
    with np.errstate(invalid="ignore", over="ignore"):
        gap = np.abs(np.subtract(first, second, dtype=np.float64))
        is_rounding = gap <= share * np.maximum(_largest(first), usual_size)
        are_both_nan = np.isnan(first) & np.isnan(second)
        differs &= ~(is_rounding | are_both_nan)
        # Whole numbers are not excused by the size of other values.
        are_whole = (first == np.floor(first)) & (second == np.floor(second))
        differs |= are_whole & (gap > share * np.abs(first))
    return differs


def _compared(answers: Answers) -> dict[str, Numbers]:
    """Return all that must not depend on the order of the cards, as messages name it."""
    assert answers.values is not None
    compared = by_name(answers.values)
    if answers.keys is not None:
        compared["by"] = answers.keys
    return compared


def _rare_rows(column: Numbers) -> NDArray[np.int64]:
    """Return the rows whose values are rare in a column."""
    has_unsigned_twin = column.itemsize <= 8
    bits = column.view(f"u{column.itemsize}") if has_unsigned_twin else column != 0
    rows = np.empty(len(column), np.int64)
    count = find_rare(bits, rows)
    return rows[:count]


def _suspects(answers: Answers, spare: int, most: int) -> NDArray[np.int64]:
    """Return the rows of `answers.deals` where a dependence on order could hide.

    Each is repeated for the orders that it is to be tried in, which are at most `most`. Up to
    `spare` trials go to all the rows if they are few, as many to those with rare values, and a
    quarter as many to those with the least and the greatest.
    """
    assert answers.values is not None
    columns = columns_of(answers.values)
    if answers.keys is not None:
        columns.append(answers.keys)

    def repeated(rows: NDArray[np.int64], trials: int) -> NDArray[np.int64]:
        return rows.repeat(min(trials // max(len(rows), 1), most))

    suspects = []
    if len(answers.deals) <= spare:
        suspects.append(repeated(np.arange(len(answers.deals)), spare))
    for column in columns:
        extremes = np.array([column.argmin(), column.argmax()])
        suspects.append(repeated(_rare_rows(column), spare // len(columns)))
        suspects.append(repeated(extremes, spare // 4 // len(columns)))
    return np.concatenate(suspects)


class OrderCheck:
    """The check for a job of so many `rows`, through which each batch is put to the question.

    A `batch` is given for a slow statistic, which gets fewer trials. Making the check tries some
    random deals, which are where a dependence matters most.
    """

    def __init__(
        self,
        every: DistinctDeals,
        question: Question,
        setup: Setup,
        rows: int,
        batch: int | None,
        order: Order,
    ) -> None:
        self._known = every.known
        self._question = question
        self._order = order
        self._reorderer = Reorderer(every.groups)
        if batch is None:
            self._size = every.batch
            most_orders = _MOST_ORDERS
        else:
            self._size = batch
            most_orders = min(_MOST_ORDERS, _ORDERS_FOR_EACH_IN_A_BATCH * batch)
        self.tries_every_order = self._reorderer.orders <= 2 or every.has_few_orders(most_orders)
        self._tries_falling = rows <= most_orders
        self._usual_sizes: dict[str, float] = {}  # the largest in each column of some random deals
        self._has_sample = setup.can_be_dealt()
        if self._has_sample:
            self._try_first_random_deals(setup)
            if not self.tries_every_order:
                stop = min(every.batch // 2, _MOST_RANDOM_BATCHES * self._size)
                self._try_more_random_deals(setup, stop)

    def _random_batches(self, setup: Setup, start: int, stop: int) -> Iterator[_Batch]:
        """Yield the deals of a fixed seed from `start` to before `stop`, with their answers."""
        for first in range(start, stop, self._size):
            count = min(self._size, stop - first)
            cards = setup.cards(Key(0, is_watched=False), first, count, threads=1)
            yield _Batch(cards, self._answers_for_cards(cards, first), first)

    def _try_first_random_deals(self, setup: Setup) -> None:
        """Learn how large the values usually are, and try those deals in other orders and rows."""
        batches = list(self._random_batches(setup, 0, _FIRST_TRIALS))
        for batch in batches:
            if batch.answers.values is not None:
                for name, column in by_name(batch.answers.values).items():
                    largest = float(_largest(column).max())
                    self._usual_sizes[name] = max(self._usual_sizes.get(name, 0), largest)
        for batch in batches:
            count = len(batch.cards)
            rows = np.arange(count // 8, count)  # without the first few, the rest move up
            self._compare(batch, self._shuffled_rows(batch, rows, batch.first))

    def _try_more_random_deals(self, setup: Setup, stop: int) -> None:
        """Try each later deal before `stop` in one other order."""
        for batch in self._random_batches(setup, _FIRST_TRIALS, stop):
            shuffled = self._reorderer.shuffled(batch.cards, batch.first)
            self._compare(batch, Trial(_EVERY_ROW, shuffled))

    def _copied_answers(self, deals: Deals) -> Answers:
        """Return a copy of the answers, since the user's functions may reuse their arrays."""
        answers = self._question.answers(deals, [])
        return answers._replace(kept=copy.copy(answers.kept), values=copy.deepcopy(answers.values))

    def _answers_for_cards(self, cards: Cards, first_number: int) -> Answers:
        """Return the answers for a copy of `cards`, as deals numbered from `first_number`."""
        check_stopped()
        numbers = range(first_number, first_number + len(cards))
        copied = np.empty(cards.shape, np.uint8, self._order)
        copy_cards(cards, copied)
        return self._copied_answers(Deals(self._known, None, copied, numbers))

    def _refusal(
        self, name: str, deal: Cards, reordered: Cards, are_floats: bool = False
    ) -> InputError:
        """Return the error for a function that gave two answers for one deal."""
        deal_text = cards_text(deal, self._known.game.labels)
        if np.array_equal(deal, reordered):
            return InputError(
                f"{name} gave two answers for {deal_text}: for an exact answer it must depend on "
                "the cards alone, and not on deal numbers, further draws or other rows"
            )
        reordered_text = cards_text(reordered, self._known.game.labels)
        message = (
            f"{name} depends on the order of the cards within a round, as in {deal_text} and "
            f"{reordered_text} (or on more than the cards). For an exact answer, deal such cards "
            "in rounds of their own, as Dealer.from_deck(deck, [1, 1, 3]) does; or sample"
        )
        if are_floats:
            message += ". If only its rounding differs, sort each round's cards first"
        return InputError(message)

    def _compare(self, batch: _Batch, trial: Trial) -> None:
        """Refuse the user's functions if a trial's answers differ from those of its batch."""
        again = self._answers_for_cards(trial.cards, _OTHER_NUMBERS)
        self._compare_kept(batch, trial, again)
        self._compare_values(batch, trial, again)

    def _compare_kept(self, batch: _Batch, trial: Trial, again: Answers) -> None:
        """Refuse a condition that keeps other rows in a trial."""
        if batch.answers.kept is None:
            return
        differs = batch.answers.kept[trial.rows] != again.kept
        if differs.any():
            row = differs.argmax()
            raise self._refusal("where", batch.cards[trial.rows][row], trial.cards[row])

    def _compare_values(self, batch: _Batch, trial: Trial, again: Answers) -> None:
        """Refuse other values or keys in a trial, which is known to keep the same rows."""
        answers = batch.answers
        if answers.values is None or again.values is None:
            return
        kept = _EVERY_ROW if again.kept is None else again.kept
        places = trial.rows  # among the batch's values, which are for its kept rows alone
        if answers.kept is not None and not isinstance(trial.rows, slice):
            places = np.flatnonzero(answers.kept).searchsorted(trial.rows[kept])
        repeated = _compared(again)
        for name, values in _compared(answers).items():
            values_again = repeated.get(name, values[:0])  # a missing column differs in shape
            differs = _differing(values[places], values_again, self._usual_sizes.get(name, 0))
            if differs.any():
                row = np.argwhere(differs)[0, 0]
                deal = batch.cards[trial.rows][kept][row]
                reordered = trial.cards[kept][row]
                raise self._refusal(name, deal, reordered, are_floats=values.dtype.kind == "f")

    def _shuffled_rows(self, batch: _Batch, rows: NDArray[np.int64], seed: int) -> Trial:
        """Return a trial of these rows of a batch, each in a random order."""
        return Trial(rows, self._reorderer.shuffled(batch.cards.take(rows, axis=0), seed))

    def _some_orders(self, batch: _Batch) -> Iterator[Trial]:
        """Yield the trials of a job that has too many orders to try them all."""
        in_runs = not self._tries_falling
        yield Trial(_EVERY_ROW, self._reorderer.shuffled(batch.cards, batch.first, in_runs))
        if self._tries_falling:
            yield Trial(_EVERY_ROW, self._reorderer.falling(batch.cards))
        answers = batch.answers
        if answers.values is None:
            return
        most = _TRIES_FOR_EACH_ORDER * self._reorderer.orders
        rows = _suspects(answers, spare=self._size // 4, most=most)
        if answers.kept is not None:
            rows = np.flatnonzero(answers.kept)[rows]
        if len(rows):
            yield self._shuffled_rows(batch, rows, batch.first + 1)

    def answers(self, deals: Deals, first: int) -> Answers:
        """Return the checked answers for distinct deals, which begin at row `first` of the job."""
        cards = deals.cards
        shown = ordered(deals, self._order)
        if self._has_sample and self._reorderer.orders == 1:
            return self._question.answers(shown, [])
        if cards is shown.cards:  # the statistic could change them
            cards = cards.copy()
        batch = _Batch(cards, self._copied_answers(shown), first)
        if self.tries_every_order:
            trials = self._reorderer.every_order(cards, self._size)
        else:
            trials = self._some_orders(batch)
        for trial in trials:
            self._compare(batch, trial)
        return batch.answers
