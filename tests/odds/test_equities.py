import itertools
import pickle

import numpy as np
import pytest
from reference import poker, positions, stream

import fastdeck as fd


def random_positions(game, n, seats, unknown):
    """With up to `unknown` cards of each deal hidden, three cards dead, and some seats folded."""
    rules, rng = fd.Dealer(game).game, np.random.default_rng(n)
    deck = range(16 if game == "shortdeck" else 0, 52)
    held = seats * rules.hand_size
    cards = fd.deal(n, held + rules.board_size + 3, deck=deck, rng=n)
    for row in cards:
        row[rng.permutation(len(row) - 3)[: rng.integers(unknown + 1)]] = fd.UNKNOWN
    hands, board, dead = np.split(cards, [held, -3], axis=1)
    folded = np.arange(seats) == rng.integers(0, 2 * seats, (n, 1))
    return deck, hands.reshape(n, seats, -1), board, dead, folded


GAMES = ["holdem", "shortdeck", "omaha", "omaha_hilo", "stud_hilo", "razz", "deuce_seven", "badugi"]


@pytest.mark.parametrize("game", GAMES)
def test_exact_rows_match_every_ordered_deal(kernel, game):
    deck, hands, board, dead, folded = random_positions(game, 25, 3, 2)
    stakes = np.random.default_rng(1).integers(1, 9, folded.shape)
    found = fd.equities(hands, board, game, dead=dead, folded=folded, stakes=stakes)
    assert found.exact.all() and not found.stderr.any() and found.seed is None
    for row, out in enumerate(folded):
        cards = np.concatenate([hands[row].ravel(), board[row]])
        is_live = np.append(np.repeat(~out, hands.shape[2]), np.ones(board.shape[1], bool))
        places = np.flatnonzero((cards == fd.UNKNOWN) & is_live)
        ways = list(itertools.permutations(set(deck) - {*cards, *dead[row]}, len(places)))
        deals = np.tile(cards, (len(ways), 1))
        deals[:, places] = ways
        held, shared = np.split(deals, [hands[row].size], axis=1)
        each = fd.showdown(held.reshape(len(ways), 3, -1), shared, game, out, stakes[row])
        assert found.equity[row] == pytest.approx(each.shares.mean(axis=0))
        assert found.win[row] == pytest.approx((each.shares == 1).mean(axis=0))
        assert found.tie[row] == pytest.approx((each.shares % 1 > 0).mean(axis=0))
        assert found.winnings[row] == pytest.approx(each.winnings.mean(axis=0))


@pytest.mark.parametrize("game", ["holdem", "stud_hilo"])
def test_sampled_rows_match_the_reference(kernel, game):
    deck, *arrays = random_positions(game, 4, 3, 8)
    hands, board, dead, folded = arrays
    start, key = 2**64 - 4, stream.key_from_seed(5)
    found = fd.equities(hands, board, game, dead=dead, folded=folded, trials=35, rng=5, start=start)
    for row in range(4):
        given, live = [array[row].tolist() for array in arrays], np.flatnonzero(~folded[row])
        deals = (positions.trial(key, start + row, number, deck, *given) for number in range(35))
        shares = np.array([poker.shares(*deal, game, live) for deal in deals], float)
        assert found.equity[row] == pytest.approx(shares.mean(axis=0))
        assert found.stderr[row] == pytest.approx(shares.std(axis=0, ddof=1) / 35**0.5)


def test_a_row_depends_on_no_other_nor_on_threads_or_padding():
    _, hands, board, _, _ = random_positions("holdem", 3000, 2, 6)
    whole = fd.equities(hands, board, trials=700, rng=1, threads=3)
    padded = np.insert(hands[1234:], 1, fd.UNKNOWN, axis=1)
    options = {"folded": [False, True, False], "trials": 700, "start": 1234, "threads": 1}
    part = fd.equities(padded, board[1234:], rng=pickle.loads(pickle.dumps(whole)).seed, **options)
    assert np.array_equal(part.equity[:, ::2], whole.equity[1234:])
    assert np.array_equal(part.stderr[:, ::2], whole.stderr[1234:])


def test_the_standard_errors_cover_as_often_as_they_should():
    seats, board = ["AhKd", "AsQc", "Ad"], "Ac7d2h"
    truth = fd.equity(seats, board=board).equity[0]
    found = fd.equities([seats] * 4000, board, trials=1500, rng=1)
    errors = abs(found.equity[:, 0] - truth) / found.stderr[:, 0]
    assert 0.655 < np.mean(errors < 1) < 0.71 and 0.935 < np.mean(errors < 1.96) < 0.963
    assert abs(np.corrcoef(found.equity[:-1, 0], found.equity[1:, 0])[0, 1]) < 0.07


def test_each_row_is_exact_or_sampled_as_in_equity():
    seats = [["AhKh", "QsQd", "2c2d"], ["AhKh", "random", "random"]]
    found = fd.equities(seats, ["2h7h9c", ""], dead=[[], "3c 4c"], rng=1)
    assert (found.exact.tolist(), found.trials.tolist()) == ([True, False], [903, 10**7])
    assert found.equity[0] == pytest.approx(fd.equity(seats[0], board="2h7h9c").equity)
    assert "2 positions: 1 exact, 1 sampled, seed 1" in str(found)


def test_leading_axes_broadcast():
    hands, boards = (
        [[["AhKh", "random"]], [["2c2d", "random"]]],
        ["3h7h9c", "3h7h9cTs", "3h7h9cTsJs"],
    )
    told = []
    found = fd.equities(hands, boards, progress=told.append)
    assert (found.equity.shape, found.trials.shape, sum(told)) == ((2, 3, 2), (2, 3), 6)
    for (i, [seats]), (j, board) in itertools.product(enumerate(hands), enumerate(boards)):
        one = fd.equity(seats, board=board)
        assert (found.equity[i, j], found.trials[i, j]) == (pytest.approx(one.equity), one.trials)
    assert fd.equities(np.empty((0, 2, 2), np.uint8)).equity.shape == (0, 2)


def test_flops_agree_with_xiapl():
    simulation = pytest.importorskip("xiapl.simulation")
    cards = fd.deal(300, 9, rng=1)
    found = fd.equities(cards[:, :6].reshape(-1, 3, 2), cards[:, 6:])
    for row, bits in zip(found.equity, 1 << 13 * (cards.astype(int) % 4) + cards // 4, strict=True):
        hands, exact = bits[:6].reshape(3, 2).sum(axis=1), simulation.SimulationOptions.exact()
        theirs = simulation.calculate_equity(hands.tolist(), int(bits[6:].sum()), exact)
        assert row == pytest.approx([seat.equity for seat in theirs.players])


@pytest.mark.parametrize(
    ("hands", "options", "message"),
    [
        ([["AhKh", "2c2d"], ["AhKh", "Ah2d"]], {}, "Ah in row 1 is used more"),
        ([["AhKh", "2c2d"], ["AhKh", "2c3d"]], {"dead": "3d"}, "3d in row 1 is used more"),
        ([["AhKh", "2c2d"], ["AhKh", "BJ"]], {}, "BJ in row 1"),
        ([["AhKh", "2c2d"], ["AhKh", "QZ+"]], {}, r"row \(1, 1\) of hands"),
        ([["AhKh", "2c2d"], ["AhKh", "2c2d3d"]], {}, "too many cards in row 1"),
        ([["AhKh", "2c2d"], "3c3d"], {}, "hands in row 1 must be a list"),
        (["AhKh", "2c2d"], {"board": ["3c4c5c", "3c4c5c6c7c8c"]}, "too many cards in row 1"),
        (["AhKh", "random"], {"dead": range(44)}, "only 6 left"),
        (["AhKh", "2c2d"], {"game": "shortdeck"}, "2c is not in the deck"),
        (["AhKh"], {}, "2 to 22 players"),
        ("AhKh", {}, "a row for each player"),
        (["random"] * 4, {"game": "bridge"}, "no showdown"),
        (["random"] * 5, {"exact": True}, "1 positions? of .* deals in all would take hours"),
        (np.full((10**6, 6, 2), 255), {}, "1,000,000 positions of 1e\\+13 deals"),
        (["AhKh", "2c2d"], {"exact": True, "trials": 5}, "takes no trials"),
        (np.broadcast_to(np.uint8(255), (10**12, 2, 2)), {}, "GB"),
    ],
)
def test_bad_input_leaves_the_generator_alone(hands, options, message):
    generator = np.random.default_rng(1)
    with pytest.raises(fd.FastdeckError, match=message):
        fd.equities(hands, rng=generator, **options)
    assert generator.random() == np.random.default_rng(1).random()


def test_a_column_of_single_dead_cards_is_ambiguous():
    hands = [["AhKh", "QsQd"]] * 2
    with pytest.raises(ValueError, match="as many single cards"):
        fd.equities(hands, "2h7h9c", dead=["3h", "4c"])
    each = fd.equities(hands, "2h7h9c", dead=[["3h"], ["4c"]]).equity
    assert each[1] == pytest.approx(fd.equity(hands[0], board="2h7h9c", dead="4c").equity)


def test_empty_cells_and_columns_of_objects_read_as_plain_ones():
    hands, stakes = [["AhKh", "QsQd"]] * 2, np.array([[1, 2], [3, 3]])
    plain = fd.equities(hands, ["2h7h9c", None], stakes=stakes)
    boards = np.array(["2h7h9c", np.nan], object)
    assert (
        fd.equities(hands, boards, stakes=stakes.astype(object)).winnings == plain.winnings
    ).all()


def look_alikes(cards, copies):
    """Each row so many times, with its suits exchanged and each pair of cards in either order."""
    rng, rows = np.random.default_rng(1), np.tile(cards, (copies, 1))
    suits = rng.permuted(np.tile(np.arange(4), (len(rows), 1)), axis=1)
    moved = 4 * fd.ranks(rows) + np.take_along_axis(suits, fd.suits(rows), axis=1)
    return rng.permuted(moved.reshape(len(rows), -1, 2), axis=2)


@pytest.mark.parametrize(("game", "seats"), [("shortdeck", 3), ("omaha_hilo", 2)])
def test_rows_that_are_worked_out_together_equal_rows_worked_out_alone(game, seats):
    held = 6 if game == "shortdeck" else 8
    pairs = look_alikes(fd.deal(5, held + 4, deck=range(16, 52), rng=2), 12).reshape(60, -1)
    hands, board, dead = pairs[:, :held].reshape(60, seats, -1), *np.split(pairs[:, held:], 2, 1)
    dead[:9], hands[9:14, 0] = fd.UNKNOWN, fd.UNKNOWN
    stakes = np.random.default_rng(3).integers(1, 3, (60, seats))
    whole = fd.equities(hands, board, game, dead=dead, stakes=stakes, rng=1, threads=2)
    assert whole.exact[14:].all()
    for row in [*range(9), *range(14, 60), 9]:
        given = {"dead": dead[row], "stakes": stakes[row], "rng": 1, "start": row}
        alone = fd.equities(hands[row], board[row], game, **given)
        assert alone.to_dict() == whole[row].to_dict()


def test_look_alikes_take_the_work_of_one():
    """One by one, these would take hours, and be refused."""
    hands = look_alikes(fd.parse_cards("AhKh 7s7h 9d2c"), 60_000).astype(np.uint8)
    hands = np.concatenate([hands, np.full((len(hands), 1, 2), fd.UNKNOWN, np.uint8)], axis=1)
    found = fd.equities(hands, dead=range(4, 20), exact=True, pot=range(len(hands)))
    alone = fd.equity(hands[0], dead=range(4, 20), exact=True).equity
    assert (found.equity == found.equity[0]).all() and found.equity[0] == pytest.approx(alone)
    assert found.winnings[-1] == pytest.approx(alone * 59_999)


def test_without_stakes_there_is_no_attribute_winnings():
    assert not hasattr(fd.equities(["AhKh", "QsQd"], "2h7h9c"), "winnings")


@pytest.mark.parametrize("name", ["hands", "board", "stakes"])
def test_a_list_that_holds_itself_is_refused(name):
    endless = []
    endless += [endless] * 3
    with pytest.raises(ValueError, match="nested too deeply"):
        fd.equities(**{"hands": ["AhAs", "KdKc"], name: endless})
