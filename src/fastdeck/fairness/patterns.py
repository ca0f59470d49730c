"""Tests on the patterns within a deck: fixed points, cycles, parity and runs."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from fastdeck.fairness.audited_deck import AuditedDeck
from fastdeck.fairness.counts import VARIANTS, Counts
from fastdeck.fairness.outcome import Outcome, how_often
from fastdeck.fairness.tails import Cumulants, total_of, worst_cell

_ANY_POSITION = (
    "The swaps are drawn from the wrong range: each card should swap with itself or a position "
    "not yet settled, not with any position, and a fixed number of random swaps is not enough."
)
_ONE_CYCLE = (
    "Every deck is one cycle, so no card ever stays in place: Fisher-Yates with a bound that is "
    "off by one (Sattolo's algorithm)."
)
_ONLY_CUT = "The deck is only cut, or is hardly shuffled."
_MOSTLY = 0.75  # of all neighbours: with more successions than that, the deck is only cut
_LEAST_VARIANCE = 1e-9  # below it a count is fixed by the deck, but for rounding


def _average(name: str, total: int, n: int, cumulants: Cumulants, cause: str) -> Outcome:
    """Test the `total` of something over `n` decks, and put it as an average."""
    mean, variance, third = cumulants
    digits = max(2, math.ceil(-math.log10(variance / n) / 2))
    finding = f"{total / n:.{digits}f} {name} a deck, against {mean:.{digits}f} if fair"
    return Outcome(name, total_of(total, n, mean, variance, third), finding, cause)


def _cycles(counts: Counts) -> Outcome:
    """Test the number of cycles. Each position that Fisher-Yates swaps with itself closes one."""
    closes = 1 / np.arange(1, counts.deck.size + 1)
    spread = closes * (1 - closes)
    cumulants = Cumulants(closes.sum(), spread.sum(), (spread * (1 - 2 * closes)).sum())
    total = int(counts.draws[0].trace())
    outcome = _average("cycles", total, counts.n, cumulants, _ANY_POSITION)
    if total == counts.n:
        return outcome._replace(cause=_ONE_CYCLE, is_signature=True)
    return outcome


def permutation_patterns(counts: Counts) -> Iterator[Outcome]:
    """Test whole decks of different cards for fixed points, cycles, parity and rising sequences."""
    size = counts.deck.size
    n = counts.n
    if counts.variants < len(VARIANTS) or size < 3:
        return
    fixed_points = int(counts.places.trace())
    yield _average("fixed points", fixed_points, n, Cumulants(1, 1, 1), _ANY_POSITION)
    yield _cycles(counts)
    cell = worst_cell(counts.odd, n, 0.5)
    yield Outcome(
        "parity",
        cell.tail,
        how_often("the order", "is odd", cell.ratio),
        "The number of swaps is fixed, or nearly so: a card must be allowed to swap with itself.",
    )
    yield _average(
        "rising sequences",
        n * size - int(counts.ahead.trace(1)),
        n,
        Cumulants(mean=(size + 1) / 2, variance=(size + 1) / 12, third=0),
        "Runs of the starting order survive, interleaved, as after too few riffles.",
    )


def neighbour_cumulants(deck: AuditedDeck, marked: NDArray[np.bool_]) -> Cumulants:
    """Return the cumulants of how many neighbours in a row are a `marked` pair of kinds.

    The third is approximate.
    """
    size = deck.size
    gaps = deck.dealt - 1
    copies = deck.copies
    pairs = np.outer(copies, copies) - np.diag(copies)  # of two different physical cards
    total = int((marked * pairs).sum())
    mutual = int(((marked & marked.T) * pairs).sum())
    # For a card of each kind, the other cards that make a marked pair after it, and before it.
    leads = marked @ copies - marked.diagonal()
    trails = copies @ marked - marked.diagonal()
    # The ways for two marked pairs to share their middle card, and to share no card.
    chained = int(copies @ (leads * trails)) - mutual
    apart = total**2 - int(copies @ (leads + trails) ** 2) + total + mutual

    chance = total / math.perm(size, 2)
    variance = gaps * chance * (1 - chance)
    if gaps > 1:
        variance += 2 * (gaps - 1) * (chained / math.perm(size, 3) - chance**2)
    if gaps > 2:
        variance += (gaps - 1) * (gaps - 2) * (apart / math.perm(size, 4) - chance**2)
    return Cumulants(gaps * chance, variance, variance * (1 - 2 * chance))


def neighbour_patterns(counts: Counts) -> Iterator[Outcome]:
    """Test how often a card is followed by an earlier one, by the next one, or by a copy."""
    card, following = np.indices(counts.follows.shape)
    for name, marked, cause in (
        (
            "descents",
            following < card,
            "Neighbours keep their starting order, as when a stable sort on short random keys "
            "leaves ties in place.",
        ),
        (
            "successions",
            following == card + 1,
            "Cards that start side by side stay so, as after cuts, an overhand shuffle, too few "
            "moves, or a sort with a random comparator.",
        ),
        (
            "equal neighbours",
            following == card,
            "Copies of a card are clumped, or are kept apart: the packs are not shuffled as one.",
        ),
    ):
        cumulants = neighbour_cumulants(counts.deck, marked)
        if cumulants.variance <= _LEAST_VARIANCE:
            continue
        total = int(counts.follows[marked].sum())
        outcome = _average(name, total, counts.n, cumulants, cause)
        if name == "successions" and total > _MOSTLY * counts.follows.sum():
            outcome = outcome._replace(cause=_ONLY_CUT, is_signature=True)
        yield outcome
