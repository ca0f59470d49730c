"""The scripts in examples/, and the examples in the README and docs/."""

import doctest
import itertools
import math
import random
import re
import runpy
import shlex
from fractions import Fraction

import pytest
from helpers import ROOT

import fastdeck as fd
from fastdeck.cli.main import main

pytestmark = pytest.mark.checkout

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def run(name, capsys):
    runpy.run_path(str(ROOT / "examples" / name), run_name="__main__")
    return capsys.readouterr().out


def figure(text, after):
    return float(re.search(re.escape(after) + r": (-?[\d.]+)", text)[1])


def test_demo(capsys):
    text = run("demo.py", capsys)
    assert "10,000,000 deals of holdem, 6 players" in text and f"{fd.kernel()} kernel" in text


def test_poker_known_cards(capsys):
    # Eight hearts are among the 45 unseen cards.
    chance = 1 - 37 * 36 / (45 * 44)
    assert figure(run("poker_known_cards.py", capsys), "river") == pytest.approx(chance, abs=0.002)


def test_blackjack_tables(capsys):
    def busts(hard, ace):  # from an endless shoe, which one pack is within a point of
        if hard + 10 * (ace and hard <= 11) >= 17:
            return hard > 21
        return sum(busts(hard + c, ace or c == 1) for c in [*range(1, 11), 10, 10, 10]) / 13

    text = run("blackjack_tables.py", capsys)
    assert figure(text, "rate") == pytest.approx(busts(0, False), abs=0.006)


def test_opening_hand(capsys):
    def chance(lands, cards, of_lands=24, of_cards=60):
        ways = math.comb(of_lands, lands) * math.comb(of_cards - of_lands, cards - lands)
        return ways / math.comb(of_cards, cards)

    def succeeds(held, lands, spells):
        enough = [drawn for drawn in range(3) if lands + drawn >= 3 and spells + 2 - drawn >= 3]
        return sum(chance(drawn, 2, 24 - held, 53) for drawn in enough)

    again = sum(chance(k, 7) * succeeds(k, k - (k >= 4), 7 - k - (k < 4)) for k in range(8))
    text = run("opening_hand.py", capsys)
    for name, keep in {"0 to 7 lands": range(8), "2 to 5 lands": range(2, 6)}.items():
        exact = sum(
            chance(k, 7) * (succeeds(k, k, 7 - k) if k in keep else again) for k in range(8)
        )
        assert figure(text, f"keep {name}") == pytest.approx(exact, abs=1e-6)


def test_range_hits_flop(capsys):
    outs = runpy.run_path(str(ROOT / "examples/range_hits_flop.py"))["outs"]
    for hand, flop, count in [("AhKh", "2h7h9c", 9), ("9s8s", "7s6s2d", 15), ("AhKd", "QsJc2d", 4)]:
        assert outs(fd.Dealer(hands=[hand, "random"], board=flop, rng=1).deal(1)) == count
    shares = re.findall(r"[a-z]: ([\d.]+)% of", run("range_hits_flop.py", capsys).split("When")[0])
    assert len(shares) == 9 and sum(map(float, shares)) == pytest.approx(100, abs=0.05)


def test_game_developer(capsys):
    text = run("game_developer.py", capsys)
    assert "♠" in text and text.count(".png") == 2 and figure(text, "left") == 108 - 44 - 2


@pytest.mark.slow
def test_blackjack_numba(capsys):
    pytest.importorskip("numba")
    text = run("blackjack_numba.py", capsys).replace("+", "")
    # Under such rules the house is known to keep about half a per cent, and to lose to a counter.
    assert -0.6 < figure(text, "flat bets") < -0.35 and 0.2 < figure(text, "with counting") < 1


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL
    )


@pytest.mark.slow
@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "pycon")], ids=lambda p: p.name)
def test_python_in_the_docs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = "\n".join(blocks(page, "pycon"))
    if "import numba" in text:
        pytest.importorskip("numba")
    examples = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples).failed == 0


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "console")], ids=lambda p: p.name)
def test_commands_in_the_docs(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for session in "".join(blocks(page, "console")).split("$ fastdeck ")[1:]:
        command, _, shown = session.partition("\n")
        main(shlex.split(command))
        assert doctest.OutputChecker().check_output(
            shown, capsys.readouterr().out, doctest.ELLIPSIS
        )


def test_baccarat(capsys):
    banker, player, tie = 2_292_252_566_437_888, 2_230_518_282_592_256, 475_627_426_473_216
    text, total = run("baccarat.py", capsys), 4_998_398_275_503_360
    assert f"player: 1.2351% = {Fraction(banker - player, total)}" in text
    assert f"tie: 14.3596% = {Fraction(total - 9 * tie, total)}" in text and "1.0579%" in text


@pytest.mark.slow
def test_war(capsys):
    pytest.importorskip("numba")
    text, rng = run("war.py", capsys), random.Random(1)

    def length():
        cards = rng.sample([*range(13)] * 4, 52)
        stacks, won, table, down = [cards[:26], cards[26:]], [[], []], [], False
        for turns in itertools.count():
            if not (stacks[0] + won[0] and stacks[1] + won[1]):
                return turns
            for player in (0, 1):
                if not stacks[player]:
                    stacks[player], won[player] = rng.sample(won[player], len(won[player])), []
                table.append(stacks[player].pop())
            if down or table[-1] == table[-2]:
                down = not down
            else:
                won[table[-1] > table[-2]] += table
                table = []

    median = sorted(length() for _ in range(1500))[750]
    assert figure(text, "median") == pytest.approx(median, rel=0.1)
    assert figure(text, "thousand") == figure(text, "again") > 4 * median
