"""Tests on the patterns within a deck: fixed points, cycles, parity and runs."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from fastdeck.fairness.audited_deck import AuditedDeck
from fastdeck.fairness.counts import Counts
from fastdeck.fairness.outcome import Outcome, how_often
from fastdeck.fairness.tails import total_of, worst_cell

_ANY_POSITION = (
    "The swaps are drawn from the wrong range: each card should swap with itself or a position "
    "not yet settled, not with any position, and a fixed number of random swaps is not enough."
)
_ONE_CYCLE = (
    "Every deck is one cycle, so no card ever stays in place: Fisher-Yates with a bound that is "
    "off by one (Sattolo's algorithm)."
)
_ONLY_CUT = "The deck is only cut, or is hardly shuffled."


def _average(
    name: str, total: float, n: int, cumulants: tuple[float, float, float], cause: str
) -> Outcome:
    mean, variance, _ = cumulants
    digits = max(2, math.ceil(-math.log10(variance / n) / 2))
    finding = f"{total / n:.{digits}f} {name} a deck, against {mean:.{digits}f} if fair"
    return Outcome(name, total_of(total, n, *cumulants), finding, cause)


def permutation_patterns(counts: Counts) -> Iterator[Outcome]:
    size, n = counts.deck.size, counts.n
    if counts.variants < 3 or size < 3:
        return
    yield _average("fixed points", int(counts.places.trace()), n, (1, 1, 1), _ANY_POSITION)
    closes = 1 / np.arange(1, size + 1)
    spread = closes * (1 - closes)
    cumulants = closes.sum(), spread.sum(), (spread * (1 - 2 * closes)).sum()
    # Each position that Fisher-Yates swaps with itself closes a cycle.
    total = int(counts.draws[0].trace())
    cycles = _average("cycles", total, n, cumulants, _ANY_POSITION)
    yield cycles._replace(cause=_ONE_CYCLE, is_signature=True) if total == n else cycles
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
        ((size + 1) / 2, (size + 1) / 12, 0),
        "Runs of the starting order survive, interleaved, as after too few riffles.",
    )


def neighbour_cumulants(deck: AuditedDeck, marked: NDArray[np.bool_]) -> tuple[float, float, float]:
    """Of how many neighbours in a row are a marked pair of kinds. The third is approximate."""
    size, gaps, copies = deck.size, deck.dealt - 1, deck.copies
    pairs = np.outer(copies, copies) - np.diag(copies)  # of two different physical cards
    total, mutual = int((marked * pairs).sum()), int(((marked & marked.T) * pairs).sum())
    leads, trails = marked @ copies - marked.diagonal(), copies @ marked - marked.diagonal()
    chained = int(copies @ (leads * trails)) - mutual
    apart = total**2 - int(copies @ (leads + trails) ** 2) + total + mutual
    chance = total / math.perm(size, 2)
    variance = gaps * chance * (1 - chance)
    if gaps > 1:
        variance += 2 * (gaps - 1) * (chained / math.perm(size, 3) - chance**2)
    if gaps > 2:
        variance += (gaps - 1) * (gaps - 2) * (apart / math.perm(size, 4) - chance**2)
    return gaps * chance, variance, variance * (1 - 2 * chance)


def neighbour_patterns(counts: Counts) -> Iterator[Outcome]:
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
        if cumulants[1] > 1e-9:
            total = int(counts.follows[marked].sum())
            found = _average(name, total, counts.n, cumulants, cause)
            is_cut = name == "successions" and total > 0.75 * counts.follows.sum()
            yield found._replace(cause=_ONLY_CUT, is_signature=True) if is_cut else found
