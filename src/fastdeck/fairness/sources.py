"""The sources of an audit: anything that holds or makes decks, read as batches of rows."""

import contextlib
import itertools
import operator
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastdeck._support.checks import brief, is_array, plain_array
from fastdeck.cards.arrays import as_list
from fastdeck.cards.composition import Composition
from fastdeck.cards.names import UNKNOWN, Labels
from fastdeck.dealing.deals import Deals
from fastdeck.decks.deck import Deck
from fastdeck.errors import InputError, InputTypeError
from fastdeck.reading.files import open_deals
from fastdeck.reading.frames import read_table
from fastdeck.reading.rows import (
    NumberedRow,
    Rows,
    RowStream,
    array_batches,
    batched,
    cards_from,
    check_shape,
)
from fastdeck.reading.selection import Selection

Shuffles: TypeAlias = (
    NDArray[np.generic] | Iterable[object] | str | os.PathLike[str] | Callable[[list[Any]], object]
)

FUNCTION_DECKS = 10_000
_CALLS_A_BATCH = 256
_MOST_EMPTY = 10_000  # batches in a row


def _item_cards(item: Any, first: int, labels: Labels) -> NDArray[np.generic]:
    """Return the deck or decks that an item of a stream holds. Its first row is number `first`."""
    if isinstance(item, int | np.integer):
        raise InputTypeError(f"each item must be a deck or an array of them, not {brief(item)}")
    if isinstance(item, list):
        with contextlib.suppress(TypeError, ValueError):  # plain numbers are read faster
            return np.frombuffer(bytes(item), np.uint8)
    if isinstance(item, Deals):
        return item.cards
    if isinstance(item, np.ndarray):
        return item
    frame = None if isinstance(item, str) else read_table(item, labels, Selection())
    if frame is None:
        return cards_from(item, first, labels)
    parts = [rows.cards for rows in frame.batches]
    return np.concatenate(parts) if parts else np.empty((0, 0), np.uint8)


def _stream_batches(stream: Iterable[object], labels: Labels) -> Iterator[Rows]:
    """Read a stream whose items each hold one deck or several."""
    first = 0
    empty = 0
    for item in stream:
        array = _item_cards(item, first, labels)
        if array.ndim == 1:
            array = array[None]
        yield from array_batches(array, first, labels)
        first += len(array)
        empty = 0 if len(array) else empty + 1
        if empty == _MOST_EMPTY:
            raise InputError(f"the stream gave {empty:,} empty batches in a row")


def _code(card: Any, labels: Labels) -> int:
    """Return a card's code, or UNKNOWN.

    Whatever a shuffle puts in a card's place is a finding, and not an error.
    """
    try:
        (code,) = as_list(card if isinstance(card, str) else operator.index(card), labels)
    except (TypeError, ValueError):
        return UNKNOWN
    return code


def listed_order(result: object, size: int) -> list[Any] | None:
    """List what a shuffle of `size` cards returned, or return None if that is no order of cards.

    It might never end, so at most twice as many are taken.
    """
    if isinstance(result, str | Mapping | set) or not isinstance(result, Iterable):
        return None
    return list(itertools.islice(result, 2 * size))


def _calls(
    shuffle: Callable[..., object], n: int, composition: Composition
) -> Iterator[NumberedRow]:
    """Yield the row that each of `n` calls makes of the deck in order."""
    for call in range(1, n + 1):
        cards = list(composition.cards)
        result = shuffle(cards)
        if result is not None:
            order = listed_order(result, len(composition.cards))
            if order is None:
                raise InputTypeError(
                    f"a shuffle must return a list, or None if it works in place: {brief(result)}"
                )
            cards = order
        try:
            row = bytes(cards)
        except (TypeError, ValueError):
            row = bytes(_code(card, composition.labels) for card in cards)
        yield call, row


def _memory_rows(source: object, labels: Labels) -> RowStream:
    """Read `Deals`, an array or an iterable."""
    if isinstance(source, Deals):
        source = np.atleast_2d(source.cards)
    if is_array(source):
        array = plain_array(source, "source")
        if array.ndim == 1 and array.dtype.kind in "OUT":  # objects or texts, each a deck
            return RowStream(_stream_batches(array, labels), total=len(array))
        check_shape(array)
        return RowStream(array_batches(array, 0, labels), total=len(array))
    if isinstance(source, Iterable) and not isinstance(source, bytes | Mapping | Deck):
        return RowStream(_stream_batches(source, labels))
    raise InputTypeError(
        "source must be an array of decks, an iterable of them, a path or a shuffle function, "
        f"not {brief(source)}"
    )


def open_source(
    source: Shuffles, n: int | None, composition: Composition | None, selection: Selection
) -> contextlib.AbstractContextManager[RowStream]:
    """Open a source of any kind. A function needs a `composition`, which it shuffles `n` times."""
    labels = None if composition is None else composition.labels
    if isinstance(source, str | os.PathLike):
        return open_deals(source, labels, selection)
    stream = read_table(source, labels, selection)
    if stream is not None:
        return contextlib.nullcontext(stream)
    selection.refuse("this source")
    if callable(source) and composition:
        if n is None:
            n = FUNCTION_DECKS
        calls = batched(_calls(source, n, composition), _CALLS_A_BATCH)
        return contextlib.nullcontext(RowStream(calls, "call", n))
    return contextlib.nullcontext(_memory_rows(source, labels))
