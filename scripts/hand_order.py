"""Writes src/fastdeck/ranges/hand_order.py: `python scripts/hand_order.py`, in a few minutes.

Each kind of hand plays three random hands. Neighbours in the order play on until they are four
standard errors apart, or have had MOST_ROUNDS.
"""

import textwrap
from pathlib import Path

import numpy as np

import fastdeck as fd

TRIALS, MOST_ROUNDS = 10_000_000, 100


def order():
    hands = np.full((169, 4, 2), fd.UNKNOWN, np.uint8)
    hands[:, 0] = [fd.Range(name).combos[0] for name in fd.STARTING_HANDS]
    sums, variances, rounds = np.zeros((3, 169))
    unsure = np.arange(169)
    for seed in range(MOST_ROUNDS):
        found = fd.equities(hands[unsure], trials=TRIALS, rng=seed)
        sums[unsure] += found.equity[:, 0]
        variances[unsure] += found.stderr[:, 0] ** 2
        rounds[unsure] += 1
        best_first = np.argsort(-sums / rounds)
        means, errors = (sums / rounds)[best_first], (variances**0.5 / rounds)[best_first]
        close = np.flatnonzero(-np.diff(means) < 4 * np.hypot(errors[:-1], errors[1:]))
        unsure = np.union1d(best_first[close], best_first[close + 1])
    names = [fd.STARTING_HANDS[kind] for kind in best_first]
    print("too close to be sure of:", *(fd.STARTING_HANDS[kind] for kind in unsure))
    return names


if __name__ == "__main__":
    Path(fd.__file__).with_name("ranges").joinpath("hand_order.py").write_text(
        '"""Hold\'em hands, best first, by equity against three random hands.\n\n'
        "scripts/hand_order.py wrote this. Seeded deals from ranges such as top15% depend on it, so"
        '\nit never changes.\n"""\n\n'
        f'_NAMES = """\n{textwrap.fill(" ".join(order()), 100)}\n"""\n'
        "HAND_ORDER = tuple(_NAMES.split())\n"
    )
