"""The scripts in examples/, and the examples in the README and docs/."""

import doctest
import re
import runpy
import shlex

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
    def busts(total):  # from an endless shoe
        cards = [*range(1, 11), 10, 10, 10]
        return total > 21 if total >= 17 else sum(busts(total + card) for card in cards) / 13

    assert figure(run("blackjack_tables.py", capsys), "rate") == pytest.approx(busts(0), abs=0.004)


def test_opening_hand(capsys):
    assert figure(run("opening_hand.py", capsys), "chance") == pytest.approx(0.148586, abs=0.001)


def test_game_developer(capsys):
    text = run("game_developer.py", capsys)
    assert "♠" in text and text.count(".png") == 2 and figure(text, "left") == 108 - 45 - 2


@pytest.mark.slow
def test_blackjack_numba(capsys):
    pytest.importorskip("numba")
    # Copying the dealer is known to lose between five and six per cent.
    assert -0.06 < figure(run("blackjack_numba.py", capsys), "bet") < -0.053


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


@pytest.mark.slow
@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "pycon")], ids=lambda p: p.name)
def test_python_in_the_docs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = "\n".join(blocks(page, "pycon"))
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
