"""The deal stream, version 1, in plain Python: the definition of right. See docs/stream.md."""

from functools import lru_cache
from math import prod

import numpy as np

BLOCK = 1 << 16
PCG_MULTIPLIER = 6364136223846793005
SHUFFLE, REDEAL, SHOES, RANGES = range(4)
UNKNOWN = 255


def key_from_seed(seed):
    return tuple(int(w) for w in np.random.SeedSequence(seed).generate_state(4, np.uint64))


@lru_cache(1 << 14)
def pcg_stream(key, purpose, block, size, slot, attempt):
    """State and increment: the first two words of Philox4x64-10 at this counter."""
    where, which = block | size << 48, slot | purpose << 16 | attempt << 32
    counter = where | which << 64 | key[2] << 128 | key[3] << 192
    # NumPy adds one to the counter before it encrypts it.
    philox = np.random.Philox(key=key[0] | key[1] << 64, counter=(counter - 1) % 2**256)
    state, increment = (int(w) for w in philox.random_raw(2))
    return state, increment | 1


def pcg_output(state, increment, steps):
    """pcg32 (XSH-RR), `steps` on from `state`."""
    power = pow(PCG_MULTIPLIER, steps, (PCG_MULTIPLIER - 1) << 64)
    state = (power * state + (power - 1) // (PCG_MULTIPLIER - 1) * increment) % 2**64
    bits, turn = ((state >> 18 ^ state) >> 27) % 2**32, state >> 59
    return (bits >> turn | bits << 32 - turn) % 2**32


def word(key, purpose, number, size, slot, attempt):
    block, steps = divmod(number, BLOCK)
    return pcg_output(*pcg_stream(key, purpose, block, size, slot, attempt), steps)


def is_fair(w, outcomes, bits=32):
    return w * outcomes % 2**bits >= 2**bits % outcomes


def draws(w, bounds, bits=32):
    for bound in bounds:
        draw, w = divmod(w * bound, 2**bits)
        yield draw


def slots(size):
    """The bounds that each slot's word draws under."""
    per_word = 4 if size <= 64 else 3 if size <= 256 else 2
    bounds = range(size, 1, -1)
    return [bounds[first : first + per_word] for first in range(0, size - 1, per_word)]


def fisher_yates(cards, words_for):
    """`words_for(slot)` yields the words to try for a slot."""
    deck, p = list(cards), 0
    for slot, bounds in enumerate(slots(len(deck))):
        w = next(w for w in words_for(slot) if is_fair(w, prod(bounds)))
        for draw in draws(w, bounds):
            deck[p], deck[p + draw] = deck[p + draw], deck[p]
            p += 1
    return deck


def shuffled(key, number, cards, purpose=SHUFFLE):
    def attempts(slot):
        return (word(key, purpose, number, len(cards), slot, a) for a in range(2**32))

    return fisher_yates(cards, attempts)


def needs_redraw(key, number, size):
    return not all(
        is_fair(word(key, SHUFFLE, number, size, slot, 0), prod(bounds))
        for slot, bounds in enumerate(slots(size))
    )


def swap_in(deck, position, card):
    other = deck.index(card)
    deck[position], deck[other] = deck[other], deck[position]


def redeal(key, number, cards, row):
    order, claimed = shuffled(key, number, range(len(cards)), REDEAL), set()
    for position, card in enumerate(row):
        if card != UNKNOWN:
            index = next(i for i, held in enumerate(cards) if held == card and i not in claimed)
            claimed.add(index)
            swap_in(order, position, index)
    return [cards[index] for index in order[: len(row)]]


def shoe(key, table, reshuffles, cards):
    stream = pcg_stream(key, SHOES, reshuffles, len(cards), 0, table)
    words = (pcg_output(*stream, steps) for steps in range(2**32))
    return fisher_yates(cards, lambda slot: words)
