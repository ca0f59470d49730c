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
        (["A2+", "Ax", "Ax+"], 192, 192),
        (["Kx+", "A2+,K2+"], 368, 368),
        (["Axs", "A2s+"], 48, 48),
        (["QhQd+", "QhQd,KhKd,AhAd", "AdAh-QhQd"], 3, 3),
        (["JhJd-9h9d", "JhJd,ThTd,9h9d"], 3, 3),
        (["AhJd+", "AhJd,AhQd,AhKd", "AhKd-AhJd"], 3, 3),
        (["KQ-JTs", "KQs,QJs,JTs", "KQs-JT"], 12, 12),
        (["AQs+,KQs+", "KQs+,AQs+", "AKs,AQs,KQs"], 12, 12),
        (["0.8(QQ+,KJs)", "80%(QQ+,KJs)", "QQ+:.8,KJs:0.8"], 22, pytest.approx(17.6)),
        (["KK,7c2d:4e-9", "KK"], 6, 6),
        (["QQ+,AA"], 18, 18),
        (["AA:0.5,KK", "[50]AA[/50],KK", "50%(AA),KK", "AA@50,KK", "KK+, AA: 50%"], 12, 9),
        (["random", "Random", "100%"], 1326, 1326),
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
     ("15%", "top15%"), ("AA,banana", "banana"), ("", "no hands"), ("AA:2", "weight"),
     ("AA:1e-9", "weight"), ("AA:-1", "AA:-1"), ("AA:0.5x", "AA:0.5x"), ("AA:0,5", "0.5"),
     ("AKs:0.5,KQs+", "KQs-AKs"), ("Th9h+", "Th9h-AhKh"), ("2x", "2x"), ("2(AA)", "weight"),
     ("0,8(AA)", "0.8"), ("JhJd-9h9c", "span"), ("KK-JTs", "span"),
     ("[50]AA", "closing"), ("AA)", "closes nothing"), ("[50]AA[/60]", "closes nothing"),
     ("AKs-72s", "span"), ("AKs-AQo", "span"), ("AA-A2", "span"), ("AhKhQh", "two different"),
     ("50%(AA:0.5)", "inside")],
)  # fmt: skip
def test_refusals(text, message):
    with pytest.raises(ValueError, match=message):
        fd.Range(text)


@pytest.mark.parametrize(
    ("text", "meant"),
    [("KK,AA:0,55", "0.55"), ("AA: 0,75,KK", "0.75"), ("AA@12,55", "12.55"), ("33,3%(AA)", "33.3")],
)
def test_a_decimal_comma_is_refused(text, meant):
    with pytest.raises(ValueError, match=f"write {meant} .* space after the comma"):
        fd.Range(text)


@pytest.mark.parametrize("text", ["AA@0.5", "KK, AA @ .5", "[0.5]AA[/0.5]"])
def test_a_percentage_below_one_needs_its_sign(text):
    with pytest.raises(ValueError, match=r"AA:0?\.5, or .* AA:0?\.5%"):
        fd.Range(text)
    assert fd.Range("AA@0.5%") == fd.Range("AA:0.5%") == fd.Range("AA:0.005, KK@0")


@pytest.mark.parametrize("given", [("AxKx", "omaha"), ("AxKx",), ("AAxx,axkx$ds:0.5",)])
def test_x_that_could_be_a_suit_is_refused(given):
    with pytest.raises(ValueError, match=r"write AKxx .* AcKcxx,AdKdxx"):
        fd.Range(*given)


@pytest.mark.parametrize(
    "text", ["22+,77:0,88:0", "KK,AA:0, 55", "AA:0,55+", "AA:0,55-77", "AA:1,55", "AA:0.5,55",
             "AA:0,76s", "AA@100,55", "22,50%(AK)", "[50]22,33[/50]"],
)  # fmt: skip
def test_other_commas_separate_terms(text):
    assert fd.Range(text) == fd.Range(text.replace(",", ", "))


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
