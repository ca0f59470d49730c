import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

import fastdeck as fd
from fastdeck import Holding
from fastdeck.holdings.shapes import all_shapes, shape_arguments


@pytest.mark.parametrize(
    ("text", "function"),
    [
        ("5431", lambda *shape: shape == (5, 4, 3, 1)),
        ("5xxx, X6xx", lambda s, h, d, c: s == 5 or h == 6),
        ("any 4333", lambda *shape: sorted(shape) == [3, 3, 3, 4]),
        ("any 55xx", lambda *shape: shape.count(5) == 2),
        (" Balanced ", lambda *shape: sum(n * n for n in shape) <= 47),
    ],
)
def test_text_and_functions_say_the_same(text, function):
    assert Holding(shape=text) == Holding(shape=function) != Holding(shape="4441")
    assert hash(Holding(shape=text)) == hash(pickle.loads(pickle.dumps(Holding(shape=function))))


def test_equal_conditions_are_equal():
    assert Holding(spades=5, points=(22, 40)) == Holding(shape="5xxx", points=[22, 37])
    assert Holding(spades=5) != Holding(hearts=5) and Holding("As") != Holding("Ks")
    assert Holding(shape="3333") != Holding(shape="4422")


def test_a_function_for_thirteen_cards_pickles():
    table = dict.fromkeys(all_shapes(13), True) | {(4, 3, 3, 3): False}
    holding = Holding(shape=lambda *shape: table[shape])
    assert pickle.loads(pickle.dumps(holding)) == holding != Holding()


@given(st.sets(st.sampled_from(all_shapes(13)), min_size=1), st.booleans())
def test_any_set_of_shapes_can_be_written_down(shapes, in_any_order):
    def fits(*shape):
        return sorted(shape) in map(sorted, shapes) if in_any_order else shape in shapes

    arguments = shape_arguments([shape for shape in all_shapes(13) if fits(*shape)], 13)
    assert Holding(**arguments) == Holding(shape=fits)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"points": (17, 15)}, "17 is more than 15"),
        ({"points": 41}, "at most 40"),
        ({"points": "15 to 17"}, r"number or \(least, most\)"),
        ({"points": range(15, 17)}, r"number or \(least, most\)"),
        ({"points": (1, 2, 3)}, r"number or \(least, most\)"),
        ({"points": True}, "integer"),
        ({"spades": -1}, "spades must be at least 0"),
        ({"clubs": (0, 14)}, "clubs must be at most 13"),
        ({"shape": "5432"}, "14 cards"),
        ({"shape": "5431,"}, "is not a shape"),
        ({"shape": "flat"}, "'flat' is not a shape"),
        ({"shape": 5431}, "text"),
        ({"cards": "As As"}, "As is used more often"),
        ({"cards": "RJ"}, "not in the deck"),
        ({"cards": range(14)}, "too many cards"),
        ({"cards": fd.Deck.from_counts({"Land": 3}).draw(2)}, "names of their own"),
    ],
)
def test_bad_arguments(arguments, message):
    with pytest.raises(fd.FastdeckError, match=message):
        Holding(**arguments)


@pytest.mark.parametrize("points", [15, (15, 17)])
def test_points_in_the_place_of_cards_are_refused(points):
    with pytest.raises(ValueError, match="write points="):
        fd.Holding(points)
