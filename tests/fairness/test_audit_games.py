"""Rigged games, the tests of ranks and suits, and the user's own statistics."""

import itertools
import re

import numpy as np
import pytest
from flawed_shuffles import fair
from rigged_deals import RIGS

import fastdeck as fd
from fastdeck.cli.main import main
from fastdeck.fairness import tails
from fastdeck.fairness.audited_deck import AuditedDeck
from fastdeck.fairness.counts import Counts
from fastdeck.reading.rows import Rows
from fastdeck.rules import RULES

stats = pytest.importorskip("scipy.stats")


@pytest.mark.parametrize("rig", RIGS)
def test_each_rig_is_caught_and_named(rig, rng):
    deals, *words = RIGS[rig]
    rows = deals(rng, 8000)
    for game, expected in zip(("holdem", None), words, strict=True):
        report = fd.audit(rows, game=game)
        assert not report.passed and re.search(expected, report.largest_bias)


@pytest.mark.parametrize("cards", [(0, 1, 4, 5, 7, 49, 51), (0, 0, 0, 0, 1, 9, 9)])
def test_every_order_once_is_just_what_is_expected(cards):
    rows = np.array(list(itertools.permutations(cards, 5)), np.uint8)
    counts = Counts(AuditedDeck(bytes(cards), 5, None, False))
    counts.add(Rows(rows, range(len(rows))))
    counts.close()
    outcomes = list(counts.ranks_and_suits.outcomes(counts.places, counts.n))
    assert len(outcomes) == 6 and max(outcome.tail.surprise for outcome in outcomes) < 1e-9


@pytest.mark.parametrize(
    ("seen", "usual"), [(3, 0), (0, 90), (700, 4400), (1000, 7990), (480, 4000)]
)
def test_a_count_has_fishers_tail(seen, usual):
    law = stats.hypergeom(9000, seen + usual, 1000)
    expected = 2 * min(law.cdf(seen), law.sf(seen - 1))
    assert tails.worst_event([seen], 1000, [usual], 8000)[0].p == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize("game", RULES)
def test_each_game_passes_and_deals_know_theirs(game):
    deals = fd.Dealer(game, rng=1).deal(1000)
    report = fd.audit(deals)
    assert report.passed and {"points", "pots won"} & {test.name for test in report.tests}
    assert fd.audit(deals.cards, game=game).tests == report.tests
    assert fd.audit(deals[at : at + 300] for at in range(0, 1000, 300)).tests == report.tests


def test_bridge_deals_that_are_too_flat_or_favour_a_side(rng):
    hands = fair(rng, 6000).reshape(-1, 4, 13)
    wild = fd.Holding(shape="any 7xxx + any 6xxx").fits(hands).any(axis=1) & (
        rng.random(6000) < 0.5
    )
    assert "'s hand" in fd.audit(np.sort(hands[~wild]).reshape(-1, 52), game="bridge").largest_bias
    weak = (fd.tally(hands, fd.HCP)[:, ::2].sum(axis=1) < 20) & (rng.random(6000) < 0.25)
    assert "N and S have" in fd.audit(hands[~weak].reshape(-1, 52), game="bridge").largest_bias


def test_a_rig_in_a_shoe(rng):
    shoe = fd.Deck(packs=6)
    rows = fair(rng, 8000, shoe.cards, 6)
    assert fd.audit(rows, deck=shoe).passed
    rows = rows[(rows[:, 0] // 4 != rows[:, 2] // 4) | (rng.random(8000) < 0.6)]
    assert "cards 1 and 3 are a pair" in fd.audit(rows, deck=shoe).largest_bias


def test_statistics_of_ones_own(rng):
    rows = fair(rng, 4000, dealt=5)
    own = {"odd": lambda cards: cards.sum(axis=1) % 2 == 1, "rest": lambda cards: cards.sum(1) % 7}
    assert fd.audit(rows, statistics=own).passed
    assert re.match(
        r"'odd' is true in 100.0% of deals, not (49|50)",
        fd.audit(rows[own["odd"](rows)], statistics=own).largest_bias,
    )
    report = fd.audit(rows[own["rest"](rows) < 6], statistics=own)
    assert [test.name for test in report.tests if not test.passed] == ["rest"]


def test_unfinished_boards_are_not_blamed_on_the_shuffle(rng):
    rows = fair(rng, 600, dealt=9)
    rows[::3, -2:] = fd.UNKNOWN
    with pytest.raises(ValueError, match="such as the flop"):
        fd.audit(rows, game="holdem")


def test_the_command(rng, tmp_path, capsys):
    rows = RIGS["a flop of one suit"][0](rng, 8000)
    lines = fd.format_cards(rows).splitlines()
    (tmp_path / "log").write_text("".join(f"Ace joins\nshown [{line}] 3s\n" for line in lines))
    flags = ["--game", "holdem", "--players", "2", "--pattern", r"\[(.*)\]"]
    assert main(["audit", str(tmp_path / "log"), *flags]) == 1
    text = capsys.readouterr().out
    assert "the flop is of one suit" in text and "Skipped 8,000 lines" in text
    np.savetxt(tmp_path / "a.csv", np.c_[rows[:, :1] * 0, rows], "%d", ",")
    assert main(["audit", str(tmp_path / "a.csv"), "--columns", "1,2,3,4"]) == 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"game": "holdem", "players": 3}, "holdem for 3 has 11"),
        ({"game": "bridge"}, "the rows have 9 cards"),
        ({"players": 2}, "needs game="),
        ({"statistics": [len]}, "must map names"),
        ({"statistics": {"x": 1}}, "'x' must be a function"),
        ({"statistics": {"x": lambda cards: cards}}, "'x' must give a number"),
        ({"statistics": {"x": lambda cards: cards[:, 0] * np.nan}}, "NaN"),
        ({"columns": [0]}, "for a CSV file or a table"),
    ],
)
def test_refusals(rng, options, message):
    with pytest.raises(fd.FastdeckError, match=message):
        fd.audit(fair(rng, 300, dealt=9), **options)
