"""Prints the audit's measured tables: `measure_audit.py alarms` or `measure_audit.py flaws`."""

import sys

import numpy as np
from flawed_shuffles import FLAWS, fair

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
}


def fair_reports(case, audits, seed):
    deck, dealt, n = CASES[case]
    rng = np.random.default_rng(seed)
    return (audit(fair(rng, n, deck, dealt), deck=deck) for _ in range(audits))


def alarms(audits=10_000):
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


if __name__ == "__main__":
    {"alarms": alarms, "flaws": flaws}[sys.argv[1]](*map(int, sys.argv[2:]))
