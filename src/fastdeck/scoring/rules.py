"""Which rules a game is scored by, and scoring rows of cards by them."""

import functools
from typing import Literal, Protocol, TypeAlias, get_args

import numpy as np
from numpy.typing import NDArray

from fastdeck._core.scorer import Scorer
from fastdeck._support.checks import brief
from fastdeck._support.machine import allocate
from fastdeck._support.parallel import run_rows
from fastdeck.cards.arrays import Cards, as_rows, check_rows
from fastdeck.cards.names import PACK
from fastdeck.errors import InputError, InputTypeError
from fastdeck.scoring.ladder import score_tables

Scoring: TypeAlias = Literal["high", "omaha", "shortdeck"]
SCORINGS = get_args(Scoring)
MOST_SEATS = 26

SCORING_OF: dict[str, Scoring | None] = {
    "holdem": "high",
    "omaha": "omaha",
    "omaha5": "omaha",
    "omaha6": "omaha",
    "shortdeck": "shortdeck",
    "stud": "high",
    "draw": "high",
    "bridge": None,
}


class ScoredGame(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def scoring(self) -> Scoring | None: ...


def game_name(name: object) -> str:
    """The built-in game that `name` spells: "Hold'em" and "short deck" will do."""
    if not isinstance(name, str):
        raise InputTypeError(f"game must be a name or a Game, not {brief(name)}")
    plain = "".join(filter(str.isalnum, name.lower()))
    if plain not in SCORING_OF:
        raise InputError(f"there is no game {brief(name)}; choose from {', '.join(SCORING_OF)}")
    return plain


def scoring_of(game: str | ScoredGame) -> Scoring:
    if isinstance(game, str) or not hasattr(game, "scoring"):
        name = game_name(game)
        scoring = SCORING_OF[name]
    else:
        name, scoring = game.name, game.scoring
    if scoring is None:
        raise InputError(f"{name} has no showdown; a Game gets one from scoring=")
    return scoring


def refuse_labelled(cards: object) -> None:
    """A deck with names of its own, or cards drawn from one, would be read as 2c, 2d, ..."""
    drawn = cards if isinstance(cards, list | tuple) else []
    if getattr(cards, "labels", None) or any(getattr(card, "label", None) for card in drawn):
        raise InputError("poker cannot score cards that have names of their own")


def check_sizes(game: str | ScoredGame, hole: int, board: int) -> None:
    """So that Omaha hands, say, are not scored as hold'em because `game` was forgotten."""
    if not isinstance(game, str) or not board:
        return
    name = game_name(game)
    sizes = {"holdem": (2,), "shortdeck": (2,), "stud": (), "draw": ()}.get(name, (4, 5, 6))
    if hole not in sizes:
        raise InputError(f"{name} has no {hole}-card hands with a board; is game= right?")


def deck_for(scoring: Scoring) -> bytes:
    return bytes(range(16 if scoring == "shortdeck" else 0, PACK))


def row_ns(scoring: Scoring, seats: int, hole: int) -> float:
    """Roughly what scoring a row costs, for cutting work into tasks."""
    return 2 + seats * (hole * (hole - 1) * 1.5 if scoring == "omaha" else 2)


@functools.lru_cache(maxsize=256)
def scorer_for(scoring: Scoring, seats: int, hole: int, board: int) -> Scorer:
    if scoring == "omaha":
        if not (2 <= hole <= 6 and 3 <= board <= 5):
            raise InputError(
                f"Omaha needs 2 to 6 cards a seat and 3 to 5 on the board, not {hole} and {board}"
            )
    elif not 5 <= hole + board <= 7 or hole == 0:
        raise InputError(
            f"a hand is scored from 5 to 7 cards, not {hole}"
            + (f" of its own and {board} on the board" if board else "")
        )
    if not 0 < seats <= MOST_SEATS or seats * hole + board > len(deck_for(scoring)):
        raise InputError(f"one pack cannot deal {seats} hands of {hole} cards and {board} more")
    short_deck = scoring == "shortdeck"
    return Scorer(seats, hole, board, scoring == "omaha", short_deck, score_tables(short_deck))


def score_rows(
    scoring: Scoring, hands: Cards, board: Cards, threads: int | None
) -> NDArray[np.uint16]:
    """Shapes (..., seats, hole) and (..., board), alike in front, to scores (..., seats)."""
    *leading, seats, hole = hands.shape
    scorer = scorer_for(scoring, seats, hole, board.shape[-1])
    scores: NDArray[np.uint16] = allocate((*leading, seats), np.uint16)
    flat = scores.reshape(-1, seats)
    held, shared = hands.reshape(len(flat), seats * hole), board.reshape(len(flat), board.shape[-1])

    def fill(first: int, stop: int) -> None:
        parts = as_rows(held[first:stop]), as_rows(shared[first:stop])
        if not scorer.score(*parts, flat[first:stop]):
            check_rows(np.hstack(parts), deck_for(scoring), None, first, leading)

    run_rows(fill, len(flat), row_ns(scoring, seats, hole), threads)
    return scores
