"""A game-AI author samples the hidden cards of many positions at once."""

import numpy as np

import fastdeck as fd

# Each row is our hand, the opponent's and the board.
positions = fd.parse_cards(["Ah Kh ?? ?? 2h 7h 9c ?? ??", "Qs Qd Ac ?? 2h 7h 9c Td ??"])
worlds = fd.redeal(np.repeat(positions[:, None], 100_000, axis=1), rng=1)

result = fd.showdown(worlds[..., :4].reshape(2, -1, 2, 2), worlds[..., 4:])
for position, share in zip(positions, result.shares[..., 0].mean(axis=1), strict=True):
    print(f"{fd.format_cards(position)}: {share:.4f}")
