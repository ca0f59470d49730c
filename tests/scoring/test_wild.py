"""Wild cards: against trying every substitution, and the published counts."""

import itertools
import pickle
from collections import Counter

import numpy as np
import pytest
from stored.first_release import FIXTURES

import fastdeck as fd

HOLDEM = fd.Dealer().game.stages
JOKER_POKER = fd.Game(
    "jokers", HOLDEM, deck=fd.Deck(jokers=4), scoring="high", wild=["jokers", "2"]
)


def by_substitution(hand, wild):
    """Wilds take every rank. They take the first natural's suit where that card is free."""
    best = 0
    for five in itertools.combinations(hand, 5):
        naturals, tried = [card for card in five if card not in wild], []
        suit = naturals[0] % 4 if naturals else 0
        for ranks in itertools.combinations_with_replacement(range(13), 5 - len(naturals)):
            counts = Counter([*ranks, *(card // 4 for card in naturals)])
            if len(counts) == 1:
                best = max(best, 7463 + min(counts))
                continue
            tried.append(cards := list(naturals))
            for rank in ranks:
                free = (4 * rank + (suit + k) % 4 for k in range(4))
                cards.append(next(card for card in free if card not in cards))
        best = max(best, fd.evaluate(tried).max())
    return best


@pytest.mark.parametrize(
    "size", [5, pytest.param(6, marks=pytest.mark.slow), pytest.param(7, marks=pytest.mark.slow)]
)
def test_against_every_substitution(size):
    wild = {*range(4), 39, 52, 53}
    decks = [range(54), [*wild, 52, 52, 7, 11, 50, 51], [*wild, *range(7, 39, 4), 47, 51, 48, 49]]
    hands = np.vstack(
        [fd.deal(n, size, deck=d, rng=size) for d, n in zip(decks, (60, 2, 12), strict=True)]
    )
    scores = fd.evaluate(hands, wild="deuces, Js, jokers")
    for hand, score in zip(hands.tolist(), scores, strict=True):
        described = fd.describe(hand, wild=sorted(wild))
        assert score == by_substitution(hand, wild) == described.score
        assert described.count(" as ") == sum(card in wild for card in described.cards)
        assert fd.evaluate(described.cards, wild=sorted(wild)) == score


@pytest.mark.parametrize(
    ("jokers", "wild", "counts"),
    [
        (1, "jokers", "13 204 3120 6552 7804 20532 137280 123552 1268088 1302540"),
        (0, "2", "672 2552 31552 12672 14472 62232 355080 95040 1225008 799680"),
    ],
)
def test_known_counts(jokers, wild, counts):
    dealer = fd.Dealer.from_deck(fd.Deck(jokers=jokers), 5)
    found = fd.histogram(
        lambda deals: fd.category(fd.evaluate(deals.cards, wild=wild)), dealer, bins=10, exact=True
    )
    assert found.counts[::-1].tolist() == list(map(int, counts.split()))


def test_words_and_categories():
    straight = fd.describe("5c 6h 7d 9c 4d 2s Tc", wild="2")
    assert (straight, straight.score) == ("straight, ten high, with 2s as an eight", 5859)
    assert fd.evaluate("As 2d 9s 5s 3s", wild="2") == 7016
    five = fd.describe("As Ah BJ RJ Ad", wild="jokers")
    assert five == "five of a kind, aces, with BJ as an ace and RJ as an ace"
    assert five.category is fd.category(7475) is fd.Category.FIVE_OF_A_KIND is fd.Category(9)
    assert [*fd.Category] == [*reversed(fd.Category)][::-1] == [*range(10)]
    assert fd.describe("As Ks Qs Js Ts", wild=[]) == "royal flush"


def test_a_game_uses_its_wild_cards(kernel):
    deals = fd.Dealer(JOKER_POKER, 5, rng=1).deal(3000)
    seven = np.concatenate([deals.hands, np.repeat(deals.board[:, None], 5, axis=1)], axis=2)
    scores = fd.evaluate(seven, wild=["2", "jokers"])
    assert np.array_equal(scores, fd.evaluate(seven, JOKER_POKER)) and scores.max() > 7462
    folded = np.arange(5) == np.arange(3000)[:, None] % 7
    live = np.where(folded, 0, scores)
    for result in (deals.showdown(folded), pickle.loads(pickle.dumps(deals)).showdown(folded)):
        assert np.array_equal(result.scores, live)
        assert np.array_equal(result.winners, live == live.max(axis=1, keepdims=True))
    uneven = fd.showdown(["BJ BJ", "As Ah"], ["Kd Kh 3c", "Kd Kh 3c Ad Ac"], wild="jokers", pot=2)
    assert uneven.winnings.tolist() == [[2, 0], [1, 1]]


def test_a_stored_game_keeps_its_wild_cards():
    game, hand = pickle.loads((FIXTURES / "v3/wild.pickle").read_bytes())
    assert game == JOKER_POKER and game.wild == "2c 2d 2h 2s BJ RJ"
    assert hand.category is fd.Category.FIVE_OF_A_KIND


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: fd.evaluate("As Ks Qs Js BJ", wild="2"), "BJ is not in the deck"),
        (lambda: fd.evaluate(["As Ks Qs Js 2c", "As Ks Qs 2c 2c"], wild="2"), "2c in row 1"),
        (lambda: fd.showdown(["2c As", "2c Ks"], "3d 4d 5d", wild="2"), "2c is used more"),
        (lambda: fd.evaluate("As Ks Qs Js", wild="2"), "5 to 7 cards"),
        (lambda: fd.evaluate("As Ks Qs Js 2c", wild=2), "a rank or a code"),
        (lambda: fd.evaluate("As Ks Qs Js 2c", wild="2 jokers"), "two readings"),
        (lambda: fd.evaluate("As Ks Qs Js 2c", wild=[2, 7]), "a rank or a code"),
        (lambda: fd.evaluate("As Ks Qs Js 2c", wild=np.array([2])), "a rank or a code"),
        (lambda: fd.evaluate("As Ks Qs Js 2c", wild=["jokers", 2]), "a rank or a code"),
        (lambda: fd.evaluate("As Ks Qs Js 2c", wild=[60]), "#60 is not in the deck"),
        (lambda: fd.evaluate("As Ks Qs Js 2c", "razz", wild="2"), "simulate"),
        (lambda: fd.equity(["AsKs", "QQ+"], JOKER_POKER), "simulate"),
        (lambda: fd.equity(["AsKs", "2c2d"], JOKER_POKER), "simulate"),
        (lambda: fd.equities([["AsKs", "2c2d"]], game=JOKER_POKER), "simulate"),
        (lambda: fd.range_equity("AsKs", game=JOKER_POKER), "simulate"),
        (lambda: fd.Game("x", HOLDEM, scoring="omaha", wild="2"), "simulate"),
        (lambda: fd.Game("x", HOLDEM, wild="2"), "scoring="),
        (lambda: fd.Game("x", HOLDEM, scoring="high", wild="jokers"), "jokers=2"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(fd.FastdeckError, match=message):
        call()
