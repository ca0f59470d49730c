"""The peer for hidden hands: an exact card-by-card loop in Numba, for three seats."""

import numba
import numpy as np
from numba import uint64


@numba.njit(inline="always")
def uniform(state):
    """SplitMix64, inlined."""
    state += uint64(0x9E3779B97F4A7C15)
    bits = (state ^ state >> uint64(30)) * uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> uint64(27)) * uint64(0x94D049BB133111EB)
    return state, np.int64((bits ^ bits >> uint64(31)) >> uint64(11)) * 2.0**-53


@numba.njit
def hidden_hands(unseen, sizes, voids, n):
    """`ways[a, b, c]` counts the ways to finish with a - 1, b - 1 and c - 1 places left, and each
    card goes to a seat in proportion. It is exact but for rounding, and leaves hands unshuffled."""
    out = np.full((len(unseen), n, 3, sizes.max()), 255, np.uint8)
    ways, state = np.zeros((15, 15, 15)), uint64(1)
    for row in range(len(unseen)):
        cards, may_hold = unseen[row], 1.0 - voids[row]
        first, second, third = sizes[row]
        for a in range(1, first + 2):
            for b in range(1, second + 2):
                for c in range(1, third + 2):
                    suit = cards[a + b + c - 4] & 3
                    ways[a, b, c] = (a + b + c == 3) + (
                        may_hold[0, suit] * ways[a - 1, b, c]
                        + may_hold[1, suit] * ways[a, b - 1, c]
                        + may_hold[2, suit] * ways[a, b, c - 1]
                    )
        for world in range(n):
            a, b, c = first + 1, second + 1, third + 1
            for index in range(first + second + third - 1, -1, -1):
                card = cards[index]
                state, point = uniform(state)
                point *= ways[a, b, c]
                to_first = may_hold[0, card & 3] * ways[a - 1, b, c]
                if point < to_first:
                    a -= 1
                    out[row, world, 0, a - 1] = card
                elif point < to_first + may_hold[1, card & 3] * ways[a, b - 1, c]:
                    b -= 1
                    out[row, world, 1, b - 1] = card
                else:
                    c -= 1
                    out[row, world, 2, c - 1] = card
    return out
