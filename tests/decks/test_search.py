"""Looking through a deck, removing cards from it, and adding new ones."""

import copy
import itertools
import pickle
import random
import secrets
from collections import Counter

import numpy as np
import pytest
from helpers import assert_distributed, assert_near

import fastdeck as fd

CARDS = [0, 0, 0, 1, 1, 2]


def library(rng=1):
    return fd.Deck.from_counts({"Land": 24, "Other": 36}, rng=rng)


def without_one(cards, card, seen):
    """Each equally likely result of a removal, with how many of its top cards were seen."""
    places = [place for place, held in enumerate(cards) if held == card]
    chosen = places[:1] if places[0] < seen else places
    return [(cards[:k] + cards[k + 1 :], seen - (k < seen), 1 / len(chosen)) for k in chosen]


def left_by_enumeration(drawn, seen, wanted):
    weights = Counter()
    for order in itertools.permutations(CARDS):
        if Counter(wanted) <= Counter(order[drawn:]):
            results = [(order[drawn:], seen, 1)]
            for card in wanted:
                results = [
                    (rest, still_seen, weight * share)
                    for cards, shown, weight in results
                    for rest, still_seen, share in without_one(cards, card, shown)
                ]
            for rest, _, weight in results:
                weights[rest] += weight
    return weights


@pytest.mark.parametrize("rng", [1, secrets.SystemRandom()], ids=["seeded", "system"])
@pytest.mark.parametrize("wanted", [[0], [0, 1, 0]], ids=str)
@pytest.mark.parametrize("seen", [0, 2])
@pytest.mark.parametrize("drawn", range(5))
def test_what_is_left_lies_as_an_enumeration_says(drawn, seen, wanted, rng, monkeypatch):
    monkeypatch.setattr(random, "_urandom", random.Random(1).randbytes)  # so that no run is unlucky
    wanted = wanted[: len(CARDS) - 1 - drawn]
    deck, rows = fd.Deck(CARDS, rng=rng), []
    for _ in range(4000):
        deck.shuffle(gather=True).draw(drawn)
        deck.peek(seen)
        if Counter(wanted) <= Counter(deck):
            deck.remove(wanted)
            rows.append(deck.cards)
    weights = left_by_enumeration(drawn, seen, wanted)
    assert_distributed(rows, weights)
    if not seen and not drawn:
        assert max(weights.values()) == pytest.approx(min(weights.values()))


@pytest.mark.parametrize(
    ("deck", "removed", "counted", "chance"),
    [
        (library(), ["Land"] * 2 + ["Other"] * 5, "Land", 22 / 53),
        (fd.Deck(packs=6, rng=1), "Th 6c Ts", "T J Q K", 94 / 309),
    ],
)
def test_the_next_card_has_its_true_chance(deck, removed, counted, chance):
    values, removed, hits = deck.values(counted), deck.copy().remove(removed), 0
    for _ in range(30_000):
        deck.shuffle(gather=True).remove(removed)
        hits += values[deck.draw()[0]]
    assert_near(hits / 30_000, chance, 30_000)


@pytest.mark.parametrize(
    "look",
    [lambda d: d.peek(3), lambda d: d[:3], lambda d: [d[0], d[1], d[2]],
     lambda d: (top := d.draw(3), d.put(top))[0]],
)  # fmt: skip
def test_a_card_that_was_seen_is_the_one_that_is_removed(look):
    deck = library()
    for _ in range(50):
        expected = list(deck.shuffle(gather=True))
        top = look(deck)
        expected.remove(top[1])
        deck.remove(top[1])
        assert list(deck) == expected


def test_a_deck_as_it_was_given_gives_up_its_first_copy():
    deck = fd.Deck("As Ks As Qs As")
    deck.put(deck.draw(2), "bottom").remove("As As")
    assert deck[:] == "Qs As Ks"


def test_single_cards_use_no_randomness():
    plain, searched = fd.Deck(rng=1).shuffle(), fd.Deck(rng=1).shuffle()
    searched.remove("As 2c")
    assert list(searched) == [card for card in plain if card not in ("As", "2c")]


def test_a_shuffle_asks_about_removed_cards_for_as_long_as_they_are_out():
    deck = library().shuffle()
    hand = deck.draw(20)
    land = deck.remove("Land")
    deck.put(hand).shuffle(gather=False).draw(20)
    for asking in (deck, deck.copy(), pickle.loads(pickle.dumps(deck))):
        with pytest.raises(ValueError, match="gather=False.*gather=True.*without="):
            asking.shuffle()
    assert len(deck.put(land).shuffle()) == 60


def test_a_table_says_how_to_keep_removed_cards_out():
    deck = fd.Deck(rng=1)
    deck.remove("As Ks")
    with pytest.raises(ValueError, match=r"deck=deck.shuffle\(gather=False\), shuffle=False"):
        fd.Table(deck=deck)
    assert len(fd.Table(deck=deck.shuffle(gather=False), shuffle=False).deck) == 50


def test_a_deck_is_a_sequence_of_what_is_left():
    deck = fd.Deck(packs=2, jokers=2, rng=1).shuffle()
    deck.draw(9)
    left = deck.cards.tolist()
    for place in (0, -1, np.int64(5), slice(3), slice(-4, None), slice(None, None, -7)):
        assert deck[place] == left[place]
    assert type(deck[:3]) is fd.Hand and list(reversed(deck)) == left[::-1]
    assert (deck.index("As"), deck.count("As")) == (left.index(51), left.count(51))
    assert deck.count("joker") == sum(card >= 52 for card in left)
    assert random.Random(1).sample(deck, 5) == random.Random(1).sample(left, 5)
    assert random.Random(1).choice(deck) == random.Random(1).choice(left)
    with pytest.raises(IndexError, match="97 cards"):
        deck[97]
    with pytest.raises(TypeError, match="place or a slice"):
        deck["As"]
    with pytest.raises(TypeError, match=r"deck.shuffle\(\)"):
        random.shuffle(deck)
    assert deck.cards.tolist() == left


def test_added_cards_join_the_deck_for_good():
    deck = fd.Deck.from_counts({"Copper": 7, "Estate": 3, "Silver": 0}, rng=1)
    hand = deck.shuffle().shuffle().draw(5)
    deck.add("Silver").add("Silver, Copper", "bottom")
    assert (deck[0], deck[-2:], len(deck)) == ("Silver", "Silver, Copper", 8)
    deck = pickle.loads(pickle.dumps(deck.put(hand)))
    pack = [0] * 7 + [1] * 3 + [2, 2, 0]
    for expected in fd.shuffled(3, deck=pack, rng=1, start=2).tolist():
        assert list(deck.shuffle()) == expected


def test_a_card_is_added_at_any_place_alike():
    decks = (fd.Deck([0, 1, 2], rng=seed).add("BJ", "random") for seed in range(2000))
    places = np.uint8([[deck.index("BJ")] for deck in decks])
    assert_distributed(places, {(place,): 1 for place in range(4)})


def test_what_cannot_be_added_changes_nothing():
    for deck, cards, message in [
        (library(), "Land, Gold", "count of 0"),
        (library(), np.uint8([2]), "can be added"),
        (fd.Deck(), "As ??", "can be added"),
        (fd.Deck(packs=78), range(52), "at most 4,096"),
    ]:
        before = deck.cards
        with pytest.raises(ValueError, match=message):
            deck.add(cards)
        assert np.array_equal(deck.cards, before) and len(deck.shuffle()) == len(before)


class DeckWithDiscards(fd.Deck):
    def __init__(self):
        super().__init__(rng=1)
        self.discards = self.draw(2)


def test_a_copy_keeps_the_attributes_of_a_subclass():
    deck = DeckWithDiscards()
    assert deck.copy().discards is deck.discards
    for twin in (copy.deepcopy(deck), pickle.loads(pickle.dumps(deck))):
        assert twin.discards == "2c 2d" and twin.discards is not deck.discards
