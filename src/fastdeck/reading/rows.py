"""What every reader hands back: rows of cards in batches, and how they were understood."""

import dataclasses
import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastdeck.cards.arrays import Cards, CardsLike, as_cards
from fastdeck.cards.names import Labels
from fastdeck.errors import FastdeckError, InputError

# Cards come by name, as fastdeck's own codes, or as a file's numbers, whose meaning is unknown.
Spelling: TypeAlias = Literal["names", "codes", "numbers"]
# These are plain pairs because one is made for every line, and a record takes too long to make.
Line: TypeAlias = tuple[int, str]  # a line's number and its text
NumberedRow: TypeAlias = tuple[int, bytes]  # a row's number and its cards
Record: TypeAlias = tuple[int, Sequence[str]]  # a row's number and its cells

SAMPLE = 100  # rows, from which a file's layout is taken; every later row is held to it
BATCH_CARDS = 2**21


class Rows(NamedTuple):
    """Rows of one length, and the line or row that each came from."""

    cards: Cards
    numbers: Sequence[int]


@dataclasses.dataclass
class RowStream:
    """The rows of one source, which are read as `batches` is."""

    batches: Iterator[Rows]
    unit: str = "row"  # what a row's number counts
    total: int | None = None
    width: int = 0  # of a row, where a header gives it
    spelling: Spelling = "codes"
    hand_ends: frozenset[int] = frozenset()  # the places in a row where a marked part of it ends
    notes: list[str] = dataclasses.field(default_factory=list)  # they grow as batches are read
    flaws: list[str] = dataclasses.field(default_factory=list)  # for `load` to refuse
    # If columns are padded: for each width that a row has had, the cards in each of its columns.
    column_sizes: dict[int, tuple[int, ...]] = dataclasses.field(default_factory=dict)


def batched(rows: Iterable[NumberedRow], most: int = 4096) -> Iterator[Rows]:
    """Gather rows, and start a new batch wherever the rows' length changes."""
    for size, alike in itertools.groupby(rows, lambda row: len(row[1])):
        while part := list(itertools.islice(alike, most)):
            numbers, cards = zip(*part, strict=True)
            yield Rows(np.frombuffer(b"".join(cards), np.uint8).reshape(len(part), size), numbers)


def cards_from(part: CardsLike, first: int, labels: Labels) -> Cards:
    """Read the part of a source that starts at row `first`."""
    try:
        return as_cards(part, labels)
    except FastdeckError as error:
        if not first:
            raise error from None
        raise type(error)(f"counting from row {first:,}: {error}") from None


def check_shape(array: NDArray[np.generic]) -> None:
    """Refuse an array that is not rows of cards."""
    if array.ndim != 2:
        raise InputError(f"decks must have shape (decks, cards), not {array.shape}")


def array_batches(array: NDArray[np.generic], first: int, labels: Labels) -> Iterator[Rows]:
    """Read an array whose first row has the number `first`."""
    check_shape(array)
    step = max(BATCH_CARDS // max(array.shape[1], 1), 1)
    for start in range(0, len(array), step):
        cards = cards_from(array[start : start + step], first + start, labels)
        if cards.ndim != 2:
            raise InputError("each entry of an array of decks must be one card")
        yield Rows(cards, range(first + start, first + start + len(cards)))
