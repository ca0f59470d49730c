"""`deal_hidden`, which reads its positions and shares them out among threads."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import SupportsIndex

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
from fastdeck.cards.names import RED_JOKER, UNKNOWN
from fastdeck.cards.own_labels import has_labels
from fastdeck.cards.padding import padded_cards
from fastdeck.decks.deck import Deck, composition_of
from fastdeck.errors import InputError, InputTypeError
from fastdeck.hidden.rows import FAULTS, SEAT_LIMIT, STREAM_WORLDS, TABLE_BYTES, HiddenRows

_MEASURED_CARDS = 1 << 18  # at a time, so that Ctrl-C is seen
_BOOL = np.dtype(np.bool_)  # a dtype is quicker to compare than a type
_INT64 = np.dtype(np.int64)
_ROW_NS = 500
_LIMB_NS = 3
_CARD_NS = 3
_LIMB_BYTES = 8


def _hand_sizes(sizes: ArrayLike) -> NDArray[np.int64]:
    """Read how many cards each seat gets."""
    array = plain_array(sizes, "sizes")
    if not array.ndim or not 0 < array.shape[-1] <= SEAT_LIMIT:
        raise InputError(
            f"sizes must have a number for each of 1 to {SEAT_LIMIT} seats, not shape {array.shape}"
        )
    if array.dtype.kind not in "iu":
        raise InputTypeError(f"sizes must be integers, not {array.dtype}")
    return array if array.dtype == _INT64 else array.astype(np.int64)


def _flags_by_seat(
    flags: ArrayLike | None, name: str, seats: int, last_axis: str
) -> NDArray[np.bool_] | None:
    """Read `voids` or `allowed`, whose `last_axis` is "4" or "kinds"."""
    if flags is None:
        return None
    array = plain_array(flags, name)
    if array.dtype != _BOOL:
        raise InputTypeError(
            f"{name} must be booleans of shape (..., {seats}, {last_axis}), not {array.dtype}"
        )
    if array.ndim < 2 or array.shape[-2] != seats or (last_axis == "4" and array.shape[-1] != 4):
        raise InputError(f"{name} must have shape (..., {seats}, {last_axis}), not {array.shape}")
    return array


def _broadcast(
    cards: Cards,
    sizes: NDArray[np.int64],
    voids: NDArray[np.bool_] | None,
    allowed: NDArray[np.bool_] | None,
) -> tuple[tuple[int, ...], HiddenRows]:
    """Return the shape to which the leading axes broadcast, and the positions as a run of rows."""
    leading = common_shape(
        {
            "unseen": cards.shape[:-1],
            "sizes": sizes.shape[:-1],
            "voids": () if voids is None else voids.shape[:-2],
            "allowed": () if allowed is None else allowed.shape[:-2],
        }
    )
    return leading, HiddenRows(
        flat_rows(cards, leading),
        flat_rows(sizes, leading),
        None if voids is None else flat_rows(voids, leading, 2),
        None if allowed is None else flat_rows(allowed, leading, 2),
        True,
    )


def _refusal(
    fault: int, row: int, leading: tuple[int, ...], cards: Cards, sizes: NDArray[np.int64]
) -> InputError:
    """Return the error for a fault that `HiddenRows` found in one row."""
    where = ""
    if leading:
        index = np.unravel_index(row, leading)
        where = f"{row_name(index)}: "
        cards = np.broadcast_to(cards, (*leading, cards.shape[-1]))[index]
        sizes = np.broadcast_to(sizes, (*leading, sizes.shape[-1]))[index]
    unseen = cards[cards != UNKNOWN]
    highest = unseen.max(initial=0)
    hands = sizes.tolist()
    reasons = {
        "size": f"sizes cannot be negative, as in {hands}",
        "places": f"too many cards: the seats need {sum(hands):,}, and {len(unseen):,} are unseen",
        "suit": f"voids are for codes up to {RED_JOKER}, not {highest}; use allowed=",
        "kind": f"allowed needs a column for each code up to {highest}",
        "large": f"counting the worlds would take over {TABLE_BYTES >> 20} MB: "
        "allow more of the seats, or more of the cards, the same",
        "no world": f"no world fits: what the seats may hold cannot fill hands of {hands}",
    }
    return InputError(where + reasons[FAULTS[fault]])


def _spans(rows: int, worlds: int, part_size: int, job_ns: float, workers: int) -> Iterator[Span]:
    """Cut the job into tasks, each of some parts of rows. A part has `part_size` worlds.

    A span gives its ends in worlds, for the progress bar, and then in parts.
    """
    if not rows:
        return
    row_parts = max(-(-worlds // part_size), 1)
    parts = rows * row_parts
    parts_per_worker = -(-parts // workers)
    step = max(1, min(int(parts * TASK_NS / job_ns), parts_per_worker))

    def worlds_before(part: int) -> int:
        return part // row_parts * worlds + part % row_parts * part_size

    for first, stop in even_spans(parts, step):
        yield worlds_before(first), worlds_before(stop), first, stop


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
    if voids is not None and has_labels(unseen):
        raise InputError("cards with names of their own have no suit for voids; use allowed=")
    cards = padded_cards(unseen, "unseen")
    hand_sizes = _hand_sizes(sizes)
    seats = hand_sizes.shape[-1]
    worlds = deal_count(n)
    threads = check_threads(threads)
    columns = cards.shape[-1]
    if columns > MOST_CARDS:
        raise InputError(f"a position has at most {MOST_CARDS:,} cards, not {columns:,}")
    check_progress(progress)
    lacking = _flags_by_seat(voids, "voids", seats, "4")
    permitted = _flags_by_seat(allowed, "allowed", seats, "kinds")

    voids_have_rows = lacking is not None and lacking.ndim > 2
    allowed_has_rows = permitted is not None and permitted.ndim > 2
    if cards.ndim > 1 or hand_sizes.ndim > 1 or voids_have_rows or allowed_has_rows:
        leading, positions = _broadcast(cards, hand_sizes, lacking, permitted)
    else:
        leading = ()
        positions = HiddenRows(cards, hand_sizes, lacking, permitted, False)
    rows = math.prod(leading)
    first_number = first_deal(start, rows)

    measured_rows = _MEASURED_CARDS // (columns + 8)
    if rows > measured_rows or worlds > STREAM_WORLDS:
        first_hand = int(hand_sizes.flat[0]) if hand_sizes.size else 0
        least_width = min(max(first_hand, 1), columns + 1)  # even empty hands take time
        check_room(rows * max(worlds, 1), seats * least_width)
    for first_row in range(0, rows, measured_rows):
        fault, row = positions.measure(first_row, min(first_row + measured_rows, rows))
        if fault:
            raise _refusal(fault, row, leading, cards, hand_sizes)

    out: Cards = allocate((rows * worlds, seats, positions.width))
    if leading:
        out = out.reshape(*leading, worlds, seats, positions.width)
    job_ns = rows * (_ROW_NS + _CARD_NS * worlds * columns) + _LIMB_NS * positions.total_limbs
    # Each part of a row counts its position afresh, so it is long enough to repay that.
    part_size = STREAM_WORLDS * (4 + int(positions.most_limbs) // STREAM_WORLDS)

    is_small = job_ns < WORTH_A_THREAD_NS and worlds <= part_size and not progress
    if is_small and (rng is None or type(rng) is int):  # no tasks, and nothing to rewind
        fault, row = positions.deal(key_from(rng), first_number, out, 0, rows, part_size, [])
        if fault:
            raise _refusal(fault, row, leading, cards, hand_sizes)
        return out

    def fill(_first_world: int, _stop_world: int, first: int, stop: int) -> None:
        fault, row = positions.deal(key, first_number, out, first, stop, part_size, stop_signal())
        if fault:
            raise _refusal(fault, row, leading, cards, hand_sizes)

    with rewound_on_error(rng):
        key = key_from(rng)
        # Each thread has a table, and together they may take a quarter of the memory.
        most_tables = int(usable_memory() / 4 / (_LIMB_BYTES * positions.most_limbs + 1))
        workers = max(1, min(threads_for(threads, job_ns), most_tables))
        spans = _spans(rows, worlds, part_size, job_ns, workers)
        run_tasks(fill, spans, workers, progress_bar(progress, rows * worlds, "worlds"))
    return out
