"""The choice of a scorer for a game and the shape of its hands, with the checks on both."""

import functools
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from fastdeck._core.scorer import Scorer, score_table
from fastdeck.cards.arrays import CardsLike
from fastdeck.errors import InputError
from fastdeck.rules import HIGH, RULES, SCORINGS, SHORT_DECK, Round, Scoring, game_name
from fastdeck.scoring.rankings import score_tables
from fastdeck.scoring.wild import wild_cards, with_wilds
from fastdeck.scoring.wild_scorer import WildScorer

MOST_SEATS = 26


class ScoredGame(Protocol):
    """What scoring needs of a `Game`."""

    @property
    def name(self) -> str:
        """What the game is called."""

    @property
    def scoring(self) -> str | None:
        """The name of its way of scoring."""


def scoring_of(game: str | ScoredGame, wild: CardsLike | None = None) -> Scoring:
    """Return how a game is scored. `wild` takes the place of the game's own wild cards."""
    if isinstance(game, str) or not hasattr(game, "scoring"):
        name = game_name(game)
        scoring = RULES[name].scoring
    else:
        name = game.name
        scoring = SCORINGS.get(game.scoring or "")
    if scoring is None:
        raise InputError(f"{name} has no showdown; a Game gets one from scoring=")
    if wild is None:
        wild = getattr(game, "wild", None)
    return scoring if wild is None else with_wilds(scoring, wild_cards(wild))


def check_sizes(game: str | ScoredGame, hole: int, board: int) -> None:
    """Refuse hands of a size that the game never has beside a board.

    Otherwise Omaha hands, say, would be scored as hold'em because `game` was forgotten.
    """
    if not board:
        return
    name = game_name(game) if isinstance(game, str) else game.name
    rules = RULES.get(name)
    stages: tuple[Round, ...] = getattr(game, "stages", rules.stages if rules else ())
    sizes: set[int] = set()
    if rules and stages == rules.stages:
        sizes.update(rules.other_hand_sizes)
    held = 0
    shown = 0
    for stage in stages:
        held += stage.hand
        shown += stage.board
        if shown:
            sizes.add(held)
    if stages and hole not in sizes:
        raise InputError(f"{name} has no {hole}-card hands with a board; is game= right?")


def row_ns(scoring: Scoring, seats: int, hole: int) -> float:
    """Estimate the nanoseconds that scoring a row takes, for cutting work into tasks."""
    if scoring.wild:
        return 10 * seats
    hand_ns = 2 * hole if scoring.own and hole > 2 else 2
    return 2 + seats * hand_ns * len(scoring.rankings)


def refuse_wilds(scoring: Scoring) -> None:
    """Refuse a scoring that has wild cards, which the core cannot deal and enumerate."""
    if scoring.wild:
        raise InputError("equity takes no wild cards: simulate the showdowns of the game's Dealer")


def _check_table(scoring: Scoring, seats: int, hole: int, board: int) -> None:
    """Refuse numbers of seats, hole cards and board cards that cannot be dealt and scored."""
    fewest, most = scoring.cards
    if scoring.own:
        if not (2 <= hole <= 6 and 3 <= board <= 5):
            raise InputError(
                f"Omaha needs 2 to 6 cards a seat and 3 to 5 on the board, not {hole} and {board}"
            )
    elif not fewest <= hole + board <= most or hole == 0:
        sizes = f"{fewest}" if fewest == most else f"{fewest} to {most}"
        given = f"{hole} of its own and {board} on the board" if board else f"{hole}"
        raise InputError(f"a hand is scored from {sizes} cards, not {given}")
    if not 0 < seats <= MOST_SEATS or seats * hole + board > len(scoring.deck.cards):
        raise InputError(f"one pack cannot deal {seats} hands of {hole} cards and {board} more")


@functools.lru_cache(maxsize=256)
def scorer_for(scoring: Scoring, seats: int, hole: int, board: int) -> Scorer:
    """Return the core's scorer, which can also deal and enumerate, but takes no wild cards."""
    refuse_wilds(scoring)
    _check_table(scoring, seats, hole, board)
    table = _score_table(scoring) if scoring in (HIGH, SHORT_DECK) else None
    return _new_scorer(scoring, seats, hole, board, table)


@functools.lru_cache(maxsize=16)
def _wild_scorer(wild: bytes, size: int) -> WildScorer:
    return WildScorer(scorer_for(HIGH, 1, size, 0), wild, size)


@functools.lru_cache(maxsize=16)
def hand_scorer(scoring: Scoring, seats: int, hole: int, board: int) -> Scorer | WildScorer:
    """Return a scorer for finished hands, with or without wild cards."""
    if not scoring.wild:
        return scorer_for(scoring, seats, hole, board)
    _check_table(scoring, seats, hole, board)
    return _wild_scorer(scoring.wild, hole + board)


def _new_scorer(
    scoring: Scoring, seats: int, hole: int, board: int, table: NDArray[np.uint64] | None
) -> Scorer:
    rankings = [(ranking, score_tables(ranking)) for ranking in scoring.rankings]
    lowest_card = scoring.deck.cards[0]
    return Scorer(
        seats, hole, board, scoring.own, lowest_card, scoring.flushes_only, rankings, table
    )


@functools.cache
def _score_table(scoring: Scoring) -> NDArray[np.uint64]:
    """Build the table of _core/simd/score_table.h, for a scoring of high hands."""
    return score_table(_new_scorer(scoring, seats=1, hole=7, board=0, table=None))
