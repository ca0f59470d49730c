"""Many shuffles in one call."""

import math

import numpy as np

from fastdeck._core.plan import Plan
from fastdeck._support.checks import deal_count, first_deal, whole_number
from fastdeck._support.machine import allocate
from fastdeck._support.parallel import check_threads, run_rows
from fastdeck._support.seeds import Rng, key_of, rewound_on_error, seed_from
from fastdeck.cards.arrays import Cards, CardsLike, as_cards, as_rows, check_rows
from fastdeck.cards.composition import Composition
from fastdeck.cards.names import UNKNOWN
from fastdeck.dealing.deck import DeckLike, composition_of
from fastdeck.errors import InputError, InputTypeError


def deal_ns(deck_size: int, depth: int) -> float:
    """Roughly what a deal costs, for cutting work into tasks."""
    return 2 + depth / 3 if deck_size <= 64 else depth + deck_size / 30


def fill_rows(plan: Plan, start: int, out: Cards, row_ns: float, threads: int | None) -> None:
    def fill(first: int, stop: int) -> None:
        plan.deal(start + first, out[first:stop])

    run_rows(fill, len(out), row_ns, threads)


def _checked_out(out: object, shape: tuple[int, int]) -> Cards:
    if not isinstance(out, np.ndarray):
        raise InputTypeError(f"out must be a NumPy array, not {type(out).__name__}")
    if out.dtype != np.uint8:
        raise InputTypeError(f"out must have dtype uint8, not {out.dtype}")
    if out.shape != shape:
        raise InputError(f"out must have shape {shape}, not {out.shape}")
    if not out.flags.writeable:
        raise InputError("out is read-only")
    if not out.flags.c_contiguous:
        raise InputError("out must be C-contiguous, not strided")
    return out


def _check_fits(size: int, composition: Composition) -> None:
    if size > len(composition.cards):
        raise InputError(f"too many cards: {size:,} a row, from a deck of {len(composition.cards)}")


def deal(
    n: int,
    size: int,
    *,
    deck: DeckLike | None = None,
    rng: Rng = None,
    start: int = 0,
    threads: int | None = None,
    out: Cards | None = None,
) -> Cards:
    """The first `size` cards of deals `start` .. `start + n - 1`, shape (n, size).

    >>> bool((deal(10, 5, rng=1) == shuffled(10, rng=1)[:, :5]).all())
    True
    """
    composition, n, threads = composition_of(deck, rng), deal_count(n), check_threads(threads)
    start, size = first_deal(start, n), whole_number(size, "size", 0, 2**63)
    _check_fits(size, composition)
    out = allocate((n, size)) if out is None else _checked_out(out, (n, size))
    key = key_of(seed_from(rng))
    if size:
        plan = Plan(key, composition.cards, range(size))
        fill_rows(plan, start, out, deal_ns(len(composition.cards), size), threads)
    return out


def shuffled(
    n: int,
    *,
    deck: DeckLike | None = None,
    rng: Rng = None,
    start: int = 0,
    threads: int | None = None,
    out: Cards | None = None,
) -> Cards:
    """Deals `start` .. `start + n - 1` as whole decks, shape (n, len(deck)).

    >>> shuffled(1000, rng=1).shape
    (1000, 52)
    """
    composition = composition_of(deck, rng)
    return deal(
        n, len(composition.cards), deck=composition, rng=rng, start=start, threads=threads, out=out
    )


def redeal(
    cards: CardsLike,
    *,
    deck: DeckLike | None = None,
    rng: Rng = None,
    start: int = 0,
    threads: int | None = None,
) -> Cards:
    """A copy of `cards`, each UNKNOWN filled from the cards that its row does not show.

    A row is the last axis. Row i depends on the seed, the deck, its own cards and `start + i`.

    >>> redeal("As ?? Kd ??", rng=1)[[0, 2]]
    array([51, 45], dtype=uint8)
    """
    composition, threads = composition_of(deck, rng), check_threads(threads)
    known = as_cards(cards, composition.labels)
    n, size = math.prod(known.shape[:-1]), known.shape[-1]
    start = first_deal(start, n)
    _check_fits(size, composition)
    out: Cards = allocate((n, size))
    rows = known.reshape(n, size)
    # Bad rows are found while dealing, by when a caller's generator has been drawn from.
    with rewound_on_error(rng):
        key = key_of(seed_from(rng))
        if size:
            plan = Plan(key, composition.cards, range(size), range(size))

            def fill(first: int, stop: int) -> None:
                part = as_rows(rows[first:stop])
                if not plan.deal(start + first, out[first:stop], part):
                    supply = composition.cards + bytes([UNKNOWN]) * size
                    check_rows(part, supply, composition.labels, first, known.shape[:-1])

            run_rows(fill, n, 3 * deal_ns(len(composition.cards), size), threads)
    return out.reshape(known.shape)
