import json

import pytest

import fastdeck as fd
from fastdeck.cli.main import main


def run(capsys, line):
    return main(["equity", *line.split()]), *capsys.readouterr()


def test_side_pots(capsys):
    assert "141.91" in run(capsys, "AhAs KdKc QhJh --stakes 50,100,200")[1]
    line = "AhAs KdKc QhJh random --stakes 50,100,200,20 --folded 3 --board 3c8d9s --board 4hKh"
    assert json.loads(run(capsys, line + " --json")[1])["winnings"] == [0, 270, 100, 0]


def test_a_seeded_run_with_money_is_that_of_equity(capsys):
    line = "AhAs Kd random 7c --folded 3 --stakes 5,10,20,1 --trials 999 --seed 42"
    money = {"folded": [0, 0, 0, 1], "stakes": [5, 10, 20, 1]}
    assert run(capsys, line)[1] == f"{fd.equity(line.split()[:4], **money, trials=999, rng=42)}\n"


def test_by_hand(capsys, tmp_path, monkeypatch):
    pytest.importorskip("matplotlib")
    line, found = (
        "QQ+,AK,JTs top15% --board Ks9h4h",
        fd.range_equity("QQ+,AK,JTs", "top15%", "Ks9h4h"),
    )
    assert run(capsys, f"{line} --by-hand --plot {tmp_path}/grid.png") == (0, f"{found}\n", "")
    assert (tmp_path / "grid.png").stat().st_size
    assert json.loads(run(capsys, f"{line} --by-hand --json")[1])["total"] == found.total
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    assert "\x1b[" in run(capsys, f"{line} --by-hand")[1]


def test_omaha(capsys):
    assert "48.753%" in run(capsys, "--game omaha_hilo As2s3dKd AhAcKhQc")[1]
    assert "AAxx$ds   72." in run(capsys, "--game omaha AAxx$ds KKxx --trials 1e6 --seed 1")[1]


@pytest.mark.parametrize(
    "line",
    ["AA KK QQ --by-hand", "AA KK --by-hand --trials 5", "AA KK --plot a.txt", "AA KK --pot -1",
     "AhAs KdKc --stakes 1", "AhAs KdKc --stakes 1,x", "AhAs KdKc --folded 2",
     "AhAs KdKc --folded 0 --folded 1"],
)  # fmt: skip
def test_bad_input_is_one_line_and_status_2(capsys, line):
    status, out, err = run(capsys, line)
    assert (status, out, err.count("\n")) == (2, "", 1)
