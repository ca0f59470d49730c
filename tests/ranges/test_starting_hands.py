"""starting_hands and Range.fits, against names worked out by hand and against `in`."""

import itertools

import numpy as np
import pytest

import fastdeck as fd

PAIRS = np.array(list(itertools.permutations(range(52), 2)), np.uint8)


def name_of(hand):
    high, low = (str(fd.Card(int(code))) for code in sorted(hand, reverse=True))
    return high[0] + low[0] + ("" if high[0] == low[0] else "s" if high[1] == low[1] else "o")


def test_every_hand_has_the_number_of_its_name():
    numbers = fd.starting_hands(PAIRS)
    assert numbers.dtype == np.int16
    assert [fd.STARTING_HANDS[number] for number in numbers] == list(map(name_of, PAIRS))
    assert fd.STARTING_HANDS[:2] == ("AA", "AKs") and fd.STARTING_HANDS[13] == "AKo"


@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize("call", [fd.starting_hands, fd.Range("22+,AK,76s:0.5").fits])
def test_any_shape_and_form(call, order):
    hands = fd.Dealer("holdem", 3, rng=1).deal(100, order=order).hands
    expected = [[call(fd.format_cards(hand)) for hand in seats] for seats in hands]
    assert call(hands).tolist() == call(hands.tolist()).tolist() == expected
    assert call(hands[::-1, 1, ::-1]).tolist() == [seats[1] for seats in expected[::-1]]
    assert call(hands[:0]).shape == (0, 3)


@pytest.mark.parametrize(("text", "size"), [("top30%,AA:0", 2), ("AAxx,JT98$ds,xxxx$ss", 4)])
def test_fits_says_what_in_says(rng, text, size):
    hands = rng.choice(np.uint8([*range(30, 54), 0, fd.UNKNOWN]), (3000, size))
    some = fd.Range(text)
    found = some.fits(hands)
    assert found.tolist() == [hand in some for hand in hands] and 0.05 < found.mean() < 0.95


@pytest.mark.parametrize("batch", [["AsAh", "AdAc"], np.uint8([[51, 50]] * 9), ["AsAh", "AdAcKs"]])
def test_in_refuses_a_batch(batch):
    with pytest.raises(ValueError, match="fits"):
        batch in fd.Range("AA")  # noqa: B015


def test_bad_hands_are_named():
    with pytest.raises(ValueError, match="As As in row 1 "):
        fd.starting_hands(["AsKs", "AsAs"])
    with pytest.raises(ValueError, match=r"As \?\? is not"):
        fd.starting_hands("As ??")
    for call in (fd.starting_hands, fd.Range("AA").fits):
        with pytest.raises(ValueError, match="cards, not 3"):
            call("As Ks Qs")


def test_a_grid_of_weights():
    some = fd.Range("QQ+,AKs,A5o:0.25")
    assert fd.Range.from_weights(some.grid()) == some
    assert fd.Range.from_weights(np.eye(13, dtype=bool)) == fd.Range("22+")
    with pytest.raises(ValueError, match=r"reshape\(13, 13\)"):
        fd.Range.from_weights(np.ones(169))
