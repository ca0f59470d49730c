"""Runs every test that applies, and turns the outcomes into a verdict with a likely cause."""

import math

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


def _faults(counts: Counts, unit: str) -> Outcome:
    """No fair shuffle loses a card, so this test takes no share of the level."""
    name, total = "cards intact", counts.n + counts.faulty
    if not counts.faulty:
        return Outcome(name, Tail(1.0, 0.0), "no deck loses or repeats a card", "")
    number, fault = counts.faults[0]
    return Outcome(
        name,
        Tail(0.0, math.inf),
        f"{unit} {number} {fault} ({counts.faulty:,} of {total:,} decks are faulty)",
        "The shuffle overwrites cards or draws with replacement, or the record is damaged. If "
        "the rows come from another deck or a shoe of several packs, name that deck. If some "
        "deals are unfinished, audit only the cards that every row has.",
        is_signature=True,
    )


def _surprise(outcome: Outcome) -> float:
    return outcome.tail.surprise


def _diagnose(failed: list[Outcome]) -> Outcome:
    """One flaw fails many tests, so signatures go first."""
    for names in _SIGNATURES:
        if found := [each for each in failed if each.name in names and each.is_signature]:
            return max(found, key=_surprise)
    # Where a card lands is what a player feels, so it leads unless another test is well ahead.
    worst = max(failed, key=_surprise)
    close = [each for each in failed if _surprise(each) > 0.6 * _surprise(worst)]
    return next((each for each in close if each.name == "card by position"), worst)


def _lead(
    failed: list[Outcome], narrow: list[Outcome], asked: list[Outcome], is_whole: bool
) -> Outcome:
    """A rig is best put in the game's words, and a flawed algorithm is best seen in whole decks."""
    general = [outcome for outcome in failed if outcome not in narrow + asked]
    narrow, asked = ([each for each in group if each in failed] for group in (narrow, asked))
    most = max(map(_surprise, failed))
    if general and ((is_whole and not asked) or max(map(_surprise, general)) == most):
        return _diagnose(general)
    leading = [outcome for outcome in asked if _surprise(outcome) > 0.6 * most]
    return max(leading or narrow, key=_surprise)


def judge(counts: Counts, level: float, unit: str, notes: list[str], progress: Progress) -> Report:
    deck, n, notes = counts.deck, counts.n, list(notes)
    if counts.sorted_rows:
        notes.append(sorted_hands.describe(counts.sorted_rows, n))
    general: list[Outcome] = []  # of any shuffle
    narrow: list[Outcome] = []  # of ranks and suits
    asked: list[Outcome] = []  # of the game, of the user's own, or of the deals' order
    unseen = None
    if n >= deck.fewest_decks:
        general = [outcome for test in _TESTS for outcome in test(counts)]
        if counts.ranks_and_suits:
            narrow += counts.ranks_and_suits.outcomes(counts.places, n)
            if not deck.has_suits:
                notes.append(_AS_CODES)
        asked += counts.survey.outcomes(counts.places, n, progress)
        cell_level = level / (2 * len(general + narrow + asked) * counts.places.size)
        unseen = bias_in_reach(n, float(deck.shares.min()), cell_level)
    elif counts.faulty:
        notes.append(f"The other tests need {deck.fewest_decks:,} sound decks.")
    else:
        raise InputError(
            f"too few decks: {n:,} cannot show that a shuffle of {deck.size:,} cards is fair; "
            f"the audit needs at least {deck.fewest_decks:,}"
        )
    if general and not (deck.whole and deck.distinct):
        notes.append("Tests that need a whole deck of different cards were left out.")
    if n > LAG_SAMPLE:
        notes.append(
            f"Repeats were sought within each window of {WINDOW:,} decks, and lags in the first "
            f"{LAG_SAMPLE:,} of each."
        )
    outcomes = [_faults(counts, unit), *general, *narrow, *asked]
    tries = max(len(outcomes) - 1, 1)
    failed = [outcome for outcome in outcomes if least_of(outcome.tail.p, tries) < level]
    lead = _lead(failed, narrow, asked, deck.whole) if failed else None
    return Report(
        p_value=least_of(min(outcome.tail.p for outcome in outcomes), tries),
        level=level,
        n=n + counts.faulty,
        tests=tuple(Result(o.name, o.tail.p, o not in failed, o.finding) for o in outcomes),
        largest_bias=lead.finding if lead else None,
        likely_cause=lead.cause if lead else None,
        unseen_bias=unseen,
        faults=tuple(f"{unit} {number} {fault}" for number, fault in counts.faults),
        notes=tuple(notes),
        cards=tuple(deck.names),
        deck_size=deck.size,
        counts=counts.places.T.copy(),
        expected=n * deck.shares,
    )
