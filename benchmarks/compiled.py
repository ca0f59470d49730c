"""Peers compiled with Numba: a careful Fisher-Yates, and the two article shuffles.

Those draw from an inlined pcg32 with Lemire's multiply-and-reject, so only the algorithm differs.
`seventeen_cards` is the quickest deal that we could write in Numba.
"""

import numba
import numpy as np
from llvmlite import ir
from numba import uint32, uint64
from numba.extending import intrinsic


@numba.njit(inline="always")
def below(state, bound):
    bound = uint64(bound)
    while True:
        bits = uint64(uint32((state >> uint64(18) ^ state) >> uint64(27)))
        word = uint64(uint32((bits | bits << uint64(32)) >> (state >> uint64(59))))
        state = state * uint64(6364136223846793005) + uint64(1442695040888963407)
        product = word * bound
        rest = uint64(uint32(product))
        if rest >= bound or rest >= uint64(2**32) % bound:
            return state, product >> uint64(32)


@numba.njit
def fisher_yates(out, size):
    """Fills each row with the first cards of a shuffle. Any order is a fair start for the next
    one, so the deck is never reset, and burn cards are not drawn at all."""
    deck, state = np.arange(size).astype(np.uint8), uint64(1)
    for row in range(out.shape[0]):
        for p in range(uint64(out.shape[1])):
            state, draw = below(state, uint64(size) - p)
            card = deck[p + draw]
            deck[p + draw] = deck[p]
            deck[p] = out[row, p] = card
    return out


@intrinsic
def high_product(context, first, second):
    def generate(context, builder, signature, factors):
        wide = ir.IntType(128)
        product = builder.mul(*(builder.zext(factor, wide) for factor in factors))
        return builder.trunc(builder.lshr(product, wide(64)), ir.IntType(64))

    return uint64(uint64, uint64), generate


@numba.njit(inline="always")
def wyrand(state):
    state += uint64(0xA0761D6478BD642F)
    other = state ^ uint64(0xE7037ED1A0B428DB)
    return state, high_product(state, other) ^ state * other


@numba.njit(inline="always")
def deal_from_one_word(state, deck, row, top, count):
    outcomes = uint64(1)
    for place in range(top, top + count):
        outcomes *= uint64(52 - place)
    while True:
        state, word = wyrand(state)
        if word * outcomes >= (uint64(0) - outcomes) % outcomes:
            break
    for place in range(top, top + count):
        chosen = uint64(place) + high_product(word, uint64(52 - place))
        word *= uint64(52 - place)
        card = deck[chosen]
        deck[chosen] = deck[place]
        deck[place] = card
        row[place] = card
    return state


@numba.njit(error_model="numpy")
def seventeen_cards(out):
    deck = np.arange(52).astype(np.uint8)
    state = uint64(1)
    for row in out:
        state = deal_from_one_word(state, deck, row, 0, 8)
        state = deal_from_one_word(state, deck, row, 8, 9)
    return out


@numba.njit
def shuffle_piles(piles, sizes):
    state = uint64(1)
    for row in range(len(piles)):
        for p in range(uint64(sizes[row] - 1)):
            state, draw = below(state, uint64(sizes[row]) - p)
            piles[row, p], piles[row, p + draw] = piles[row, p + draw], piles[row, p]
    return piles


@numba.njit
def top_to_random(out):
    state = uint64(1)
    for deck in out:
        deck[:] = np.arange(52)
        for _ in range(10_000):
            state, place = below(state, 52)
            card = deck[0]
            for p in range(place):
                deck[p] = deck[p + uint64(1)]
            deck[place] = card
    return out


@numba.njit
def nearest_free_slot(out):
    state = uint64(1)
    for slots in out:
        slots[:] = 255
        card = 0
        while card < 52:
            state, pick = below(state, 50)
            upper, lower = np.int64(pick) + 1, np.int64(pick)
            while upper < 52 and lower >= 0:
                if slots[upper] == 255 or slots[lower] == 255:
                    slots[upper if slots[upper] == 255 else lower] = card
                    card += 1
                    break
                upper, lower = upper + 1, lower - 1
    return out
