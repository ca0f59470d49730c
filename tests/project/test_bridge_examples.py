"""The examples for bridge and hearts."""

import itertools
import math
import re
import runpy

import pytest
from helpers import ROOT

import fastdeck as fd

pytestmark = pytest.mark.checkout


@pytest.mark.slow
def test_an_auction_is_solved_double_dummy(capsys):
    pytest.importorskip("endplay")
    example = runpy.run_path(str(ROOT / "examples/bridge_notrump.py"))
    # North has every spade, so takes all the tricks with them as trumps, and none without.
    suits = [list(range(suit, 52, 4)) for suit in (3, 2, 1, 0)]
    deals = fd.Dealer("bridge", hands=suits).deal(1)
    trumps = [trump for trump, _ in example["CONTRACTS"].values()]
    assert [example["norths_tricks"](deals, trump)[0] for trump in trumps] == [0, 13]
    example["main"](3)
    text = capsys.readouterr().out
    chances = dict(re.findall(r"(\w+) makes: ([\d.]+)", text))
    assert len(chances) == 2 and chances[text.split()[-1]] == max(chances.values())


def test_hidden_hands_for_hearts(capsys):
    runpy.run_path(str(ROOT / "examples/hidden_cards.py"))
    chances = [float(line.split()[-1]) for line in capsys.readouterr().out.splitlines()]
    owners = [
        order
        for order in set(itertools.permutations([0, 1, 2] * 3))
        if 0 not in order[:3] and 1 not in order[3:6]
    ]
    exact = [sum(order[0] == seat for order in owners) / len(owners) for seat in range(3)]
    assert chances[:3] == pytest.approx(exact, abs=0.007)
    assert chances[5] == pytest.approx(3 / 5, abs=0.007)  # three of five black cards


@pytest.mark.slow
def test_python_statistic(capsys):
    from test_examples import figure, run

    shapes = [s for s in itertools.product(range(14), repeat=4) if sum(s) == 13]
    total = sum(max(s) * math.prod(math.comb(13, length) for length in s) for s in shapes)
    mean = figure(run("python_statistic.py", capsys), "mean")
    assert mean == pytest.approx(total / math.comb(52, 13), abs=0.007)
