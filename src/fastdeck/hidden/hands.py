"""`deal_hidden`: reads its positions, and shares them out."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastdeck._support.broadcasting import common_shape, flat_rows
from fastdeck._support.checks import deal_count, first_deal, plain_array
from fastdeck._support.machine import allocate, check_room, usable_memory
from fastdeck._support.progress import Progress, check_progress, progress_bar
from fastdeck._support.seeds import Rng, key_from, rewound_on_error
from fastdeck._support.tasks import (
    TASK_NS,
    WORTH_A_THREAD_NS,
    Span,
    check_threads,
    even_spans,
    run_tasks,
    stop_signal,
    threads_for,
)
from fastdeck.cards.arrays import Cards, CardsLike, row_name
from fastdeck.cards.composition import MOST_CARDS
from fastdeck.cards.hand import Hand
from fastdeck.cards.names import RED_JOKER, UNKNOWN
from fastdeck.cards.own_labels import has_labels
from fastdeck.cards.padding import padded_cards
from fastdeck.decks.deck import Deck, composition_of
from fastdeck.errors import InputError, InputTypeError
from fastdeck.hidden.rows import FAULTS, SEAT_LIMIT, STREAM_WORLDS, TABLE_BYTES, HiddenRows

_MEASURED_CARDS = 1 << 18  # at a time, so that Ctrl-C is seen
_BOOL = np.dtype(np.bool_)  # a dtype is quicker to compare than a type
_INT64 = np.dtype(np.int64)
_ROW_NS, _LIMB_NS, _CARD_NS = 500, 3, 3


def _hand_sizes(sizes: ArrayLike) -> NDArray[np.int64]:
    array = plain_array(sizes, "sizes")
    if not array.ndim or not 0 < array.shape[-1] <= SEAT_LIMIT:
        raise InputError(
            f"sizes must have a number for each of 1 to {SEAT_LIMIT} seats, not shape {array.shape}"
        )
    if array.dtype.kind not in "iu":
        raise InputTypeError(f"sizes must be integers, not {array.dtype}")
    return array if array.dtype == _INT64 else array.astype(np.int64)


def _by_seat(value: ArrayLike | None, name: str, seats: int, last: str) -> NDArray[np.bool_] | None:
    if value is None:
        return None
    array = plain_array(value, name)
    if array.dtype != _BOOL:
        raise InputTypeError(
            f"{name} must be booleans of shape (..., {seats}, {last}), not {array.dtype}"
        )
    if array.ndim < 2 or array.shape[-2] != seats or (last == "4" and array.shape[-1] != 4):
        raise InputError(f"{name} must have shape (..., {seats}, {last}), not {array.shape}")
    return array


def _refusal(fault: int, row: int, leading: tuple[int, ...], arrays: list[Any]) -> InputError:
    cards, sizes = (array[row : row + 1][0] if leading else array for array in arrays[:2])
    cards, sizes = cards[cards != UNKNOWN], sizes.tolist()
    highest = cards.max(initial=0)
    reason = {
        "size": f"sizes cannot be negative, as in {sizes}",
        "places": f"too many cards: the seats need {sum(sizes):,}, and {len(cards):,} are unseen",
        "suit": f"voids are for codes up to {RED_JOKER}, not {highest}; use allowed=",
        "kind": f"allowed needs a column for each code up to {highest}",
        "large": f"counting the worlds would take over {TABLE_BYTES >> 20} MB: "
        "allow more of the seats, or more of the cards, the same",
        "no world": f"no world fits: what the seats may hold cannot fill hands of {sizes}",
    }[FAULTS[fault]]
    return InputError(
        f"{row_name(np.unravel_index(row, leading))}: {reason}" if leading else reason
    )


def _spans(rows: int, worlds: int, part: int, job_ns: float, workers: int) -> Iterator[Span]:
    """Counted in worlds, and then in parts of rows, each of `part` worlds."""
    each = max(-(-worlds // part), 1)
    step = max(1, min(int(rows * each * TASK_NS / job_ns), -(-rows * each // workers)))
    for ends in even_spans(rows * each, step):
        yield *(end // each * worlds + end % each * part for end in ends), *ends


def deal_hidden(
    unseen: CardsLike,
    sizes: ArrayLike,
    n: SupportsIndex = 1,
    *,
    voids: ArrayLike | None = None,
    allowed: ArrayLike | None = None,
    rng: Rng = None,
    start: SupportsIndex = 0,
    threads: int | None = None,
    progress: Progress = False,
) -> Cards:
    """Deal each position's unseen cards to its hidden hands, uniformly over the legal ways.

    Leading axes broadcast, and each of their rows is a position.

    Parameters
    ----------
    unseen : cards of shape (..., cards)
        Copies are allowed, and UNKNOWN pads short rows. Cards left over stay in the stock.
    sizes : integers of shape (..., seats)
        How many cards each seat gets.
    n : int
        Worlds for each position. A larger `n` only adds worlds.
    voids : booleans of shape (..., seats, 4), optional
        Whether a seat is out of clubs, diamonds, hearts and spades. Jokers have no suit.
    allowed : booleans of shape (..., seats, kinds), optional
        Whether a seat may hold each card, by its code. With `voids`, both hold.
    rng : seed, optional
        Anything that ``numpy.random.default_rng`` takes.
    start : int
        The first row's number. Row i depends on the seed, its own input and ``start + i`` alone.
    threads : int, optional
        By default, as many as the job gains from.
    progress : bool, function or None
        True shows a bar, and None shows one on a terminal. A function is called with each count
        of worlds done.

    Returns
    -------
    ndarray of uint8, shape (..., n, seats, max(sizes))
        Each hand in random order, with UNKNOWN after a short one.

    Examples
    --------
    >>> no_spades = [[False, False, False, True], [False] * 4]
    >>> deal_hidden("As Ks Ah", [1, 2], voids=no_spades, rng=1)[0, 0]
    array([ 50, 255], dtype=uint8)
    """
    if isinstance(unseen, Deck):
        composition_of(unseen, rng)  # refuses to ignore the deck's own seed
    if voids is not None and isinstance(unseen, Deck | Hand) and has_labels(unseen):
        raise InputError("cards with names of their own have no suit for voids; use allowed=")
    cards = padded_cards(unseen, "unseen")
    hands = _hand_sizes(sizes)
    seats, worlds, threads = hands.shape[-1], deal_count(n), check_threads(threads)
    if cards.shape[-1] > MOST_CARDS:
        raise InputError(f"a position has at most {MOST_CARDS:,} cards, not {cards.shape[-1]:,}")
    check_progress(progress)
    lacking = _by_seat(voids, "voids", seats, "4")
    permitted = _by_seat(allowed, "allowed", seats, "kinds")
    arrays: list[Any] = [cards, hands, lacking, permitted]
    leading: tuple[int, ...] = ()
    one_mask = (lacking is None or lacking.ndim == 2) and (permitted is None or permitted.ndim == 2)
    if cards.ndim > 1 or hands.ndim > 1 or not one_mask:
        named = list(
            zip(("unseen", "sizes", "voids", "allowed"), arrays, (1, 1, 2, 2), strict=True)
        )
        leading = common_shape({name: a.shape[:-own] for name, a, own in named if a is not None})
        arrays = [a if a is None else flat_rows(a, leading, own) for _, a, own in named]
    rows, dealer = math.prod(leading), HiddenRows(arrays, bool(leading))
    first, step = first_deal(start, rows), _MEASURED_CARDS // (cards.shape[-1] + 8)
    if rows > step or worlds > STREAM_WORLDS:  # even empty hands take time
        width = max(int(hands.flat[0]) if hands.size else 0, 1)
        check_room(rows * max(worlds, 1), seats * min(width, cards.shape[-1] + 1))
    for row in range(0, rows, step):
        fault, row = dealer.measure(row, min(row + step, rows))
        if fault:
            raise _refusal(fault, row, leading, arrays)
    out: Cards = allocate((rows * worlds, seats, dealer.width))
    if leading:
        out = out.reshape(*leading, worlds, seats, dealer.width)
    job_ns = rows * (_ROW_NS + _CARD_NS * worlds * cards.shape[-1]) + _LIMB_NS * dealer.total_limbs
    # Each part of a row counts its position afresh, so it is long enough to repay that.
    part = STREAM_WORLDS * (4 + int(dealer.most_limbs) // STREAM_WORLDS)

    is_small = job_ns < WORTH_A_THREAD_NS and worlds <= part and not progress
    if is_small and (rng is None or type(rng) is int):  # no tasks, and nothing to rewind
        fault, row = dealer.deal(key_from(rng), first, out, 0, rows, part, [])
        if fault:
            raise _refusal(fault, row, leading, arrays)
        return out
    with rewound_on_error(rng):
        key = key_from(rng)
        room = int(usable_memory() / 4 / (8 * dealer.most_limbs + 1))  # each thread has a table
        workers = max(1, min(threads_for(threads, job_ns), room))
        spans = _spans(rows, worlds, part, job_ns, workers) if rows else ()

        def fill(*span: int) -> None:
            fault, row = dealer.deal(key, first, out, span[2], span[3], part, stop_signal())
            if fault:
                raise _refusal(fault, row, leading, arrays)

        run_tasks(fill, spans, workers, progress_bar(progress, rows * worlds, "worlds"))
    return out
