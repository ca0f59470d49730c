"""Imports point down the layers that docs/architecture.md lists."""

import ast
import graphlib
import re
import sys

import pytest
from helpers import ROOT, output_of, python

import fastdeck as fd

pytestmark = pytest.mark.checkout

PACKAGE = ROOT / "src/fastdeck"
LAYERS = [
    {"errors", "_freezing"},
    {"_core"},
    {"_support"},
    {"cards"},
    {"rules", "decks", "conditions"},
    {"ranges", "holdings", "distinct", "export"},
    {"scoring", "reading"},
    {"dealing"},
    {"simulation", "hidden", "fairness", "naive", "symmetry"},
    {"odds", "capi"},
    {"cli"},
]
LAYER_OF = {part: index for index, parts in enumerate(LAYERS) for part in parts}
MODULES = [
    path.relative_to(PACKAGE)
    for pattern in (
        "*/**/*.py",
        "*/**/*.pyx",
        "*/**/*.pxd",
        "errors.py",
        "rules.py",
        "conditions.py",
    )
    for path in sorted(PACKAGE.glob(pattern))
]


def test_imports_point_down():
    upward = []
    for module in MODULES:
        own, text = module.parts[0].removesuffix(".py"), (PACKAGE / module).read_text("utf-8")
        pattern = r"^\s*(?:from fastdeck c?import |(?:from|c?import) fastdeck\.)(\w+)"
        for other in set(re.findall(pattern, text, re.MULTILINE)) - {own, "__version__"}:
            if LAYER_OF[other] >= LAYER_OF[own]:
                upward.append((str(module), other))
    assert len(MODULES) > 50 and upward == []


def test_no_modules_import_each_other_in_a_circle():
    imports = {}
    for module in MODULES:
        name, text = ".".join(module.with_suffix("").parts), (PACKAGE / module).read_text("utf-8")
        imports.setdefault(name, set()).update(
            re.findall(r"from fastdeck\.([\w.]+) c?import", text)
        )
    order = list(graphlib.TopologicalSorter(imports).static_order())  # or CycleError
    assert order.index("dealing.setup") < order.index("dealing.deals")


def test_each_cython_module_has_a_stub():
    compiled = [PACKAGE / module for module in MODULES if module.suffix == ".pyx"]
    assert compiled and [path for path in compiled if not path.with_suffix(".pyi").exists()] == []


def private_names_used(text):
    """Those that a module reads from other objects or modules, and does not itself define."""
    nodes = list(ast.walk(ast.parse(text)))
    attributes = [node for node in nodes if isinstance(node, ast.Attribute)]
    own = {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    own |= {node.target.id for node in nodes if isinstance(getattr(node, "target", 0), ast.Name)}
    own |= {node.attr for node in attributes if getattr(node.value, "id", "") == "self"}
    used = {node.attr for node in attributes} - own - {"_asdict", "_replace", "_getframe"}
    used -= {"_make", "_current_frames"}
    used |= {node.name for node in nodes if isinstance(node, ast.alias)}
    return {name for name in used if name.startswith("_") and not name.endswith("_")}


def test_no_private_name_is_used_across_modules():
    assert private_names_used("from a import _b\ngame._stock") == {"_b", "_stock"}
    texts = {str(m): (PACKAGE / m).read_text("utf-8") for m in MODULES if m.suffix == ".py"}
    assert {name: used for name, text in texts.items() if (used := private_names_used(text))} == {}


def test_no_folder_hides_a_public_function():
    assert set(fd.__all__) & set(LAYER_OF) == {"naive"}


def test_importing_loads_no_optional_package():
    heavy = {"scipy", "matplotlib", "pandas", "pyarrow", "tqdm", "distributed", "concurrent"}
    assert (
        output_of(f"from fastdeck import *; import sys; print({heavy} & set(sys.modules))")
        == "set()"
    )


def test_a_public_name_loads_only_its_own_subject():
    code = "import fastdeck as fd, sys; fd.shuffled(1); print(*sys.modules)"
    folders = set(re.findall(r"fastdeck\.(\w+)", output_of(code)))
    assert folders == {"_core", "_support", "cards", "decks", "errors"}
    assert all(getattr(fd, name) is not None for name in fd.__all__)


def test_a_plain_deal_loads_nothing_of_poker_bridge_or_files():
    deal = "fd.Dealer('holdem', hands=['AsKs', 'random']).deal(9)"
    loaded = output_of(f"import fastdeck as fd, sys; {deal}; print(*sys.modules)").split()
    ours = [name for name in loaded if name.startswith("fastdeck")]
    subjects = ("scoring", "ranges", "holdings", "export", "reading")
    assert [name for name in ours if any(f".{subject}" in name for subject in subjects)] == []
    assert 20 < len(ours) <= 75


def test_an_old_pickle_opens_in_a_process_that_has_imported_nothing():
    path = ROOT / "tests/fixtures/v1/exact_equity.pickle"
    result = python("-c", f"import pickle; print(type(pickle.load(open({str(path)!r}, 'rb'))))")
    assert result.stdout == "<class 'fastdeck.Equity'>\n"


def test_old_pickles_name_only_modules_that_are_free_to_move():
    named = {
        name.decode()
        for path in ROOT.glob("tests/fixtures/*/*.pickle")
        for name in re.findall(rb"fastdeck\.[a-z_][a-z_.]+", path.read_bytes())
    }
    finder = next(each for each in sys.meta_path if "old_names" in type(each).__module__)
    assert len(named) > 20 and [name for name in named if not finder.find_spec(name, None)] == []
