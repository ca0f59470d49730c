"""Rigged two-seat hold'em. Each takes a NumPy Generator and gives n deals."""

import numpy as np
from flawed_shuffles import fair

import fastdeck as fd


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


def scores(rows):
    return [fd.evaluate(rows[:, [a, a + 1, 4, 5, 6, 7, 8]]).astype(int) for a in (0, 2)]


def cannot_lose(seat_of):
    """`seat_of` takes the deals' numbers and n, and gives each deal's lucky seat, or -1."""

    def deals(rng, n):
        rows, seat = fair(rng, n, dealt=9), seat_of(np.arange(n), n)
        first, second = scores(rows)
        swapped = ((seat == 0) & (first < second)) | ((seat == 1) & (second < first))
        rows[swapped, :4] = rows[swapped][:, [2, 3, 0, 1]]
        return rows

    return deals


def must_lose(doomed):
    """The board is dealt again until the seat loses that `doomed` marks, given the rank of its pair
    and of the other's, or -1. Where it marks both, the deal stands."""

    def deals(rng, n):
        decks = fair(rng, n)
        ranks = (decks[:, :4].astype(int) // 4).T
        pairs = np.where(ranks[::2] == ranks[1::2], ranks[::2], -1)
        sign = doomed(*pairs).astype(int) - doomed(*pairs[::-1])
        left = np.flatnonzero(sign)
        while len(left := left[sign[left] * np.subtract(*scores(decks[left])) >= 0]):
            decks[left, 4:] = rng.permuted(decks[left, 4:], axis=1)
        return decks[:, :9]

    return deals


# These leave the file as a whole nearly even. The deals, and words of the largest bias.
HIDDEN_RIGS = {
    "each seat cannot lose for half of the deals": (
        cannot_lose(lambda deal, n: 2 * deal // n),
        r"in deals (1 to 4,096|[34],\d+ to [78],\d+), seat. wins or shares the pot",
    ),
    "the seat that cannot lose changes at every deal": (
        cannot_lose(lambda deal, n: deal % 2),
        "when seat. wins or shares the pot, that happens again",
    ),
    "it changes every 20 deals": (
        cannot_lose(lambda deal, n: deal // 20 % 2),
        r"when seat. wins or shares the pot, that happens again in the next deal 9\d",
    ),
    "the first seat cannot lose the last 200 deals": (
        cannot_lose(lambda deal, n: np.where(deal >= n - 200, 0, -1)),
        r"in deals 7,[78].. to (8,000|7,9..), seat0 wins or shares the pot (9.|100)",
    ),
    "aces and kings lose": (
        must_lose(lambda own, met: own >= 11),
        r"starting with KK or a higher pair, a seat wins or shares the pot in \d\.\d+% .* not 8",
    ),
    "the lower pair wins": (
        must_lose(lambda own, met: (own > met) & (met >= 0)),
        "starting with the (lower|higher) of two pairs, a seat wins or shares the pot in (100|0)",
    ),
}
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
