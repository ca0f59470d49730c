import copy
import pickle
import secrets
from collections import Counter
from itertools import permutations

import numpy as np
import pytest
from helpers import assert_distributed, assert_near

import fastdeck as fd


@pytest.mark.parametrize("options", [{}, {"packs": 12, "jokers": 3}, {"cards": "As"}])
def test_shuffles_are_deals_in_turn(kernel, options):
    deck = fd.Deck(rng=7, **options)
    for number, expected in enumerate(fd.shuffled(300, deck=fd.Deck(**options), rng=7).tolist()):
        assert deck.position == number
        assert deck.shuffle() is deck
        assert deck.draw(1) + deck.cards.tolist() == expected


def test_order_before_a_shuffle():
    deck = fd.Deck(packs=2, jokers=3, without="2c 2d 2d RJ")
    assert deck.cards.tolist() == [*range(2, 52), 0, *range(2, 52), 52, 52]
    assert list(fd.Deck.short()) == list(range(16, 52))


def test_a_deck_can_be_read_as_its_cards():
    assert "Ah" in fd.Deck() and "2c" not in fd.Deck.short()
    assert fd.format_cards(fd.Deck.from_counts({"a": 1, "b": 1})) == "a, b"
    assert str(fd.Deck(fd.Deck([60, 1]).draw(2)).draw(2)) == "[#60, 2d]"


def test_draw_peek_and_burn():
    deck = fd.Deck()
    assert (str(deck.peek(2)), deck.burn(), deck.draw(2), len(deck)) == (
        "[2c, 2d]",
        [0],
        [1, 2],
        49,
    )
    deck.cards[:] = 0
    for bad in (50, -1, 1.5):
        with pytest.raises(fd.FastdeckError):
            deck.draw(bad)
    assert deck.draw(49) == list(range(3, 52))
    with pytest.raises(ValueError, match="empty"):
        fd.shuffled(1, deck=deck)


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))]
)
def test_a_copy_goes_on_from_the_same_place(clone):
    deck = fd.Deck.from_counts({"a": 20, "b": 30}, rng=1).shuffle().shuffle()
    deck.draw(3)
    twin = clone(deck)
    assert str(twin.draw(9)) == str(deck.draw(9))
    assert list(twin.shuffle()) == list(deck.shuffle())


def test_a_deck_as_an_argument_is_what_is_left_of_it():
    deck = fd.Deck(rng=1).shuffle()
    deck.draw(40)
    assert np.array_equal(fd.shuffled(9, deck=deck, rng=2), fd.shuffled(9, deck=deck.cards, rng=2))
    assert len(deck) == 12
    with pytest.raises(ValueError, match="would be ignored"):
        fd.shuffled(9, deck=deck)


def test_own_names():
    deck = fd.Deck.from_counts({"Land": 2, "Storm Crow": 1, "<b>": 1})
    assert (deck.labels, deck.cards.tolist()) == (("Land", "Storm Crow", "<b>"), [0, 0, 1, 2])
    assert fd.format_cards(deck.peek(3)) == "Land, Land, Storm Crow"
    assert str(list(fd.Deck(deck, without="Land, Storm Crow"))) == "[Land, <b>]"
    assert fd.redeal(["Land", "??", "<b>", "Land"], deck=deck).tolist() == [0, 1, 2, 0]
    game = fd.Game("<b>", [fd.Round("<b>", hand=4)], deck=deck, seats=["<b>"])
    for shown in (deck, deck.peek(4), deck.peek(4)[3], fd.Dealer(game)[0], fd.Table(game).deal()):
        assert "&lt;b&gt;" in shown._repr_html_() and "<b>" not in shown._repr_html_()


def test_opening_hand_probability():
    hands = fd.deal(10**6, 9, deck=fd.Deck.from_counts({"L": 24, "A": 4, "B": 4, "X": 28}), rng=1)
    lands, a, b = ((hands == code).sum(axis=1) for code in range(3))
    assert_near(np.mean((lands >= 3) & (a > 0) & (b > 0)), 0.148586, 10**6)


def test_system_random_takes_every_shuffle_from_the_system():
    class Seeded(secrets.SystemRandom):
        source = np.random.default_rng(1)

        def getrandbits(self, bits):
            return int(self.source.integers(2**bits))

    deck = fd.Deck(range(4), rng=Seeded())
    assert_distributed([deck.shuffle().cards for _ in range(3000)], Counter(permutations(range(4))))
    deck = fd.Deck(rng=secrets.SystemRandom()).shuffle()
    twin = pickle.loads(pickle.dumps(deck))
    assert deck.seed is None and list(twin) == list(deck)
    assert list(twin.shuffle()) != list(deck.shuffle())
    with pytest.raises(TypeError, match="only Deck"):
        fd.Dealer(rng=secrets.SystemRandom())


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: fd.Deck(""), "empty"),
        (lambda: fd.Deck(52), "packs=.*range"),
        (lambda: fd.Shoes(2, deck=6), "packs=.*range"),
        (lambda: fd.shuffled(2, deck=np.int64(36)), "packs=.*range"),
        (lambda: fd.Deck(["Red 1", "Skip"]), "from_counts"),
        (lambda: fd.Deck(packs=79), "4,096"),
        (lambda: fd.Deck(packs=0), "packs"),
        (lambda: fd.Deck(range(10**12)), "256 is not a card"),
        (lambda: fd.Deck(without="As As"), "As is used more"),
        (lambda: fd.Deck({1: 2}), "list or array"),
        (lambda: fd.Deck(rng=-1), "rng"),
        (lambda: fd.Deck(rng="seven"), "rng"),
        (lambda: fd.Deck.from_counts({"a": -1}), "count of 'a'"),
        (lambda: fd.Deck.from_counts({"a": 10**12}), "4,096"),
        (lambda: fd.Deck.from_counts({str(i): 1 for i in range(256)}), "255 different"),
        (lambda: fd.Deck(fd.Deck.from_counts({"a": 1}), without="b"), "'b'"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(fd.FastdeckError, match=message):
        call()


def test_every_kind_of_seed_can_be_replayed():
    generator = np.random.default_rng(1)
    kinds = [
        None,
        None,
        np.int8(3),
        np.random.SeedSequence(4),
        generator,
        generator,
        np.random.MT19937(1),
    ]
    decks = [fd.Deck(rng=rng).shuffle() for rng in kinds]
    assert len({bytes(deck.cards) for deck in decks}) == len(kinds)
    for deck in decks:
        assert list(fd.Deck(rng=deck.seed).shuffle()) == list(deck)


@pytest.mark.parametrize(
    "call",
    [
        lambda deck: fd.shuffled(3, deck=deck),
        lambda deck: fd.deal(3, 2, deck=deck),
        lambda deck: fd.redeal("?? ??", deck=deck),
        lambda deck: fd.Shoes(2, deck=deck),
        lambda deck: fd.Dealer.from_deck(deck, 2),
        lambda deck: fd.Game("own", [fd.Round("deal", hand=2)], deck=deck),
        lambda deck: fd.Table("badugi", 2, deck=deck),
    ],
)
def test_rows_are_not_one_deck_unless_they_are_joined(call):
    for rows in (np.arange(8).reshape(2, 4), ["As Ks Qs Js", "Ah Kh Qh Jh"]):
        with pytest.raises(ValueError, match=r"not 2 rows.*Deck\(rows\).*reshuffle"):
            call(rows)
        call(fd.Deck(rows))


def test_real_cards_are_not_names_of_your_own():
    with pytest.raises(ValueError, match=r'Deck\("As As Ks Ks"\)'):
        fd.Deck.from_counts({"As": 2, "king of spades": 2})
    with pytest.raises(ValueError, match="real cards") as caught:
        fd.Deck.from_counts({"As": 4000})
    assert len(str(caught.value)) < 300
    assert fd.Deck.from_counts({"As": 1, "Other": 51}).labels == ("As", "Other")


def test_a_shuffle_does_not_undo_a_removal_in_silence():
    deck = fd.Deck(rng=1)
    deck.remove("As Ks")
    deck.peek(2)
    for shuffle in (deck.shuffle, copy.copy(deck).shuffle):
        with pytest.raises(ValueError, match="gather=False.*gather=True.*without="):
            shuffle()
    assert (len(deck.shuffle(gather=False)), len(deck.shuffle(gather=True))) == (50, 52)
    deck.remove("As Ks")
    assert len(deck.put("Ks As").shuffle()) == 52
