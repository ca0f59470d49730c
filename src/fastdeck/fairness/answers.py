"""The form of a question about each deal, and of its answer."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastdeck.cards.arrays import Cards

Marks: TypeAlias = dict[str, NDArray[np.bool_]]  # for each event, which rows had it


class Answer(NamedTuple):
    """How often the events of one test happened in a batch of deals."""

    test: str
    events: list[str]
    counts: NDArray[np.int64]  # how often each event happened, and how often it could have
    marks: Marks
    cause: str  # what would explain a failure


Question: TypeAlias = Callable[[Cards], Iterator[Answer]]


def answer_of(test: str, marks: Marks, cause: str) -> Answer:
    """Count events that could have happened in every row."""
    happened = [np.count_nonzero(marked) for marked in marks.values()]
    possible = [len(marked) for marked in marks.values()]
    return Answer(test, list(marks), np.array([happened, possible]), marks, cause)
