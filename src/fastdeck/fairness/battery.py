"""The battery, which runs every test that applies and gives a verdict with a likely cause."""

import math
from typing import NamedTuple

from fastdeck._support.progress import Progress
from fastdeck.errors import InputError
from fastdeck.fairness import dependence, patterns, sorted_hands, tables
from fastdeck.fairness.counts import LAG_SAMPLE, WINDOW, Counts
from fastdeck.fairness.outcome import Outcome
from fastdeck.fairness.report import Report, Result
from fastdeck.fairness.tails import Tail, bias_in_reach, least_of

_AS_CODES = "The tests of ranks and suits took the numbers to run 2c, 2d, 2h, 2s, 3c and so on."
_TESTS = (
    tables.card_by_position,
    tables.card_by_hand,
    tables.suit_lengths,
    tables.pair_order,
    tables.next_card,
    patterns.permutation_patterns,
    patterns.neighbour_patterns,
    tables.draws,
    dependence.lag_scan,
    dependence.repeats,
)
_SIGNATURES = (  # the surest first
    {"cards intact"},
    {"cycles"},
    {"successions"},
    {"repeated decks"},
    {"card by hand", "suit lengths"},
    {"card by position"},
)
_NEARLY = 0.6  # a test with more than this share of the greatest surprise is not well behind


class _Outcomes(NamedTuple):
    """The outcomes of some tests, by what they are about."""

    general: list[Outcome]  # of any shuffle
    narrow: list[Outcome]  # of ranks and suits
    asked: list[Outcome]  # of the game, of the user's own, or of the deals' order

    def in_order(self) -> list[Outcome]:
        """List them all, as the report does."""
        return [*self.general, *self.narrow, *self.asked]


def _cards_intact(counts: Counts, faults: tuple[str, ...]) -> Outcome:
    """Fail if any row is faulty. No fair shuffle has one, so this takes no share of the level."""
    name = "cards intact"
    if not counts.faulty:
        return Outcome(name, Tail(1.0, 0.0), "no deck loses or repeats a card", "")
    total = counts.n + counts.faulty
    return Outcome(
        name,
        Tail(0.0, math.inf),
        f"{faults[0]} ({counts.faulty:,} of {total:,} decks are faulty)",
        "The shuffle overwrites cards or draws with replacement, or the record is damaged. If "
        "the rows come from another deck or a shoe of several packs, name that deck. If some "
        "deals are unfinished, audit only the cards that every row has.",
        is_signature=True,
    )


def _run_tests(counts: Counts, progress: Progress) -> _Outcomes:
    """Run every test that applies, but for that of faulty rows."""
    general = [outcome for test in _TESTS for outcome in test(counts)]
    narrow: list[Outcome] = []
    if counts.ranks_and_suits:
        narrow.extend(counts.ranks_and_suits.outcomes(counts.places, counts.n))
    asked = list(counts.survey.outcomes(counts.places, counts.n, progress))
    return _Outcomes(general, narrow, asked)


def _surprise(outcome: Outcome) -> float:
    return outcome.tail.surprise


def _diagnose(failed: list[Outcome]) -> Outcome:
    """Choose among the general tests. One flaw fails many of them, so signatures go first."""
    for names in _SIGNATURES:
        signatures = [test for test in failed if test.name in names and test.is_signature]
        if signatures:
            return max(signatures, key=_surprise)
    # Where a card lands is what a player feels, so it leads unless another test is well ahead.
    worst = max(failed, key=_surprise)
    for test in failed:
        if test.name == "card by position" and _surprise(test) > _NEARLY * _surprise(worst):
            return test
    return worst


def _lead(failed: _Outcomes, is_whole: bool) -> Outcome | None:
    """Choose the failure that the report leads with, if there is any.

    A rig is best put in the game's words, and a flawed algorithm is best seen in whole decks.
    """
    if not failed.in_order():
        return None
    greatest = max(map(_surprise, failed.in_order()))
    if failed.general:
        is_greatest = max(map(_surprise, failed.general)) == greatest
        if is_greatest or (is_whole and not failed.asked):
            return _diagnose(failed.general)
    leading = [test for test in failed.asked if _surprise(test) > _NEARLY * greatest]
    if leading:
        return max(leading, key=_surprise)
    return max(failed.narrow, key=_surprise)


def _notes_on_tests(counts: Counts) -> list[str]:
    """Say what the tests assumed or left out."""
    deck = counts.deck
    notes = []
    if counts.sorted_rows:
        notes.append(sorted_hands.describe(counts.sorted_rows, counts.n))
    if counts.n < deck.fewest_decks:
        notes.append(f"The other tests need {deck.fewest_decks:,} sound decks.")
    else:
        if counts.ranks_and_suits and not deck.has_suits:
            notes.append(_AS_CODES)
        if not (deck.whole and deck.distinct):
            notes.append("Tests that need a whole deck of different cards were left out.")
    if counts.n > LAG_SAMPLE:
        notes.append(
            f"Repeats were sought within each window of {WINDOW:,} decks, and lags in the first "
            f"{LAG_SAMPLE:,} of each."
        )
    return notes


def judge(counts: Counts, level: float, unit: str, notes: list[str], progress: Progress) -> Report:
    """Run the battery on the counts, and report. `unit` is what the source calls a row."""
    deck = counts.deck
    n = counts.n
    if n >= deck.fewest_decks:
        outcomes = _run_tests(counts, progress)
        tries = len(outcomes.in_order())
        cell_level = level / (2 * tries * counts.places.size)
        unseen = bias_in_reach(n, float(deck.shares.min()), cell_level)
    elif counts.faulty:
        outcomes = _Outcomes([], [], [])
        tries = 1
        unseen = None
    else:
        raise InputError(
            f"too few decks: {n:,} cannot show that a shuffle of {deck.size:,} cards is fair; "
            f"the audit needs at least {deck.fewest_decks:,}"
        )
    faults = tuple(f"{unit} {fault.number} {fault.description}" for fault in counts.faults)
    outcomes.general.insert(0, _cards_intact(counts, faults))

    def fails(test: Outcome) -> bool:
        return least_of(test.tail.p, tries) < level

    failed = _Outcomes(
        general=list(filter(fails, outcomes.general)),
        narrow=list(filter(fails, outcomes.narrow)),
        asked=list(filter(fails, outcomes.asked)),
    )
    lead = _lead(failed, deck.whole)
    tests = outcomes.in_order()
    return Report(
        p_value=least_of(min(test.tail.p for test in tests), tries),
        level=level,
        n=n + counts.faulty,
        tests=tuple(
            Result(test.name, test.tail.p, not fails(test), test.finding) for test in tests
        ),
        largest_bias=lead.finding if lead else None,
        likely_cause=lead.cause if lead else None,
        unseen_bias=unseen,
        faults=faults,
        notes=(*notes, *_notes_on_tests(counts)),
        cards=tuple(deck.names),
        deck_size=deck.size,
        counts=counts.places.T.copy(),
        expected=n * deck.shares,
    )
