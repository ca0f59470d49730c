"""A batch of deals."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.random import SeedSequence
from numpy.typing import NDArray

from fastdeck._support.checks import brief, plain_array, row_mask
from fastdeck._support.lazy import LazyAttribute
from fastdeck._support.pickling import Pickled
from fastdeck._support.seeds import restore_seed, seed_state
from fastdeck.cards.arrays import Cards
from fastdeck.cards.display import cards_html, cards_text, table_html
from fastdeck.cards.names import Style
from fastdeck.dealing.games import Game
from fastdeck.dealing.known import Known
from fastdeck.dealing.schema import schema_for
from fastdeck.errors import InputError, InputTypeError
from fastdeck.export.files import PathLike, save
from fastdeck.export.tables import to_arrow, to_pandas
from fastdeck.scoring.showdown import Showdown, showdown

_SHOWN = 5
_SAVED_CARDS = 1 << 20  # at a time


class Deals(Pickled):
    """`hands` (n, players, cards each), `board` (n, cards) and `numbers` (n,).

    `hands` and `board` are views of `cards`, which has a row for each deal: each seat's cards,
    then the board's. A single deal has the same attributes without the first axis.
    """

    def __init__(
        self, known: Known, seed: SeedSequence, cards: Cards, numbers: range | NDArray[np.uint64]
    ) -> None:
        self._known, self._numbers = known, numbers
        self.seed, self.cards = seed, cards

    @property
    def game(self) -> Game:
        return self._known.game

    @property
    def players(self) -> int:
        return self._known.players

    @property
    def hands(self) -> Cards:
        held = self.cards[..., : self._known.board_columns().start]
        return held.reshape(*self.cards.shape[:-1], self.players, self.game.hand_size)

    @property
    def board(self) -> Cards:
        return self.cards[..., self._known.board_columns().start :]

    @LazyAttribute
    def numbers(self) -> Any:
        """Each row's deal number, as uint64."""
        span = self._numbers
        if isinstance(span, range):
            # Modulo 2^64, which is also right for a slice that runs backwards.
            first, step = np.uint64(span.start % 2**64), np.uint64(span.step % 2**64)
            span = np.arange(len(span), dtype=np.uint64) * step + first
        return span if self.cards.ndim == 2 else span[0]

    def showdown(self, *, threads: int | None = None) -> Showdown:
        return showdown(self.hands, self.board, self.game, threads=threads)

    def save(self, path: PathLike) -> None:
        """Write a .npy, .csv, .parquet or .pbn file. A failure leaves any existing one whole."""
        batch = self._batch()
        step = max(1, _SAVED_CARDS // batch.cards.shape[1])
        parts = (batch[first : first + step] for first in range(0, len(batch), step))
        save(path, schema_for(self._known, self.seed), parts, len(batch))

    def to_arrow(self, *, names: bool = False) -> Any:
        """A pyarrow Table: `deal`, then a column for each card, as codes or as `names`."""
        return to_arrow(schema_for(self._known, self.seed), self._batch(), names)

    def to_pandas(self, *, names: bool = False) -> Any:
        """A DataFrame indexed by deal number, with a column for each card."""
        return to_pandas(schema_for(self._known, self.seed), self._batch(), names)

    def __len__(self) -> int:
        if self.cards.ndim == 1:
            raise InputTypeError("a single deal has no rows; use its .hands and .board")
        return len(self.cards)

    def __bool__(self) -> bool:
        return self.cards.size > 0

    def __getitem__(self, rows: int | slice | Sequence[int] | NDArray[Any]) -> "Deals":
        """One deal by its row, or several by a slice, a mask or a list of rows."""
        count = len(self)
        if isinstance(rows, slice):  # views, and no array of numbers
            return Deals(self._known, self.seed, self.cards[rows], self._numbers[rows])
        index = plain_array(rows, "rows")
        if isinstance(rows, tuple) or index.ndim > 1:
            raise InputError("deals take one index, for the rows; index .hands or .board for more")
        if index.dtype == np.bool_:
            index = np.flatnonzero(row_mask(index, count, "a mask of deals"))
        elif index.size and index.dtype.kind not in "iu":
            raise InputTypeError(f"deals are indexed by rows, a slice or a mask, not {brief(rows)}")
        elif index.size and not -count <= int(index.min()) <= int(index.max()) < count:
            raise IndexError(f"{brief(rows)} is out of range for {count:,} rows")
        index = index.astype(np.intp, copy=False)
        numbers = np.atleast_1d(self.numbers[index])
        return Deals(self._known, self.seed, self.cards.take(index, axis=0), numbers)

    def __iter__(self) -> Iterator["Deals"]:
        return map(self.__getitem__, range(len(self)))

    def _batch(self) -> "Deals":
        """These deals, with a first axis."""
        return Deals(self._known, self.seed, np.atleast_2d(self.cards), self._numbers)

    def _first_rows(self, most: int) -> Iterator[tuple[int, list[Cards]]]:
        """Each deal's number, and its hands followed by its board if it has one."""
        batch = self._batch()
        for number, hands, board in zip(
            self._numbers[:most], batch.hands, batch.board, strict=False
        ):
            yield int(number), [*hands, board] if len(board) else [*hands]

    def _lines(self, most: int, style: Style = "short") -> Iterator[str]:
        for number, groups in self._first_rows(most):
            texts = [cards_text(cards, self.game.labels, style) for cards in groups]
            board = f"  board {texts.pop()}" if self.game.board_size else ""
            yield f"{number}: {' | '.join(texts)}{board}"

    def _title(self) -> str:
        count = len(self._numbers)
        return f"{count:,} deal{'s' * (count != 1)} of {self.game.name}, {self.players} players"

    def __repr__(self) -> str:
        more = ["..."] * (len(self._numbers) > _SHOWN)
        return "\n".join([self._title(), *self._lines(_SHOWN), *more])

    def _repr_html_(self) -> str:
        header = ["deal", *self.game.seat_names(self.players), *["board"] * bool(self.board.size)]
        rows = (
            [str(number), *(cards_html(cards, self.game.labels) for cards in groups)]
            for number, groups in self._first_rows(_SHOWN)
        )
        return table_html(header, rows, self._title())

    def _state(self) -> dict[str, Any]:
        return {
            "known": tuple(self._known),
            "seed": seed_state(self.seed),
            "cards": self.cards,
            "numbers": self._numbers,
        }

    def _restore(self, state: dict[str, Any]) -> None:
        self._known, self._numbers = Known(*state["known"]), state["numbers"]
        self.seed, self.cards = restore_seed(state["seed"]), state["cards"]
