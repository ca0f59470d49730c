import math
from itertools import chain, combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reference import poker

import fastdeck as fd
from fastdeck._core import kernels


@pytest.fixture(scope="module")
def fives():
    """Every five-card hand; those of the lowest n cards come first, for every n."""
    cards = np.fromiter(chain.from_iterable(combinations(range(51, -1, -1), 5)), np.uint8)
    return cards.reshape(-1, 5)[::-1].copy()


def assert_same_order(scores, values):
    pairs = sorted(set(zip(values, scores, strict=True)))
    assert [score for _, score in pairs] == sorted(set(scores))
    assert len(pairs) == len(set(values))


@pytest.mark.parametrize(
    ("game", "counts", "distinct"),
    [
        ("holdem", [1302540, 1098240, 123552, 54912, 10200, 5108, 3744, 624, 40], 7462),
        ("shortdeck", [122400, 193536, 36288, 16128, 6120, 480, 1728, 288, 24], 1404),
    ],
)
def test_all_five_card_hands(kernel, fives, game, counts, distinct):
    hands = fives[: math.comb(36, 5)] + 16 if game == "shortdeck" else fives
    scores = fd.evaluate(hands, game)
    assert np.bincount(fd.category(scores, game)).tolist() == counts
    each, rows = np.unique(scores, return_index=True)
    assert each.tolist() == list(range(1, distinct + 1))
    assert_same_order(each.tolist(), [poker.best(h, (), game) for h in hands[rows].tolist()])


@pytest.mark.slow
def test_all_seven_card_hands_on_every_kernel(fives):
    hands, seen, chosen = np.empty((len(fives), 7), np.uint8), np.zeros(7463, int), fd.kernel()
    hands[:, 2:] = fives
    try:
        for second, first in combinations(range(5, 52), 2):
            rows = hands[: math.comb(second, 5)]
            rows[:, 0], rows[:, 1] = first, second
            scores = []
            for name in fd.kernels():
                kernels.use(name)
                scores.append(fd.evaluate(rows))
                assert np.array_equal(scores[0], scores[-1])
            seen += np.bincount(scores[0], minlength=7463)
    finally:
        kernels.use(chosen)
    assert np.count_nonzero(seen) == 4824
    assert np.bincount(fd.category(np.arange(1, 7463)), seen[1:]).tolist() == [
        23294460, 58627800, 31433400, 6461620, 6180020, 4047644, 3473184, 224848, 41584,
    ]  # fmt: skip


# Stripped decks make the rare hands common.
DECKS = [range(52), range(32, 52), [*range(0, 52, 4), *range(1, 52, 4)], [*range(20), 48, 49, 50]]


@pytest.mark.parametrize("size", [6, 7])
@pytest.mark.parametrize("game", ["holdem", "shortdeck"])
def test_more_cards_score_their_best_five(kernel, game, size):
    for deck in DECKS if game == "holdem" else [range(16, 52), [*range(16, 36), 48, 49]]:
        hands = fd.deal(20_001, size, deck=deck, rng=size)
        subsets = hands[:, list(combinations(range(size), 5))]
        assert np.array_equal(fd.evaluate(hands, game), fd.evaluate(subsets, game).max(axis=1))


@pytest.mark.parametrize("size", [5, 6, 7])
def test_scores_mirror_phevaluator(kernel, size):
    peer = pytest.importorskip("phevaluator")
    for deck in DECKS:
        hands = fd.deal(4000, size, deck=deck, rng=1)
        assert fd.evaluate(hands).tolist() == [
            7463 - peer.evaluate_cards(*h) for h in hands.tolist()
        ]


@pytest.mark.parametrize(
    ("game", "board"),
    [(game, board) for game in ("holdem", "shortdeck", "omaha") for board in (3, 4, 5)]
    + [("omaha5", 5), ("omaha6", 5), ("stud", 0), ("draw", 0)],
)
def test_showdowns_follow_the_rules(kernel, game, board):
    deals = fd.Dealer(game, 3, rng=board).deal(70)
    result = fd.showdown(deals.hands, deals.board[:, :board], game)
    values = [
        [poker.best(hand, cards[:board], game) for hand in hands]
        for hands, cards in zip(deals.hands.tolist(), deals.board.tolist(), strict=True)
    ]
    assert_same_order(result.scores.ravel().tolist(), [v for row in values for v in row])
    winners = np.array([[value == max(row) for value in row] for row in values])
    assert np.array_equal(result.winners, winners)
    assert np.array_equal(result.shares, winners / winners.sum(axis=1, keepdims=True))


def test_omaha_is_the_best_of_its_sixty_hands(kernel):
    ways = [a + b for a in combinations(range(4), 2) for b in combinations(range(4, 9), 3)]
    for deck in DECKS:
        cards = fd.deal(5001, 9, deck=deck, rng=1)
        scores = fd.showdown(cards[:, None, :4], cards[:, 4:], "omaha").scores
        assert np.array_equal(scores[:, 0], fd.evaluate(cards[:, ways]).max(axis=1))


@pytest.mark.parametrize(
    ("board", "hands", "game", "shares"),
    [
        ("Jd 7h Jc Kh Ks", ["Ah8h", "AsQc"], "holdem", [0.5, 0.5]),
        ("2d 7h 7s 2s 7c", ["Ks3d", "3hQs"], "holdem", [0.5, 0.5]),
        ("9h Jh 7d 2s Kc", ["7c7h", "Jc5h"], "holdem", [1, 0]),
        ("2h 5h 9h Jh Kc", ["Ah3c4d7s", "2c2d8s6s"], "omaha", [0, 1]),
        ("6h 7h 8h 6c Kd", ["AhTh", "KcKs"], "shortdeck", [1, 0]),
        ("6h 7c 8h Qs Kd", ["As9d", "KcKs"], "shortdeck", [1, 0]),
    ],
)
def test_known_showdowns(board, hands, game, shares):
    assert fd.showdown(hands, board, game).shares.tolist() == shares


@pytest.mark.parametrize(
    ("cards", "words", "five"),
    [
        ("2d 6s 6c 3d 10c", "pair, sixes", "6s 6c Tc 3d 2d"),
        ("7s 3s 4c 5h 6d 8s 9c", "straight, nine high", "9c 8s 7s 6d 5h"),
        ("As 2s 3s 4s 5s Kd", "straight flush, five high", "5s 4s 3s 2s As"),
        ("2c 2d 2h Ac Ad Kc Kd", "full house, twos full of aces", "2h 2d 2c Ad Ac"),
        ("Ts Js Qs Ks As", "royal flush", "As Ks Qs Js Ts"),
        ("2c 4d 7h 9s Jc", "high card, jack", "Jc 9s 7h 4d 2c"),
    ],
)
def test_describe(cards, words, five):
    hand = fd.describe(cards)
    assert (hand, fd.format_cards(hand.cards)) == (words, five)
    assert hand.category == fd.category(fd.evaluate(cards)) == poker.best(hand.cards)[0]


@pytest.mark.parametrize("row", [0, 31, 64, 200])
@pytest.mark.parametrize(
    ("card", "game", "message"),
    [(None, "holdem", "in row {} is used more"), (52, "holdem", "BJ in row {}"),
     (255, "holdem", r"\?\? in row {}"), (128, "holdem", "#128 in row {}"),
     (15, "shortdeck", "5s in row {}")],
)  # fmt: skip
def test_a_bad_card_in_any_row_is_named(kernel, row, card, game, message):
    for column in range(9 - (card == fd.UNKNOWN)):  # in the last, it would make the board a turn
        deals = fd.Dealer(game, 2, rng=1).deal(201)
        deals.cards[row, column] = deals.cards[row, column - 3] if card is None else card
        with pytest.raises(ValueError, match=message.format(row)):
            deals.showdown(threads=2)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: fd.evaluate("As 8s Ac Kd Ks 8s 3s"), "8s"),
        (lambda: fd.evaluate("As Ks Qs Js"), "5 to 7"),
        (lambda: fd.evaluate(range(8)), "5 to 7"),
        (lambda: fd.evaluate(np.array([[0, 1, 2, 3, 260]])), "260 in row 0"),
        (lambda: fd.evaluate(range(7), "omaha"), "showdown"),
        (lambda: fd.showdown(["AsKsQsJs", "2d2h3d3h"], "Ts 9c 4d"), "no 4-card hands"),
        (lambda: fd.showdown(["AsKs", "2d2h"], "Ts 9c 4d", "omaha"), "no 2-card hands"),
        (lambda: fd.evaluate(fd.Deck.from_counts(dict.fromkeys("abcde", 1)).draw(5)), "names"),
        (lambda: fd.showdown(["AsKsQsJs", "2d2h3d3h"], "Ts 9c 4d", fd.Dealer().game), "no 4-card"),
        (lambda: fd.evaluate("AhKh", "2h7h9c"), "one list of cards"),
        (lambda: fd.evaluate("AhKh2h7h9c", "snap"), "no game"),
        (lambda: fd.evaluate("AhKh2h7h9c", threads=0), "threads"),
        (lambda: fd.evaluate([True, 2, 3, 4, 5]), "cards must be"),
        (lambda: fd.category([5, 0]), "0 is not a score"),
        (lambda: fd.category(1405, "shortdeck"), "1405"),
        (lambda: fd.showdown(["AsKs", "2c2d"], "2h 3h"), "5 to 7"),
        (lambda: fd.showdown(np.zeros((3, 2, 2), int), np.zeros((4, 5), int)), "do not match"),
        (lambda: fd.Dealer("bridge").deal(1).showdown(), "no showdown"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(fd.FastdeckError, match=message):
        call()


@given(
    st.integers(0, 150), st.integers(5, 7), st.sampled_from(["u1", "i1", ">u2", "i8"]), st.data()
)
def test_layout_in_memory_does_not_matter(n, size, dtype, data):
    hands = fd.deal(n, size, rng=n)
    steps = [data.draw(st.sampled_from([1, 2, -1])) for _ in range(2)]
    spread = np.zeros((n * abs(steps[0]), size * abs(steps[1])), dtype)[:: steps[0], :: steps[1]]
    spread[...] = hands
    assert fd.evaluate(spread).tolist() == [fd.evaluate(hand) for hand in hands]


def test_one_board_serves_many_hands(kernel):
    deals = fd.Dealer("holdem", 22, board="2c 9d Jh Js As", rng=1).deal(200)
    shared = fd.showdown(deals.hands, "2c 9d Jh Js As")
    assert np.array_equal(shared.scores, deals.showdown().scores)


@pytest.mark.parametrize("game", ["holdem", "shortdeck"])
def test_one_hand_in_any_form_scores_as_in_bulk(game):
    hands = fd.deal(300, 7, deck=range(16, 52), rng=1)
    for hand, score in zip(hands, fd.evaluate(hands, game), strict=True):
        cards = list(map(fd.Card, hand))
        for form in (hand, hand.astype(int), hand.tolist(), cards, fd.format_cards(hand)):
            found = fd.evaluate(form, game)
            assert (found, type(found)) == (score, np.int16)


def test_boards_of_different_lengths_keep_the_order_of_columns():
    deals = fd.Dealer("holdem", 3, rng=1).deal(100, order="F")
    board = deals.board.copy(order="F")
    board[::2, 4] = fd.UNKNOWN
    found = fd.showdown(deals.hands, board)
    by_rows = fd.showdown(np.ascontiguousarray(deals.hands), np.ascontiguousarray(board))
    for name in ("scores", "categories", "shares"):
        assert getattr(found, name).flags.f_contiguous
        assert np.array_equal(getattr(found, name), getattr(by_rows, name))
