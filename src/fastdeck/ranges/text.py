"""Writes a range as text that reads back to the same weights."""

import operator
from collections.abc import Iterator
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from fastdeck.cards.arrays import Cards
from fastdeck.cards.names import PACK, RANKS, name_of
from fastdeck.ranges.combos import WHOLE, all_combos
from fastdeck.ranges.four_card_notation import rank_patterns
from fastdeck.ranges.starting_hands import CELLS, SIDE, STARTING_HANDS, cells_of
from fastdeck.ranges.terms import Term

EMPTY = "empty"


def _span_lines() -> list[range]:
    """List the lines of the grid that a span can run along, each from the top down.

    They are the pairs, and then for each top card its suited and its offsuit hands.
    """
    pairs = range(0, CELLS, SIDE + 1)
    lines = [pairs]
    for row, pair in enumerate(pairs[:-1]):
        suited = range(pair + 1, SIDE * (row + 1))
        offsuit = range(pair + SIDE, CELLS, SIDE)
        lines += [suited, offsuit]
    return lines


_LINES = _span_lines()


def _shared_weights(weights: NDArray[np.uint32], groups: NDArray[np.intp]) -> NDArray[np.uint32]:
    """Return, for each group, the weight that all its hands have, or 0 if they differ."""
    shared = np.zeros(groups.max() + 1, np.uint32)
    shared[groups] = weights
    shared[groups[shared[groups] != weights]] = 0
    return shared


def _spans(shared: NDArray[np.uint32]) -> Iterator[Term]:
    """Yield terms such as QQ+ and A5s-A2s, for the runs of cells that share a weight."""
    weight_of = shared.tolist()
    for line in _LINES:
        for weight, run in groupby(line, weight_of.__getitem__):
            if not weight:
                continue
            cells = list(run)
            top = STARTING_HANDS[cells[0]]
            bottom = STARTING_HANDS[cells[-1]]
            if len(cells) == 1:
                yield top, weight
            elif cells[0] == line[0]:
                yield f"{bottom}+", weight
            else:
                yield f"{top}-{bottom}", weight


def _rank_terms(shared: NDArray[np.uint32]) -> Iterator[Term]:
    """Yield terms such as AAKQ, for the groups of four-card hands that share a weight."""
    for group in np.flatnonzero(shared):
        counts = rank_patterns().counts[group].tolist()
        rising = "".join(map(operator.mul, RANKS, counts))
        yield rising[::-1], int(shared[group])


def _hand_names(hands: Cards) -> list[str]:
    """Name each hand, such as AhKh, by reading its cards' two-letter names as one string."""
    card_names = np.array([name_of(card) for card in range(PACK)])
    names: list[str] = card_names[hands].view(f"U{2 * hands.shape[1]}").ravel().tolist()
    return names


def _terms(weights: NDArray[np.uint32], size: int) -> list[Term]:
    """List the groups whose hands share a weight, and then each of the other hands."""
    if (weights == weights[0]).all():
        if not weights[0]:
            return []
        return [("random" if size == 2 else "xxxx", int(weights[0]))]
    cards = all_combos(size).cards
    groups = cells_of(cards) if size == 2 else rank_patterns().group_of
    shared = _shared_weights(weights, groups)
    terms = list(_spans(shared) if size == 2 else _rank_terms(shared))
    rest = np.flatnonzero(weights != shared[groups])[::-1]
    terms += zip(_hand_names(cards[rest]), weights[rest].tolist(), strict=True)
    return terms


def range_text(weights: NDArray[np.uint32], size: int) -> str:
    """Write the range that has these weights, in millionths, for every hand of `size` cards."""
    terms = _terms(weights, size)
    if not terms:
        return EMPTY
    return ",".join(
        hands if weight == WHOLE else f"{hands}:{weight / WHOLE:.6f}".rstrip("0")
        for hands, weight in terms
    )
