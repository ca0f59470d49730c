"""`probability` past 2**63 hands, against closed forms and against listing every hand."""

import functools
import itertools
import math
import operator
import random
from fractions import Fraction

import numpy as np
import pytest

import fastdeck as fd
from fastdeck import Holding
from fastdeck.holdings import combined_choice, large_counts

LIBRARY = fd.Deck.from_counts({"Land": 37, "Other": 62})


def dealer_of(deck, size, holding, **options):
    return fd.Dealer.from_deck(deck, size, hands=[holding], **options)


def hypergeometric(copies, cards, size, amounts):
    ways = sum(math.comb(copies, n) * math.comb(cards - copies, size - n) for n in amounts)
    return Fraction(ways, math.comb(cards, size))


def test_five_lands_in_eighteen_cards():
    found = dealer_of(LIBRARY, 18, Holding.count("Land", "5+")).probability
    assert (
        found == hypergeometric(37, 99, 18, range(5, 19)) and round(float(found), 8) == 0.88646592
    )


def test_half_of_the_largest_deck():
    found = dealer_of(fd.Deck(packs=78), 2000, Holding.count("A", "150-160")).probability
    assert found == hypergeometric(312, 4056, 2000, range(150, 161))


def test_every_one_of_many_cards_by_inclusion_and_exclusion():
    deck = fd.Deck.from_counts({f"card {k}": 4 for k in range(30)})
    every = functools.reduce(operator.and_, (Holding.count(name, "1+") for name in deck.labels))
    ways = sum((-1) ** k * math.comb(30, k) * math.comb(120 - 4 * k, 80) for k in range(31))
    assert dealer_of(deck, 80, every).probability == Fraction(ways, math.comb(120, 80))


def test_a_running_count_in_a_shoe():
    shoe = fd.Deck(packs=8)
    hi_lo = shoe.values({"2 3 4 5 6": 1, "T J Q K A": -1})
    ways = sum(
        math.comb(160, low) * math.comb(160, high) * math.comb(96, 100 - low - high)
        for low in range(101)
        for high in range(min(low - 10, 100 - low) + 1)
    )
    found = dealer_of(shoe, 100, Holding.total(hi_lo, "10+")).probability
    assert found == Fraction(ways, math.comb(416, 100))


def test_a_hand_too_rare_to_deal_has_its_probability(monkeypatch):
    monkeypatch.setattr(combined_choice, "_PILOT_WORK", 1 << 16)
    dealer = dealer_of(LIBRARY, 20, Holding.count("Land", 20))
    assert dealer.probability == hypergeometric(37, 99, 20, [20])
    for deal in (lambda: dealer.deal(1), lambda: dealer.deal(99), dealer.table, lambda: dealer[0]):
        with pytest.raises(ValueError, match="too rare to find"):
            deal()
    with pytest.raises(ValueError, match="no deal fits"):
        dealer_of(LIBRARY, 50, Holding.count("Land", 38))


def random_holding(rng, cards, depth=3):
    if depth and rng.random() < 0.8:
        a, b = (random_holding(rng, cards, depth - 1) for _ in range(2))
        return rng.choice([a | b, a & b, a & ~b, ~a | (b & Holding())])
    if rng.random() < 0.5:
        return Holding.count(np.uint8(rng.sample(cards, 4)), rng.choice([1, "2+", "0-1", "2-3"]))
    values = [rng.randrange(-3, 4) / 2 for _ in range(52)]
    return Holding.total(values, rng.choice([0.5, "1+", (None, 0), (-2, 1.5)]))


@pytest.mark.parametrize("seed", range(40))
def test_against_every_hand(seed, monkeypatch):
    monkeypatch.setattr(combined_choice, "diagram_of", lambda *seat: None)
    monkeypatch.setattr(combined_choice, "_PILOT_WORK", 1 << 16)
    rng = random.Random(seed)
    unseen, size = rng.choices(range(8), k=13), rng.randrange(1, 9)
    holding = Holding([51]) & random_holding(rng, [*range(8), 51])
    fits = holding.fits([[51, *hand] for hand in itertools.combinations(unseen, size)])
    if fits.any():
        found = dealer_of([*unseen, 51], size + 1, holding).probability
        assert found == Fraction(int(fits.sum()), len(fits))
    else:
        with pytest.raises(ValueError, match="no deal fits"):
            dealer_of([*unseen, 51], size + 1, holding)


def test_too_much_work_is_refused(monkeypatch):
    monkeypatch.setattr(large_counts, "_MOST_STEPS", 10)
    with pytest.raises(ValueError, match="cannot be counted"):
        _ = dealer_of(LIBRARY, 18, Holding.count("Land", "5+")).probability
