import itertools
import math
import pickle

import numpy as np
import pytest

import fastdeck as fd
from fastdeck.odds import hand_pairs


def test_known_answers(kernel):
    found = fd.range_equity("AhQh,9s9d,7c6c", "QQ+,AK,JTs", "Ks9h4h")
    assert found.equity == pytest.approx([0.0768817204, 0.8144346693, 0.4334710744], abs=1e-10)
    assert found.total == pytest.approx(0.4424663300, abs=1e-10)
    assert found.by_card[fd.Card("2h")] == pytest.approx(0.5397727273, abs=1e-10)
    found = fd.range_equity("AhKh", board="2h7h9c", bins=10)
    assert found.equity == pytest.approx([0.7066460161], abs=1e-10)
    assert found.histogram.tolist() == [[0, 18, 45, 189, 141, 76, 23, 6, 168, 415]]


def test_the_mean_of_a_histogram_is_the_equity():
    found = fd.range_equity("AhKh", "QQ,AA", "Qs7h2h3c", bins=1000)
    mean = np.average((np.arange(1000) + 0.5) / 1000, weights=found.histogram[0])
    assert found.equity[0] == pytest.approx(2 / 11) == pytest.approx(mean, abs=0.0005)


@pytest.mark.slow
def test_known_answers_before_the_flop():
    assert fd.range_equity("AKs", "QQ").total == pytest.approx(0.4604852585, abs=1e-10)
    everything = fd.range_equity("random")
    assert everything.grid()[0, 0] == pytest.approx(0.852037, abs=1e-6)
    assert everything.total == pytest.approx(0.5) and everything.by_card is None


def random_range(rng, deck, count):
    pairs = list(itertools.combinations(deck, 2))
    chosen = [pairs[i] for i in rng.choice(len(pairs), count, replace=False)]
    return fd.Range.from_combos(chosen, rng.random(count) ** 3)


def by_brute_force(hands, against, board, left, game):
    """For each hand and complete board, the weight that it wins and the weight that it faces."""
    boards = np.array([[*board, *more] for more in itertools.combinations(left, 5 - len(board))])
    groups = [hands.combos, against.combos, boards]
    a, b, c = np.ix_(*((1 << cards.astype(np.int64)).sum(axis=1) for cards in groups))
    gone = ~sum(1 << card for card in left)
    i, j, k = np.nonzero((a & b) | ((a | b) & (c | gone)) == 0)
    shares = fd.showdown(np.stack([groups[0][i], groups[1][j]], 1), boards[k], game).shares[:, 0]
    won, faced = np.zeros((2, len(hands), len(boards)))
    np.add.at(won, (i, k), np.rint(against.weights[j] * 1e6) * shares)
    np.add.at(faced, (i, k), np.rint(against.weights[j] * 1e6))
    return boards, won, faced


@pytest.mark.parametrize("game", ["holdem", "shortdeck"])
@pytest.mark.parametrize("shown", [0, 2, 3, 4, 5])
@pytest.mark.parametrize("seed", range(3))
def test_matches_brute_force(kernel, game, shown, seed):
    rng, pack = np.random.default_rng(seed), range(16 if game == "shortdeck" else 0, 52)
    # Two suits make flushes common. Whole ranks leave the suits alike.
    cards = [[c for c in pack if c % 4 < 2 or c >= 44], [*pack[:8], *pack[-8:]], [*pack]][seed]
    cards = rng.permutation(cards)[: {0: 16, 2: 20}.get(shown, 40)].tolist()
    board, left, dead = cards[:shown], cards[shown:], sorted(set(pack) - set(cards))
    hands, against = random_range(rng, cards, 12), random_range(rng, cards, 25)
    against = fd.Range("KK+:0.3,AKs,66,22") if seed == 1 else against
    found = fd.range_equity(hands, against, board, game, dead=dead, bins=7, threads=2)

    boards, won, faced = by_brute_force(hands, against, board, left, game)
    dealt, weights = faced.any(axis=1), hands.weights
    assert np.array_equal(found.combos, hands.combos[dealt])
    assert found.equity == pytest.approx(won[dealt].sum(axis=1) / faced[dealt].sum(axis=1))
    held = (weights * faced.sum(axis=1))[dealt]
    assert found.weights == pytest.approx(held / held.sum())
    assert found.total == pytest.approx(fd.equity([hands, against], game, board, dead).equity[0])
    for counts, w, f in zip(found.histogram, won[dealt], faced[dealt], strict=True):
        bins = np.minimum(w[f > 0] * 7 // f[f > 0], 6).astype(int)
        shares = np.bincount(bins, f[f > 0], minlength=7) / f.sum()
        assert counts == pytest.approx(shares * math.comb(len(left) - 2, 5 - shown))
    for card in range(52 if shown in (3, 4) else 0):
        comes = (boards[:, shown:] == card).any(axis=1)
        wins, total = ((weights @ each)[comes].sum() for each in (won, faced))
        assert found.by_card[card] == pytest.approx(
            wins / total if total else math.nan, nan_ok=True
        )


@pytest.mark.parametrize(
    "seats", [["22+,A2+:0.3,K9s+", "top40%"], ["random", "Ah"], ["Ah", "top50%:0.7,22"]]
)
def test_equity_gives_the_same_by_either_route(seats, monkeypatch):
    swept = fd.equity(seats, board="Td9s6h", dead="2c")
    monkeypatch.setattr("fastdeck.odds.exact.can_sweep", lambda game: False)
    walked = fd.equity(seats, board="Td9s6h", dead="2c", exact=True)
    assert swept.exact and swept.trials == walked.trials
    assert np.array([swept.win, swept.tie]) == pytest.approx(np.array([walked.win, walked.tie]))


def test_agrees_with_xiapl():
    simulation = pytest.importorskip("xiapl.simulation")
    texts = ["77+,ATs+,KQo", "22+,A2s+,K9s+,ATo+"]
    ranges = map(pytest.importorskip("xiapl.range").Range.from_string, texts)

    def mask(cards):
        return sum(1 << 13 * (card % 4) + card // 4 for card in cards.tolist())

    board = fd.parse_cards("Td9d6h")
    theirs = simulation.calculate_range_equity(
        *ranges, mask(board), simulation.SimulationOptions.exact()
    )
    found = fd.range_equity(*texts, board)
    ours = dict(zip(map(mask, found.combos), found.equity, strict=True))
    assert ours == pytest.approx({hand.combo_mask: hand.equity for hand in theirs.hero})
    assert found.total == pytest.approx(theirs.hero_aggregate_equity)


def test_threads_change_no_bit():
    one, three = (fd.range_equity("top30%:0.3", "top20%", "Td9s6h", threads=n) for n in (1, 3))
    assert (one.by_card.tobytes(), one.total) == (three.by_card.tobytes(), three.total)


def test_the_grid_in_its_forms(tmp_path):
    found = pickle.loads(pickle.dumps(fd.range_equity("AhQh,AsQs,KQo,99", "JJ+", "Ks9h4h")))
    grid = found.grid()
    assert np.argwhere(~np.isnan(grid)).tolist() == [[0, 2], [2, 1], [5, 5]]
    suited = found.combos[:, 0] >= 48
    assert grid[0, 2] == pytest.approx(
        np.average(found.equity[suited], weights=found.weights[suited])
    )
    assert f"{100 * grid[5, 5]:.1f}" in str(found) and "\x1b" not in str(found)
    assert format(found, "colour").count("\x1b[0m") == 3 and "<b>KQo</b>" in found._repr_html_()
    pytest.importorskip("pandas")
    assert found.to_pandas().loc["AhQh", "kind"] == "AQs"
    pytest.importorskip("matplotlib")
    assert len(found.plot(tmp_path / "grid.png").axes[0].texts) == 169
    assert (tmp_path / "grid.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (["AA", "KK", None, "omaha"], {}, "hold'em and short deck"),
        (["AA", "KK", "AhAsAd"], {}, "hands has no hand left"),
        (["AA", "22", None, "shortdeck"], {}, "against has no hand left"),
        (["AhAs", "AhAd", "2c3c4c"], {}, "no such deal"),
        (["AA", "KK", "2c2c3c"], {}, "2c is used more"),
        ([fd.Range("AAxx")], {}, "two-card hands"),
        (["AA", "KK"], {"dead": range(44)}, "only 8 left"),
        (["AA"], {"bins": 10**6}, "at most 1,000"),
    ],
)
def test_bad_input(arguments, options, message):
    with pytest.raises(fd.FastdeckError, match=message):
        fd.range_equity(*arguments, **options)


@pytest.mark.parametrize(
    ("hands", "against", "options"),
    [
        ("AhKh,7c7d:0.3,AsAd", "QQ+,AKs:0.123", {"game": "shortdeck"}),
        ("random", "Th7c", {"board": "2s3s", "dead": "2d3d"}),
        ("22+", "AhAs,2c2d:0.5", {"board": "Ad", "game": "holdem"}),
    ],
)
def test_pairs_of_hands_give_the_same_bits_as_a_sweep(monkeypatch, hands, against, options):
    found = []
    for pair_ns in (0, 10**15):
        monkeypatch.setattr(hand_pairs, "_PAIR_NS", pair_ns)
        monkeypatch.setattr(hand_pairs, "_PORTABLE_PAIR_NS", pair_ns)
        found.append(fd.range_equity(hands, against, **options).to_dict())
    assert found[0] == found[1]
