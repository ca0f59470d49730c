"""A counter that threads share without a lock, which a fork could leave held for ever.

Each method keeps the GIL from start to end, and that makes it atomic.
"""


cdef class Cursor:
    cdef public object position

    def __cinit__(self, position):
        self.position = position

    def take(self, count, end):
        """Move on by `count` and return the old position; None, unmoved, if that passes `end`."""
        start = self.position
        if (stop := start + count) > end:
            return None
        self.position = stop
        return start

    def give_back(self, start, stop):
        """Return to `start`, unless someone else has moved on from `stop`."""
        if self.position == stop:
            self.position = start
