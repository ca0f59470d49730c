"""A pile's shuffle in plain Python, as docs/stream.md defines it."""

from itertools import count
from math import prod

from reference.stream import BLOCK, UNKNOWN, draws, is_fair, pcg_output, pcg_stream

PILES, PILES_OF_DEALS = 11, 12


def reshuffled(key, number, row, k=None):
    pile, partners = [card for card in row if card != UNKNOWN], []
    purpose = PILES if k is None else PILES_OF_DEALS
    stream = pcg_stream(key, purpose, number // BLOCK, 0, number % BLOCK // 64, k or 0)
    words = (pcg_output(*stream, steps) for steps in count(number % 64, 64))
    while (p := len(partners)) < len(pile):
        bounds = range(p + 1, p + 1 + (4 if p < 64 else 3 if p < 256 else 2))
        partners += draws(next(w for w in words if is_fair(w, prod(bounds))), bounds)
    for p in reversed(range(len(pile))):
        pile[p], pile[partners[p]] = pile[partners[p]], pile[p]
    return pile + [UNKNOWN] * (len(row) - len(pile))
