"""Deals of one game, by number, in bulk or one at a time."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, NoReturn, Self, SupportsIndex

import numpy as np
from numpy.random import SeedSequence
from numpy.typing import NDArray

from fastdeck._core.key import Key
from fastdeck._core.piles import shuffle_in_place
from fastdeck._support.checks import (
    DEAL_NUMBERS,
    brief,
    check_callable,
    checked_out,
    deal_count,
    first_deal,
    past_the_last_deal,
    whole_number,
)
from fastdeck._support.lazy import LazyAttribute
from fastdeck._support.orders import Order, checked_order
from fastdeck._support.pickling import Pickled
from fastdeck._support.progress import Progress, check_progress, progress_bar
from fastdeck._support.repeats import check_seed, is_watched
from fastdeck._support.seeds import Rng, key_from, restore_seed, seed_state, seed_text
from fastdeck._support.tasks import check_threads, run_rows
from fastdeck.cards.arrays import Cards, CardsLike
from fastdeck.cards.composition import MOST_CARDS
from fastdeck.dealing.children import DealersSeed
from fastdeck.dealing.cursor import Cursor
from fastdeck.dealing.deals import Deals, deals_from, ordered
from fastdeck.dealing.every_deal import DistinctDeals
from fastdeck.dealing.frozen_counts import batch_size
from fastdeck.dealing.game import Game, game_of, game_of_rounds
from fastdeck.dealing.known import Known, Seats, read_known
from fastdeck.dealing.numbered import deal_numbers, numbered_cards
from fastdeck.dealing.reservations import Reservation
from fastdeck.dealing.schema import schema_for
from fastdeck.dealing.search import Condition, next_deals
from fastdeck.dealing.setup import Setup
from fastdeck.dealing.table import Table, stacked_table
from fastdeck.decks.bulk import FEW
from fastdeck.decks.deck import DeckLike, composition_of
from fastdeck.decks.reshuffling import check_pile_size, further_number
from fastdeck.errors import InputError, InputTypeError
from fastdeck.export.files import PathLike, save

if TYPE_CHECKING:
    from fractions import Fraction

SEARCH_LIMIT = 100_000_000
_QUICK_NS = 1_000_000  # a few deals of this cost need no look at Ctrl-C in between


class _WatchedCursor(Cursor):
    """For a seeded dealer that is made inside a statistic, and so perhaps for every batch."""

    key: Key

    def take(self, count: int, end: int) -> int | None:
        check_seed(self.key, self.position)
        return super().take(count, end)


class Dealer(Pickled):
    """Deals a game as at a real table: one card at a time round the seats, with burns.

    Deal number i depends on the seed and i alone. ``dealer[i]``, ``dealer[a:b]`` and
    ``dealer[[i, j]]`` give deals by number, at once, and leave `position` where it is.

    Parameters
    ----------
    game : str or Game
        "holdem", "omaha", "stud", "bridge" and so on, or a game of your own.
    players : int, optional
        By default the length of a list of `hands`, or else for a built-in game 6 or the nearest
        that it allows.
    hands : mapping or list, optional
        For a seat, by number or name: its cards (all, or the first few), a range, a `Holding`, or
        "random".
    board : cards, optional
        The board, or its first few cards. "??" skips a place.
    dead : cards, optional
        Cards that are out of the deck.
    rng : seed, optional
        Anything that ``numpy.random.default_rng`` takes.
    start : int
        The number of the first deal.

    Examples
    --------
    >>> dealer = Dealer("holdem", players=6, hands={0: "AsKs", 1: "QQ+,AK"}, rng=42)
    >>> deals = dealer.deal(1000)
    >>> deals.hands.shape, deals.board.shape, dealer.position
    ((1000, 6, 2), (1000, 5), 1000)
    """

    def __init__(
        self,
        game: str | Game = "holdem",
        players: SupportsIndex | None = None,
        *,
        hands: Seats = None,
        board: CardsLike | None = None,
        dead: CardsLike | None = None,
        rng: Rng = None,
        start: SupportsIndex = 0,
    ) -> None:
        known, first = read_known(game_of(game), players, hands, board, dead), first_deal(start, 0)
        spawned = rng.n_children_spawned if isinstance(rng, SeedSequence) else 0
        self._start(Setup(known), key_from(rng), first, spawned, rng is not None)

    @classmethod
    def from_deck(
        cls,
        deck: DeckLike,
        cards: SupportsIndex | Sequence[SupportsIndex],
        players: SupportsIndex = 1,
        *,
        hands: Seats = None,
        dead: CardsLike | None = None,
        rng: Rng = None,
        start: SupportsIndex = 0,
    ) -> Self:
        """A dealer of plain hands from any deck, with no board and no burns.

        Parameters
        ----------
        deck : Deck or cards
            What to deal from. A Deck stands for the cards left in it, and is not changed.
        cards : int or list of int
            How many each player gets; or how many in each round, such as [7, 1, 1] for an opening
            hand and two draws.
        players : int
            How many hands.
        hands, dead, rng, start
            As for `Dealer`.

        Returns
        -------
        Dealer

        Examples
        --------
        >>> from fastdeck import Deck
        >>> library = Deck.from_counts({"Land": 24, "Other": 36})
        >>> Dealer.from_deck(library, [7, 1]).deal(100).hands.shape
        (100, 1, 8)
        """
        seats = whole_number(players, "players", 1, MOST_CARDS)
        game = game_of_rounds(composition_of(deck, rng), cards, seats)
        return cls(game, seats, hands=hands, dead=dead, rng=rng, start=start)

    def _start(
        self, setup: Setup, key: Key, position: int, spawned: int, is_seeded: bool = True
    ) -> None:
        self._setup, self._key = setup, key
        self._cursor, self._spawned = Cursor(position, is_seeded), Cursor(int(spawned), is_seeded)
        if is_seeded and is_watched():
            self._cursor = _WatchedCursor(position)
            self._cursor.key = key

    @property
    def game(self) -> Game:
        """The game that is dealt."""
        return self._setup.known.game

    @property
    def players(self) -> int:
        """The number of seats."""
        return self._setup.known.players

    @LazyAttribute
    def _seed(self) -> DealersSeed:
        return DealersSeed(self._key.seed, self._spawned)

    @property
    def seed(self) -> SeedSequence:
        """Pass it as `rng=` to replay this dealer."""
        return self._seed

    @property
    def probability(self) -> Fraction:
        """Of the deals with the known cards, the exact share that fit every `Holding`, or one
        seat's range. Combined Holdings or ranges on several seats, and weights, raise ValueError.
        """
        return self._setup.probability

    @property
    def position(self) -> int:
        """The number of the next deal. It can be set."""
        return self._cursor.position

    @position.setter
    def position(self, number: SupportsIndex) -> None:
        self._cursor.position = deal_count(number, "position")

    def _checked(
        self, n: object, where: Condition | None, limit: object, threads: int | None
    ) -> tuple[int, int, int | None]:
        count = deal_count(n)
        if self._cursor.position + count > DEAL_NUMBERS:
            raise past_the_last_deal(self.position, count)
        if where is not None:
            check_callable(where, "where")
        return count, deal_count(limit, "limit", 1), check_threads(threads)

    def deal(
        self,
        n: SupportsIndex,
        *,
        where: Condition | None = None,
        limit: SupportsIndex = SEARCH_LIMIT,
        threads: int | None = None,
        order: Order = "C",
    ) -> Deals:
        """Deal the next deals, and move `position` past them. A failure leaves it alone.

        Parameters
        ----------
        n : int
            How many to give.
        where : function, optional
            From `Deals` to one boolean a row. Only the deals that meet it are given and counted.
        limit : int
            The search fails once so many deals in a row are refused.
        threads : int, optional
            By default, as many as the job gains from.
        order : "C" or "F"
            Whether `Deals.cards` lies in rows or in columns, as for `shuffled`; for `where` too.

        Returns
        -------
        Deals
        """
        setup, key = self._setup, self._key
        plain = where is None and threads is None and limit is SEARCH_LIMIT and order == "C"
        if plain and type(n) is int and 0 < n <= FEW and (n == 1 or setup.deal_ns < _QUICK_NS):
            plan, start = setup.plan, self._cursor.take(n, DEAL_NUMBERS)
            if start is not None:
                try:
                    return Deals(
                        setup.known, key, plan.rows(key, start, n), range(start, start + n), setup
                    )
                except BaseException:
                    self._cursor.give_back(start, start + n)
                    raise
        n, limit, threads = self._checked(n, where, limit, threads)
        with Reservation(self._cursor) as reserved:
            return next_deals(setup, key, reserved, n, where, limit, threads, checked_order(order))

    def batches(
        self,
        n: SupportsIndex,
        size: SupportsIndex | None = None,
        *,
        where: Condition | None = None,
        limit: SupportsIndex = SEARCH_LIMIT,
        threads: int | None = None,
        progress: Progress = False,
        order: Order = "C",
    ) -> Iterator[Deals]:
        """The deals of `deal`, a batch at a time. `position` moves on as each is handed out.

        Parameters
        ----------
        n, where, limit, threads, order
            As for `deal`.
        size : int, optional
            Deals in a batch; by default, what stays in the processor's cache.
        progress : bool, function or None
            True shows a bar, and None shows one on a terminal. A function is called with each
            count of deals done.

        Returns
        -------
        iterator of Deals
            Each owns its arrays.
        """
        total, most, threads = self._checked(n, where, limit, threads)
        step = batch_size(self._setup) if size is None else deal_count(size, "size", 1)
        order = checked_order(order)
        check_progress(progress)

        def generate() -> Iterator[Deals]:
            with progress_bar(progress, total, "deals") as advance:
                for done in range(0, total, step):
                    count = min(step, total - done)
                    # deal(1) alone takes a shortcut that does not align its array.
                    shared = 1 if count == 1 and where is None else threads
                    yield self.deal(count, where=where, limit=most, threads=shared, order=order)
                    advance(count)

        return generate()

    @property
    def distinct(self) -> int:
        """How many rows `every_deal` has, before any `Holding` rules some out."""
        return DistinctDeals(self._setup.known).count()

    def every_deal(
        self, size: SupportsIndex | None = None, *, progress: Progress = False, order: Order = "C"
    ) -> Iterator[Deals]:
        """Each distinct deal once, a batch at a time. The seed and `position` play no part.

        Copies of a card are alike, and the cards that a seat or the board gets in one round are a
        set, which is listed in rising order. `Deals.ways` says how many deals a row stands for.

        Parameters
        ----------
        size : int, optional
            The most rows in a batch; by default, what stays in the processor's cache.
        progress, order
            As for `batches`.

        Returns
        -------
        iterator of Deals

        Examples
        --------
        >>> (deals,) = Dealer.from_deck([0, 0, 0, 1], 2).every_deal()
        >>> deals.cards.tolist(), deals.ways.tolist()
        ([[0, 0], [0, 1]], [3, 3])
        """
        every, order = DistinctDeals(self._setup.known), checked_order(order)
        step = every.batch if size is None else deal_count(size, "size", 1)
        total = every.count(DEAL_NUMBERS, "every_deal")
        check_progress(progress)

        def generate() -> Iterator[Deals]:
            with progress_bar(progress, total, "deals") as advance:
                for deals in every.batches(0, total, every.kinds_of(0), step):
                    if held := every.held(deals):
                        yield ordered(held, order)
                    advance(len(deals))

        return generate()

    def save(
        self,
        path: PathLike,
        n: SupportsIndex,
        *,
        where: Condition | None = None,
        limit: SupportsIndex = SEARCH_LIMIT,
        threads: int | None = None,
        progress: Progress = None,
    ) -> None:
        """Stream the deals of `deal` to a file. A failure leaves `position` and any old file alone.

        Parameters
        ----------
        path : str or path
            It ends in .npy, .csv, .parquet or .pbn, which chooses the format.
        n, where, limit, threads, progress
            As for `batches`.
        """
        total, most, threads = self._checked(n, where, limit, threads)
        setup, step = self._setup, batch_size(self._setup)
        with Reservation(self._cursor) as reserved, progress_bar(progress, total, "deals") as tell:

            def batches() -> Iterator[Deals]:
                for done in range(0, total, step):
                    count = min(step, total - done)
                    yield next_deals(setup, self._key, reserved, count, where, most, threads)
                    tell(count)

            save(path, schema_for(setup.known, self.seed), batches(), total)

    def fill(self, out: Cards, start: SupportsIndex, *, threads: int | None = None) -> None:
        """Write deals into an array of your own, and leave `position` alone. Numba can call it.

        Parameters
        ----------
        out : ndarray of uint8
            Contiguous and shaped like `Deals.cards`: a row for each deal, or just one deal.
        start : int
            The number of the first deal.
        threads : int, optional
            By default, as many as the job gains from.
        """
        setup, key, threads = self._setup, self._key, check_threads(threads)
        width, plan = len(setup.known.row), setup.plan
        leading = out.shape[:-1][:1] if isinstance(out, np.ndarray) else ()
        rows = np.asarray(checked_out(out, (*leading, width))).reshape(-1, width)
        first = first_deal(start, len(rows))
        run_rows(
            lambda a, b: plan.deal(key, first + a, rows[a:b]), len(rows), setup.deal_ns, threads
        )

    def reshuffle(self, pile: Cards, number: SupportsIndex, k: SupportsIndex = 0) -> None:
        """Shuffle one pile in place, as ``dealer[number].reshuffle(pile, k)`` does; in Numba too.

        Parameters
        ----------
        pile : ndarray of uint8, shape (cards,)
            Contiguous. Any UNKNOWN moves to its end.
        number : int
            The number of the deal that the pile belongs to.
        k : int
            Which shuffle of that deal.
        """
        cards = pile.size if isinstance(pile, np.ndarray) else 0
        check_pile_size(checked_out(pile, (cards,), name="pile").size)
        deal = whole_number(number, "number", 0, DEAL_NUMBERS - 1)
        shuffle_in_place(self._key, pile, deal, further_number(k))

    def table(self) -> Table:
        """The next deal as a `Table`, which deals the same cards stage by stage."""
        number = self._cursor.take(1, DEAL_NUMBERS)
        if number is None:
            raise past_the_last_deal(DEAL_NUMBERS, 1)
        try:
            return stacked_table(self._setup, self._key, number)
        except BaseException:
            self._cursor.give_back(number, number + 1)
            raise

    def spawn(self, n: SupportsIndex) -> list[Self]:
        """Independent dealers of the same game, for other threads, processes or machines.

        Parameters
        ----------
        n : int
            How many. Each call gives new ones.

        Returns
        -------
        list of Dealer
            Each at position 0, with a child of this dealer's seed.
        """
        dealers = []
        for seed in self._seed.children(n):
            dealers.append(type(self).__new__(type(self)))
            dealers[-1]._start(self._setup, Key(seed), 0, 0)
        return dealers

    def __getitem__(self, numbers: SupportsIndex | slice | Sequence[int] | NDArray[Any]) -> Deals:
        """One deal, or a slice or a list of them, by deal number. The position stays."""
        setup, key = self._setup, self._key
        if type(numbers) is not int:
            if isinstance(numbers, slice):
                return self._slice(numbers)
            if isinstance(numbers, list | range) or getattr(numbers, "ndim", None):
                listed = deal_numbers(numbers)
                return Deals(setup.known, key, numbered_cards(setup, key, listed), listed, setup)
        number = whole_number(numbers, "a deal number", 0, DEAL_NUMBERS - 1)
        return Deals(
            setup.known, key, setup.plan.row(key, number), range(number, number + 1), setup
        )

    def _slice(self, numbers: slice) -> Deals:
        setup, key = self._setup, self._key
        if numbers.stop is None:
            raise InputError("a slice of deals needs an end, as in dealer[0:1000]")
        start = deal_count(0 if numbers.start is None else numbers.start, "a slice's start")
        stop = max(start, deal_count(numbers.stop, "a slice's end"))
        step = deal_count(1 if numbers.step is None else numbers.step, "a slice's step", 1)
        if step == 1:
            return deals_from(setup, key, start, stop - start, None)
        spaced = range(start, stop, step)
        return Deals(setup.known, key, numbered_cards(setup, key, spaced), spaced, setup)

    def __iter__(self) -> NoReturn:
        raise InputTypeError("a Dealer never runs out: loop over dealer.batches(n) or dealer[a:b]")

    def __repr__(self) -> str:
        return (
            f"<Dealer of {self.game.name}, {self.players} players, at deal {self.position:,}; "
            f"rng={seed_text(self.seed)}>"
        )

    def _state(self) -> dict[str, Any]:
        fields = {"known": self._setup.known.state(), "seed": seed_state(self.seed)}
        return {
            "source": SimpleNamespace(fields=fields),
            "position": self.position,
            "spawned": self._spawned.position,
        }

    def _restore(self, state: dict[str, Any]) -> None:
        fields = state["source"].fields
        setup, key = Setup(Known.from_state(fields["known"])), Key(restore_seed(fields["seed"]))
        self._start(setup, key, state["position"], state["spawned"])

    def __copy__(self) -> Self:
        twin = type(self).__new__(type(self))
        twin._start(
            self._setup, self._key, self.position, self._spawned.position, self._cursor.is_seeded
        )
        return twin


def parts_of(dealer: Dealer) -> tuple[Setup, Key, Cursor]:
    """For the layers above, which deal by number and move the position themselves."""
    if not isinstance(dealer, Dealer):
        raise InputTypeError(f"dealer must be a Dealer, not {brief(dealer)}")
    return dealer._setup, dealer._key, dealer._cursor
