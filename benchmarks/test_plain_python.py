"""Plain Python: loops over a Deck, calls on one hand, and lists of hands."""

import copy
import random

import numpy as np
import pytest
from works import A_LIST, CATEGORY_LOOP, ONE_HAND, SHOWDOWN_LOOP, YARDSTICK

import fastdeck as fd

CALLS = 2000


def test_showdown_loop(timed):
    deck = fd.Deck(rng=1)

    def run():
        won = 0
        for _ in range(CALLS):
            deck.shuffle()
            mine, theirs, board = deck.draw(2), deck.draw(2), deck.draw(5)
            won += fd.showdown([mine, theirs], board).shares[0]
        return won / CALLS

    assert 0.44 < timed(SHOWDOWN_LOOP, "fastdeck", CALLS, run) < 0.56


def test_showdown_loop_pkrbot(timed):
    """Its quickest way is to sample from one deck, since `deal` uses the deck up."""
    pkrbot = pytest.importorskip("pkrbot")
    deck = pkrbot.Deck()

    def run():
        won = 0
        for _ in range(CALLS):
            cards = deck.sample(9)
            mine, theirs = pkrbot.evaluate(cards[:7]), pkrbot.evaluate(cards[2:])
            won += 0.5 if mine == theirs else mine > theirs
        return won / CALLS

    assert 0.44 < timed(SHOWDOWN_LOOP, "pkrbot", CALLS, run) < 0.56


def test_category_loop(timed):
    deck = fd.Deck(rng=1)

    def run():
        return [fd.category(fd.evaluate(deck.shuffle().draw(7))) for _ in range(CALLS)]

    assert 0.38 < timed(CATEGORY_LOOP, "fastdeck", CALLS, run).count(fd.Category.PAIR) / CALLS < 0.5


def test_category_loop_pkrbot(timed):
    pkrbot = pytest.importorskip("pkrbot")
    deck = pkrbot.Deck()

    def run():
        return [pkrbot.handtype(pkrbot.evaluate(deck.sample(7))) for _ in range(CALLS)]

    assert 0.38 < timed(CATEGORY_LOOP, "pkrbot", CALLS, run).count("Pair") / CALLS < 0.5


def test_yardstick(timed):
    pack = list(range(52))
    assert len(timed(*YARDSTICK, 1, lambda: random.sample(pack, 7), 15, CALLS)) == 7


DECK = fd.Deck(rng=1)
HAND = DECK.shuffle().draw(7)
BRIDGE_HAND = DECK.draw(13)
TEXT = fd.format_cards(HAND)
CODES = list(map(int, HAND))
ARRAY = np.array(BRIDGE_HAND, np.uint8)
OPENING = fd.Holding(points="15-17", shape="balanced")
DEAL = fd.Dealer("holdem", 6, rng=1)[0]
TABLE = fd.Dealer("holdem", 6, rng=1).table().deal().deal().deal().deal()
GENERATOR = np.random.default_rng(1)
CALLS_ON_ONE_HAND = {
    "tally of a Hand": lambda: fd.tally(BRIDGE_HAND, fd.HCP),
    "losers of an array": lambda: fd.losers(ARRAY),
    "fits of a Hand": lambda: OPENING.fits(BRIDGE_HAND),
    "ranks of text": lambda: fd.ranks(TEXT),
    "counts of a list": lambda: fd.counts(CODES),
    "format_cards of a Hand": lambda: fd.format_cards(HAND),
    "evaluate with wild cards": lambda: fd.evaluate(HAND, wild="2"),
    "reshuffle of a list": lambda: fd.reshuffle(CODES, rng=1),
    "redeal of text": lambda: fd.redeal("As ?? Kd ??", rng=1),
    "a name in a Hand": lambda: "As" in HAND,
    "a copy of a Deck": lambda: copy.copy(DECK),
    "describe": lambda: fd.describe(HAND),
    "the showdown of one deal": lambda: DEAL.showdown().shares,
    "the showdown of a Table": lambda: TABLE.showdown().shares,
    "a deep copy of a Hand": lambda: copy.deepcopy(HAND),
    "a deal with a Generator": lambda: fd.deal(1, 7, rng=GENERATOR),
}


@pytest.mark.parametrize("name", ONE_HAND)
def test_one_hand(timed, name):
    found = timed(f"one call: {name}", "fastdeck", 1, CALLS_ON_ONE_HAND[name], 15, CALLS)
    assert found is not None


SEVENS = fd.deal(100_000, 7, rng=1)


def listed(form):
    texts = fd.format_cards(SEVENS).splitlines()
    if form == "a column of text":
        return pytest.importorskip("pandas").Series(texts)
    return {"text": texts, "ints": SEVENS.tolist(), "Hands": list(map(fd.Hand, texts))}[form]


@pytest.mark.parametrize("form", A_LIST)
@pytest.mark.parametrize("who", ["fastdeck", "fastdeck, a call for each"])
def test_list_of_hands(timed, form, who):
    hands, evaluate = listed(form), fd.evaluate

    def run():
        return evaluate(hands) if who == "fastdeck" else [evaluate(hand) for hand in hands]

    scores = timed(f"score a list of hands as {form}", who, len(SEVENS), run)
    assert np.array_equal(scores, fd.evaluate(SEVENS))


def test_format_cards(timed):
    text = timed(
        "write seven cards as text", "fastdeck", len(SEVENS), lambda: fd.format_cards(SEVENS)
    )
    assert (fd.parse_cards(text.splitlines()) == SEVENS).all()


@pytest.mark.parametrize("who", ["fastdeck, load", "fastdeck, save"])
def test_pbn(timed, who, tmp_path):
    deals, path = fd.Dealer("bridge", rng=1).deal(20_000), tmp_path / "boards.pbn"
    deals.save(path)
    run = (lambda: fd.load(path)) if "load" in who else lambda: deals.save(path)
    timed("a board of a PBN file", who, len(deals), run, 5)
    assert (fd.masks(fd.load(path)[:, :13]) == fd.masks(deals.hand("N"))).all()
