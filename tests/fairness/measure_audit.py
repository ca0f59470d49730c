"""Prints the audit's measured tables: `measure_audit.py alarms`, `flaws` or `rigs`."""

import sys

import numpy as np
from flawed_shuffles import FLAWS, fair
from rigged_deals import HIDDEN_RIGS, RIGS

from fastdeck.fairness.audit import audit

PACK = list(range(52))
# The deck, the cards dealt, and the decks in each audit.
CASES = {
    "3 cards": (PACK[:3], 3, 1000),
    "8 cards": (PACK[:8], 8, 1000),
    "52 cards": (PACK, 52, 500),
    "5 of 52 cards": (PACK, 5, 2000),
    "two packs": (PACK * 2, 104, 500),
    "7 of 60 cards, 3 kinds": ([0] * 24 + [1] * 4 + [2] * 32, 7, 1000),
    "hold'em for two": (PACK, 9, 260),
    "hold'em for six": (PACK, 17, 2000),
    "bridge": (PACK, 52, 260),
    "5 cards, rare statistics": (PACK, 5, 260),
    "6 of 49, the first 60% sorted": (PACK[:49], 6, 600),
}
RARE = {
    "two aces first": lambda cards: (cards[:, :2] >= 48).all(axis=1),
    "a payout": lambda cards: 5.0 ** (cards >= 44).sum(axis=1),
}
OPTIONS = {
    "hold'em for two": {"game": "holdem"},
    "hold'em for six": {"game": "holdem"},
    "bridge": {"game": "bridge"},
    "5 cards, rare statistics": {"statistics": RARE},
}


def fair_reports(case, audits, seed):
    deck, dealt, n = CASES[case]
    rng = np.random.default_rng(seed)
    for _ in range(audits):
        rows = fair(rng, n, deck, dealt)
        if "sorted" in case:
            rows[: n * 3 // 5].sort()
        yield audit(rows, deck=deck, **OPTIONS.get(case, {}))


def alarms(audits=2000):
    for seed, case in enumerate(CASES):
        p = np.array([report.p_value for report in fair_reports(case, audits, seed)])
        print(case, *(f"{(p < level).mean():.2%}" for level in (0.05, 0.01, 0.001)), sep=" | ")


def flaws(audits=20):
    """The fewest decks, doubling from 500, at which nine audits in ten fail."""
    for name, (shuffle, *_) in FLAWS.items():
        rng, n = np.random.default_rng(1), 500
        while sum(not audit(shuffle(rng, n)) for _ in range(audits)) < 0.9 * audits:
            n *= 2
        print(name, f"{n:,}", sep=" | ")


def rigs(audits=20):
    """How many audits of 8,000 deals fail, with the game and without it."""
    for name, (deals, *_) in (RIGS | HIDDEN_RIGS).items():
        files = [deals(np.random.default_rng(seed), 8000) for seed in range(audits)]
        failed = (sum(not audit(rows, game=game) for rows in files) for game in ("holdem", None))
        print(name, *failed, sep=" | ")


if __name__ == "__main__":
    {"alarms": alarms, "flaws": flaws, "rigs": rigs}[sys.argv[1]](*map(int, sys.argv[2:]))
