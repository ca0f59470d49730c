"""Turns a condition into the steps of a `Matcher`, and tests hands with it."""

import functools
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fastdeck._support.blocks import Block
from fastdeck.cards.arrays import Cards
from fastdeck.cards.names import PACK, UNKNOWN
from fastdeck.cards.rows import for_each_hand
from fastdeck.cards.tallies import losers, tally
from fastdeck.errors import InputError
from fastdeck.holdings.conditions import CardValues, Formula, leaf_words, leaves
from fastdeck.holdings.matcher import Matcher, Step
from fastdeck.holdings.shapes import LENGTH_BITS, SHAPE_CODES, Shape, shape_codes

_LENGTHS = tuple(1 << LENGTH_BITS * (card % 4) for card in range(PACK))  # add up to a shape's code
_SUIT_BITS = tuple(1 << (16 * (card % 4) + card // 4) for card in range(PACK))
_SUM_BITS = 64
_STEP_WIDTH = 5  # its kind, and up to four arguments


def kinds_valued(condition: Formula) -> int:
    """Return the first code from which cards mean nothing to a condition."""
    kinds = []
    for leaf in leaves(condition):
        match leaf:
            case ("sum", values, _, _):
                kinds.append(len(values))
            case _:
                kinds.append(PACK)
    return min(kinds, default=UNKNOWN)


@dataclass
class _AddUp:
    """A step that adds up a table over each hand. Its sum gains fields as later steps need them."""

    table: int
    first_sum: int = 0
    bad_card_bits: int = 0


class _Program:
    """The steps and tables that test hands of `size` cards, which also hold the `known` ones."""

    def __init__(self, condition: Formula, size: int, known: bytes) -> None:
        self._known = list(known)
        self._whole_size = size + len(known)
        self.tables: list[NDArray[np.uint64]] = []
        self.shapes: list[NDArray[np.uint8]] = []
        self._steps: list[list[int] | _AddUp] = []
        self._start_sum()
        self._count_bad_cards(kinds_valued(condition))
        self._append(condition)

    def step_rows(self) -> NDArray[np.int64]:
        """Return a row for each step, as a `Matcher` takes them."""
        rows = []
        for step in self._steps:
            if isinstance(step, _AddUp):
                step = [Step.ADD_UP, step.table, step.first_sum, step.bad_card_bits]
            padding = [0] * (_STEP_WIDTH - len(step))
            rows.append([number % 2**64 for number in step] + padding)
        return np.array(rows, np.uint64).view(np.int64)

    def _start_sum(self) -> None:
        self._add_up = _AddUp(table=len(self.tables))
        self._steps.append(self._add_up)
        self.tables.append(np.zeros(256, np.uint64))
        self._free_bits = _SUM_BITS
        self._shifts: dict[CardValues, int] = {}

    def _count_bad_cards(self, valued: int) -> None:
        """Give the lowest field of the first sum to the cards that have no value."""
        bits = max(self._whole_size.bit_length(), 1)
        self._field((0,) * valued + (1,) * (UNKNOWN - valued), bits)
        self._add_up.bad_card_bits = (1 << bits) - 1

    def _field(self, values: CardValues, bits: int, first: int = 0) -> int:
        """Return the shift at which the latest sum keeps `first` plus these values.

        Negative ones borrow from other fields on the way, but not in the end.
        """
        if values in self._shifts:
            return self._shifts[values]
        if bits > self._free_bits:
            self._start_sum()
        shift = _SUM_BITS - self._free_bits
        self._shifts[values] = shift
        self._free_bits -= bits
        self.tables[-1][: len(values)] += (np.array(values, np.int64) << shift).view(np.uint64)
        known_sum = sum(values[card] for card in self._known)
        self._add_up.first_sum += (first + known_sum) << shift
        return shift

    def _append_sum(self, values: CardValues, least: int, most: int) -> None:
        lowest = min(*values, 0) * self._whole_size
        highest = max(*values, 0) * self._whole_size
        least = max(least, lowest)
        most = min(most, highest)
        if least > most:
            self._steps += [[Step.TRUE], [Step.NOT]]
            return
        bits = max((highest - lowest).bit_length(), 1)
        shift = self._field(values, bits, -lowest)
        self._steps.append([Step.BETWEEN, shift, (1 << bits) - 1, least - lowest, most - lowest])

    def _append_shape(self, shapes: tuple[Shape, ...]) -> None:
        shift = self._field(_LENGTHS, 4 * LENGTH_BITS)
        self._steps.append([Step.SHAPE, shift, len(self.shapes)])
        fits = np.zeros(SHAPE_CODES, np.uint8)
        fits[shape_codes(shapes)] = 1
        self.shapes.append(fits)

    def _append(self, condition: Formula) -> None:
        match condition:
            case ("sum", values, least, most):
                self._append_sum(values, least, most)
            case ("shape", shapes):
                self._append_shape(shapes)
            case ("losers", least, most):
                self._field(_SUIT_BITS, _SUM_BITS)
                self._steps.append([Step.LOSERS, least, most])
            case ("not", part):
                self._append(part)
                self._steps.append([Step.NOT])
            case ("and" | "or" as word, first, *others):
                self._append(first)
                for part in others:
                    self._append(part)
                    self._steps.append([Step.AND if word == "and" else Step.OR])
            case _:  # an "and" of no parts
                self._steps.append([Step.TRUE])


@functools.lru_cache(maxsize=16)
def matcher_of(condition: Formula, size: int, known: bytes = b"") -> Matcher:
    """Make a matcher for hands of `size` cards that also hold the `known`, which need values."""
    program = _Program(condition, size, known)
    shapes = np.array(program.shapes, np.uint8).reshape(-1, SHAPE_CODES)
    return Matcher(np.array(program.tables), program.step_rows(), shapes, size)


class HandTest:
    """A function that says whether hands of `size` places meet a condition."""

    def __init__(self, condition: Formula, size: int) -> None:
        self._condition = condition
        self._matcher = matcher_of(condition, size)
        self._words = leaf_words(condition)

    def __call__(self, hands: Cards) -> NDArray[np.bool_]:
        if "losers" in self._words:
            losers(hands)  # which refuses a card that is there twice

        def refuse(block: Block) -> InputError:
            tally(hands, np.zeros(kinds_valued(self._condition), int))  # which names the card
            return InputError("the cards changed while they were being read")

        return for_each_hand(hands, np.bool_, self._matcher.fill, refuse, len(self._words))
