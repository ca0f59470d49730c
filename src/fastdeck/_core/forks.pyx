"""Where an unseeded object goes on from once it is copied or forked, so that no two deal alike.

It keeps its seed, so that each deal can still be replayed by its number.
"""

import os
import random

from libc.stdint cimport uint64_t


cdef uint64_t forks = 0
# Unlike os.urandom, this lets no other thread run, so that its callers stay atomic.
cdef object starts = random.Random()


cdef uint64_t forks_so_far() noexcept nogil:
    """Return the count of forks. An object that remembers another has been through one."""
    return forks


cpdef uint64_t own_start() except 0:
    """Return a new random deal number, from 2^62 up."""
    return (1ULL << 62) + <uint64_t>starts.getrandbits(61)


def _count_fork():
    global forks, starts
    forks += 1
    starts = random.Random()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_count_fork)
