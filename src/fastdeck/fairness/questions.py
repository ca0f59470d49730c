"""What to ask of each deal: about its cards, its game, or the user's statistics."""

import contextlib
import itertools
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastdeck._support.checks import brief, check_callable, plain_array
from fastdeck.cards.arrays import Cards
from fastdeck.cards.names import PACK
from fastdeck.cards.tallies import HCP, suit_lengths, tally
from fastdeck.dealing.game import Game
from fastdeck.errors import InputError, InputTypeError
from fastdeck.fairness.audited_deck import AuditedDeck
from fastdeck.fairness.starting_hands import wins_by_start
from fastdeck.holdings.shapes import all_shapes
from fastdeck.scoring.rankings import categories
from fastdeck.scoring.scorers import scoring_of
from fastdeck.scoring.showdown import showdown

Statistics: TypeAlias = Mapping[str, Callable[[Cards], ArrayLike]]
Marks: TypeAlias = dict[str, NDArray[np.bool_]]  # for each event, which rows had it

_FIRST_LOOK = 4096  # fair deals that show what is usual
_GAME_CAUSE = "The deals are picked, dealt again or rearranged with the game in mind."
_OWN_CAUSE = "Whatever this statistic measures is favoured or avoided."
_START_CAUSE = "The later cards are picked or dealt again to suit the starting hands."
_EIGHT, _TEN, _ACE = 6, 8, 12
_BEST_PERCENTS = (25, 10, 3, 1)
_MOST_STEPS = 24  # of a statistic's values
_KINDS = (
    *("high card", "a pair", "two pair", "three of a kind", "a straight", "a flush"),
    *("a full house", "four of a kind", "a straight flush", "five of a kind"),
)


class Answer(NamedTuple):
    test: str
    events: list[str]
    counts: NDArray[np.int64]  # how often each event happened, and how often it could have
    marks: Marks
    cause: str


Question: TypeAlias = Callable[[Cards], Iterator[Answer]]


class Seats(NamedTuple):
    game: Game
    players: int

    @property
    def names(self) -> list[str]:
        return self.game.seat_names(self.players)

    def split(self, rows: Cards) -> tuple[Cards, Cards]:
        held = self.players * self.game.hand_size
        return rows[:, :held].reshape(len(rows), self.players, self.game.hand_size), rows[:, held:]

    def position_names(self) -> list[str]:
        cards = range(1, self.game.hand_size + 1)
        names = [f"{seat}'s card {k}" for seat in self.names for k in cards]
        for stage in self.game.stages:
            several = [f"the {stage.name}'s card {k + 1}" for k in range(stage.board)]
            names += [f"the {stage.name}"] if stage.board == 1 else several
        return names


def _answer(test: str, marks: Marks, cause: str = _GAME_CAUSE) -> Answer:
    counts = np.array([(np.count_nonzero(marked), len(marked)) for marked in marks.values()]).T
    return Answer(test, list(marks), counts, marks, cause)


def card_marks(deck: AuditedDeck, kinds: Cards) -> Marks:
    """`kinds` is by position and row. Other tests count such events over all the rows."""
    if deck.as_standard is None:
        names = [f"position {place + 1}" for place in range(len(kinds))]
        middle = max(1, int(np.searchsorted(deck.shares.cumsum(), 0.5, "right")))
        events = {
            "{} holds a card from the later part of the deck": kinds >= middle,
            "{} holds a later card of the deck than {}": kinds[:-1] > kinds[1:],
        }
    else:
        names, cards = deck.position_names, deck.renamed(kinds, deck.as_standard)
        ranks, suits = cards // 4, cards & 3
        events = {
            "{} is an eight or higher": ranks >= _EIGHT,
            "{} is an ace": ranks == _ACE,
            "{} outranks {}": ranks[:-1] > ranks[1:],
            "{} and {} are a pair": ranks[:-1] == ranks[1:],
            "{} and {} are suited": suits[:-1] == suits[1:],
        }
    return {
        event.format(*names[place : place + 2]): marked
        for event, by_place in events.items()
        for place, marked in enumerate(by_place)
    }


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
            yield _answer("hands made", made)
        if seats.players < 2:
            return
        won, cards = found.winners.T.copy(), hands[..., :opening].T.copy()
        wins = zip(seats.names, won, strict=True)
        yield _answer("pots won", {f"{seat} wins or shares the pot": own for seat, own in wins})
        marks = {f"end with hands among the best {b}%": scores >= s for b, s in strong.items()}
        if 1 < opening <= 3:
            marks["start with pairs"] = _has_a_pair(cards // 4)
            marks["start with only tens or better"] = cards.min(axis=0) // 4 >= _TEN
        meeting = {f"two seats {event}": m.sum(0, np.uint8) > 1 for event, m in marks.items()}
        yield _answer("strong hands", meeting)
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
        yield _answer("flop texture", {f"the {name} {event}": m for event, m in marks.items()})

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
        yield _answer("points", marks)
        shapes = pattern_of.ravel().take(lengths[0] * 196 + lengths[1] * 14 + lengths[2])
        shortest = lengths.min(axis=0)
        marks = {f"is {text}": shapes == k for k, text in enumerate(written)}
        marks["is balanced"] = (shortest > 1) & ((lengths == 2).sum(axis=0, dtype=np.uint8) < 2)
        marks["has a void"] = shortest == 0
        marks["has a suit of six or more"] = lengths.max(axis=0) > 5
        by_seat = itertools.product(enumerate(names), marks.items())
        yield _answer("shapes", {f"{name}'s hand {e}": m[k] for (k, name), (e, m) in by_seat})

    return ask


def _game_questions(seats: Seats, deck: bytes, fair: Cards) -> Iterator[Question]:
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


def check_statistics(statistics: Statistics | None) -> Statistics:
    if statistics is None:
        return {}
    if not isinstance(statistics, Mapping) or not all(isinstance(n, str) for n in statistics):
        raise InputTypeError(f"statistics must map names to functions, not {brief(statistics)}")
    for name, statistic in statistics.items():
        check_callable(statistic, f"the statistic {name!r}")
    return statistics


def _statistic(name: str, statistic: Callable[[Cards], ArrayLike], fair: Cards) -> Question:
    """Its values are compared at some steps, since a mean could hang on a few rare ones."""

    def values_of(rows: Cards) -> NDArray[Any]:
        values = plain_array(statistic(rows.copy()), f"the statistic {name!r}")
        if values.shape != (len(rows),) or values.dtype.kind not in "biuf":
            raise InputError(
                f"the statistic {name!r} must give a number or a boolean for each row, of shape "
                f"({len(rows)},), not {values.dtype} of shape {values.shape}"
            )
        if values.dtype.kind == "f" and np.isnan(values).any():
            raise InputError(f"the statistic {name!r} gave NaN")
        return values

    usual = np.sort(values_of(fair))
    steps = np.unique(usual)
    if len(steps) > _MOST_STEPS:
        steps = np.unique(usual[np.linspace(0, len(usual) - 1, _MOST_STEPS).astype(int)])

    def ask(rows: Cards) -> Iterator[Answer]:
        values = values_of(rows)
        if usual.dtype == bool:
            yield _answer(name, {f"{name!r} is true": values != 0}, _OWN_CAUSE)
            return
        marks = {f"{name!r} is {step:.15g} or more": values >= step for step in steps[1:]}
        marks[f"{name!r} is under {steps[0]:.15g}"] = values < steps[0]
        marks[f"{name!r} is over {steps[-1]:.15g}"] = values > steps[-1]
        yield _answer(name, marks, _OWN_CAUSE)

    return ask


def questions_for(
    deck: AuditedDeck, seats: Seats | None, statistics: Statistics
) -> tuple[Question, ...]:
    if not seats and not statistics:
        return ()
    usual = deck.fair(_FIRST_LOOK, 0, 0)
    own = [_statistic(name, statistic, usual) for name, statistic in statistics.items()]
    return (*own, *(_game_questions(seats, deck.cards, usual) if seats else ()))
