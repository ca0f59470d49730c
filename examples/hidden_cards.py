"""A hearts player asks who holds the queen of spades, in two positions at once."""

import numpy as np

import fastdeck as fd

SEATS = ("left", "across", "right")

# The cards that we have not seen, and how many each opponent holds.
unseen = ["Qs 9s 4s Kh 8h 3h Jd 7d 2d", "Qs 5s Ah Th 6h 2h Kd 9d Ac 8c 3c"]
sizes = [[3, 3, 3], [4, 4, 3]]

# The suits that they have failed to follow.
voids = np.zeros((2, 3, 4), bool)
voids[0, 0, fd.Suit.SPADES] = voids[0, 1, fd.Suit.HEARTS] = True
voids[1, 2, [fd.Suit.HEARTS, fd.Suit.DIAMONDS]] = True

worlds = fd.deal_hidden(unseen, sizes, 100_000, voids=voids, rng=1)
has_queen = (worlds == fd.Card("Qs")).any(axis=-1).mean(axis=1)
for position, chances in enumerate(has_queen):
    for seat, chance in zip(SEATS, chances, strict=True):
        print(f"position {position}, the queen is {seat}: {chance:.3f}")
