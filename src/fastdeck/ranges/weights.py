"""Reads the weights of hands from arrays."""

import math
from collections.abc import Iterable
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastdeck._support.checks import plain_array
from fastdeck.cards.arrays import first_where
from fastdeck.cards.names import PACK
from fastdeck.errors import InputError, InputTypeError
from fastdeck.ranges.combos import WHOLE, all_combos
from fastdeck.ranges.starting_hands import CELLS, RANKS_DOWN, SIDE, cells_of

Millionths: TypeAlias = NDArray[np.uint32]


def _have_six_decimals(numbers: NDArray[np.float64]) -> bool:
    return np.allclose(numbers, numbers.round(6), rtol=1e-7, atol=0)


def in_millionths(weights: ArrayLike, count: int, rescale: bool) -> tuple[Millionths, bool]:
    """Return `count` weights in millionths, and whether they were scaled up."""
    given = plain_array(weights, "weights")
    if given.dtype.kind not in "biuf":
        raise InputTypeError(f"weights must be numbers, not {given.dtype}")
    if given.shape != (count,):
        raise InputError(f"weights must have shape ({count},), one a hand, not {given.shape}")
    numbers = given.astype(np.float64)
    is_wrong = ~((numbers >= 0) & (numbers < math.inf))
    if is_wrong.any():
        (index,), _ = first_where(is_wrong)
        raise InputError(f"weight {index} must be finite and at least 0, not {given[index]}")
    largest = numbers.max(initial=0)
    if not rescale and largest > 1:
        raise InputError(f"weight {numbers.argmax()} is {largest:g}: above 1 needs rescale=True")
    scaled_up = False
    if rescale and (largest > 1 or not _have_six_decimals(numbers)):
        numbers = numbers / largest
        scaled_up = bool(round(largest, 6) < 1)
    return np.rint(numbers * WHOLE).astype(np.uint32), scaled_up


def _aces_first(grid: object, axis: str) -> list[int]:
    """Return the order of a grid's rows or columns, which a frame may have named by rank."""
    labels = getattr(grid, axis, ())
    listed = labels if isinstance(labels, Iterable) else ()
    ranks = [str(label).upper().replace("10", "T") for label in listed]
    if sorted(ranks) != sorted(RANKS_DOWN):
        return list(range(SIDE))
    return [ranks.index(rank) for rank in RANKS_DOWN]


def two_card_weights(weights: ArrayLike, rescale: bool) -> tuple[Millionths, bool]:
    """Do as `in_millionths` does, for a weight for each two-card hand or each cell of the grid."""
    given = plain_array(weights, "weights")
    if given.shape == (SIDE, SIDE):
        given = given[np.ix_(_aces_first(weights, "index"), _aces_first(weights, "columns"))]
        is_not_nan = given == given  # np.isnan would fail before the dtype could be refused
        by_cell = np.where(is_not_nan, given, 0).ravel()
        millionths, scaled_up = in_millionths(by_cell, CELLS, rescale)
        return millionths[cells_of(all_combos(2).cards)], scaled_up
    if given.shape != (math.comb(PACK, 2),):
        raise InputError(
            f"weights must have shape (1326,) or (13, 13), not {given.shape}. For 169 weights "
            "in the order of STARTING_HANDS, give np.asarray(weights).reshape(13, 13)"
        )
    return in_millionths(given, math.comb(PACK, 2), rescale)
