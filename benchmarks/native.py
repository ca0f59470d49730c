"""Builds the peers in C, for this processor and with the sizes that they are given."""

import ctypes
import subprocess
from pathlib import Path

import numpy as np

from fastdeck.rules import HIGH
from fastdeck.scoring.scorers import _score_table


def built(folder, name, **sizes):
    source, library = Path(__file__).with_name(f"{name}.c"), folder / f"{name}.so"
    flags = ["-O3", "-march=native", "-shared", "-fPIC", *(f"-D{k}={n}" for k, n in sizes.items())]
    subprocess.run(["cc", *flags, source, "-o", library], check=True)
    return ctypes.CDLL(str(library))


def scalar_shuffle(folder, size, dealt, batch, together):
    """A function that fills an array of shape (rows, dealt)."""
    deal = built(
        folder, "scalar_shuffle", SIZE=size, DEALT=dealt, BATCH=batch, TOGETHER=together
    ).deal

    def fill(out):
        deal(ctypes.c_void_p(out.ctypes.data), ctypes.c_long(len(out)))
        return out

    return fill


def scalar_study(folder, name, keep, batch):
    """A function of a deck and a number of deals, which says how many of them meet the study."""
    study = built(folder, "scalar_studies", KEEP=keep, BATCH=batch)[name]
    return lambda deck, n: study(ctypes.c_void_p(deck.ctypes.data), ctypes.c_long(n))


def scalar_scores(folder, name, seats):
    """A function from rows of cards to the score of each of their seats."""
    loop = built(folder, "scalar_scores")[name]
    table = _score_table(HIGH)

    def scores(cards):
        out = np.empty((len(cards), seats), np.uint16)
        pointers = [ctypes.c_void_p(array.ctypes.data) for array in (table, cards, out)]
        loop(pointers[0], pointers[1], ctypes.c_long(len(cards)), pointers[2])
        return out

    return scores
