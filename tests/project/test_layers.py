"""Imports point down the layers that docs/architecture.md lists."""

import re

import pytest
from helpers import ROOT, output_of

import fastdeck as fd

PACKAGE = ROOT / "src/fastdeck"
LAYERS = [
    {"errors"},
    {"_core", "_support"},
    {"cards"},
    {"scoring", "export"},
    {"dealing"},
    {"montecarlo", "fairness", "naive"},
    {"cli"},
]
LAYER_OF = {part: index for index, parts in enumerate(LAYERS) for part in parts}
MODULES = [
    path.relative_to(PACKAGE)
    for pattern in ("*/*.py", "*/*.pyx", "*/*.pxd", "errors.py")
    for path in sorted(PACKAGE.glob(pattern))
]


def test_imports_point_down():
    upward = []
    for module in MODULES:
        own, text = module.parts[0].removesuffix(".py"), (PACKAGE / module).read_text()
        pattern = r"^\s*(?:from fastdeck c?import |(?:from|c?import) fastdeck\.)(\w+)"
        for other in set(re.findall(pattern, text, re.MULTILINE)) - {own, "__version__"}:
            if LAYER_OF[other] >= LAYER_OF[own]:
                upward.append((str(module), other))
    assert len(MODULES) > 50 and upward == []


@pytest.mark.parametrize("module", sorted(PACKAGE.glob("_core/*.pyx")), ids=lambda path: path.name)
def test_each_cython_module_has_a_stub_with_its_functions(module):
    names = set(re.findall(r"^\s*def ([a-z_]\w*[a-z])\(", module.read_text(), re.MULTILINE))
    assert names <= set(re.findall(r"def (\w+)\(", module.with_suffix(".pyi").read_text()))


def test_no_folder_hides_a_public_function():
    assert set(fd.__all__) & set(LAYER_OF) == {"naive"}


def test_importing_loads_no_optional_package():
    heavy = {"scipy", "matplotlib", "pandas", "pyarrow", "tqdm", "distributed", "concurrent"}
    assert output_of(f"import sys; print({heavy} & set(sys.modules))") == "set()"
