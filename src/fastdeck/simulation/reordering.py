"""The other orders in which the order check tries a deal's cards."""

import math
from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastdeck.cards.arrays import Cards
from fastdeck.simulation.orders import write_orders, write_random_orders

Rows: TypeAlias = NDArray[np.int64] | slice


class Trial(NamedTuple):
    """Some rows of a batch, with their cards in another order."""

    rows: Rows
    cards: Cards


class Reorderer:
    """The orders that a deal's cards can have, if each of the `groups` of columns is a set."""

    def __init__(self, groups: list[list[int]]) -> None:
        self._groups = [group for group in groups if len(group) > 1]
        self._columns = np.array([column for group in self._groups for column in group], np.int64)
        self._bounds = np.cumsum([0, *map(len, self._groups)], dtype=np.int64)
        self.orders = math.prod(math.factorial(len(group)) for group in self._groups)

    def shuffled(self, cards: Cards, seed: int, in_runs: bool = False) -> Cards:
        """Return each row in a random order. With `in_runs`, several rows share each order."""
        reordered = np.empty(cards.shape, np.uint8)
        write_random_orders(cards, seed, self._columns, self._bounds, reordered, in_runs)
        return reordered

    def falling(self, cards: Cards) -> Cards:
        """Return each row with its rising groups turned round."""
        reordered = cards.copy("K")
        for group in self._groups:
            reordered[:, group] = cards[:, group[::-1]]
        return reordered

    def every_order(self, cards: Cards, batch: int) -> Iterator[Trial]:
        """Yield each row in every order, a `batch` at a time. Each trial overwrites the last."""
        size = min(batch, len(cards) * self.orders)
        reordered = np.empty((size, cards.shape[1]), np.uint8)
        rows = np.empty(size, np.int64)
        changing = cards.copy()
        row = 0
        while row < len(cards):
            count, row = write_orders(changing, row, self._columns, self._bounds, reordered, rows)
            yield Trial(rows[:count], reordered[:count])
