# Each target makes .venv and installs what it needs. Choose a Python with PYTHON=python3.13.
PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
INSTALL = $(BIN)/python -m pip install --quiet
CYTHON = $(shell find src -name '*.pyx' -o -name '*.pxd')
CORE = setup.py pyproject.toml $(CYTHON) $(wildcard src/fastdeck/_core/simd/*)

.PHONY: demo test lint docs bench results wheels clean
# A step leaves its file only if it succeeds, so that a failed one is run again.
.DELETE_ON_ERROR:

demo: $(VENV)/built
	$(BIN)/python examples/demo.py

test: $(VENV)/built $(VENV)/test $(VENV)/test-peers
	$(BIN)/python -m pytest --numprocesses=auto --maxprocesses=4

lint: $(VENV)/built $(VENV)/lint $(VENV)/test-peers docs
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	PATH="$(abspath $(BIN)):$$PATH" cython-lint $(CYTHON)
	$(BIN)/mypy
	$(BIN)/python -m mypy.stubtest --concise --allowlist .ci/stubtest-allowlist \
		$(subst /,.,$(patsubst src/%.pyi,%,$(shell find src -name '*.pyi' ! -name __init__.pyi)))

# Open site/index.html. Its search works once it is served, as by `.venv/bin/mkdocs serve`.
docs: $(VENV)/built $(VENV)/docs
	PATH="$(abspath $(BIN)):$$PATH" NO_MKDOCS_2_WARNING=1 mkdocs build

# It leaves out the slow rows, which `results` runs too before it rewrites docs/benchmarks.*.
SELECT = -m "not slow"
bench: $(VENV)/built $(VENV)/bench $(VENV)/bench-peers
	$(BIN)/python -m pytest -q benchmarks $(SELECT) --benchmark-quiet --benchmark-json=$(VENV)/bench.json
	$(BIN)/python benchmarks/report.py $(VENV)/bench.json $(REPORT)

results: SELECT =
results: REPORT = --write
results: bench

# For this Python's version, on x86-64 Linux. micromamba fetches Windows Python's headers.
wheels: $(VENV)/wheels $(VENV)/windows/python/python.exe
	$(BIN)/python scripts/wheels.py $(VENV)/windows/python

$(VENV)/windows/python/python.exe: | $(VENV)/created
	micromamba create --quiet --yes -p $(abspath $(@D)) --platform win-64 -c conda-forge \
		python=$$($(BIN)/python -c "import sys; print(*sys.version_info[:2], sep='.')")

clean:
	rm -rf $(VENV) wheelhouse site build src/*.egg-info $(shell find src -name '*.so')

$(VENV)/created:
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) "pip>=23" "setuptools>=77" "Cython>=3.1"
	touch $@

$(VENV)/built: $(CORE) | $(VENV)/created
	$(INSTALL) --no-build-isolation --editable .
	touch $@

# An extra's list, read here because asking pip for ".[test]" would compile the core again.
$(VENV)/%.txt: pyproject.toml | $(VENV)/created
	$(BIN)/python -c "import tomllib; \
		print(*tomllib.load(open('pyproject.toml', 'rb'))['project']['optional-dependencies']['$*'], sep='\n')" > $@

$(VENV)/test $(VENV)/lint $(VENV)/docs $(VENV)/bench $(VENV)/wheels: %: %.txt
	$(INSTALL) --requirement $<
	touch $@

# Peers lag behind new Pythons and platforms, so one without a wheel is left out until the next run.
$(VENV)/test-peers $(VENV)/bench-peers: %: %.txt
	$(INSTALL) --only-binary :all: --requirement $< 2>/dev/null && touch $@ || \
	for peer in $$(cat $<); do \
		$(INSTALL) --only-binary :all: $$peer || echo "Going on without $$peer."; \
	done
