"""Cards that look independent either are so, or are refused."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from helpers import assert_near

import fastdeck as fd

LIBRARY = fd.Deck.from_counts({"Land": 24, "Other": 36})
SEEDED = {
    "shuffled": lambda n, **seed: fd.shuffled(n, **seed),
    "deal": lambda n, **seed: fd.deal(n, 2, **seed),
    "redeal": lambda n, **seed: fd.redeal(np.full((n, 2), fd.UNKNOWN), **seed),
    "reshuffle": lambda n, **seed: fd.reshuffle(np.tile(np.arange(5), (n, 1)), **seed),
    "hidden": lambda n, **seed: fd.deal_hidden(np.tile([1, 2], (n, 1)), [1, 1], **seed)[:, 0, 0],
    "dealer": lambda n, **seed: fd.Dealer("holdem", **seed).deal(n).cards,
}


def hands():
    return fd.Dealer.from_deck(LIBRARY, 7, rng=1)


@pytest.mark.parametrize("name", SEEDED)
def test_one_seed_and_start_cannot_serve_two_batches(name):
    def run(seed):
        def first_card(deals):
            return SEEDED[name](len(deals), **seed(deals))[:, 0]

        return fd.simulate(first_card, hands(), 2000, batch=500)

    for seed in (lambda _: {"rng": 0}, lambda _: {"rng": np.random.default_rng(0)}):
        with pytest.raises(ValueError, match=r"start=deals.numbers\[0\]"):
            run(seed)
    numbered = run(lambda deals: {"rng": 0, "start": deals.numbers[0]})
    assert numbered.mean == pytest.approx(SEEDED[name](2000, rng=0)[:, 0].mean())
    assert run(lambda _: {}).n == 2000


@pytest.mark.parametrize("fresh", [lambda: fd.Deck(rng=0).shuffle(), lambda: fd.Shoes(2, rng=0)])
def test_nor_can_a_seeded_deck_or_shoes(fresh):
    with pytest.raises(ValueError, match="another batch"):
        fd.simulate(lambda deals: np.full(len(deals), len(fresh())), hands(), 2000, batch=500)


def test_nor_on_threads_or_an_executor_or_in_a_search():
    def statistic(deals):
        return fd.deal(len(deals), 1, rng=0)[:, 0] < 2

    with ThreadPoolExecutor(2) as pool:
        for options in ({"threads": 2}, {"executor": pool}):
            with pytest.raises(ValueError, match="another batch"):
                fd.simulate(statistic, hands(), 2000, batch=1000, **options)
    with pytest.raises(ValueError, match="another batch"):
        hands().deal(1000, where=statistic)


def keep(deals):
    lands = (deals.cards == 0).sum(axis=1)
    return (lands >= 2) & (lands <= 4)


def test_further_deals_must_be_numbered():
    for second in (lambda d: d.another(), lambda d: d[keep(d)].another(), lambda d: d[5].another()):
        with pytest.raises(ValueError, match=r"another\(0\) and deals.another\(1\)"):
            fd.simulate(lambda d: [keep(d.another()), second(d)][0], hands(), 1000)  # noqa: B023
    with pytest.raises(ValueError, match=r"reshuffle\(piles, 1\)"):
        fd.simulate(lambda d: d.reshuffle(d.cards) == d.reshuffle(d.cards), hands(), 1000)

    def three_mulligans(d):
        return ~keep(d) & ~keep(d.another()) & ~keep(d.another(1))

    once = 1 - fd.simulate(keep, hands(), exact=True).mean
    assert_near(fd.simulate(three_mulligans, hands(), 200_000).mean, once**3, 200_000)


def test_further_deals_of_different_rows_need_no_number():
    def by_rows(deals):
        return np.array([deal.another().another().cards[0] for deal in deals])

    wanted = hands().deal(50).another().another().cards[:, 0].mean()
    assert fd.simulate(by_rows, hands(), 50).mean == pytest.approx(wanted)


def test_a_dealer_and_its_seed_skip_each_others_children():
    def keys(children):
        return [getattr(child, "seed", child).spawn_key for child in children]

    dealer, given = fd.Dealer(rng=1), np.random.SeedSequence(1)
    assert keys(dealer.spawn(2) + dealer.seed.spawn(1) + dealer.spawn(1)) == keys(given.spawn(4))
    dealer = fd.Dealer(rng=1)
    assert keys(dealer.seed.spawn(2) + dealer.spawn(1)) == [(0,), (1,), (2,)]
    assert keys(dealer.spawn(1) + dealer[0].seed.spawn(1)) == [(3,), (4,)]
    dealer = fd.Dealer()
    assert keys(dealer.spawn(2)) == keys(fd.Dealer(rng=dealer.seed).spawn(2))
    assert pickle.loads(pickle.dumps(dealer.seed)).entropy == dealer.seed.entropy


def test_two_numbers_for_two_tables_could_be_a_mask():
    with pytest.raises(ValueError, match="booleans"):
        fd.Shoes(2).reshuffle([0, 1])
