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
from fastdeck.holdings.bounds import Bounds
from fastdeck.holdings.conditions import (
    SUITS,
    CardValues,
    Formula,
    leaf_words,
    required,
    summed_values,
)
from fastdeck.holdings.matching import HandTest
from fastdeck.holdings.shapes import all_shapes, length_bounds

_MOST_NODES = 20_000_000  # before those that lead to no hand are dropped
_MOST_SIMPLE_OUTCOMES = 1 << 17
_LOSER_COUNTS = 13  # from 0 to 12
_TOO_MANY_HANDS = 2**63
_MOST_BITS = 62  # of a node's running sums

# Where each field of a node's running sums starts. Without losers, the condition's own sums come
# straight after the cards taken.
_TAKEN = 0  # how many cards the hand has
_LOSERS = 13  # in the suits that are over
_TOPS = 17  # the open suit's ace, king and queen, a bit each from the lowest up
_LENGTH = 20  # the open suit's length, up to 3
_SUMS = 22
_TAKEN_BITS = _LOSERS - _TAKEN
_TAKEN_MASK = (1 << _TAKEN_BITS) - 1
_OPEN_SUIT_MASK = (1 << (_SUMS - _TOPS)) - 1

_QUEEN = 10
_ACE = 12
# By the open suit's two fields.
_SUIT_LOSERS = np.array(
    [(((1 << length) - 1) & ~tops).bit_count() for length in range(4) for tops in range(8)]
)


class Diagram(NamedTuple):
    """The hands that meet a condition, as paths through some nodes.

    The last row of `nodes` is the first node. A row has the fitting hands that go without the card
    on offer, and then the next node without it (low half) and with it (high half).
    """

    cards: bytes  # in the order that they are offered
    hands: int
    nodes: NDArray[np.uint64]


class _Offer(NamedTuple):
    """A card that the hand may take, or must if it is known."""

    card: int
    is_known: bool


class _Ceiling(NamedTuple):
    """The most that one field of the running sums may reach."""

    shift: int
    bits: int
    most: int


def _reach(values: CardValues, cards: bytes, size: int) -> Bounds:
    """Return the least and the most that up to `size` of the cards add up to."""
    rising = sorted(values[card] for card in cards)
    falling = rising[::-1]
    least = sum(min(value, 0) for value in rising[:size])
    most = sum(max(value, 0) for value in falling[:size])
    return least, most


def is_simple(condition: Formula, known: bytes, unseen: bytes, size: int) -> bool:
    """Say whether a condition is surely quick to count.

    docs/stream.md defines this, as it chooses a sampler.
    """
    words = leaf_words(condition)
    whole_size = size + len(known)
    outcomes = 1
    for values in summed_values(condition):
        if "shape" in words and values in SUITS:
            continue
        least, most = _reach(values, known + unseen, whole_size)
        outcomes *= most - least + 1
    if "shape" in words:
        outcomes *= len(all_shapes(whole_size))
    if "losers" in words:
        outcomes *= _LOSER_COUNTS
    return outcomes <= _MOST_SIMPLE_OUTCOMES and math.comb(len(unseen), size) < _TOO_MANY_HANDS


def _upper_bounds(condition: Formula) -> list[tuple[CardValues, int]]:
    """List the values that no fitting hand has too much of, each with the most that is allowed."""
    bounds = []
    for part in required(condition):
        match part:
            case ("sum", values, _, most):
                bounds.append((values, most))
            case ("shape", shapes) if shapes:
                for suit, (_, longest) in zip(SUITS, length_bounds(shapes), strict=True):
                    bounds.append((suit, longest))
    return bounds


class _RunningSums:
    """The running sums of a condition, packed into one integer of so many `bits`.

    `first` is the sums of a hand that has no cards yet.
    """

    def __init__(self, condition: Formula, cards: bytes, size: int) -> None:
        words = leaf_words(condition)
        self.has_losers = "losers" in words
        self.bits = _SUMS if self.has_losers else _TAKEN_BITS
        self.first = 0
        self._added_by = dict.fromkeys(cards, 1 << _TAKEN)
        self._ceilings = [_Ceiling(_TAKEN, _TAKEN_BITS, size)]

        tables = summed_values(condition)
        if "shape" in words:
            tables += [suit for suit in SUITS if suit not in tables]
        upper_bounds = _upper_bounds(condition)
        for values in tables:
            least, most = _reach(values, cards, size + 1)  # one card too many is taken and dropped
            bits = (most - least).bit_length()
            self.first += -least << self.bits
            for card in self._added_by:
                self._added_by[card] += values[card] << self.bits
            if least == 0:  # or else a later card could bring the sum down again
                for bounded, allowed in upper_bounds:
                    if bounded == values:
                        self._ceilings.append(_Ceiling(self.bits, bits, allowed))
            self.bits += bits

    def taking(self, sums: NDArray[np.int64], card: int) -> NDArray[np.int64]:
        """Return the sums with the card, or -1 where no hand could then fit."""
        sums = sums + self._added_by[card]
        if self.has_losers:
            is_short = ((sums >> _LENGTH) & 3) < 3
            sums += is_short << _LENGTH
            rank = card // 4
            if rank >= _QUEEN:
                sums += 1 << (_TOPS + _ACE - rank)
        for shift, bits, most in self._ceilings:
            mask = (1 << bits) - 1
            sums[((sums >> shift) & mask) > most] = -1
        return sums

    def after_suit(self, sums: NDArray[np.int64]) -> NDArray[np.int64]:
        """Return the sums with the open suit's losers counted, and its fields cleared."""
        suit = (sums >> _TOPS) & _OPEN_SUIT_MASK
        return np.where(sums < 0, -1, sums - (suit << _TOPS) + (_SUIT_LOSERS[suit] << _LOSERS))


def _merge(sums: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.int32]]:
    """Return the different sums in rising order, and the place of each among them. -1 stays -1."""
    places = np.flatnonzero(sums >= 0)
    places = places[sums[places].argsort(kind="stable")]  # which merges the two sorted runs
    is_new = np.diff(sums[places], prepend=-1) != 0
    numbers = np.full(len(sums), -1, np.int32)
    numbers[places] = np.cumsum(is_new) - 1
    return sums[places[is_new]], numbers


def _layers(sums: _RunningSums, offers: list[_Offer], size: int) -> list[NDArray[np.int32]] | None:
    """Return, for each card, its nodes' next nodes without it and with it; -1 for none.

    Return None if there are too many nodes.
    """
    nodes = np.array([sums.first], np.int64)
    node_count = 0
    layers = []
    for index, (card, is_known) in enumerate(offers):
        check_stopped()
        cards_left = len(offers) - 1 - index
        must_take = is_known | ((nodes & _TAKEN_MASK) < size - cards_left)
        next_sums = np.concatenate([np.where(must_take, -1, nodes), sums.taking(nodes, card)])
        ends_suit = cards_left == 0 or offers[index + 1].card % 4 != card % 4
        if sums.has_losers and ends_suit:
            next_sums = sums.after_suit(next_sums)
        nodes, following = _merge(next_sums)
        layers.append(following.reshape(2, -1))
        node_count += len(nodes)
        if node_count > _MOST_NODES:
            return None
    return layers


def _examples(
    layers: list[NDArray[np.int32]], offers: list[_Offer], size: int
) -> NDArray[np.uint8]:
    """Return one hand for each last node. It fits if all of that node's do."""
    nodes = np.arange(layers[-1].max(initial=-1) + 1)
    # Every hand is given each card, and keeps it by moving on a place. Hence the spare column.
    hands = np.empty((len(nodes), size + 1), np.uint8)
    places = np.arange(len(nodes)) * (size + 1)
    for layer, offer in zip(layers[::-1], offers[::-1], strict=True):
        width = layer.shape[1]
        edge_to = np.empty(layer.max(initial=0) + 2, np.intp)
        edge_to[layer.ravel()] = np.arange(layer.size)
        edges = edge_to[nodes]
        taken = edges >= width  # a layer's second row is the edges with the card
        nodes = edges - taken * width
        hands.ravel()[places] = offer.card
        places += taken
    return hands[:, :size]


def _count_back(
    layers: list[NDArray[np.int32]], offers: list[_Offer], fits: NDArray[np.bool_]
) -> Diagram:
    """Count each node's fitting hands from the last card back, and keep the nodes that have any.

    `fits` is by last node.
    """
    # Both are by node of the latest layer. Their extra last entries are those of node -1.
    hands = np.append(fits, 0).astype(np.uint64)
    row_of = np.zeros(len(fits) + 1, np.uint64)
    rows = [np.zeros((1, 2), np.uint64)]
    row_count = 1
    for (without, taking), offer in zip(layers[::-1], offers[::-1], strict=True):
        total = np.append(hands[without] + hands[taking], np.uint64(0))
        if offer.is_known:  # there is no choice, so it needs no rows
            row_of = row_of[np.append(taking, np.intp(-1))]
        else:
            live = np.flatnonzero(total)
            following = row_of[without[live]] | (row_of[taking[live]] << np.uint64(32))
            rows.append(np.stack([hands[without[live]], following], axis=1))
            row_of = np.zeros(len(total), np.uint64)
            row_of[live] = np.arange(row_count, row_count + len(live))
            row_count += len(live)
        hands = total
    cards = bytes(offer.card for offer in offers if not offer.is_known)
    return Diagram(cards, int(hands[0]), np.concatenate(rows))


@functools.lru_cache(maxsize=8)  # every task of a cluster run asks for the same
def diagram_of(condition: Formula, known: bytes, unseen: bytes, size: int) -> Diagram | None:
    """Make the diagram for `size` of the `unseen` cards, beside the `known`.

    Return None if it would be too large.
    """
    whole_size = size + len(known)
    offers = [_Offer(card, is_known=False) for card in unseen]
    offers += [_Offer(card, is_known=True) for card in known]
    offers.sort(key=lambda offer: (offer.card % 4, offer.card))
    sums = _RunningSums(condition, known + unseen, whole_size)
    if sums.bits > _MOST_BITS or math.comb(len(unseen), size) >= _TOO_MANY_HANDS:
        return None
    layers = _layers(sums, offers, whole_size)
    if layers is None:
        return None
    fits = HandTest(condition, whole_size)(_examples(layers, offers, whole_size))
    return _count_back(layers, offers, fits)
