"""Builds and talks to c/driver.c."""

import subprocess

import numpy as np
from helpers import ROOT

from fastdeck.rules import RULES
from fastdeck.scoring.rankings import score_tables

SIMD = ROOT / "src/fastdeck/_core/simd"


class Driver:
    def __init__(self, folder, compiler, emulator=(), kernel=None):
        program, sources = folder / "driver", [ROOT / "tests/c/driver.c", *SIMD.glob("*.c")]
        flags = ["-O3", "-Wall", "-Wextra", "-Werror", f"-I{SIMD}"]
        subprocess.run([*compiler, *flags, *sources, "-o", program], check=True)
        self.command, self.kernel = [*emulator, program], kernel

    def ask(self, request, *numbers):
        command = [*self.command, request, *filter(None, [self.kernel])]
        raw = np.array([int(number) % 2**64 for number in numbers], np.uint64).tobytes()
        result = subprocess.run(command, input=raw, capture_output=True, check=True)
        return np.frombuffer(result.stdout, np.uint64).tolist()


def counted(*arrays):
    return [n for array in arrays for n in (np.size(array), *np.ravel(array).tolist())]


def plan(key, deck, places, purpose=0, pinned=()):
    return [*key, purpose, max(places) + 1, *counted(deck, places, pinned)]


def rules(game, seats, hole, board):
    scoring = RULES[game].scoring
    rankings = [n for order in scoring.rankings for n in (order, *counted(*score_tables(order)))]
    return [
        seats,
        hole,
        board,
        scoring.own,
        scoring.deck.cards[0],
        len(scoring.rankings),
        *rankings,
    ]
