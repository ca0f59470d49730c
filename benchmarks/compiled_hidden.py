"""The peer for hidden hands: an exact card-by-card loop in Numba, for three seats."""

import numba
import numpy as np
from compiled import wyrand
from numba import uint64

SIDE = 15  # of the table of places left: up to 13 for each seat, and a border of none
STEPS = (SIDE * SIDE, SIDE, 1)  # by which a card for each seat moves through it


@numba.njit(error_model="numpy")
def fill_thresholds(cards, sizes, may_hold, ways, thresholds):
    """`ways[a, b, c]` counts the ways to finish with a - 1, b - 1 and c - 1 places left, and each
    card goes to a seat in proportion. That is exact but for rounding."""
    for a in range(1, sizes[0] + 2):
        for b in range(1, sizes[1] + 2):
            for c in range(1, sizes[2] + 2):
                suit = cards[a + b + c - 4] & 3
                first = may_hold[0, suit] * ways[a - 1, b, c]
                second = first + may_hold[1, suit] * ways[a, b - 1, c]
                total = second + may_hold[2, suit] * ways[a, b, c - 1] + (a + b + c == 3)
                ways[a, b, c] = total
                cell = (a * SIDE + b) * SIDE + c
                if total:
                    thresholds[cell, 0] = np.int64(first / total * 2.0**62)
                    thresholds[cell, 1] = np.int64(second / total * 2.0**62)


@numba.njit(error_model="numpy")
def hidden_hands(unseen, sizes, voids, n):
    """No branch depends on a draw, and the worlds go in step. The hands are left unshuffled."""
    longest = sizes.max()
    out = np.full((len(unseen), n, 3 * longest), 255, np.uint8)
    ways = np.zeros((SIDE, SIDE, SIDE))
    thresholds = np.zeros((SIDE**3, 2), np.int64)
    steps = np.array(STEPS, np.uint64)
    places = np.empty((SIDE**3, 3), np.uint8)
    for cell in range(SIDE**3):
        for seat in range(3):
            places[cell, seat] = seat * longest + cell // STEPS[seat] % SIDE - 2
    cells = np.empty(n, np.uint64)
    state = uint64(1)
    for row in range(len(unseen)):
        fill_thresholds(unseen[row], sizes[row], 1.0 - voids[row], ways, thresholds)
        cells[:] = ((sizes[row, 0] + 1) * SIDE + sizes[row, 1] + 1) * SIDE + sizes[row, 2] + 1
        worlds = out[row]
        for index in range(sizes[row].sum() - 1, -1, -1):
            card = unseen[row, index]
            for world in range(n):
                state, word = wyrand(state)
                point = np.int64(word >> uint64(2))
                cell = cells[world]
                seat = uint64(point >= thresholds[cell, 0]) + uint64(point >= thresholds[cell, 1])
                worlds[world, places[cell, seat]] = card
                cells[world] = cell - steps[seat]
    return out.reshape(len(unseen), n, 3, longest)
