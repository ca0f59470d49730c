"""The compiled half of Deck. It never lets go of the GIL, which makes each method atomic."""

from cpython.bytes cimport PyBytes_FromStringAndSize
from libc.stdint cimport UINT64_MAX, uint8_t, uint64_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy

from fastdeck.errors import InputError

from fastdeck._core.kernels cimport active
from fastdeck._core.plan cimport Plan
from fastdeck._core.simd cimport FD_OK, fd_rows


cdef class Pile:
    cdef Plan plan
    cdef object system_shuffle
    cdef uint8_t *decks  # the current order, and the shuffles that follow it
    cdef size_t size, batch, filled, current, top
    cdef uint64_t shuffles

    def __dealloc__(self):
        free(self.decks)

    def _load(self, Plan plan, system_shuffle, bytes order not None, size_t top, uint64_t shuffles):
        cdef size_t size = len(order), batch = 128 if size <= 512 else 32
        if top > size or (plan is not None and (plan.plan.width != len(order) or plan.plan.pins)):
            raise ValueError("the order does not fit the deck")
        cdef uint8_t *decks = <uint8_t *>malloc(size * batch)
        if decks == NULL:
            raise MemoryError
        memcpy(decks, <const char *>order, size)
        free(self.decks)
        self.decks, self.size, self.batch, self.filled, self.current = decks, size, batch, 1, 0
        self.top, self.shuffles = top, shuffles
        self.plan, self.system_shuffle = plan, system_shuffle

    def shuffle(self):
        """Gather every card and shuffle: deal 0 the first time, then 1, ... Returns the deck."""
        if self.current + 1 < self.filled:
            self.current += 1
        else:
            self.refill()
        self.top = 0
        self.shuffles += 1
        return self

    cdef int refill(self) except -1:
        cdef bytes order
        cdef size_t count = min(self.batch, UINT64_MAX - self.shuffles)
        if self.system_shuffle is not None:
            order, count = self.system_shuffle(), 1
            if <size_t>len(order) != self.size:
                raise ValueError("the order does not fit the deck")
            memcpy(self.decks, <const char *>order, self.size)
        elif self.plan is None or count == 0:
            raise InputError("this deck has no shuffles left")
        elif self.plan.fill(active(), self.shuffles, count, fd_rows(NULL, 0), self.decks) != FD_OK:
            raise MemoryError
        self.filled, self.current = count, 0
        return 0

    def __len__(self):
        return self.size - self.top

    cdef bytes cards_from(self, size_t first, size_t count):
        cdef const char *order = <const char *>self.decks + self.current * self.size
        return PyBytes_FromStringAndSize(order + first, count)

    def _take(self, size_t count, bint remove):
        """The top `count` cards, or None if there are fewer."""
        if count > self.size - self.top:
            return None
        cards = self.cards_from(self.top, count)
        self.top += count * remove
        return cards

    def _snapshot(self):
        """The whole order, how many cards of it are gone, and the shuffles so far."""
        return self.cards_from(0, self.size), self.top, self.shuffles
