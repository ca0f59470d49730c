"""A bot's author: the strength of many hands on the river, and histograms to cluster flops by."""

import numpy as np

import fastdeck as fd

deals = fd.Dealer("holdem", players=2, rng=1).deal(200_000)
deals.hands[:, 1] = fd.UNKNOWN  # the opponent could hold anything
strength = fd.equities(deals.hands, deals.board).equity[:, 0]
print(f"mean strength: {strength.mean():.4f}")

flops = [fd.range_equity("random", board=flop, bins=20) for flop in deals.board[:10, :3]]
features = np.stack([flop.histogram for flop in flops])
print("histograms by flop, hand and bin:", features.shape)
