"""The rules of each built-in game, as data. Adding a game is adding a record to RULES."""

from dataclasses import dataclass
from enum import IntEnum, StrEnum
from typing import NamedTuple

from fastdeck._support.checks import brief, whole_number
from fastdeck._support.pickling import public
from fastdeck.cards.arrays import as_list
from fastdeck.cards.composition import MOST_CARDS, SHORT, STANDARD, Composition
from fastdeck.errors import FastdeckError, InputError, InputTypeError


@public
class Stage(StrEnum):
    """The names of the built-in games' stages. Each is also plain text, such as "flop"."""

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


@public
@dataclass(frozen=True)
class Round:
    """One stage of a `Game`: it burns, deals round the table, and then deals to the board.

    Parameters
    ----------
    name : str
        What the stage is called.
    burn : int
        Cards that are put aside first.
    hand : int
        Cards for each seat, dealt one at a time.
    board : int
        Cards for the board.
    """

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


class Ranking(IntEnum):
    """An order of hands; the same numbers as fd_order in _core/simd/kernel.h."""

    HIGH = 0
    SHORT_DECK = 1
    ACE_TO_FIVE = 2
    EIGHT_OR_BETTER = 3
    DEUCE_TO_SEVEN = 4
    BADUGI = 5


class Scoring(NamedTuple):
    """How a showdown is decided. Pickled games hold `name`."""

    name: str
    rankings: tuple[Ranking, ...]  # each takes an equal part of the pot, if a hand qualifies
    own: int = 0  # exactly so many of a seat's cards play; 0 for any number
    deck: Composition = STANDARD
    cards: tuple[int, int] = (5, 7)  # the fewest and the most that a hand is chosen from
    flushes_only: bool = True  # suits count for nothing else
    wild: bytes = b""


class Rules(NamedTuple):
    """A built-in game: how it is dealt, to how many, and how it is scored."""

    stages: tuple[Round, ...]
    players: tuple[int, int]  # the fewest and the most
    scoring: Scoring | None
    other_hand_sizes: tuple[int, ...] = ()  # those of close relatives, which a showdown accepts
    seats: str | None = None

    @property
    def hand_size(self) -> int:
        """The number of cards that each seat is dealt in all."""
        return sum([stage.hand for stage in self.stages])

    @property
    def deck(self) -> Composition:
        """The deck that the game is played with."""
        return self.scoring.deck if self.scoring else STANDARD


def flop_stages(hand: int) -> tuple[Round, ...]:
    """Return the stages of a game with a flop, a turn and a river, and `hand` cards a seat."""
    return (
        Round(Stage.PREFLOP, hand=hand),
        Round(Stage.FLOP, burn=1, board=3),
        Round(Stage.TURN, burn=1, board=1),
        Round(Stage.RIVER, burn=1, board=1),
    )


_STREETS = (Stage.FOURTH_STREET, Stage.FIFTH_STREET, Stage.SIXTH_STREET, Stage.SEVENTH_STREET)
_STUD = (Round(Stage.THIRD_STREET, hand=3), *(Round(name, burn=1, hand=1) for name in _STREETS))

HIGH = Scoring("high", (Ranking.HIGH,))
OMAHA = Scoring("omaha", (Ranking.HIGH,), own=2)
SHORT_DECK = Scoring("shortdeck", (Ranking.SHORT_DECK,), deck=SHORT)
OMAHA_HILO = Scoring("omaha_hilo", (Ranking.HIGH, Ranking.EIGHT_OR_BETTER), own=2)
HILO = Scoring("stud_hilo", (Ranking.HIGH, Ranking.EIGHT_OR_BETTER))
RAZZ = Scoring("razz", (Ranking.ACE_TO_FIVE,))
DEUCE_SEVEN = Scoring("deuce_seven", (Ranking.DEUCE_TO_SEVEN,), cards=(5, 5))
BADUGI = Scoring("badugi", (Ranking.BADUGI,), cards=(4, 4), flushes_only=False)

RULES = {
    "holdem": Rules(flop_stages(2), (2, 22), HIGH),
    "omaha": Rules(flop_stages(4), (2, 11), OMAHA, other_hand_sizes=(5, 6)),
    "omaha5": Rules(flop_stages(5), (2, 9), OMAHA, other_hand_sizes=(4, 6)),
    "omaha6": Rules(flop_stages(6), (2, 7), OMAHA, other_hand_sizes=(4, 5)),
    "shortdeck": Rules(flop_stages(2), (2, 15), SHORT_DECK),
    "stud": Rules(_STUD, (2, 7), HIGH),
    "draw": Rules((Round(Stage.DEAL, hand=5),), (2, 10), HIGH),
    "omaha_hilo": Rules(flop_stages(4), (2, 11), OMAHA_HILO, other_hand_sizes=(5, 6)),
    "omaha5_hilo": Rules(flop_stages(5), (2, 9), OMAHA_HILO, other_hand_sizes=(4, 6)),
    "stud_hilo": Rules(_STUD, (2, 7), HILO),
    "razz": Rules(_STUD, (2, 7), RAZZ),
    "deuce_seven": Rules((Round(Stage.DEAL, hand=5),), (2, 10), DEUCE_SEVEN),
    "badugi": Rules((Round(Stage.DEAL, hand=4),), (2, 13), BADUGI),
    "bridge": Rules((Round(Stage.DEAL, hand=13),), (4, 4), None, seats="NESW"),
}

SCORINGS = {rules.scoring.name: rules.scoring for rules in RULES.values() if rules.scoring}


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))


def _spelt(name: str) -> str | None:
    """Return the built-in game that has the same letters and digits as `name`, if there is one."""
    return next((known for known in RULES if _letters(known) == _letters(name)), None)


def is_game(name: str) -> bool:
    """Say whether `name` spells a built-in game."""
    return _spelt(name) is not None


def game_name(name: object) -> str:
    """Return the built-in game that `name` spells: "Hold'em" and "short deck" will do."""
    if isinstance(name, str):
        known = name if name in RULES else _spelt(name)
        if known is not None:
            return known
    kind = InputError if isinstance(name, str) else InputTypeError
    try:
        as_list(name)  # type: ignore[arg-type]
    except FastdeckError:
        raise kind(f"there is no game {brief(name)}; choose from {', '.join(RULES)}") from None
    raise kind(
        f"{brief(name)} was given as the game: write board= before a board, or for evaluate, put "
        'the hand and the board in one list of cards, as in evaluate("AhKh 2h7h9c")'
    )
