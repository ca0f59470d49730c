import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import fastdeck as fd
from fastdeck.cli.main import main


def run(capsys, line):
    return main(line.split()), *capsys.readouterr()


def test_deal_takes_all_that_a_dealer_does(capsys):
    line = (
        "deal -n 2 --players 3 --hand 0=AsKs --hand 2=QQ+ --board 2h --dead 2c --seed 4 --start 1e3"
    )
    dealer = fd.Dealer("holdem", 3, hands={0: "AsKs", 2: "QQ+"}, board="2h", dead="2c", rng=4)
    assert run(capsys, line) == (0, str(dealer[1000:1002]).split("\n", 1)[1] + "\n", "")


@pytest.mark.parametrize("count", ["1e3", "1_000", "1,000", "0.1e4"])
def test_an_unseeded_file_can_be_dealt_again(capsys, tmp_path, count):
    status, out, err = run(capsys, f"deal -n {count} --game bridge --output {tmp_path}/a.npy")
    dealer = fd.Dealer("bridge", rng=int(err.removeprefix("seed ")))
    assert (status, out) == (0, "")
    assert np.array_equal(np.load(tmp_path / "a.npy"), dealer.deal(1000).cards)


def test_equity(capsys):
    assert "81.255%" in run(capsys, "equity AhAs KdKc")[1]
    result = json.loads(run(capsys, "equity AhKh QsQd --board 2h7h9c --json")[1])
    assert (result["equity"][0], result["trials"]) == (pytest.approx(536 / 990), 990)
    result = json.loads(run(capsys, "equity AK 22+ random --trials 1e4 --json")[1])
    assert (
        result
        == fd.equity(["AK", "22+", "random"], trials=10**4, rng=int(result["seed"])).to_dict()
    )


@pytest.mark.parametrize(
    "line",
    ["", "shuffle", "deal -n 1.5", "deal -n -1", "deal -n 1e30", "deal --players 1",
     "deal --seed x", "equity AhAs Ah2c",
     "deal --hand AsKs", "deal --hand 0=As --hand 0=Ks", "deal --board Kx", "deal --game snap",
     "deal -o missing/a.csv", "deal -o a.xls", "equity AhAs", "equity AA AA AA"],
)  # fmt: skip
def test_bad_input_is_one_line_and_status_2(capsys, line):
    status, out, err = run(capsys, line)
    assert (status, out, err.count("\n")) == (2, "", 1) and err.startswith("fastdeck: ")


@pytest.mark.skipif(os.name != "posix", reason="closes a pipe")
def test_a_closed_pipe_ends_quietly():
    command = [sys.executable, "-m", "fastdeck", "deal", "-n", "1e12", "--seed", "1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline().startswith(b"0: ")
        process.stdout.close()
        assert (process.wait(60), process.stderr.read()) == (0, b"")


def test_bench(capsys):
    status, out, _ = run(capsys, "bench --quick")
    assert status == 0 and fd.kernel() in out and out.count("x\n") == 10


def test_repeated_cards_add_up(capsys):
    assert (
        "49.723%" in run(capsys, "equity AhKh QsQd --board 2h7h --board 9c --dead 3h --dead 4h")[1]
    )
    line = "deal -n 9 --seed 1 "
    together = run(capsys, line + "--board 2h7h --dead AsAh")
    assert run(capsys, line + "--board 2h --board 7h --dead As --dead Ah") == together


def test_sorted_bridge_hands(capsys):
    out = run(capsys, "deal --game bridge --seed 42 --start 14 --style pbn --hand S=AK...")[1]
    # The first board of fixtures/v1/export.pbn.
    assert out == "14: JT98.K7643.743.T | 42.QJ985.9.KQ742 | AK65.2.AT82.A653 | Q73.AT.KQJ65.J98\n"


def status_with(line, stream, target):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, stream: target}
    command = [sys.executable, "-m", "fastdeck", *line.split()]
    return subprocess.run(command, env={**os.environ, "PYTHONUNBUFFERED": ""}, text=True, **streams)


@pytest.mark.skipif(os.name != "posix", reason="closes a pipe")
@pytest.mark.parametrize(
    ("line", "stream", "status"),
    [
        ("audit nearest-free-slot -n 300", "stdout", 1),
        ("deal -n x", "stderr", 2),
        ("deal", "stderr", 0),
    ],
)
def test_a_closed_pipe_changes_no_status(line, stream, status):
    pytest.importorskip("scipy")
    reader, writer = os.pipe()
    os.close(reader)
    result = status_with(line, stream, writer)
    os.close(writer)
    assert (result.returncode, bool(result.stdout), bool(result.stderr)) == (
        status,
        not status,
        False,
    )


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a full device")
@pytest.mark.parametrize("line", ["deal --seed 1", "deal --seed 1 -n 1e4", "--help"])
def test_a_full_disk_is_one_line_and_status_2(line):
    with open("/dev/full", "w") as full:
        result = status_with(line, "stdout", full)
    assert (result.returncode, result.stderr.count("\n")) == (2, 1) and "space" in result.stderr
