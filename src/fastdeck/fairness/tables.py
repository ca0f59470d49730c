"""Tests on tables of counts: where cards land, how they pair, and the draws behind them."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from fastdeck.cards.names import SUIT_WORDS
from fastdeck.fairness.counts import VARIANTS, Counts
from fastdeck.fairness.outcome import Outcome, how_often
from fastdeck.fairness.sorted_hands import HandPlace
from fastdeck.fairness.tails import chi_square, either, worst_cell


def card_by_position(counts: Counts) -> Iterator[Outcome]:
    """Test whether each card lands in each position as often as it should."""
    deck = counts.deck
    n = counts.n
    size = deck.size
    dealt = deck.dealt
    kinds = deck.kinds
    residuals = (counts.places - n * deck.shares) / np.sqrt(n * deck.shares)
    # Dealing without replacement stretches the contrasts between positions and shrinks each
    # card's total, to nothing for a whole deck. So Pearson's statistic has two parts.
    totals = residuals.mean(axis=0)
    statistic = ((residuals - totals) ** 2).sum() * (size - 1) / size
    freedom = (dealt - 1) * (kinds - 1)
    if not deck.whole:
        statistic += dealt * (totals**2).sum() * (size - 1) / (size - dealt)
        freedom += kinds - 1
    cell = worst_cell(counts.places, n, deck.shares)
    position, kind = cell.at
    tail = either(chi_square(statistic, freedom), cell.tail)
    finding = how_often(deck.names[kind], f"lands {deck.place(position)}", cell.ratio)
    cause = (
        "Where a card lands depends on where it starts. That happens when each card is swapped "
        "with any position rather than one not yet settled, when a sort has a random comparator, "
        "and when a card takes the nearest free slot."
    )
    is_fixed = bool((counts.places == n).any())
    if is_fixed:
        cause = (
            "A position always holds the same card: it is never shuffled, or the deals were made "
            "with known cards."
        )
    yield Outcome("card by position", tail, finding, cause, is_fixed)


def _hand_name(hand: HandPlace) -> str:
    return f"cards {hand.start + 1} to {hand.stop}"


def card_by_hand(counts: Counts) -> Iterator[Outcome]:
    """Test how often each sorted hand holds each card.

    Sorting spreads a bias over a hand's positions, so they are added up.
    """
    deck = counts.deck
    hands = list(counts.sorted_hands)
    if not hands or not deck.distinct:
        return
    sizes = np.array([hand.size for hand in hands])
    held = [counts.places[hand.start : hand.stop].sum(axis=0) for hand in hands]
    cell = worst_cell(held, counts.n, sizes[:, None] / deck.size)
    hand, kind = cell.at
    yield Outcome(
        "card by hand",
        cell.tail,
        how_often(deck.names[kind], f"is among {_hand_name(hands[hand])}", cell.ratio),
        "Some hands are favoured with certain cards: the shuffle is biased, some cards were "
        "fixed, or the deals were picked by a condition.",
        is_signature=True,
    )


def suit_lengths(counts: Counts) -> Iterator[Outcome]:
    """Test how often each sorted hand has each length in each suit."""
    deck = counts.deck
    hands = list(counts.sorted_hands)
    if not hands or not deck.distinct or not deck.has_suits:
        return
    lengths = np.array(list(counts.sorted_hands.values()))
    in_suit = np.bincount(np.frombuffer(deck.cards, np.uint8) % 4, minlength=4).tolist()
    chances = np.zeros(lengths.shape)
    for hand, suit, length in np.ndindex(chances.shape):
        hand_size = hands[hand].size
        if length <= hand_size:
            others = math.comb(deck.size - in_suit[suit], hand_size - length)
            ways = math.comb(in_suit[suit], length) * others
            chances[hand, suit, length] = ways / math.comb(deck.size, hand_size)
    cell = worst_cell(lengths, lengths.sum(axis=2, keepdims=True), chances)
    hand, suit, length = cell.at
    subject = f"the hand of {_hand_name(hands[hand])}"
    yield Outcome(
        "suit lengths",
        cell.tail,
        how_often(subject, f"has {length} in {SUIT_WORDS[suit]}", cell.ratio),
        "The hands are too flat or too wild, as when tricks are gathered and hardly shuffled, "
        "or the deals were picked by shape.",
        is_signature=True,
    )


def pair_order(counts: Counts) -> Iterator[Outcome]:
    """Test which card of each pair lies ahead, in whole decks of different cards."""
    deck = counts.deck
    n = counts.n
    size = deck.size
    if counts.variants < len(VARIANTS) or size < 3:
        return
    upper = np.triu(np.ones((size, size)), 1)
    signs = upper * (2 * counts.ahead - n) / np.sqrt(n)
    # The signs' covariance has eigenvalue (size + 1) / 3 along the cards' mean positions, and
    # 1 / 3 in every other direction.
    along = ((signs.sum(axis=1) - signs.sum(axis=0)) ** 2).sum() / size
    drift = chi_square(3 * along / (size + 1), size - 1)
    rest = chi_square(3 * ((signs**2).sum() - along), (size - 1) * (size - 2) // 2)
    cell = worst_cell(counts.ahead, n, upper / 2)
    first, second = (deck.names[kind] for kind in cell.at)
    yield Outcome(
        "order of pairs",
        either(drift, rest, cell.tail),
        how_often(first, f"lies ahead of {second}", cell.ratio),
        "Cards keep a trace of their starting order, as after too few moves or swaps, or a sort "
        "with a random comparator.",
    )


def next_card(counts: Counts) -> Iterator[Outcome]:
    """Test how often each card directly follows each other card."""
    deck = counts.deck
    size = deck.size
    if not deck.distinct or deck.dealt < 2:
        return
    chance = (deck.dealt - 1) / (size * (size - 1))
    cell = worst_cell(counts.follows, counts.n, chance * (1 - np.eye(size)))
    first, second = (deck.names[kind] for kind in cell.at)
    yield Outcome(
        "next card",
        cell.tail,
        how_often(second, f"follows {first}", cell.ratio),
        "Cards stick together, as after cuts or an overhand shuffle.",
    )


def draw_ranges(counts: Counts) -> NDArray[np.bool_]:
    """Mark, by variant and position, the positions that Fisher-Yates may swap it with."""
    position, other = np.indices((counts.deck.dealt, counts.deck.kinds))
    return np.array([other >= position, other <= position, other <= position])[: counts.variants]


def draws(counts: Counts) -> Iterator[Outcome]:
    """Test the draws by which each variant of Fisher-Yates would have made the decks.

    Each order has one list of draws, and for a fair shuffle they are uniform and independent.
    """
    for variant, table, allowed in zip(VARIANTS, counts.draws, draw_ranges(counts), strict=False):
        bounds = allowed.sum(axis=1, keepdims=True)
        expected = counts.n / bounds
        statistic = (allowed * (table - expected) ** 2 / expected).sum()
        cell = worst_cell(table, counts.n, allowed / bounds)
        position, other = cell.at
        swap = "stays put" if position == other else f"swaps with {other + 1}"
        yield Outcome(
            f"{variant} draws",
            either(chi_square(statistic, int((bounds - 1).sum())), cell.tail),
            how_often(f"position {position + 1}", swap, cell.ratio),
            "If this is Fisher-Yates, its random indices are uneven: a short random word taken "
            "modulo the bound, a rounded float, or a bound that is off by one.",
        )
