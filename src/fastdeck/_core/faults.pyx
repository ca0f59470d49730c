"""A count of the bad input that compiled code has met where it could not raise an error."""

from libc.stdint cimport uint64_t


# Threads may lose each other's additions, but the count still moves, which is all that is asked.
cdef uint64_t count = 0
cdef const char *latest = b""


cdef void record_fault(const char *message) noexcept nogil:
    """Count a fault, and keep its message."""
    global count, latest
    latest = message
    count += 1


def faults_so_far():
    """Return a number that changes at each fault, in any thread."""
    return count


def latest_fault():
    """Return the message of the latest fault."""
    return latest.decode()
