"""Ranges that the third release stored from text with two readings, which is refused.

That release ran this file once, to write fixtures/v3/range_readings.*.
"""

import pickle

import numpy as np
import pytest

import fastdeck as fd
from stored.first_release import FIXTURES

STEM = FIXTURES / "v3" / "range_readings"
# The text, its game, and how to write what it was taken for.
TEXTS = [
    ("KK,AA:0,55", "holdem", "KK,55"),
    ("KK,AA@0.5", "holdem", "KK,AA:0.005"),
    ("AxKx$ds", "omaha", "AKxx$ds"),
]


def dealer(hands, game):
    return fd.Dealer(game, hands=[hands, "random"], rng=42)


def scaled_up():
    return fd.Range.from_weights(1 / np.arange(3, 1329))


@pytest.fixture(scope="module")
def kept():
    return pickle.loads(STEM.with_suffix(".pickle").read_bytes())


@pytest.mark.parametrize(("text", "game", "meant"), TEXTS)
def test_a_range_opens_as_it_was_and_prints_text_that_reads_back(kept, text, game, meant):
    hands, stored_dealer, cards = kept[text]
    for opened in (hands, pickle.loads(pickle.dumps(hands))):
        assert opened == fd.Range(meant, game) == fd.Range(str(opened), game)
    for each in (stored_dealer, dealer(meant, game)):
        assert np.array_equal(each[: len(cards)].cards, cards)


def test_weights_that_were_scaled_up_deal_the_same_cards(kept):
    hands, cards = kept["scaled up"]
    assert hands == scaled_up()
    assert np.array_equal(dealer(scaled_up(), "holdem").deal(len(cards)).cards, cards)


def test_a_histogram_keeps_its_counts(kept):
    assert kept["histogram"].histogram.tolist() == [[37, 9]]


def test_an_export_loads(kept):
    pytest.importorskip("pyarrow")
    assert np.array_equal(fd.load(STEM.with_suffix(".parquet")), kept[TEXTS[0][0]][2])


if __name__ == "__main__":
    objects = {
        text: (hands := fd.Range(text, game), dealer(hands, game), dealer(text, game)[:20].cards)
        for text, game, _ in TEXTS
    }
    objects["scaled up"] = scaled_up(), dealer(scaled_up(), "holdem").deal(20).cards
    objects["histogram"] = fd.range_equity("AhKh", "QQ,AA", "Qs7h2h3c", bins=2)
    with open(STEM.with_suffix(".pickle"), "xb") as file:
        pickle.dump(objects, file, 4)
    dealer(*TEXTS[0][:2]).deal(20).save(STEM.with_suffix(".parquet"))
