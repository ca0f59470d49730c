"""Counts the hands that meet a condition, in a decision diagram that also finds one by its number.

The cards are offered one at a time. Two choices so far lead to the same node if their running sums
agree, since the same choices from there on then fit.
"""

import functools
import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastdeck._support.tasks import check_stopped
from fastdeck.holdings.conditions import SUITS, Formula, leaves, required
from fastdeck.holdings.matching import HandTest
from fastdeck.holdings.shapes import all_shapes, length_bounds

_MOST_NODES = 20_000_000  # before those that lead to no hand are dropped
_SIMPLE = 1 << 17
# A node's lowest bits: the cards taken; then the losers, the open suit's top cards, and its length.
_TAKEN, _LOSERS, _TOPS, _LENGTH, _SUMS = 0, 13, 17, 20, 22
_SUIT_LOSERS = np.array([((1 << n) - 1 & ~tops).bit_count() for n in range(4) for tops in range(8)])


class Diagram(NamedTuple):
    """The last row of `nodes` is the first node. A row has the fitting hands that go without the
    card on offer, and then the next node without it (low half) and with it (high half)."""

    cards: bytes  # in the order that they are offered
    hands: int
    nodes: NDArray[np.uint64]


def _tables(condition: Formula) -> list[tuple[int, ...]]:
    return list(dict.fromkeys(leaf[1] for leaf in leaves(condition) if leaf[0] == "sum"))


def _reach(values: tuple[int, ...], cards: bytes, size: int) -> tuple[int, int]:
    """The least and the most that up to `size` of the cards add up to."""
    ordered = sorted(values[card] for card in cards)
    return sum(min(v, 0) for v in ordered[:size]), sum(max(v, 0) for v in ordered[::-1][:size])


def is_simple(condition: Formula, known: bytes, unseen: bytes, size: int) -> bool:
    """Whether it is surely quick to count. docs/stream.md defines this, as it chooses a sampler."""
    words, whole = {leaf[0] for leaf in leaves(condition)}, size + len(known)
    tables = [t for t in _tables(condition) if not ("shape" in words and t in SUITS)]
    reaches = (_reach(values, known + unseen, whole) for values in tables)
    outcomes = math.prod(most - least + 1 for least, most in reaches)
    outcomes *= len(all_shapes(whole)) if "shape" in words else 1
    outcomes *= 13 if "losers" in words else 1
    return outcomes <= _SIMPLE and math.comb(len(unseen), size) < 2**63


class _RunningSums:
    """Packs the running sums of a condition into one integer."""

    def __init__(self, condition: Formula, cards: bytes, size: int) -> None:
        words = {leaf[0] for leaf in leaves(condition)}
        self.has_losers = "losers" in words
        self.bits, self.first = _SUMS if self.has_losers else _LOSERS, 0
        self._values = dict.fromkeys(cards, 1)
        self._ceilings = [(_TAKEN, _LOSERS, size)]  # a field's place, its bits and the most allowed
        allowed = [(part[1], part[3]) for part in required(condition) if part[0] == "sum"]
        for part in required(condition):
            if part[0] == "shape" and part[1]:
                allowed += zip(SUITS, (most for _, most in length_bounds(part[1])), strict=True)
        for values in dict.fromkeys(_tables(condition) + (SUITS if "shape" in words else [])):
            least, most = _reach(values, cards, size + 1)  # one card too many is taken and dropped
            bits = (most - least).bit_length()
            self.first += -least << self.bits
            self._values = {c: v + (values[c] << self.bits) for c, v in self._values.items()}
            self._ceilings += [
                (self.bits, bits, n) for t, n in allowed if t == values and not least
            ]
            self.bits += bits

    def taking(self, sums: NDArray[np.int64], card: int) -> NDArray[np.int64]:
        """The sums with the card; -1 where no hand could then fit."""
        sums = sums + self._values[card]
        if self.has_losers:
            sums += (sums >> _LENGTH & 3 < 3) << _LENGTH
            sums += 1 << _TOPS + 12 - card // 4 if card // 4 >= 10 else 0
        for shift, bits, most in self._ceilings:
            sums[sums >> shift & (1 << bits) - 1 > most] = -1
        return sums

    def after_suit(self, sums: NDArray[np.int64]) -> NDArray[np.int64]:
        suit = sums >> _TOPS & 31
        return np.where(sums < 0, -1, sums - (suit << _TOPS) + (_SUIT_LOSERS[suit] << _LOSERS))


def _layers(
    sums: _RunningSums, offered: list[tuple[int, bool]], size: int
) -> list[NDArray[np.int32]] | None:
    """For each card, its nodes' next nodes without it and with it; -1 for none."""
    nodes, layers, count = np.array([sums.first], np.int64), [], 0
    for index, (card, is_known) in enumerate(offered):
        check_stopped()
        later = offered[index + 1 : index + 2]
        must_take = is_known | (nodes & (1 << _LOSERS) - 1 < size - (len(offered) - 1 - index))
        both = np.concatenate([np.where(must_take, -1, nodes), sums.taking(nodes, card)])
        if sums.has_losers and (not later or later[0][0] % 4 != card % 4):
            both = sums.after_suit(both)
        places = np.flatnonzero(both >= 0)
        places = places[both[places].argsort(kind="stable")]  # which merges the two sorted runs
        is_new = np.diff(both[places], prepend=-1) != 0
        nodes, following = both[places[is_new]], np.full(len(both), -1, np.int32)
        following[places] = np.cumsum(is_new) - 1
        layers.append(following.reshape(2, -1))
        if (count := count + len(nodes)) > _MOST_NODES:
            return None
    return layers


def _examples(layers: list[NDArray[np.int32]], cards: list[int], size: int) -> NDArray[np.uint8]:
    """One hand for each last node. It fits if all of that node's do."""
    nodes = np.arange(layers[-1].max(initial=-1) + 1)
    hands = np.empty((len(nodes), size + 1), np.uint8)
    places = np.arange(len(nodes)) * (size + 1)
    for layer, card in zip(layers[::-1], cards[::-1], strict=True):
        edges = np.empty(layer.max(initial=0) + 2, np.intp)
        edges[layer.ravel()] = np.arange(layer.size)
        taken = edges[nodes] >= layer.shape[1]
        nodes = edges[nodes] - taken * layer.shape[1]
        hands.ravel()[places] = card
        places += taken
    return hands[:, :size]


@functools.lru_cache(maxsize=8)  # every task of a cluster run asks for the same
def diagram_of(condition: Formula, known: bytes, unseen: bytes, size: int) -> Diagram | None:
    """For `size` of the `unseen` cards, beside the `known`. None if it would be too large."""
    whole = size + len(known)
    offered = [(card, False) for card in unseen] + [(card, True) for card in known]
    offered.sort(key=lambda each: (each[0] % 4, each[0]))
    sums = _RunningSums(condition, known + unseen, whole)
    if sums.bits > 62 or math.comb(len(unseen), size) >= 2**63:
        return None
    if (layers := _layers(sums, offered, whole)) is None:
        return None
    fits = HandTest(condition, whole)(_examples(layers, [card for card, _ in offered], whole))
    # From the last card back. The extra last entries are those of node -1.
    hands, numbers = np.append(fits, 0).astype(np.uint64), np.zeros(len(fits) + 1, np.uint64)
    rows, count = [np.zeros((1, 2), np.uint64)], 1
    for (without, taking), (_, is_known) in zip(layers[::-1], offered[::-1], strict=True):
        total = np.append(hands[without] + hands[taking], np.uint64(0))
        if is_known:
            hands, numbers = total, numbers[np.append(taking, np.intp(-1))]
            continue
        live = np.flatnonzero(total)
        following = numbers[without[live]] | numbers[taking[live]] << np.uint64(32)
        rows.append(np.stack([hands[without[live]], following], axis=1))
        hands, numbers = total, np.zeros(len(total), np.uint64)
        numbers[live], count = np.arange(count, count + len(live)), count + len(live)
    cards = bytes(card for card, is_known in offered if not is_known)
    return Diagram(cards, int(hands[0]), np.concatenate(rows))
