"""Threads that share objects, or first use the same things at once. With no GIL, they really do."""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import fastdeck as fd


@pytest.fixture
def together():
    barrier, interval = threading.Barrier(4), sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    with ThreadPoolExecutor(4) as pool:
        yield lambda work: list(pool.map(lambda _: (barrier.wait(), work())[1], range(4)))
    sys.setswitchinterval(interval)


def test_small_calls_on_one_dealer_take_every_deal_once(together):
    dealer = fd.Dealer(hands={0: "QQ+"}, rng=1)
    deals = [
        deal for some in together(lambda: [dealer.deal(1) for _ in range(3000)]) for deal in some
    ]
    deals.sort(key=lambda deal: deal.numbers[0])
    assert np.array_equal(np.vstack([deal.cards for deal in deals]), dealer[0:12_000].cards)
    assert len(set(together(lambda: id(dealer.seed)))) == 1


def test_a_deck_in_play_loses_no_card(together):
    deck = fd.Deck(range(200), rng=1).shuffle()

    def play():
        for _ in range(1500):
            deck.put(deck.draw(3), where="random")
            deck.shuffle(gather=False)

    together(play)
    assert sorted(deck) == list(range(200))
    together(lambda: [len(deck.shuffle().peek(9)) for _ in range(3000)])
    assert deck.position == 12_001


def test_one_setup_serves_every_thread(together):
    holdings = {"N": fd.Holding(points=(25, 27)), "S": fd.Holding(spades=7)}
    dealer, hands = fd.Dealer("bridge", hands=holdings, rng=1), fd.Range("top20%")

    def work():
        found = fd.equity(["AhKh", hands], "holdem", "2c7d9h", trials=999, rng=1)
        worlds = fd.deal_hidden(range(9), [3, 3, 3], 50, voids=np.eye(3, 4, dtype=bool), rng=1)
        return dealer[0:500].cards.tobytes(), dealer.probability, found.to_dict(), worlds.tobytes()

    assert together(work) == [work()] * 4
