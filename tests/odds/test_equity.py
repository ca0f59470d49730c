import itertools
import math
import pickle

import numpy as np
import pytest

import fastdeck as fd


@pytest.mark.parametrize(
    ("seats", "options", "equity", "digits"),
    [
        (["AhAs", "KdKc"], {}, 0.8125548968, 10),
        (["AhKh", "QsQd"], {"board": "2h7h9c"}, 536 / 990, 13),
        (["QhQs", "TT+"], {}, 0.50012509, 8),
        (["KcQc", "6c5c,AQo+"], {}, 0.31375731, 8),
        (["AA", "QQ:0.01,22"], {}, 0.82210108, 8),
        pytest.param(["QQ+,AKs", "22+,A2s+,KTs+"], {}, 0.7087774446, 10, marks=pytest.mark.slow),
        pytest.param(["AcAd", "random"], {}, 0.852037, 6, marks=pytest.mark.slow),
        (["AsKsQdJd", "2c7cJh9d"], {"game": "omaha"}, 0.6385643568, 10),
    ],
)
def test_published_equities(seats, options, equity, digits):
    exact = fd.equity(seats, **options)
    assert exact.exact and not exact.stderr.any()
    assert exact.equity[0] == pytest.approx(equity, abs=0.51 * 10**-digits)
    sampled = fd.equity(seats, trials=300_000, rng=1, **options)
    assert abs(sampled.equity[0] - equity) < 4.5 * sampled.stderr[0]


def test_ties_are_counted():
    result = fd.equity(["5s4h", "random"], board="KsJhTh8h8c")
    assert (result.trials, result.win[0], result.tie[0]) == (990, 0, pytest.approx(259 / 990))


def by_brute_force(seats, game, board, dead):
    """Every deal, with no symmetry. A seat is a Range, or cards with ?? for the unknown."""
    deck = set(range(16 if game == "shortdeck" else 0, 52))
    groups = [s if isinstance(s, fd.Range) else fd.parse_cards(s).tolist() for s in [*seats, board]]
    left = deck - {
        c for g in [*groups, fd.parse_cards(dead).tolist()] if isinstance(g, list) for c in g
    }
    rows, weights = np.zeros((1, 0), np.uint8), np.ones(1)
    for group in groups:
        if isinstance(group, fd.Range):
            live = np.isin(group.combos, list(left)).all(axis=1)
            options, chances = group.combos[live], group.weights[live]
        else:
            known = [card for card in group if card != fd.UNKNOWN]
            rest = itertools.combinations(left, len(group) - len(known))
            every = [bytes((*known, *cards)) for cards in rest]
            options = np.frombuffer(b"".join(every), np.uint8).reshape(len(every), len(group))
            chances = np.ones(len(options))
        masks = [(1 << cards.astype(np.int64)).sum(axis=1) for cards in (rows, options)]
        old, new = np.nonzero(masks[0][:, None] & masks[1] == 0)
        rows, weights = np.hstack([rows[old], options[new]]), weights[old] * chances[new]
    hands, shared = np.split(rows, [rows.shape[1] - len(groups[-1])], axis=1)
    result = fd.showdown(hands.reshape(len(rows), len(seats), -1), shared, game)
    return len(rows), *(weights @ x / weights.sum() for x in (result.shares, result.shares == 1))


WHOLE, LOW = "?? " * 5, range(26)


@pytest.mark.parametrize(
    ("seats", "game", "board", "dead"),
    [
        (["AhKh", "QhJh", "9s9c"], "holdem", WHOLE, LOW),
        (["Ah6h", "9s8d"], "shortdeck", WHOLE, ""),
        (["AhKh", "QhJh"], "holdem", WHOLE, range(20)),  # three suits alike
        (["AhKs", "QdQc"], "holdem", WHOLE, range(20)),  # two alike, and two that are not
        ([fd.Range("AKs,QQ:0.3"), fd.Range("AA,KQs")], "holdem", WHOLE, range(32)),
        (["As ??", "KdKc"], "holdem", WHOLE, range(30)),
        (["AsKs", "7d7c"], "holdem", "Qs 2h ?? ?? ??", ""),
        (["?? ??", fd.Range("JJ+:0.5,AK")], "holdem", "2c 2d 2h 9s ??", ""),
        ([fd.Range("TT+"), "?? ??", fd.Range("AQ+")], "holdem", "Ac Kd 7h 7s 2c", LOW[1:20]),
        (["AsAhKsKh", "JdTd9c ??"], "omaha", "Qd 8c 2s ?? ??", ""),
        (["AsAhKsKh2c3d", "JdTd9c8h7h6s"], "omaha6", "Qd 8c 2s ?? ??", ""),
        (["As Ah 3c 4c 9d ?? ??", "Ks Qs Js 2s 2d 7h ??"], "stud", "", "5s"),
        (["AhKh", "Qh9h", "5c4c"], "holdem", "2h 7h 9c ?? ??", ""),  # one card makes a flush
        (["AhKh", "Qc9d"], "holdem", "2h 7h Th ?? ??", ""),  # it is made already
        (["AhKh", "Qc9c", "5d4d"], "holdem", "2h 7c Td ?? ??", "3h"),  # three suits can run
        (["Ah2c", "?? ??"], "holdem", "3h 7h Th Jh Js", ""),
        (["Ah2c", "?? ??"], "holdem", "3h 7h Th Jh ??", ""),
        (["AhKh", fd.Range("22+:0.123457,A2+:0.9")], "holdem", "3h 7h Th Jc Js", ""),
        (["AhKh", "QsQd"], "holdem", "3h 7h Th Jc Js", ""),
        (["AsAhKsKh", "JdTd9c9h"], "omaha", WHOLE, LOW),
        (["AsAhKsKh", "Jd ?? ?? ??"], "omaha", "Qd 8d 2d 2s 9s", ""),
        (["As Ks Qs 9s 9d 2c 3c", "?? " * 7], "stud", "", range(8, 28)),
        (["As Ah 3c ?? ??", "Ks Qs Js Ts ??"], "draw", "", ""),
    ],
)
def test_enumeration_matches_brute_force(kernel, seats, game, board, dead):
    deals, equity, win = by_brute_force(seats, game, board, dead)
    one, two = (fd.equity(seats, game, board, dead, exact=True, threads=n) for n in (1, 2))
    assert one.trials == deals
    assert (one.equity, one.win) == (pytest.approx(equity), pytest.approx(win))
    assert one.to_dict() == two.to_dict()


@pytest.mark.parametrize(
    ("seats", "options"),
    [
        (["AhAs", "KdKc"], {}),
        (["AhKh", *["random"] * 9], {"dead": "2c"}),
        (["random"] * 22, {"board": "As Ks Qs Js"}),
        (["QQ+,AKs", "22+:0.5,A2s+", "Jd"], {"board": "2h7h9c"}),
        (["AsKsQdJd", "random", "2c"], {"game": "omaha"}),
        (["AK", "random"], {"game": "shortdeck"}),
        (["AsAh", "random", "random"], {"game": "stud"}),
    ],
)
@pytest.mark.parametrize("trials", [2, 33, 70_001])
def test_trial_i_is_deal_i(kernel, seats, options, trials):
    shares = fd.Dealer(hands=seats, rng=3, **options).deal(trials).showdown().shares
    result = fd.equity(seats, trials=trials, rng=3, threads=1, **options)
    assert (result.trials, result.exact) == (trials, False)
    assert np.array_equal(result.win, (shares == 1).mean(axis=0))
    assert result.tie == pytest.approx(((shares > 0) & (shares < 1)).mean(axis=0))
    assert result.equity == pytest.approx(shares.mean(axis=0))
    assert result.stderr == pytest.approx(shares.std(axis=0, ddof=1) / math.sqrt(trials))


def test_the_standard_error_covers_as_often_as_it_should():
    seats, board = ["AK", "AQ+,TT"], "Ac 7d 2h"  # many split pots
    truth = fd.equity(seats, board=board).equity[0]
    runs = [fd.equity(seats, board=board, trials=2000, rng=seed) for seed in range(600)]
    errors = np.array([abs(run.equity[0] - truth) / run.stderr[0] for run in runs])
    assert 0.62 < np.mean(errors < 1) < 0.745
    assert 0.925 < np.mean(errors < 1.96) < 0.975


def test_a_target_ends_the_run_at_the_same_trial_on_any_threads():
    one, three = (fd.equity(["AK", "22"], target_stderr=3e-4, rng=1, threads=n) for n in (1, 3))
    assert one.reached and 2.7e-4 < one.stderr.max() <= 3e-4
    assert one.to_dict() == three.to_dict()
    assert fd.equity(["AK", "22"], trials=1000, target_stderr=3e-4).reached is False


def test_a_large_case_is_sampled_and_can_be_replayed():
    first = fd.equity(["AsAh", *["random"] * 8], trials=1000)
    assert (
        fd.equity(["AsAh", *["random"] * 8], trials=1000, rng=first.seed).to_dict()
        == first.to_dict()
    )
    assert not fd.equity(["AsAh", "random", "random"], rng=1).exact


@pytest.mark.parametrize(
    ("seats", "options", "message"),
    [
        (["random"] * 4, {"exact": True}, r"e\+1\d deals would take hours.*trials="),
        (["AA", "AA", "AA"], {"exact": True}, "no such deal"),
        (["AsAh", "AA"], {"board": "Ad7c2h"}, "no hand left"),
        (["AsAh", "AsKd"], {}, "As is used more"),
        (["AsAh"], {}, "2 to 22 players"),
        ("AsAh KdKc", {}, "must be a list"),
        (["AsAhKd", "22"], {}, "too many cards"),
        (["AA", "KK"], {"exact": True, "trials": 5}, "takes no trials"),
        (["AA", "KK"], {"trials": 0}, "trials"),
        (["AA", "KK"], {"target_stderr": float("nan")}, "target_stderr"),
        (["AA", "KK"], {"target_stderr": 1e-12}, "weeks"),
        (["random"] * 4, {"game": "bridge"}, "no showdown"),
    ],
)
def test_bad_input(seats, options, message):
    with pytest.raises(fd.FastdeckError, match=message):
        fd.equity(seats, **options)


def test_a_game_whose_board_can_make_two_flushes(kernel):
    game = fd.Game("mine", [fd.Round("deal", hand=3, board=4)], scoring="high")
    case = ["AhKhQh", "JsTs9s"], game, "?? " * 4, LOW
    assert fd.equity(*case).equity == pytest.approx(by_brute_force(*case)[1])


def test_the_result_shows_its_board_and_dead_cards():
    result = fd.equity(["AhKh", "QsQd"], board="2h7h9c", dead="3h4h")
    assert "board 2h 7h 9c; dead 3h 4h" in str(pickle.loads(pickle.dumps(result)))
