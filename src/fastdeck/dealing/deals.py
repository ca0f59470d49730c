"""A batch of deals."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, SupportsIndex

import numpy as np
from numpy.random import SeedSequence
from numpy.typing import ArrayLike, NDArray

from fastdeck._core.copying import keep_rows
from fastdeck._core.key import Key
from fastdeck._core.piles import shuffle_in_place
from fastdeck._support.lazy import LazyAttribute
from fastdeck._support.machine import allocate
from fastdeck._support.orders import Order, in_order, order_of, take_rows
from fastdeck._support.pickling import Pickled
from fastdeck._support.results import RowIndex, checked_rows
from fastdeck._support.seeds import child_of, restore_seed, seed_state
from fastdeck.cards.arrays import Cards, CardsLike
from fastdeck.cards.display import cards_html, deal_line, table_html
from fastdeck.dealing.game import Game
from fastdeck.dealing.known_cards import Known
from fastdeck.dealing.numbered import number_array, numbered_cards
from fastdeck.dealing.seats import seat_number
from fastdeck.dealing.setup import Setup
from fastdeck.dealing.showdowns import showdown_function
from fastdeck.decks.reshuffling import fill_piles, further_number, read_piles, shuffle_numbers
from fastdeck.distinct.ways import Ways
from fastdeck.errors import InputError, InputTypeError

if TYPE_CHECKING:
    import pandas
    import pyarrow

    from fastdeck.export.files import PathLike
    from fastdeck.export.schema import Schema
    from fastdeck.scoring.showdown_result import Showdown

_SHOWN = 5
_SAVED_CARDS = 1 << 20  # at a time
# Sets the seeds of further deals apart from those of spawned dealers and of tables' decks.
_FURTHER_DEALS = 2**32 - 2


class Deals(Pickled):
    """A batch of deals, as a `Dealer` gives it.

    Index it by a row, a slice, a mask or a list of rows. A single deal has the same attributes
    without the first axis.

    Attributes
    ----------
    cards : ndarray of uint8, shape (n, players * cards each + board cards)
        A row for each deal: each seat's cards, then the board's.
    """

    def __init__(
        self,
        known: Known,
        key: Key | None,
        cards: Cards,
        numbers: range | NDArray[np.uint64],
        setup: Setup | None = None,
        ways: Ways | None = None,
    ) -> None:
        """Keep what a `Dealer` has dealt. Programs ask a dealer, and do not call this."""
        self._known = known
        self._key = key
        self.cards = cards
        self._numbers = numbers
        self._setup = setup  # it can be slow to make again, and `another` needs it
        self._ways = ways  # for distinct deals, which have no key

    @property
    def seed(self) -> SeedSequence | None:
        """The dealer's seed, which with `numbers` gives these deals again. None if distinct."""
        return self._key.seed if self._key else None

    @property
    def game(self) -> Game:
        """The game that was dealt."""
        return self._known.game

    @property
    def players(self) -> int:
        """The number of seats."""
        return self._known.players

    @property
    def hands(self) -> Cards:
        """The seats' cards, as a view of `cards` with shape (n, players, cards each)."""
        held = self.cards[..., : self._known.board_columns().start]
        return held.reshape(*self.cards.shape[:-1], self.players, self.game.hand_size)

    def hand(self, seat: SupportsIndex | str) -> Cards:
        """Return one seat's cards.

        Parameters
        ----------
        seat : int or str
            Its number, or its name, such as "N".

        Returns
        -------
        ndarray of uint8, shape (n, cards each)
            A view of `cards`.
        """
        return self.hands[..., seat_number(self.game, self.players, seat), :]

    @property
    def board(self) -> Cards:
        """The board, as a view of `cards` with shape (n, board cards)."""
        return self.cards[..., self._known.board_columns().start :]

    @LazyAttribute
    def numbers(self) -> NDArray[np.uint64]:
        """Each row's deal number, as uint64. For `every_deal`, they count the distinct deals."""
        span = number_array(self._numbers) if isinstance(self._numbers, range) else self._numbers
        return span if self.cards.ndim == 2 else span[0]

    @LazyAttribute
    def ways(self) -> NDArray[np.int64]:
        """How many deals of the physical cards each row stands for. It is 1, but for `every_deal`.

        They are int64, or Python's integers if all the deals together pass that.
        """
        ways = np.ones(len(self._numbers), np.int64) if self._ways is None else self._ways.numbers()
        return ways if self.cards.ndim == 2 else ways[0]

    def _seeded_key(self) -> Key:
        if self._key is None:
            raise InputError(
                "distinct deals have no seed to draw further cards or piles from: deal those cards "
                "as further rounds of the game, or sample"
            )
        return self._key

    def another(self, k: SupportsIndex) -> Deals:
        """Give each row a further and independent deal of the same game, as after a mulligan.

        It comes from a fresh deck, so it may share cards with this deal. It has the dealer's known
        cards, ranges and holdings, but need not meet a `where=`. It depends on the seed, the row's
        deal number and `k` alone.

        Parameters
        ----------
        k : int
            Which further deal, from 0. The same `k` gives the same cards, so count up for more.

        Returns
        -------
        Deals
            With the same shape and `numbers`, and a seed of their own.
        """
        seed = child_of(self._seeded_key().seed, _FURTHER_DEALS, further_number(k))
        key = Key(seed, is_watched=False)  # its deals have these numbers, which no other batch has
        if self._setup is None:
            self._setup = Setup(self._known)
        if self.cards.ndim == 1:
            cards = self._setup.plan.row(key, int(self._numbers[0]))
        else:
            cards = numbered_cards(self._setup, key, self._numbers, order_of(self.cards))
        return Deals(self._known, key, cards, self._numbers, self._setup)

    def reshuffle(self, piles: CardsLike, k: ArrayLike) -> Cards:
        """Shuffle a pile for each deal, such as its discards.

        A pile's order depends on the seed, its deal's number and `k` alone, and is independent of
        the deal's own cards.

        Parameters
        ----------
        piles : cards of shape (n, cards), or one pile for all
            As for `fastdeck.reshuffle`.
        k : int, or array of shape (n,)
            Which shuffle of each deal, from 0. The same `k` moves the cards in the same way, so
            count up.

        Returns
        -------
        ndarray of uint8, shape (n, cards)
            Each pile's cards in a random order, and then UNKNOWN.
        """
        key = self._seeded_key()
        rows = self.cards.shape[:-1]
        cards = read_piles(piles, self._known.game.labels)
        if not rows and cards.ndim == 1 and type(k) is int:
            pile = cards.copy()
            shuffle_in_place(key, pile, int(self._numbers[0]), further_number(k))
            return pile
        which = shuffle_numbers(k, rows)
        if cards.shape[:-1] not in (rows, (), (1,) * len(rows)):
            raise InputError(
                f"piles needs one pile for each deal, so shape {(*rows, cards.shape[-1])}, not "
                f"{cards.shape}; for several piles a deal, give each its own k"
            )
        out: Cards = allocate((*rows, cards.shape[-1]), order=order_of(cards))
        own = self._numbers
        numbers = own.start if isinstance(own, range) and own.step == 1 else number_array(own)
        fill_piles(key, which, numbers, cards, out, 1)
        return out

    def showdown(
        self,
        folded: ArrayLike | None = None,
        stakes: ArrayLike | None = None,
        pot: ArrayLike = 0,
        *,
        threads: int | None = None,
    ) -> Showdown:
        """Say who wins each deal, as a `Showdown`.

        `folded`, `stakes`, `pot` and `threads` are as for `fastdeck.showdown`.
        """
        showdown = showdown_function()
        return showdown(self.hands, self.board, self.game, folded, stakes, pot, threads=threads)

    def _schema(self) -> Schema:
        from fastdeck.dealing.schema import schema_for

        return schema_for(self._known, self.seed)

    def save(self, path: PathLike) -> None:
        """Write these deals to a file. A failure leaves any existing one whole.

        Parameters
        ----------
        path : str or path
            It ends in .npy, .csv, .parquet or .pbn, which chooses the format.
        """
        from fastdeck.export.files import save

        batch = self._batch()
        if self._ways and (batch.ways != 1).any():
            raise InputError(
                "a file of deals has no column for their ways: save to_pandas() instead"
            )
        step = max(1, _SAVED_CARDS // batch.cards.shape[1])
        parts = (ordered(batch[first : first + step], "C") for first in range(0, len(batch), step))
        save(path, self._schema(), parts, len(batch))

    def to_arrow(self, *, names: bool = False) -> pyarrow.Table:
        """Return these deals as an Arrow table.

        Parameters
        ----------
        names : bool
            Give cards by name and not by code.

        Returns
        -------
        pyarrow.Table
            The column `deal`, and then one for each card. Distinct deals add `ways`, as text if
            those are too large for int64.
        """
        from fastdeck.export.tables import to_arrow

        batch = self._batch()
        table = to_arrow(self._schema(), batch, names)
        if self._ways is None:
            return table
        return table.append_column(
            "ways", [batch.ways.astype(str if self._ways.are_large else int)]
        )

    def to_pandas(self, *, names: bool = False) -> pandas.DataFrame:
        """Return these deals as a pandas frame.

        Parameters
        ----------
        names : bool
            Give cards by name and not by code.

        Returns
        -------
        pandas.DataFrame
            Indexed by deal number, with a column for each card. Distinct deals add `ways`.
        """
        from fastdeck.export.tables import to_pandas

        batch = self._batch()
        frame = to_pandas(self._schema(), batch, names)
        return frame if self._ways is None else frame.assign(ways=batch.ways)

    def __len__(self) -> int:
        """Return the number of deals."""
        if self.cards.ndim == 1:
            raise InputTypeError("a single deal has no rows; use its .hands and .board")
        return len(self.cards)

    def __bool__(self) -> bool:
        """Say whether there are any deals."""
        return self.cards.size > 0

    def __getitem__(self, rows: RowIndex) -> Deals:
        """Return one deal by its row, or several by a slice, a mask or a list of rows."""
        count = len(self)
        if isinstance(rows, slice):  # views, and no array of numbers
            return self._with(self.cards[rows], self._numbers[rows], rows)
        if type(rows) is int and -count <= rows < count:
            number = int(self._numbers[rows])
            return self._with(self.cards[rows].copy(), range(number, number + 1), rows)
        index = checked_rows(rows, count)
        shape = (*index.shape, self.cards.shape[1])
        cards = allocate(shape, self.cards.dtype, order=order_of(self.cards))
        if type(rows) is np.ndarray and rows.dtype == np.bool_:
            return self._kept(rows.view(np.bool_), index, cards)
        take_rows(self.cards, index, cards)
        return self._with(cards, np.atleast_1d(self.numbers[index]), index)

    def _kept(self, mask: NDArray[np.bool_], index: NDArray[np.intp], out: Cards) -> Deals:
        """Return the rows of a mask, which `index` lists, with their cards in `out`."""
        marks = np.ascontiguousarray(mask).view(np.uint8)
        is_written = out.size > 0 and out.dtype == np.uint8 and keep_rows(self.cards, marks, out)
        if not is_written:
            take_rows(self.cards, index, out)
        numbers = self._numbers
        if isinstance(numbers, range) and numbers.step == 1:  # with no array of them all
            return self._with(out, index.view(np.uintp) + np.uint64(numbers.start), index)
        return self._with(out, self.numbers[index], index)

    def _with(self, cards: Cards, numbers: range | NDArray[np.uint64], rows: RowIndex) -> Deals:
        ways = None if self._ways is None else self._ways.take(rows)
        return Deals(self._known, self._key, cards, numbers, self._setup, ways)

    def __iter__(self) -> Iterator[Deals]:
        """Give each deal in turn."""
        return map(self.__getitem__, range(len(self)))

    def _batch(self) -> Deals:
        """Return these deals with a first axis."""
        return self._with(np.atleast_2d(self.cards), self._numbers, slice(None))

    def _first_rows(self) -> Iterator[tuple[int, Cards, Cards]]:
        """Give each shown deal's number, hands and board."""
        batch = self._batch()
        return zip(map(int, self._numbers[:_SHOWN]), batch.hands, batch.board, strict=False)

    def _title(self) -> str:
        count = len(self._numbers)
        deals = "deal" if count == 1 else "deals"
        return f"{count:,} {deals} of {self.game.name}, {self.players} players"

    def __repr__(self) -> str:
        more = ["..."] if len(self._numbers) > _SHOWN else []
        lines = (deal_line(*deal, self.game.labels) for deal in self._first_rows())
        return "\n".join([self._title(), *lines, *more])

    def _repr_html_(self) -> str:
        header = ["deal", *self.game.seat_names(self.players)]
        if self.board.size:
            header.append("board")
        rows = (
            [str(number), *(cards_html(cards, self.game.labels) for cards in (*hands, board))]
            for number, hands, board in self._first_rows()
        )
        return table_html(header, (row[: len(header)] for row in rows), self._title())

    def _state(self) -> dict[str, Any]:
        return {
            "known": self._known.state(),
            "seed": None if self.seed is None else seed_state(self.seed),
            "ways": None if self._ways is None else tuple(self._ways),
            "cards": self.cards,
            "numbers": self._numbers,
        }

    def _restore(self, state: dict[str, Any]) -> None:
        self._known = Known.from_state(state["known"])
        self._numbers = state["numbers"]
        self._key = Key(restore_seed(state["seed"])) if state["seed"] else None
        self.cards = state["cards"]
        self._setup = None
        self._ways = Ways(*state["ways"]) if state.get("ways") else None


def deals_from(
    setup: Setup, key: Key, start: int, n: int, threads: int | None, order: Order = "C"
) -> Deals:
    """Deal `n` deals, from deal number `start`."""
    cards = setup.cards(key, start, n, threads, order)
    return Deals(setup.known, key, cards, range(start, start + n), setup)


def ordered(deals: Deals, order: Order) -> Deals:
    """Return the same deals, with their cards in rows or in columns."""
    return deals._with(in_order(deals.cards, order), deals._numbers, slice(None))


def ways_of(deals: Deals) -> Ways:
    """Return the ways of a batch, as limbs."""
    return deals._ways or Ways(np.empty((len(deals), 0), np.uint64), False)
