"""A different pile in every row."""

from __future__ import annotations

import math
from typing import SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastdeck._core.copying import copy_cards
from fastdeck._core.key import Key
from fastdeck._core.piles import shuffle_in_place, shuffle_piles
from fastdeck._support.broadcasting import flat_rows
from fastdeck._support.checks import checked_out, first_deal, plain_array, whole_number
from fastdeck._support.machine import allocate
from fastdeck._support.orders import in_order, order_of
from fastdeck._support.seeds import Rng, key_from
from fastdeck._support.tasks import check_threads, run_rows
from fastdeck.cards.arrays import Cards, CardsLike
from fastdeck.cards.composition import MOST_CARDS
from fastdeck.cards.names import UNKNOWN, Labels
from fastdeck.cards.padding import padded_cards
from fastdeck.decks.deck import Deck, composition_of
from fastdeck.errors import InputError, InputTypeError

_HIGHEST_K = 2**32 - 1


def further_number(k: object) -> int:
    """Read `k`, which says which further deal or pile is meant."""
    return whole_number(k, "k", 0, _HIGHEST_K)


def shuffle_numbers(k: ArrayLike, rows: tuple[int, ...]) -> NDArray[np.uint32]:
    """Read `k` as one `further_number` for all the rows, or one for each."""
    array = None if type(k) is int else plain_array(k, "k")
    if array is None or not array.ndim:
        return np.array([further_number(k)], np.uint32)
    if array.shape != rows:
        raise InputError(f"k must be one integer, or have shape {rows}, not {array.shape}")
    if array.size:
        if array.dtype.kind not in "iu":
            raise InputTypeError(f"k must be integers, not {array.dtype}")
        for row in (array.argmin(), array.argmax()):
            whole_number(array[row], f"k of row {row}", 0, _HIGHEST_K)
    return array.astype(np.uint32)


def check_pile_size(cards: int) -> None:
    """Refuse a pile of more cards than the core can shuffle."""
    if cards > MOST_CARDS:
        raise InputError(f"a pile holds at most {MOST_CARDS:,} cards, not {cards:,}")


def read_piles(piles: CardsLike, labels: Labels = None) -> Cards:
    """Read piles of cards, with UNKNOWN to fill up the short ones."""
    cards = padded_cards(piles, "piles", labels)
    check_pile_size(cards.shape[-1])
    return cards


def fill_piles(
    key: Key,
    k: NDArray[np.uint32] | None,
    numbers: int | NDArray[np.uint64],
    cards: Cards,
    out: Cards,
    threads: int | None,
) -> None:
    """Shuffle each pile of `cards` into its row of `out`.

    `numbers` has a deal number for each row of `out`, or is the first of them.
    """
    if not (cards.size and out.size):
        out.fill(UNKNOWN)
        return
    piles = flat_rows(cards, out.shape[:-1])
    width = cards.shape[-1]
    rows = np.asarray(out).reshape(-1, out.shape[-1])

    def fill(first: int, stop: int) -> None:
        own_k = k if k is None or len(k) == 1 else k[first:stop]
        given = piles[first:stop]
        into = rows[first:stop]
        # The kernels read and write a row at a time, so columns go by way of a copy.
        if given.strides[1] != 1 or given.strides[0] < 0:
            given = in_order(given, "C")
        part = into if rows.flags.c_contiguous else np.empty(into.shape, np.uint8)
        if isinstance(numbers, int):
            shuffle_piles(key, own_k, numbers + first, None, given, part)
        else:
            shuffle_piles(key, own_k, 0, numbers[first:stop], given, part)
        if part is not into:
            copy_cards(part, into)

    row_ns = 10 + width * (0.4 if width <= 64 else 2) + rows.shape[1] / 20
    run_rows(fill, len(rows), row_ns, threads)
    if out.ndim > 2 and not out.flags.c_contiguous:  # then `rows` had to be a copy
        out[...] = rows.reshape(out.shape)


def reshuffle(
    piles: CardsLike,
    size: SupportsIndex | None = None,
    *,
    rng: Rng = None,
    start: SupportsIndex = 0,
    threads: int | None = None,
    out: Cards | None = None,
) -> Cards:
    """Shuffle each row's own pile of cards.

    Parameters
    ----------
    piles : cards of shape (..., cards)
        Up to 4,096 a row, of any codes and with any copies. UNKNOWN is padding, and may stand
        anywhere; neither its amount nor its place changes a row's cards.
    size : int, optional
        Give only the first so many cards of each row.
    rng, start, threads
        As for `shuffled`. Row i depends on the seed, its own cards and ``start + i`` alone.
    out : ndarray, optional
        As for `shuffled`. It may be `piles` itself.

    Returns
    -------
    ndarray of uint8, shape (..., size) or like `piles`
        Each pile's cards in a random order, and then UNKNOWN.

    Examples
    --------
    >>> reshuffle([[7, UNKNOWN, 7], [1, 2, 3]], rng=1)[0]
    array([  7,   7, 255], dtype=uint8)
    """
    if isinstance(piles, Deck):
        composition_of(piles, rng)  # refuses to ignore the deck's own seed
    cards = read_piles(piles)
    threads = check_threads(threads)
    if cards.ndim == 1 and size is None and out is None:
        pile = cards.copy()
        number = first_deal(start, 1)
        shuffle_in_place(key_from(rng), pile, number, None)
        return pile
    *leading, width = cards.shape
    if size is not None:
        width = whole_number(size, "size", 0, MOST_CARDS)
    shape = (*leading, width)
    rows = math.prod(leading)
    first = first_deal(start, rows)
    if out is None:
        result = allocate(shape, np.uint8, rows, order_of(cards))
    else:
        result = checked_out(out, shape)
        if np.may_share_memory(cards, out) and not _is_same_array(cards, out):
            cards = cards.copy()
    fill_piles(key_from(rng), None, first, cards, result, threads)
    return result


def _is_same_array(cards: Cards, out: Cards) -> bool:
    return (
        cards.ctypes.data == out.ctypes.data
        and cards.shape == out.shape
        and cards.strides == out.strides
    )
