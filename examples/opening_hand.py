"""A trading-card player asks which opening hands to mulligan.

The aim is three lands and three spells by the third turn, after two draws. A mulligan deals seven
new cards, of which one goes to the bottom.
"""

import numpy as np

import fastdeck as fd

library = fd.Deck.from_counts({"Land": 24, "Spell": 36})
game = fd.Game("solitaire", [fd.Round("open", hand=7), fd.Round("draws", board=2)], deck=library)
dealer = fd.Dealer(game, players=1, rng=1)


def lands(cards):
    return fd.tally(cards, [1, 0])


def meets_the_aim(deals, mulligan):
    held = lands(deals.hands[:, 0])
    bottomed = (held >= 4) * mulligan  # a land if there are plenty, and otherwise a spell
    in_hand = held - bottomed + lands(deals.board)
    return (in_hand >= 3) & (9 - mulligan - in_hand >= 3)


def policies(deals):
    held = lands(deals.hands[:, 0])
    kept, redealt = meets_the_aim(deals, False), meets_the_aim(deals.another(), True)
    return {
        "keep all": kept,
        "keep 2 to 5 lands": np.where((held >= 2) & (held <= 5), kept, redealt),
        "keep 3 to 5 lands": np.where((held >= 3) & (held <= 5), kept, redealt),
    }


study = fd.simulate(policies, dealer, 2_000_000)
for name in study.names:
    print(f"{name}: {study[name].mean:.4f} ± {study[name].stderr:.4f}")
gain = study.difference("keep 3 to 5 lands", "keep 2 to 5 lands")
print(f"gain from sending back two lands: {gain.mean:+.4f} ± {gain.stderr:.4f}")

opening = fd.histogram(lambda deals: lands(deals.hands[:, 0]), dealer, 1_000_000, bins=8)
print("hands with 0 to 7 lands:", *(f"{share:.1%}" for share in opening.counts / opening.n))
