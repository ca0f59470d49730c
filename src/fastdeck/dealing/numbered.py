"""Deals by their numbers, in any order."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from fastdeck._core.key import Key
from fastdeck._support.checks import DEAL_NUMBERS, plain_array, whole_number
from fastdeck._support.machine import allocate, check_room
from fastdeck._support.orders import Order, in_order
from fastdeck._support.tasks import run_rows
from fastdeck.cards.arrays import Cards
from fastdeck.dealing.setup import Setup
from fastdeck.errors import InputError, InputTypeError

_FRESH_START_NS = 400  # about what it costs to open the streams for a deal


def deal_number(number: object) -> int:
    """Check one deal number."""
    return whole_number(number, "a deal number", 0, DEAL_NUMBERS - 1)


def deal_numbers(numbers: object) -> range | NDArray[np.uint64]:
    """Check deal numbers. Return a range as it is, or a new array from a list or an array."""
    if isinstance(numbers, range):
        for number in (*numbers[:1], *numbers[-1:]):
            deal_number(number)
        return numbers
    array = plain_array(numbers, "deal numbers")
    if array.ndim != 1:
        raise InputError(f"deal numbers must be one list, not shape {array.shape}")
    check_room(array.size, 8)
    if array.dtype.kind in "iu" and array.size:
        whole_number(int(array.min()), "a deal number")
    elif isinstance(numbers, list):  # NumPy makes floats of a list with both small and huge numbers
        array = np.array(list(map(deal_number, numbers)), np.uint64)
    elif array.size:
        raise InputTypeError(f"deal numbers must be integers, not {array.dtype}")
    copy = allocate(array.shape, np.uint64)
    copy[:] = array
    return copy


def numbered_cards(
    setup: Setup, key: Key, numbers: range | NDArray[np.uint64], order: Order = "C"
) -> Cards:
    """Return a row of cards for each deal number."""
    if isinstance(numbers, range):
        count = max(0, -((numbers.start - numbers.stop) // numbers.step))  # len has a lower limit
        if numbers.step == 1:
            return setup.cards(key, numbers.start, count, 1, order)
    else:
        count = len(numbers)
    out = allocate((count, len(setup.known.row)))
    plan = setup.plan
    gap = max(1, int(_FRESH_START_NS / setup.deal_ns))

    def fill(first: int, stop: int) -> None:
        plan.deal_numbered(key, number_array(numbers[first:stop]), out[first:stop], gap)

    run_rows(fill, count, _FRESH_START_NS + 8 * setup.deal_ns, 1)
    return in_order(out, order)


def number_array(numbers: range | NDArray[np.uint64]) -> NDArray[np.uint64]:
    """Return deal numbers as a new array."""
    if not isinstance(numbers, range):
        return numbers.copy()
    # Modulo 2^64, which is also right for a slice that runs backwards.
    first = np.uint64(numbers.start % 2**64)
    step = np.uint64(numbers.step % 2**64)
    return np.arange(len(numbers), dtype=np.uint64) * step + first
