"""Where unseeded objects go on from in a forked process, so that no two children deal alike.
They keep their seed, so that each deal can still be replayed by its number."""

import os

from libc.stdint cimport uint64_t


cdef uint64_t start = 0


cdef uint64_t own_start() noexcept nogil:
    """0 until a fork, and then a random number from 2^62 up, which differs in each child."""
    return start


def _choose_start():
    global start
    start = (1 << 62) + (int.from_bytes(os.urandom(8)) >> 3)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_choose_start)
