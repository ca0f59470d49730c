"""The audit's entry point."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from os import PathLike

from fastdeck._support.checks import deal_count, positive_number
from fastdeck._support.progress import Advance, Progress, check_progress, progress_bar
from fastdeck.cards.arrays import Cards
from fastdeck.cards.composition import STANDARD, Composition
from fastdeck.cards.names import UNKNOWN
from fastdeck.dealing.deals import Deals
from fastdeck.dealing.deck import DeckLike, composition_of
from fastdeck.dealing.game import deck_of
from fastdeck.errors import InputError
from fastdeck.fairness import sorted_hands
from fastdeck.fairness.audited_deck import AuditedDeck
from fastdeck.fairness.battery import judge
from fastdeck.fairness.counts import Counts
from fastdeck.fairness.deck_inference import infer_deck
from fastdeck.fairness.report import Report
from fastdeck.fairness.sources import Shuffles, open_source
from fastdeck.fairness.tails import special
from fastdeck.reading.rows import Rows, RowStream

LEVEL = 0.001
_SAMPLE = 1024  # the rows from which the deck is inferred


def _first(batches: Iterator[Rows], n: int | None, advance: Advance) -> Iterator[Rows]:
    for rows in batches:
        yield Rows(rows.cards[:n], rows.numbers)
        advance(len(rows.cards[:n]))
        if n is not None and (n := n - len(rows.cards)) <= 0:
            return


def _peek(batches: Iterator[Rows]) -> tuple[list[Cards], Iterator[Rows]]:
    sample: list[Cards] = []
    held: list[Rows] = []
    for rows in batches:
        sample.extend(rows.cards[: _SAMPLE - len(sample)].copy())
        if len(sample) == _SAMPLE:
            return sample, itertools.chain(held, [rows], batches)
        held.append(Rows(rows.cards.copy(), rows.numbers))  # a stream may refill one array
    return sample, iter(held)


def _understand(
    sample: list[Cards], stream: RowStream, composition: Composition | None
) -> tuple[AuditedDeck, list[str]]:
    """What the first rows show, and a note of whatever was assumed."""
    if composition and stream.unit == "call":  # a function must give back all that it was given
        return AuditedDeck(composition.cards, len(composition.cards), composition.labels, False), []
    if stream.spelling == "names" and 2 * sum(UNKNOWN in row for row in sample) > len(sample):
        raise InputError("most rows have unknown cards or hands, and an audit must see them all")
    deck, notes = infer_deck(sample, composition, stream.spelling)
    deck.sorted_hands = sorted_hands.find_sorted_hands(sample, deck, stream.labelled_places)
    return deck, notes + [sorted_hands.describe(deck.sorted_hands)] * bool(deck.sorted_hands)


def audit(
    source: Shuffles,
    *,
    n: int | None = None,
    deck: DeckLike | None = None,
    level: float = LEVEL,
    progress: Progress = None,
) -> Report:
    """Test whether a shuffle is fair. Needs SciPy.

    Parameters
    ----------
    source : array, Deals, table, iterable, path or function
        An array, Arrow table or pandas frame with a deck or a partial deal in each row; `Deals`;
        an iterable of decks, arrays or `Deals`; any file that `load` reads; or a function that
        shuffles a list in place or returns it shuffled.
    n : int, optional
        The most decks to read: all by default, or 10,000 from a function. Give it for a stream
        that never ends.
    deck : Deck or cards, optional
        The cards in their starting order. Without it a function gets 0 to 51, `Deals` use their
        game's deck, and for other sources it is inferred from the first rows.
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
    n = None if n is None else deal_count(n, "n", 1)
    level = positive_number(level, "level")
    if level >= 1:
        raise InputError(f"level must be below 1, not {level:g}")
    check_progress(progress)
    # Only the deck's cards matter here, so one with an rng of its own is welcome.
    composition = None if deck is None else composition_of(deck, rng=0)
    if composition is None and isinstance(source, Deals):
        composition = deck_of(source.game)
    if composition is None and callable(source):
        composition = STANDARD
    special()  # a missing SciPy should not wait for the end of a long run
    with open_source(source, n, composition) as stream:
        total = min(filter(None, (n, stream.total)), default=None)
        with progress_bar(progress, total, "decks") as advance:
            sample, batches = _peek(_first(stream.batches, n, advance))
            if not sample:
                raise InputError("too few decks: there are none")
            audited, assumed = _understand(sample, stream, composition)
            counts, first = Counts(audited), next(batches)
            shown = f"{stream.unit.title()} {first.numbers[0]} was read as"
            notes = [f"{shown} {audited.row_text(sample[0])}."] * isinstance(source, str | PathLike)
            for rows in itertools.chain([first], batches):
                counts.add(rows)
            counts.close_window()
    notes += [*stream.notes, *assumed]
    if n is not None and counts.n + counts.faulty < n:
        notes.append(f"The source ended before the {n:,} decks asked for.")
    return judge(counts, level, stream.unit, notes)
