import copy
from collections import Counter
from itertools import permutations

import numpy as np
import pytest
from helpers import assert_distributed
from reference import stream

import fastdeck as fd


@pytest.mark.parametrize("size", [1, 2, 52, 65, 256, 312, 4096])
def test_matches_the_reference(size):
    deck, key = [card % 250 for card in range(size)], stream.key_from_seed(1)
    shoes = fd.Shoes(3, deck=deck, rng=1)
    shoes.reshuffle([False, True, True])
    shoes.reshuffle([False, False, True])
    assert shoes.draw(size).tolist() == [stream.shoe(key, t, t, deck) for t in range(3)]
    assert shoes.draw(0).shape == (3, 0)


def test_a_table_depends_on_no_other():
    shoes, rng = fd.Shoes(50, cut=np.arange(50) % 20 + 20, rng=2), np.random.default_rng(0)
    drawn = [[] for _ in range(50)]
    for _ in range(100):
        counts = rng.integers(0, 5, 50)
        for table, row in enumerate(shoes.draw(counts).tolist()):
            assert row[counts[table] :] == [fd.UNKNOWN] * (counts.max() - counts[table])
            drawn[table] += row[: counts[table]]
        assert shoes.remaining.tolist() == [52 - len(cards) for cards in drawn]
        for table in np.flatnonzero(shoes.past_cut).tolist():
            assert 0 <= len(drawn[table]) - (table % 20 + 20) < 4
            shoe = stream.shoe(
                stream.key_from_seed(2), table, int(shoes.reshuffles[table]), range(52)
            )
            assert drawn[table] == shoe[: len(drawn[table])]
            drawn[table] = []
        shoes.reshuffle(where=shoes.past_cut)
    assert shoes.reshuffles.min() >= 3


def test_every_order_is_as_likely():
    cards = fd.Shoes(100_000, deck=range(6), rng=3).draw(6)
    assert_distributed(cards, Counter(permutations(range(6))))


@pytest.mark.parametrize(
    ("counts", "message"),
    [([1, 1, 3], "table 2 asked for 3"), ([1, -1, 0], "table 1"), ([1, 2], "shape"),
     ([1.0, 1, 1], "integers"), (53, "at most 52"), (np.array([0, 0, 2**64 - 1], "u8"), "table 2")],
)  # fmt: skip
def test_a_bad_draw_draws_nothing(counts, message):
    shoes = fd.Shoes(3, rng=1)
    shoes.draw([0, 5, 50])
    twin = copy.copy(shoes)
    with pytest.raises(fd.FastdeckError, match=message):
        shoes.draw(counts)
    assert np.array_equal(shoes.draw(2), twin.draw(2))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: fd.Shoes(0), "tables"),
        (lambda: fd.Shoes(10**12), "tables must be at most"),
        (lambda: fd.Shoes(2, cut=53), "cut"),
        (lambda: fd.Shoes(2, cut=0.75), "cut must be an integer"),
        (lambda: fd.Shoes(2).reshuffle([0.0, 1.0]), "booleans"),
        (lambda: fd.Shoes(2, deck=fd.Deck(rng=1)), "would be ignored"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(fd.FastdeckError, match=message):
        call()
