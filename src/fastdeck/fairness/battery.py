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
    )


def _diagnose(counts: Counts, failed: list[Outcome]) -> tuple[str, str]:
    """The largest bias and its likely cause. One flaw fails many tests, so signatures go first."""
    by_name = {outcome.name: outcome for outcome in failed}
    worst = max(failed, key=lambda outcome: outcome.tail.surprise)
    if counts.faulty:
        return worst.finding, worst.cause
    if "cycles" in by_name and patterns.cycle_count(counts) == counts.n:
        return by_name["cycles"].finding, (
            "Every deck is one cycle, so no card ever stays in place: Fisher-Yates with a bound "
            "that is off by one (Sattolo's algorithm)."
        )
    if "successions" in by_name and counts.follows.trace(1) > 0.75 * counts.follows.sum():
        return by_name["successions"].finding, "The deck is only cut, or is hardly shuffled."
    repeated = by_name.get(dependence.REPEATS)
    if repeated and counts.equal_pairs > 10 * dependence.repeats_expected(counts):
        bits = math.log2(dependence.pairs_compared(counts) / counts.equal_pairs)
        return repeated.finding, (
            f"The decks repeat as if there were only about 2^{bits:.0f} of them: the generator is "
            "seeded afresh from a small seed or the clock, or part of the record is duplicated."
        )
    if by_hand := [by_name[n] for n in (tables.BY_HAND, tables.SUIT_LENGTHS) if n in by_name]:
        worst = max(by_hand, key=lambda outcome: outcome.tail.surprise)
        return worst.finding, worst.cause
    if tables.POSITION in by_name and (counts.places == counts.n).any():
        return by_name[tables.POSITION].finding, (
            "A position always holds the same card: it is never shuffled, or the deals were made "
            "with known cards."
        )
    # Where a card lands is what a player feels, so it leads unless another test is well ahead.
    position = by_name.get(tables.POSITION)
    if position and position.tail.surprise > 0.6 * worst.tail.surprise:
        worst = position
    return worst.finding, worst.cause


def _lead(
    counts: Counts, failed: list[Outcome], narrow: list[Outcome], asked: list[Outcome]
) -> tuple[str, str]:
    """A rig is best put in the game's words, and a flawed algorithm is best seen in whole decks."""

    def surprise(outcome: Outcome) -> float:
        return outcome.tail.surprise

    general = [outcome for outcome in failed if outcome not in narrow + asked]
    narrow, asked = ([each for each in group if each in failed] for group in (narrow, asked))
    most = max(map(surprise, failed))
    if general and ((counts.deck.whole and not asked) or max(map(surprise, general)) == most):
        return _diagnose(counts, general)
    leading = [outcome for outcome in asked if surprise(outcome) > 0.6 * most]
    worst = max(leading or narrow, key=surprise)
    return worst.finding, worst.cause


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
    bias, cause = _lead(counts, failed, narrow, asked) if failed else (None, None)
    return Report(
        p_value=least_of(min(outcome.tail.p for outcome in outcomes), tries),
        level=level,
        n=n + counts.faulty,
        tests=tuple(Result(o.name, o.tail.p, o not in failed, o.finding) for o in outcomes),
        largest_bias=bias,
        likely_cause=cause,
        unseen_bias=unseen,
        faults=tuple(f"{unit} {number} {fault}" for number, fault in counts.faults),
        notes=tuple(notes),
        cards=tuple(deck.names),
        deck_size=deck.size,
        counts=counts.places.T.copy(),
        expected=n * deck.shares,
    )
