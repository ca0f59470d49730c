"""The form of a question about each deal, and of its answer."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastdeck.cards.arrays import Cards

Marks: TypeAlias = dict[str, NDArray[np.bool_]]  # for each event, which rows had it

_GAME_CAUSE = "The deals are picked, dealt again or rearranged with the game in mind."


class Answer(NamedTuple):
    test: str
    events: list[str]
    counts: NDArray[np.int64]  # how often each event happened, and how often it could have
    marks: Marks
    cause: str


Question: TypeAlias = Callable[[Cards], Iterator[Answer]]


def answer_of(test: str, marks: Marks, cause: str = _GAME_CAUSE) -> Answer:
    counts = np.array([(np.count_nonzero(marked), len(marked)) for marked in marks.values()]).T
    return Answer(test, list(marks), counts, marks, cause)
