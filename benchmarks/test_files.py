"""Exports, reading files, and starting up."""

import os
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

import fastdeck as fd

pytestmark = pytest.mark.slow

N = 10_000_000
WORK = "write a hold'em deal to disk"


@pytest.mark.parametrize("suffix", ["npy", "csv", "parquet"])
def test_export(timed, tmp_path, suffix):
    if suffix == "parquet":
        pytest.importorskip("pyarrow")
    path, dealer = tmp_path / f"deals.{suffix}", fd.Dealer("holdem", 6, rng=1)
    timed(WORK, f"fastdeck, .{suffix}", N, lambda: dealer.save(path, N, threads=1), 3)
    assert path.stat().st_size > 12 * N
    path.unlink()


def test_disk(timed, tmp_path):
    path, data = tmp_path / "bytes", os.urandom(17 * N)

    def run():
        with open(path, "wb") as file:
            file.write(data)
            os.fsync(file.fileno())

    timed(WORK, "only writing the .npy's bytes", N, run, 3)
    assert path.stat().st_size == 17 * N
    path.unlink()


@pytest.mark.parametrize("who", ["fastdeck", "NumPy"])
@pytest.mark.parametrize("work", ["start Python and import", "start Python and shuffle"])
def test_import(timed, work, who):
    # As after an installation, which compiles the modules once.
    settings = {**os.environ, "PYTHONDONTWRITEBYTECODE": ""}
    call = (
        "fastdeck.shuffled(1)"
        if who == "fastdeck"
        else "numpy.random.default_rng().permutation(52)"
    )
    command = [sys.executable, "-c", f"import {who.lower()}; {call * ('shuffle' in work)}"]

    def run():
        return subprocess.call(command, env=settings)

    assert timed(work, who, 1, run, 15) == 0


@pytest.mark.parametrize("form", ["plain text", "CSV"])
def test_audit_of_a_file(timed, tmp_path, form):
    pytest.importorskip("scipy")
    path, n, dealer = tmp_path / "decks.csv", 200_000, fd.Dealer("bridge", rng=1)
    if form == "CSV":
        dealer.save(path, n)
    else:
        path.write_text(fd.format_cards(dealer.deal(n).cards))
    assert timed("audit a deck in a file", f"fastdeck, {form}", n, lambda: fd.audit(path), 5).n == n


@pytest.mark.parametrize("who", ["fastdeck", "plain Python"])
def test_pbn_text(timed, who):
    deal = fd.shuffled(1, rng=1)[0]
    plain = runpy.run_path(str(Path(__file__).parent.parent / "tests/reference/pbn.py"))["pbn_text"]
    write = (
        (lambda: fd.format_cards(deal, "pbn"))
        if who == "fastdeck"
        else lambda: plain(deal.tolist())
    )
    assert timed("one call: a bridge deal as PBN", who, 1, write, 15, 500) == plain(deal.tolist())
