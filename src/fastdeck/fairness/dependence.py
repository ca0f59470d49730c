"""Tests across decks: does one deck tell anything about another?"""

import math
from collections.abc import Iterator

import numpy as np

from fastdeck.fairness.audited_deck import AuditedDeck
from fastdeck.fairness.counts import Counts
from fastdeck.fairness.outcome import Outcome, how_often
from fastdeck.fairness.tables import VARIANTS, draw_ranges
from fastdeck.fairness.tails import Tail, special, upper_tail, worst_cell

_HASH_CLASH = 2.0**-64
_SPARSE = 0.01  # below this many further copies of a repeated deck, repeats are Poisson


def lag_scan(counts: Counts) -> Iterator[Outcome]:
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
    """The log of the chance that so many fair rows are all the same."""
    gammaln, dealt = special().gammaln, deck.dealt
    if deck.whole:
        return (rows - 1) * float(gammaln(deck.copies + 1).sum() - gammaln(dealt + 1))
    # The sum over rows of their chance to that power, built up one kind of card at a time.
    ways = np.full(dealt + 1, -np.inf)
    ways[0] = 0
    for copies in deck.copies.tolist():
        before, ways = ways, ways.copy()
        for taken in range(1, min(copies, dealt) + 1):
            weight = rows * (gammaln(copies + 1) - gammaln(copies - taken + 1)) - gammaln(taken + 1)
            ways[taken:] = np.logaddexp(ways[taken:], before[:-taken] + weight)
    every_row = gammaln(deck.size + 1) - gammaln(deck.size - dealt + 1)
    return float(ways[dealt] + gammaln(dealt + 1) - rows * every_row)


def repeats(counts: Counts) -> Iterator[Outcome]:
    deck, seen = counts.deck, counts.equal_pairs
    if counts.sorted_hands and not deck.distinct:  # such hands differ in their number of orders
        return
    (sizes, log_orders), log_equal = np.array(counts.groups).T, log_chance_alike(deck, 2)
    pairs, chances = sizes * (sizes - 1) / 2, np.exp(log_equal + log_orders) + _HASH_CLASH
    expected, log_further = float(pairs @ chances), log_chance_alike(deck, 3) - log_equal
    if max(size * math.exp(log_further + orders) for size, orders in counts.groups) < _SPARSE:
        more = float(special().gammainc(seen, expected)) if seen else 1.0
        fewer = float(special().gammaincc(seen + 1, expected))
    elif deck.whole or deck.distinct:
        # All rows are equally likely, so only three equal rows tie the pairs together.
        variances = pairs * chances * (1 - chances)
        variance, third = variances.sum(), variances @ (1 + 2 * chances * (sizes - 3))
        more = upper_tail(seen - expected, variance, third)
        fewer = upper_tail(expected - seen, variance, -third)
    else:
        return
    # Too few repeats count only where a fair shuffle could not do without them.
    p = min(1.0, 2 * min(more, fewer)) if expected > 100 else more
    fair = f"{expected:,.0f}" if expected >= 10 else f"{expected:.2g}"
    finding = f"{seen:,} pairs of decks are equal, against {fair} if fair"
    cause = "Some orders are likelier than others."
    if is_signature := seen > 10 * expected:
        cause = (
            f"The decks repeat as if there were only about 2^{math.log2(pairs.sum() / seen):.0f} "
            "of them: the generator is seeded afresh from a small seed or the clock, or part of "
            "the record is duplicated."
        )
    elif seen <= expected:
        cause = "The decks avoid repeats, as when they are counted off or deduplicated."
    tail = Tail(p, float(special().kl_div(seen, expected)))
    yield Outcome("repeated decks", tail, finding, cause, is_signature)
