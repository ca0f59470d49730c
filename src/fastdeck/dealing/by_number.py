"""The half of `Dealer` that has no position."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from fastdeck._core.key import Key
from fastdeck._core.piles import shuffle_in_place
from fastdeck._support.checks import DEAL_NUMBERS, checked_out, deal_count, first_deal, whole_number
from fastdeck._support.orders import Order, checked_order
from fastdeck._support.progress import Progress, check_progress, progress_bar
from fastdeck._support.tasks import check_threads
from fastdeck.cards.arrays import Cards
from fastdeck.dealing.deals import Deals, deals_from, ordered
from fastdeck.dealing.numbered import deal_numbers, numbered_cards
from fastdeck.dealing.setup import Setup
from fastdeck.decks.reshuffling import check_pile_size, further_number
from fastdeck.errors import InputError

if TYPE_CHECKING:
    from fastdeck.dealing.every_deal import DistinctDeals


class ByNumber:
    """The methods of `Dealer` that give any deals asked for, and never change it."""

    _setup: Setup
    _key: Key

    def __getitem__(self, numbers: SupportsIndex | slice | Sequence[int] | NDArray[Any]) -> Deals:
        """Return one deal, or a slice or a list of them, by deal number. The position stays."""
        setup = self._setup
        key = self._key
        if type(numbers) is not int:
            if isinstance(numbers, slice):
                return self._slice(numbers)
            if isinstance(numbers, list | range) or getattr(numbers, "ndim", None):
                listed = deal_numbers(numbers)
                return Deals(setup.known, key, numbered_cards(setup, key, listed), listed, setup)
        number = whole_number(numbers, "a deal number", 0, DEAL_NUMBERS - 1)
        return Deals(
            setup.known, key, setup.plan.row(key, number), range(number, number + 1), setup
        )

    def _slice(self, numbers: slice) -> Deals:
        setup = self._setup
        key = self._key
        if numbers.stop is None:
            raise InputError("a slice of deals needs an end, as in dealer[0:1000]")
        start = deal_count(0 if numbers.start is None else numbers.start, "a slice's start")
        stop = max(start, deal_count(numbers.stop, "a slice's end"))
        step = deal_count(1 if numbers.step is None else numbers.step, "a slice's step", 1)
        if step == 1:
            return deals_from(setup, key, start, stop - start, None)
        spaced = range(start, stop, step)
        return Deals(setup.known, key, numbered_cards(setup, key, spaced), spaced, setup)

    def fill(self, out: Cards, start: SupportsIndex, *, threads: int | None = None) -> None:
        """Write deals into an array of your own, and leave `position` alone. Numba can call it.

        Parameters
        ----------
        out : ndarray of uint8
            Contiguous and shaped like `Deals.cards`: a row for each deal, or just one deal.
        start : int
            The number of the first deal.
        threads : int, optional
            By default, as many as the job gains from.
        """
        threads = check_threads(threads)
        width = len(self._setup.known.row)
        leading = out.shape[:-1][:1] if isinstance(out, np.ndarray) else ()
        rows = np.asarray(checked_out(out, (*leading, width))).reshape(-1, width)
        self._setup.fill(self._key, first_deal(start, len(rows)), rows, threads)

    def reshuffle(self, pile: Cards, number: SupportsIndex, k: SupportsIndex) -> None:
        """Shuffle one pile in place, as ``dealer[number].reshuffle(pile, k)`` does; in Numba too.

        Parameters
        ----------
        pile : ndarray of uint8, shape (cards,)
            Contiguous. Any UNKNOWN moves to its end.
        number : int
            The number of the deal that the pile belongs to.
        k : int
            Which shuffle of that deal, from 0. The same `k` moves the cards in the same way.
        """
        cards = pile.size if isinstance(pile, np.ndarray) else 0
        check_pile_size(checked_out(pile, (cards,), name="pile").size)
        deal = whole_number(number, "number", 0, DEAL_NUMBERS - 1)
        shuffle_in_place(self._key, pile, deal, further_number(k))

    def _distinct_deals(self) -> DistinctDeals:
        from fastdeck.dealing.every_deal import DistinctDeals

        return DistinctDeals(self._setup.known)

    @property
    def distinct(self) -> int:
        """How many rows `every_deal` has, before any `Holding` rules some out."""
        return self._distinct_deals().count()

    def every_deal(
        self, size: SupportsIndex | None = None, *, progress: Progress = False, order: Order = "C"
    ) -> Iterator[Deals]:
        """Give each distinct deal once, a batch at a time. The seed and `position` play no part.

        Copies of a card are alike, and the cards that a seat or the board gets in one round are a
        set, which is listed in rising order. `Deals.ways` says how many deals a row stands for.
        A hand from a range has its highest card first, as when it is dealt, and its weight counts
        in the ways.

        Parameters
        ----------
        size : int, optional
            The most rows in a batch; by default, what stays in the processor's cache.
        progress, order
            As for `batches`.

        Returns
        -------
        iterator of Deals

        Examples
        --------
        >>> from fastdeck import Dealer
        >>> (deals,) = Dealer.from_deck([0, 0, 0, 1], 2).every_deal()
        >>> deals.cards.tolist(), deals.ways.tolist()
        ([[0, 0], [0, 1]], [3, 3])
        """
        every = self._distinct_deals()
        order = checked_order(order)
        step = every.batch if size is None else deal_count(size, "size", 1)
        total = every.count(DEAL_NUMBERS, "every_deal")
        check_progress(progress)

        def generate() -> Iterator[Deals]:
            with progress_bar(progress, total, "deals") as advance:
                for deals in every.batches(0, total, every.kinds_of(0), step):
                    held = every.held(deals)
                    if held:
                        yield ordered(held, order)
                    advance(len(deals))

        return generate()
