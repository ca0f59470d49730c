"""Deals of one game, by number, in bulk or one at a time."""

from collections.abc import Iterator
from typing import Any, NoReturn, Self

from numpy.random import SeedSequence

from fastdeck._core.cursor import Cursor
from fastdeck._support.checks import (
    DEAL_NUMBERS,
    check_callable,
    deal_count,
    first_deal,
    past_the_last_deal,
    whole_number,
)
from fastdeck._support.machine import allocate
from fastdeck._support.parallel import check_threads
from fastdeck._support.pickling import Pickled
from fastdeck._support.progress import Progress, check_progress, progress_bar
from fastdeck._support.seeds import Rng, child_of, seed_text
from fastdeck.cards.arrays import CardsLike
from fastdeck.dealing.claims import Claim, Condition, batch_size, next_deals
from fastdeck.dealing.deals import Deals
from fastdeck.dealing.games import Game, game_of
from fastdeck.dealing.known import Hands, read_known
from fastdeck.dealing.schema import schema_for
from fastdeck.dealing.source import Source
from fastdeck.dealing.table import Table, stacked_table
from fastdeck.errors import InputError, InputTypeError
from fastdeck.export.files import PathLike, save

SEARCH_LIMIT = 100_000_000
_MOST_SPAWNED = 1_000_000


class Dealer(Pickled):
    """Deals a game as at a real table: one card at a time round the seats, with burns.

    >>> dealer = Dealer("holdem", players=6, hands={0: "AsKs", 1: "QQ+,AK"}, rng=42)
    >>> deals = dealer.deal(1000)
    >>> deals.hands.shape, deals.board.shape, dealer.position
    ((1000, 6, 2), (1000, 5), 1000)

    `hands` maps seats to cards (all of a hand, or its first few) or to ranges; a list gives
    every seat. `players` defaults to that list's length, or else to 6 or the nearest allowed.
    """

    def __init__(
        self,
        game: str | Game = "holdem",
        players: int | None = None,
        *,
        hands: Hands = None,
        board: CardsLike | None = None,
        dead: CardsLike | None = None,
        rng: Rng = None,
        start: int = 0,
    ) -> None:
        known, start = read_known(game_of(game), players, hands, board, dead), first_deal(start, 0)
        source = Source(known, rng)
        self._restore(
            {"source": source, "position": start, "spawned": source.seed.n_children_spawned}
        )

    @property
    def game(self) -> Game:
        return self._source.known.game

    @property
    def players(self) -> int:
        return self._source.known.players

    @property
    def seed(self) -> SeedSequence:
        """Pass it as `rng=` to replay this dealer."""
        return self._source.seed

    @property
    def position(self) -> int:
        """The number of the next deal. It can be set."""
        return self._cursor.position

    @position.setter
    def position(self, number: int) -> None:
        self._cursor.position = deal_count(number, "position")

    def _checked(
        self, n: int, where: Condition | None, limit: int, threads: int | None
    ) -> tuple[int, int, int | None]:
        n = deal_count(n)
        if self.position + n > DEAL_NUMBERS:
            raise past_the_last_deal(self.position, n)
        if where is not None:
            check_callable(where, "where")
        return n, deal_count(limit, "limit", 1), check_threads(threads)

    def deal(
        self,
        n: int,
        *,
        where: Condition | None = None,
        limit: int = SEARCH_LIMIT,
        threads: int | None = None,
    ) -> Deals:
        """The next `n` deals, or the next `n` for which the mask `where(deals)` is true.

        A search fails, and leaves the position alone, once `limit` deals in a row are refused.
        """
        n, limit, threads = self._checked(n, where, limit, threads)
        with Claim(self._cursor) as claim:
            return next_deals(self._source, claim, n, where, limit, threads)

    def batches(
        self,
        n: int,
        size: int | None = None,
        *,
        where: Condition | None = None,
        limit: int = SEARCH_LIMIT,
        threads: int | None = None,
        progress: Progress = False,
    ) -> Iterator[Deals]:
        """The deals of `deal(n, where=where)`, `size` at a time. Each batch owns its arrays, and
        the position moves on as each is handed out."""
        n, limit, threads = self._checked(n, where, limit, threads)
        step = batch_size(self._source) if size is None else deal_count(size, "size", 1)
        check_progress(progress)

        def generate() -> Iterator[Deals]:
            with progress_bar(progress, n, "deals") as advance:
                for done in range(0, n, step):
                    count = min(step, n - done)
                    yield self.deal(count, where=where, limit=limit, threads=threads)
                    advance(count)

        return generate()

    def save(
        self,
        path: PathLike,
        n: int,
        *,
        where: Condition | None = None,
        limit: int = SEARCH_LIMIT,
        threads: int | None = None,
        progress: Progress = None,
    ) -> None:
        """Stream the deals of `deal(n, where=where)` to a .npy, .csv, .parquet or .pbn file.

        If it fails, the position and any existing file stay as they were.
        """
        n, limit, threads = self._checked(n, where, limit, threads)
        source, step = self._source, batch_size(self._source)
        with Claim(self._cursor) as claim, progress_bar(progress, n, "deals") as advance:

            def batches() -> Iterator[Deals]:
                for done in range(0, n, step):
                    count = min(step, n - done)
                    yield next_deals(source, claim, count, where, limit, threads)
                    advance(count)

            save(path, schema_for(source.known, self.seed), batches(), n)

    def table(self) -> Table:
        """The next deal, to be dealt stage by stage."""
        with Claim(self._cursor) as claim:
            return stacked_table(self._source, claim.take(1))

    def spawn(self, n: int) -> list[Self]:
        """Independent dealers of the same game, at position 0. Each call gives new ones."""
        n = whole_number(n, "n", 0, _MOST_SPAWNED)
        with Claim(self._spawned) as claim:
            first = claim.take(n)
            dealers = [type(self).__new__(type(self)) for _ in range(n)]
            for index, dealer in enumerate(dealers, first):
                source = self._source.reseeded(child_of(self.seed, index))
                dealer._restore({"source": source, "position": 0, "spawned": 0})
            return dealers

    def __getitem__(self, numbers: int | slice) -> Deals:
        """One deal, or a slice of them, by deal number. The position stays."""
        source = self._source
        if not isinstance(numbers, slice):
            return source.deals(whole_number(numbers, "a deal number", 0, DEAL_NUMBERS - 1), 1, 1)[
                0
            ]
        if numbers.stop is None:
            raise InputError("a slice of deals needs an end, as in dealer[0:1000]")
        start = deal_count(0 if numbers.start is None else numbers.start, "a slice's start")
        stop = max(start, deal_count(numbers.stop, "a slice's end"))
        step = deal_count(1 if numbers.step is None else numbers.step, "a slice's step", 1)
        if step == 1:
            return source.deals(start, stop - start, None)
        cards = allocate((-((start - stop) // step), len(source.known.row)))
        for row, number in enumerate(range(start, stop, step)):
            source.plan.deal(number, cards[row : row + 1])
        return Deals(source.known, self.seed, cards, range(start, stop, step))

    def __iter__(self) -> NoReturn:
        raise InputTypeError("a Dealer never runs out: loop over dealer.batches(n) or dealer[a:b]")

    def __repr__(self) -> str:
        return (
            f"<Dealer of {self.game.name}, {self.players} players, at deal {self.position:,}; "
            f"rng={seed_text(self.seed)}>"
        )

    def _state(self) -> dict[str, Any]:
        return {
            "source": self._source,
            "position": self.position,
            "spawned": self._spawned.position,
        }

    def _restore(self, state: dict[str, Any]) -> None:
        self._source: Source = state["source"]
        self._cursor, self._spawned = Cursor(state["position"]), Cursor(int(state["spawned"]))
