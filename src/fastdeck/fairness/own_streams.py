"""fastdeck's own decks, arranged so that the ways in which users split work meet the battery.

Side by side, 256 streams take turns. The lag scan then compares every pair of them.
"""

import functools
import itertools
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.random import SeedSequence

from fastdeck._support.seeds import child_of
from fastdeck.cards.arrays import Cards
from fastdeck.cards.composition import Composition
from fastdeck.dealing.dealer import Dealer
from fastdeck.decks.bulk import shuffled
from fastdeck.decks.reshuffling import reshuffle
from fastdeck.fairness.counts import LAGS

_BATCH = 2**12  # decks
_TURNS = 2**8  # that each stream takes in one batch
_PILES = 15  # of each deal


class _Stream(NamedTuple):
    """A seed, and the number of its next deck."""

    rng: SeedSequence
    start: int


def one_seed(deck: Composition, seed: int) -> Iterator[Cards]:
    """Yield the decks of one seed, in order."""
    for start in itertools.count(0, _BATCH):
        yield shuffled(_BATCH, deck=deck, rng=seed, start=start, threads=1)


def consecutive_seeds(deck: Composition, seed: int) -> Iterator[Cards]:
    """Yield the first deck of each seed from `seed` on."""
    for first in itertools.count(seed, _TURNS):
        seeds = range(first, first + _TURNS)
        yield np.concatenate([shuffled(1, deck=deck, rng=rng) for rng in seeds])


def _in_turn(batches: list[Cards]) -> Cards:
    """Take the first deck of each batch, then the second of each, and so on."""
    return np.stack(batches, axis=1).reshape(-1, batches[0].shape[1])


def _side_by_side(deck: Composition, streams: list[_Stream]) -> Cards:
    """Return the next decks of some streams, which take turns."""
    batches = [
        shuffled(_TURNS, deck=deck, rng=stream.rng, start=stream.start, threads=1)
        for stream in streams
    ]
    return _in_turn(batches)


def spawned(deck: Composition, seed: int) -> Iterator[Cards]:
    """Yield the shuffles behind the dealers of `Dealer(rng=seed).spawn(256)`."""
    children = [child_of(SeedSequence(seed), index) for index in range(LAGS)]
    for start in itertools.count(0, _TURNS):
        yield _side_by_side(deck, [_Stream(child, start) for child in children])


def strided(stride: int, deck: Composition, seed: int) -> Iterator[Cards]:
    """Yield the decks of one seed, from streams that lie `stride` decks apart."""
    rng = SeedSequence(seed)
    for base in itertools.count(0, LAGS * stride):  # moves on before the streams would overlap
        for start in range(base, base + stride, _TURNS):
            yield _side_by_side(
                deck, [_Stream(rng, start + index * stride) for index in range(LAGS)]
            )


def piles(deck: Composition, seed: int) -> Iterator[Cards]:
    """Yield the orders that `reshuffle` gives the whole deck."""
    cards = np.broadcast_to(np.frombuffer(deck.cards, np.uint8), (_BATCH, len(deck.cards)))
    for start in itertools.count(0, _BATCH):
        yield reshuffle(cards, rng=seed, start=start, threads=1)


def piles_of_deals(deck: Composition, seed: int) -> Iterator[Cards]:
    """Yield each deal's whole shuffle, and then its piles for k from 0 to 14."""
    dealer = Dealer.from_deck(deck, len(deck.cards), rng=seed)
    while True:
        deals = dealer.deal(_TURNS, threads=1)
        reshuffled = [deals.reshuffle(list(deck.cards), k) for k in range(_PILES)]
        yield _in_turn([deals.cards, *reshuffled])


STREAMS: dict[str, Callable[[Composition, int], Iterator[Cards]]] = {
    "fastdeck": one_seed,
    "fastdeck:seeds": consecutive_seeds,
    "fastdeck:spawn": spawned,
    "fastdeck:piles": piles,
    "fastdeck:deal-piles": piles_of_deals,
    **{f"fastdeck:stride{bits}": functools.partial(strided, 2**bits) for bits in (16, 32, 48)},
}
