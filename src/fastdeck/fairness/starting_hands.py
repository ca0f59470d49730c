"""How often each kind of starting hand wins, by itself and against the best hand that it met."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastdeck.cards.arrays import Cards
from fastdeck.cards.names import RANKS
from fastdeck.fairness.answers import Marks

_FIVE = RANKS.index("5")
_TEN = RANKS.index("T")
_ACE = RANKS.index("A")

# A hand's key is 16 * high + low for its best two ranks, where a pair has 13 in place of high.
_PAIR_AS_HIGH = 13
_PAIRS = 16 * _PAIR_AS_HIGH  # the first key of a pair
_KEYS = 256


class Wins(NamedTuple):
    """How the starting hands of a batch of deals fared."""

    events: list[str]
    counts: NDArray[np.int64]  # how often each event happened, and how often it could have
    marks: Marks  # of other events, which can happen in any deal


def _groups() -> dict[str, range]:
    """Return the keys of each group of starting hands, by the group's name."""
    groups = {}
    for rank, name in enumerate(RANKS):
        groups[f"{name}{name}"] = range(_PAIRS + rank, _PAIRS + rank + 1)
    for high in range(len(RANKS)):
        for low in range(high):
            key = 16 * high + low
            groups[RANKS[high] + RANKS[low]] = range(key, key + 1)
    for rank, name in enumerate(RANKS[:_ACE]):
        groups[f"{name}{name} or a higher pair"] = range(_PAIRS + rank, _PAIRS + _ACE + 1)
    for high in range(_FIVE, _ACE):
        groups[f"no pair and no card over {RANKS[high]}"] = range(1, 16 * (high + 1))
    groups["an ace and no pair"] = range(16 * _ACE, _PAIRS)
    groups["a ten or higher with an ace"] = range(16 * _ACE + _TEN, _PAIRS)
    return groups


_GROUPS = _groups()
_MEMBERS = np.concatenate(list(_GROUPS.values()))
_FIRST_MEMBERS = np.cumsum([0, *map(len, _GROUPS.values())])[:-1]


def _keys(first: Cards, second: Cards) -> Cards:
    """Return the key of each two ranks."""
    # A product is much quicker than `np.where`, and every rank is below what a pair gets.
    high = np.maximum(np.maximum(first, second), (first == second) * np.uint8(_PAIR_AS_HIGH))
    return np.asarray(high * 16 + np.minimum(first, second))


def _meetings(own: Cards, met: Cards, suited: NDArray[np.bool_]) -> Marks:
    """Mark the ways in which each seat's `own` key stands to the best that it `met`."""
    high = own // 16
    low = own & 15
    pair = own >= _PAIRS
    met_high = met // 16
    met_low = met & 15
    met_pair = met >= _PAIRS
    ahead = own > met
    behind = own < met
    shared = (high == met_high) | (high == met_low) | (low == met_high) | (low == met_low)
    return {
        "the highest hand": ahead,
        "a lower hand": behind,
        "the higher of two pairs": ahead & met_pair,
        "the lower of two pairs": behind & pair,
        "the only pair": pair & ~met_pair,
        "two higher cards against a pair": ~pair & met_pair & (low > met_low),
        "two lower cards against a pair": ~pair & met_pair & (high < met_low),
        "two cards above all others": ~pair & (low > met_high),
        "a dominating hand": ahead & shared & ~pair,
        "a dominated hand": behind & shared & ~met_pair,
        "suited cards": suited & (own != met),
    }


def _results_by_group(own: Cards, met: Cards, won: NDArray[np.bool_]) -> NDArray[np.int64]:
    """Count the deals by seat, by loss and then win, and by group of starting hands."""
    # Equal hands mostly share the pot, which would count one outcome twice. So they get key 0,
    # which is in no group.
    keys = own * (own != met)
    outcomes = keys + won * np.uint16(_KEYS)
    by_key = np.array([np.bincount(by_deal, minlength=2 * _KEYS) for by_deal in outcomes])
    by_member = by_key.reshape(-1, 2, _KEYS)[..., _MEMBERS]
    return np.add.reduceat(by_member, _FIRST_MEMBERS, axis=2)


def _results_by_meeting(meetings: Marks, won: NDArray[np.bool_]) -> NDArray[np.int64]:
    """Count the deals by seat, by loss and then win, and by meeting."""
    counts = np.empty((len(won), 2, len(meetings)), np.int64)
    for side, result in enumerate((~won, won)):
        for meeting, marked in enumerate(meetings.values()):
            counts[:, side, meeting] = [np.count_nonzero(by_deal) for by_deal in marked & result]
    return counts


def wins_by_start(seats: Sequence[str], cards: Cards, won: NDArray[np.bool_]) -> Wins:
    """Count how often each kind of starting hand wins or shares the pot, in all and at each seat.

    The starting `cards` are by card, seat and deal, and `won` is by seat and deal.
    """
    two_ranks = itertools.combinations(cards // 4, 2)
    own = np.max([_keys(first, second) for first, second in two_ranks], axis=0)
    met = np.array([np.delete(own, seat, axis=0).max(axis=0) for seat in range(len(seats))])
    suited = ((cards[0] ^ cards[1]) & 3) == 0
    meetings = _meetings(own, met, suited)

    by_group = _results_by_group(own, met, won)
    by_meeting = _results_by_meeting(meetings, won)
    by_seat = np.concatenate([by_group, by_meeting], axis=2)
    losses, wins = np.hstack([by_seat.sum(axis=0), *by_seat])
    events = [
        f"starting with {hand}, {seat} wins or shares the pot"
        for seat in ("a seat", *seats)
        for hand in (*_GROUPS, *meetings)
    ]

    beaten = meetings["the highest hand"] & ~won
    has_high_pair = own >= _PAIRS + _TEN
    marks = {
        "the highest starting hand loses": beaten.any(axis=0),
        "a starting pair of tens or higher loses": (beaten & has_high_pair).any(axis=0),
    }
    return Wins(events, np.array([wins, wins + losses]), marks)
