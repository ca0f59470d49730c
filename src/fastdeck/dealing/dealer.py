"""Deals of one game, by number, in bulk or one at a time."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn, Self, SupportsIndex

from numpy.random import SeedSequence

from fastdeck._core.forks import own_start
from fastdeck._core.key import Key
from fastdeck._support.checks import (
    DEAL_NUMBERS,
    brief,
    check_callable,
    deal_count,
    first_deal,
    past_the_last_deal,
    whole_number,
)
from fastdeck._support.lazy import LazyAttribute
from fastdeck._support.orders import Order, checked_order
from fastdeck._support.pickling import Pickled
from fastdeck._support.progress import Progress, check_progress, progress_bar
from fastdeck._support.seeds import Rng, key_from, restore_seed, seed_state, seed_text
from fastdeck._support.tasks import check_threads
from fastdeck.cards.arrays import CardsLike
from fastdeck.cards.composition import MOST_CARDS
from fastdeck.dealing.by_number import ByNumber
from fastdeck.dealing.children import DealersSeed
from fastdeck.dealing.cursor import Cursor
from fastdeck.dealing.deals import Deals
from fastdeck.dealing.frozen_counts import batch_size
from fastdeck.dealing.game import Game, game_of, game_of_rounds
from fastdeck.dealing.known_cards import Known
from fastdeck.dealing.reservations import Reservation
from fastdeck.dealing.search import Condition, next_deals
from fastdeck.dealing.seats import read_known
from fastdeck.dealing.setup import Setup
from fastdeck.dealing.table import Table, stacked_table
from fastdeck.decks.bulk import FEW
from fastdeck.decks.deck import DeckLike, composition_of
from fastdeck.errors import InputTypeError

if TYPE_CHECKING:
    from fractions import Fraction

    from fastdeck.dealing.seat_types import Seats
    from fastdeck.export.files import PathLike

SEARCH_LIMIT = 100_000_000
_QUICK_NS = 1_000_000  # a few deals of this cost need no look at Ctrl-C in between


class Dealer(ByNumber, Pickled):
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
        known = read_known(game_of(game), players, hands, board, dead)
        first = first_deal(start, 0)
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
        """Make a dealer of plain hands from any deck, with no board and no burns.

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
        self._setup = setup
        self._key = key
        self._cursor = Cursor(position, is_seeded)
        self._spawned = Cursor(int(spawned), is_seeded)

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
        seed = DealersSeed(self._key.seed, self._spawned)
        self._key.seed = seed  # for its deals too
        return seed

    @property
    def seed(self) -> SeedSequence:
        """The seed. Pass it as `rng=` to replay this dealer."""
        return self._seed

    @property
    def probability(self) -> Fraction:
        """The exact share of the deals that fit every `Holding`, or one seat's range.

        It is a share of the deals that have the known cards. It raises ValueError for a range with
        weights, for ranges or combined Holdings on several seats, or if counting is too much work.
        """
        from fractions import Fraction  # slow to import

        sampling = self._setup.sampling
        return Fraction(1) if sampling is None else sampling.probability()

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
        """Check the arguments of a call that deals, and return `n`, `limit` and `threads`."""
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
        setup = self._setup
        key = self._key
        plain = where is None and threads is None and limit is SEARCH_LIMIT and order == "C"
        if plain and type(n) is int and 0 < n < DEAL_NUMBERS:
            start = self._cursor.take(n, DEAL_NUMBERS)
            if start is not None:
                try:
                    if n == 1 or (n <= FEW and setup.deal_ns < _QUICK_NS):
                        cards = setup.plan.rows(key, start, n)
                    else:
                        cards = setup.cards(key, start, n, None)
                    return Deals(setup.known, key, cards, range(start, start + n), setup)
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
        """Give the deals of `deal`, a batch at a time. `position` moves on with each batch.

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
        from fastdeck.dealing.schema import schema_for
        from fastdeck.export.files import save

        total, most, threads = self._checked(n, where, limit, threads)
        setup = self._setup
        step = batch_size(self._setup)
        with Reservation(self._cursor) as reserved, progress_bar(progress, total, "deals") as tell:

            def batches() -> Iterator[Deals]:
                for done in range(0, total, step):
                    count = min(step, total - done)
                    yield next_deals(setup, self._key, reserved, count, where, most, threads)
                    tell(count)

            save(path, schema_for(setup.known, self.seed), batches(), total)

    def table(self) -> Table:
        """Return the next deal as a `Table`, which deals the same cards stage by stage."""
        number = self._cursor.take(1, DEAL_NUMBERS)
        if number is None:
            raise past_the_last_deal(DEAL_NUMBERS, 1)
        try:
            return stacked_table(self._setup, self._key, number, self._cursor.is_seeded)
        except BaseException:
            self._cursor.give_back(number, number + 1)
            raise

    def spawn(self, n: SupportsIndex) -> list[Self]:
        """Make independent dealers of the same game, for other threads, processes or machines.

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
            child = type(self).__new__(type(self))
            child._start(self._setup, Key(seed), position=0, spawned=0)
            dealers.append(child)
        return dealers

    def __iter__(self) -> NoReturn:
        raise InputTypeError("a Dealer never runs out: loop over dealer.batches(n) or dealer[a:b]")

    def __repr__(self) -> str:
        return (
            f"<Dealer of {self.game.name}, {self.players} players, at deal {self.position:,}; "
            f"rng={seed_text(self.seed)}>"
        )

    def _state(self) -> dict[str, Any]:
        return {
            "known": self._setup.known.state(),
            "seed": seed_state(self.seed),
            "position": self.position,
            "spawned": self._spawned.position,
            "is_seeded": self._cursor.is_seeded,
        }

    def _restore(self, state: dict[str, Any]) -> None:
        if "source" in state:  # where earlier releases kept the known cards and the seed
            state = state | state["source"].fields
        setup = Setup(Known.from_state(state["known"]))
        key = Key(restore_seed(state["seed"]))
        is_seeded = state.get("is_seeded", True)  # earlier releases kept every dealer's place
        self._start_as_copy(setup, key, state["position"], state["spawned"], is_seeded)

    def _start_as_copy(
        self, setup: Setup, key: Key, position: int, spawned: int, is_seeded: bool
    ) -> None:
        if not is_seeded:
            position = own_start()
            spawned = own_start()
        self._start(setup, key, position, spawned, is_seeded)

    def __copy__(self) -> Self:
        twin = type(self).__new__(type(self))
        twin._start_as_copy(
            self._setup, self._key, self.position, self._spawned.position, self._cursor.is_seeded
        )
        return twin


class DealerParts(NamedTuple):
    """What the layers above need, since they deal by number and move the position themselves."""

    setup: Setup
    key: Key
    cursor: Cursor


def parts_of(dealer: Dealer) -> DealerParts:
    """Return a dealer's parts, and refuse anything that is not a dealer."""
    if not isinstance(dealer, Dealer):
        raise InputTypeError(f"dealer must be a Dealer, not {brief(dealer)}")
    return DealerParts(dealer._setup, dealer._key, dealer._cursor)


def take_seed(dealer: Dealer, key: Key, position: int) -> None:
    """Make an unseeded dealer stand after deals that were made for it under `key`."""
    if dealer._key.words == key.words:
        position = max(position, dealer.position)
    else:
        vars(dealer).pop("_seed", None)
        dealer._key = key
    dealer.position = position
