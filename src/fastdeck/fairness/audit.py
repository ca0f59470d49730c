"""The audit's entry point."""

import contextlib
import itertools
from collections.abc import Iterator

from fastdeck._support.checks import deal_count, positive_number
from fastdeck._support.progress import Advance, Progress, check_progress, progress_bar
from fastdeck.cards.arrays import Cards
from fastdeck.dealing.deck import DeckLike, composition_of
from fastdeck.errors import InputError
from fastdeck.fairness.battery import judge
from fastdeck.fairness.counts import Counts
from fastdeck.fairness.report import Report
from fastdeck.fairness.setting import Rows, settle
from fastdeck.fairness.sources import Shuffles, open_source
from fastdeck.fairness.tails import special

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


def audit(
    source: Shuffles,
    *,
    n: int | None = None,
    deck: DeckLike | None = None,
    level: float = LEVEL,
    progress: Progress = None,
) -> Report:
    """Test whether a shuffle is fair. Needs SciPy.

    `source` is an array with a deck in each row, an iterable of such arrays or of decks, the
    path of a text or .npy file, or a function that shuffles a list in place or returns it
    shuffled. `n` is the most decks to read: all by default, or 10,000 from a function. Give it
    for a stream that never ends.

    `deck` is the cards in their starting order. Without it a function gets 0..51, and for other
    sources it is inferred. A fair shuffle fails with a chance of at most about `level`.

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
    special()  # a missing SciPy should not wait for the end of a long run
    opened = open_source(source, n, composition)
    with (
        contextlib.closing(opened.batches),
        progress_bar(progress, opened.total, "decks") as advance,
    ):
        sample, batches = _peek(_first(opened.batches, n, advance))
        if not sample:
            raise InputError("too few decks: there are none")
        setting, assumed = settle(sample, opened.composition, opened.spelling, opened.whole)
        counts = Counts(setting)
        for rows in batches:
            counts.add(rows)
        counts.close_window()
    notes = [*opened.notes, *assumed]
    if n is not None and counts.n + counts.faulty < n:
        notes.append(f"The source ended before the {n:,} decks asked for.")
    return judge(counts, level, opened.unit, notes)
