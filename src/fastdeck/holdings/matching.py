"""Turns a condition into the steps of a `Matcher`, and tests hands with it."""

import functools
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from fastdeck._support.blocks import Block
from fastdeck.cards.arrays import Cards
from fastdeck.cards.names import PACK, UNKNOWN
from fastdeck.cards.rows import for_each_hand
from fastdeck.cards.tallies import losers, tally
from fastdeck.errors import InputError
from fastdeck.holdings.conditions import Formula, leaves
from fastdeck.holdings.matcher import Matcher, Step

_LENGTHS = tuple(1 << 4 * (card % 4) for card in range(PACK))  # four bits a suit, clubs lowest
_SUIT_BITS = tuple(1 << 16 * (card % 4) + card // 4 for card in range(PACK))


def kinds_valued(condition: Formula) -> int:
    """Cards from this code on mean nothing to it."""
    sizes = (len(leaf[1]) if leaf[0] == "sum" else PACK for leaf in leaves(condition))
    return min(sizes, default=UNKNOWN)


class _Steps:
    """For hands of `size` cards, which also hold the `known` ones."""

    def __init__(self, condition: Formula, size: int, known: bytes) -> None:
        self._known, self._size = list(known), size + len(known)
        self.tables: list[NDArray[np.uint64]] = []
        self.steps: list[list[int]] = []
        self.shapes: list[NDArray[np.uint8]] = []
        self._free_bits, self._shifts = 0, dict[Sequence[int], int]()
        self._add_up: list[int] = []
        valued, bits = kinds_valued(condition), max(self._size.bit_length(), 1)
        self._field((0,) * valued + (1,) * (UNKNOWN - valued), bits)
        self._add_up[3] = (1 << bits) - 1
        self._append(condition)

    def _field(self, values: Sequence[int], bits: int, first: int = 0) -> int:
        """Where the latest sum keeps `first` plus these values. Negative ones borrow from other
        fields on the way, but not in the end."""
        if values not in self._shifts:
            if bits > self._free_bits:
                self._add_up = [Step.ADD_UP, len(self.tables), 0, 0]
                self.steps.append(self._add_up)
                self.tables.append(np.zeros(256, np.uint64))
                self._free_bits, self._shifts = 64, {}
            shift = self._shifts[values] = 64 - self._free_bits
            self.tables[-1][: len(values)] += (np.array(values, np.int64) << shift).view(np.uint64)
            self._add_up[2] += first + sum(values[card] for card in self._known) << shift
            self._free_bits -= bits
        return self._shifts[values]

    def _append_sum(self, values: Sequence[int], least: int, most: int) -> None:
        lowest, highest = min(*values, 0) * self._size, max(*values, 0) * self._size
        least, most = max(least, lowest), min(most, highest)
        if least > most:
            self.steps += [[Step.TRUE], [Step.NOT]]
            return
        bits = max((highest - lowest).bit_length(), 1)
        shift = self._field(values, bits, -lowest)
        self.steps.append([Step.BETWEEN, shift, (1 << bits) - 1, least - lowest, most - lowest])

    def _append(self, condition: Formula) -> None:
        word, *parts = condition
        if word == "sum":
            self._append_sum(*parts)
        elif word == "shape":
            self.steps.append([Step.SHAPE, self._field(_LENGTHS, 16), len(self.shapes)])
            self.shapes.append(np.zeros(1 << 16, np.uint8))
            self.shapes[-1][np.array(parts[0], int).reshape(-1, 4) @ [4096, 256, 16, 1]] = 1
        elif word == "losers":
            self._field(_SUIT_BITS, 64)
            self.steps.append([Step.LOSERS, *parts])
        elif not parts:
            self.steps.append([Step.TRUE])
        else:
            for index, part in enumerate(parts):
                self._append(part)
                if index or word == "not":
                    self.steps.append([Step[word.upper()]])


@functools.lru_cache(maxsize=16)
def matcher_of(condition: Formula, size: int, known: bytes = b"") -> Matcher:
    """For hands of `size` cards that also hold the `known` ones, which must have values."""
    made = _Steps(condition, size, known)
    steps = np.array([[n % 2**64 for n in (*step, 0, 0, 0, 0)[:5]] for step in made.steps], "u8")
    shapes = np.array(made.shapes, np.uint8).reshape(-1, 1 << 16)
    return Matcher(np.array(made.tables), steps.view(np.int64), shapes, size)


class HandTest:
    """Whether hands of `size` places meet a condition."""

    def __init__(self, condition: Formula, size: int) -> None:
        self._condition, self._matcher = condition, matcher_of(condition, size)
        self._leaves = [leaf[0] for leaf in leaves(condition)]

    def __call__(self, hands: Cards) -> NDArray[np.bool_]:
        if "losers" in self._leaves:
            losers(hands)  # which refuses a card that is there twice

        def refuse(block: Block) -> InputError:
            tally(hands, np.zeros(kinds_valued(self._condition), int))  # which names the card
            return InputError("the cards changed while they were being read")

        return for_each_hand(hands, np.bool_, self._matcher.fill, refuse, len(self._leaves))
