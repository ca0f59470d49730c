"""What a release wrote stays readable, and means the same."""

import json
import pickle

import numpy as np
import pytest

import fastdeck as fd
from stored import first_release, pinned_poker
from stored.records import recorded

V1 = first_release.FIXTURES / "v1"


def test_seeds_give_the_same_cards_for_ever(kernel):
    assert (
        json.loads((V1 / "deals.json").read_text("utf-8")).items()
        <= first_release.seeded_deals().items()
    )


@pytest.mark.slow
def test_seeded_runs_stop_at_the_same_deal_for_ever():
    assert recorded(V1 / "stops.json") == first_release.stopping_points()


def what_it_does(kept):
    """Uses each object, so that all of its state shows."""
    return [
        (kept["deck"].draw(3), kept["deck"].shuffle().draw(54)),
        (str(kept["cards"]), kept["range"], kept["game"]),
        (kept["deals"].cards.tolist(), kept["deals"].numbers.tolist()),
        (
            kept["table"].deal("flop").hands.tolist(),
            kept["table"].board.tolist(),
            kept["table"].number,
        ),
        (kept["dealer"].deal(2).cards.tolist(), kept["dealer"].spawn(1)[0][0].cards.tolist()),
        (kept["shoes"].draw(5).tolist(), kept["shoes"].past_cut.tolist()),
        (kept["showdown"].shares.tolist(), kept["description"], kept["description"].cards),
        (kept["equity"].equity.tolist(), kept["equity"].seed.entropy, kept["equity"].trials),
        (
            kept["estimate"].mean.tolist(),
            kept["estimate"].stderr.tolist(),
            kept["estimate"].runs[0][1],
        ),
    ]


def test_pickles_open_whole():
    kept = pickle.loads((V1 / "objects.pickle").read_bytes())
    assert what_it_does(kept) == what_it_does(first_release.objects())


def test_a_pickled_report_opens_whole():
    report = pickle.loads((V1 / "report.pickle").read_bytes())
    decks = fd.shuffled(300, deck=range(5), rng=1)
    assert report.passed and report.to_dict()["tests"] and "300" in str(report)
    assert report.counts.tolist() == [(decks == card).sum(axis=0).tolist() for card in range(5)]


def test_a_pickle_from_a_later_release_is_refused():
    make, arguments, state = fd.Deck().__reduce__()
    with pytest.raises(ValueError, match="upgrade"):
        make(*arguments).__setstate__({**state, "format": 2})


@pytest.mark.parametrize("suffix", first_release.FORMATS)
def test_exports_are_still_written_the_same(tmp_path, suffix):
    old, new = V1 / f"export.{suffix}", tmp_path / f"export.{suffix}"
    if suffix == "parquet":
        parquet = pytest.importorskip("pyarrow.parquet")
    first_release.exported().save(new)
    if suffix == "parquet":
        assert parquet.read_table(old).equals(parquet.read_table(new), check_metadata=True)
    elif suffix == "npy":
        assert np.array_equal(np.load(old), np.load(new))
    else:
        assert old.read_bytes() == new.read_bytes()


def test_seeded_poker_results_stay_the_same(kernel):
    assert recorded(first_release.FIXTURES / "v2/poker.json") == pinned_poker.seeded()


def test_poker_pickles_open_whole():
    def shown(kept):
        arrays = kept["showdown"].winnings, kept["showdown"].low_scores, kept["equities"].stderr
        more = kept["description"].low.cards, kept["game"].scoring
        return repr((kept, arrays, more))

    kept = pickle.loads((first_release.FIXTURES / "v2/poker.pickle").read_bytes())
    assert shown(kept) == shown(pinned_poker.objects())


def test_an_exact_equity_of_the_first_release_opens_whole():
    kept = pickle.loads((V1 / "exact_equity.pickle").read_bytes())
    now = fd.equity(["AK", "AQ+,TT:0.3", "AsKd"], board="Ac7d2h")
    assert (kept.exact, kept.trials, kept.seats, kept.seed) == (True, now.trials, now.seats, None)
    assert np.array([kept.equity, kept.tie]) == pytest.approx(np.array([now.equity, now.tie]))
