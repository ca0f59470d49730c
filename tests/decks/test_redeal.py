from collections import Counter
from itertools import permutations

import numpy as np
import pytest
from helpers import assert_distributed, assert_near
from reference import stream

import fastdeck as fd

U = fd.UNKNOWN
DECKS = {
    "standard": list(range(52)),
    "short, reversed": list(range(51, 15, -1)),
    "sixty-four": list(range(64)),
    "high codes": list(range(100, 140)),
    "duplicates": [card // 3 for card in range(60)],
    "two packs": list(range(52)) * 2,
    "255 cards": [254 - card % 200 for card in range(255)],
    "256 cards": [card % 50 for card in range(256)],
    "257 cards": [card % 50 for card in range(257)],
    "six packs": list(range(52)) * 6,
}


def half_known(n, width, deck):
    cards = fd.deal(n, width, deck=deck, rng=1)
    cards[np.random.default_rng(2).random(cards.shape) < 0.5] = U
    return cards


@pytest.mark.every_case
@pytest.mark.parametrize("deck", DECKS.values(), ids=DECKS)
@pytest.mark.parametrize("width", [1, 7, 16, 17, 36, None])
def test_matches_the_reference(kernel, deck, width):
    known, start = half_known(131, width or len(deck), deck), 65_536 - 66
    before, filled = known.copy(), fd.redeal(known, deck=deck, rng=3, start=start)
    assert np.array_equal(known, before)
    key = stream.key_from_seed(3)
    for row in (0, 31, 65, 66, 130):
        assert filled[row].tolist() == stream.redeal(key, start + row, deck, known[row].tolist())


def test_the_largest_deck_matches_the_reference(kernel):
    deck = [card % 255 for card in range(4096)]
    known, key = half_known(130, 3000, deck), stream.key_from_seed(3)
    filled = fd.redeal(known, deck=deck, rng=3, threads=1)
    for row in (63, 64, 129):
        assert filled[row].tolist() == stream.redeal(key, row, deck, known[row].tolist())


def test_any_shape_strides_dtype_and_threads(kernel):
    known = half_known(600, 9, range(52))
    filled = fd.redeal(known, rng=3)
    wide = np.zeros((600, 40), np.uint8)
    wide[:, -9:] = known
    for same in (
        known.astype(">i4"),
        np.asfortranarray(known),
        wide[:, -9:],
        known[::-1].copy()[::-1],
    ):
        assert np.array_equal(fd.redeal(same, rng=3, threads=3), filled)
    assert np.array_equal(fd.redeal(known.reshape(20, 30, 9), rng=3), filled.reshape(20, 30, 9))
    repeated = np.broadcast_to(known[0], (100, 9))
    assert np.array_equal(fd.redeal(repeated, rng=3), fd.redeal(repeated.copy(), rng=3))
    assert fd.redeal(known[:0]).shape == (0, 9)


@pytest.mark.parametrize(
    ("deck", "row"),
    [
        (range(7), [U, 3, U, 0, U]),
        ([0, 0, 0, 1, 1, 2, 3], [U, 0, U, U, 1]),
        ([0, 1] * 3, [0, U, 0, U]),
    ],
)
def test_is_uniform_over_what_the_row_allows(kernel, deck, row):
    allowed = Counter(
        order
        for order in permutations(deck, len(row))
        if all(known in (U, card) for known, card in zip(row, order, strict=True))
    )
    assert_distributed(fd.redeal(np.tile(row, (60_000, 1)), deck=deck, rng=4), allowed)


@pytest.mark.parametrize("row", [0, 33, 199])
@pytest.mark.parametrize(
    ("cards", "message"),
    [([27, U, 27], "8s in row {} is used more"), ([U, 52, 1], "BJ in row {} is not in the deck"),
     ([U, U, 64], "#64 in row {}"), ([254, U, U], "#254 in row {}")],
)  # fmt: skip
def test_an_impossible_row_is_named(kernel, row, cards, message):
    known, generator = np.full((200, 3), U, np.uint8), np.random.default_rng(1)
    known[row] = cards
    with pytest.raises(ValueError, match=message.format(row)):
        fd.redeal(known, rng=generator, threads=2)
    assert generator.random() == np.random.default_rng(1).random()


@pytest.mark.parametrize("width", [64, 65])
def test_either_side_of_the_deepest_vector_redeal(kernel, width):
    deck, key = DECKS["255 cards"], stream.key_from_seed(3)
    known = half_known(70, width, deck)
    expected = [stream.redeal(key, i, deck, row) for i, row in enumerate(known.tolist())]
    assert fd.redeal(known, deck=deck, rng=3).tolist() == expected


@pytest.mark.parametrize("deck", [[0, 0, 1, 64, 64, 64, 200], [0, 1, 5, 9, 9], [0, 1, 5, 9, 63]])
def test_a_row_is_refused_just_if_the_deck_cannot_supply_it(kernel, deck):
    rows = np.random.default_rng(1).choice([*deck, 2, 65, 128, 192, 254, U, U, U], (400, 4))
    for row in rows:
        known = np.full((70, 4), U)
        known[69] = row
        if Counter(row[row != U].tolist()) <= Counter(deck):
            filled = fd.redeal(known, deck=deck, rng=1)[69]
            assert Counter(filled.tolist()) <= Counter(deck) and all((filled == row) | (row == U))
        else:
            with pytest.raises(ValueError, match="in row 69"):
                fd.redeal(known, deck=deck, rng=1)


def test_two_packs_hold_two_copies_and_no_more():
    assert fd.redeal("As As ??", deck=fd.Deck(packs=2), rng=1)[2] != 51
    with pytest.raises(ValueError, match="As is used more often than the deck holds it \\(2\\)"):
        fd.redeal("As As As", deck=fd.Deck(packs=2))


def test_one_seed_used_twice_gives_unrelated_cards():
    n = 200_000
    known = np.column_stack([fd.deal(n, 2, rng=42), np.full(n, U, np.uint8)])
    third = fd.redeal(known, rng=42)[:, 2]
    assert_near(np.mean(third // 4 == known[:, 0] // 4), 3 / 51, n)
    position = fd.deal(n, 1, deck=range(50), rng=42)[:, 0]
    assert abs(np.corrcoef(position, known[:, 0])[0, 1]) < 4.5 / n**0.5
