"""What to ask of a game's deals: about showdowns, flops and bridge hands."""

import contextlib
import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

from fastdeck.cards.arrays import Cards
from fastdeck.cards.names import PACK
from fastdeck.cards.tallies import HCP, suit_lengths, tally
from fastdeck.errors import InputError
from fastdeck.fairness.answers import Answer, Question, answer_of
from fastdeck.fairness.seats import Seats
from fastdeck.fairness.starting_hands import wins_by_start
from fastdeck.holdings.shapes import all_shapes
from fastdeck.scoring.rankings import categories
from fastdeck.scoring.scorers import scoring_of
from fastdeck.scoring.showdown import showdown

_TEN, _ACE = 8, 12
_START_CAUSE = "The later cards are picked or dealt again to suit the starting hands."
_BEST_PERCENTS = (25, 10, 3, 1)

_KINDS = (
    *("high card", "a pair", "two pair", "three of a kind", "a straight", "a flush"),
    *("a full house", "four of a kind", "a straight flush", "five of a kind"),
)


def _has_a_pair(ranks: Cards) -> Any:
    return np.any([a == b for a, b in itertools.combinations(ranks, 2)], axis=0)


def _showdowns(seats: Seats, fair: Cards) -> Question:
    scoring, game = scoring_of(seats.game), seats.game
    kinds = categories(scoring.rankings[0], bool(scoring.wild))
    scores = showdown(*seats.split(fair), game).scores
    strong = {best: np.percentile(scores, 100 - best) for best in _BEST_PERCENTS}
    opening = next(stage.hand for stage in game.stages if stage.hand)

    def ask(rows: Cards) -> Iterator[Answer]:
        hands, board = seats.split(rows)
        found = showdown(hands, board, game, threads=1)
        scores = found.scores.T.copy()
        if kinds is not None:
            made = {
                f"{seat}'s hand is {words}": held == kind
                for seat, held in zip(seats.names, kinds.take(scores), strict=True)
                for kind, words in enumerate(_KINDS)
            }
            yield answer_of("hands made", made)
        if seats.players < 2:
            return
        won, cards = found.winners.T.copy(), hands[..., :opening].T.copy()
        wins = zip(seats.names, won, strict=True)
        yield answer_of("pots won", {f"{seat} wins or shares the pot": own for seat, own in wins})
        marks = {f"end with hands among the best {b}%": scores >= s for b, s in strong.items()}
        if 1 < opening <= 3:
            marks["start with pairs"] = _has_a_pair(cards // 4)
            marks["start with only tens or better"] = cards.min(axis=0) // 4 >= _TEN
        meeting = {f"two seats {event}": m.sum(0, np.uint8) > 1 for event, m in marks.items()}
        yield answer_of("strong hands", meeting)
        if 1 < opening < game.hand_size + game.board_size:
            yield Answer("starting hands", *wins_by_start(seats.names, cards, won), _START_CAUSE)

    return ask


def _flop(seats: Seats, name: str) -> Question:
    def ask(rows: Cards) -> Iterator[Answer]:
        flop = seats.split(rows)[1][:, :3].T.copy()
        (a, b, c), ranks = flop & 3, flop // 4
        paired, lowest, highest = _has_a_pair(ranks), ranks.min(axis=0), ranks.max(axis=0)
        marks = {
            "is of one suit": (a == b) & (b == c),
            "is of three suits": (a != b) & (b != c) & (a != c),
            "is paired": paired,
            "is three of a kind": lowest == highest,
            "is three ranks in a row": ~paired & (highest - lowest == 2),
            "is three ranks within five": ~paired & (highest - lowest <= 4),
            "is all tens or better": lowest >= _TEN,
            "has an ace": highest == _ACE,
        }
        yield answer_of("flop texture", {f"the {name} {event}": m for event, m in marks.items()})

    return ask


def _bridge(seats: Seats) -> Question:
    patterns = sorted({tuple(sorted(shape, reverse=True)) for shape in all_shapes(13)})
    pattern_of = np.zeros((14, 14, 14), np.uint8)
    for shape in all_shapes(13):
        pattern_of[shape[:3]] = patterns.index(tuple(sorted(shape, reverse=True)))
    names, written = seats.names, ["-".join(map(str, each)) for each in patterns]
    holders = [f"{name} has" for name in names] + [f"{names[0]} and {names[2]} have"]

    def ask(rows: Cards) -> Iterator[Answer]:
        hands = seats.split(rows)[0]
        points, lengths = tally(hands, HCP).T.copy(), suit_lengths(hands).T.copy()
        marks = {
            f"{holder} {least} or more points": held >= least
            for holder, held in zip(holders, [*points, points[0] + points[2]], strict=True)
            for least in range(2, 34, 2)
        }
        yield answer_of("points", marks)
        shapes = pattern_of.ravel().take(lengths[0] * 196 + lengths[1] * 14 + lengths[2])
        shortest = lengths.min(axis=0)
        marks = {f"is {text}": shapes == k for k, text in enumerate(written)}
        marks["is balanced"] = (shortest > 1) & ((lengths == 2).sum(axis=0, dtype=np.uint8) < 2)
        marks["has a void"] = shortest == 0
        marks["has a suit of six or more"] = lengths.max(axis=0) > 5
        by_seat = itertools.product(enumerate(names), marks.items())
        yield answer_of("shapes", {f"{name}'s hand {e}": m[k] for (k, name), (e, m) in by_seat})

    return ask


def game_questions(seats: Seats, deck: bytes, fair: Cards) -> Iterator[Question]:
    game = seats.game
    if game.labels is not None:
        return
    if game.scoring and game.hand_size:
        with contextlib.suppress(InputError):  # a game may deal what it cannot score
            yield _showdowns(seats, fair)
    first_shown = next((stage for stage in game.stages if stage.board), None)
    if first_shown and first_shown.board == 3 and max(deck) < PACK:
        yield _flop(seats, first_shown.name)
    if (seats.players, game.hand_size) == (4, 13) and sorted(deck) == [*range(PACK)]:
        yield _bridge(seats)
