"""Positions from randomly played hearts, as the first seat sees them."""

import random

import numpy as np


def hearts_positions(count):
    """Unseen cards, the other three hands' sizes, and their voids, after 0 to 11 tricks."""
    rng = random.Random(1)
    unseen, sizes = np.full((count, 39), 255, np.uint8), np.zeros((count, 3), np.int64)
    voids = np.zeros((count, 4, 4), bool)
    for row in range(count):
        pack, leader = rng.sample(range(52), 52), 0
        hands = [pack[seat::4] for seat in range(4)]
        for _ in range(row % 12):
            trick = []
            for seat in [*range(leader, 4), *range(leader)]:
                following = [card for card in hands[seat] if trick and card % 4 == trick[0] % 4]
                if trick and not following:
                    voids[row, seat, trick[0] % 4] = True
                trick.append(rng.choice(following or hands[seat]))
                hands[seat].remove(trick[-1])
            best = max(card for card in trick if card % 4 == trick[0] % 4)
            leader = (leader + trick.index(best)) % 4
        hidden = sorted(hands[1] + hands[2] + hands[3])
        unseen[row, : len(hidden)], sizes[row] = hidden, len(hands[0])
    return unseen, sizes, voids[:, 1:].copy()
