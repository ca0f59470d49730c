"""Follows "Adding a game" in docs/architecture.md, on a copy of the package."""

import os
import re
import shutil

import pytest
from helpers import ROOT, output_of

CHECK = """
from reference import poker, stream, table
dealer = fd.Dealer("Omaha 3", 3, rng=1)
deals = dealer.deal(300)
by_hand = table.deal(stream.key_from_seed(1), 7, table.flop_game(3), range(52), [[]] * 3)
assert (deals.hands[7].tolist(), deals.board[7].tolist()) == by_hand
for deal, winners in zip(deals, fd.showdown(deals.hands, deals.board, "omaha3").winners):
    values = [poker.best(hand, deal.board.tolist(), "omaha") for hand in deal.hands.tolist()]
    assert winners.tolist() == [value == max(values) for value in values]
sampled = fd.equity(["random"] * 3, "omaha3", trials=300, rng=1)
assert np.allclose(sampled.equity, deals.showdown().shares.mean(axis=0))
from fastdeck.cli.main import main
main("equity --game omaha3 AhAsKd 2c2d3h --board Ac7d8h".split())
"""


@pytest.mark.checkout
def test_one_record_adds_a_flop_game(tmp_path):
    recipe = (ROOT / "docs/architecture.md").read_text("utf-8").partition("## Adding a game")[2]
    record = re.search(r"```python\n(.*?)```", recipe, re.DOTALL)[1]
    rules = shutil.copytree(ROOT / "src/fastdeck", tmp_path / "fastdeck") / "rules.py"
    rules.write_text(rules.read_text("utf-8").replace("RULES = {\n", "RULES = {\n" + record))
    path = os.pathsep.join([str(tmp_path), str(ROOT / "tests")])
    assert "exact, over 903 deals" in output_of(CHECK, env={**os.environ, "PYTHONPATH": path})
