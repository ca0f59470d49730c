"""A counter that threads share. A lock of its own could be left held for ever by a fork, so each
method relies on its critical section, or the GIL, to make it atomic."""

cimport cython


cdef class Cursor:
    cdef object next

    def __cinit__(self, position):
        self.next = position

    @property
    def position(self):
        with cython.critical_section(self):
            return self.next

    @position.setter
    def position(self, number):
        with cython.critical_section(self):
            self.next = number

    @cython.critical_section
    def take(self, count, end):
        """Move on by `count` and return the old position; None, unmoved, if that passes `end`."""
        start = self.next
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
