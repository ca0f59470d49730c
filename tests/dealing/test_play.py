"""Decks and shoes in the middle of a game."""

import copy
import pickle
import secrets
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import permutations

import numpy as np
import pytest
from helpers import assert_distributed
from hypothesis import given
from hypothesis import strategies as st
from reference import play, stream

import fastdeck as fd

KEY = stream.key_from_seed(1)
MOVES = ["draw", "top", "bottom", "random", "remove", "rest", "shuffle", "jump", "pickle"]


@given(st.lists(st.tuples(st.sampled_from(MOVES), st.integers(0, 9)), min_size=20, max_size=40))
def test_any_play_matches_a_list(moves):
    cards = [card % 9 for card in range(14)]
    deck, left, out, position, mixes = fd.Deck(cards, rng=1), list(cards), [], 0, 0
    shown, removals = len(cards), 0
    for move, n in moves:
        if move == "draw":
            n = min(n, len(left))
            assert deck.draw(n) == left[:n]
            out, left, shown = out + left[:n], left[n:], max(shown - n, 0)
        elif move in ("top", "bottom", "random"):
            back, out = out[::-1][:n], out[::-1][n:]
            assert deck.put(back, move) is deck
            if move != "random":
                shown += len(back) if move == "top" or shown == len(left) else 0
                left = back + left if move == "top" else left + back
            elif back:
                left, mixes = play.put_at_random(KEY, position, mixes, left, back), mixes + 1
                shown = 0
        elif move == "remove":
            wanted = left[::-3][:n]
            assert deck.remove(wanted) == wanted
            for card in wanted:
                left, shown, removals = play.removed(KEY, position, removals, left, shown, card)
            out += wanted
        elif move == "rest":
            deck.shuffle(gather=False)
            left, mixes = play.shuffled_rest(KEY, position, mixes, left), mixes + 1
            shown = 0
        elif move == "shuffle":
            deck.shuffle(gather=True)
            left, out, position, mixes = stream.shuffled(KEY, position, cards), [], position + 1, 0
            shown = removals = 0
        elif move == "jump":
            deck.position = position = 130**n
            mixes = removals = 0
        else:
            deck = pickle.loads(pickle.dumps(deck))
        assert (list(deck), deck.position) == (left, position)


class SeededSystem(secrets.SystemRandom):
    source = np.random.default_rng(1)

    def getrandbits(self, bits):
        return int(self.source.integers(2**bits))


@pytest.mark.parametrize("rng", [1, SeededSystem()])
def test_every_order_is_as_likely(rng):
    deck, put, shuffled = fd.Deck(range(4), rng=rng), [], []
    for _ in range(2000):
        put.append(deck.put(deck.remove([0, 1, 2, 3])[:2]).put([2, 3], "random").cards)
        deck.remove([0, 1, 2, 3])
        shuffled.append(deck.put([0, 1, 2, 3]).shuffle(gather=False).cards)
    assert_distributed(shuffled, Counter(permutations(range(4))))
    assert_distributed(put, {p: 1 for p in permutations(range(4)) if p.index(0) < p.index(1)})


def test_system_random_play_cannot_be_replayed():
    deck = fd.Deck(rng=secrets.SystemRandom())
    hand, twins = deck.draw(20), [copy.copy(deck) for _ in range(4)]
    assert list(twins[0].shuffle(gather=False)) != list(twins[1].shuffle(gather=False))
    assert list(twins[2].put(hand, "random")) != list(twins[3].put(hand, "random"))
    with pytest.raises(ValueError, match="cannot jump"):
        deck.position = 3


def test_cards_by_name_and_a_tables_deck():
    deck = fd.Deck.from_counts({"Land": 3, "Storm Crow": 1})
    assert str(deck.remove("Storm Crow")) == "[Storm Crow]"
    assert str(deck.put("Storm Crow").peek(2)) == "[Storm Crow, Land]"
    tables = [fd.Dealer("draw", 2, rng=1).table().deal() for _ in range(2)]
    for table in tables:
        table.deck.put(table.hands[0]).shuffle(gather=False)
    assert list(tables[0].deck) == list(tables[1].deck) and len(tables[0].deck) == 47


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda d: d.put("2c As"), "As is not out of the deck"),
        (lambda d: d.put("2c 2c", "random"), r"2c is named more often .* \(1\)"),
        (lambda d: d.put([0] * 5000, "random"), "more often"),
        (lambda d: d.put([200]), "not one of this deck's"),
        (lambda d: d.put("??"), "not one of this deck's"),
        (lambda d: d.put("2c", "middle"), "where must be"),
        (lambda d: d.put(fd.Deck.from_counts({"Land": 1}).draw()), "another kind of deck"),
        (lambda d: d.remove("As 2c"), "2c is not in the deck"),
        (lambda d: d.remove("As As"), "more often"),
        (lambda d: d.shuffle(gather="no"), "True or False"),
        (lambda d: setattr(d, "position", -1), "position"),
    ],
)
def test_a_bad_move_changes_nothing(call, message):
    deck = fd.Deck(rng=1)
    deck.draw(2)
    before = pickle.dumps(deck)
    with pytest.raises(fd.FastdeckError, match=message):
        call(deck)
    assert pickle.dumps(deck) == before


@pytest.mark.parametrize("rng", [1, secrets.SystemRandom()])
def test_threads_lose_no_card(rng):
    deck, interval = fd.Deck(range(12), rng=rng), sys.getswitchinterval()

    def work(_):
        for _ in range(100):
            deck.put(deck.draw(2), "random").shuffle(gather=False)

    sys.setswitchinterval(1e-6)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))
    sys.setswitchinterval(interval)
    assert sorted(deck) == list(range(12))


@pytest.mark.parametrize("size", [8, 52, 70, 260, 312])
def test_discards_match_the_reference(size):
    cards = [card % 50 for card in range(size)]
    shoes = fd.Shoes(3, deck=cards, cut=7, rng=1)
    drawn = shoes.draw(8).tolist()
    shoes.reshuffle(where=[2, 0], in_play=[7, 8, 0])
    assert shoes.remaining.tolist() == [size - 7, size - 8, size]
    assert shoes.past_cut.tolist() == [True, True, False]
    for twin in (pickle.loads(pickle.dumps(shoes)), shoes):
        rest = twin.draw([size - 7, 0, size]).tolist()
        assert rest[0][:-7] == play.discards(KEY, 0, 1, cards, drawn[0][1:])
        assert rest[2] == stream.shoe(KEY, 2, 1, cards)
        twin.reshuffle(0, in_play=size)  # with those that stayed out before
        twin.reshuffle(0, in_play=size - 2)
        assert sorted(twin.draw([2, 0, 0])[0]) == sorted(drawn[0][1:3])
        twin.reshuffle([0])
        assert twin.draw([size, 0, 0])[0].tolist() == stream.shoe(KEY, 0, 4, cards)


def test_discards_with_copies_are_fair():
    cards = [0, 0, 1, 1, 2]
    shoes = fd.Shoes(30_000, deck=cards, rng=2)
    held = shoes.draw(4)[:, 2:]
    shoes.reshuffle(in_play=2)
    assert_distributed(np.hstack([held, shoes.draw(3)]), Counter(permutations(cards)))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"in_play": 3}, "table 1 cannot have 3 cards in play: 2"),
        ({"in_play": -1}, "in_play"),
        ({"where": [0, 2], "in_play": [1, 1]}, "one integer or 3"),
        ({"where": [1, 0, 1]}, "table 1 twice"),
        ({"where": [3]}, "at most 2"),
        ({"where": [-1]}, "at least 0"),
        ({"where": [[0]]}, "one row"),
    ],
)
def test_a_bad_reshuffle_changes_nothing(options, message):
    shoes = fd.Shoes(3, rng=1)
    shoes.draw([5, 2, 5])
    before = pickle.dumps(shoes)
    with pytest.raises(fd.FastdeckError, match=message):
        shoes.reshuffle(**options)
    assert pickle.dumps(shoes) == before
