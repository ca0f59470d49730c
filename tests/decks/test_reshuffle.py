import itertools
import json

import numpy as np
import pytest
from helpers import assert_distributed
from reference.piles import reshuffled
from reference.stream import key_from_seed
from stored.first_release import FIXTURES

import fastdeck as fd
from fastdeck._core import kernels

KEY = key_from_seed(1)


def piles_of(rows, width, padding):
    rng = np.random.default_rng(width)
    cards = rng.integers(255, size=(rows, width), dtype=np.uint8)
    share = {
        "none": np.zeros(width),
        "last": np.linspace(0, 1, width),
        "anywhere": rng.random(cards.shape),
    }
    cards[share[padding] > rng.random((rows, 1))] = fd.UNKNOWN
    return cards


def pinned():
    dealer = fd.Dealer(rng=42)
    found = {f"{n} cards": fd.reshuffle(np.arange(n) % 255, 30, rng=42, start=n) for n in (52, 300)}
    found["a deal's"] = dealer[2**64 - 1].reshuffle([5, 255, 0, 254, 5, 9, 1], 2**32 - 1)
    return {name: cards.tolist() for name, cards in found.items()}


def test_seeds_give_the_same_piles_for_ever():
    assert pinned() == json.loads((FIXTURES / "v3/piles.json").read_text("utf-8"))


@pytest.mark.every_case
@pytest.mark.parametrize("padding", ["none", "last", "anywhere"])
@pytest.mark.parametrize("width", [1, 3, 8, 17, 33, 52, 63, 64, 65, 108, 300, 4096])
def test_every_kernel_follows_the_reference(kernel, width, padding):
    cards, start = piles_of(131, width, padding), 2**16 - 60
    found = fd.reshuffle(cards, rng=1, start=start)
    for row in range(0, 131, 1 + width // 20):
        assert found[row].tolist() == reshuffled(KEY, start + row, cards[row].tolist())
    for size in (0, 1, width // 2, min(width + 70, 4096)):
        wider = np.pad(found, [(0, 0), (0, 70)], constant_values=fd.UNKNOWN)
        assert np.array_equal(fd.reshuffle(cards, size, rng=1, start=start), wider[:, :size])
    assert fd.reshuffle(cards, rng=1, start=start, out=cards) is cards
    assert np.array_equal(cards, found)


@pytest.mark.parametrize("width", [20, 64, 90])
def test_unfair_words_and_threads_change_nothing(kernel, width):
    cards = piles_of(40_000, width, "last")
    found = fd.reshuffle(cards, rng=1, threads=3)
    fd.reshuffle(copy := cards.copy(), rng=1, threads=2, out=copy)
    kernels.use("portable")
    assert np.array_equal(found, copy) and np.array_equal(found, fd.reshuffle(cards, rng=1))


def test_each_order_is_as_likely_and_the_shuffles_of_one_seed_are_independent():
    deals = fd.Dealer.from_deck(range(3), 3, rng=1).deal(200_000)
    pile, orders = [0, 255, 1, 2], list(itertools.permutations(range(3)))
    alone = fd.reshuffle(np.broadcast_to(pile, (200_000, 4)), rng=1)
    parts = [
        deals.cards,
        deals.reshuffle(pile, 0),
        deals.reshuffle(pile, 1),
        alone,
        np.roll(alone, 1, 0),
    ]
    together = np.hstack([part[:, :3] for part in parts])
    assert_distributed(together, {sum(each, ()): 1 for each in itertools.product(orders, repeat=5)})
    copies = fd.reshuffle([[4, 4, 7, 7, 7, 9]] * 20_000, rng=2)
    assert_distributed(copies, dict.fromkeys(itertools.permutations([4, 4, 7, 7, 7, 9]), 1))


def test_a_deals_pile_depends_on_its_number_and_k(kernel):
    dealer, cards = fd.Dealer(rng=1), piles_of(99, 30, "anywhere")
    for deals in (
        dealer[5:104],
        dealer[0:990:10],
        dealer.deal(99, where=lambda d: d.board[:, 0] < 9),
    ):
        found = deals.reshuffle(cards, 7)
        for row in (0, 50, 98):
            number, pile = deals.numbers[row], cards[row].copy()
            dealer.reshuffle(pile, number, 7)
            assert pile.tolist() == reshuffled(KEY, int(number), cards[row].tolist(), 7)
            assert (
                pile.tolist() == found[row].tolist() == deals[row].reshuffle(cards[row], 7).tolist()
            )


def test_any_form_of_piles():
    cards = piles_of(60, 6, "last")
    found = fd.reshuffle(cards, rng=1)
    ragged = [[card for card in row if card != 255] for row in cards.tolist()]
    assert np.array_equal(fd.reshuffle(ragged, 6, rng=1), found)
    assert np.array_equal(
        fd.reshuffle(cards.reshape(3, 20, 6).astype(int), rng=1).reshape(60, 6), found
    )
    assert np.array_equal(fd.reshuffle(np.asfortranarray(cards), rng=1), found)
    shifted = np.vstack([cards, cards[:1]])
    assert np.array_equal(fd.reshuffle(shifted[:-1], rng=1, out=shifted[1:]), found)
    assert fd.reshuffle(["As Ks", "2c"], rng=1)[1].tolist() == [0, 255]
    assert fd.reshuffle([[], []], 2).tolist() == [[255, 255]] * 2
    deals = fd.Dealer.from_deck(fd.Deck.from_counts({"Copper": 7, "Estate": 3}), 5).deal(2)
    assert deals.reshuffle(["Estate, Estate", ["Copper"]], 0).tolist() == [[1, 1], [0, 255]]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda rng: fd.reshuffle(np.zeros(4097, "u1"), rng=rng), "at most 4,096"),
        (lambda rng: fd.reshuffle([[1], [300]], rng=rng), r"row \(?1"),
        (lambda rng: fd.reshuffle([[1], [2]], rng=rng, start=2**64 - 1), "last deal"),
        (lambda rng: fd.reshuffle([1, 2], rng=rng, out=np.zeros(3, "u1")), "shape"),
        (lambda rng: fd.reshuffle(np.broadcast_to(np.uint8(1), (10**12, 9)), rng=rng), "GB"),
        (lambda _: fd.Dealer().deal(3).reshuffle(np.zeros((3, 2, 5), int), 0), "its own k"),
        (lambda _: fd.Dealer().deal(3).reshuffle([1, 2], -1), "k must be"),
        (
            lambda _: next(fd.Dealer.from_deck(range(4), 1).every_deal()).reshuffle([1], 0),
            "no seed",
        ),
        (lambda _: fd.Dealer().reshuffle([1, 2], 0, 0), "pile must be a NumPy array"),
        (lambda _: fd.Dealer().reshuffle(np.arange(5), 0, 0), "pile must have dtype uint8"),
        (lambda _: fd.Dealer().reshuffle(np.zeros(8, "u1")[::2], 0, 0), "contiguous"),
        (lambda _: fd.Dealer().reshuffle(np.zeros((2, 2), "u1"), 0, 0), "shape"),
        (lambda _: fd.Dealer().reshuffle(np.zeros(5000, "u1"), 0, 0), "at most 4,096"),
    ],
)
def test_bad_input_changes_nothing(call, message):
    rng = np.random.default_rng(1)
    with pytest.raises(fd.FastdeckError, match=message):
        call(rng)
    assert rng.random() == np.random.default_rng(1).random()
