"""A reinforcement-learning engineer steps 4,096 blackjack tables, each dealing one pack to its end.

What a network would see is the count of each card gone. Here that only sorts the hands, to show how
the house's chance to bust moves with the tens that are left.
"""

import numpy as np

import fastdeck as fd

TABLES = 4096
POINTS = np.repeat([2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10, 1], 4)

shoes = fd.Shoes(TABLES, rng=1)
gone = np.zeros((TABLES, 52), np.uint8)  # since the last reshuffle
busts, rich_in_tens = [], []
for _ in range(100):
    rich_in_tens.append(16 - gone[:, POINTS == 10].sum(axis=1, dtype=int) > 0.4 * shoes.remaining)
    held, hit = np.zeros_like(gone), np.ones(TABLES, bool)
    while hit.any():
        empty = hit & (shoes.remaining == 0)
        shoes.reshuffle(where=empty, in_play=held.sum(axis=1))  # the discards, in mid-hand
        gone[empty] = held[empty]
        card = fd.counts(shoes.draw(hit))
        held, gone = held + card, gone + card
        hard = held @ POINTS
        totals = hard + 10 * (held[:, 48:].any(axis=1) & (hard <= 11))
        hit = totals < 17  # the policy goes here; this one is the house's
    busts.append(totals > 21)

print(f"bust rate: {np.mean(busts):.4f}")
print(f"when over 40% of the pack is tens: {np.mean(busts, where=rich_in_tens):.4f}")
print(f"reshuffles: {shoes.reshuffles.sum():,}")
