"""Deals by number, into the caller's array, and further deals."""

import pickle
from collections import Counter
from itertools import product

import numpy as np
import pytest
from helpers import assert_distributed, output_of

import fastdeck as fd

SHOE = fd.Game("shoe", [fd.Round("deal", hand=600)], deck=fd.Deck(packs=78))
GAMES = [{}, {"hands": ["QQ+,AK", "As", "22+"]}, {"game": SHOE, "players": 6}]
GAMES.insert(2, {"game": "bridge", "hands": {"N": fd.Holding(points=(22, 37))}})


@pytest.mark.parametrize("options", GAMES)
def test_any_numbers_give_those_deals(kernel, options):
    dealer = fd.Dealer(**options, rng=1)
    block = dealer[64_000:67_000].cards
    random = np.random.default_rng(0)
    for rows in (random.integers(3000, size=99), np.flatnonzero(random.random(3000) < 0.8), [7, 7]):
        assert np.array_equal(dealer[np.add(rows, 64_000)].cards, block[rows])
    assert np.array_equal(dealer[64_000:67_000:3].cards, block[::3])
    assert np.array_equal(dealer[range(66_999, 63_999, -5)].cards, block[::-5])
    numbers = [2**64 - 1, 0, 2**63 + 1]
    assert dealer[numbers].cards.tolist() == [dealer[number].cards.tolist() for number in numbers]
    assert dealer[numbers].numbers.tolist() == numbers
    assert (len(dealer[[]]), dealer.position) == (0, 0)


@pytest.mark.parametrize(
    "numbers", [[-1], [2**64], [1.5], [True], np.array([True]), [[1]], (1, 2), ["a"], range(-1, 2)]
)
def test_bad_numbers(numbers):
    with pytest.raises(fd.FastdeckError, match="deal number"):
        fd.Dealer()[numbers]


def test_fill(kernel):
    dealer, out = fd.Dealer(hands={2: "TT+"}, rng=1), np.zeros((70_001, 17), np.uint8)
    dealer.fill(out[:-1], 9, threads=2)
    dealer.fill(out[-1], 70_009)
    dealer.fill(out[:0], 0)
    assert np.array_equal(out, dealer[9:70_010].cards) and dealer.position == 0
    frozen = np.broadcast_to(out, out.shape)
    for bad in (out[:, :16], out[::2], out.view("i1"), out[None], out.ravel(), frozen, [0] * 17):
        with pytest.raises(fd.FastdeckError, match="out"):
            dealer.fill(bad, 0)
    with pytest.raises(ValueError, match="last deal"):
        dealer.fill(out, 2**64 - 5)
    assert np.array_equal(out, dealer[9:70_010].cards)


@pytest.mark.parametrize("options", GAMES[:3])
def test_another_depends_on_the_seed_and_number_alone(options):
    deals = fd.Dealer(**options, rng=1)[100:400]
    again, mask = deals.another(3), deals.cards[:, -1] > 20
    twin = fd.Dealer(**options, rng=np.random.SeedSequence(1, spawn_key=(2**32 - 2, 3)))
    assert np.array_equal(again.cards, twin[100:400].cards)
    assert np.array_equal(again.numbers, deals.numbers)
    for rows in (mask, slice(None, None, -2), 5, slice(0)):
        for part in (deals[rows], pickle.loads(pickle.dumps(deals[rows]))):
            assert np.array_equal(part.another(3).cards, again.cards[rows])
    with pytest.raises(ValueError, match="k must"):
        deals.another(-1)


def test_further_deals_are_independent():
    dealer = fd.Dealer(fd.Game("cut", [fd.Round("cut", hand=1)], deck=range(3)), 1, rng=1)
    deals = dealer[0:50_000]
    others = [deals.another(0), deals.another(1), deals.another(0).another(0)]
    others.append(dealer.spawn(1)[0][0:50_000])
    cards = np.hstack([deals.cards, *(other.cards for other in others)])
    assert_distributed(cards, Counter(product(range(3), repeat=5)))


def batches():
    dealer = fd.Dealer(rng=1)
    for size in (1, 3, 64, 65, 5000):
        for deals in dealer.batches(3 * size, size):
            yield from (deals.cards, deals.another(0).cards, deals[[0]].cards)
            yield from (deals.showdown().shares, fd.counts(deals.board, dtype="f4"))
    yield from (dealer.deal(9, where=lambda d: d.board[:, 0] > 9).cards, fd.shuffled(4))


def test_batches_are_aligned():
    assert {array.ctypes.data % 64 for array in batches()} == {0}


@pytest.mark.slow
def test_jax_takes_a_batch_without_a_copy():
    pytest.importorskip("jaxlib")  # JAX itself runs apart, as its threads would trouble forks
    code = """
import jax
for deals in fd.Dealer(rng=1).batches(20_001, 1000):
    for array in (deals.cards, fd.counts(deals.board, dtype="float32")):
        taken = jax.numpy.from_dlpack(array, copy=False)
        print(taken.unsafe_buffer_pointer() == array.ctypes.data and np.array_equal(taken, array))
"""
    assert output_of(code).split() == ["True"] * 42


def test_batches_that_are_turned_into_columns_are_aligned():
    dealer = fd.Dealer.from_deck(range(9), 3, rng=1)
    picked = dealer.deal(50, order="F")
    listed = [*dealer.every_deal(7, order="F"), *(picked[::k].another(0) for k in range(2, 9))]
    assert {deals.cards.ctypes.data % 64 for deals in listed} == {0}
