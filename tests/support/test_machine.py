import math

import pytest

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
