"""Tests across decks: does one deck tell anything about another?"""

import math
from collections.abc import Iterator

import numpy as np

from fastdeck.fairness.audited_deck import AuditedDeck
from fastdeck.fairness.counts import VARIANTS, Counts
from fastdeck.fairness.outcome import Outcome, how_often
from fastdeck.fairness.tables import draw_ranges
from fastdeck.fairness.tails import Tail, special, upper_tail, worst_cell

_HASH_CLASH = 2.0**-64
_SPARSE = 0.01  # below this many further copies of a repeated deck, repeats are Poisson
_SURE_TO_REPEAT = 100  # too few repeats count only where a fair shuffle has more pairs than this
_SMALL_SEED = 10  # so many times the expected repeats have hardly any other cause


def lag_scan(counts: Counts) -> Iterator[Outcome]:
    """Find the position and the lag at which cards or draws match least as they should."""
    deck = counts.deck
    chances = np.full(counts.matches.shape[:2], (deck.shares**2).sum())
    if counts.variants:
        chances[1:] = 1 / draw_ranges(counts).sum(axis=2)
    cell = worst_cell(counts.matches, counts.lag_pairs, chances[..., None])
    table, position, lag = cell.at
    what = f"{VARIANTS[table - 1]} draw" if table else "card"
    yield Outcome(
        "lag scan",
        cell.tail,
        how_often(
            f"the {what} at position {position + 1}",
            f"matches in decks {lag + 1} apart",
            cell.ratio,
        ),
        "Decks depend on earlier ones: random numbers are used again, the generator has a short "
        "period or is reseeded, or a weak shuffle starts from the last deck's order.",
    )


def log_chance_alike(deck: AuditedDeck, rows: int) -> float:
    """Return the log of the chance that so many fair rows are all the same."""
    gammaln = special().gammaln
    dealt = deck.dealt
    if deck.whole:
        return (rows - 1) * float(gammaln(deck.copies + 1).sum() - gammaln(dealt + 1))
    # The sum over rows of their chance to that power, built up one kind of card at a time.
    ways = np.full(dealt + 1, -np.inf)
    ways[0] = 0
    for copies in deck.copies.tolist():
        before = ways.copy()
        for taken in range(1, min(copies, dealt) + 1):
            weight = rows * (gammaln(copies + 1) - gammaln(copies - taken + 1)) - gammaln(taken + 1)
            ways[taken:] = np.logaddexp(ways[taken:], before[:-taken] + weight)
    every_row = gammaln(deck.size + 1) - gammaln(deck.size - dealt + 1)
    return float(ways[dealt] + gammaln(dealt + 1) - rows * every_row)


def _repeats_cause(seen: int, expected: float, pairs: float) -> str:
    """Explain why so many of all the `pairs` of decks might be equal."""
    if seen > _SMALL_SEED * expected:
        return (
            f"The decks repeat as if there were only about 2^{math.log2(pairs / seen):.0f} "
            "of them: the generator is seeded afresh from a small seed or the clock, or part of "
            "the record is duplicated."
        )
    if seen <= expected:
        return "The decks avoid repeats, as when they are counted off or deduplicated."
    return "Some orders are likelier than others."


def repeats(counts: Counts) -> Iterator[Outcome]:
    """Test the number of pairs of equal decks, if its law is known."""
    deck = counts.deck
    seen = counts.equal_pairs
    if counts.sorted_hands and not deck.distinct:  # such hands differ in their number of orders
        return
    sizes, log_orders = np.array(counts.groups).T
    log_equal = log_chance_alike(deck, 2)
    pairs = sizes * (sizes - 1) / 2
    chances = np.exp(log_equal + log_orders) + _HASH_CLASH
    expected = float(pairs @ chances)

    log_further = log_chance_alike(deck, 3) - log_equal
    further_copies = max(
        group.size * math.exp(log_further + group.log_orders) for group in counts.groups
    )
    if further_copies < _SPARSE:
        as_many = float(special().gammainc(seen, expected)) if seen else 1.0
        as_few = float(special().gammaincc(seen + 1, expected))
    elif deck.whole or deck.distinct:
        # All rows are equally likely, so only three equal rows tie the pairs together.
        variances = pairs * chances * (1 - chances)
        variance = variances.sum()
        third = variances @ (1 + 2 * chances * (sizes - 3))
        as_many = upper_tail(seen - expected, variance, third)
        as_few = upper_tail(expected - seen, variance, -third)
    else:
        return
    p = min(1.0, 2 * min(as_many, as_few)) if expected > _SURE_TO_REPEAT else as_many

    fair = f"{expected:,.0f}" if expected >= 10 else f"{expected:.2g}"
    yield Outcome(
        "repeated decks",
        Tail(p, float(special().kl_div(seen, expected))),
        f"{seen:,} pairs of decks are equal, against {fair} if fair",
        _repeats_cause(seen, expected, pairs.sum()),
        is_signature=seen > _SMALL_SEED * expected,
    )
