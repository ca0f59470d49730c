"""From anything that holds or makes decks to batches of rows."""

import contextlib
import dataclasses
import itertools
import operator
import os
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastdeck._support.checks import brief
from fastdeck.cards.arrays import Cards, as_cards, as_list
from fastdeck.cards.composition import STANDARD, Composition
from fastdeck.cards.names import UNKNOWN, Labels
from fastdeck.dealing.deck import Deck
from fastdeck.errors import FastdeckError, InputError, InputTypeError
from fastdeck.fairness.deckfile import DeckFile
from fastdeck.fairness.setting import Rows, Spelling

Shuffles: TypeAlias = (
    NDArray[Any] | Iterable[Any] | str | os.PathLike[str] | Callable[[list[Any]], object]
)
Batches: TypeAlias = Generator[Rows, None, None]

FUNCTION_DECKS = 10_000
_BATCH_CARDS = 2**21
_MOST_EMPTY = 10_000


@dataclasses.dataclass
class Source:
    batches: Batches
    composition: Composition | None
    total: int | None
    unit: str = "row"
    spelling: Spelling = "codes"
    whole: bool = False  # a short row has lost cards, and is not a partial deal
    notes: Sequence[str] = ()


def _gather(decks: Iterable[tuple[int, bytes]], most: int) -> Batches:
    """Batch numbered decks, starting afresh wherever their length changes."""
    for size, alike in itertools.groupby(decks, lambda deck: len(deck[1])):
        while part := list(itertools.islice(alike, most)):
            numbers, rows = zip(*part, strict=True)
            yield Rows(np.frombuffer(b"".join(rows), np.uint8).reshape(len(rows), size), numbers)


def _cards(part: Any, first: int, labels: Labels) -> Cards:
    try:
        if isinstance(part, list):
            with contextlib.suppress(TypeError, ValueError):  # plain numbers are read faster
                return np.frombuffer(bytes(part), np.uint8)
        return as_cards(part, labels)
    except FastdeckError as error:
        raise type(error)(f"counting from row {first:,}: {error}") if first else error from None


def _wrong_shape(array: NDArray[Any]) -> InputError:
    return InputError(f"decks must have shape (decks, cards), not {array.shape}")


def _array_batches(array: NDArray[Any], first: int, labels: Labels) -> Batches:
    if array.ndim != 2:
        raise _wrong_shape(array)
    step = max(_BATCH_CARDS // max(array.shape[1], 1), 1)
    for start in range(0, len(array), step):
        cards = _cards(array[start : start + step], first + start, labels)
        if cards.ndim != 2:
            raise InputError("each entry of an array of decks must be one card")
        yield Rows(cards, range(first + start, first + start + len(cards)))


def _stream_batches(stream: Iterable[Any], labels: Labels) -> Batches:
    first = empty = 0
    for item in stream:
        if isinstance(item, int | np.integer):
            raise InputTypeError(f"each item must be a deck or an array of them, not {brief(item)}")
        array = item if isinstance(item, np.ndarray) else _cards(item, first, labels)
        array = array[None] if array.ndim == 1 else array
        yield from _array_batches(array, first, labels)
        first, empty = first + len(array), 0 if len(array) else empty + 1
        if empty == _MOST_EMPTY:
            raise InputError(f"the stream gave {empty:,} empty batches in a row")


def _code(card: Any, labels: Labels) -> int:
    """Whatever a shuffle puts in a card's place is a finding, and not an error."""
    try:
        (code,) = as_list(card if isinstance(card, str) else operator.index(card), labels)
    except (TypeError, ValueError):
        return UNKNOWN
    return code


def _calls(
    shuffle: Callable[..., object], n: int, composition: Composition
) -> Iterator[tuple[int, bytes]]:
    for call in range(1, n + 1):
        cards = list(composition.cards)
        result = shuffle(cards)
        if result is not None:
            if isinstance(result, str | Mapping | set) or not isinstance(result, Iterable):
                raise InputTypeError(
                    f"a shuffle must return a list, or None if it works in place: {brief(result)}"
                )
            cards = list(itertools.islice(result, 2 * len(composition.cards)))
        try:
            row = bytes(cards)
        except (TypeError, ValueError):
            row = bytes(_code(card, composition.labels) for card in cards)
        yield call, row


def _npy_batches(path: str | os.PathLike[str], labels: Labels) -> tuple[Batches, int]:
    def mapped() -> NDArray[Any]:
        try:
            array: NDArray[Any] = np.load(path, mmap_mode="r")
        except OSError:
            raise
        except Exception as error:  # NumPy's header parser lets many kinds through
            raise InputError(f"{os.fspath(path)} is not a readable .npy file: {error}") from None
        if array.ndim != 2:
            raise _wrong_shape(array)
        return array

    def batches() -> Batches:
        # Mapping the file afresh lets go of the pages that have been read.
        step = max(16 * _BATCH_CARDS // max(size * itemsize, 1), 1)
        for first in range(0, total, step):
            yield from _array_batches(mapped()[first : first + step], first, labels)

    whole = mapped()
    (total, size), itemsize = whole.shape, whole.itemsize
    return batches(), total


def _file_source(
    path: str | os.PathLike[str], n: int | None, composition: Composition | None
) -> Source:
    labels = composition and composition.labels
    if os.path.isfile(path):  # a pipe can be read only once
        with open(path, "rb") as file:
            if file.read(6) == b"\x93NUMPY":
                batches, total = _npy_batches(path, labels)
                return Source(batches, composition, min(total, n or total))

    def text_batches() -> Batches:
        with open(path, "rb") as file:
            text = DeckFile(file, labels)
            source.spelling, source.notes = text.spelling, text.notes
            yield from _gather(itertools.islice(text.decks(), n and min(n, 2**62)), 4096)

    source = Source(text_batches(), composition, n, "line")
    return source


def open_source(source: Shuffles, n: int | None, composition: Composition | None) -> Source:
    labels = composition and composition.labels
    if isinstance(source, str | os.PathLike):
        return _file_source(source, n, composition)
    if hasattr(source, "__array__"):
        array = np.asanyarray(source)
        if array.ndim == 0 or (array.ndim == 1 and array.dtype.kind not in "OUT"):
            raise _wrong_shape(array)
        batches = (
            _stream_batches(array, labels) if array.ndim == 1 else _array_batches(array, 0, labels)
        )
        return Source(batches, composition, min(len(array), n or len(array)))
    if callable(source):
        n, composition = n or FUNCTION_DECKS, composition or STANDARD
        return Source(
            _gather(_calls(source, n, composition), 256), composition, n, "call", whole=True
        )
    if isinstance(source, Iterable) and not isinstance(source, bytes | Mapping | Deck):
        return Source(_stream_batches(source, labels), composition, n)
    raise InputTypeError(
        "source must be an array of decks, an iterable of them, a path or a shuffle function, "
        f"not {brief(source)}"
    )
