"""What to ask of a game's deals: about showdowns, flops and bridge hands."""

import contextlib
import itertools
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from fastdeck.cards.arrays import Cards
from fastdeck.cards.names import PACK, RANKS
from fastdeck.cards.tallies import HCP, suit_lengths, tally
from fastdeck.errors import InputError
from fastdeck.fairness.answers import Answer, Question, answer_of
from fastdeck.fairness.seats import Seats
from fastdeck.fairness.starting_hands import wins_by_start
from fastdeck.holdings.shapes import all_shapes
from fastdeck.scoring.rankings import categories
from fastdeck.scoring.scorers import scoring_of
from fastdeck.scoring.showdown import showdown

_GAME_CAUSE = "The deals are picked, dealt again or rearranged with the game in mind."
_START_CAUSE = "The later cards are picked or dealt again to suit the starting hands."
_TEN = RANKS.index("T")
_ACE = RANKS.index("A")
_BEST_PERCENTS = (25, 10, 3, 1)
_CATEGORY_WORDS = (
    "high card",
    "a pair",
    "two pair",
    "three of a kind",
    "a straight",
    "a flush",
    "a full house",
    "four of a kind",
    "a straight flush",
    "five of a kind",
)
_FLOP = 3  # cards
_BRIDGE_SEATS = 4
_BRIDGE_HAND = 13
_LENGTHS = _BRIDGE_HAND + 1  # that a suit can have
_POINT_STEPS = range(2, 34, 2)


def _has_a_pair(ranks: Cards) -> NDArray[np.bool_]:
    """Say where any two ranks along the first axis are equal."""
    pairs = [first == second for first, second in itertools.combinations(ranks, 2)]
    return np.asarray(np.any(pairs, axis=0))


def _hands_made(names: Sequence[str], made: NDArray[np.int16]) -> Answer:
    """Count the categories of hand, which `made` gives by seat and deal."""
    marks = {
        f"{seat}'s hand is {words}": by_deal == category
        for seat, by_deal in zip(names, made, strict=True)
        for category, words in enumerate(_CATEGORY_WORDS)
    }
    return answer_of("hands made", marks, _GAME_CAUSE)


def _pots_won(names: Sequence[str], won: NDArray[np.bool_]) -> Answer:
    """Count each seat's pots, from the winners by seat and deal."""
    marks = {
        f"{seat} wins or shares the pot": by_deal for seat, by_deal in zip(names, won, strict=True)
    }
    return answer_of("pots won", marks, _GAME_CAUSE)


def _strong_hands(
    scores: NDArray[np.int16], least_scores: dict[int, np.float64], starting_cards: Cards
) -> Answer:
    """Count the deals in which two strong hands meet.

    `scores` is by seat and deal, and `starting_cards` by card, seat and deal. `least_scores` says
    what it takes to be among each best percent of hands.
    """
    by_seat = {
        f"end with hands among the best {percent}%": scores >= least
        for percent, least in least_scores.items()
    }
    if 1 < len(starting_cards) <= 3:
        by_seat["start with pairs"] = _has_a_pair(starting_cards // 4)
        by_seat["start with only tens or better"] = starting_cards.min(axis=0) // 4 >= _TEN
    marks = {
        f"two seats {event}": marked.sum(axis=0, dtype=np.uint8) > 1
        for event, marked in by_seat.items()
    }
    return answer_of("strong hands", marks, _GAME_CAUSE)


def _showdown_question(seats: Seats, fair: Cards) -> Question:
    """Ask what each seat makes and wins. Some `fair` deals show which hands are strong."""
    game = seats.game
    scoring = scoring_of(game)
    category_of = categories(scoring.rankings[0], bool(scoring.wild))
    fair_scores = showdown(seats.hands(fair), seats.board(fair), game).scores
    least_scores = {best: np.percentile(fair_scores, 100 - best) for best in _BEST_PERCENTS}
    starting_size = next(stage.hand for stage in game.stages if stage.hand)

    def ask(rows: Cards) -> Iterator[Answer]:
        hands = seats.hands(rows)
        result = showdown(hands, seats.board(rows), game, threads=1)
        scores = result.scores.T.copy()
        if category_of is not None:
            yield _hands_made(seats.names, category_of.take(scores))
        if seats.players < 2:
            return
        won = result.winners.T.copy()
        starting_cards = hands[..., :starting_size].T.copy()
        yield _pots_won(seats.names, won)
        yield _strong_hands(scores, least_scores, starting_cards)
        if 1 < starting_size < game.hand_size + game.board_size:
            wins = wins_by_start(seats.names, starting_cards, won)
            yield Answer("starting hands", wins.events, wins.counts, wins.marks, _START_CAUSE)

    return ask


def _flop_question(seats: Seats, stage_name: str) -> Question:
    """Ask about the ranks and suits of the board's first three cards."""

    def ask(rows: Cards) -> Iterator[Answer]:
        flop = seats.board(rows)[:, :_FLOP].T.copy()
        first, second, third = flop & 3  # their suits
        ranks = flop // 4
        paired = _has_a_pair(ranks)
        lowest = ranks.min(axis=0)
        highest = ranks.max(axis=0)
        textures = {
            "is of one suit": (first == second) & (second == third),
            "is of three suits": (first != second) & (second != third) & (first != third),
            "is paired": paired,
            "is three of a kind": lowest == highest,
            "is three ranks in a row": ~paired & (highest - lowest == 2),
            "is three ranks within five": ~paired & (highest - lowest <= 4),
            "is all tens or better": lowest >= _TEN,
            "has an ace": highest == _ACE,
        }
        marks = {f"the {stage_name} {texture}": marked for texture, marked in textures.items()}
        yield answer_of("flop texture", marks, _GAME_CAUSE)

    return ask


def _points_question(seats: Seats) -> Question:
    """Ask about the high-card points of each bridge hand, and of one side."""
    names = seats.names
    holders = [f"{name} has" for name in names]
    holders.append(f"{names[0]} and {names[2]} have")

    def ask(rows: Cards) -> Iterator[Answer]:
        by_seat = tally(seats.hands(rows), HCP).T.copy()
        of_a_side = by_seat[0] + by_seat[2]
        marks = {
            f"{holder} {least} or more points": points >= least
            for holder, points in zip(holders, [*by_seat, of_a_side], strict=True)
            for least in _POINT_STEPS
        }
        yield answer_of("points", marks, _GAME_CAUSE)

    return ask


def _pattern(shape: Sequence[int]) -> tuple[int, ...]:
    """Return a shape's lengths from the longest down, whatever their suits."""
    return tuple(sorted(shape, reverse=True))


def _shapes_question(seats: Seats) -> Question:
    """Ask about the suit lengths of each bridge hand."""
    names = seats.names
    patterns = sorted({_pattern(shape) for shape in all_shapes(_BRIDGE_HAND)})
    texts = ["-".join(map(str, pattern)) for pattern in patterns]
    pattern_of = np.zeros((_LENGTHS, _LENGTHS, _LENGTHS), np.uint8)  # three lengths fix the last
    for shape in all_shapes(_BRIDGE_HAND):
        pattern_of[shape[:3]] = patterns.index(_pattern(shape))

    def ask(rows: Cards) -> Iterator[Answer]:
        lengths = suit_lengths(seats.hands(rows)).T.copy()  # by suit, seat and deal
        held = pattern_of.ravel().take(
            lengths[0] * _LENGTHS**2 + lengths[1] * _LENGTHS + lengths[2]
        )
        shortest = lengths.min(axis=0)
        doubletons = (lengths == 2).sum(axis=0, dtype=np.uint8)
        by_seat = {f"is {text}": held == number for number, text in enumerate(texts)}
        by_seat["is balanced"] = (shortest > 1) & (doubletons < 2)
        by_seat["has a void"] = shortest == 0
        by_seat["has a suit of six or more"] = lengths.max(axis=0) > 5
        marks = {
            f"{name}'s hand {event}": marked[seat]
            for seat, name in enumerate(names)
            for event, marked in by_seat.items()
        }
        yield answer_of("shapes", marks, _GAME_CAUSE)

    return ask


def game_questions(seats: Seats, deck: bytes, fair: Cards) -> Iterator[Question]:
    """Yield the questions that suit a game and its deck. Some `fair` deals show what is usual."""
    game = seats.game
    if game.labels is not None:
        return
    if game.scoring and game.hand_size:
        with contextlib.suppress(InputError):  # a game may deal what it cannot score
            yield _showdown_question(seats, fair)
    first_shown = next((stage for stage in game.stages if stage.board), None)
    if first_shown and first_shown.board == _FLOP and max(deck) < PACK:
        yield _flop_question(seats, first_shown.name)
    has_bridge_hands = seats.players == _BRIDGE_SEATS and game.hand_size == _BRIDGE_HAND
    if has_bridge_hands and sorted(deck) == list(range(PACK)):
        yield _points_question(seats)
        yield _shapes_question(seats)
