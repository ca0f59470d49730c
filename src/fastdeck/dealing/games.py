"""Games, described as data."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from enum import StrEnum
from typing import Any

from fastdeck._support.checks import brief, whole_number
from fastdeck._support.pickling import Pickled
from fastdeck.cards.composition import MOST_CARDS, SHORT, Composition
from fastdeck.dealing.deck import DeckLike, composition_of
from fastdeck.errors import InputError, InputTypeError
from fastdeck.scoring.rules import SCORING_OF, SCORINGS, Scoring, game_name, refuse_labelled


class Stage(StrEnum):
    """The names of the built-in games' stages."""

    PREFLOP = "preflop"
    FLOP = "flop"
    TURN = "turn"
    RIVER = "river"
    THIRD_STREET = "third street"
    FOURTH_STREET = "fourth street"
    FIFTH_STREET = "fifth street"
    SIXTH_STREET = "sixth street"
    SEVENTH_STREET = "seventh street"
    DEAL = "deal"


@dataclass(frozen=True)
class Round:
    """One stage: `burn` cards, then `hand` times round the table, then `board` cards."""

    name: str
    burn: int = 0
    hand: int = 0
    board: int = 0

    def __post_init__(self) -> None:
        if not isinstance(self.name, str):
            raise InputTypeError(f"a stage's name must be text, not {brief(self.name)}")
        for field in ("burn", "hand", "board"):
            number = whole_number(getattr(self, field), field, 0, MOST_CARDS)
            object.__setattr__(self, field, number)


def _names(names: Sequence[str], what: str) -> tuple[str, ...]:
    if not isinstance(names, Sequence) or not all(isinstance(name, str) for name in names):
        raise InputTypeError(f"{what} must be a list of names, not {brief(names)}")
    if len(set(names)) < len(names):
        raise InputError(f"{what} must all have different names, not {brief(names)}")
    return tuple(names)


class Game(Pickled):
    """A deck, its seat limits and its stages.

    >>> pineapple = Game("pineapple", [Round("preflop", hand=3), Round("flop", burn=1, board=3)])
    >>> pineapple.hand_size, pineapple.board_size, pineapple.max_players
    (3, 3, 16)

    `max_players` defaults to as many as the deck serves. `seats` names them. `scoring` is "high"
    (the best five of 5 to 7 cards), "omaha", "shortdeck", or None for no showdown.
    """

    name: str
    stages: tuple[Round, ...]
    min_players: int
    max_players: int
    seats: tuple[str, ...] | None
    scoring: Scoring | None
    _composition: Composition

    def __init__(
        self,
        name: str,
        stages: Sequence[Round],
        *,
        deck: DeckLike | None = None,
        min_players: int = 1,
        max_players: int | None = None,
        seats: Sequence[str] | None = None,
        scoring: Scoring | None = None,
    ) -> None:
        if not isinstance(name, str):
            raise InputTypeError(f"a game's name must be text, not {brief(name)}")
        if not isinstance(stages, Sequence) or not all(isinstance(s, Round) for s in stages):
            raise InputTypeError(f"stages must be a list of Round, not {brief(stages)}")
        if scoring is not None and scoring not in SCORINGS:
            raise InputError(f"scoring must be None or one of {SCORINGS}, not {brief(scoring)}")
        _names([stage.name for stage in stages], "stages")
        seats = None if seats is None else _names(seats, "seats")
        if "board" in (seats or ()):
            raise InputError("a seat cannot be called 'board'")
        self._set(name=name, stages=tuple(stages), scoring=scoring, seats=seats)
        self._set(_composition=composition_of(deck, None))
        if scoring is not None:
            refuse_labelled(self)
        if not self.hand_size:
            raise InputError(f"{name} deals no cards to its players")
        room = (len(self._composition.cards) - self.board_size) // self.hand_size
        if room < 1:
            raise InputError(
                f"too many cards: {name} needs more than {len(self._composition.cards)}"
            )
        room = room if seats is None else min(room, len(seats))
        most = whole_number(room if max_players is None else max_players, "max_players", 1, room)
        self._set(max_players=most, min_players=whole_number(min_players, "min_players", 1, most))

    def _set(self, **fields: object) -> None:
        vars(self).update(fields)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("a Game is shared by its dealers and cannot change; make a new one")

    @property
    def hand_size(self) -> int:
        return sum(stage.hand for stage in self.stages)

    @property
    def board_size(self) -> int:
        return sum(stage.board for stage in self.stages)

    @property
    def labels(self) -> tuple[str, ...] | None:
        """The name of each code, if the deck has names of its own."""
        return self._composition.labels

    def seat_names(self, players: int) -> list[str]:
        return list(self.seats[:players] if self.seats else (f"seat{k}" for k in range(players)))

    def _seated(self, players: int | None) -> int:
        if players is None:
            return max(self.min_players, min(6, self.max_players))
        players = whole_number(players, "players", -(2**63), 2**63)
        if not self.min_players <= players <= self.max_players:
            limits = dict.fromkeys((str(self.min_players), str(self.max_players)))
            raise InputError(f"{self.name} takes {' to '.join(limits)} players, not {players}")
        return players

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and self._state() == other._state()

    def __hash__(self) -> int:
        return hash((self.name, self.stages))

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        stages = ", ".join(stage.name for stage in self.stages)
        return f"<Game {self.name}: {self.min_players} to {self.max_players} players; {stages}>"

    def _state(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "stages": [astuple(stage) for stage in self.stages],
            "stock": tuple(self._composition),
            "players": (self.min_players, self.max_players),
            "seats": self.seats,
            "scoring": self.scoring,
        }

    def _restore(self, state: dict[str, Any]) -> None:
        self._set(name=state["name"], seats=state["seats"], scoring=state["scoring"])
        self._set(stages=tuple(Round(*stage) for stage in state["stages"]))
        self._set(_composition=Composition(*state["stock"]))
        self._set(min_players=state["players"][0], max_players=state["players"][1])


def _poker(name: str, stages: Sequence[Round], most: int, deck: Composition | None = None) -> Game:
    return Game(name, stages, deck=deck, min_players=2, max_players=most, scoring=SCORING_OF[name])


def _flop_game(hand: int) -> list[Round]:
    return [
        Round(Stage.PREFLOP, hand=hand),
        Round(Stage.FLOP, burn=1, board=3),
        Round(Stage.TURN, burn=1, board=1),
        Round(Stage.RIVER, burn=1, board=1),
    ]


_STREETS = (Stage.FOURTH_STREET, Stage.FIFTH_STREET, Stage.SIXTH_STREET, Stage.SEVENTH_STREET)
_STUD = [Round(Stage.THIRD_STREET, hand=3), *(Round(name, burn=1, hand=1) for name in _STREETS)]

GAMES = {
    game.name: game
    for game in (
        _poker("holdem", _flop_game(2), 22),
        _poker("omaha", _flop_game(4), 11),
        _poker("omaha5", _flop_game(5), 9),
        _poker("omaha6", _flop_game(6), 7),
        _poker("shortdeck", _flop_game(2), 15, SHORT),
        _poker("stud", _STUD, 7),
        _poker("draw", [Round(Stage.DEAL, hand=5)], 10),
        Game("bridge", [Round(Stage.DEAL, hand=13)], min_players=4, seats="NESW"),
    )
}


def game_of(game: str | Game) -> Game:
    return game if isinstance(game, Game) else GAMES[game_name(game)]


def deck_of(game: Game) -> Composition:
    return game._composition
