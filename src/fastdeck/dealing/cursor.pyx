"""A counter that threads share. A lock of its own could be left held for ever by a fork, so each
method relies on its critical section, or the GIL, to make it atomic."""

cimport cython
from libc.stdint cimport uint64_t

from fastdeck._core.forks cimport forks_so_far, own_start


cdef class Cursor:
    """Unless it `is_seeded`, it moves to a place of its own in a forked process."""

    cdef object next
    cdef uint64_t forks
    cdef readonly bint is_seeded

    def __cinit__(self, position, bint is_seeded=True):
        self.next = position
        self.is_seeded = is_seeded
        self.forks = forks_so_far()

    cdef object current(self):
        if not self.is_seeded and self.forks != forks_so_far():
            self.next = own_start()
            self.forks = forks_so_far()
        return self.next

    @property
    def position(self):
        with cython.critical_section(self):
            return self.current()

    @position.setter
    def position(self, number):
        with cython.critical_section(self):
            self.next = number
            self.forks = forks_so_far()

    @cython.critical_section
    def take(self, count, end):
        """Move on by `count` and return the old position; None, unmoved, if that passes `end`."""
        start = self.current()
        stop = start + count
        if stop > end:
            return None
        self.next = stop
        return start

    @cython.critical_section
    def give_back(self, start, stop):
        """Return to `start`, unless someone else has moved on from `stop`."""
        if self.next == stop:
            self.next = start
