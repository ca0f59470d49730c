"""What to ask of a game's deals, or of the user's statistics. Each question counts some events."""

import contextlib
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
from fastdeck.holdings.shapes import all_shapes
from fastdeck.rules import RULES
from fastdeck.scoring.rankings import Category, categories
from fastdeck.scoring.scorers import scoring_of
from fastdeck.scoring.showdown import showdown

Statistics: TypeAlias = Mapping[str, Callable[[Cards], ArrayLike]]
Events: TypeAlias = dict[str, int]  # how many rows had each
# From rows of cards to, for each test that it serves, the test's name and events.
Question: TypeAlias = Callable[[Cards], Iterator[tuple[str, Events]]]

_TEN = 8
_BEST_PERCENTS = (25, 10, 3, 1)
_MOST_STEPS = 24  # of a statistic's values
_KINDS = [Category(kind).name.lower().replace("_", " ") for kind in range(10)]


class Seating(NamedTuple):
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


def _counted(marks: Mapping[str, Any]) -> Events:
    return {event: int(np.count_nonzero(marked)) for event, marked in marks.items()}


def _has_a_pair(ranks: Cards) -> Any:
    size = ranks.shape[-1]
    return np.any([ranks[..., a] == ranks[..., b] for a in range(size) for b in range(a)], axis=0)


def _showdowns(seating: Seating, fair: Cards) -> Question:
    scoring, game = scoring_of(seating.game), seating.game
    kinds = categories(scoring.rankings[0], bool(scoring.wild))
    scores = showdown(*seating.split(fair), game).scores
    strong = {best: np.percentile(scores, 100 - best) for best in _BEST_PERCENTS}
    opening = next(stage.hand for stage in game.stages if stage.hand)

    def ask(rows: Cards) -> Iterator[tuple[str, Events]]:
        hands, board = seating.split(rows)
        found = showdown(hands, board, game, threads=1)
        if kinds is not None:
            made = (np.bincount(seat, minlength=10).tolist() for seat in kinds[found.scores].T)
            yield (
                "hands made",
                {
                    f"{seat}'s hand is {'a ' * (kind in (1, 4, 5, 6, 8))}{_KINDS[kind]}": count
                    for seat, counts in zip(seating.names, made, strict=True)
                    for kind, count in enumerate(counts)
                },
            )
        if seating.players < 2:
            return
        wins = zip(seating.names, found.winners.T, strict=True)
        yield "pots won", _counted({f"{seat} wins or shares the pot": won for seat, won in wins})
        marks = {
            f"end with hands among the best {b}%": found.scores >= s for b, s in strong.items()
        }
        ranks = hands[..., :opening] // 4
        if 1 < opening <= 3:
            marks["start with pairs"] = _has_a_pair(ranks)
            marks["start with only tens or better"] = np.all(
                [*np.moveaxis(ranks >= _TEN, -1, 0)], 0
            )
        meeting = {
            f"two seats {event}": sum(seats.T.view(np.uint8)) > 1 for event, seats in marks.items()
        }
        yield "strong hands", _counted(meeting)

    return ask


def _flop(seating: Seating, name: str) -> Question:
    def ask(rows: Cards) -> Iterator[tuple[str, Events]]:
        flop = seating.split(rows)[1][:, :3].T.copy()
        (a, b, c), ranks = flop % 4, flop // 4
        paired, lowest, highest = _has_a_pair(ranks.T), ranks.min(axis=0), ranks.max(axis=0)
        marks = {
            "is of one suit": (a == b) & (b == c),
            "is of three suits": (a != b) & (b != c) & (a != c),
            "is paired": paired,
            "is three of a kind": lowest == highest,
            "is three ranks in a row": ~paired & (highest - lowest == 2),
            "is three ranks within five": ~paired & (highest - lowest <= 4),
            "is all tens or better": lowest >= _TEN,
            "has an ace": highest == 12,
        }
        yield "flop texture", _counted({f"the {name} {event}": m for event, m in marks.items()})

    return ask


def _bridge(seating: Seating) -> Question:
    patterns = sorted({tuple(sorted(shape, reverse=True)) for shape in all_shapes(13)})
    pattern_of = np.zeros((14, 14, 14), np.uint8)
    for shape in all_shapes(13):
        pattern_of[shape[:3]] = patterns.index(tuple(sorted(shape, reverse=True)))
    groups = {f"is {'-'.join(map(str, each))}": [k] for k, each in enumerate(patterns)}
    groups["is balanced"] = [k for k, each in enumerate(patterns) if each[2] > 2 and each[3] > 1]
    groups["has a void"] = [k for k, each in enumerate(patterns) if not each[3]]
    groups["has a suit of six or more"] = [k for k, each in enumerate(patterns) if each[0] > 5]
    names = seating.names
    holders = [f"{name} has" for name in names] + [f"{names[0]} and {names[2]} have"]

    def ask(rows: Cards) -> Iterator[tuple[str, Events]]:
        hands = seating.split(rows)[0]
        points, lengths = tally(hands, HCP).T, suit_lengths(hands).T
        counts = (np.bincount(held, minlength=41) for held in (*points, points[0] + points[2]))
        yield (
            "points",
            {
                f"{holder} {least} or more points": int(count[least:].sum())
                for holder, count in zip(holders, counts, strict=True)
                for least in range(2, 34, 2)
            },
        )
        shapes = pattern_of.ravel().take(lengths[0] * 196 + lengths[1] * 14 + lengths[2])
        counts = (np.bincount(seat, minlength=len(patterns)) for seat in shapes)
        yield (
            "shapes",
            {
                f"{name}'s hand {event}": sum(count[k] for k in members)
                for name, count in zip(names, map(np.ndarray.tolist, counts), strict=True)
                for event, members in groups.items()
            },
        )

    return ask


def game_questions(seating: Seating, deck: bytes, fair: Cards) -> Iterator[Question]:
    """`fair` has some fair deals."""
    game = seating.game
    if game.labels is not None:
        return
    if game.scoring and game.hand_size:
        with contextlib.suppress(InputError):  # a game may deal what it cannot score
            yield _showdowns(seating, fair)
    first_shown = next((stage for stage in game.stages if stage.board), None)
    if first_shown and first_shown.board == 3 and max(deck) < PACK:
        yield _flop(seating, first_shown.name)
    if (seating.players, game.hand_size) == (4, 13) and sorted(deck) == [
        *RULES["bridge"].deck.cards
    ]:
        yield _bridge(seating)


def check_statistics(statistics: Statistics | None) -> Statistics:
    if statistics is None:
        return {}
    if not isinstance(statistics, Mapping) or not all(isinstance(n, str) for n in statistics):
        raise InputTypeError(f"statistics must map names to functions, not {brief(statistics)}")
    for name, statistic in statistics.items():
        check_callable(statistic, f"the statistic {name!r}")
    return statistics


def statistic_question(name: str, statistic: Callable[[Cards], ArrayLike], fair: Cards) -> Question:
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

    def ask(rows: Cards) -> Iterator[tuple[str, Events]]:
        values = values_of(rows)
        if usual.dtype == bool:
            yield name, _counted({f"{name!r} is true": values})
            return
        marks = {f"{name!r} is {step:.15g} or more": values >= step for step in steps[1:]}
        marks[f"{name!r} is under {steps[0]:.15g}"] = values < steps[0]
        marks[f"{name!r} is over {steps[-1]:.15g}"] = values > steps[-1]
        yield name, _counted(marks)

    return ask
