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


@pytest.mark.parametrize(
    "draw", [lambda rng: fd.Deck(rng=rng).shuffle().draw(), lambda rng: fd.Shoes(1, rng=rng).draw()]
)
def test_nor_can_a_seeded_deck_or_shoes_and_the_advice_works(draw):
    def run(seed):
        return fd.simulate(lambda d: np.full(len(d), draw(seed(d))[0]), hands(), 2000, batch=500)

    with pytest.raises(ValueError, match=r"rng=\[deals.numbers\[0\], 1\]"):
        run(lambda deals: 0)
    assert run(lambda deals: [deals.numbers[0], 1]).std > 0


OTHER = fd.Dealer(rng=7)
SHARED = {
    "a slice": lambda deals: fd.Dealer(rng=7)[: len(deals)],
    "an outer dealer": lambda deals: OTHER[: len(deals)],
    "a list": lambda deals: OTHER[list(range(len(deals)))],
    "one deal": lambda deals: OTHER[3],
    "a table": lambda deals: fd.Dealer(rng=7).table(),
    "a search": lambda deals: fd.Dealer(rng=7).deal(5, where=lambda d: d.board[:, 0] > 9),
    "equity": lambda deals: fd.equity(["AhKh", "random"], trials=10, rng=7),
    "equities": lambda deals: fd.equities([["AhKh", "random"]] * 9, trials=1, rng=7),
    "an overlap": lambda deals: fd.deal(8 * len(deals), 1, rng=7, start=deals.numbers[0]),
    "on threads": lambda deals: fd.deal(10**5, 1, rng=7, start=deals.numbers[0], threads=2),
}
APART = {
    "by number": lambda deals: OTHER[deals.numbers],
    "moving on": lambda deals: OTHER.deal(5),
    "searching on": lambda deals: OTHER.deal(5, where=lambda d: d.board[:, 0] > 9),
    "twice in one batch": lambda deals: [OTHER[deals.numbers], OTHER[deals.numbers]],
    "exact equity": lambda deals: fd.equities([["AhKh", "QsQd"]], "2h7h9c", rng=7),
    "spaced": lambda deals: fd.deal(8 * len(deals), 1, rng=7, start=8 * deals.numbers[0]),
    "further": lambda deals: deals.reshuffle(deals.another(0).cards, 0),
}


def run_with(dealing):
    return fd.simulate(lambda deals: [dealing(deals), keep(deals)][1], hands(), 300, batch=100)


@pytest.mark.parametrize("name", SHARED)
def test_any_deals_that_two_batches_share_are_refused(name):
    with pytest.raises(ValueError, match="another batch"):
        run_with(SHARED[name])


@pytest.mark.parametrize("name", APART)
def test_deals_that_no_two_batches_share_are_let_be(name):
    assert run_with(APART[name]).n == 300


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
    deals = hands().deal(5)
    pile = np.arange(5, dtype=np.uint8)
    for call in (deals.another, lambda: deals.reshuffle(pile), lambda: hands().reshuffle(pile, 0)):
        with pytest.raises(TypeError, match="'k'"):
            call()

    def three_mulligans(d):
        return ~keep(d) & ~keep(d.another(0)) & ~keep(d.another(1))

    once = 1 - fd.simulate(keep, hands(), exact=True).mean
    assert_near(fd.simulate(three_mulligans, hands(), 200_000).mean, once**3, 200_000)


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
