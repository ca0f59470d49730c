"""The cores and memory that this process may use, within a container's limits too."""

import contextlib
import functools
import math
import os
import sys
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from fastdeck.errors import InputError


def _cgroup_numbers(*names: str) -> list[int]:
    """The numbers in these files; none if a file is missing or says "max"."""
    words = []
    try:
        for name in names:
            with open(f"/sys/fs/cgroup/{name}") as file:
                words += file.read().split()
        return [int(word) for word in words]
    except (OSError, ValueError):
        return []


@functools.cache
def _core_quota() -> float:
    quota = _cgroup_numbers("cpu.max") or _cgroup_numbers(
        "cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"
    )
    return quota[0] / quota[1] if quota and quota[0] > 0 else math.inf


def usable_cores() -> int:
    cores = os.cpu_count() or 1
    if sys.platform == "linux":
        cores = len(os.sched_getaffinity(0))
    return math.ceil(min(cores, _core_quota()))


@functools.cache
def usable_memory() -> int:
    limits = [sys.maxsize, *_cgroup_numbers("memory.max")]
    limits += _cgroup_numbers("memory/memory.limit_in_bytes")
    with contextlib.suppress(AttributeError, ValueError, OSError):  # Windows has no sysconf
        limits.append(os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES"))
    return min(limits)


def allocate(shape: tuple[int, ...], dtype: DTypeLike = np.uint8) -> NDArray[Any]:
    """np.empty, but refusing at once what would get the process killed as it filled."""
    size = math.prod(shape) * (1 if dtype is np.uint8 else np.dtype(dtype).itemsize)
    if size <= usable_memory():
        try:
            return np.empty(shape, dtype)
        except (MemoryError, ValueError):
            pass
    raise InputError(
        f"{shape[0]:,} rows need {size / 1e9:,.1f} GB, more than this process can have; "
        "work in batches, with Dealer.batches or start="
    )
