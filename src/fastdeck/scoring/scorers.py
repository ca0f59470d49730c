"""From a game and the shape of its hands to the core's scorer, with the checks on the way."""

import functools
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from fastdeck._core.scorer import Scorer, score_table
from fastdeck.errors import InputError
from fastdeck.rules import HIGH, RULES, SCORINGS, SHORT_DECK, Round, Scoring, game_name
from fastdeck.scoring.rankings import score_tables

MOST_SEATS = 26


class ScoredGame(Protocol):
    """What scoring needs of a `Game`."""

    @property
    def name(self) -> str:
        """What the game is called."""

    @property
    def scoring(self) -> str | None:
        """The name of its way of scoring."""


def scoring_of(game: str | ScoredGame) -> Scoring:
    if isinstance(game, str) or not hasattr(game, "scoring"):
        name = game_name(game)
        scoring = RULES[name].scoring
    else:
        name, scoring = game.name, SCORINGS.get(game.scoring or "")
    if scoring is None:
        raise InputError(f"{name} has no showdown; a Game gets one from scoring=")
    return scoring


def check_sizes(game: str | ScoredGame, hole: int, board: int) -> None:
    """So that Omaha hands, say, are not scored as hold'em because `game` was forgotten."""
    if not board:
        return
    name = game_name(game) if isinstance(game, str) else game.name
    rules = RULES.get(name)
    stages: tuple[Round, ...] = getattr(game, "stages", rules.stages if rules else ())
    held, sizes = 0, set(rules.other_hand_sizes if rules and stages == rules.stages else ())
    for index, stage in enumerate(stages):
        held += stage.hand
        if any(earlier.board for earlier in stages[: index + 1]):
            sizes.add(held)
    if stages and hole not in sizes:
        raise InputError(f"{name} has no {hole}-card hands with a board; is game= right?")


def row_ns(scoring: Scoring, seats: int, hole: int) -> float:
    """Roughly what scoring a row costs, for cutting work into tasks."""
    return 2 + seats * (2 * hole if scoring.own and hole > 2 else 2) * len(scoring.rankings)


@functools.lru_cache(maxsize=256)
def scorer_for(scoring: Scoring, seats: int, hole: int, board: int) -> Scorer:
    if scoring.own:
        if not (2 <= hole <= 6 and 3 <= board <= 5):
            raise InputError(
                f"Omaha needs 2 to 6 cards a seat and 3 to 5 on the board, not {hole} and {board}"
            )
    elif not scoring.cards[0] <= hole + board <= scoring.cards[1] or hole == 0:
        sizes = " to ".join(map(str, dict.fromkeys(scoring.cards)))
        raise InputError(
            f"a hand is scored from {sizes} cards, not {hole}"
            + (f" of its own and {board} on the board" if board else "")
        )
    if not 0 < seats <= MOST_SEATS or seats * hole + board > len(scoring.deck.cards):
        raise InputError(f"one pack cannot deal {seats} hands of {hole} cards and {board} more")
    table = _score_table(scoring) if scoring in (HIGH, SHORT_DECK) else None
    return Scorer(seats, hole, board, *_rules(scoring), table)


def _rules(scoring: Scoring) -> tuple[int, int, bool, list[Any]]:
    rankings = [(ranking, score_tables(ranking)) for ranking in scoring.rankings]
    return scoring.own, scoring.deck.cards[0], scoring.flushes_only, rankings


@functools.cache
def _score_table(scoring: Scoring) -> NDArray[np.uint64]:
    return score_table(Scorer(1, 7, 0, *_rules(scoring)))
