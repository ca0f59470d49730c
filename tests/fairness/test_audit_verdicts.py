"""What the battery catches and lets pass, and what the report then says."""

import json
import random

import flawed_shuffles as shuffles
import numpy as np
import pytest
from flawed_shuffles import FLAWS, fair
from helpers import python

import fastdeck as fd
from fastdeck.cards.composition import STANDARD
from fastdeck.fairness.audit import audit
from fastdeck.fairness.own_streams import STREAMS

pytest.importorskip("scipy")


def failed(report):
    return [test.name for test in report.tests if not test.passed]


@pytest.mark.parametrize(
    "flaw",
    [pytest.param(flaw, marks=[pytest.mark.slow] * (FLAWS[flaw][1] > 2000)) for flaw in FLAWS],
)
def test_each_flaw_is_caught_and_explained(flaw, rng):
    shuffle, n, test, cause = FLAWS[flaw]
    report = audit(shuffle(rng, n))
    assert not report.passed
    assert test in failed(report)
    if test.endswith("draws"):  # so few decks show the flaw, but not yet where it lies
        report = audit(shuffle(rng, 5 * n))
    assert cause in report.likely_cause


@pytest.mark.slow
def test_top_to_random_passes_with_enough_moves(rng):
    assert audit(shuffles.top_to_random(rng, 1000, moves=10_000)).passed


def test_the_article_deck_puts_its_last_ace_last():
    deck = [rank + suit for rank in "23456789TJQKA" for suit in "cshd"]
    source = random.Random(1)
    report = audit(lambda cards: fd.naive.nearest_free_slot(cards, source), deck=deck)
    assert report.largest_bias == "Ad lands last 17 times too often"


@pytest.mark.slow
@pytest.mark.parametrize("name", STREAMS)
def test_our_own_decks_pass(name):
    n = 5000 if name.endswith("seeds") else 200_000
    report = audit(STREAMS[name](STANDARD, 1), n=n)
    assert (report.passed, report.n) == (True, n)


def test_our_own_streams_hold_the_decks_that_they_claim():
    def first(name):
        return next(STREAMS[name](STANDARD, 5))

    assert (first("fastdeck")[:9] == fd.shuffled(9, rng=5)).all()
    assert (first("fastdeck:seeds")[3] == fd.shuffled(1, rng=8)).all()
    for bits in (16, 32, 48):
        deck = fd.shuffled(1, rng=5, start=3 * 2**bits + 2)
        assert (first(f"fastdeck:stride{bits}")[2 * 256 + 3] == deck).all()
    hands = fd.Dealer("bridge", rng=5).spawn(4)[3][2].hands
    assert set(first("fastdeck:spawn")[2 * 256 + 3][::4]) in [set(hand) for hand in hands]


def test_a_card_that_is_dealt_too_seldom_fails_a_partial_deal(rng):
    rows = fair(rng, 6000, dealt=5)
    report = audit(rows[~(rows == 51).any(axis=1) | (rng.random(6000) < 0.5)])
    assert "card by position" in failed(report)
    assert report.largest_bias.startswith("As")
    assert "left out" in str(report)


@pytest.mark.parametrize("missing", [1, 20, 51])
def test_a_card_that_is_never_dealt_is_still_taken_to_be_in_the_deck(rng, missing):
    report = audit(fair(rng, 3000, [card for card in range(52) if card != missing], 5))
    assert (report.deck_size, report.passed) == (52, False)
    assert f"{fd.Card(missing)} never lands" in report.largest_bias


def test_packs_that_are_shuffled_apart_fail_as_a_shoe(rng):
    assert audit(fair(rng, 2000, list(range(52)) * 6)).passed
    report = audit(np.hstack([fair(rng, 2000) for _ in range(6)]))
    assert report.deck_size == 312
    assert "not shuffled as one" in report.likely_cause


def test_a_partial_deal_from_a_shoe_needs_its_deck(rng):
    rows = fair(rng, 500, list(range(52)) * 6, 234)
    with pytest.raises(ValueError, match="name the deck"):
        audit(rows)
    assert audit(rows, deck=fd.Deck(packs=6, rng=1)).passed


def test_the_largest_deck_and_the_smallest(rng):
    assert audit(fair(rng, 400, list(range(64)) * 64)).passed
    assert audit(fair(rng, 400, [0, 1])).passed
    assert not audit(np.tile([[0, 1], [1, 0]], (200, 1))).passed


def test_a_labelled_deck_is_reported_by_its_labels(rng):
    deck = fd.Deck.from_counts({"Land": 24, "Bolt": 4, "Other": 32})
    rows = fair(rng, 4000, deck.cards, 7)
    assert audit(rows, deck=deck).passed
    assert audit(fair(rng, 500, deck.cards)).passed  # 60 cards of 3 kinds are not 20 packs
    assert "Land" in audit(rows[(rows == 0).sum(axis=1) > 1], deck=deck).largest_bias


def test_a_lost_card_fails_however_few_the_decks(rng):
    rows = fair(rng, 20)
    rows[7][rows[7] == 51] = 0
    report = audit(rows)
    assert (report.p_value, report.faults) == (0, ("row 7 repeats 2c and lacks As",))


def test_a_shuffle_that_always_loses_the_same_card_is_not_taken_for_another_deck(rng):
    assert failed(audit(fair(rng, 500, [0, *range(51)]))) == ["cards intact"]
    assert failed(audit(rng.integers(52, size=(500, 52)))) == ["cards intact"]


@pytest.mark.parametrize("n", [0, 1, 259])
def test_too_few_decks_is_an_error(rng, n):
    with pytest.raises(ValueError, match="too few decks"):
        audit(fair(rng, n))


def test_the_level_decides_the_verdict(rng):
    rows = fair(rng, 500)
    p = audit(rows).p_value
    assert audit(rows, level=p * 0.999).passed
    assert failed(audit(rows, level=min(p * 1.001, (1 + p) / 2)))


@pytest.mark.slow
def test_a_pass_states_its_limits(rng):
    few, many = audit(fair(rng, 1000)), audit(fair(rng, 100_000))
    assert 0.1 < many.unseen_bias < few.unseen_bias / 8
    assert "could have gone unseen" in str(few)
    assert "predicted" in str(few)


def test_json_is_strict_and_agrees_with_the_report(rng):
    report = audit(shuffles.cut(rng, 500))
    data = json.loads(report.to_json(), parse_constant=pytest.fail)
    assert (data["passed"], data["n"], data["likely_cause"]) == (False, 500, report.likely_cause)
    assert [test["name"] for test in data["tests"] if not test["passed"]] == failed(report)


def test_the_heat_map_shows_the_bias_where_it_is(rng, tmp_path):
    pytest.importorskip("matplotlib")
    report = audit(shuffles.nearest_free_slot(rng, 1000))
    shown = report.plot(tmp_path / "bias.png").axes[0].images[0].get_array()
    assert (tmp_path / "bias.png").read_bytes().startswith(b"\x89PNG")
    assert shown[51, 0] > 3 > shown[0, 51]
    with pytest.raises(ValueError, match=".png"):
        report.plot(tmp_path / "bias.docx")


def test_importing_the_audit_loads_no_extras():
    code = (
        "import sys, fastdeck.cli.audit; sys.exit(bool({'scipy', 'matplotlib'} & {*sys.modules}))"
    )
    assert python("-c", code).returncode == 0
