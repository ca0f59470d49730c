import itertools
import random

import numpy as np
import pytest
from helpers import assert_distributed, assert_near
from reference import hidden as reference
from reference.stream import key_from_seed

import fastdeck as fd

NINE = "2s 3s 4s 2h 3h 4h 2d 3d 4d"
VOIDS = np.array([[0, 0, 0, 1], [0, 0, 1, 0], [0, 0, 0, 0]], bool)


def test_the_known_case():
    worlds = np.sort(fd.deal_hidden(NINE, [3, 3, 3], 60_000, voids=VOIDS, rng=1))
    distinct = np.unique(worlds.reshape(-1, 9), axis=0)
    assert len(distinct) == 147
    assert_distributed(worlds, dict.fromkeys(map(bytes, distinct), 1))
    hearts = (worlds[:, 0] % 4 == 2).sum(axis=1)
    assert abs(hearts.mean() - 92 / 49) < 4.5 * hearts.std() / 60_000**0.5


def random_position(seed, most_cards, most_seats):
    rng = random.Random(seed)
    kinds, seats = rng.choice([3, 5, 12]), rng.randint(2, most_seats)
    cards = rng.choices(range(kinds), k=rng.randint(most_cards // 2, most_cards))
    owners = rng.choices(range(seats + seed % 2), k=len(cards))
    allowed = np.array([[rng.random() < 0.6 for _ in range(kinds)] for _ in range(seats + 1)])
    allowed[owners, cards] = True
    return cards, [owners.count(seat) for seat in range(seats)], allowed[:seats]


@pytest.mark.parametrize("seed", range(30))
def test_against_enumeration(seed):
    """Every order of every hand, with copies told apart."""
    cards, sizes, allowed = random_position(seed, 7, 6)
    seats, weights = np.repeat(range(len(sizes)), sizes), {}
    for order in itertools.permutations(cards, len(seats)):
        if allowed[seats, list(order)].all():
            weights[order] = weights.get(order, 0) + 1
    n = 20 * sum(weights.values())
    worlds = fd.deal_hidden(cards, sizes, n, allowed=allowed, rng=seed)
    is_place = np.arange(max(sizes)) < np.array(sizes)[:, None]
    assert (worlds[:, ~is_place] == fd.UNKNOWN).all()
    assert tuple(worlds[0, is_place]) in weights
    if len(weights) > 1:
        assert_distributed(worlds[:, is_place], weights)


@pytest.mark.parametrize("seed", range(30))
def test_against_the_reference(seed, kernel):
    cards, sizes, allowed = random_position(seed, *[(12, 7), (30, 4), (70, 2)][seed % 3])
    worlds = fd.deal_hidden(cards, sizes, 12, allowed=allowed, rng=seed, start=seed**9)
    key = key_from_seed(seed)
    assert worlds.tolist() == reference.worlds(key, seed**9, cards, sizes, allowed.item, 12)


def test_counts_of_several_limbs_and_later_streams_against_the_reference():
    cards, voids = [c for c in range(52) if c % 4] * 3, np.eye(3, 4, 1, dtype=bool)
    worlds = fd.deal_hidden(cards, [30, 40, 35], 20_490, voids=voids, rng=1, threads=2)
    arguments = cards, [30, 40, 35], lambda seat, card: not voids[seat, card % 4]
    assert worlds[20_480:].tolist() == reference.worlds(
        key_from_seed(1), 0, *arguments, 20_490, 20_480
    )


def test_six_seats_and_two_packs_against_plain_rejection():
    deck, voids = fd.Deck(packs=2), np.eye(6, 4, dtype=bool)
    plain = fd.deal(1_000_000, 18, deck=deck, rng=1).reshape(-1, 6, 3)
    plain = plain[(plain[:, :4] % 4 != np.arange(4)[:, None]).all(axis=(1, 2))]
    worlds = fd.deal_hidden(deck.cards, [3] * 6, len(plain), voids=voids, rng=2)
    ours, theirs = fd.suit_lengths(worlds), fd.suit_lengths(plain)
    assert not ours[:, voids].any()
    errors = np.sqrt((ours.var(axis=0) + theirs.var(axis=0)) / len(plain))
    assert (abs(ours.mean(axis=0) - theirs.mean(axis=0)) <= 4.5 * errors).all()


def test_the_largest_deck():
    cards, allowed = np.arange(4096) % 2, [[True, False], [True, True]]
    worlds = fd.deal_hidden(cards, [1024, 3000], 20, allowed=allowed, rng=1)
    assert not worlds[:, 0, :1024].any()
    assert_near(worlds[:, 1].mean(), 2 / 3, 60_000)


def test_a_row_depends_on_its_own_input_and_number():
    cards = fd.deal(300, 24, rng=1)
    cards[::2, 20:] = fd.UNKNOWN
    sizes = np.random.default_rng(1).integers(0, 6, (300, 3), np.uint8)
    told = []
    worlds = fd.deal_hidden(cards, sizes, 99, voids=VOIDS, rng=1, threads=3, progress=told.append)
    assert worlds.shape == (300, 99, 3, 5) and sum(told) == 300 * 99
    for row in range(0, 300, 7):
        own = cards[row][cards[row] != fd.UNKNOWN].tolist()
        alone = fd.deal_hidden(own, sizes[row].tolist(), 5, voids=VOIDS, rng=1, start=row)
        assert (alone == worlds[row, :5, :, : sizes[row].max()]).all()
    grid = fd.deal_hidden(cards.reshape(20, 15, 24), sizes.reshape(20, 15, 3), voids=VOIDS, rng=1)
    assert (grid.reshape(300, 1, 3, 5) == worlds[:, :1]).all()


def test_other_forms_of_input():
    expected = fd.deal_hidden(NINE, [3, 3, 2], 4, voids=VOIDS, rng=1)
    allowed = ~VOIDS[:, np.arange(52) % 4]
    backwards = fd.parse_cards(NINE)[::-1].copy()[::-1]
    for unseen, options in [
        (backwards, {"allowed": np.asfortranarray(allowed)}),
        (NINE.split(), {"voids": VOIDS.tolist()}),
        (
            NINE,
            {
                "voids": VOIDS & [[True], [False], [False]],
                "allowed": allowed | [[True], [False], [False]],
            },
        ),
    ]:
        assert (fd.deal_hidden(unseen, (3, 3, 2), 4, rng=1, **options) == expected).all()
    ragged = fd.deal_hidden([NINE, "As Ks"], [[3, 3, 2], [0, 1, 1]], 4, voids=VOIDS, rng=1)
    assert (ragged[0] == expected).all()
    assert fd.deal_hidden("RJ", [1], voids=[[True] * 4]).tolist() == [[[53]]]
    assert fd.deal_hidden([], [0, 0], 2).shape == (2, 2, 0)
    assert fd.deal_hidden(NINE, [3, 1], 0).shape == (0, 2, 3)
    assert fd.deal_hidden(np.empty((0, 5), np.uint8), [1, 1], 3).shape[:3] == (0, 3, 2)


def test_rows_of_unequal_length_are_not_read_as_poker_seats():
    deck = fd.Deck.from_counts({"Land": 3, "Bolt": 2})
    hands = [deck.draw(3), deck.draw(2)]
    expected = fd.deal_hidden([np.asarray(hand).tolist() for hand in hands], [1, 1], 4, rng=1)
    assert np.array_equal(fd.deal_hidden(hands, [1, 1], 4, rng=1), expected)
    with pytest.raises(ValueError, match="row 1 of unseen: 'random' is not a card"):
        fd.deal_hidden(["As Kd", "random"], [[1, 1], [0, 0]])


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (([NINE, "2s 3s 4s"], [1, 1, 1]), {"voids": VOIDS}, "row 1: no world fits"),
        ((NINE, [6, 6]), {}, "the seats need 12, and 9 are unseen"),
        ((NINE, [[1, 1], [1, -1]]), {}, "row 1: sizes cannot be negative"),
        ((NINE, [2**62, 2**62]), {}, "too many cards"),
        ((NINE, [1.0, 2.0]), {}, "integers"),
        ((NINE, 3), {}, "a number for each"),
        ((NINE, [0] * 33), {}, "1 to 32 seats"),
        (([0] * 4097, [1]), {}, "at most 4,096"),
        (([NINE, "2s xyz"], [1]), {}, "row 1 of unseen"),
        ((NINE, [1, 1]), {"voids": VOIDS}, r"shape \(..., 2, 4\)"),
        ((NINE, [1, 1, 1]), {"voids": VOIDS.astype(int)}, "booleans"),
        (([60], [1]), {"voids": VOIDS[:1]}, "use allowed="),
        ((NINE, [1, 1, 1]), {"allowed": VOIDS}, "each code up to 11"),
        (([NINE] * 2, [[1]] * 3), {}, "do not match"),
        ((NINE, [1], 2**60), {}, "more than this process can have"),
        ((NINE, [1], -1), {}, "n must be at least 0"),
        ((range(52), [1] * 32), {"allowed": ~np.eye(32, 52, dtype=bool)}, "over 512 MB"),
    ],
)
def test_bad_input_changes_nothing(arguments, options, message):
    rng = np.random.default_rng(1)
    with pytest.raises(fd.FastdeckError, match=message):
        fd.deal_hidden(*arguments, rng=rng, **options)
    assert rng.random() == np.random.default_rng(1).random()


def test_a_decks_seed_and_names_are_not_ignored():
    with pytest.raises(ValueError, match="would be ignored"):
        fd.deal_hidden(fd.Deck(rng=1), [2, 2])
    with pytest.raises(ValueError, match="no suit"):
        fd.deal_hidden(fd.Deck.from_counts({"wolf": 2, "seer": 1}), [1], voids=[[False] * 4])
