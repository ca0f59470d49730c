"""The short way for one hand or position gives what a batch of one gives, or the same refusal."""

import copy

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fastdeck as fd
from fastdeck.cards.names import name_of
from fastdeck.rules import RULES

FORMS = st.sampled_from([list, tuple, fd.Hand, fd.format_cards, lambda row: np.array(row, "u1")])
SHUFFLES = st.permutations(range(52))
SCORED_GAMES = st.sampled_from([name for name, rules in RULES.items() if rules.scoring])
OF_ROWS = {
    "evaluate": fd.evaluate,
    "razz": lambda cards: fd.evaluate(cards, "razz"),
    "wild": lambda cards: fd.evaluate(cards, wild="2"),
    "points": lambda cards: fd.tally(cards, fd.HCP),
    "floats": lambda cards: fd.tally(cards, fd.HCP / 3),
    "suit_lengths": fd.suit_lengths,
    "counts": fd.counts,
    "masks": fd.masks,
    "losers": fd.losers,
    "ranks": fd.ranks,
    "suits": fd.suits,
    "fits": (fd.Holding(points="5+", losers="4+") | fd.Holding(shape="any 3xxx")).fits,
    "number": fd.SuitIndex(2, 5).number,
    "reshuffle": lambda cards: fd.reshuffle(cards, rng=1, start=9),
    "redeal": lambda cards: fd.redeal(cards, rng=1, start=9),
}


def outcome(call, *arguments):
    try:
        return call(*arguments)
    except fd.FastdeckError as error:
        return str(error).replace(" in row 0", "")


@pytest.mark.parametrize("name", OF_ROWS)
@settings(max_examples=40)
@given(SHUFFLES, st.integers(4, 8), st.lists(st.sampled_from([3, 52, 255]), max_size=1), FORMS)
def test_functions_of_rows(name, shuffle, size, odd_cards, form):
    hand = shuffle[:size] + odd_cards
    short = outcome(OF_ROWS[name], form(hand))
    long = outcome(OF_ROWS[name], np.array([hand], np.uint8))
    if isinstance(long, str):
        assert short == long
    else:
        assert type(short) is type(long[0])
        np.testing.assert_array_equal(short, long[0], strict=True)


@settings(max_examples=150)
@given(SCORED_GAMES, st.integers(2, 4), st.integers(0, 10**6), FORMS, st.data())
def test_showdown(game, seats, number, form, data):
    deal = fd.Dealer(game, seats, rng=1)[number]
    for_seats = {"min_size": seats, "max_size": seats}
    folded = data.draw(st.none() | st.lists(st.booleans(), **for_seats))
    stakes = data.draw(st.sampled_from([None, 2.5]) | st.lists(st.integers(-1, 9), **for_seats))
    pot = data.draw(st.sampled_from([0, 3]))
    hands = [form(hand) for hand in deal.hands.tolist()]

    def settled(threads):
        board = form(deal.board.tolist())
        return fd.showdown(hands, board, game, folded, stakes, pot, threads=threads).to_dict()

    assert outcome(settled, None) == outcome(settled, 1)


@given(SCORED_GAMES, st.integers(0, 10**6), FORMS)
def test_describe_and_category(game, number, form):
    deal = fd.Dealer(game, 2, rng=1)[number]
    hand = deal.hand(0).tolist()
    short = fd.describe(form(hand), game, deal.board)
    long = fd.describe(np.array(hand, np.int16), game, deal.board)  # which the reader leaves
    assert (short, short.score, short.category) == (long, long.score, long.category)
    assert copy.copy(short).cards == short.cards == long.cards
    if game != "badugi":
        assert fd.category(short.score, game) is short.category


@pytest.mark.parametrize("style", ["short", "symbols", "long", "file"])
def test_lines_of_text(style):
    rows = fd.deal(50, 5, deck=fd.Deck(jokers=2), rng=1, order="F")
    gap = ", " if style == "long" else " "
    lines = [gap.join(name_of(card, None, style) for card in row) for row in rows.tolist()]
    assert fd.format_cards(rows, style).splitlines() == lines


@pytest.mark.parametrize("kind", [np.random.PCG64, np.random.MT19937, np.random.Philox])
def test_a_generator_gives_the_seed_of_its_next_four_numbers(kind):
    words = np.random.Generator(kind(5)).integers(2**64, size=4, dtype=np.uint64).tolist()
    seed = np.random.SeedSequence(sum(word << 64 * k for k, word in enumerate(words)))
    assert (fd.shuffled(3, rng=np.random.Generator(kind(5))) == fd.shuffled(3, rng=seed)).all()


@given(st.integers(0, 300).flatmap(lambda bits: st.integers(2**bits - 1, 2 ** (bits + 1))))
def test_a_whole_number_of_any_size_stands_for_its_seed_sequence(seed):
    assert (fd.shuffled(1, rng=seed) == fd.shuffled(1, rng=np.random.SeedSequence(seed))).all()


def test_copies_of_a_hand_are_its_own():
    hand = fd.Hand("As Kd")
    hand.notes = ["mine"]
    shallow, deep = copy.copy(hand), copy.deepcopy(hand)
    hand.pop()
    assert shallow == deep == "As Kd"
    assert shallow.notes is hand.notes
    assert deep.notes == hand.notes and deep.notes is not hand.notes


def test_a_hand_and_an_array_are_joined():
    assert fd.Hand("As Kd") + fd.parse_cards("2c 2d") == "As Kd 2c 2d"
