"""fastdeck bench"""

import argparse
import random
import timeit
from collections.abc import Callable

import numpy as np

from fastdeck import naive
from fastdeck._core.kernels import kernel
from fastdeck.dealing.dealer import Dealer
from fastdeck.decks.bulk import shuffled
from fastdeck.decks.deck import Deck
from fastdeck.odds.equity import equity
from fastdeck.scoring.evaluation import evaluate

_MANY = 1_000_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--quick", action="store_true", help="time each row only briefly")


def _least_ns(work: Callable[[], object], seconds: float) -> float:
    """The least time a call took, in runs long enough for the clock."""
    calls = max(1, int(0.002 / timeit.timeit(work, number=1)))
    runs = max(1, int(seconds / timeit.timeit(work, number=calls)))
    return 1e9 * min(timeit.repeat(work, number=calls, repeat=runs)) / calls


def run(args: argparse.Namespace) -> int:
    cards = list(range(52))
    python = random.Random(1)
    numpy = np.random.default_rng(1)
    deck = Deck(rng=1)
    dealer = Dealer("holdem", 6, rng=1)
    decks = shuffled(_MANY, rng=1)
    some_decks = decks[:50_000]
    sevens = decks[:, :7].copy()

    def deal_by_removal() -> object:
        python.shuffle(cards)
        return naive.deal_by_removal(cards, 6)

    sections: dict[str, list[tuple[str, int, Callable[[], object]]]] = {
        "shuffle 52 cards": [
            ("fd.shuffled", _MANY, lambda: shuffled(_MANY, rng=1, threads=1, out=decks)),
            ("Deck.shuffle().cards, one a call", 1, lambda: deck.shuffle().cards),
            (
                "NumPy Generator.permuted",
                50_000,
                lambda: numpy.permuted(some_decks, axis=1, out=some_decks),
            ),
            ("random.shuffle", 1, lambda: python.shuffle(cards)),
            ("nearest free slot (biased)", 1, lambda: naive.nearest_free_slot(cards, python)),
            ("top to random", 1, lambda: naive.top_to_random(cards, python)),
        ],
        "deal hold'em to six": [
            ("Dealer.deal", _MANY, lambda: dealer.deal(_MANY, threads=1)),
            ("random.shuffle, deal by removal", 1, deal_by_removal),
        ],
        "score seven cards": [("fd.evaluate", _MANY, lambda: evaluate(sevens, threads=1))],
        "equity trial, AhAs v KdKc": [
            ("fd.equity", _MANY, lambda: equity(["AhAs", "KdKc"], trials=_MANY, threads=1))
        ],
    }
    print(f"fastdeck on the {kernel()} kernel, one thread")
    for title, rows in sections.items():
        print(f"\n{title:34}{'ns each':>13}{'per second':>14}{'time':>11}")
        first = None
        for name, count, work in rows:
            each = _least_ns(work, 0.02 if args.quick else 0.8) / count
            first = first or each
            print(f"  {name:32}{each:13,.1f}{1e9 / each:14,.0f}{each / first:10,.0f}x", flush=True)
    return 0
