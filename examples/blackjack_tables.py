"""A reinforcement-learning engineer steps 4,096 blackjack tables, each dealing one pack to its end.

What a network would see is the count of each card gone. Here that only sorts the hands, to show how
the house's chance to bust moves with the tens that are left.
"""

import numpy as np

import fastdeck as fd

TABLES = 4096
PACK = fd.Deck()
POINTS = PACK.values({str(pips): pips for pips in range(2, 10)} | {"T J Q K": 10, "A": 1})
TENS, ACES = PACK.values("T J Q K"), PACK.values("A")

shoes = fd.Shoes(TABLES, rng=1)
gone = np.zeros((TABLES, 52), np.int16)  # since the last reshuffle
busts, rich_in_tens = [], []
for _ in range(100):
    rich_in_tens.append(16 - gone @ TENS > 0.4 * shoes.remaining)
    held, hit = np.zeros_like(gone), np.ones(TABLES, bool)
    while hit.any():
        empty = hit & (shoes.remaining == 0)
        shoes.reshuffle(where=empty, in_play=held.sum(axis=1))  # the discards, in mid-hand
        gone[empty] = held[empty]
        card = fd.counts(shoes.draw(hit))
        held, gone = held + card, gone + card
        hard = held @ POINTS
        totals = hard + 10 * ((held @ ACES > 0) & (hard <= 11))
        hit = totals < 17  # the policy goes here; this one is the house's
    busts.append(totals > 21)

print(f"bust rate: {np.mean(busts):.4f}")
print(f"when over 40% of the pack is tens: {np.mean(busts, where=rich_in_tens):.4f}")
print(f"reshuffles: {shoes.reshuffles.sum():,}")
