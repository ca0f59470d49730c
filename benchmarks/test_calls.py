"""Small calls, each with new cards where it takes any. A round is a loop over CALLS of them."""

import random

import numpy as np
import pytest

import fastdeck as fd

CALLS = 2000
SEVENS = fd.deal(CALLS, 7, rng=1)
NUMBERS, TEXT = "one call: score seven cards", "one call: score seven cards as text"


def names(rows):
    return [fd.format_cards(row) for row in rows]


@pytest.mark.parametrize(
    ("work", "who", "hands"),
    [
        (NUMBERS, "fastdeck, an array", list(SEVENS)),
        (NUMBERS, "fastdeck, a list", SEVENS.tolist()),
        (TEXT, "fastdeck", names(SEVENS)),
    ],
    ids=["array", "list", "text"],
)
def test_evaluate(timed, work, who, hands):
    evaluate = fd.evaluate
    scores = timed(work, who, CALLS, lambda: [evaluate(hand) for hand in hands])
    assert scores == fd.evaluate(SEVENS).tolist()


@pytest.mark.parametrize("work", [NUMBERS, TEXT])
def test_evaluate_phevaluator(timed, work):
    """Its function for just seven cards is the quickest, and text comes to it ready split."""
    evaluate = pytest.importorskip("phevaluator").evaluate_7cards
    code_of = {str(card): int(card) for card in fd.Deck()}.__getitem__
    hands = SEVENS.tolist() if work == NUMBERS else [text.split() for text in names(SEVENS)]

    def run():
        if work == NUMBERS:
            return [evaluate(*hand) for hand in hands]
        return [evaluate(*map(code_of, hand)) for hand in hands]

    assert timed(work, "phevaluator", CALLS, run) == (7463 - fd.evaluate(SEVENS)).tolist()


FLOP = "one call: exact equity of a heads-up flop"
FLOPS = list(zip(*(names(cards) for cards in np.split(SEVENS, [2, 4], axis=1)), strict=True))


def test_flop(timed):
    def run():
        return [fd.equity([a, b], board=board).equity[0] for a, b, board in FLOPS]

    assert abs(np.mean(timed(FLOP, "fastdeck", CALLS, run, 10)) - 0.5) < 0.03


def test_flop_xiapl(timed, xiapl):
    """It is handed ready masks, while fastdeck reads text."""
    flops = [tuple(map(xiapl.mask, flop)) for flop in FLOPS]

    def run():
        return [xiapl.equity([a, b], board, xiapl.exact).players[0].equity for a, b, board in flops]

    a, b, board = FLOPS[-1]
    ours = fd.equity([a, b], board=board).equity[0]
    assert timed(FLOP, "xiapl", CALLS, run, 10)[-1] == pytest.approx(ours)


TRIALS, VILLAIN = "one call: 1,000 trials against a range", "22+,A2s+,KTs+,ATo+,KQo"


def test_trials(timed):
    hands = fd.Range(VILLAIN)

    def run():
        return [fd.equity([a, hands], board=board, trials=1000).equity[0] for a, _, board in FLOPS]

    assert 0.3 < np.mean(timed(TRIALS, "fastdeck", CALLS, run, 7)) < 0.42


def test_trials_eval7(timed):
    eval7 = pytest.importorskip("eval7")
    hands, equity = eval7.HandRange(VILLAIN), eval7.py_hand_vs_range_monte_carlo
    flops = [[list(map(eval7.Card, text.split())) for text in flop] for flop in FLOPS[:500]]

    def run():
        return [equity(a, hands, board, 1000) for a, _, board in flops]

    assert 0.3 < np.mean(timed(TRIALS, "eval7", len(flops), run, 7)) < 0.42


def test_table(timed):
    dealer = fd.Dealer("holdem", 6, rng=1)

    def run():
        return dealer.table().deal().deal().deal().deal()

    assert timed("one call: a table through four stages", "fastdeck", 1, run, 15, CALLS).finished


@pytest.mark.parametrize("who", ["fastdeck, deal(1)", "fastdeck, by number"])
def test_one_deal(timed, who):
    dealer = fd.Dealer("holdem", 6, rng=1)
    run = (lambda: dealer.deal(1)) if "deal(1)" in who else (lambda: dealer[73_512_004])
    assert timed("one call: a deal", who, 1, run, 15, CALLS).cards.size == 17


@pytest.mark.parametrize("who", ["fastdeck", "NumPy", "random.sample"])
def test_draw(timed, who):
    deck = fd.Deck(rng=1)
    cards = list(range(52))
    array = np.arange(52)
    shuffle = np.random.default_rng(1).shuffle

    def by_numpy():
        shuffle(array)
        return array[:17].tolist()

    run = {
        "fastdeck": lambda: deck.shuffle().draw(17),
        "NumPy": by_numpy,
        "random.sample": lambda: random.sample(cards, 17),
    }[who]
    assert len(set(timed("one call: shuffle and draw 17", who, 1, run, 15, CALLS))) == 17
