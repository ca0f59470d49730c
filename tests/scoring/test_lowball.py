"""Split-pot and lowball games."""

import pickle
from itertools import combinations

import numpy as np
import pytest
from reference import poker

import fastdeck as fd

GAMES = ["omaha_hilo", "omaha5_hilo", "stud_hilo", "razz", "deuce_seven", "badugi"]


@pytest.fixture(scope="module")
def fives():
    """Every hand of five cards, one hand of each class, and each hand's class."""
    cards = np.arange(52, dtype=np.uint8)[:, None]
    for _ in range(4):
        rows, top = np.nonzero(cards[:, -1:] < np.arange(52))
        cards = np.column_stack([cards[rows], top.astype(np.uint8)])
    flush = (cards % 4 == cards[:, :1] % 4).all(axis=1)
    keys = (cards // 4) @ 13 ** np.arange(5) * 2 + flush
    _, first, classes = np.unique(keys, return_index=True, return_inverse=True)
    return cards, cards[first].tolist(), classes


def dense(values):
    """From 1 up, and 0 for ()."""
    places = {value: place for place, value in enumerate(sorted({(), *values}))}
    return np.array([places[value] for value in values])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "value", "distinct"),
    [("razz", poker.ace_to_five, 6175), ("deuce_seven", poker.deuce_to_seven, 7462),
     ("stud_hilo", poker.eight_or_better, 56)],
)  # fmt: skip
def test_every_five_card_hand(kernel, fives, game, value, distinct):
    cards, examples, classes = fives
    expected = dense(list(map(value, examples)))[classes]
    if game == "stud_hilo":
        scores = fd.showdown(cards[:, None], None, game).low_scores[:, 0]
    else:
        scores = fd.evaluate(cards, game)
    assert len(cards) == 2_598_960 and scores.max() == distinct
    assert np.array_equal(scores, expected)


@pytest.fixture(scope="module")
def badugis():
    hands = np.array(list(combinations(range(52), 4)), np.uint8)
    same_suits = (hands[:, :, None] % 4 == hands[:, None] % 4).reshape(-1, 16) @ 2 ** np.arange(16)
    keys = (hands // 4) @ 13 ** np.arange(4) << 16 | same_suits
    _, first, classes = np.unique(keys, return_index=True, return_inverse=True)
    return hands, dense(list(map(poker.badugi, hands[first].tolist())))[classes]


@pytest.mark.slow
def test_every_badugi_hand(kernel, badugis):
    hands, expected = badugis
    assert expected.max() == 1092
    assert np.array_equal(fd.evaluate(hands, "badugi"), expected)
    assert np.array_equal(fd.evaluate(hands[:, [2, 0, 3, 1]], "badugi"), expected)


# Few ranks make pairs, lows and split pots common, and few suits make flushes.
DECKS = [range(52), [*range(24), *range(48, 52)], [*range(0, 52, 4), *range(1, 52, 4)]]


def dealt(game, deck, n, seats=3):
    rules = fd.Dealer(game).game
    cards = fd.deal(n, seats * rules.hand_size + rules.board_size, deck=deck, rng=1)
    hands, board = np.split(cards, [seats * rules.hand_size], axis=1)
    return hands.reshape(n, seats, -1), board


@pytest.mark.parametrize("deck", DECKS, ids=len)
@pytest.mark.parametrize("game", GAMES)
def test_showdowns_follow_the_rules(kernel, game, deck):
    hands, board = dealt(game, deck, 70)
    found = pickle.loads(pickle.dumps(fd.showdown(hands, board, game)))
    rows = zip(hands.tolist(), board.tolist(), strict=True)
    assert found.shares == pytest.approx(
        np.array([poker.shares(*row, game) for row in rows], float)
    )
    assert np.array_equal(found.shares, fd.showdown(hands, board, game).shares)
    assert np.array_equal(found.winners, found.shares > 0)


@pytest.mark.parametrize("deck", [*DECKS, range(12), [*range(8), *range(44, 52)]], ids=len)
@pytest.mark.parametrize(("hole", "shown"), [(4, 5), (4, 4), (4, 3), (5, 5), (6, 5)])
def test_omaha_is_the_best_two_with_the_best_three(kernel, deck, hole, shown):
    cards = fd.deal(500 if kernel == "portable" else 8000, hole + shown, deck=deck, rng=2)
    columns = list(poker.choices(range(hole), range(hole, hole + shown), "omaha"))
    each = fd.showdown(cards[:, columns][:, :, None], None, "stud_hilo")
    found = fd.showdown(cards[:, None, :hole], cards[:, hole:], "omaha_hilo")
    assert np.array_equal(found.scores, each.scores.max(axis=1))
    assert np.array_equal(found.low_scores, each.low_scores.max(axis=1))


@pytest.mark.parametrize("deck", [range(52), range(8), range(12), range(16)], ids=len)
@pytest.mark.parametrize("size", [6, 7])
def test_razz_is_the_best_five(kernel, deck, size):
    cards = fd.deal(3000, size, deck=deck, rng=3)
    each = fd.evaluate(cards[:, list(combinations(range(size), 5))], "razz")
    assert np.array_equal(fd.evaluate(cards, "razz"), each.max(axis=1))


@pytest.mark.parametrize(
    ("game", "seats", "board", "equity"),
    [
        ("omaha_hilo", "As2s3dKd AhAcKhQc", "", [0.4875272558]),
        ("omaha_hilo", "As2s3dKd Ah2cKhQc JsJdTs9d", "4c5hJc", [0.3194444444, 0.3487237237]),
        ("omaha_hilo", "As2dKhKc Ah2cQdJd 9s9dTcTh", "3c4h8sKd9c", [0.75, 0.25, 0]),
        ("omaha5_hilo", "As2s3dKdQh AhAc4h5c9s", "6s7dKc", [0.5715249663]),
        ("stud_hilo", "As2s3s7hKs9d 4d5d6c8hQcQd", "", [0.3657051282]),
        ("razz", "As2d3c7hKsKd 4s5d6c8h9sQd", "", [522 / 1560]),
        ("deuce_seven", "7s4d3c2h 9h8d5c4s3s", "", [13 / 43]),
        ("badugi", "As2d3c 8h7s5d4c", "", [4 / 45]),
    ],
)
def test_known_equities(kernel, game, seats, board, equity):
    for calculate in (fd.equity, fd.equities):
        exact = calculate(seats.split(), game=game, board=board)
        assert exact.exact and exact.equity[: len(equity)] == pytest.approx(equity, abs=6e-11)
        sampled = calculate(seats.split(), game=game, board=board, trials=20_000, rng=1)
        assert (abs(sampled.equity - exact.equity) <= 4.5 * sampled.stderr + 1e-12).all()


def test_scoops_and_low_halves():
    found = fd.equity(["As2s3dKd", "AhAcKhQc"], "omaha_hilo")
    assert (found.trials, found.win[0]) == (1_086_008, pytest.approx(331_913 / 1_086_008))
    assert found.low[1] == 0 < found.low[0] and "low" in str(found)
    seats = ["As2s3dKd", "Ah2cKhQc", "random"]
    shares = fd.Dealer("omaha_hilo", hands=seats, rng=1).deal(5000).showdown().shares
    sampled = fd.equity(seats, "omaha_hilo", trials=5000, rng=1)
    assert sampled.tie == pytest.approx(((shares > 0) & (shares < 1)).mean(axis=0))
    assert sampled.stderr == pytest.approx(shares.std(axis=0, ddof=1) / 5000**0.5)


PEER_NAMES = {
    "omaha_hilo": "omaha_hi_lo",
    "omaha5_hilo": "omaha_five_hi_lo",
    "stud_hilo": "stud_hi_lo",
}


def text(cards):
    return fd.format_cards(cards).replace(" ", "")


@pytest.mark.parametrize("game", [*GAMES, "omaha"])
def test_exact_equities_agree_with_poker_equity(game):
    peer = pytest.importorskip("poker_equity")
    hands, boards = dealt(game, DECKS[0], 15, 2)
    hands, boards = (hands, boards[:, :3]) if boards.size else (hands[..., :-1], boards)
    found = fd.equities(hands, boards, game)
    for row, (seats, board) in enumerate(zip(hands, boards, strict=True)):
        theirs = peer.exact_from_text(
            PEER_NAMES.get(game, game), list(map(text, seats)), text(board)
        )
        assert found.equity[row] == pytest.approx([seat["equity"] for seat in theirs["players"]])
        if "hilo" in game:
            assert found.low[row] == pytest.approx([s["low_equity"] for s in theirs["players"]])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "kind", "which"),
    [("razz", "RegularLowHand", "scores"), ("deuce_seven", "StandardLowHand", "scores"),
     ("badugi", "BadugiHand", "scores"), ("stud_hilo", "EightOrBetterLowHand", "low_scores"),
     ("omaha_hilo", "OmahaEightOrBetterLowHand", "low_scores"),
     ("omaha_hilo", "OmahaHoldemHand", "scores")],
)  # fmt: skip
def test_hands_are_ordered_as_in_pokerkit(game, kind, which):
    peer = getattr(pytest.importorskip("pokerkit"), kind)
    hands, boards = dealt(game, DECKS[0], 200, 1)
    scores = getattr(fd.showdown(hands, boards, game), which)[:, 0]
    theirs = [peer.from_game_or_none(text(h), text(b)) for h, b in zip(hands, boards, strict=True)]
    assert [hand is None for hand in theirs] == (scores == 0).tolist()
    rows = [row for row in np.argsort(scores) if scores[row]]
    for lower, higher in zip(rows, rows[1:], strict=False):  # noqa: RUF007
        assert theirs[lower] <= theirs[higher]
        assert (theirs[lower] == theirs[higher]) == (scores[lower] == scores[higher])


@pytest.mark.parametrize(
    ("cards", "game", "board", "words", "playing"),
    [
        ("7s7dAhKh", "omaha", "2h 9h Jc 4d 3s", "pair, sevens", "7s 7d Jc 9h 4d"),
        ("As2d3c5h7hKsKd", "razz", None, "seven-five low", "7h 5h 3c 2d As"),
        ("AsAd2c2h3hKsKd", "razz", None, "pair, aces", "As Ad Ks 3h 2c"),
        ("As2d3c4h5h", "deuce_seven", None, "ace-five low", "As 5h 4h 3c 2d"),
        ("6s2d3c4h5h", "deuce_seven", None, "straight, six high", "6s 5h 4h 3c 2d"),
        ("As2d3c7h", "badugi", None, "seven-three badugi", "7h 3c 2d As"),
        ("As2s2d7h", "badugi", None, "three-card seven-two", "7h 2d As"),
        ("As2s3s4s", "badugi", None, "one-card ace", "As"),
        ("AsAdKhKc", "omaha_hilo", "2c3c4d", "pair, aces; no low", "As Ad 4d 3c 2c"),
        ("AhKh", "holdem", "2h7h9h", "flush, ace high", "Ah Kh 9h 7h 2h"),
    ],
)
def test_describe(cards, game, board, words, playing):
    found = pickle.loads(pickle.dumps(fd.describe(cards, game, board)))
    assert (found, fd.format_cards(found.cards)) == (words, playing)


def test_a_hi_lo_description_holds_its_low():
    low = fd.describe("As2s7dKd", "omaha_hilo", "3c5h7cJhQs").low
    assert (low, fd.format_cards(low.cards)) == ("seven-five low", "7c 5h 3c 2s As")


def test_a_game_of_ones_own_is_scored_as_the_game_it_names(kernel):
    stages = [fd.Round("deal", hand=3, board=1)]
    for scoring, extra in (("badugi", []), ("stud_hilo", [fd.Round("more", board=3)])):
        game = fd.Game("mine", stages + extra, scoring=scoring)
        deals = fd.Dealer(game, 3, rng=1).deal(100)
        rows = zip(deals.hands.tolist(), deals.board.tolist(), strict=True)
        expected = np.array([poker.shares(*row, scoring) for row in rows], float)
        assert deals.showdown().shares == pytest.approx(expected)
        assert fd.equity(["random"] * 3, game, trials=100, rng=1).equity == pytest.approx(
            expected.mean(0)
        )


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: fd.evaluate(range(7), "stud_hilo"), "low_scores"),
        (lambda: fd.evaluate(range(7), "deuce_seven"), "from 5 cards, not 7"),
        (lambda: fd.evaluate(range(5), "badugi"), "from 4 cards, not 5"),
        (lambda: fd.evaluate([[0, 1, 2, 3], [4, 5, 6, 4]], "badugi"), "3c in row 1"),
        (lambda: fd.category(3, "badugi"), "no categories"),
        (lambda: fd.describe(range(9), "omaha"), "board="),
        (lambda: fd.describe("AhKhQhJh", "omaha", "Ah2c3c"), "Ah is used more"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(fd.FastdeckError, match=message):
        call()
