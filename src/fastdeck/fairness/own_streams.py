"""fastdeck's own decks, arranged so that the ways in which users split work meet the battery.

Side by side, 256 streams take turns. The lag scan then compares every pair of them.
"""

import functools
import itertools
from collections.abc import Callable, Iterator

import numpy as np
from numpy.random import SeedSequence

from fastdeck._support.seeds import child_of
from fastdeck.cards.arrays import Cards
from fastdeck.cards.composition import Composition
from fastdeck.dealing.dealer import Dealer
from fastdeck.decks.bulk import shuffled
from fastdeck.decks.reshuffling import reshuffle
from fastdeck.fairness.counts import LAGS

_BATCH = 2**12
_TURNS = 2**8


def one_seed(deck: Composition, seed: int) -> Iterator[Cards]:
    for start in itertools.count(0, _BATCH):
        yield shuffled(_BATCH, deck=deck, rng=seed, start=start, threads=1)


def consecutive_seeds(deck: Composition, seed: int) -> Iterator[Cards]:
    for first in itertools.count(seed, _TURNS):
        yield np.concatenate([shuffled(1, deck=deck, rng=first + i) for i in range(_TURNS)])


def _side_by_side(deck: Composition, streams: list[tuple[SeedSequence, int]]) -> Cards:
    decks = [shuffled(_TURNS, deck=deck, rng=rng, start=at, threads=1) for rng, at in streams]
    return np.stack(decks, axis=1).reshape(-1, len(deck.cards))


def spawned(deck: Composition, seed: int) -> Iterator[Cards]:
    """The shuffles behind the dealers of `Dealer(rng=seed).spawn(256)`."""
    children = [child_of(SeedSequence(seed), index) for index in range(LAGS)]
    for start in itertools.count(0, _TURNS):
        yield _side_by_side(deck, [(child, start) for child in children])


def strided(stride: int, deck: Composition, seed: int) -> Iterator[Cards]:
    rng = SeedSequence(seed)
    for base in itertools.count(0, LAGS * stride):  # moves on before the streams would overlap
        for start in range(base, base + stride, _TURNS):
            yield _side_by_side(deck, [(rng, start + i * stride) for i in range(LAGS)])


def piles(deck: Composition, seed: int) -> Iterator[Cards]:
    cards = np.broadcast_to(np.frombuffer(deck.cards, np.uint8), (_BATCH, len(deck.cards)))
    for start in itertools.count(0, _BATCH):
        yield reshuffle(cards, rng=seed, start=start, threads=1)


def piles_of_deals(deck: Composition, seed: int) -> Iterator[Cards]:
    """Each deal's whole shuffle, and then its piles for k from 0 to 14."""
    dealer = Dealer.from_deck(deck, len(deck.cards), rng=seed)
    while True:
        deals = dealer.deal(_TURNS, threads=1)
        orders = [deals.cards, *(deals.reshuffle(list(deck.cards), k) for k in range(15))]
        yield np.stack(orders, axis=1).reshape(-1, len(deck.cards))


STREAMS: dict[str, Callable[[Composition, int], Iterator[Cards]]] = {
    "fastdeck": one_seed,
    "fastdeck:seeds": consecutive_seeds,
    "fastdeck:spawn": spawned,
    "fastdeck:piles": piles,
    "fastdeck:deal-piles": piles_of_deals,
    **{f"fastdeck:stride{bits}": functools.partial(strided, 2**bits) for bits in (16, 32, 48)},
}
