import pytest
from test_examples import figure, run

import fastdeck as fd

pytestmark = pytest.mark.checkout


def test_range_grid(capsys):
    total = fd.equity(["top35%", "top15%"], board="Ks9h4h", trials=10**6, rng=1).equity[0]
    assert figure(run("poker_range_grid.py", capsys), "4h") == pytest.approx(100 * total, abs=0.2)


def test_hand_strength(capsys):
    text = run("poker_hand_strength.py", capsys)
    assert figure(text, "strength") == pytest.approx(0.5, abs=0.003) and "(10, 1176, 20)" in text


def test_all_in_winnings(capsys):
    pytest.importorskip("pandas")
    rows = [line.split() for line in run("poker_all_in_winnings.py", capsys).splitlines()]
    assert rows[1] == ["1041", "AhAs", "0", "100.01"]
    expected = fd.equity(["7c7d", "AhKh"], board="2h7h9c").equity[0] * 163
    assert rows[2] == ["1187", "7c7d", "163", f"{expected:.2f}"]


@pytest.mark.slow
def test_flop_table(capsys):
    text = run("flop_table.py", capsys)
    assert figure(text, "filled") == 1_286_792 and figure(text, "deals") == 0.5
    exact = fd.equity(["AhKh", "random"], board="2h7h9c", exact=True).equity[0]
    assert figure(text, "9c") == pytest.approx(exact, abs=1e-5)
