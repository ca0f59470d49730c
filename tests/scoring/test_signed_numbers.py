"""Scores, categories, counts, ranks and suits can be subtracted, negated and compared."""

import pickle

import numpy as np
import pytest

import fastdeck as fd

HEADS_UP = fd.Dealer("holdem", 2, rng=1).deal(20_000)


def test_ranks_and_suits_agree_with_the_cards_names():
    names = [str(fd.Card(code)) for code in range(52)]
    assert fd.ranks(range(52)).tolist() == ["23456789TJQKA".index(name[0]) for name in names]
    assert fd.suits(range(52)).tolist() == ["cdhs".index(name[1]) for name in names]
    assert fd.ranks(fd.Card("Kd")) == 11 and fd.suits(np.uint8(45)).shape == ()
    assert (fd.ranks("2c") - fd.ranks("As")).tolist() == [-12]


@pytest.mark.parametrize("function", [fd.ranks, fd.suits])
def test_only_the_pack_has_ranks_and_suits(function):
    for cards in ([[1, 2], [3, 52]], "As ??", fd.Deck.from_counts({"Land": 3}).draw(2)):
        with pytest.raises(ValueError, match="[Dd]eck.values"):
            function(cards)


def test_scores_can_be_subtracted_and_negated():
    scores = HEADS_UP.showdown().scores
    assert abs(np.sign(scores[:, 0] - scores[:, 1]).mean()) < 0.03
    folded = HEADS_UP.showdown(folded=[True, False]).scores
    assert (np.argsort(-folded)[:, -1] == 0).all()
    assert fd.evaluate("7c 5d 4h 3s 2c") - fd.evaluate("As Ks Qs Js Ts") == -7461
    assert (fd.category([1]) - 1).tolist() == [-1]


def test_counts_can_be_subtracted():
    cards = fd.deal(20_000, 7, deck=fd.Deck.from_counts({"Land": 24, "Other": 36}), rng=1)
    counts = fd.counts(cards, kinds=2)
    assert (counts[:, 0] - counts[:, 1]).mean() == pytest.approx(-1.4, abs=0.08)


def test_a_score_is_not_compared_with_a_category():
    scores = fd.evaluate(fd.deal(1000, 7, rng=1))
    for compare in (
        lambda: scores >= fd.Category.FLUSH,
        lambda: fd.Category.PAIR == scores,  # noqa: SIM300
        lambda: fd.evaluate("As Ks 9d 4c 2h") >= fd.Category.FLUSH,
        lambda: fd.Category.FLUSH < scores,  # noqa: SIM300
    ):
        with pytest.raises(ValueError, match=r"fd\.category\(scores\)"):
            compare()
    kinds = fd.category(scores)
    assert ((kinds >= fd.Category.FLUSH) == (kinds >= 5)).all()
    assert fd.Category.PAIR < fd.Category.FLUSH <= 5 < fd.Category.FULL_HOUSE
    assert (kinds - fd.Category.PAIR).min() == -1


def test_a_loop_over_the_categories_has_all_ten():
    assert [*fd.Category] == [*range(10)]


@pytest.mark.parametrize("scores", [[[-1, 1]], [[0.2, 0.7]], [[70_000, 5000]]])
def test_scores_from_elsewhere_are_refused_with_a_way_to_write_them(scores):
    with pytest.raises(ValueError, match="searchsorted"):
        fd.Showdown(np.array(scores))
    ordered = np.searchsorted(np.unique(scores), scores) + 1
    assert fd.Showdown(ordered).shares.argmax() == np.argmax(scores)


def test_large_scores_from_elsewhere_keep_their_values():
    found = pickle.loads(pickle.dumps(fd.Showdown([[5000, 65_535]])))
    assert found.scores.tolist() == [[5000, 65_535]] and found.winners.tolist() == [[False, True]]


@pytest.mark.parametrize("game", ["holdem", "shortdeck", "razz", "omaha_hilo"])
def test_a_showdown_has_the_categories_of_its_own_game(game):
    deals = fd.Dealer(game, 3, rng=1).deal(500)
    found = deals.showdown(folded=[False, True, False])
    for each in (found, pickle.loads(pickle.dumps(found)), found[:]):
        assert (each.categories[:, 1] == -1).all() and each.categories.dtype == np.int16
        assert np.array_equal(each.categories[:, ::2], fd.category(found.scores[:, ::2], game))
    with pytest.raises(ValueError, match="category"):
        fd.Showdown(found.scores).categories  # noqa: B018
