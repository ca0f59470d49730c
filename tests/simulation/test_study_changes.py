"""A checkpoint sees every change to what a statistic does, and no other."""

import functools
import importlib
import os
import sys

import numpy as np
import pytest
from helpers import python

import fastdeck as fd

IMPORTS = """
import argparse, dataclasses, fractions, functools, logging, sys, types
import numpy as np, fastdeck as fd
def rare(deals):  # never in the first batch, so that only its code and values can show a change
    return (deals.numbers == 150) * 1.0
"""
# In each, X is the number that changes.
CHANGES = {
    "constant": "def stat(d): return rare(d) * X",
    "global": "royal = X\ndef stat(d): return rare(d) * royal",
    "default": "def stat(d, royal=X): return rare(d) * royal",
    "keyword default": "def stat(d, *, royal=X): return rare(d) * royal",
    "closure": "stat = (lambda royal: lambda d: rare(d) * royal)(X)",
    "partial": "stat = functools.partial(lambda royal, d: rare(d) * royal, X)",
    "partial by name": "stat = functools.partial(lambda d, royal: rare(d) * royal, royal=X)",
    "helper": "def pay(): return X\ndef stat(d): return rare(d) * pay()",
    "cached helper": "@functools.cache\ndef pay(): return X\ndef stat(d): return rare(d) * pay()",
    "comprehension": "def stat(d): return rare(d) * sum([X for _ in range(2)])",
    "operator": "exec('def stat(d): return rare(d) ' + '+-'[X > 250] + ' rare(d)')",
    "built-in": "exec('def stat(d): return rare(d) * ' + ['min', 'max'][X > 250] + '(1, 2)')",
    "exchange": "a, b = sorted([1, 2], reverse=X > 250)\ndef stat(d): return rare(d) * a / b",
    "array": "table = np.arange(9000) * X\ndef stat(d): return rare(d) * table[5]",
    "large dict": "pays = {k: k * X for k in range(900)}\ndef stat(d): return rare(d) * pays[5]",
    "nested": "pays = {'a': [{'b': (1, X)}]}\ndef stat(d): return rare(d) * pays['a'][0]['b'][1]",
    "set": "pays = {'a', 'b', X}\ndef stat(d): return rare(d) * (250 in pays)",
    "fraction": "pay = fractions.Fraction(X, 3)\ndef stat(d): return rare(d) * float(pay)",
    "namespace": "args = argparse.Namespace(pay=X)\ndef stat(d): return rare(d) * args.pay",
    "module": "own = types.ModuleType('own'); own.pay = X\nstat = lambda d: rare(d) * own.pay",
    "callable": """
@dataclasses.dataclass(slots=True)
class Game:
    royal: int
    def __call__(self, d): return rare(d) * self.royal
stat = Game(X)""",
    "class": """
class Rules:
    ROYAL = X
    @property
    def royal(self): return self.ROYAL
class Game(Rules):
    def pay(self, d): return rare(d) * self.royal
stat = Game().pay""",
    "beside a buffer": """
kept = {'royal': X, 'out': np.empty(100)}
def stat(d): return np.multiply(rare(d), kept['royal'], out=kept['out'])""",
    "deck": "deck = fd.Deck.from_counts({'a': X})\ndef stat(d): return rare(d) * len(deck)",
    "range": "hands = fd.Range.top(X / 10)\ndef stat(d): return rare(d) * len(hands)",
    "seed": "other = fd.Dealer(rng=X)\ndef stat(d): return rare(d) * other[d.numbers].board[:, 0]",
}
NO_CHANGES = {
    "names": (
        "pay = 5\ndef stat(d):\n    a = rare(d)\n    return a * pay",
        "prize = 5\ndef other(deals):\n    b = rare(deals)\n    return b * prize\nstat = other",
    ),
    "a closure's names": (
        "stat = (lambda a, b: lambda d: rare(d) * a + b)(1, 2)",
        "stat = (lambda z, y: lambda d: rare(d) * z + y)(1, 2)",
    ),
    "layout": (
        "def stat(d):\n    a = b = 2\n    return rare(d) * a * b if len(d) else None",
        "\n\ndef stat(d):\n    'Pays.'\n    a = b = 2  # two\n    pass\n"
        "    return (rare(d) * a\n * b if len(d) else None)",
    ),
    "a method that is not called": (
        "class G:\n    def __call__(s, d): return rare(d)\n    def draw(s): return 1\nstat = G()",
        "class H:\n    def __call__(s, d): return rare(d)\n    def draw(s): return 2\nstat = H()",
    ),
    "buffers": tuple(
        f"out = np.full(100, {junk}.0); seen = {{}}; calls = {junk}\n"
        "def stat(d):\n    global calls\n    calls += 1\n    seen[int(d.numbers[0])] = 1\n"
        "    return np.add(rare(d), 1, out=out)"
        for junk in (3, 4)
    ),
    "a logger, a file and an unseeded deck": tuple(
        f"log = logging.getLogger('{name}'); file = sys.{name}; deck = fd.Deck().shuffle()\n"
        "def stat(d):\n    log.debug('', file)\n    return rare(d) * len(deck)"
        for name in ("stdout", "stderr")
    ),
}


def defined(source):
    """The statistic that some source makes, which no file holds."""
    names = {"__name__": "__main__"}
    exec(IMPORTS + source, names)
    return names["stat"]


def run(statistic, folder, n=300, **options):
    return fd.simulate(
        statistic, fd.Dealer(rng=1), n, batch=100, checkpoint=folder / "study", **options
    )


@pytest.mark.parametrize("name", CHANGES)
def test_a_change_is_refused(tmp_path, name):
    first = run(defined(CHANGES[name].replace("X", "250")), tmp_path)
    assert run(defined(CHANGES[name].replace("X", "250")), tmp_path).mean == first.mean
    with pytest.raises(ValueError, match="has changed"):
        run(defined(CHANGES[name].replace("X", "800")), tmp_path)


@pytest.mark.parametrize("name", NO_CHANGES)
def test_the_same_study_goes_on(tmp_path, name):
    before, after = map(defined, NO_CHANGES[name])
    run(before, tmp_path)
    run(before, tmp_path, 400)
    told = []
    assert run(after, tmp_path, 500, progress=told.append).n == 500 and told == [400, 100]


def test_the_refusal_names_what_changed_in_where_too(tmp_path):
    source = "least = X\ndef stat(d): return rare(d) < least"
    run(lambda deals: deals.board, tmp_path, where=defined(source.replace("X", "2")))
    with pytest.raises(ValueError, match="least has changed"):
        run(lambda deals: deals.board, tmp_path, where=defined(source.replace("X", "3")))


def test_a_raised_jackpot_gets_its_own_exact_answer(tmp_path):
    def pays(deals, royal):
        return (fd.evaluate(deals.cards) == 7462) * royal

    five = fd.Dealer.from_deck(fd.Deck(), 5, rng=1)
    study = functools.partial(fd.simulate, dealer=five, exact=True, checkpoint=tmp_path / "study")
    assert study(functools.partial(pays, royal=250)).mean == pytest.approx(0.000384769)
    with pytest.raises(ValueError, match="royal has changed"):
        study(functools.partial(pays, royal=800))


def test_a_frame(tmp_path):
    pytest.importorskip("pandas")
    source = "import pandas\npays = pandas.Series({'a': X})\nstat = lambda d: rare(d) * pays['a']"
    for _ in range(2):
        run(defined(source.replace("X", "250")), tmp_path)
    with pytest.raises(ValueError, match="pays has changed"):
        run(defined(source.replace("X", "800")), tmp_path)


def test_a_reloaded_module(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    (tmp_path / "paytable.py").write_text(IMPORTS + CHANGES["constant"].replace("X", "250"))
    module = importlib.import_module("paytable")
    run(lambda deals: module.stat(deals), tmp_path)
    (tmp_path / "paytable.py").write_text(IMPORTS + CHANGES["constant"].replace("X", "8000"))
    importlib.reload(module)
    del sys.modules["paytable"]
    with pytest.raises(ValueError, match="stat has changed"):
        run(lambda deals: module.stat(deals), tmp_path)


@pytest.mark.slow
def test_a_function_of_numbas(tmp_path):
    pytest.importorskip("numba")
    source = (
        "import numba\nroyal = X\npay = numba.njit(lambda: royal)\nstat = lambda d: rare(d) * pay()"
    )
    for _ in range(2):
        run(defined(source.replace("X", "250")), tmp_path)
    with pytest.raises(ValueError, match="royal has changed"):
        run(defined(source.replace("X", "800")), tmp_path)


RUN = "fd.simulate(stat, fd.Dealer(rng=1), 300, batch=100, checkpoint={!r})"


@pytest.mark.slow
def test_ipython(tmp_path):
    pytest.importorskip("IPython")
    cells = [IMPORTS, CHANGES["global"].replace("X", "250"), "RUN", "RUN", "royal = 800", "RUN"]
    cells = [cell.replace("RUN", RUN.format(str(tmp_path / "study"))) for cell in cells]
    script = (
        "from IPython.core.interactiveshell import InteractiveShell as Shell\n"
        f"shell = Shell.instance(ipython_dir={str(tmp_path)!r})\n"
        f"print([shell.run_cell(cell).success for cell in {cells!r}])"
    )
    shown = python("-c", script).stdout
    assert "[True, True, True, True, True, False]" in shown and "royal has changed" in shown


@pytest.mark.slow
def test_a_script_goes_on_under_another_hash_seed_and_sees_a_change(tmp_path, monkeypatch):
    source = """
names = {'ace', 'king', 'queen', 'jack'}
pays = {name: len(name) * X for name in names}
def stat(d): return rare(d) * sum(pays[k] for k in names if k in {'ace', 'king', 'ten'})
"""
    errors = []
    for hash_seed, prize in (("1", "250"), ("2", "250"), ("3", "800")):
        monkeypatch.setitem(os.environ, "PYTHONHASHSEED", hash_seed)
        script = IMPORTS + source.replace("X", prize) + RUN.format(str(tmp_path / "study"))
        (tmp_path / "study.py").write_text(script)
        errors.append(python(str(tmp_path / "study.py")).stderr)
    assert errors[:2] == ["", ""] and "pays['ace'] has changed" in errors[2]


OTHER = fd.Dealer(rng=2)
GENERATOR = np.random.default_rng(1)


@pytest.mark.parametrize(
    ("statistic", "message"),
    [
        (lambda deals: OTHER.deal(len(deals)).board[:, 0] > 99, "moves OTHER on"),
        (lambda deals: GENERATOR.random(len(deals)) < 1e-9, "moves GENERATOR on"),
        (lambda deals: fd.deal(len(deals), 1), "other values"),
    ],
)
def test_a_statistic_with_state_is_refused_at_the_start(tmp_path, statistic, message):
    with pytest.raises(ValueError, match=message):
        run(statistic, tmp_path)
    assert not os.listdir(tmp_path)
    assert run(lambda deals: OTHER[deals.numbers].board, tmp_path).n == 300
