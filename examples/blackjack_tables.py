"""A reinforcement-learning engineer steps 4,096 blackjack tables, each with its own shoe."""

import numpy as np

import fastdeck as fd

TABLES = 4096
POINTS = np.repeat([2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10, 1], 4)

cuts = np.random.default_rng(1).integers(208, 261, TABLES)
shoes = fd.Shoes(TABLES, deck=fd.Deck(packs=6), cut=cuts, rng=1)
busts = []
for _ in range(200):
    totals = fd.tally(shoes.draw(2), POINTS)
    while (hit := totals < 17).any():  # the policy goes here; this one counts an ace as 1
        totals += fd.tally(shoes.draw(hit), POINTS)
    busts.append((totals > 21).mean())
    shoes.reshuffle(where=shoes.past_cut)

print(f"bust rate: {np.mean(busts):.4f}")
print(f"reshuffles: {shoes.reshuffles.sum():,}")
