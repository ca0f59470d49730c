"""Input with two fair readings keeps the released one, and says so at the caller's line."""

import numpy as np
import pytest

import fastdeck as fd

TWO_DECKS = np.arange(8).reshape(2, 4)
HEADS_UP = [["AhKh", "QsQd"]] * 2


def pd():
    return pytest.importorskip("pandas")


def three_seats(gap):
    return pd().DataFrame([["AhKh", "QsQd", "2c2d"], ["AhKh", "QsQd", gap]], dtype=object)


@pytest.mark.parametrize(
    ("doubtful", "plain", "advice"),
    [
        *(
            (
                lambda gap=gap: fd.equities(three_seats(gap), "2h7h9c3d").equity,
                lambda: fd.equities(three_seats("random"), "2h7h9c3d").equity,
                'seat 2 in row 1.*"random".*folded=',
            )
            for gap in (None, np.nan, "")
        ),
        (
            lambda: fd.equity(three_seats(None).iloc[1], board="2h7h9c3d").equity,
            lambda: fd.equity(["AhKh", "QsQd", None], board="2h7h9c3d").equity,
            '"random".*folded=',
        ),
        (
            lambda: fd.equities(HEADS_UP, "2h7h9c", dead=pd().Series(["3h", "4c"])).equity,
            lambda: fd.equities(HEADS_UP, "2h7h9c", dead="3h 4c").equity,
            "as one text.*as rows",
        ),
        (
            lambda: fd.range_equity("AsAc", ["AhQh", "9s9d"], "Ks9h4h").total,
            lambda: fd.range_equity("AsAc", "AhQh,9s9d", "Ks9h4h").total,
            "one opponent.*use equity",
        ),
        (
            lambda: fd.Range("AxKx", game="omaha").combos,
            lambda: fd.Range("AKxx", game="omaha").combos,
            "AKxx.*AcKcxx,AdKdxx",
        ),
        (lambda: fd.Range("AA:0,55").combos, lambda: fd.Range("AA:0, 55").combos, "0.55"),
        *(
            (
                lambda call=call: call(TWO_DECKS),
                lambda call=call: call(range(8)),
                "one deck of 8.*reshuffle",
            )
            for call in (
                lambda deck: fd.shuffled(3, deck=deck, rng=1),
                lambda deck: fd.deal(3, 2, deck=[*deck], rng=1),
                lambda deck: fd.redeal("?? ??", deck=deck, rng=1),
                lambda deck: fd.Shoes(2, deck=deck, rng=1).draw(3),
            )
        ),
        (
            lambda: fd.Deck.from_counts({"As": 2, "Ks": 2}).cards,
            lambda: fd.Deck.from_counts({"As": 2, "Kings": 2}).cards,
            r"Deck\(cards, packs=\)",
        ),
    ],
)
def test_each_warns_once_and_its_plain_form_does_not(doubtful, plain, advice):
    with pytest.warns(fd.AmbiguousInputWarning, match=advice) as caught:
        found = doubtful()
    assert [warning.filename for warning in caught] == [__file__]
    assert np.array_equal(found, plain())  # pyproject.toml makes the warning an error


def test_a_blank_seat_that_has_folded_is_plain():
    found = fd.equities(three_seats(None), "2h7h9c", folded=[[0, 0, 0], [0, 0, 1]])
    assert found.equity[1] == pytest.approx([*fd.equity(HEADS_UP[0], board="2h7h9c").equity, 0])
    each = fd.equities(HEADS_UP, "2h7h9c", dead=[["3h"], ["4c"]]).equity[:, 0]
    assert each == pytest.approx([0.52008457, 0.55073996])
