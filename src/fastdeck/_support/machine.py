"""The cores and memory that this process may use, within a container's limits too."""

import contextlib
import ctypes
import functools
import math
import os
import sys
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from fastdeck._core.aligned import aligned_empty
from fastdeck.errors import InputError

_OWN_CGROUPS = "/proc/self/cgroup"
_CGROUP_ROOT = "/sys/fs/cgroup"


def _read(path: str) -> str:
    """Return a file's text, or "" if it cannot be read."""
    try:
        with open(path, errors="surrogateescape") as file:
            return file.read()
    except OSError:
        return ""


def _cgroups(controller: str) -> set[str]:
    """Return the folders of this process's cgroup and of those above it, whose limits hold too."""
    own = {("", "/"), (controller, "/")}  # version 2, and version 1
    for line in _read(_OWN_CGROUPS).splitlines():
        _, _, after_number = line.partition(":")
        controllers, _, path = after_number.partition(":")
        if not controllers:
            own.add(("", path))
        elif controller in controllers.split(","):
            own |= {(controller, path), (controllers, path)}
    folders = set()
    for mount, path in own:
        names = path.split("/")
        if ".." in names:  # as when the process is outside the part that it can see
            continue
        for depth in range(len(names)):
            folders.add(f"{_CGROUP_ROOT}/{mount}{'/'.join(names[: depth + 1])}")
    return folders


def _limits(controller: str, *names: str) -> Iterator[list[int]]:
    """Yield the numbers in these files, for each cgroup that sets a limit in them."""
    for folder in _cgroups(controller):
        words = [word for name in names for word in _read(f"{folder}/{name}").split()]
        if words and all(word.isdecimal() and int(word) for word in words):  # not "max" or -1
            yield [int(word) for word in words]


@functools.cache
def _core_quota() -> float:
    """Return how many cores' worth of time the tightest cgroup allows."""
    limits = _limits("cpu", "cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us")
    pairs = [numbers for numbers in limits if len(numbers) == 2]
    return min((quota / period for quota, period in pairs), default=math.inf)


def usable_cores() -> int:
    """Return how many cores this process may use."""
    cores = os.cpu_count() or 1
    if sys.platform == "linux":
        cores = len(os.sched_getaffinity(0))
    return math.ceil(min(cores, _core_quota()))


@functools.cache
def usable_memory() -> int:
    """Return how many bytes this process may use."""
    limits = [sys.maxsize, *map(min, _limits("memory", "memory.max", "memory.limit_in_bytes"))]
    if sys.platform == "win32":
        status = (ctypes.c_uint64 * 8)(64)  # a MEMORYSTATUSEX, which begins with its own size
        if ctypes.windll.kernel32.GlobalMemoryStatusEx(status):
            limits.append(status[1])  # its ullTotalPhys
    else:
        with contextlib.suppress(ValueError, OSError):
            limits.append(os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES"))
    return min(limits)


def _too_large(rows: int, size: int) -> InputError:
    return InputError(
        f"{rows:,} rows need {size / 1e9:,.1f} GB, more than this process can have; "
        "work in batches, with Dealer.batches or start="
    )


def check_room(rows: int, row_bytes: int) -> None:
    """Refuse a job that cannot fit, before it reads input that broadcasting can make endless."""
    if rows * row_bytes > usable_memory():
        raise _too_large(rows, rows * row_bytes)


def allocate(
    shape: tuple[int, ...], dtype: DTypeLike = np.uint8, rows: int | None = None, order: str = "C"
) -> NDArray[Any]:
    """Return an aligned np.empty, or refuse what would get the process killed as it filled.

    `rows` is for the message, if the caller's rows are not the first axis.
    """
    try:
        if order == "F":
            return aligned_empty(shape[::-1], dtype, usable_memory()).T
        return aligned_empty(shape, dtype, usable_memory())
    except (MemoryError, OverflowError, ValueError):
        size = math.prod(shape) * np.dtype(dtype).itemsize
        raise _too_large(shape[0] if rows is None else rows, size) from None
