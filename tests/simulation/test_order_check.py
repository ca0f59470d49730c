"""An exact answer is refused if it depends on the order within a round, and only then."""

import functools
import math
import random
from collections import defaultdict
from fractions import Fraction
from itertools import permutations, product

import numpy as np
import pytest

import fastdeck as fd
from fastdeck.distinct.counting import has_few_orders

of = fd.Dealer.from_deck


def refuses(statistic, dealer, message="depends on the order", **options):
    with pytest.raises(fd.FastdeckError, match=message):
        fd.simulate(statistic, dealer, exact=True, **options)


def test_among_the_deals_that_a_rare_condition_keeps():
    def four_aces(deals):
        return (deals.cards >= 48).sum(axis=1) == 4

    refuses(lambda deals: deals.cards[:, 0] >= 48, of(range(52), 5), where=four_aces)


def test_in_a_rare_deal_of_a_deck_with_copies():
    refuses(lambda deals: (deals.cards[:, :4] == 1).all(1), of([0] * 36 + [1] * 4, 5))


def test_in_a_jackpot():
    ticket = np.isin(np.arange(32), [3, 11, 17, 22, 25, 29])
    refuses(lambda deals: fd.tally(deals.cards[:, :6], ticket * 1) == 6, of(range(32), 7))


@pytest.mark.parametrize("order", [[4, 3, 2, 1, 0], [1, 0, 2, 4, 3]])
@pytest.mark.parametrize("paid", [-1, 1, 800.5])
def test_in_a_bonus_for_one_order_of_a_rare_hand(order, paid):
    royal = np.array([0, 1, 2, 4, 8])
    has = np.isin(np.arange(52), royal) * 1

    def bonus(deals):
        cards = deals.cards
        return (cards.max(1) > 20) * 2 + paid * (fd.tally(cards, has) == 5) * (
            1 + (cards == royal[order]).all(1)
        )

    refuses(bonus, of(range(52), 5))


def test_in_a_hand_that_counts_only_in_falling_order():
    refuses(lambda deals: (deals.cards == [9, 7, 5, 3, 2, 1]).all(1), of(range(20), 6))


@pytest.mark.parametrize(("small", "large"), [(1, 30_000), (0.5, 30_000), (1, 10**7)])
def test_beside_a_large_value_in_float32(small, large):
    def paid(deals):
        first, second = fd.ranks(deals.cards).T
        return (small * (first == 12) + large * (first == second)).astype(np.float32)

    refuses(paid, of(range(52), 2))


def test_in_functions_that_keep_a_buffer_or_change_the_cards():
    buffer = np.empty(1 << 16, bool)

    def first_is_high(deals):
        return np.greater(deals.cards[:, 0], 9, out=buffer[: len(deals)])

    def ranks_in_place(deals):
        deals.cards >>= 2
        return deals.cards.sum(axis=1)

    refuses(first_is_high, of(range(20), 3))
    refuses(ranks_in_place, of(range(20), 3), "where depends", where=first_is_high)
    assert fd.simulate(ranks_in_place, of(range(20), 6), exact=True).fraction == 12


def test_a_statistic_of_other_rows_is_refused():
    refuses(lambda deals: deals.cards[:, 0].cumsum(), of(range(9), [1, 1]), "other rows")


@pytest.mark.parametrize("kind", [np.float32, np.float64])
@pytest.mark.parametrize("batch", [None, 1])
def test_values_that_cancel_are_not_taken_for_order(kind, batch):
    values, dealer = np.array([0.1, 0.2, -0.3], kind), of([0, 1, 2] * 3, 3)
    found = fd.simulate(lambda d: values[d.cards].sum(axis=1), dealer, exact=True, batch=batch)
    assert abs(found.mean) < 1e-7


@pytest.mark.parametrize("seed", range(120))
def test_random_dependence_against_brute_force(seed):
    """A statistic of the sets of cards is changed in a few orders, which a condition may hide."""
    rng = random.Random(seed)
    deck = [rng.randrange(rng.choice([2, 3, 8])) for _ in range(rng.randint(5, 7))]
    rounds = rng.choice([[2], [3], [4], [2, 2], [1, 3], [3, 2], [5]])
    dealt = np.array(list(permutations(deck, sum(rounds))), np.uint8)
    places = 8 ** np.arange(sum(rounds))
    in_statistic, in_where = (
        rng.choices(dealt @ places, k=rng.choice(n)) for n in ([0, 1], [0, 0, 1])
    )

    def statistic(cards):
        return cards[:, : rounds[0]].max(axis=1) + np.isin(cards @ places, in_statistic)

    def where(cards):
        return (cards.sum(axis=1) % 3 > 0) ^ np.isin(cards @ places, in_where)

    kept, answers = where(dealt), defaultdict(set)
    for row, answer in zip(dealt.tolist(), np.where(kept, statistic(dealt), 99), strict=True):
        answers[(*sorted(row[: rounds[0]]), *sorted(row[rounds[0] :]))].add(answer)
    call = lambda deals: statistic(deals.cards), of(deck, rounds)
    options = {"where": lambda deals: where(deals.cards), "batch": rng.choice([None, 37])}
    if max(map(len, answers.values())) > 1:
        refuses(*call, **options)
    elif kept.any():
        truth = Fraction(int(statistic(dealt)[kept].sum()), int(kept.sum()))
        assert fd.simulate(*call, exact=True, **options).fraction == truth


def test_one_order_in_ten_million_is_found():
    order = [0, 3, 0, 9, 4, 1, 1]
    refuses(lambda deals: (deals.cards == order).all(1), of(list(range(10)) * 7, 7))


def test_a_slow_statistic_is_spared_the_proof():
    rows = []
    fd.simulate(
        lambda d: rows.append(len(d)) or d.cards.max(1), of(range(12), 6), exact=True, batch=50
    )
    assert max(rows) <= 50 and 2 * math.comb(12, 6) < sum(rows) < 6000


@pytest.mark.parametrize("copies", [[1] * 5, [1, 2, 4], [3, 3], [9, 1]])
@pytest.mark.parametrize("size", [1, 3, 5])
def test_orders_are_counted_exactly(copies, size):
    rows = product(range(len(copies)), repeat=size)
    count = sum(all(row.count(kind) <= n for kind, n in enumerate(copies)) for row in rows)
    assert has_few_orders(copies, size, count) and not has_few_orders(copies, size, count - 1)


@pytest.mark.parametrize("rounds", [12, [1] * 12])
def test_a_seat_that_is_too_rare_to_deal_is_still_listed(rounds, monkeypatch, tmp_path):
    monkeypatch.setattr("fastdeck.holdings.combined_choice._PILOT_WORK", 1 << 16)
    library = fd.Deck.from_counts({"Land": 60, "Other": 940})
    dealer = of(library, rounds, hands={0: fd.Holding.count("Land", "11+")})
    with pytest.raises(ValueError, match="too rare to find"):
        dealer.deal(1)

    def run(lands):
        def has_so_many(deals):
            return (deals.cards == 0).sum(axis=1) == lands

        return fd.simulate(has_so_many, dealer, exact=True, checkpoint=tmp_path / "run").fraction

    twelve, eleven = math.comb(60, 12), math.comb(60, 11) * 940
    assert run(12) == run(12) == Fraction(twelve, twelve + eleven)
    with pytest.raises(ValueError, match="lands has changed"):
        run(11)
    refuses(lambda deals: deals.numbers > 2**20, dealer, "more than the cards|the cards alone")
    if rounds == 12:
        refuses(lambda deals: deals.cards[:, 0] == 0, dealer)


@pytest.mark.parametrize("function", [fd.simulate, functools.partial(fd.histogram, bins=2)])
@pytest.mark.parametrize(
    "statistic",
    [
        lambda deals: (deals.cards == fd.parse_cards("Qs As Ts Ks Js")).all(axis=1),
        lambda deals: (deals.cards == "As").any(axis=1),
    ],
)
def test_an_answer_that_never_varied_needs_every_order_to_have_been_tried(function, statistic):
    with pytest.raises(ValueError, match=r"not every order|depends on the order"):
        function(statistic, fd.Dealer.from_deck(fd.Deck(), 5), exact=True)
