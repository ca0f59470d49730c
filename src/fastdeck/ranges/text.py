"""Writes a range as text that reads back to the same weights."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from fastdeck.cards.names import PACK, RANKS, name_of
from fastdeck.ranges.combos import WHOLE, all_combos
from fastdeck.ranges.four_card_notation import rank_patterns
from fastdeck.ranges.starting_hands import STARTING_HANDS, cells_of
from fastdeck.ranges.terms import Term

EMPTY = "empty"

# The pairs, then for each top card its suited and its offsuit hands, each from the top down.
_LINES = [range(0, 169, 14)] + [
    line
    for top in range(12)
    for line in (range(14 * top + 1, 13 * top + 13), range(14 * top + 13, 169, 13))
]


def _shared_weights(weights: NDArray[np.uint32], groups: NDArray[np.intp]) -> NDArray[np.uint32]:
    """For each group, the weight that all its hands have; 0 if they differ."""
    shared = np.zeros(groups.max() + 1, np.uint32)
    shared[groups] = weights
    shared[groups[shared[groups] != weights]] = 0
    return shared


def _spans(shared: NDArray[np.uint32]) -> Iterator[Term]:
    for line in _LINES:
        for weight, run in groupby(line, shared.tolist().__getitem__):
            first, *rest = run
            if weight and not rest:
                yield STARTING_HANDS[first], weight
            elif weight:
                bottom = STARTING_HANDS[rest[-1]]
                yield (
                    bottom + "+" if first == line[0] else f"{STARTING_HANDS[first]}-{bottom}",
                    weight,
                )


def _rank_terms(shared: NDArray[np.uint32]) -> Iterator[Term]:
    for group in np.flatnonzero(shared):
        counts = rank_patterns().counts[group].tolist()
        yield "".join(map(str.__mul__, RANKS, counts))[::-1], int(shared[group])


def range_text(weights: NDArray[np.uint32], size: int) -> str:
    cards = all_combos(size).cards
    terms: list[Term]
    if (weights == weights[0]).all():
        terms = [("random" if size == 2 else "xxxx", int(weights[0]))] if weights[0] else []
    else:
        groups = cells_of(cards) if size == 2 else rank_patterns().group_of
        shared = _shared_weights(weights, groups)
        terms = list(_spans(shared) if size == 2 else _rank_terms(shared))
        rest = np.flatnonzero(weights != shared[groups])[::-1]
        names = np.array([name_of(card) for card in range(PACK)])[cards[rest]]
        terms += zip(
            names.view(f"U{2 * size}").ravel().tolist(), weights[rest].tolist(), strict=True
        )
    written = (
        hands if weight == WHOLE else f"{hands}:{weight / WHOLE:.6f}".rstrip("0")
        for hands, weight in terms
    )
    return ",".join(written) or EMPTY
