import math

import numpy as np
import pytest

import fastdeck as fd
from fastdeck._support import machine

SLURM = "slurm/job_7/step_0"


@pytest.mark.parametrize(
    ("own", "files", "cores", "memory"),
    [
        (f"0::/{SLURM}", {f"{SLURM}/memory.max": "max", "slurm/job_7/memory.max": "4096",
                          "slurm/memory.max": "8192", "slurm/job_8/memory.max": "1",
                          f"{SLURM}/cpu.max": "max 100000", "slurm/cpu.max": "150000 100000"},
         1.5, 4096),
        (f"4:memory:/{SLURM}\n3:cpu,cpuacct:/{SLURM}\n1:name=systemd:/other",
         {"memory/slurm/job_7/memory.limit_in_bytes": "4096",
          "cpu,cpuacct/cpu.cfs_quota_us": "-1", "cpu,cpuacct/cpu.cfs_period_us": "100000",
          f"cpu,cpuacct/{SLURM}/cpu.cfs_quota_us": "50",
          f"cpu,cpuacct/{SLURM}/cpu.cfs_period_us": "100"},
         0.5, 4096),
        ("0::/a/path/on/the/host", {"memory.max": "4096", "cpu.max": "3 1"}, 3, 4096),
        ("0::/../outside", {"memory.max": "4096", "cpu.max": "nonsense"}, math.inf, 4096),
    ],
)  # fmt: skip
def test_the_tightest_cgroup_above_this_process_holds(
    monkeypatch, tmp_path, own, files, cores, memory
):
    for name, text in {"own": own, **files}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    monkeypatch.setattr(machine, "_OWN_CGROUPS", str(tmp_path / "own"))
    monkeypatch.setattr(machine, "_CGROUP_ROOT", str(tmp_path))
    assert machine._core_quota.__wrapped__() == cores
    assert machine.usable_memory.__wrapped__() == memory


def wide(*shape):
    return np.broadcast_to(np.uint8(3), shape)


@pytest.mark.parametrize(
    "call",
    [
        lambda: fd.deal_hidden(range(52), [0] * 4, 10**12),
        lambda: fd.Dealer()[wide(10**12)],
        lambda: fd.Dealer().deal(5)[wide(10**12)],
        lambda: fd.category(wide(10**12)),
        lambda: fd.suit_lengths(wide(10**6, 10**6, 13)),
        lambda: fd.evaluate(wide(10**6, 10**6, 7)),
        lambda: fd.showdown(wide(10**12, 2, 2), "2c7d9h"),
    ],
)
def test_a_job_too_large_is_refused_at_once_with_its_rows(call):
    with pytest.raises(fd.FastdeckError, match="1,000,000,000,000 rows need"):
        call()
