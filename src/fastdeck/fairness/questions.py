"""What to ask of each deal: the user's own statistics, and the questions that suit its game."""

from collections.abc import Callable, Iterator, Mapping
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastdeck._support.checks import brief, check_callable, plain_array
from fastdeck.cards.arrays import Cards
from fastdeck.errors import InputError, InputTypeError
from fastdeck.fairness.answers import Answer, Question, answer_of
from fastdeck.fairness.audited_deck import AuditedDeck
from fastdeck.fairness.game_questions import game_questions
from fastdeck.fairness.seats import Seats

Statistics: TypeAlias = Mapping[str, Callable[[Cards], ArrayLike]]

_FIRST_LOOK = 4096  # fair deals that show what is usual
_OWN_CAUSE = "Whatever this statistic measures is favoured or avoided."
_MOST_STEPS = 24  # of a statistic's values


def check_statistics(statistics: Statistics | None) -> Statistics:
    """Check the argument `statistics`, and return it as a mapping, which may be empty."""
    if statistics is None:
        return {}
    if not isinstance(statistics, Mapping) or not all(isinstance(name, str) for name in statistics):
        raise InputTypeError(f"statistics must map names to functions, not {brief(statistics)}")
    for name, statistic in statistics.items():
        check_callable(statistic, f"the statistic {name!r}")
    return statistics


def _values_of(
    name: str, statistic: Callable[[Cards], ArrayLike], rows: Cards
) -> NDArray[np.number | np.bool_]:
    """Call a statistic on a copy of the rows, and refuse anything but one value for each."""
    values = plain_array(statistic(rows.copy()), f"the statistic {name!r}")
    if values.shape != (len(rows),) or values.dtype.kind not in "biuf":
        raise InputError(
            f"the statistic {name!r} must give a number or a boolean for each row, of shape "
            f"({len(rows)},), not {values.dtype} of shape {values.shape}"
        )
    if values.dtype.kind == "f" and np.isnan(values).any():
        raise InputError(f"the statistic {name!r} gave NaN")
    return values


def _own_question(name: str, statistic: Callable[[Cards], ArrayLike], fair: Cards) -> Question:
    """Ask how often a statistic reaches some steps, since a mean could hang on a few rare values.

    The steps are taken from its values on some `fair` deals.
    """
    usual = np.sort(_values_of(name, statistic, fair))
    steps = np.unique(usual)
    if len(steps) > _MOST_STEPS:
        steps = np.unique(usual[np.linspace(0, len(usual) - 1, _MOST_STEPS).astype(int)])

    def ask(rows: Cards) -> Iterator[Answer]:
        values = _values_of(name, statistic, rows)
        if usual.dtype == bool:
            yield answer_of(name, {f"{name!r} is true": values != 0}, _OWN_CAUSE)
            return
        marks = {f"{name!r} is {step:.15g} or more": values >= step for step in steps[1:]}
        marks[f"{name!r} is under {steps[0]:.15g}"] = values < steps[0]
        marks[f"{name!r} is over {steps[-1]:.15g}"] = values > steps[-1]
        yield answer_of(name, marks, _OWN_CAUSE)

    return ask


def questions_for(
    deck: AuditedDeck, seats: Seats | None, statistics: Statistics
) -> tuple[Question, ...]:
    """Return the user's questions, and then those of the game if there are `seats`."""
    if seats is None and not statistics:
        return ()
    fair = deck.fair(_FIRST_LOOK, seed=0, start=0)
    questions = [_own_question(name, statistic, fair) for name, statistic in statistics.items()]
    if seats is not None:
        questions.extend(game_questions(seats, deck.cards, fair))
    return tuple(questions)
