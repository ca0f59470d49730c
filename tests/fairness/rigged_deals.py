"""Rigged two-seat hold'em. Each takes a NumPy Generator and gives n deals."""

import numpy as np
from flawed_shuffles import fair


def higher_hand_first(rng, n, share=0.15):
    rows = fair(rng, n, dealt=9)
    sums = (rows[:, :4] // 4).reshape(n, 2, 2).sum(axis=2)
    swapped = (rng.random(n) < share) & (sums[:, 1] > sums[:, 0])
    rows[swapped, :4] = rows[swapped][:, [2, 3, 0, 1]]
    return rows


def dealt_again(share, wanted):
    def deals(rng, n):
        rows = fair(rng, n, dealt=9)
        chosen, found = np.flatnonzero(rng.random(n) < share), rows[:0]
        while len(found) < len(chosen):
            more = fair(rng, 5000, dealt=9)
            found = np.vstack([found, more[wanted(*np.divmod(more.T, 4))]])
        rows[chosen] = found[: len(chosen)]
        return rows

    return deals


# The deals, and words of the largest bias: with the game, and without it.
RIGS = {
    "the higher hand to the first seat": (higher_hand_first, "seat[01]", "mean rank|outranks"),
    "a flop of one suit": (
        dealt_again(0.03, lambda ranks, suits: (suits[4] == suits[5]) & (suits[5] == suits[6])),
        r"the flop is of one suit in [78]\.\d% of deals, not 5\.\d%",
        "cards 5, 6 and 7 are of one suit",
    ),
    "a river that pairs the second seat": (
        dealt_again(0.03, lambda ranks, suits: ranks[2] == ranks[8]),
        "seat1's card 1 and the river are a pair",
        "cards 3 and 9 are a pair",
    ),
    "pairs for both seats": (
        dealt_again(0.01, lambda ranks, suits: (ranks[0] == ranks[1]) & (ranks[2] == ranks[3])),
        "two seats start with pairs",
        "cards 1 and 2 are a pair, and so are cards 3 and 4",
    ),
}
