"""The quickest fair shuffle of many rows that NumPy allows."""

import numpy as np

ROWS_IN_CACHE = 1000


def shuffle_rows(rows, bits, card_bits):
    """Sort random 32-bit keys that have the card in their low bits, and redo any row with a tie.

    `bits` is a BitGenerator, and every card is below 2 ** card_bits.
    """
    low = np.uint32(2**card_bits - 1)
    for first in range(0, len(rows), ROWS_IN_CACHE):
        part = rows[first : first + ROWS_IN_CACHE]
        keys = bits.random_raw(part.size // 2 + 1).view(np.uint32)[: part.size]
        keys &= ~low
        keys |= part.ravel()
        by_row = keys.reshape(part.shape)
        by_row.sort(axis=1)
        np.bitwise_and(by_row, low, out=part, casting="unsafe")
        gaps = keys[1:] ^ keys[:-1]
        if gaps.min() <= low:
            tied = np.unique(np.flatnonzero(gaps <= low) // part.shape[1])
            part[tied] = shuffle_rows(part[tied], bits, card_bits)
    return rows
