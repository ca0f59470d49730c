"""The command `fastdeck bench`, which times fastdeck beside NumPy and the article algorithms."""

import argparse
import random
import timeit
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from fastdeck import naive
from fastdeck._core.kernels import kernel
from fastdeck.dealing.dealer import Dealer
from fastdeck.decks.bulk import shuffled
from fastdeck.decks.deck import Deck
from fastdeck.odds.equity import equity
from fastdeck.scoring.evaluation import evaluate

_MANY = 1_000_000
_FEWER = 50_000  # for NumPy, which is slower
_SHORTEST_RUN = 0.002  # seconds
_SECONDS_A_ROW = 0.8
_QUICK_SECONDS_A_ROW = 0.02


class _Row(NamedTuple):
    """One way to do a job, and how many times a call to `work` does it."""

    name: str
    jobs: int
    work: Callable[[], object]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's arguments to its parser."""
    parser.add_argument("--quick", action="store_true", help="time each row only briefly")


def _least_ns(work: Callable[[], object], seconds: float) -> float:
    """Return the least time that a call took, in runs long enough for the clock."""
    calls = max(1, int(_SHORTEST_RUN / timeit.timeit(work, number=1)))
    runs = max(1, int(seconds / timeit.timeit(work, number=calls)))
    return 1e9 * min(timeit.repeat(work, number=calls, repeat=runs)) / calls


def _sections() -> dict[str, list[_Row]]:
    """Return the rows to time, under the title of their job. The first of each is fastdeck's."""
    cards = list(range(52))
    python = random.Random(1)
    numpy = np.random.default_rng(1)
    deck = Deck(rng=1)
    dealer = Dealer("holdem", 6, rng=1)
    decks = shuffled(_MANY, rng=1)
    some_decks = decks[:_FEWER]
    sevens = decks[:, :7].copy()

    def deal_by_removal() -> object:
        python.shuffle(cards)
        return naive.deal_by_removal(cards, 6)

    return {
        "shuffle 52 cards": [
            _Row("fd.shuffled", _MANY, lambda: shuffled(_MANY, rng=1, threads=1, out=decks)),
            _Row("Deck.shuffle().cards, one a call", 1, lambda: deck.shuffle().cards),
            _Row(
                "NumPy Generator.permuted",
                _FEWER,
                lambda: numpy.permuted(some_decks, axis=1, out=some_decks),
            ),
            _Row("random.shuffle", 1, lambda: python.shuffle(cards)),
            _Row("nearest free slot (biased)", 1, lambda: naive.nearest_free_slot(cards, python)),
            _Row("top to random", 1, lambda: naive.top_to_random(cards, python)),
        ],
        "deal hold'em to six": [
            _Row("Dealer.deal", _MANY, lambda: dealer.deal(_MANY, threads=1)),
            _Row("random.shuffle, deal by removal", 1, deal_by_removal),
        ],
        "score seven cards": [_Row("fd.evaluate", _MANY, lambda: evaluate(sevens, threads=1))],
        "equity trial, AhAs v KdKc": [
            _Row("fd.equity", _MANY, lambda: equity(["AhAs", "KdKc"], trials=_MANY, threads=1))
        ],
    }


def run(args: argparse.Namespace) -> int:
    """Print the timings, and return the exit status."""
    seconds = _QUICK_SECONDS_A_ROW if args.quick else _SECONDS_A_ROW
    sections = _sections()
    print(f"fastdeck on the {kernel()} kernel, one thread")
    for title, rows in sections.items():
        print(f"\n{title:34}{'ns each':>13}{'per second':>14}{'time':>11}")
        first_ns = None
        for row in rows:
            ns = _least_ns(row.work, seconds) / row.jobs
            if first_ns is None:
                first_ns = ns
            print(f"  {row.name:32}{ns:13,.1f}{1e9 / ns:14,.0f}{ns / first_ns:10,.0f}x", flush=True)
    return 0
