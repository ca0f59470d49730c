"""How often each kind of starting hand wins, by itself and against the best hand that it met."""

import itertools
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from fastdeck.cards.arrays import Cards
from fastdeck.cards.names import RANKS

# A hand's key is 16 * high + low for its best two ranks, where a pair has 13 in place of high.
_PAIR = 16 * 13
_GROUPS = {
    **{2 * RANKS[rank]: [_PAIR + rank] for rank in range(13)},
    **{RANKS[a] + RANKS[b]: [16 * a + b] for a in range(13) for b in range(a)},
    **{f"{2 * RANKS[k]} or a higher pair": [*range(_PAIR + k, _PAIR + 13)] for k in range(12)},
    **{f"no pair and no card over {RANKS[k]}": [*range(1, 16 * k + 16)] for k in range(3, 12)},
    "an ace and no pair": [*range(16 * 12, _PAIR)],
    "a ten or higher with an ace": [*range(16 * 12 + 8, _PAIR)],
}
_MEMBERS = np.concatenate([*_GROUPS.values()])
_FIRST_MEMBERS = np.cumsum([0, *map(len, _GROUPS.values())])[:-1]


def _key(a: Cards, b: Cards) -> Cards:
    return np.asarray(np.maximum(np.maximum(a, b), (a == b) * np.uint8(13)) * 16 + np.minimum(a, b))


def _meetings(own: Cards, met: Cards, suited: NDArray[np.bool_]) -> dict[str, NDArray[np.bool_]]:
    (high, low), (met_high, met_low) = (own // 16, own & 15), (met // 16, met & 15)
    pair, met_pair, ahead, behind = own >= _PAIR, met >= _PAIR, own > met, own < met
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


def wins_by_start(
    seats: Sequence[str], cards: Cards, won: NDArray[np.bool_]
) -> tuple[list[str], NDArray[np.int64], dict[str, NDArray[np.bool_]]]:
    """Takes starting cards by card, seat and deal, and winners by seat and deal. Gives some events,
    how often each happened and how often it could have, and the deals that had some others."""
    own = np.max([_key(a, b) for a, b in itertools.combinations(cards // 4, 2)], axis=0)
    met = np.array([np.delete(own, seat, axis=0).max(axis=0) for seat in range(len(seats))])
    meetings = _meetings(own, met, (cards[0] ^ cards[1]) & 3 == 0)
    # Equal hands mostly share the pot, which would count one outcome twice.
    outcomes = own * (own != met) + won * np.uint16(256)
    by_key = np.array([np.bincount(seat, minlength=512) for seat in outcomes]).reshape(-1, 2, 256)
    by_group = np.add.reduceat(by_key[..., _MEMBERS], _FIRST_MEMBERS, axis=2)
    by_meeting = [
        [[*map(np.count_nonzero, held & result)] for result in (~won, won)]
        for held in meetings.values()
    ]
    counts = np.concatenate([by_group, np.transpose(by_meeting)], axis=2)
    losses, wins = np.hstack([counts.sum(axis=0), *counts])
    events = [
        f"starting with {hand}, {seat} wins or shares the pot"
        for seat in ("a seat", *seats)
        for hand in (*_GROUPS, *meetings)
    ]
    beaten = meetings["the highest hand"] & ~won
    marks = {
        "the highest starting hand loses": beaten.any(axis=0),
        "a starting pair of tens or higher loses": (beaten & (own >= _PAIR + 8)).any(axis=0),
    }
    return events, np.array([wins, wins + losses]), marks
