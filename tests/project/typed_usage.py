"""Calls that work, and so must pass strict mypy. `make lint` checks them, and a test runs them."""

from typing import assert_type

import numpy as np
from numpy.typing import NDArray

import fastdeck as fd
from fastdeck.typing import Cards, CardsLike, Rng


def best_deal(board: CardsLike, rng: Rng) -> fd.Deals:
    dealer = fd.Dealer("holdem", np.int64(2), board=board, rng=rng)
    deals = dealer.deal(np.int64(5))
    assert_type(deals.numbers, NDArray[np.uint64])
    assert_type(deals.showdown().shares, NDArray[np.float64])
    assert_type(dealer[deals.numbers[0]].hands, Cards)
    return deals[np.argmax(deals.showdown().scores[:, 0])]


def by_group() -> fd.Estimate:
    dealer = fd.Dealer("holdem", 2)
    found = fd.simulate(
        lambda deals: deals.showdown().shares[:, 0],
        dealer,
        10_000,
        by=lambda deals: fd.starting_hands(deals.hand(0)),
        names=fd.STARTING_HANDS,
    )
    assert_type(found, fd.Groups)
    assert_type(fd.simulate(lambda deals: deals.board, dealer, 10), fd.Estimate)
    return found["AKs"]


def one_hand() -> fd.Category:
    hand = fd.Deck(rng=[4, 99]).shuffle().draw(np.int64(7))
    assert_type(hand[:5], fd.Hand)
    assert_type(fd.evaluate(fd.deal(3, 7)), NDArray[np.int16])
    assert_type(fd.describe(hand), fd.Description)
    assert_type(fd.equity(["AK", fd.Range("22")], trials=10).equity, NDArray[np.float64])
    return fd.category(assert_type(fd.evaluate(hand), np.int16))
