"""The audit's entry point."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator
from os import PathLike
from typing import NamedTuple, SupportsIndex

from fastdeck._support.checks import deal_count, positive_number
from fastdeck._support.freed_memory import ReusedMemory
from fastdeck._support.progress import Advance, Progress, check_progress, progress_bar
from fastdeck.cards.arrays import Cards
from fastdeck.cards.composition import STANDARD, Composition
from fastdeck.cards.names import UNKNOWN
from fastdeck.dealing.deals import Deals
from fastdeck.dealing.game import Game, deck_of, game_of, seated
from fastdeck.decks.deck import DeckLike, composition_of
from fastdeck.errors import InputError
from fastdeck.fairness.audited_deck import AuditedDeck
from fastdeck.fairness.battery import judge
from fastdeck.fairness.counts import Counts
from fastdeck.fairness.deck_inference import Inference, infer_deck
from fastdeck.fairness.questions import Statistics, check_statistics, questions_for
from fastdeck.fairness.report import Report
from fastdeck.fairness.seats import Seats
from fastdeck.fairness.sources import Shuffles, open_source
from fastdeck.fairness.tails import special
from fastdeck.reading.rows import Rows, RowStream
from fastdeck.reading.selection import Columns, selection_of

LEVEL = 0.001
_SAMPLE = 1024  # the rows from which the deck is inferred


class _Peeked(NamedTuple):
    """A stream's first rows, and all of its batches, with those rows still in them."""

    sample: list[Cards]
    batches: Iterator[Rows]


class _Played(NamedTuple):
    """A source, and the game that it is of, if that is known."""

    source: Shuffles
    game: Game | None


def _first_rows(batches: Iterator[Rows], n: int | None, advance: Advance) -> Iterator[Rows]:
    """Yield the first `n` rows, or all of them, and report the progress."""
    left = n
    for rows in batches:
        cards = rows.cards[:left]
        yield Rows(cards, rows.numbers)
        advance(len(cards))
        if left is not None:
            left -= len(cards)
            if left == 0:
                return


def _peek(batches: Iterator[Rows]) -> _Peeked:
    """Take a sample of the first rows, without losing them from the stream."""
    sample: list[Cards] = []
    held: list[Rows] = []
    for rows in batches:
        sample.extend(rows.cards[: _SAMPLE - len(sample)].copy())
        if len(sample) == _SAMPLE:
            return _Peeked(sample, itertools.chain(held, [rows], batches))
        held.append(Rows(rows.cards.copy(), rows.numbers))  # a stream may refill one array
    return _Peeked(sample, iter(held))


def _understand(
    sample: list[Cards], stream: RowStream, composition: Composition | None, game: Game | None
) -> Inference:
    """Work out from the first rows what is being shuffled, and where its hands may end."""
    if composition and stream.unit == "call":  # a function must give back all that it was given
        cards = composition.cards
        return Inference(AuditedDeck(cards, len(cards), composition.labels, numbered=False), [])
    with_unknown_cards = sum(UNKNOWN in row for row in sample)
    if 10 * with_unknown_cards > len(sample):
        raise InputError(
            "many rows have unknown cards or hands, and an audit must see them all: keep only the "
            "columns that every row has, such as the flop"
        )
    deck, notes = infer_deck(sample, composition, stream.spelling)
    hand_ends = stream.hand_ends
    if game is not None and composition is not None:
        if deck.cards != composition.cards:
            raise InputError("the cards are numbered from 1, but a game needs their names or codes")
        deck = AuditedDeck(deck.cards, deck.dealt, composition.labels, numbered=False)
        board_start = deck.dealt - game.board_size
        hand_size = game.hand_size if game.hand_size else deck.dealt
        hand_ends |= set(range(0, board_start + 1, hand_size))
    deck.hand_ends = hand_ends
    return Inference(deck, notes)


def _seats(game: Game, players: SupportsIndex | None, dealt: int) -> Seats:
    """Seat the players, or as many as rows of `dealt` cards show. Refuse rows that do not fit."""
    if players is None:
        fitting = (dealt - game.board_size) // max(game.hand_size, 1)
        players = max(game.min_players, min(fitting, game.max_players))
    count = seated(game, players)
    wanted = count * game.hand_size + game.board_size
    if wanted != dealt:
        raise InputError(
            f"the rows have {dealt:,} cards, but a deal of {game.name} for {count} has {wanted}: "
            "each seat's cards, and then the board's"
        )
    return Seats(game, count)


def _with_game(source: Shuffles, game: str | Game | None) -> _Played:
    """Return the source, whole, with the game that is given, or else that of its first `Deals`."""
    if game is not None:
        return _Played(source, game_of(game))
    first: object = source
    if isinstance(source, list | tuple | Iterator) and not callable(source):
        rest = iter(source)
        first = next(rest, None)
        taken = [] if first is None else [first]
        source = itertools.chain(taken, rest)
    return _Played(source, first.game if isinstance(first, Deals) else None)


def _count(batches: Iterator[Rows], counts: Counts) -> None:
    """Count every row that is left."""
    with ReusedMemory():
        for rows in batches:
            counts.add(rows)
        counts.close()


def audit(
    source: Shuffles,
    *,
    n: int | None = None,
    deck: DeckLike | None = None,
    game: str | Game | None = None,
    players: SupportsIndex | None = None,
    statistics: Statistics | None = None,
    columns: Columns | None = None,
    pattern: str | re.Pattern[str] | None = None,
    level: float = LEVEL,
    progress: Progress = None,
) -> Report:
    """Test whether a shuffle is fair. Needs SciPy.

    Parameters
    ----------
    source : array, Deals, table, iterable, path or function
        An array or a pandas, polars or Arrow frame with a deck or a partial deal in each row, in
        the order dealt; `Deals`; an iterable of decks or of those; any file that `load` reads; or
        a function that shuffles a list in place or returns it shuffled.
    n : int, optional
        The most decks to read: all by default, or 10,000 from a function. Give it for a stream
        that never ends.
    deck : Deck or cards, optional
        The cards in their starting order. Without it a game's deck is used, a function gets 0 to
        51, and for other sources it is inferred from the first rows.
    game : str or Game, optional
        Rows are laid out like this game's `Deals.cards`, and what decides the game is tested too.
        `Deals` know their own.
    players : int, optional
        The game's number of seats. By default the rows' length tells.
    statistics : dict of functions, optional
        Further tests, by name. Each function takes cards of shape (rows, cards) and gives a number
        or a boolean for each row, which is compared with what fair deals give, and between
        stretches of the source. It is called on the caller's thread, as a shuffle function is.
    columns, pattern : optional
        Where a file or a table has its cards, as for `load`.
    level : float
        A fair shuffle fails with a chance of at most about this.
    progress : bool or function, optional
        Whether to show a bar, or a function to call with each number of decks read. By default
        a long run on a terminal shows one.

    Returns
    -------
    Report
        The verdict. It is true if the shuffle passed, and its notes say how the source was read.

    Raises
    ------
    ValueError
        If the source cannot be read, has too few decks, or leaves the deck in doubt.

    Examples
    --------
    >>> import random
    >>> audit(random.Random(1).shuffle, n=1000).passed
    True
    >>> audit(lambda cards: cards[::-1], n=1000).passed
    False
    """
    if n is not None:
        n = deal_count(n, "n", 1)
    level = positive_number(level, "level")
    if level >= 1:
        raise InputError(f"level must be below 1, not {level:g}")
    check_progress(progress)
    # Only the deck's cards matter here, so one with an rng of its own is welcome.
    composition = None if deck is None else composition_of(deck, rng=0)
    statistics = check_statistics(statistics)
    selection = selection_of(columns, pattern)._replace(is_for_audit=True)
    source, played = _with_game(source, game)
    if played is None and players is not None:
        raise InputError("players= needs game=")
    if composition is None and played is not None:
        composition = deck_of(played)
    if composition is None and callable(source):
        composition = STANDARD
    special()  # a missing SciPy should not wait for the end of a long run

    notes = []
    with open_source(source, n, composition, selection) as stream:
        total = min((limit for limit in (n, stream.total) if limit), default=None)
        with progress_bar(progress, total, "decks") as advance:
            sample, batches = _peek(_first_rows(stream.batches, n, advance))
            if not sample:
                raise InputError("too few decks: there are none")
            audited, assumed = _understand(sample, stream, composition, played)
            seats = None
            if played is not None:
                seats = _seats(played, players, audited.dealt)
                audited.position_names = seats.position_names()
            counts = Counts(audited, questions_for(audited, seats, statistics))
            first = next(batches)
            if isinstance(source, str | PathLike):
                shown = audited.row_text(sample[0])
                notes.append(f"{stream.unit.title()} {first.numbers[0]} was read as {shown}.")
            _count(itertools.chain([first], batches), counts)

    notes += [*stream.notes, *assumed]
    if n is not None and counts.n + counts.faulty < n:
        notes.append(f"The source ended before the {n:,} decks asked for.")
    return judge(counts, level, stream.unit, notes, progress)
