import pytest
from hypothesis import given
from hypothesis import strategies as st

import fastdeck as fd


@pytest.mark.parametrize(
    ("texts", "combos", "weight"),
    [
        (["AK", "KA", "AKs,AKo"], 16, 16),
        (["aks", "AKS", "AKs+"], 4, 4),
        (["A10s", "ATs"], 4, 4),
        (["QQ+,AKs,A5s-A2s", "QQ+,AKs,A2s-A5s", "QQ+ AKs A5s - A2s", "QQ+; AKs;A5s-A2s,"], 38, 38),
        (["22-55", "55-22"], 24, 24),
        (["AKs-QJs", "AKs,KQs,QJs"], 12, 12),
        (["A2+"], 192, 192),
        (["QQ+,AA"], 18, 18),
        (["AA:0.5,KK", "[50]AA[/50],KK", "50%(AA),KK", "AA@50,KK", "KK+, AA: 50%"], 12, 9),
        (["random", "Random"], 1326, 1326),
        (["AhKh,Q♠Q♦", "KhAh QdQs"], 2, 2),
        (["QQ+,KK:0", "AA,QQ"], 12, 12),
    ],
)
def test_notations(texts, combos, weight):
    for text in texts:
        hands = fd.Range(text)
        assert (len(hands), hands.combos.shape, hands.weights.sum()) == (
            combos,
            (combos, 2),
            weight,
        )
        assert hands == fd.Range(texts[0])


def test_the_hands_themselves():
    assert fd.format_cards(fd.Range("KQs,AhAs").combos).split("\n") == [
        "Kc Qc", "Kd Qd", "Kh Qh", "Ks Qs", "As Ah",
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("text", "message"),
    [("T9s+", "T9s for that hand alone, or T9s-AKs"), ("AAs", "AAs"), ("AhAh", "AhAh"),
     ("15%", "15%"), ("AA,banana", "banana"), ("", "no hands"), ("AA:2", "weight"),
     ("AA:1e-9", "weight"), ("AA:-1", "AA:-1"), ("AA:0.5x", "AA:0.5x"), ("AA:0,5", "'5'"),
     ("[50]AA", "closing"), ("AA)", "closes nothing"), ("[50]AA[/60]", "closes nothing"),
     ("AKs-72s", "span"), ("AKs-AQo", "span"), ("AA-A2", "span"), ("AhKhQh", "two different"),
     ("50%(AA:0.5)", "inside")],
)  # fmt: skip
def test_refusals(text, message):
    with pytest.raises(ValueError, match=message):
        fd.Range(text)


@given(
    st.lists(st.sampled_from([*"AKT2soh+-,:@%()[]/. ", "50", "0.5", "AA", "AKs", "10"])).map(
        "".join
    )
)
def test_any_text_is_a_sound_range_or_a_clear_error(text):
    try:
        hands = fd.Range(text)
    except fd.FastdeckError:
        return
    assert (hands.combos[:, 0] > hands.combos[:, 1]).all()
    assert ((hands.weights > 0) & (hands.weights <= 1)).all()
