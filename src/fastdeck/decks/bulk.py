"""Many shuffles in one call."""

from __future__ import annotations

import functools
from typing import SupportsIndex

import numpy as np

from fastdeck._core.plan import Plan
from fastdeck._support.broadcasting import flat_rows
from fastdeck._support.checks import checked_out, deal_count, first_deal, whole_number
from fastdeck._support.machine import allocate
from fastdeck._support.orders import Order, checked_order, order_of
from fastdeck._support.seeds import Rng, key_from, rewound_on_error
from fastdeck._support.tasks import check_threads, run_rows
from fastdeck.cards.arrays import Cards, CardsLike, as_cards, check_rows, remove_cards
from fastdeck.cards.labels import own_codes
from fastdeck.cards.names import UNKNOWN_BYTE, Labels
from fastdeck.decks.deck import DeckLike, composition_of, plan_of_first
from fastdeck.errors import InputError

FEW = 64  # deals that need no tasks
_CHECKED_ITEMS = 1000  # of a list of known cards, since each is looked at in Python
_SMALL_DECK = 64  # cards, up to which the kernels are fastest


def deal_ns(deck_size: int, depth: int) -> float:
    """Return roughly what a deal costs, in nanoseconds, for cutting work into tasks."""
    return 2 + depth / 3 if deck_size <= _SMALL_DECK else depth + deck_size / 30


def _check_fits(size: int, cards: bytes) -> None:
    if size > len(cards):
        raise InputError(f"too many cards: {size:,} a row, from a deck of {len(cards)}")


def _first_cards(
    cards: bytes,
    size: int,
    n: object,
    rng: Rng,
    start: object,
    threads: int | None,
    out: object,
    order: Order,
) -> Cards:
    """Return the top `size` cards of `n` shuffles: the work of both `shuffled` and `deal`."""
    rows = deal_count(n)
    threads = check_threads(threads)
    number = first_deal(start, rows)
    if out is None and threads is None and order == "C" and size and rows <= FEW:
        return plan_of_first(cards, size).rows(key_from(rng), number, rows)
    shape = (rows, size)
    order = checked_order(order)
    result = allocate(shape, order=order) if out is None else checked_out(out, shape)
    key = key_from(rng)
    if size:
        plan = plan_of_first(cards, size)

        def fill(first: int, stop: int) -> None:
            plan.deal(key, number + first, result[first:stop])

        run_rows(fill, rows, deal_ns(len(cards), size), threads)
    return result


def shuffled(
    n: SupportsIndex,
    *,
    deck: DeckLike | None = None,
    rng: Rng = None,
    start: SupportsIndex = 0,
    threads: int | None = None,
    out: Cards | None = None,
    order: Order = "C",
) -> Cards:
    """Shuffle a deck many times.

    Parameters
    ----------
    n : int
        How many shuffles.
    deck : Deck or cards, optional
        One standard pack by default. A Deck stands for the cards left in it, and is not changed.
    rng : seed, optional
        Anything that ``numpy.random.default_rng`` takes.
    start : int
        The first row's deal number. Row i depends on the seed, the deck and ``start + i`` alone.
    threads : int, optional
        By default, as many as the job gains from.
    out : ndarray, optional
        Where to write the result: uint8, contiguous in either order, and of the same shape.
    order : "C" or "F"
        Whether each row or each column lies together in memory. NumPy reduces over the cards of a
        row many times faster in columns. `out` has its own order, which decides.

    Returns
    -------
    ndarray of uint8, shape (n, len(deck))

    Examples
    --------
    >>> shuffled(1000, rng=1).shape
    (1000, 52)
    """
    cards = composition_of(deck, rng).cards
    return _first_cards(cards, len(cards), n, rng, start, threads, out, order)


def deal(
    n: SupportsIndex,
    size: SupportsIndex,
    *,
    deck: DeckLike | None = None,
    rng: Rng = None,
    start: SupportsIndex = 0,
    threads: int | None = None,
    out: Cards | None = None,
    order: Order = "C",
) -> Cards:
    """Deal the top cards of many shuffles: the first columns of `shuffled`, but sooner.

    Parameters
    ----------
    n : int
        How many deals.
    size : int
        Cards in each.
    deck, rng, start, threads, out, order
        As for `shuffled`.

    Returns
    -------
    ndarray of uint8, shape (n, size)

    Examples
    --------
    >>> bool((deal(10, 5, rng=1) == shuffled(10, rng=1)[:, :5]).all())
    True
    """
    cards = composition_of(deck, rng).cards
    width = whole_number(size, "size", 0, 2**63)
    _check_fits(width, cards)
    return _first_cards(cards, width, n, rng, start, threads, out, order)


@functools.lru_cache(maxsize=32)
def _redealing_plan(pack: bytes, size: int) -> Plan:
    return Plan(pack, range(size), pinned=range(size))


def _redeal_one(known: Cards, pack: bytes, labels: Labels, rng: Rng, number: int) -> Cards:
    if not (rng is None or type(rng) is int):  # one row is checked sooner than a generator rewinds
        remove_cards(pack, known.tobytes().translate(None, UNKNOWN_BYTE), labels)
    out = np.empty(len(known), np.uint8)
    if not _redealing_plan(pack, len(known)).deal(key_from(rng), number, out, known):
        check_rows(known[None], pack + UNKNOWN_BYTE * len(known), labels, 0, ())
    return out


def redeal(
    cards: CardsLike,
    *,
    deck: DeckLike | None = None,
    rng: Rng = None,
    start: SupportsIndex = 0,
    threads: int | None = None,
) -> Cards:
    """Fill each row's unknown places, uniformly, from the cards that the row does not show.

    Parameters
    ----------
    cards : cards of shape (..., size)
        With UNKNOWN, or "??", wherever a card is wanted. A row is the last axis.
    deck, rng, start, threads
        As for `shuffled`. Row i also depends on its own cards.

    Returns
    -------
    ndarray of uint8
        A filled copy of `cards`.

    Examples
    --------
    >>> redeal("As ?? Kd ??", rng=1)[[0, 2]]
    array([51, 45], dtype=uint8)
    """
    pack, labels = composition_of(deck, rng)
    threads = check_threads(threads)
    known = as_cards(cards, labels)
    if labels and isinstance(cards, list | tuple):
        own_codes(cards[:_CHECKED_ITEMS], labels)  # refuses a number that is another card's name
    _check_fits(known.shape[-1], pack)
    if known.ndim == 1 and known.size:
        return _redeal_one(known, pack, labels, rng, first_deal(start, 1))
    rows = flat_rows(known, known.shape[:-1])
    count, size = rows.shape
    number = first_deal(start, count)
    order = order_of(known)
    out: Cards = allocate((count, size), order=order)
    # Bad rows are found while dealing, by when a caller's generator has been drawn from.
    with rewound_on_error(rng):
        key = key_from(rng)
        if size:
            plan = _redealing_plan(pack, size)

            def fill(first: int, stop: int) -> None:
                part = rows[first:stop]
                if not plan.deal(key, number + first, out[first:stop], part):
                    supply = pack + UNKNOWN_BYTE * size
                    check_rows(part, supply, labels, first, known.shape[:-1])

            run_rows(fill, count, 3 * deal_ns(len(pack), size), threads)
    return np.asarray(out.reshape(known.shape), order=order)
